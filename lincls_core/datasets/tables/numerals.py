"""Numbers as people write them: 1,234.5, 1 234,5, −3, (3), $5, 12% and 70 kg."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.words import plain

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₩₹\\])"  # CP949 stores the won sign as a backslash
_NUMERAL = re.compile(
    rf"""\s*+ (?P<before> [-+(]? ) \s*+ (?P<currency> {CURRENCY}? ) \s*+ (?P<between> [-+(]? ) \s*+
    (?P<digits> [.,]?\d (?:[\d.,'\ ]*\d)? (?:\.(?!\ ?[^\W\deE]))? (?:[eE][-+]?\d+)? ) \s*
    (?!(?:st|nd|rd|th)\b) (?P<unit> (?:[^\W\d_]|[%‰°℃/]|{CURRENCY}){{0,8}} ) (?P<after> [-)]? )""",
    re.VERBOSE,
)
# Thousands come in threes (or twos, in India) and never follow a leading zero.
_WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}([, ']\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?([eE].*)?")


class Form(NamedTuple):
    """How a number is written, whatever its digits are."""

    start: int  # of its digits
    stop: int
    sign: int
    unit: str
    marks: str  # the decimal marks under which it is a number: ".", "," or ".,"
    decimals: int  # 0 if it is `ambiguous`
    ambiguous: bool  # the two marks give different values, as in 1,234
    padded: bool  # a whole number with a leading zero, as in 007


@lru_cache(maxsize=1024)
def form_of(cell: str) -> Form | None:
    """The form of a number, or None for any other text."""
    if len(cell) > 100 or not (found := _NUMERAL.fullmatch(cell.rstrip())):
        return None
    digits, signs = found["digits"], found["before"] + found["between"] + found["after"]
    spellings = {".": digits, ",": digits.translate(str.maketrans(".,", ",."))}
    marks = "".join(mark for mark, text in spellings.items() if _WITH_POINT.fullmatch(text))
    if not marks or signs not in ("", "+", "-", "()"):
        return None
    return Form(
        *found.span("digits"),
        sign=-1 if signs in ("-", "()") else 1,
        unit=found["currency"] + found["unit"],
        marks=marks,
        decimals=len(digits.partition(marks)[2]),
        ambiguous=marks == ".," and bool(re.search("[.,]", digits)),
        padded=len(digits) > 1 and digits[0] == "0" and cell.strip().isdecimal(),
    )


def values_of(cells: list[str], form: Form, mark: str) -> np.ndarray:
    """The values of numbers of one form, whose decimal mark is `mark`. 12% becomes 0.12."""
    digits = "\0".join([cell[form.start : form.stop] for cell in cells])
    digits = digits.translate(str.maketrans(mark, ".", " '" + ".,".replace(mark, "")))
    values = np.fromiter(map(float, digits.split("\0")), float)
    return form.sign * values / (100 if form.unit == "%" else 1)


def value_of(cell: str) -> float:
    """One cell's number, taking a doubtful mark for a point; NaN for any other text."""
    form = form_of(cell)
    return values_of([cell], form, form.marks[0])[0] if form else np.nan


class Numerals:
    """Some cells as plain `texts`, and for each of their `forms` the indices of those of it."""

    def __init__(self, cells: list[str]) -> None:
        joined = plain("\0".join(cells))
        self.texts = np.array(joined.split("\0")[: len(cells)], dtype=object)
        # With every non-zero digit turned into 1, a long column has few patterns left to match.
        patterns = joined.encode().translate(bytes.maketrans(b"23456789", b"11111111")).split(b"\0")
        codes, distinct = pd.factorize(np.array(patterns[: len(cells)], dtype=object))
        kinds: dict[Form | None, int] = {}
        numbered = [kinds.setdefault(form_of(pattern.decode()), len(kinds)) for pattern in distinct]
        kind = np.array(numbered)[codes]
        self.forms = {form: np.flatnonzero(kind == k) for form, k in kinds.items() if form}
        self.others = self.texts[kind == kinds.get(None)]
        self.marks = self.tally("marks")
        del self.marks[".,"]  # what is left is proof

    def tally(self, feature: str) -> Counter:
        """How many of the numbers have each value of a field of `Form`."""
        counts: Counter = Counter()
        for form, at in self.forms.items():
            counts[getattr(form, feature)] += len(at)
        return counts

    def in_comma_style(self, values: np.ndarray, mark: str) -> bool:
        """Excel's Comma Style gives every number the same decimals, and writes 0 as a dash."""
        decimals, sizes = set(self.tally("decimals")), abs(values[np.isfinite(values)])
        if len(decimals) != 1 or not len(sizes) or sizes.min() == 0:
            return False
        # It groups thousands and brackets a loss. Small amounts show neither, but 0 may fit in.
        styled = re.search(rf"\(|\d[^\d{mark}\0]\d{{3}}", "\0".join(self.texts))
        return bool(styled or (decimals == {2} and sizes.min() < sizes.max() / 10))
