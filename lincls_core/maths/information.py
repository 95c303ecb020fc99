"""Surprisal, entropy and their relatives: in nats, or in bits with `base=2`.

A distribution runs along the last axis, so (K,) gives one number and (N, K) gives N.
"""

import numpy as np
from numpy.typing import ArrayLike

from lincls_core.estimator.labels import SLACK
from lincls_core.language import value_error
from lincls_core.maths.arrays import Array


def surprisal(p: ArrayLike, base: float = np.e) -> Array:
    """−log p: nothing for a certain event, ∞ for an impossible one."""
    p = np.asarray(p, dtype=float)
    if not np.all((p >= 0) & (p <= 1 + SLACK)):
        raise value_error("Probabilities lie between 0 and 1.")
    with np.errstate(divide="ignore"):
        return 0.0 - np.log(p) / np.log(base)


def cross_entropy(p: ArrayLike, q: ArrayLike, base: float = np.e) -> Array:
    """H(p, q) = −Σₖ pₖ log qₖ: the mean surprisal of believing q when the truth is p."""
    p, q = distribution(p), distribution(q)
    # An outcome that never happens costs nothing: 0 log 0 = 0.
    return np.sum(p * np.where(p > 0, surprisal(q, base), 0), axis=-1)


def entropy(p: ArrayLike, base: float = np.e) -> Array:
    """H(p) = −Σₖ pₖ log pₖ: the mean surprisal of believing the truth."""
    return cross_entropy(p, p, base)


def kl_divergence(p: ArrayLike, q: ArrayLike, base: float = np.e) -> Array:
    """KL(p ‖ q) = H(p, q) − H(p): the extra surprisal of believing q."""
    return np.maximum(cross_entropy(p, q, base) - entropy(p, base), 0)  # below 0 only by rounding


def distribution(p: ArrayLike) -> Array:
    """p as an array, once it is known to be a whole distribution."""
    p = np.atleast_1d(np.asarray(p, dtype=float))
    if np.any(p < 0) or not np.all(np.abs(p.sum(axis=-1) - 1) < SLACK):
        raise value_error(
            "A distribution lists the probability of every outcome. They lie between 0 and 1, and "
            "sum to 1. For two outcomes, pass [p, 1 - p]."
        )
    return p
