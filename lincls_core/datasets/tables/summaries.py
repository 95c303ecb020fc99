"""Rows that hold statistics of the other rows. They are known by their numbers, not their names."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from lincls_core.datasets.tables.columns import Column

BLOCK = 20  # the most rows of statistics
# Any row may match a statistic by luck. The more ordinary it looks, the less luck may explain.
ODD, UNNAMED, ORDINARY = 0.2, 1e-3, 1e-5
MISS = 100  # the weight against a statistic of each cell that differs from it

Values = list[np.ndarray]  # of some columns


def summary_rows(columns: list[Column], label: int) -> list[int]:
    """Subtotals, statistics of each class or of all rows under the data, and a total above it."""
    values = [each.values for each in columns if each.share > 0.5]
    # A column that counts the rows goes on counting through any statistics.
    values = ([v for v in values if np.sum(np.diff(v[:10]) == 1) < 8] or values)[:12]  # enough
    written = [each for each in columns if each.raw.dtype == object]
    if not values or len(rows := np.arange(len(values[0]))) < 4:
        return []
    found = max((_subtotals(values, each) for each in written), key=len, default=[])
    found = found or (_of_classes(values, columns[label]) if label >= 0 else [])
    found += _block(values, written, np.delete(rows, found), BLOCK)
    return sorted(found + _block(values, written, np.delete(rows, found)[::-1], 1))


def _chance(values: Values, row: int, data: np.ndarray, any_statistic: bool = False) -> float:
    """How likely a row of data is to match the sums or means of `data` as well as `row` does."""
    chances = []
    for value, x in ((each[row], each[data]) for each in values):
        x = x[np.isfinite(x)]
        if np.isfinite(value) and len(x) > 1 and x.min() < x.max():
            known = [x.sum(), x.mean()]
            if any_statistic:
                known += [x.std(), x.std(ddof=1), x.var(), x.var(ddof=1), x.min(), x.max()]
                known += [x.std(ddof=1) / len(x) ** 0.5, np.median(x), np.ptp(x), len(x)]
            decimals = next((d for d in range(9) if round(float(value), d) == value), 9)
            slack = max(0.51 / 10**decimals, abs(value) / 10_000)
            # A value that the data have too is weak evidence, so each such row counts twice.
            alike = min(1, (2 * np.count_nonzero(abs(x - value) <= slack) + 0.5) / (len(x) + 1))
            matches = abs(np.array(known) - value) <= slack
            if any_statistic and value > x.max():  # a total, even if its terms were rounded later
                alike, matches[0] = alike / 1000, np.isclose(value, x.sum(), rtol=0.02, atol=slack)
            matches[0] |= matches[1]  # a row of totals has means where sums make no sense
            chances.append(np.where(matches, alike, MISS))
    return np.prod(chances, axis=0).min()


def _subtotals(values: Values, column: Column) -> list[int]:
    """Rows with a rare word that never comes twice running, if each sums up the rows before it."""
    lone = column.counts <= max(2, len(column.codes) / 4)
    lone[column.codes[1:][np.diff(column.codes) == 0]] = False
    ends = np.flatnonzero(lone[column.codes])
    groups = ((np.arange(a + 1, b), [b]) for a, b in pairwise([-1, *ends]) if b - a > 2)
    return _of_groups(values, groups, 1)


def _of_classes(values: Values, label: Column) -> list[int]:
    """Each class's means or sums: in its own last rows, or under all classes, as in "Mean a"."""
    levels, N = np.flatnonzero(label.counts > 3)[:100], len(label.codes)
    classes = [np.flatnonzero(label.codes == level) for level in levels]
    above = [rows for rows in classes if rows[0] < N - BLOCK or rows[-1] < N - 3]
    under = range(max((rows[-1] + 1 for rows in above), default=N), N)
    if 1 < len(under) <= BLOCK and _of_groups(values, ((rows, under) for rows in above), UNNAMED):
        return list(under)
    return _of_groups(values[-4:], ((rows, rows[-3:]) for rows in classes), UNNAMED / 10)


def _of_groups(values: Values, groups: Iterable[tuple], limit: float) -> list[int]:
    """Each group is some rows, and suspects of which one must sum them up. It and the rest go."""
    found, luck = list[int](), []
    for rows, suspects in groups:
        chance, first = min((_chance(values, n, rows[rows < n]), n) for n in suspects)
        if chance > ODD:
            return []
        found += [int(n) for n in suspects if n >= first]
        luck.append(chance * len(suspects))
    return found if len(luck) > 1 and np.prod(luck) < limit else []


def _block(values: Values, written: list[Column], rows: np.ndarray, most: int) -> list[int]:
    """The last few of `rows`, if they start with a statistic of all the rows before them."""
    limit: dict[int, float] = {}
    for row in rows[:2:-1][: min(most, len(rows) // 2)].tolist():
        if any(each.counts[each.codes[row]] > 2 and each.strays[row] for each in written):
            break  # it has a class or category that the data have
        limit[row] = max((_limit(each, row) for each in written), default=ORDINARY)
    for size in range(len(limit), 0, -1) if set(limit.values()) - {ORDINARY} else ():
        block, data = list(limit)[:size], rows[:-size]
        opens = _chance(values, block[-1], data, True) < max(limit[block[-1]], UNNAMED)
        if opens and any(_chance(values, row, data, True) < limit[row] for row in block):
            return block
    return []


def _limit(column: Column, row: int) -> float:
    """A row is odd if it has a word among numbers, or a rare value among ones that repeat."""
    word, count, N = column.strays[row], column.counts[column.codes[row]], len(column.lines)
    repeated = column.counts[(column.counts > 1) & (column.cells != "")].sum() >= N / 2
    if not word and np.isnan(column.values[row]):
        return UNNAMED if repeated and count <= BLOCK else ORDINARY
    rare = repeated and count <= (2 if N > BLOCK else 1)
    return ODD if rare or (word and column.share > 0.5) else ORDINARY
