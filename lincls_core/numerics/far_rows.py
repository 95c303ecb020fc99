"""A cross-entropy on whitened features, even if a missing-value code puts some rows far out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lincls_core.maths.arrays import Array
from lincls_core.numerics.columns import EPS
from lincls_core.numerics.objective import Objective
from lincls_core.numerics.separation import MAX_WEIGHTS
from lincls_core.numerics.whitening import Whitening, whiten

FAR = 1e4  # typical deviations, from which a row hides the others from whitening
TOO_FAR = 1e13  # the same, from which the loss has too few digits left to show the way
GLANCE = 32  # rows, which are enough to clear most columns of suspicion


class Whitened(Objective):
    """The objective for X (N, D) in the coordinates `white`. `far` says whether any row is FAR."""

    def __init__(
        self, formulas: tuple[Callable, ...], X: Array, T: Array, l2: float, eps: Any
    ) -> None:
        ridge = 4 * l2 / len(X)  # 4, as y(1 − y) ≤ ¼
        white = whiten(X, eps, ridge)
        self.reach = reach(X, white, ridge)
        self.far = bool(self.reach.max() > FAR)
        if self.far and (X.shape[1] + 1) * T[0].size <= MAX_WEIGHTS:
            # Only rescale the columns. Turning the axes would spread a far value over all of them.
            middle, unit = typical(X, ridge)
            unit = np.where(unit > 0, unit, 1 + np.abs(middle))
            noise = EPS * np.sum(np.abs(middle) / unit)
            white = Whitening(middle, np.diag(1 / unit), np.diag(unit), unit, noise)
        self.white = white
        super().__init__(formulas, white.design(X), T, white.penalty(l2))

    def precise(self) -> Objective:
        """The same loss, in a form that Newton's method can follow to its last digits."""
        E: Objective = self
        # Rows that are too far to weigh are left out. If they oppose the fit, it will not be flat.
        if self.reach.max() > TOO_FAR > self.reach.min():
            E = self.of_rows(np.flatnonzero(self.reach < TOO_FAR))
        if E.T.ndim == 1:  # y − 1 loses its digits near 0, and (−φ, 0) costs the same as (φ, 1)
            return Objective(E.formulas, E.Phi * (1 - 2 * E.T[:, None]), 0 * E.T, E.l2)
        if self.far:
            E = Objective(tuple(map(centred, E.formulas)), E.Phi, E.T, E.l2)
            E.anchored = False  # two classes' huge curvature would spread to all the others
        return E

    def unwhiten(self, w: Array) -> Array:
        """The same weights in X's units. Rounding may have shifted all classes' weights alike."""
        return self.white.unwhiten(w if w.ndim == 1 else w - w.sum(1, keepdims=True) / w.shape[1])


def centred(formula: Callable) -> Callable:
    """A far row lets rounding shift all classes' weights alike, which must cost no penalty."""
    return lambda W, *data: formula(W - W.mean(axis=1, keepdims=True), *data)


def reach(X: Array, white: Whitening, ridge: float) -> Array:
    """How many typical deviations out each row lies; or a single 0, if none can be far."""
    furthest = np.sqrt(len(X) * (white.inverse**2).sum(axis=0))  # √N standard deviations
    suspect = furthest > FAR * typical(X[:: len(X) // GLANCE + 1], ridge, ignore=1)[1]
    if not suspect.any():
        return np.zeros(1)
    middle, unit = typical(X[:, suspect], ridge)
    return np.abs((X[:, suspect] - middle) / np.where(unit > 0, unit, np.inf)).max(axis=1)


def typical(X: Array, ridge: float, ignore: int = 0) -> tuple[Array, Array]:
    """Each column's median, and the median distance from it, but for the `ignore` largest."""
    gaps = np.sort(X, axis=0)
    middle = gaps[len(X) // 2].copy()
    gaps -= middle
    np.abs(gaps, out=gaps).sort(axis=0)
    zeros = (gaps <= EPS * np.abs(middle)).sum(axis=0)  # most of a 0/1 column, so left out
    unit = gaps[(len(X) - 1 - ignore + zeros) // 2, np.arange(X.shape[1])]
    return middle, np.hypot(unit * (zeros < len(X) - ignore), ridge**0.5)
