"""The rows of data under a header, as columns."""

import re
from collections.abc import Set

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.columns import Column, Conventions
from lincls_core.datasets.tables.layout import Layout
from lincls_core.datasets.tables.numerals import Numerals
from lincls_core.datasets.tables.problems import SAMPLE, SPACED, TableError
from lincls_core.datasets.tables.summaries import summary_rows
from lincls_core.datasets.tables.words import MISSING_KEYS, key, quoted, tidy
from lincls_core.language import later


def read_body(
    layout: Layout, text: Set[int], rules: Conventions, label: int = -1, amounts: Set | None = None
) -> tuple[list[Column], dict[str, np.ndarray]]:
    """The columns, of which those in `text` are left as written; and, by reason, the other lines.

    `amounts` are the numeric features of a file to be labelled. Every row of such a file is data,
    unless it has a word in place of one of them.
    """
    grid, lines, names = layout.grid, layout.grid.lines, quoted(layout.visible)
    if not len(rows := np.arange(layout.start, len(lines))):
        raise TableError("There are no rows of data under the names {names}.", names=names)

    short, widths = _short_rows(layout, rows, keep_all=amounts is not None), grid.widths[rows]
    if short.all():
        raise TableError("Every row has fewer cells than the names {names}.", SPACED, names=names)
    noted = short & (widths == 1) & (short.sum() <= max(3, len(rows) / 10))  # notes are few
    above = later("above the header") if layout.header else later("above the table")
    left_out = {
        above: lines[: layout.top],
        later("units or subheadings"): lines[layout.top + 1 : layout.start],
        later("empty"): grid.empty[(lines[rows[0]] < grid.empty) & (grid.empty < lines[-1])],
        later("fewer cells than the header"): lines[rows[short & ~noted]],
    }
    notes, columns = lines[rows[noted]], _parse(layout, rows[~short], text, rules)

    if len(columns) > 1 and not grid.named:
        notes = np.union1d(notes, drop(columns, _notes(columns, amounts)))
    left_out[later("a note")] = notes
    left_out[later("the column names again")] = drop(columns, _names_again(layout, columns))
    summaries = summary_rows(columns, label)
    if amounts is not None:
        summaries = [n for n in summaries if any(columns[j].strays[n] for j in amounts)]
    why = later("summary rows") if summaries[1:] else later("a row of totals")
    left_out[why] = drop(columns, summaries)
    return columns, left_out


def drop(columns: list[Column], rows: list[int] | np.ndarray) -> np.ndarray:
    """Read `columns` again, in place, without some rows. Returns the lines of those rows."""
    lines = columns[0].lines
    if len(rows):
        kept = np.delete(lines, rows)
        columns[:] = [Column(c.name, np.delete(c.raw, rows), kept, c.rules) for c in columns]
    return lines[rows]


def _short_rows(layout: Layout, rows: np.ndarray, keep_all: bool) -> np.ndarray:
    """Rows that may have lost a cell in the middle, which would put values in the wrong columns."""
    widths = layout.grid.widths[rows]
    named = len(np.trim_zeros(list(map(len, layout.titles)), "b")) or len(layout.titles)
    odd = (widths != named) & (keep_all | (widths > 1))  # a lone cell is otherwise left out
    if layout.grid.separator == " " and odd.any():
        problem = later(
            "Spaces divide line {line} into {cells} cells, but there are {named} columns. Put "
            "quotation marks round any name or value that has a space, write NA in empty cells, "
            "and delete any note."
        )
        line = layout.grid.lines[rows[odd][0]]
        raise TableError(problem, line=line, cells=widths[odd][0], named=named)
    # Some programs drop the empty cells that end a row, so a common width is no fault.
    common = (np.bincount(widths)[widths] >= max(2, len(rows) / 10)) & (widths > named / 2)
    return (widths < named) & ~common & (not keep_all)


def _notes(columns: list[Column], amounts: Set[int] | None) -> np.ndarray:
    """Rows with no value but one word, which no other row has in that column."""
    places = range(len(columns)) if amounts is None else amounts
    worded = [columns[j] for j in places if columns[j].strays.any()]
    rows = np.flatnonzero(sum(c.strays & (c.counts == 1)[c.codes] for c in worded) == 1)
    rows = rows[sum(c.strays[rows] | ~np.isnan(c.values[rows]) for c in columns) == 1]
    if amounts is not None:  # among rows to be labelled, it is more likely a slip of the keyboard
        before, N = np.arange(len(rows)), len(columns[0].lines)
        rows = rows[(rows == before) | (rows == N - len(rows) + before)]  # at the top or bottom
        words = (tidy(c.raw[n]) for n in rows for c in worded if c.strays[n])
        rows = rows[[not re.match(r"\W*\d", word) for word in words]]
    return rows[: len(columns[0].lines) - 1]


def _names_again(layout: Layout, columns: list[Column]) -> list[int]:
    """Rows that repeat the header, as where two files were joined."""
    j, lines = int(np.argmax(list(map(bool, layout.titles)))), columns[0].lines
    alike = np.flatnonzero(columns[j].raw == layout.titles[j]).tolist() if layout.header else []
    rows = np.searchsorted(layout.grid.lines, lines[alike])
    again = [n for n, i in zip(alike, rows, strict=True) if layout.row(i) == layout.titles]
    return again[: len(lines) - 1]


def _parse(layout: Layout, rows: np.ndarray, text: Set[int], rules: Conventions) -> list[Column]:
    """Let pandas convert the columns that a sample shows to be plain numbers."""
    if rules.decimal not in (None, ".", ","):
        raise TableError("The decimal mark is '.' or ',', not {decimal!r}.", decimal=rules.decimal)
    rules.separator = layout.grid.separator
    rules.markers |= {"na"} if layout.grid.na_is_missing else set()
    sample = rows[:: len(rows) // SAMPLE + 1]
    numeric = _learn(rules, layout, sample) - text
    mark = rules.mark or ("." if rules.separator == "," and not rules.marks else None)
    raw = layout.columns(rows, numeric, mark)
    # pandas has hidden the words that stood in the gaps, so learn from those rows too.
    if numeric and len(gaps := rows[np.any([pd.isna(raw[j]) for j in numeric], axis=0)]):
        plain = numeric & _learn(rules, layout, np.r_[sample, gaps[:50]])
        raw = raw if plain == numeric else layout.columns(rows, plain, mark)
    pairs, lines = zip(layout.names, raw, strict=True), layout.grid.lines[rows]
    columns = [Column(name, cells, lines, rules) for name, cells in pairs]
    # A number outside the sample may yet prove the decimal mark.
    rules.marks |= {mark for j in numeric for mark in columns[j].numerals.marks}
    return [c if c.doubtful is None else Column(c.name, c.raw, lines, rules) for c in columns]


def _learn(rules: Conventions, layout: Layout, rows: np.ndarray) -> set[int]:
    """Add to `rules` what some rows show. Returns the columns whose numbers need no more care."""
    width, plain = len(layout.names), set()
    cells = [(layout.grid.row(i) + [""] * width)[:width] for i in rows]
    for j, column in enumerate(zip(*cells, strict=True)):
        numerals = Numerals([cell for cell in column if isinstance(cell, str)])
        others = list(map(key, numerals.others))
        if len(column) - len(others) > sum(word not in MISSING_KEYS for word in others):
            rules.marks |= set(numerals.marks)
            rules.markers |= MISSING_KEYS.intersection(others)
            # pandas would lose the zeros of a code, and a dash that may be an accountant's 0.
            zero = "-" in others and Column("", np.array(column, object), rows, rules).dash == 0
            if not (zero or numerals.tally("padded")[True]):
                plain.add(j)
    return plain
