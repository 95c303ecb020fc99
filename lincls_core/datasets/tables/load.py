"""A user's own table as `X` and `y`."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.cells import Source, read_grids
from lincls_core.datasets.tables.columns import Column
from lincls_core.datasets.tables.layout import choose, layouts_of
from lincls_core.datasets.tables.plan import Plan
from lincls_core.datasets.tables.problems import SPACED, TableError, check_cells
from lincls_core.datasets.tables.reader import Reader, as_frame
from lincls_core.datasets.tables.report import Table
from lincls_core.datasets.tables.words import quoted
from lincls_core.estimator.progress import progress
from lincls_core.language import later, say

Names = Iterable[str] | str


@progress(later("Reading the table"))
def load_table(
    path: Source,
    label: str | None = None,
    *,
    features: Names | None = None,
    ignore: Names = (),
    numbers: Names = (),
    categories: Names = (),
    missing: Iterable[str | float] | str | float = (),
    keep: Iterable[float] | float = (),
    decimal: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV file, a workbook or a DataFrame. Display the result to see what was done.

    `label` names the column of classes. `features` are the only columns to use, and `ignore` those
    not to. `numbers` and `categories` set a column's role. `missing` lists further cells that mean
    "no value", and `keep` numbers such as 999 that do not. `decimal`, `sheet`, `header` (a line,
    or 0 for none), `separator` and `encoding` settle what the file leaves open.
    """
    layouts = layouts_of(read_grids(path, sheet, separator, encoding), sheet, header)
    if len(names := layouts[0].visible) < 2:
        problem = later("Only one column was found, {name}. A table needs a label and a feature.")
        raise TableError(problem, SPACED, name=quoted(names))
    if label is None:
        problem, advice = later("Choose the column of classes from {names}."), later("Pass label=.")
        raise TableError(problem, advice, names=quoted(names, 100))
    layout = choose(layouts, [label])
    named = {"features": features, "ignore": ignore, "numbers": numbers, "categories": categories}
    plan = Plan(layout, label, missing=missing, keep=keep, decimal=decimal, **named)
    if plan.label in plan.features:
        raise TableError("{label!r} is the label, so it cannot be a feature too.", label=label)
    if plan.fault:
        raise plan.fault
    left_out = [column for column in plan.columns if column.role == "left out"]
    chosen = [plan.columns[j] for j in dict.fromkeys(plan.features)] or plan.columns
    if not (used := [column for column in chosen if column.role in ("number", "category")]):
        listed = "; ".join(f"{column.name!r}: {say(column.reason)}" for column in left_out)
        advice = later("Name some in features=.")
        raise TableError("No column is left as a feature ({listed}).", advice, listed=listed)
    values = _read(used)

    lines, complete = plan.lines, np.ones(len(plan.lines), bool)
    for name, cells in values.items():
        gap = pd.isna(cells)
        plan.left_out[later("no value for {name!r}", name=name)] = lines[gap & complete]
        complete &= ~gap
    notes = [note for each in plan.columns if each.role != "left out" for note in each.notes]
    if layout.grid.sheet and not all(column.sample for column in left_out):
        notes += [say("A formula counts as empty until a spreadsheet has calculated and saved it.")]
    X, feature_names = _encode(values, slice(None) if complete.all() else complete)
    return Table(
        X=X,
        y=plan.labels[complete],
        feature_names=feature_names,
        label=layout.names[plan.label],
        lines=lines[complete],
        lines_left_out={reason: at.tolist() for reason, at in plan.left_out.items() if len(at)},
        columns_left_out={column.name: column.reason for column in left_out},
        notes=list(dict.fromkeys(layout.notes() + notes)),
        frame=as_frame(values, lines),
        labels=plan.labels,
        reader=Reader(layout, plan.columns[plan.label], used),
    )


def _read(columns: list[Column]) -> dict[str, np.ndarray | pd.Categorical]:
    """Each feature's values. One error names all the columns that need attention."""
    values, errors = {}, []
    for each in columns:
        try:
            is_number = each.role == "number"
            values[each.name] = each.numbers() if is_number else each.categories(each.no_word)
        except TableError as error:
            errors.append(error)
    if errors := errors[:10]:
        raise TableError("\n".join(e.problem for e in errors), "\n".join(e.advice for e in errors))
    return values


def _encode(values: dict, rows: np.ndarray | slice) -> tuple[np.ndarray, list[str]]:
    """X for the chosen `rows`, and its column names. Each category there gets a 0/1 column."""
    blocks, names = [], list[str]()
    for name, cells in values.items():
        if isinstance(cells, pd.Categorical):
            codes, levels = cells.codes[rows], cells.categories
            present = np.flatnonzero(np.bincount(codes)) if len(codes) else np.arange(len(levels))
            check_cells(len(cells) * (len(names) + len(present)))
            blocks.append(present[:, None] == codes)
            names += [f"{name}={level}" for level in levels[present]]
        else:
            blocks.append(cells[rows][None])
            names.append(name)
    return np.concatenate(blocks, dtype=float).T, names
