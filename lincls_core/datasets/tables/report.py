"""A user's table, with an account of what was done to it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lincls_core.datasets.dataset import Dataset, listing
from lincls_core.language import later, say, say_count
from lincls_core.markup import html_table

if TYPE_CHECKING:
    import pandas as pd

    from lincls_core.datasets.tables.reader import Reader

_INCOMPLETE = later(
    "Some rows lack a value. The comparison scores them too; only X and y omit them."
)


@dataclass(frozen=True, eq=False, repr=False)
class Table(Dataset):
    """A `Dataset` from a file. Row n of `X` and `y` comes from line `lines[n]`, counted from 1."""

    label: str
    lines: np.ndarray
    lines_left_out: dict[str, list[int]]  # reason → lines
    columns_left_out: dict[str, str]  # column → reason
    notes: list[str]
    frame: "pd.DataFrame"  # every row that has a label, even with gaps, indexed by its line
    labels: np.ndarray  # the label of each row of `frame`
    reader: "Reader"  # reads another file as this one was read

    def _sections(self) -> dict[str, list[str]]:
        def part(used: int, labelled: int) -> str:
            some = say("{used:,} of {labelled:,}", used=used, labelled=labelled)
            return f"{used:,}" if used == labelled else some

        complete, (classes, sizes) = self.class_counts, np.unique(self.labels, return_counts=True)
        pairs = zip(classes.tolist(), sizes, strict=True)
        counts = [f"{name} ({part(complete.get(name, 0), size)})" for name, size in pairs]
        used, labelled = len(self.y), len(self.labels)
        sections = {
            say("Rows used"): [part(used, labelled)],
            say("Label"): [self.label],
            say("Classes ({K})", K=len(counts)): [listing(counts, 100)],
            say("Features ({D})", D=len(self.feature_names)): [listing(self.feature_names, 100)],
            say("Lines left out"): [
                f"{say(reason)} ({len(lines):,}): "
                + say_count("line {lines}", "lines {lines}", len(lines), lines=_ranges(lines))
                for reason, lines in self.lines_left_out.items()
            ],
            say("Columns left out"): [
                f"{c}: {say(why)}" for c, why in self.columns_left_out.items()
            ],
            say("Notes"): self.notes + ([say(_INCOMPLETE)] if used < labelled else []),
        }
        return {heading: items for heading, items in sections.items() if items}

    def __repr__(self) -> str:
        return "\n".join(
            f"{heading}: {items[0]}" if len(items) == 1 else "\n  ".join([f"{heading}:", *items])
            for heading, items in self._sections().items()
        )

    def _repr_html_(self) -> str:
        rows = [(heading, "\n".join(items)) for heading, items in self._sections().items()]
        return html_table(rows, sideways=True)


def _ranges(lines: list[int]) -> str:
    """[3, 4, 5, 9] as "3–5, 9"."""
    runs = np.split(np.array(lines), np.flatnonzero(np.diff(lines) > 1)[:12] + 1)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]
    return ", ".join(shown[:12]) + (", …" if shown[12:] else "")
