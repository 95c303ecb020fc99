"""The perceptron from inner products alone: a(x) = Σₙ αₙtₙ k(xₙ, x), where αₙ counts mistakes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from lincls_core.estimator.parameters import Count, NotNegative, Positive, one_of
from lincls_core.estimator.progress import report
from lincls_core.estimator.validation import without_overflow
from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array, row_blocks
from lincls_core.maths.kernels import gaussian_kernel, linear_kernel, polynomial_kernel
from lincls_core.models.classifier import Classifier
from lincls_core.models.perceptron import Update, run_to_end

MAX_ROWS = 10_000  # the kernel matrix then takes 800 MB


def kernel_perceptron_updates(gram: Array, t: Array, max_epochs: int = 1000) -> Iterator[Update]:
    """Yield α = 0, then α after each update. gram is k(xₙ, xₘ) (N, N) and t is ±1.

    αₙ counts the mistakes made on row n, so w = Σₙ αₙtₙφₙ and a(x) = Σₙ αₙtₙ k(xₙ, x).
    """
    alpha = np.zeros(len(t))
    a = np.zeros(len(t))  # the score of every row
    step = 0
    yield Update(alpha.copy(), None, 0, step)
    for epoch in range(1, max_epochs + 1):
        if np.all(t * a > 0):
            return
        for n in range(len(t)):
            if t[n] * a[n] <= 0:
                alpha[n] += 1
                a += t[n] * gram[n]
                step += 1
                yield Update(alpha.copy(), n, epoch, step)


@dataclass(eq=False)
class KernelPerceptron(Classifier):
    """The perceptron on the features φ(x) that a kernel stands for, without ever computing them.

    `kernel` is "linear", "polynomial" (with `degree` and `offset`) or "gaussian" (with `width`).
    1 is added to it, which is the bias feature φ₀ = 1. `alpha_` (N,) counts the mistakes on each
    row, as does `.w` in `history_`; `support_vectors_` are the rows with any.
    """

    kernel: Annotated[str, one_of("linear", "polynomial", "gaussian")] = "gaussian"
    degree: Count = 2
    offset: NotNegative = 1.0
    width: Positive = 1.0
    max_epochs: Count = 1000

    _for_more_classes = "OneVsRest(KernelPerceptron())"

    def _fit(self, X: Array, t: Array) -> None:
        kernels: dict[str, Callable] = {
            "linear": linear_kernel,
            "polynomial": partial(polynomial_kernel, degree=self.degree, offset=self.offset),
            "gaussian": partial(gaussian_kernel, width=self.width),
        }
        if (N := len(X)) > MAX_ROWS:
            fault = later(
                "A kernel matrix has an entry for every pair of rows. X has {N:,} rows, and the "
                "limit is {limit:,}. Fit on a sample, or use an explicit feature map."
            )
            raise value_error(fault, N=N, limit=MAX_ROWS)
        self._kernel_ = kernels[self.kernel]
        gram, t = np.empty((N, N)), 2.0 * t - 1
        for rows in row_blocks(N, N):
            gram[rows] = self._gram(X[rows], X) + 1
        updates = kernel_perceptron_updates(gram, t, self.max_epochs)
        self.history_, self.converged_, self.n_iter_ = run_to_end(updates, N, self.max_epochs)
        self.alpha_ = self.history_[-1].w  # the weights that this perceptron learns are α
        self.n_updates_ = self.history_[-1].step
        self.support_ = np.flatnonzero(self.alpha_)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = (self.alpha_ * t)[None, self.support_]
        self.intercept_ = self.dual_coef_.sum(axis=1)  # Σₙ αₙtₙ (k + 1) = Σₙ αₙtₙk + Σₙ αₙtₙ

    def _gram(self, X: Array, Z: Array) -> Array:
        report(size=len(X) * len(Z))
        return without_overflow(self._kernel_, X, Z)

    def _scores(self, X: Array) -> Array:
        Z = self.support_vectors_
        blocks = row_blocks(len(X), len(Z))
        a = np.concatenate([self._gram(X[rows], Z) @ self.dual_coef_.T for rows in blocks])
        return a + self.intercept_  # added last: in k + 1, a tiny k would round away
