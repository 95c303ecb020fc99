"""How each feature was read from one file, so that it is read alike from the next."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.body import read_body
from lincls_core.datasets.tables.cells import Source, read_grids
from lincls_core.datasets.tables.columns import Column
from lincls_core.datasets.tables.layout import Layout, choose, layouts_of
from lincls_core.datasets.tables.numerals import CURRENCY
from lincls_core.datasets.tables.problems import TableError
from lincls_core.datasets.tables.roles import NINES
from lincls_core.datasets.tables.words import MISSING_KEYS, key, quoted, tidy
from lincls_core.estimator.progress import progress
from lincls_core.language import later


class Number:
    def __init__(self, first: Column) -> None:
        self.unit, self.dash, self.codes = first.unit, first.dash, first.gap_codes
        self.least = np.fmin.reduce(first.values)
        self.largest = max(np.fmax.reduce(first.values), -self.least)  # in size

    def read(self, column: Column) -> np.ndarray:
        if column.strays.any() and (column.mark or column.doubtful is None):
            raise TableError(
                "Column {name!r} needs numbers, but {place}. Correct that cell, or leave it empty.",
                name=column.name,
                place=column.place(column.strays),
            )
        # The first table may have had no gaps, so a code for one can be new.
        codes = [v for v in NINES if v > 3 * self.largest]
        codes += [-v for v in NINES if v > 3 * self.largest or self.least >= 0]
        column.drop_codes({*self.codes, *codes})
        values, unit = np.where(column.raw == "-", self.dash, column.numbers()), column.unit
        # A workbook stores $5 as 5 and 12% as 0.12, so those signs may come and go. 12 is not 12%.
        stored_bare = re.fullmatch(CURRENCY, unit) or (unit == "%" and self.largest <= 2)
        too_large = self.unit == "%" and np.any(abs(values) > max(1, 2 * self.largest))
        alike = unit == self.unit or (stored_bare and not self.unit) or not (unit or too_large)
        if not alike and not np.isnan(values).all():
            raise TableError(
                "In column {name!r}, {place}, but the first table has values like {example!r}. "
                "Use that unit.",
                name=column.name,
                place=column.place(values == np.nanmax(values)),
                example=("5 " + self.unit).strip(),
            )
        return values


class Category:
    def __init__(self, first: Column) -> None:
        self.levels, self.as_written = first.levels, first.as_written

    def read(self, column: Column) -> pd.Categorical:
        """Known levels keep their spelling and their order. Unseen ones follow them."""
        known: dict[str, str | None] = {}
        for level in self.levels:  # a word that is like two levels is neither
            known[self._likeness(level)] = None if self._likeness(level) in known else level
        words, exact = list(map(tidy, column.cells.tolist())), set(self.levels)
        found = [w if w in exact else known.get(self._likeness(w)) or w for w in words]
        unseen = {word for word in found if key(word) not in column.no_word} - exact
        levels = pd.Index([*self.levels, *sorted(unseen)])
        return pd.Categorical.from_codes(levels.get_indexer(found)[column.codes], levels)

    def _likeness(self, word: str) -> str:
        if word.replace(".", "", 1).isdecimal() and len(word) < 16:  # a float's exact digits
            return tidy(float(word))
        return word if self.as_written else key(word)


class Reader:
    """Holds no rows. `layout` takes `sheet`, `header`, `separator`, `encoding` and `decimal`."""

    def __init__(self, first: Layout, label: Column, features: list[Column]) -> None:
        self.features = {c.name: Number(c) if c.role == "number" else Category(c) for c in features}
        self.rules = replace(label.rules, earlier_mark=label.rules.mark)
        # Only its position identifies a column whose title is repeated or blank.
        self.twins = {n: t for n, t in zip(first.names, first.titles, strict=True) if n != t}
        self.label, self.unnamed = label.name, not first.header
        self.labels = MISSING_KEYS.union(map(key, label.cells.tolist())) if self.unnamed else set()

    @progress("Reading the table")
    def read(self, source: Source, **layout: Any) -> pd.DataFrame:
        """A frame like `Table.frame`, with a row for every row of data."""
        found, columns = self._open(source, **layout)
        values = {name: how.read(columns[found.find(name)]) for name, how in self.features.items()}
        return as_frame(values, columns[0].lines)

    @progress("Reading the table")
    def cells(self, source: Source, **layout: Any) -> pd.DataFrame:
        """The same rows as `read` gives, with all of the file's columns as text."""
        found, (first, *_) = self._open(source, **layout)
        raw = found.columns(np.searchsorted(found.grid.lines, first.lines), set(), None)
        text = [[c.strip() if isinstance(c, str) else tidy(c) for c in cells] for cells in raw]
        pairs = zip(found.names, text, strict=True)
        return as_frame({n: c for n, c in pairs if any(c) or n in found.visible}, first.lines)

    def _open(self, source: Source, **options: Any) -> tuple[Layout, list[Column]]:
        decimal, header = options.pop("decimal", None), options.pop("header", None)
        header = 0 if self.unnamed and header is None else header
        spaces = " " * (len(self.features) > 1)  # in a file of one column they separate nothing
        grids = read_grids(source, **options, unusual=self.rules.separator + spaces)
        layouts = layouts_of(grids, options.get("sheet"), header)
        layout = choose(layouts, list(self.features), new_rows=True)
        if self.unnamed and not any(map(str.isalpha, "".join(layout.titles))):
            self._match_by_position(layout)
        for title in () if self.unnamed else set(self.twins.values()):  # these keep their order
            names = [name for name, other in self.twins.items() if other == title]
            if len(places := layout.matches(title)) == len(names):
                layout.positions |= zip(names, places, strict=True)
        lacking = [name for name in self.features if not layout.matches(name)]
        if 0 < len(lacking) < len(self.features):  # the others match, so the header is right
            problem = later("This file has no column {lacking}. Add it, even with empty cells.")
            raise TableError(problem, lacking=quoted(lacking))
        at = {layout.find(name): how for name, how in self.features.items()}
        amounts = {j for j, how in at.items() if isinstance(how, Number)}
        text = {j for j, how in at.items() if isinstance(how, Category) or how.dash == 0}
        rules = replace(self.rules, decimal=decimal, marks=set())
        if layout.grid.separator == ";" != self.rules.separator:  # saved under other conventions
            rules.earlier_mark = None
        return layout, read_body(layout, text, rules, amounts=amounts)[0]

    def _match_by_position(self, layout: Layout) -> None:
        """Without the label, the later columns move left. With it, it must be in its old place."""
        names, j = [*self.twins], [*self.twins].index(self.label)
        if len(layout.names) < len(names):
            del names[j]
        elif layout.size and key(cell := layout.row(layout.start)[j]) not in self.labels:
            raise TableError(
                "The first table had no header, and its label was in column {position}, where this "
                "file has {cell}. Give the first table's columns alone, in their order.",
                position=j + 1,
                cell=quoted([cell]),
            )
        layout.positions = dict(zip(names, range(len(layout.names)), strict=False))


def as_frame(columns: dict[str, Any], lines: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.Index(lines, name="line"), copy=False)
