"""The change of coordinates that frees a fit from its features' units, offsets and repeats.

z = Aᵀ(x − mean) has mean 0 and covariance I. Directions in which the rows do not vary are left
out, so z may be shorter than x. A model fits z, and `unwhiten` translates its weights back.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lincls_core.estimator.validation import check_square
from lincls_core.maths.arrays import Array, row_blocks
from lincls_core.numerics.columns import EPS, moments, rounding, varying_columns

RESOLUTION = 30 * EPS  # a smaller share of the largest spread is the arithmetic's own rounding
HALF_DIGITS = 1e-8  # a variance below this share of the largest has lost half its digits
CLEAN = 1e-14  # with less rounding than this in z, sums of raw features keep enough digits


@dataclass(eq=False)
class Whitening:
    mean: Array  # (D,)
    A: Array  # (D, R), with R the number of directions that vary
    inverse: Array  # (R, D): x = mean + z @ inverse
    spread: Array  # (R,): the standard deviation along each axis, before it was scaled to 1
    noise: float  # about how much of each z is rounding error; ∞ if that is not known
    ridge: Any = 0.0  # after `zoom_in`: what to add to the groups' covariance so it has an inverse
    log_zoom: float = 0.0  # and ln of the factor by which volumes have grown

    def __call__(self, X: Array) -> Array:
        return (X - self.mean) @ self.A

    def restore(self, Z: Array) -> Array:
        """The way back: points z → points x."""
        return self.mean + Z @ self.inverse

    def restore_covariance(self, covariance: Array) -> Array:
        return self.inverse.T @ (covariance - self.ridge) @ self.inverse

    def design(self, X: Array) -> Array:
        """Φ, whose rows are (1, z). It is stored feature by feature, which suits the products."""
        Phi = np.empty((len(X), len(self.inverse) + 1), order="F")
        Phi[:, 0] = 1
        for rows in row_blocks(*X.shape):
            np.matmul(self.A.T, (X[rows] - self.mean).T, out=Phi[rows, 1:].T)
        return Phi

    def unwhiten(self, V: Array) -> Array:
        """Weights on (1, z) → the weights on (1, x) that give the same scores."""
        W = self.A.dot(V[1:])
        return np.concatenate([V[:1] - self.mean.dot(W), W])

    def rewhiten(self, W: Array) -> Array:
        """The way back: weights on (1, x) → weights on (1, z)."""
        return np.concatenate([W[:1] + self.mean.dot(W[1:]), self.inverse.dot(W[1:])])

    def penalty(self, l2: float) -> Array:
        """The matrix Λ for which ½ vᵀΛv, on (1, z), is λ/2 ‖w‖² on (1, x)."""
        Lambda = np.zeros((len(self.inverse) + 1,) * 2)
        Lambda[1:, 1:] = l2 * self.A.T.dot(self.A)
        return Lambda


def whiten(X: Array, eps: Any = 0.0, ridge: float = 0.0) -> Whitening:
    """The whitening of X (N, D). `eps` is the relative rounding of any short floats in it.

    A penalised fit adds `ridge` to every variance, since the penalty curves its loss too.
    """
    (N, D), tall = X.shape, X.shape[1] < len(X)
    check_square(min(N, D))
    mean, variance, covariance = moments(X, products=tall)
    varies = varying_columns(X, mean, variance)
    # Standardise, so that no column looks flat for its units. A penalty is in the user's units,
    # and with more features than rows it decides which directions are used: then keep the units.
    scale = np.sqrt(np.where(varies, variance + ridge, 1)) if tall or not ridge else np.ones(D)
    unit = varies / scale
    noise = (rounding(mean, variance, eps) * unit) ** 2

    # The quick route: the axes from sums of products, if no real one is too short to measure so.
    if tall:
        covariance.flat[:: D + 1] += ridge
        variances, axes = np.linalg.eigh(covariance * unit * unit[:, None])
        spread = np.sqrt(np.abs(variances))
        if short := variances.searchsorted(HALF_DIGITS * variances[-1]):
            along = axes[:, :short] * unit[:, None]  # the rows themselves tell if they are flat
            squares = sum(np.square((X[r] - mean) @ along).sum(axis=0) for r in row_blocks(N, D))
            spread[:short] = np.sqrt(squares / N)
    else:  # the products of rows are fewer than those of columns, and lead to the same axes
        rows = (X - mean) * (unit / np.sqrt(N))
        axes = rows.T @ np.linalg.eigh(rows @ rows.T)[1]
        spread = np.sqrt(np.einsum("dr,dr->r", axes, axes))
        axes /= np.where(spread > 0, spread, 1)
    real, longest = spread - np.sqrt(noise @ axes**2), spread.max()
    keep = real > HALF_DIGITS**0.5 * longest
    if not keep.all():
        if real[~keep].max() > RESOLUTION * longest**2 / spread[keep].min(initial=1):
            # The sure route: the axes of the rows themselves, with twice the digits.
            R: Any = np.diag(np.sqrt(N * ridge) * unit) if tall else (X - mean) * unit
            for block in row_blocks(N, D) if tall else ():  # QR leaves D rows with the same RᵀR
                R = np.linalg.qr(np.vstack([R, (X[block] - mean) * unit]), mode="r")
            axes, spread, _ = np.linalg.svd(R.T / np.sqrt(N), full_matrices=False)
            keep = spread - np.sqrt(noise @ axes**2) > RESOLUTION * spread[0]
        spread, axes = spread[keep], axes[:, keep]
    spread = spread if tall else np.sqrt(spread**2 + ridge)
    A, inverse = axes * unit[:, None] / spread, (axes * (varies * scale)[:, None] * spread).T
    noise = EPS * ((mean**2 + variance) @ A**2).max(initial=0) ** 0.5  # now in z
    return Whitening(mean, A, inverse, spread, noise)
