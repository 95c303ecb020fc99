"""The generative classifier with one Gaussian per class: aₖ = ln πₖ + ln N(x | μₖ, Σₖ)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lincls_core.estimator.labels import as_priors
from lincls_core.estimator.parameters import Count, Flag, check
from lincls_core.estimator.validation import WORKING_COPIES, check_size
from lincls_core.language import later
from lincls_core.maths.arrays import Array
from lincls_core.models.classifier import ProbabilisticClassifier
from lincls_core.numerics.narrow_classes import zoom_in
from lincls_core.numerics.whitening import CLEAN, HALF_DIGITS, Whitening, whiten


def gaussian_estimates(X: Array) -> tuple[Array, Array]:
    """The most likely μ (D,) and Σ (D, D) for the rows of X. The divisor is N, not N − 1."""
    mean = X.mean(axis=0)
    deviations = X - mean
    return mean, deviations.T @ deviations / len(X)


def log_gaussian(X: Array, mean: Array, covariance: Array) -> Array:
    """ln N(x | μ, Σ) = −½ (x − μ)ᵀΣ⁻¹(x − μ) − ½ ln |2πΣ|, for each row of X."""
    L = np.linalg.cholesky(covariance)  # Σ = LLᵀ, so the first term is −½ ‖L⁻¹(x − μ)‖²
    U = np.linalg.inv(L) @ (X - mean).T
    return -0.5 * np.sum(U**2, axis=0) - np.sum(np.log(np.sqrt(2 * np.pi) * np.diag(L)))


def linear_weights(priors: Array, means: Array, covariance: Array) -> Array:
    """W̃ (D + 1, K) for a shared Σ: wₖ = Σ⁻¹μₖ and wₖ₀ = −½ μₖᵀΣ⁻¹μₖ + ln πₖ.

    priors is (K,), means is (K, D) and covariance is (D, D).
    """
    W = np.linalg.solve(covariance, means.T)
    w0 = -0.5 * np.sum(means.T * W, axis=0) + np.log(priors)
    return np.vstack([w0, W])


def shared_estimates(groups: list[Array], white: Whitening) -> tuple[Array, Array]:
    """Each group's μₖ, and their covariances averaged with weights Nₖ/N; both whitened."""
    N, means, shared = sum(map(len, groups)), [], np.zeros((len(white.spread),) * 2)
    for rows in groups:
        if white.noise < CLEAN and rows.shape[1] < N:  # whitening the estimates is quicker
            mean, covariance = gaussian_estimates(rows)
            mean, covariance = white(mean), white.A.T @ covariance @ white.A
        else:  # and whitening the rows keeps more digits
            mean, covariance = gaussian_estimates(white(rows))
        means.append(mean)
        shared += len(rows) / N * covariance
    return np.array(means), shared


class Gaussians(NamedTuple):
    """The means (G, R) of G groups of rows and their shared Σ (R, R), in R whitened coordinates."""

    white: Whitening  # white(X) gives the coordinates of the rows of X
    means: Array
    covariance: Array


def fit_gaussians(groups: list[Array], white: Whitening, precision: Any) -> Gaussians:
    """`shared_estimates`, in coordinates in which Σ has an inverse."""
    means, covariance = shared_estimates(groups, white)
    if np.linalg.eigvalsh(covariance).min(initial=1) < HALF_DIGITS:
        # The groups are as thin as sheets. Stretch the axes across them, and measure again.
        white = zoom_in(groups, white, precision)
        means, covariance = shared_estimates(groups, white)
    # The ridge is 0, unless the groups have no thickness at all.
    return Gaussians(white, means, covariance + white.ridge)


def by_class(X: Array, t: Array) -> list[Array]:
    return [X.compress(t == k, axis=0) for k in range(t.max() + 1)]  # X[t == k], but quicker


@dataclass(eq=False)
class GaussianClassifier(ProbabilisticClassifier):
    """Fit p(x | Cₖ) = N(μₖ, Σ) and p(Cₖ) = πₖ by maximum likelihood; classify by Bayes' rule.

    A shared Σ gives linear boundaries, with `coef_` and `intercept_`; one Σₖ per class gives
    quadratic ones. `priors` replaces the classes' shares of the rows. `means_` is (K, D).
    """

    shared_covariance: Flag = True
    priors: Any = None

    def _fit(self, X: Array, t: Array) -> None:
        self.priors_ = as_priors(self.priors, self.classes_, np.bincount(t))
        groups = by_class(X, t)
        white = whiten(X, self._precision_)  # frees the fit from units, offsets and repeats
        if self.shared_covariance:
            fit = fit_gaussians(groups, white, self._precision_)
            W = linear_weights(self.priors_, fit.means, fit.covariance)
            self._set_weights(fit.white.unwhiten(W))
            self._fits_ = [fit]
        else:
            check_size(WORKING_COPIES * len(groups) * white.A.size, later("Share one covariance."))
            self._fits_ = [fit_gaussians([rows], white, self._precision_) for rows in groups]
        self.means_ = np.vstack([fit.white.restore(fit.means) for fit in self._fits_])

    @property
    def covariance_(self) -> Array:
        """Σ (D, D), or each class's Σₖ (K, D, D), in X's units."""
        check_size(len(self._fits_) * self.n_features_in_**2, later("Use fewer features."))
        each = [fit.white.restore_covariance(fit.covariance) for fit in self._fits_]
        return each[0] if len(each) == 1 else np.array(each)

    def _scores(self, X: Array) -> Array:
        if len(self._fits_) == 1:  # a shared Σ, whose scores are linear
            return super()._scores(X)
        # Stretching a class's axes thins its density. Adding `log_zoom` undoes that.
        log_p = [log_gaussian(white(X), mu, S) + white.log_zoom for white, (mu,), S in self._fits_]
        return np.log(self.priors_) + np.transpose(log_p)

    def sample(self, n: int, seed: int = 0) -> tuple[Array, Array]:
        """Draw n new rows from the fitted model: first a class, then x given that class."""
        self._check_fitted()
        check("n", n, Count)
        check_size(n * self.n_features_in_, later("Draw fewer rows."))
        rng = np.random.default_rng(seed)
        t = rng.choice(len(self.priors_), size=n, p=self.priors_)
        X, noise = self.means_[t], rng.standard_normal((n, len(self._fits_[0].covariance)))
        for k in range(len(self.priors_)):
            white, _, covariance = self._fits_[k if len(self._fits_) > 1 else 0]
            X[t == k] += noise[t == k] @ np.linalg.cholesky(covariance).T @ white.inverse
        return X, self.classes_[t]
