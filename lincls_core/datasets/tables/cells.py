"""From a source to grids of cells: one for text or a DataFrame, one for each sheet of a book."""

import io
import os
import re
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import pandas as pd
from charset_normalizer import from_bytes

from lincls_core.datasets.tables import problems
from lincls_core.datasets.tables.problems import TableError, check_bytes
from lincls_core.datasets.tables.sheets import FrameGrid, worksheets
from lincls_core.datasets.tables.text import TextGrid
from lincls_core.estimator.progress import report
from lincls_core.language import later, say

Source: TypeAlias = str | os.PathLike | bytes | bytearray | memoryview | BinaryIO | pd.DataFrame
Grid = TextGrid | FrameGrid

# PDF, RTF, SVG and HTML may be plain ASCII. Other formats soon have a control character.
_NO_TABLE = re.compile(rb"\A(%PDF|\{\\rtf|<\?xml|<svg|<!doctype|<html)|[\1-\6\x10-\x19]", re.I)


class EncodingError(TableError):
    """The file is text, but its letters cannot be read."""


def read_grids(
    source: Source,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    unusual: str = " ",
) -> list[Grid]:
    """The grids in a file. Its content, not its extension, says what kind of file it is."""
    grids: list[Grid]
    if isinstance(source, pd.DataFrame):
        grids = [FrameGrid(source)]
    elif (raw := _read_bytes(source)).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        grids = list(worksheets(raw, sheet))
    else:
        grids = [TextGrid(*_as_utf8(raw, encoding), separator, unusual)]
    if not (grids := [grid for grid in grids if grid.widths.any()]):
        raise TableError("The file is empty. Save or export it again.")
    return grids


def _as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the encoding that it was in."""
    if not (encoding or raw.startswith((b"\xff\xfe", b"\xfe\xff"))) and _NO_TABLE.search(raw[:500]):
        raise TableError("This is not a CSV or spreadsheet file. Choose one that holds a table.")
    try:
        if encoding:
            return raw.decode(encoding).encode(), encoding
        found = from_bytes(raw, threshold=10, cp_isolation=["utf_8", "utf_16", "cp949", "cp1252"])
        # The matches come best first, but judged as prose, by which even valid UTF-8 can lose.
        best = sorted(found, key=lambda match: match.encoding != "utf_8")[0]
        return raw if best.encoding == "utf_8" else str(best).encode(), best.encoding
    except (UnicodeError, LookupError):
        problem = later(
            "The file's letters cannot be read as {encoding}. Choose its encoding, or save it "
            "again as CSV UTF-8."
        )
        advice = later("An encoding is named as in encoding='shift_jis'.")
        raise EncodingError(problem, advice, encoding=encoding or "UTF-8") from None


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if not path.is_file():
            problem = later(
                "There is no file {path!r}. Give its full path, or put it beside the notebook and "
                "give its name with the extension."
            )
            raise FileNotFoundError(say(problem, path=str(source)))
        check_bytes(path.stat().st_size)
        source = path.read_bytes()
    if isinstance(source, io.IOBase) and source.seekable():
        source.seek(0)  # an upload is read once for its columns and again for its rows
    raw: Any = source
    raw = raw.read(problems.MAX_BYTES + 1) if hasattr(raw, "read") else raw
    if not isinstance(raw, bytes | bytearray | memoryview):
        raise TypeError(say("Give a path, bytes, a file opened with 'rb', or a DataFrame."))
    check_bytes(len(raw))
    report(size=len(raw))
    return bytes(raw)
