"""Where each column lies and how far it spreads, measured so that an offset costs no digits."""

from typing import Any

import numpy as np

from lincls_core.language import value_error
from lincls_core.maths.arrays import Array, row_blocks

EPS = float(np.finfo(float).eps)
TINY = 1e-280  # a smaller variance is about to underflow
NEAR = 8  # standard deviations: a mean no further from 0 costs sums of squares under two digits
LARGE = 50_000  # numbers, from which checking that is quicker than subtracting the mean


def moments(X: Array, products: bool = False) -> tuple[Array, Array, Array]:
    """Each column's mean and variance, and with `products` their covariance (D, D)."""
    N, sample = len(X), X[:: len(X) // 256 + 1]
    # Sums are taken about a rough mean, since about 0 a large offset would swamp the spread.
    # Large tables that lie near 0 anyway are spared the subtraction.
    origin = np.ones(len(sample)).dot(sample) / len(sample)
    near = X.size > LARGE and (np.abs(origin) <= NEAR * sample.std(axis=0)).all()
    sums, squares = np.zeros(X.shape[1]), np.zeros(X.shape[1:] * (1 + products))
    for rows in row_blocks(*X.shape):
        B = X[rows] if near else X[rows] - origin
        sums += np.ones(len(B)).dot(B)
        squares += B.T.dot(B) if products else np.einsum("nd,nd->d", B, B)
    shift = sums / N
    spread = squares / N - shift * (shift[:, None] if products else shift)
    variance = np.abs(spread.diagonal() if products else spread)
    return shift if near else origin + shift, variance, spread


def rounding(mean: Array, variance: Array, eps: Any = 0.0) -> Array:
    """About how much of each column is rounding error."""
    size = np.sqrt(mean**2 + variance)
    # A short float may hold whole numbers exactly, so it never explains a column's own spread.
    return EPS * size + np.minimum(eps * size, np.sqrt(variance) / 100)


def varying_columns(X: Array, mean: Array, variance: Array) -> Array:
    """Which columns vary by more than the rounding of their last digit?"""
    for d in np.nonzero(variance + (EPS * mean) ** 2 < TINY)[0]:
        if X[:, d].any():
            raise value_error("Column {d} of X is too small to square. Use smaller units.", d=d)
    return variance > (EPS * mean) ** 2
