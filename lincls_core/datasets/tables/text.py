"""A CSV or TSV file as a grid of cells."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.problems import SAMPLE, TableError, check_cells
from lincls_core.datasets.tables.words import NO_NUMBER

ORDINARY = "\t;,|"
_QUOTED = re.compile(rb'"[^"]*"?')
HEAD = 2 * SAMPLE  # lines that decide the separator


class TextGrid:
    """The rows of a CSV or TSV file: their `lines` and `widths`, and the `empty` lines between."""

    sheet, named, coded = None, False, ()

    def __init__(self, utf8: bytes, encoding: str, separator: str | None, unusual: str) -> None:
        """Without a `separator`, the likeliest is used: an ordinary one, or the `unusual` one."""
        if separator is not None and len(separator.encode()) != 1:
            raise TableError("A separator is one character, such as ';', not {it!r}.", it=separator)
        raw = utf8.removeprefix(BOM_UTF8).replace(b"\0", b"")  # fixed-width exports pad with NUL
        raw = re.sub(rb"\r(?!\n)", b"\n", raw) if b"\r" in raw else raw  # old Macs
        if hint := re.match(rb'"?sep=([ -~\t])"?[,;\t]*(?=\r?\n)', raw):
            separator, raw = separator or hint[1].decode(), raw[hint.end() :]
        lines = islice(filter(bytes.strip, io.BytesIO(raw)), HEAD)
        head = [line[:100_000].decode(errors="ignore") for line in lines]
        usual = {mark: _usual_width(head, mark) for mark in separator or ORDINARY + unusual}
        # Any text has spaces, so an unusual separator must fit many more lines than another.
        self.separator = max(usual, key=lambda c: usual[c][1] - (c not in ORDINARY) * len(head) / 2)
        if self.separator == " ":  # any run of spaces and tabs, as in columns that line up
            raw = "\n".join(" ".join(line.split()) for line in raw.decode().split("\n")).encode()
        self._raw, self.encoding = raw if raw.endswith(b"\n") else raw + b"\n", encoding
        stops = np.flatnonzero(np.frombuffer(self._raw, np.uint8) == ord("\n")) + 1
        self._spans = np.c_[np.r_[0, stops[:-1]], stops]  # where each line starts and stops
        self._spaced = f"{self.separator} " in "".join(head)  # allowing for that slows pandas
        widths, filled = self._measure_lines(usual[self.separator][0])
        self.empty = np.flatnonzero(~filled & (widths > 0)) + 1
        self.lines = np.flatnonzero(filled) + 1
        self.widths, self._spans = widths[filled], self._spans[filled]

        # R quotes every name and word, so there an NA without quotation marks is a missing value.
        from_r = len(self.lines) > 1 and self._text(0).count('"') == 2 * self.widths[0]
        self.na_is_missing = from_r and b'"NA"' not in raw
        # Its write.table starts each row with a quoted name, for which the header has no cell.
        self._row_names = False
        if from_r and np.all(self.widths[1:] == self.widths[0] + 1):
            rows = range(1, len(self.lines))[:SAMPLE]
            names = {self.row(i)[0] for i in rows if self._text(i)[0] == '"' and self.row(i)[-1]}
            self._row_names = len(names) == len(rows)

    def _text(self, i: int) -> str:
        return self._raw[slice(*self._spans[i])].decode()

    def _measure_lines(self, usual: int) -> tuple[np.ndarray, np.ndarray]:
        """Each line's width, which pandas does not tell, and whether a row starts on it."""
        mark = self.separator.encode()
        # Cut down to their quotes, separators and spaces, most lines look alike.
        outlines = self._raw.translate(None, bytes(set(range(256)) - set(mark + b'" \t\r\n')))
        kind, distinct = np.zeros(len(self._spans), int), [outlines.partition(b"\n")[0]]
        if outlines != (distinct[0] + b"\n") * len(kind):
            kind, distinct = pd.factorize(np.array(outlines.split(b"\n")[:-1], dtype=object))
        counts = [(_QUOTED.sub(b"", o).count(mark), o.count(b'"'), len(o)) for o in distinct]
        marks, quotes, lengths = np.array(counts)[kind].T
        widths, filled = marks + 1, np.diff(self._spans)[:, 0] > lengths + 1

        # Quotes that do not pair off into a usual row need the full rules of the format.
        for i in np.flatnonzero((quotes % 2 == 1) | ((quotes > 0) & (widths != usual))).tolist():
            if not widths[i]:  # already joined to an earlier line
                continue
            try:
                reader = _reader(map(self._text, range(i, len(widths))), self.separator)
                widths[i], end = len(next(reader)), i + reader.line_num
                if end > i + 1 or end == len(widths):  # an unclosed quote swallows rows
                    next(_reader(map(self._text, range(i, end)), self.separator, strict=True))
            except csv.Error:
                raise TableError(
                    'Line {line} opens a quotation mark (") that is not closed at the end of a '
                    "cell, or the cell is far too long. Close the quotation mark or remove it.",
                    line=i + 1,
                ) from None
            self._spans[i, 1], filled[i] = self._spans[end - 1, 1], filled[i:end].any()
            widths[i + 1 : end] = filled[i + 1 : end] = 0
        return widths, filled

    def row(self, i: int) -> list[str]:
        try:
            cells = next(_reader([self._text(i)], self.separator))
        except csv.Error:
            raise TableError("Line {n} has a cell too long for a table.", n=self.lines[i]) from None
        return ["", *cells] if i == 0 and self._row_names else cells

    def columns(self, rows: np.ndarray, numeric: set[int], decimal: str | None) -> list[np.ndarray]:
        """Parse `rows`. A `numeric` column that holds more than plain numbers stays text."""
        width, (starts, stops) = int(self.widths[rows].max()), self._spans[rows].T
        check_cells(len(rows) * width)
        apart = starts[1:] != stops[:-1]
        runs = map(slice, starts[np.r_[True, apart]], stops[np.r_[apart, True]])
        with suppress(pd.errors.ParserError):
            chunks = pd.read_csv(
                io.BytesIO(b"".join(self._raw[run] for run in runs)),
                sep=self.separator,
                names=range(width),
                skipinitialspace=self._spaced,
                # While the mark is in doubt, let pandas convert whole numbers only.
                decimal=decimal if decimal and decimal != self.separator else "\x01",
                dtype={j: object for j in range(width) if j not in numeric},
                keep_default_na=False,
                na_values=dict.fromkeys(numeric, NO_NUMBER),
                low_memory=False,  # pandas's own chunks warn when their types differ
                chunksize=max(2000, 2**19 // width),
            )
            if len(frame := pd.concat(chunks)) == len(rows):
                return [cells.to_numpy() for _, cells in frame.items()]
        raise TableError(
            'Quotation marks (") inside cells hide where the rows end. Remove them, or save '
            "the file again from a spreadsheet."
        )


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of cells above one, and how many of the lines have it."""
    lines = [" ".join(line.split()) for line in lines] if separator == " " else lines
    widths = Counter(len(next(_reader([line], separator))) for line in lines if separator in line)
    del widths[1]
    return widths.most_common(1)[0] if widths else (1, 0)
