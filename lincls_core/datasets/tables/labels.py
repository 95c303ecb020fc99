"""The column of classes."""

import numpy as np

from lincls_core.datasets.tables.columns import Column
from lincls_core.datasets.tables.problems import TableError
from lincls_core.datasets.tables.roles import NINES, missing_codes
from lincls_core.datasets.tables.words import MISSING_KEYS, key, quoted
from lincls_core.language import later

MAX_CLASSES = 100


def read_labels(column: Column, keep: set[float]) -> tuple[np.ndarray, np.ndarray]:
    """Which rows have a label, and those labels."""
    absent, as_written = column.no_word, column.as_written
    if not any(word.isupper() and word[1:] for word in column.sample):  # beside EU, NA is a class
        absent |= MISSING_KEYS - {"none"} if column.share == 1 else {"na", "n/a"}
    if not as_written:
        absent |= set(map(key, column.raw[column.drop_codes(_codes(column) - keep)]))
    read, name = column.categories(absent), column.name
    t, classes = read.codes.astype(int), np.array(read.categories, dtype=str)
    if not as_written and {key(word) for word in classes} == {"true", "false"}:
        classes = np.array([key(word) == "true" for word in classes])
    elif not (as_written or column.unit or np.isnan(column.values[t >= 0]).any()):
        classes = _as_numbers(column, t, classes)

    K, N = len(set(classes)), int(np.sum(t >= 0))
    if K < 2:
        one = later("The label {name!r} has only the class {only}. Choose one with two or more.")
        none = later("The label {name!r} has no values. Choose one with two classes or more.")
        problem = one if K else none
        raise TableError(problem, name=name, only=quoted(set(classes)))
    few = 3 if classes.dtype.kind == "f" else 10
    measured = classes.dtype.kind in "if" and max(20, N / 10) < K
    if not as_written and (measured or min(MAX_CLASSES, max(few, N / 2)) < K):
        raise TableError(
            "The label {name!r} has {K:,} different values in {N:,} rows, so it looks like a "
            "measurement or an identifier. Choose a column that names a few classes.",
            later("If each value really is a class, pass categories=[{name!r}]."),
            name=name,
            K=K,
            N=N,
        )
    return t >= 0, classes[t[t >= 0]]


def _codes(column: Column) -> set[float]:
    """Numbers that mean "no label". Beside two other classes, −999 is one however few the rows."""
    numbers = set(np.unique(column.values[~np.isnan(column.values)]).tolist())
    # The only number among words need not be so extreme.
    plain = {v for v in numbers if -v in NINES or (len(numbers) == 1 and v in {-1, -9, *NINES})}
    others = len(numbers - plain) + len(column.stray_words)
    return set(missing_codes(column.values)) | (plain if others > 1 else set())


def _as_numbers(column: Column, t: np.ndarray, written: np.ndarray) -> np.ndarray:
    """The number of each written class, unless they are codes such as 007, whose zeros matter."""
    values = np.zeros(len(written))
    values[t[t >= 0]] = column.numbers()[t >= 0]
    if len(set(values)) == len(written) and column.numerals.tally("padded")[True]:
        return written
    for value in np.unique(values[values % 1 != 0])[:MAX_CLASSES]:
        if len(alike := written[values == value]) > 1:  # sections 1.1 and 1.10?
            raise TableError(
                "The label {name!r} holds {spellings}, which are one number. If they are one "
                "class, spell them alike in the file.",
                later("If they are different classes, pass categories=[{name!r}]."),
                name=column.name,
                spellings=quoted(alike),
            )
    return values.astype(int) if np.all((values % 1 == 0) & (abs(values) < 2**53)) else values
