"""A loss, its gradient and its Hessian, tied to their data to become functions of w alone."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from lincls_core.maths.arrays import Array, row_blocks

WORKSPACE = 8  # about how many numbers a formula holds for each row, beside its targets
ROWS_PER_WEIGHT = 50  # in a sample, whose Hessian is then right to about a quarter


class Objective:
    """`loss`, `gradient` and `hessian` call the three `formulas` with (w, Phi, T, l2)."""

    anchored = True  # see `hessian`

    def __init__(self, formulas: tuple[Callable, ...], Phi: Array, T: Array, l2: Any) -> None:
        self.formulas, self.Phi, self.T, self.l2 = formulas, Phi, T, l2
        self.loss, self.gradient, self._hessian = (partial(self._sum, f) for f in formulas)
        self.zero = np.zeros(Phi.shape[1:] + T.shape[1:])  # w = 0, in the shape of the weights
        self.N, self.n_weights = len(T), self.zero.size
        self.blocks = [(Phi[r], T[r]) for r in row_blocks(self.N, WORKSPACE + T[0].size)]

    def _sum(self, formula: Callable, w: Array) -> Any:
        """Each formula is a sum over rows, so it can take a block at a time and spare memory."""
        total = formula(w, *self.blocks[0], self.l2)  # the penalty counts once
        for Phi, T in self.blocks[1:]:
            total += formula(w, Phi, T)
        return total

    def hessian(self, w: Array) -> Array:
        H = self._hessian(w).reshape(w.shape + w.shape)
        # Adding one vector to every class's weights changes no probability, so softmax's H is flat
        # that way. Given the classes' mean curvature there, steps keep the weights' sum at 0.
        if w.ndim == 2 and self.anchored:
            H += np.einsum("ikjk->ij", H)[:, None, :, None] / w.shape[1] ** 2
        return H.reshape(w.size, w.size)

    def one_of_k(self) -> Array:
        """The 1-of-K targets (N, K), which logistic regression keeps as one column."""
        return np.array([1 - self.T, self.T]).T if self.T.ndim == 1 else self.T

    def of_rows(self, rows: Array, share: float = 1.0) -> "Objective":
        """The same for the given row numbers, with a share of the penalty."""
        Phi = self.Phi.T.take(rows, 1).T  # Phi[rows], still stored feature by feature
        return Objective(self.formulas, Phi, self.T[rows], share * self.l2)

    def samples(self) -> Iterator["Objective"]:
        """The same for ever more rows, in case a sample misses a rare category. The last is all."""
        n = max(ROWS_PER_WEIGHT * self.n_weights, self.N // 20, 1000)  # fewer would save little
        while n < self.N / 3:  # and so would more
            rows = np.random.default_rng(0).choice(self.N, n, replace=False)
            yield self.of_rows(np.sort(rows), n / self.N)
            n *= 4
        yield self
