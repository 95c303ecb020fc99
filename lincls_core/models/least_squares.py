"""Least squares, for predicting a number and for classifying: W = Φ⁺T minimises ‖ΦW − T‖²."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lincls_core.estimator.labels import check_lengths
from lincls_core.estimator.model import Model
from lincls_core.estimator.predictions import as_weights
from lincls_core.estimator.validation import as_features
from lincls_core.language import value_error
from lincls_core.maths.arrays import Array, one_hot
from lincls_core.models.classifier import Classifier
from lincls_core.numerics.whitening import CLEAN, Whitening, whiten

SMALL = 5000  # numbers, up to which arithmetic in extended precision takes no time to speak of
REFITS = 3  # each wins back several digits, and the hardest published problems need no more


def least_squares(Phi: Array, T: Array) -> Array:
    """W = Φ⁺T, which minimises ‖ΦW − T‖². Phi is (N, M); T is (N,) or (N, K).

    Φ⁺ is (ΦᵀΦ)⁻¹Φᵀ where that inverse exists, and gives the shortest best W where it does not.
    """
    return np.linalg.pinv(Phi, rtol=1e-13) @ T  # rtol: what counts as rounding noise


def slopes(X: Array, T: Array, white: Whitening) -> Array:
    """The best W (D, K), without the bias, for targets of mean 0."""
    # Φ⁺ of all N rows would be slow. Along its principal axes, the centred X is ZS, where Z is
    # whitened and the diagonal S holds the spreads. As ZᵀZ/N = I, multiplying the N equations
    # ZSV = T by Zᵀ/N leaves one for each axis: SV = C.
    S, axes = np.diag(white.spread), white.A * white.spread
    C = white.A.T @ (X.T @ T).astype(float) / len(X)  # ZᵀT/N: X's mean drops out, since ΣT = 0
    return axes @ least_squares(S, C)


def fit_linear(X: Array, T: Array, precision: Any) -> Array:
    """The least-squares weights (D + 1, K), bias first, for X (N, D) in any units and T (N, K)."""
    white = whiten(X, precision)
    level = T.sum(axis=0) / len(T)  # the fitted plane passes through the means of X and T
    W = slopes(X, T - level, white)
    if white.noise > CLEAN:  # offsets or near-repeats in X have cost digits: fit what is left over
        precise = np.longdouble if X.size <= SMALL else float  # slow, but three digits better
        centred, W = X - white.mean.astype(precise), W.astype(precise)
        for _ in range(REFITS):
            left = T - (level + centred @ W)
            level = level + left.mean(axis=0)
            W = W + slopes(centred, left - left.mean(axis=0), white)
    return np.concatenate([[level - white.mean @ W], W], dtype=float)


@dataclass(eq=False)
class LinearRegression(Model):
    """y(x) = wᵀx + w₀ with the least squared error.

    `coef_` is w (D,) and `intercept_` is w₀; for targets (N, K) they are (K, D) and (K,).
    """

    _kind = "regressor"

    def _targets(self, y: Any, N: int) -> Array:
        if y is None:
            raise value_error("LinearRegression requires y to be passed, but the target y is None.")
        t = np.asanyarray(y)
        T = as_features(t[:, None] if t.ndim == 1 else t, "y")
        check_lengths(N, len(T))
        return T.reshape(t.shape)

    def _fit(self, X: Array, t: Array) -> None:
        # Measuring the targets from the first keeps a large offset out of the sums.
        T = (t - t[0]).reshape(len(t), -1)
        W = fit_linear(X, T, self._precision_).reshape(-1, *t.shape[1:])
        self.intercept_, self.coef_ = W[0] + t[0], W[1:].T

    def predict(self, X: Any) -> Array:
        return self._apply(lambda X: X @ self.coef_.T + self.intercept_, X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² = 1 − (mean squared error) / (variance of the targets), averaged over the outputs."""
        predicted = self.predict(X)
        t = self._targets(y, len(predicted)).reshape(predicted.shape)
        unit = np.abs(t).max(axis=0)  # tiny targets would underflow when squared
        t, predicted = np.array([t, predicted]) / np.where(unit > 0, unit, 1)
        share = as_weights(sample_weight, len(t))
        share /= share.sum()
        error, spread = share @ (t - predicted) ** 2, share @ (t - share @ t) ** 2
        # Constant targets have no variance to explain: they are either hit or missed.
        varies = np.ptp(t[share > 0], axis=0) > 0
        missed = np.array(np.sqrt(error) > CLEAN, dtype=float)  # by more than rounding
        return float(1 - np.divide(error, spread, out=missed, where=varies).mean())


@dataclass(eq=False)
class LeastSquaresClassifier(Classifier):
    """Fit one linear output to each column of the 1-of-K targets, and choose the largest.

    `weights_` is W̃ (D + 1, K), bias first. With two classes the score is y₁(x) − y₀(x), which
    is the least-squares fit to targets ±1.
    """

    def _fit(self, X: Array, t: Array) -> None:
        self.weights_ = fit_linear(X, one_hot(t, len(self.classes_)), self._precision_)
        self._set_weights(self.weights_)

    def outputs(self, X: Any) -> Array:
        """All K outputs (N, K). They sum to 1, but can leave [0, 1]: they are not probabilities."""
        return self._apply(lambda X: X @ self.weights_[1:] + self.weights_[0], X)
