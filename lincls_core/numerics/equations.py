"""Least squares on real tables: fewer equations for speed, and refinement for lost digits."""

from collections.abc import Callable

import numpy as np

from lincls_core.maths.arrays import Array
from lincls_core.numerics.whitening import Whitening

SMALL = 5000  # numbers, up to which arithmetic in extended precision takes no time to speak of
REFITS = 3  # each wins back several digits, and the hardest published problems need no more


def fewer_equations(X: Array, T: Array, white: Whitening) -> tuple[Array, Array, Array]:
    """S, C and `axes`, such that the best V in SV = C gives X's best weights as axes @ V.

    Along the axes the centred features are ZS, where Z is whitened and the diagonal S holds their
    spreads. Multiplying the N equations ZSV = T by Zᵀ/N leaves SV = C, where C = ZᵀT/N.
    """
    Zt_T = white.A.T @ (X.T @ T).astype(float)  # Z = (X − mean)A; the mean drops out, as ΣT = 0
    return np.diag(white.spread), Zt_T / len(X), white.A * white.spread


def refine(
    slopes: Callable, X: Array, T: Array, white: Whitening, level: Array, W: Array
) -> tuple[Array, Array]:
    """A better level and W for T ≈ level + (X − mean)W, from fitting `slopes` to what is left."""
    precise = np.longdouble if X.size <= SMALL else float  # slow, but three digits better
    centred, W = X - white.mean.astype(precise), W.astype(precise)
    for _ in range(REFITS):
        left = T - (level + centred @ W)
        level = level + left.mean(axis=0)
        W = W + slopes(centred, left - left.mean(axis=0), white)
    return level, W
