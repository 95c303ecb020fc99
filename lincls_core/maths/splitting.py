"""Seeded splits that keep each class's share of the rows."""

from typing import Any

import numpy as np

from lincls_core.estimator.labels import check_lengths, encode_labels
from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array


def train_test_split(
    X: Any, y: Any, test_size: float = 0.25, seed: int = 0
) -> tuple[Any, Any, Any, Any]:
    """X_train, X_test, y_train, y_test, shuffled. Every class keeps a training row."""
    if not 0 < test_size < 1:
        fault = later("test_size is a fraction between 0 and 1, but got {test_size!r}.")
        raise value_error(fault, test_size=test_size)
    check_lengths(len(X), len(y))
    rng = np.random.default_rng(seed)
    rows, counts = _shuffled_by_class(y, rng)
    # Rounding the running total keeps the whole test set at its size, as well as each class.
    share = np.diff(np.floor(np.cumsum(counts) * test_size + 0.5), prepend=0)
    place_in_class = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
    held_out = place_in_class < np.repeat(np.minimum(share, counts - 1), counts)
    if not held_out.any():
        raise value_error("No row is left for testing. Use more rows per class or raise test_size.")
    train, test = rng.permutation(rows[~held_out]), rng.permutation(rows[held_out])
    return _take(X, train), _take(X, test), _take(y, train), _take(y, test)


def stratified_folds(y: Any, n_folds: int = 5, seed: int = 0) -> list[tuple[Array, Array]]:
    """(training rows, test rows) for each fold. Every row is tested exactly once."""
    if not isinstance(n_folds, int | np.integer) or not 2 <= n_folds <= len(y):
        fault = later("n_folds is a whole number from 2 to {labels}, but got {n_folds!r}.")
        raise value_error(fault, labels=len(y), n_folds=n_folds)
    rows, _ = _shuffled_by_class(y, np.random.default_rng(seed))
    fold = np.empty(len(rows), dtype=int)
    fold[rows] = np.arange(len(rows)) % n_folds  # dealt out like cards
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def _shuffled_by_class(y: Any, rng: "np.random.Generator") -> tuple[Array, Array]:
    """Row numbers, class after class and shuffled within each, and the classes' sizes."""
    _, t = encode_labels(y)
    rows = rng.permutation(len(t))
    return rows[np.argsort(t[rows], kind="stable")], np.bincount(t)


def _take(data: Any, rows: Array) -> Any:
    return data.iloc[rows] if hasattr(data, "iloc") else np.asanyarray(data)[rows]
