"""Error-correcting code books (K, L) of ±1: a word for each class, a column for each model."""

from itertools import product
from typing import Any

import numpy as np

from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array


def exhaustive_code(K: int) -> Array:
    """All 2ᴷ⁻¹ − 1 ways to split K classes in two. Any two words differ in 2ᴷ⁻² places."""
    return np.array([(-1, *rest) for rest in product((-1, 1), repeat=K - 1)][1:]).T


def minimum_distance(code: Array) -> int:
    """The fewest places d in which two words are opposed. ⌊(d − 1)/2⌋ errors can be corrected."""
    code = np.asarray(code, dtype=float)
    opposed = (np.abs(code) @ np.abs(code).T - code @ code.T) / 2
    return int(opposed[np.triu_indices(len(code), 1)].min())


def output_code(K: int, seed: int = 0) -> Array:
    """The exhaustive code for up to 7 classes; for more, the best of 50 random balanced codes."""
    if K <= 7:
        return exhaustive_code(K)
    rng = np.random.default_rng(seed)
    halves = np.tile(np.resize([-1, 1], (K, 1)), int(np.ceil(10 * np.log2(K))))
    return max((rng.permuted(halves, axis=0) for _ in range(50)), key=minimum_distance)


def as_code(book: Any, K: int) -> Array:
    """A user's code book as −1, 0 and +1, if it can tell K classes apart."""
    code = np.asarray(book)
    if code.ndim != 2 or len(code) != K or not np.isin(code, (-1, 0, 1)).all():
        fault = later("code should have a row for each of the {K} classes, made of ±1 or 0/1 bits.")
        raise value_error(fault, K=K)
    code = code.astype(int) if (code < 0).any() else 2 * code.astype(int) - 1
    if not (splits := (code > 0).any(axis=0) & (code < 0).any(axis=0)).all():
        fault = later("Column {column} of code (counting from 0) splits no classes. Remove it.")
        raise value_error(fault, column=splits.argmin())
    if minimum_distance(code) == 0:
        raise value_error("Two rows of code are never opposed. Add a column that splits them.")
    return code
