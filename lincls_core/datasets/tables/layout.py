"""Which grid of a file holds the table, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lincls_core.datasets.tables import header as headers
from lincls_core.datasets.tables.cells import Grid
from lincls_core.datasets.tables.problems import TableError
from lincls_core.datasets.tables.words import key, quoted, tidy
from lincls_core.language import later, say

OTHER_HEADER = later(
    "If the names are on another line, pass its number as header=, or 0 if there are none."
)


class Layout:
    """The `names` of a grid's columns, which are in the rows from index `top` up to `start`."""

    def __init__(self, grid: Grid, header: int | None) -> None:
        self.grid, count = grid, len(grid.lines)
        header = 1 if grid.named else header
        first = int(np.searchsorted(grid.lines, header or 0))
        head = [self.row(i) for i in range(first, count)[:60]]
        sample = [self.row(i) for i in range(first + 60, count, count // 30 + 1)]
        top, named = (0, True) if header else headers.find_header(head, sample)
        end = top + 1
        if header == 0 or not named:
            # Rows with many gaps look like titles, but hold values like those below them.
            above = [i for i in range(top) if len(head[i]) == len(head[top])]
            data = [i for i in above if header == 0 or headers.is_data(head[i], head[top:])]
            end = top = min([*data, 0 if named else top])
            self.titles = [""] * int(np.median(grid.widths[top:]).round())
        else:
            if top and headers.continues_upwards(head[top - 1], head[top]):
                top -= 1
            elif not grid.named and end < len(head):
                end += headers.continues_downwards(head[top], head[end], head[end + 1 :])
            self.titles = head[top] if end == top + 1 else headers.joined(*head[top:end])
        self.titles = [re.sub(r"^'(.*)'$", r"\1", title) for title in self.titles]
        self.top, self.start, self.size = first + top, first + end, count - first - end
        self.header = int(grid.lines[self.top]) if end > top else 0

        # A blank or repeated title is told apart by its position. Padding gets no name.
        repeats = Counter(self.titles)
        self.names = [
            f"{title} (column {j})" if title and repeats[title] > 1 else title or f"column {j}"
            for j, title in enumerate(self.titles, start=1)
        ]
        used = {j for row in head[end:] + sample for j, cell in enumerate(row) if cell}
        self.visible = [name for j, name in enumerate(self.names) if self.titles[j] or j in used]
        self.positions = {name: j for j, name in enumerate(self.names)}

    def row(self, i: int) -> list[str]:
        return list(map(tidy, self.grid.row(i)))

    def matches(self, name: object) -> list[int]:
        """The columns of that name: spelt exactly if there is one, else in any case or spacing."""
        if tidy(name) in self.positions:
            return [self.positions[tidy(name)]]
        pairs = enumerate(zip(self.names, self.titles, strict=True))
        return [j for j, pair in pairs if key(name) in map(key, pair)]

    def find(self, name: object) -> int:
        """The one column of that name."""
        if len(found := self.matches(name)) == 1:
            return found[0]
        if found:
            problem = later("Several columns are called {name!r}. Choose from {choices}.")
            raise TableError(problem, name=name, choices=quoted(self.names[j] for j in found))
        problem = later("There is no column {name!r}. The columns are {names}.")
        said = " ".join([say(problem, name=name, names=quoted(self.visible, 100)), *self.notes()])
        raise TableError(said, OTHER_HEADER)

    def columns(self, rows: np.ndarray, numeric: set[int], decimal: str | None) -> list[np.ndarray]:
        """The cells of `rows`, under each name."""
        raw, width = self.grid.columns(rows, numeric, decimal), len(self.names)
        for cells in raw[width:]:
            if (beyond := np.flatnonzero(list(map(str.strip, cells)))).size:
                problem = later(
                    "Line {line} has more cells than the {width} columns. Put quotation marks "
                    "round any value that contains {separator!r}, or add the name that the "
                    "header lacks."
                )
                line = self.grid.lines[rows[beyond[0]]]
                raise TableError(problem, line=line, width=width, separator=self.grid.separator)
        return raw[:width] + [np.full(len(rows), "", object)] * (width - len(raw))

    def notes(self) -> list[str]:
        grid = self.grid
        notes = [say("Read from sheet {sheet!r}.", sheet=grid.sheet)] if grid.sheet else []
        if grid.encoding and not grid.encoding.lower().startswith("utf"):
            note = later("Read as {encoding}. If letters look wrong, choose another encoding.")
            notes.append(say(note, encoding=grid.encoding))
        return notes + [say("No line holds names, so columns are numbered.")] * (not self.header)


def layouts_of(
    grids: list[Grid], sheet: str | None, header: int | None, lenient: bool = False
) -> list[Layout]:
    """The tables in a file, the longest first. `lenient` overlooks a wrong `sheet` or `header`."""
    named = [grid for grid in grids if key(grid.sheet) == key(sheet) or None in (sheet, grid.sheet)]
    if not (named or lenient):
        problem = later("No sheet {sheet!r} holds anything. Choose from {sheets}.")
        raise TableError(problem, sheet=sheet, sheets=quoted(grid.sheet for grid in grids))
    found = [Layout(grid, header) for grid in named or grids if not header or header in grid.lines]
    if not (found or lenient):
        raise TableError("Line {n!r} holds no text, so it cannot hold the column names.", n=header)
    found = found or [Layout(grid, None) for grid in named or grids]
    found = [layout for layout in found if len(layout.visible) > 1] or found
    return sorted(found, key=lambda layout: -layout.size)


def contenders(layouts: list[Layout], needed: Sequence, new_rows: bool = False) -> list[Layout]:
    """The longest table with the `needed` columns, and any other that is no mere summary of it."""
    best, *others = [each for each in layouts if all(map(each.matches, needed))] or layouts[:1]
    # New rows may be few, so for them a short sheet that lacks a column, the label, is a rival.
    rivals = [each for each in others if new_rows and {*best.visible} - {*each.visible}]
    rivals += [each for each in others if each.names == best.names and each.size > 5]
    return [best, *(each for each in others if each in rivals or 3 * each.size > best.size)]


def choose(layouts: list[Layout], needed: Sequence, new_rows: bool = False) -> Layout:
    if len(found := contenders(layouts, needed, new_rows)) > 1:
        sheets, advice = quoted(each.grid.sheet for each in found), later("Name one with sheet=.")
        raise TableError("The sheets {sheets} could each be the table.", advice, sheets=sheets)
    return found[0]
