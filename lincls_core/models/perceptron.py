"""Rosenblatt's perceptron: w ← w + η tₙ φₙ whenever tₙ wᵀφₙ ≤ 0, with t = ±1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from lincls_core.estimator.history import record
from lincls_core.estimator.parameters import Count, Flag, Positive, Seed
from lincls_core.estimator.problems import ConvergenceWarning, warn
from lincls_core.language import later, say
from lincls_core.maths.arrays import Array, add_bias
from lincls_core.models.classifier import Classifier

SHORT, LONG = 16, 8192  # rows tested at once: fewer cost no less, and more would leave the cache
COUNTED_ROWS = 5000  # up to which the pocket counts the errors of every update


@dataclass(slots=True, eq=False)
class Update:
    """The weights after `step` updates, the row that caused the last, and its epoch (from 1)."""

    w: Array
    index: int | None
    epoch: int
    step: int


def perceptron_updates(
    Phi: Array,
    t: Array,
    learning_rate: float = 1.0,
    max_epochs: int = 1000,
    shuffle: bool = False,
    seed: int = 0,
) -> Iterator[Update]:
    """Yield w = 0, then w after each update. Phi is (N, M) and t is ±1."""
    w = np.zeros(Phi.shape[1])
    step = 0
    yield Update(w.copy(), None, 0, step)
    for epoch, order in epochs(len(t), max_epochs, shuffle, seed):
        before = step
        for n in mistakes(w, Phi, t, order):  # each row in turn that has tₙ wᵀφₙ ≤ 0
            w += learning_rate * t[n] * Phi[n]  # in place: `mistakes` sees the new w
            step += 1
            yield Update(w.copy(), n, epoch, step)
        if step == before:  # a whole epoch without a mistake
            return


def epochs(N: int, max_epochs: int, shuffle: bool, seed: int) -> Iterator[tuple[int, Any]]:
    """Each epoch's number, with its order of rows: None for the order given."""
    rng = np.random.default_rng(seed) if shuffle else None
    for epoch in range(1, max_epochs + 1):
        yield epoch, rng.permutation(N) if rng else None


def mistakes(w: Array, Phi: Array, t: Array, order: Array | None = None) -> Iterator[int]:
    """Each row that has tₙ wᵀφₙ ≤ 0 when its turn comes.

    This pauses at each mistake while the caller changes w in place, and goes on with the new w.
    Between mistakes w stands still, so one product tests a block, which grows while they are rare.
    """
    start, size, N = 0, SHORT, len(t)
    while start < N:
        rows = slice(start, start + size) if order is None else order[start : start + size]
        wrong = Phi[rows].dot(w) * t[rows] <= 0.0
        first = int(wrong.argmax())
        if wrong[first]:
            yield start + first if order is None else int(order[start + first])
            start, size = start + first + 1, size // 2 + first + SHORT  # about twice the usual wait
        else:
            start, size = start + size, min(2 * size, LONG)


def run_to_end(updates: Iterable[Update], size: int, max_epochs: int) -> tuple[list, bool, int]:
    """Make every update (of `size` weights): the history, whether it converged, and the epochs."""
    progress = later("Epoch {state.epoch:,} of at most {most:,}")
    history = record(updates, size, progress, most=max_epochs)
    if history[-1].epoch < max_epochs:  # so a clean epoch followed
        return history, True, history[-1].epoch + 1
    message = say(
        "The perceptron was still making mistakes in its last epoch (max_epochs={max_epochs}). The "
        "classes may overlap, or they may be separable by a margin too narrow to find in this "
        "time. Raise max_epochs, or standardise the features.",
        max_epochs=max_epochs,
    )
    warn(ConvergenceWarning(message))
    return history, False, max_epochs


@dataclass(eq=False)
class Perceptron(Classifier):
    """Add η tₙ φₙ to w at every mistake, until an epoch has none.

    With `pocket`, a run that does not converge keeps the weights that made the fewest errors.
    `history_[τ]` is the `Update` after τ updates; a very long run is thinned, and `.step` then
    gives τ. `n_updates_` counts updates and `n_iter_` epochs.
    """

    learning_rate: Positive = 1.0
    max_epochs: Count = 1000
    shuffle: Flag = False
    pocket: Flag = False
    seed: Seed = 0

    _for_more_classes = "OneVsRest(Perceptron())"

    def _fit(self, X: Array, t: Array) -> None:
        Phi, t = add_bias(X), 2.0 * t - 1
        updates = perceptron_updates(
            Phi, t, self.learning_rate, self.max_epochs, self.shuffle, self.seed
        )
        pocket = Pocket(Phi, t)
        updates = pocket.watch(updates) if self.pocket else updates
        run = run_to_end(updates, Phi.shape[1], self.max_epochs)
        self.history_, self.converged_, self.n_iter_ = run
        self.n_updates_ = self.history_[-1].step
        self._set_weights(pocket.w if self.pocket and not self.converged_ else self.history_[-1].w)


class Pocket:
    """Keeps the first weights to reach the fewest errors; on a tall table, of those it counts."""

    def __init__(self, Phi: Array, t: Array) -> None:
        self.Phi, self.positive = Phi, t > 0
        self.w, self.errors = np.zeros(Phi.shape[1]), len(t) + 1

    def watch(self, updates: Iterable[Update]) -> Iterator[Update]:
        """Pass the updates on, counting the errors of a batch of them at a time."""
        # A count reads every row. On a tall table, counting for every update would take N² time.
        stride = ceil(len(self.Phi) / COUNTED_ROWS)
        updates = iter(updates)
        while batch := list(islice(updates, 64)):
            first = (len(batch) - 1) % stride  # so that the strides end on the last update
            W = np.array([update.w for update in batch[first::stride]])
            errors = np.count_nonzero((W @ self.Phi.T >= 0) != self.positive, axis=1)
            if errors.min() < self.errors:
                self.w, self.errors = W[errors.argmin()], errors.min()
            yield from batch
