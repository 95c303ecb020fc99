"""Naive Bayes for features that are 0 or 1: p(x | Cₖ) = Πᵢ μₖᵢ^xᵢ (1 − μₖᵢ)^(1 − xᵢ)."""

from dataclasses import dataclass

import numpy as np

from lincls_core.estimator.parameters import NotNegative, Number
from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array, one_hot, row_blocks
from lincls_core.models.classifier import ProbabilisticClassifier


def bernoulli_means(ones: Array, counts: Array, alpha: float) -> Array:
    """μₖᵢ = (nₖᵢ + α) / (Nₖ + 2α). Of the Nₖ rows of class k, nₖᵢ have xᵢ = 1.

    ones is (K, D) and counts is (K,).
    """
    return (ones + alpha) / (counts[:, None] + 2 * alpha)


def bernoulli_weights(priors: Array, log_on: Array, log_off: Array) -> Array:
    """aₖ = ln πₖ + Σᵢ [xᵢ ln μₖᵢ + (1 − xᵢ) ln(1 − μₖᵢ)] is linear in x: this is its W̃ (D + 1, K).

    log_on is ln μ and log_off is ln(1 − μ), both (K, D).
    """
    w0 = np.log(priors) + log_off.sum(axis=1)
    return np.vstack([w0, (log_on - log_off).T])


@dataclass(eq=False)
class BernoulliNaiveBayes(ProbabilisticClassifier):
    """Treat the features as independent coins within each class.

    `means_` is the table μ (K, D) and `priors_` is π (K,). Features must be 0 or 1, unless
    `threshold` is given: a value above it then counts as 1. With `alpha=0`, a value never seen in
    a class rules that class out, and `coef_` holds only the finite terms of the scores.
    """

    alpha: NotNegative = 1.0
    threshold: Number | None = None

    def _fit(self, X: Array, t: Array) -> None:
        self._threshold_ = self.threshold
        counts = np.bincount(t)
        ones = np.zeros((len(counts), X.shape[1]))
        for rows in row_blocks(*X.shape):
            ones += one_hot(t[rows], len(counts)).T @ self._binary(X, rows)
        self.priors_ = counts / len(t)
        self.means_ = on = bernoulli_means(ones, counts, self.alpha)
        # 1 − μ is counted afresh, as a tiny α would vanish in the subtraction.
        off = bernoulli_means(counts[:, None] - ones, counts, self.alpha)
        # ln 0 would give 0 × ∞ = NaN in the sums. Use ln 1, and let `_scores` rule the class out.
        self._never_on_, self._never_off_ = on == 0, off == 0
        log_on, log_off = np.log(np.where(on == 0, 1, on)), np.log(np.where(off == 0, 1, off))
        self._set_weights(bernoulli_weights(self.priors_, log_on, log_off))

    def _binary(self, X: Array, rows: slice) -> Array:
        block = X[rows]
        if self._threshold_ is not None:
            return (block > self._threshold_).astype(float)
        if (other := (block != 0) & (block != 1)).any():
            n, d = np.argwhere(other)[0]
            fault = later(
                "BernoulliNaiveBayes needs features that are 0 or 1, but X has {value:g} in row "
                "{row}, column {d} (counting from 0). Convert them first, or set `threshold`, "
                "above which a value counts as 1."
            )
            raise value_error(fault, value=block[n, d], row=rows.start + n, d=d)
        return block

    def _scores(self, X: Array) -> Array:
        linear = super()._scores
        a = np.concatenate([linear(self._binary(X, rows)) for rows in row_blocks(*X.shape)])
        if not (self._never_on_.any() or self._never_off_.any()):
            return a
        B = self._binary(X, slice(0, None))
        ruled_out = B @ self._never_on_.T + (1 - B) @ self._never_off_.T > 0
        if (impossible := ruled_out.all(axis=1)).any():
            raise value_error(
                "Row {row} of X (counting from 0) is impossible under every class: with alpha=0, a "
                "value never seen in a class has probability 0 there. Fit with alpha above 0.",
                row=impossible.argmax(),
            )
        if a.shape[1] == 1:
            a = np.column_stack([np.zeros(len(a)), a])
        return np.where(ruled_out, -np.inf, a)
