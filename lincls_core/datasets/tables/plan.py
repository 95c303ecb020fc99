"""A table's label and the role of each column, under the user's choices."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lincls_core.datasets.tables import roles
from lincls_core.datasets.tables.body import drop, read_body
from lincls_core.datasets.tables.columns import Column, Conventions
from lincls_core.datasets.tables.labels import read_labels
from lincls_core.datasets.tables.layout import Layout
from lincls_core.datasets.tables.problems import TableError
from lincls_core.datasets.tables.words import key, tidy
from lincls_core.estimator.validation import float_or_nan
from lincls_core.language import later, say

NAMING = ("features", "ignore", "numbers", "categories")  # the options that name columns


class Plan:
    """Takes the options of `load_table`, and gives each of the `columns` its role and reason."""

    fault: TableError | None = None  # why the label cannot be used

    def __init__(self, layout: Layout, label: str | None, **options: Any) -> None:
        self.label = -1 if label is None else layout.find(label)
        self.features, self.ignore, self.numbers, self.categories = (
            list(map(layout.find, as_list(options.get(option)))) for option in NAMING
        )
        self.categories += [j for j in layout.grid.coded if j != self.label]
        if options.get("features") is not None:
            self.ignore += set(range(len(layout.names))) - set(self.features)
        self.keep, missing = set(as_list(options.get("keep"))), as_list(options.get("missing"))
        no_value = [float_or_nan(tidy(cell).replace(",", ".")) for cell in missing]
        rules = Conventions(options.get("decimal"), set(map(key, missing)), no_value)
        text = {self.label, *self.categories}
        self.columns, self.left_out = read_body(layout, text, rules, label=self.label)
        if label is not None:
            self._read_label(self.columns[self.label])

        others = [j for j in range(len(self.columns)) if j != self.label]
        row_names = layout.header and not layout.titles[0]  # pandas and R leave their title blank
        weak = [j for j in others if self._judge(j, bool(row_names) and j == 0)]
        if len(weak) == 1 and all(self.columns[j].reason for j in others):
            self.columns[weak[0]].reason = ""  # the only feature is what the user came to study
        shuffled = [column for column in self.columns if column.reason == roles.SHUFFLED]
        for column in shuffled if len(shuffled) > 2 else ():  # no table counts its rows three times
            column.reason = ""
        for j in others:
            if self.columns[j].reason:
                is_padding = not (layout.titles[j] or self.columns[j].sample)
                self.columns[j].role = "" if is_padding else "left out"

    def _read_label(self, column: Column) -> None:
        """Rows without a label are dropped now, so that they have no say in the roles."""
        column.role, column.as_written = "label", self.label in self.categories
        try:
            known, self.labels = read_labels(column, self.keep)
        except TableError as error:
            self.fault, column.reason = error, error.problem
            return
        self.lines = column.lines[known]
        self.left_out[later("no label")] = drop(self.columns, np.flatnonzero(~known))
        self.columns[self.label] = column

    def _judge(self, j: int, row_names: bool) -> bool:
        """Give column j a role and any reason to leave it out. True if that reason is weak."""
        column = self.columns[j]
        numeric = j in self.numbers or (j not in self.categories and roles.is_numeric(column))
        column.role, column.as_written = "number" if numeric else "category", j in self.categories
        if numeric:
            column.drop_codes(set(roles.missing_codes(column.values)) - self.keep)
        if j in self.ignore or j in self.features or j in self.numbers or j in self.categories:
            column.reason = later("not chosen") if j in self.ignore else ""
            return False
        empty = roles.share_empty(column)
        column.reason = later("empty") if empty == 1 else roles.reason_to_leave_out(column)
        if column.reason:
            return False
        if empty > 0.5:
            column.reason = later("empty in {empty:.0%} of the rows", empty=empty)
        elif numeric:
            column.reason = roles.day_numbers(column) or roles.numbering(column, row_names)
        return bool(column.reason)


def as_list(items: object) -> list:
    if isinstance(items, Mapping):
        raise TypeError(say("Give a list, which holds for every column, in place of a dict."))
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [] if items is None else [items]
