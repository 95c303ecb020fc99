"""Grids whose cells already have types: a DataFrame, and the sheets of a workbook."""

import io
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
import python_calamine as calamine

from lincls_core.datasets.tables.problems import TableError, check_bytes, check_cells
from lincls_core.datasets.tables.words import tidy
from lincls_core.estimator.progress import report

_NUMBERS = ("floating", "integer", "mixed-integer-float", "integer-na")


class FrameGrid:
    """Used like a `TextGrid`. A DataFrame's names count as line 1, as if it were saved as CSV."""

    separator = encoding = ""
    na_is_missing = False

    def __init__(self, frame: pd.DataFrame, sheet: str | None = None) -> None:
        check_cells(frame.size)
        report(size=frame.size)
        self.sheet, self.named = sheet, sheet is None
        self._columns = [_typed(cells) for _, cells in frame.items()]
        kinds = (getattr(dtype, "categories", None) for dtype in frame.dtypes)
        self.coded = [j for j, kind in enumerate(kinds) if pd.api.types.is_numeric_dtype(kind)]
        self._names = list(frame.columns)
        self.lines = np.arange(len(frame) + 1) + 1 if self.named else frame.index.to_numpy()
        self.empty = np.setdiff1d(np.arange(1, self.lines.max(initial=0)), self.lines)
        self.widths = np.full(len(self.lines), frame.shape[1])

    def row(self, i: int) -> list:
        if self.named and i == 0:
            return self._names
        return [cells[i - self.named] for cells in self._columns]

    def columns(self, rows: np.ndarray, numeric: set[int], decimal: str | None) -> list[np.ndarray]:
        columns = [cells[rows - self.named] for cells in self._columns]
        for j, cells in enumerate(columns):
            plain = j in numeric and pd.api.types.infer_dtype(cells) in _NUMBERS
            columns[j] = cells.astype(float if plain else object, copy=False)
        return columns


def _typed(cells: pd.Series) -> np.ndarray:
    """Numbers stay numbers, with NaN for an empty cell. Anything else, even True, becomes text."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        return cells.to_numpy()
    plain = cells.to_numpy(object, na_value=np.nan).tolist()
    return np.array(
        [c if isinstance(c, float) or type(c) is int else str(c) for c in plain], dtype=object
    )


def worksheets(raw: bytes, name: str | None) -> Iterator[FrameGrid]:
    """The visible sheets, and any that is named."""
    try:
        if raw.startswith(b"PK"):
            check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist()))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
        for about in book.sheets_metadata:
            shown = about.visible == calamine.SheetVisibleEnum.Visible
            if about.typ == calamine.SheetTypeEnum.WorkSheet and (shown or name is not None):
                yield _grid(book, about.name)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        check_cells(np.inf if "Cell limit" in str(error) else 0)  # calamine's limit is also ours
        raise TableError(
            "This is not a CSV or spreadsheet file, or it is damaged or has a password. If a "
            "spreadsheet opens it, save it again as .xlsx or as CSV UTF-8."
        ) from error


def _grid(book: calamine.CalamineWorkbook, name: str) -> FrameGrid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # .ods
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    top, left = sheet.start or (0, 0)
    cells = np.array(sheet.to_python(empty_as_none=True), dtype=object, ndmin=2)
    filled = np.flatnonzero(np.not_equal(cells, None).any(axis=1))  # type: ignore[call-overload]
    filled = filled[[any(map(tidy, filter(pd.notna, cells[i]))) for i in filled]]
    for (first, j), (last, _) in merged:  # a cell merged downwards holds for each of its rows
        span = cells[max(0, first - top) : last - top + 1, j - left : j - left + 1]
        span[:] = span[:1] if first >= top and j >= left else span
    return FrameGrid(pd.DataFrame(cells[filled], filled + top + 1, dtype=object), name)
