"""Bayesian logistic regression: p(w | data) ≈ N(ŵ, H⁻¹), and p(C₁ | φ) ≈ σ(μ / √(1 + πs²/8))."""

from dataclasses import dataclass

import numpy as np

from lincls_core.estimator.parameters import NotNegative
from lincls_core.estimator.validation import check_square
from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array, add_bias
from lincls_core.maths.losses import logistic_hessian
from lincls_core.models.classifier import ProbabilisticClassifier
from lincls_core.models.logistic import LogisticRegression

FLAT = 1e-12  # an inverse would keep under four digits along a direction with less curvature


def laplace_covariance(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> Array:
    """S = H⁻¹, with the Hessian taken at the posterior's mode w."""
    return invert(logistic_hessian(w, Phi, t, l2))


def averaged_scores(w: Array, S: Array, Phi: Array) -> Array:
    """Scores whose sigmoid is the average of σ(a) over N(w, S)."""
    mean = Phi @ w  # μ = wᵀφ
    variance = np.sum(Phi @ S * Phi, axis=1)  # s² = φᵀSφ
    return mean / np.sqrt(1 + np.pi * variance / 8)


def invert(H: Array) -> Array:
    """H⁻¹, by way of a matrix with 1s on its diagonal, so that the features' units drop out."""
    scale = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
    curvatures, axes = np.linalg.eigh(H / np.outer(scale, scale))
    if curvatures[0] < FLAT:
        raise value_error(
            "The rows do not decide every weight: a column is constant, or collinear with others. "
            "Leave it out (of a category's 0/1 columns, leave out one), or raise l2."
        )
    root = axes / np.sqrt(curvatures) / scale[:, None]
    return root @ root.T


@dataclass(eq=False)
class BayesianLogisticRegression(ProbabilisticClassifier):
    """Each weight has the prior N(0, 1/`l2`), which is flat if `l2` is 0. The bias's prior is flat.

    `intercept_` and `coef_` are the posterior's mode, and `covariance_` has the bias first.
    The scores and the probabilities are both those of the average over the posterior.
    """

    l2: NotNegative = 1.0

    _for_more_classes = "OneVsRest(BayesianLogisticRegression())"

    def _fit(self, X: Array, t: Array) -> None:
        check_square(X.shape[1], later("Use fewer features, or LogisticRegression."))
        mode = LogisticRegression(l2=self.l2).fit(X, t)
        if self.l2 == 0 and not mode.converged_:
            raise value_error(
                "With l2=0 the posterior has no peak: the classes are completely or partly "
                "separable, or X has extreme values. Set l2 above 0."
            )
        self.intercept_, self.coef_ = mode.intercept_, mode.coef_

        # Far from the origin, φᵀSφ would be a small difference of huge terms. So work from the
        # middle of the data, which changes only the bias, and change back for `covariance_`.
        self._middle_ = np.median(X, axis=0)
        self._w_ = np.append(self.intercept_ + self.coef_ @ self._middle_, self.coef_)
        self._S_ = laplace_covariance(self._w_, add_bias(X - self._middle_), t, self.l2)
        back = np.eye(len(self._w_))
        back[0, 1:] = -self._middle_  # w₀ = (the bias at the middle) − wᵀ·middle
        self.covariance_ = back @ self._S_ @ back.T

    def _scores(self, X: Array) -> Array:
        return averaged_scores(self._w_, self._S_, add_bias(X - self._middle_))
