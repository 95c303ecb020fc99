"""Which rows at the top of a grid name its columns."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from lincls_core.datasets.tables.numerals import form_of, value_of
from lincls_core.datasets.tables.words import MISSING_KEYS, key

Row = list[str]


def find_header(head: list[Row], sample: list[Row]) -> tuple[int, bool]:
    """Where the table starts in `head`, and whether that row holds names rather than data."""
    filled = [sum(map(bool, row)) for row in head]
    usual = median(filled)
    words: dict[int, int] = {}
    for i, row in enumerate(head):
        row_names = not row[0] and filled[i] == max(filled) - 1  # pandas and R leave it blank
        if filled[i] + row_names <= usual / 2 or filled[i] + row_names == 1 < usual:
            continue  # a title
        if is_data(row, head[i + 1 : i + 30] + sample):
            if not words:
                return i, False
            break
        words[i] = sum(any(map(str.isalpha, cell)) for cell in row) + row_names
        if filled[i] == max(filled) == words[i]:
            break
    return max(words, key=words.__getitem__, default=0), True


def is_data(row: Row, below: list[Row]) -> bool:
    """A row is data if its cells are like those below it. Names are unlike their columns."""
    numbers, inside, seen, unseen = [], 0, 0, 0
    for j, cell in enumerate(row):
        column = [other[j] for other in below if j < len(other) and other[j]]
        if key(cell) in MISSING_KEYS or not column:
            continue
        values = list(filter(form_of, column))
        if len(values) <= len(column) / 2 or (cell in column and re.match(r"\d+[^\d.,]", cell)):
            seen += cell in column
            unseen += cell not in column and len(set(column)) <= len(column) / 2
        elif not form_of(cell):
            return False
        else:
            low, high = min(amounts := list(map(value_of, values))), max(amounts)
            numbers.append(value_of(cell))
            inside += 2 * low - high <= numbers[-1] <= 2 * high - low
    # Numbers can be headings too: years, or a series such as 0, 1, 2, 3.
    steps = {after - before for before, after in pairwise(numbers)}
    long = len(numbers) > (2 if unseen else 3) or all(1900 < year < 2100 for year in numbers)
    series = len(steps) == 1 and steps != {0} and long
    return seen + (0 if series else inside / 3) > unseen


def continues_upwards(above: Row, names: Row) -> bool:
    """The row above holds headings, not a title, if it supplies what `names` lacks."""
    if sum(map(bool, above)) < 2 or len(above) != len(names) or any(map(form_of, above)):
        return False
    repeats = Counter(names)
    return any(
        top and (repeats[name] > 1 if name else j > 0)
        for j, (top, name) in enumerate(zip(above, names, strict=True))
    )


def continues_downwards(names: Row, row: Row, body: list[Row]) -> bool:
    """Units or subheadings are words that stand over numbers and never recur in their columns."""
    if len(body) < 3 or len(row) > len(names) or any(form_of(c.lstrip("<>≤≥=~ ")) for c in row):
        return False
    over_numbers = 0.0  # one cell alone that starts with a digit may be a mistyped number
    for j, cell in enumerate(row):
        if key(cell) not in MISSING_KEYS:
            below = [other[j] for other in body if j < len(other) and other[j]]
            if key(cell) in map(key, below):
                return False
            if sum(map(bool, map(form_of, below))) > len(below) / 2:
                over_numbers += 0.5 if re.match(r"\W*\d", cell) else 1
    return over_numbers >= 1


def joined(upper: Row, lower: Row) -> Row:
    """One name for each column of a header of two rows."""
    lower = lower + [""] * (len(upper) - len(lower))
    pairs = list(zip(upper, lower, strict=True))
    repeats = Counter(upper)
    if all(top and repeats[top] == 1 for top, name in pairs if name):
        return upper  # it names every column, so the lower row holds units or remarks
    names, heading, repeats = [], "", Counter(lower)
    for top, name in pairs:
        heading = top or heading  # a merged heading is saved in its first column only
        names.append(f"{heading} {name}".strip() if name and repeats[name] > 1 else name or top)
    return names
