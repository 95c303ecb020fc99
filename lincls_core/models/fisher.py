"""Fisher's linear discriminant: the directions w that maximise J(w) = wᵀS_B w / wᵀS_W w."""

from dataclasses import dataclass

import numpy as np

from lincls_core.estimator.model import Transformer
from lincls_core.maths.arrays import Array
from lincls_core.models.classifier import ProbabilisticClassifier
from lincls_core.models.gaussian import by_class, fit_gaussians, linear_weights
from lincls_core.numerics.columns import TINY
from lincls_core.numerics.whitening import whiten


def fisher_direction(m0: Array, m1: Array, S_W: Array) -> Array:
    """w ∝ S_W⁻¹(m₁ − m₀): the direction that best separates two classes."""
    return np.linalg.solve(S_W, m1 - m0)


def fisher_criterion(w: Array, S_W: Array, S_B: Array) -> float:
    """J(w) = wᵀS_B w / wᵀS_W w: the spread between the classes over the spread within them."""
    return float((w @ S_B @ w) / (w @ S_W @ w))


def fisher_directions(S_W: Array, S_B: Array) -> Array:
    """The solutions of S_B w = J S_W w as columns, the largest J first, with wᵀS_W w = 1."""
    # With S_W = LLᵀ and w = L⁻ᵀv, this is an ordinary symmetric eigenproblem in v.
    L_inv = np.linalg.inv(np.linalg.cholesky(S_W))
    _, V = np.linalg.eigh(L_inv @ S_B @ L_inv.T)
    return L_inv.T @ V[:, ::-1]


@dataclass(eq=False)
class FisherLDA(ProbabilisticClassifier, Transformer):
    """Project onto the directions that best separate the classes, and classify there.

    `directions_` has a column for each of at most K − 1 directions, scaled so that the variance
    within classes is 1 along it and pointing from the first class to the last. `criteria_` holds
    their values of J, with S_B = Σₖ Nₖ(mₖ − m)(mₖ − m)ᵀ: for two classes, N₀N₁/N times the usual.

    A row goes to the nearest projected mean, allowing for the classes' sizes. The means differ
    only along the directions, so that is the Gaussian classifier's choice: `predict` uses its
    weights, and only `transform` projects.
    """

    def _fit(self, X: Array, t: Array) -> None:
        K, self.priors_ = len(self.classes_), np.bincount(t) / len(t)
        white = whiten(X, self._precision_)  # frees the fit from units, offsets and repeats
        # Both scatter matrices are divided by N, which leaves J as it is. S_W is then the classes'
        # shared covariance.
        white, means, S_W = fit_gaussians(by_class(X, t), white, self._precision_)
        mean = self.priors_ @ means
        S_B = ((means - mean).T * self.priors_) @ (means - mean)

        gap = means[-1] - means[0]
        if K == 2 and gap @ gap > TINY:  # equal means would give w = 0
            w = fisher_direction(means[0], means[1], S_W)
            W = w[:, None] / np.sqrt(w @ S_W @ w)
        else:
            W = fisher_directions(S_W, S_B)[:, : K - 1]
            W = W * np.where(gap @ W < 0, -1, 1)  # from the first class to the last
        self.criteria_ = np.array([fisher_criterion(w, S_W, S_B) for w in W.T])
        self.directions_ = white.A @ W
        self.mean_, self.means_ = white.restore(mean), white.restore(means)
        self._set_weights(white.unwhiten(linear_weights(self.priors_, means, S_W)))

    def _transform(self, X: Array) -> Array:
        return (X - self.mean_) @ self.directions_
