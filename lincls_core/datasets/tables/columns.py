"""One column of a table, read as numbers or as categories."""

import re
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lincls_core.datasets.tables.numerals import CURRENCY, Numerals, form_of, values_of
from lincls_core.datasets.tables.problems import SAMPLE, TableError
from lincls_core.datasets.tables.words import BLANK_KEYS, MISSING_KEYS, key, quoted, tidy, unify
from lincls_core.language import later, say

READ_AS = later("In {name!r}, {cell} is read as {value}.")


@dataclass
class Conventions:
    """What the user said, and what the file as a whole shows, about how values are written."""

    decimal: str | None  # the user's decimal mark
    missing: Set[str]  # keys of the user's words for a missing value
    no_value: list[float]  # their values as bare numbers, or NaN
    marks: Set[str] = frozenset()  # decimal marks that the file's numbers prove
    markers: Set[str] = frozenset()  # keys of the words that it has for no number
    earlier_mark: str | None = None  # that of the file which a model was fitted on
    separator: str = ""

    @property
    def mark(self) -> str | None:
        """The decimal mark, if it is certain."""
        return self.decimal or (min(self.marks) if len(self.marks) == 1 else None)


class Column:
    """Row n, from line `lines[n]`, holds `cells[codes[n]]`, so each distinct cell is read once.

    `values` has each row's number or NaN. `strays` marks the rows of text that is not a gap.
    """

    role, reason, as_written = "left out", "", False  # until a `Plan` decides
    levels: list[str]  # once it is read as `categories`
    numerals, unit = Numerals([]), ""
    dash = np.nan  # what a bare dash stands for
    mark: str | None = "."  # None if it cannot even be assumed
    doubtful: np.ndarray | None = None  # the rows of a cell such as 1,234, if its mark is unproven

    def __init__(self, name: str, raw: np.ndarray, lines: np.ndarray, rules: Conventions) -> None:
        self.name, self.raw, self.lines, self.rules = name, raw, lines, rules
        self.notes: list[str] = []
        self.gap_codes: list[float] = []  # numbers that mean "no value"
        self.no_number = MISSING_KEYS | rules.missing
        if raw.dtype == object:
            self.codes, self.cells = pd.factorize(raw)
            if (gaps := self.codes < 0).any():  # NaN
                self.codes[gaps], self.cells = len(self.cells), np.append(self.cells, "")
            self.values, self.strays = (each[self.codes] for each in self._read_cells())
        else:
            self.cells, self.values, self.strays = raw, raw.astype(float, copy=False), np.isinf(raw)
        if rules.no_value or self.strays.any():
            gaps = np.isin(self.values, rules.no_value) | self.strays
            self.values = np.where(gaps, np.nan, self.values)
        numbers = np.count_nonzero(~np.isnan(self.values))
        self.share = numbers / (numbers + np.count_nonzero(self.strays) or 1)  # of filled rows

    @cached_property
    def codes(self) -> np.ndarray:
        return np.arange(len(self.raw))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes)

    @cached_property
    def sample(self) -> list[str]:
        """Some of the `cells`, from all over the column, none of them missing."""
        words = map(tidy, self.cells[:: len(self.cells) // SAMPLE + 1].tolist())
        return [word for word in words if key(word) not in self.no_number]

    @cached_property
    def stray_words(self) -> list[str]:
        strays = self.cells[np.flatnonzero(np.bincount(self.codes[self.strays]))]
        return list(dict.fromkeys(map(tidy, strays)))

    @property
    def no_word(self) -> set[str]:
        """Among words, NA is missing only if the file also writes NA for a missing number."""
        meant = {"none", "-"} if "+" in self.sample else {"none"}
        return BLANK_KEYS | (self.rules.markers - meant) | self.rules.missing

    def _read_cells(self) -> tuple[np.ndarray, np.ndarray]:
        """Each distinct cell's number, and whether it is stray text."""
        cells, rules = self.cells, self.rules
        if len(cells) > 1000 and not any(map(form_of, self.sample)):  # names, or free text
            return np.full(len(cells), np.nan), cells != ""
        if len(cells) < 20 and set() < set(map(key, self.sample)) <= {"true", "false"}:
            cells = np.array([{"true": 1, "false": 0}.get(key(c), "") for c in cells], object)
        values = np.full(len(cells), np.nan)
        if pd.api.types.infer_dtype(cells) != "string":  # some are numbers already
            stored = np.array([not isinstance(cell, str) for cell in cells], bool)
            values[stored], cells = cells[stored], np.where(stored, "", cells)
        self.numerals = numerals = Numerals(cells.tolist())
        self._choose_mark()
        # Plain numbers may stand among $5 and $6, but not among 5% or 5k.
        units = numerals.tally("unit") + Counter({"": np.sum(~np.isnan(values))})
        money = [unit for unit, _ in units.most_common() if re.fullmatch(CURRENCY, unit)]
        self.unit = max(["", *units], key=units.__getitem__) or next(iter(money), "")
        allowed, mark = {self.unit, "" if self.unit in money else self.unit}, self.mark or "."
        for form, at in numerals.forms.items():
            if mark in form.marks and form.unit in allowed:
                values[at] = values_of(numerals.texts[at].tolist(), form, mark)

        if rules.missing:  # such as 99% or 1,000
            values[[key(cell) in rules.missing for cell in self.cells]] = np.nan

        # An accounting format's zero is a dash with a currency sign, or padded to line up.
        padding = " " * (1 + np.any(np.modf(values)[0] > 0))
        zero = re.compile(rf" *({CURRENCY} *-|- *{CURRENCY}|-{padding}) *")
        self.dash = 0 if numerals.in_comma_style(values, mark) else np.nan
        strays = np.zeros(len(cells), bool)
        for i in np.flatnonzero(~np.isfinite(values)).tolist():
            word = key(self.cells[i])
            is_zero = zero.fullmatch(numerals.texts[i][:50]) or (word, self.dash) == ("-", 0)
            if is_zero and word not in rules.missing:
                values[i] = 0
                self.note(later("In {name!r}, a dash is read as 0, as in an accounting format."))
            else:
                strays[i] = word not in self.no_number
        return values, strays

    def _choose_mark(self) -> None:
        """The user's mark, else the one that the column or the file proves, else the likely one."""
        rules, votes, forms = self.rules, self.numerals.marks, self.numerals.forms
        unproven = [at[0] for form, at in forms.items() if form.ambiguous]
        self.mark = rules.decimal or max(votes, key=votes.__getitem__, default=rules.mark)
        if unproven and not self.mark:  # semicolons are the separator of the decimal comma
            thousands = rules.separator != ";" and all("," in self.cells[i] for i in unproven)
            likely = not rules.marks and (thousands or rules.separator == ",")
            self.mark = rules.earlier_mark or ("." if likely else None)
            self.doubtful = self.codes == unproven[0]

    def drop_codes(self, codes: Set[float]) -> np.ndarray:
        """Take these numbers for gaps. Returns the rows that had one."""
        rows = np.isin(self.values, [*codes])
        if codes:
            self.gap_codes, self.values = sorted(codes), np.where(rows, np.nan, self.values)
        for code in map(tidy, self.gap_codes):
            text = later("In {name!r}, {code} lies far from the rest, so it counts as missing.")
            self.note(text, code=code)
        return rows

    def note(self, sentence: str, **fields: object) -> None:
        self.notes.append(say(sentence, name=self.name, **fields))

    def numbers(self) -> np.ndarray:
        """The value in each row, NaN where it is missing. Any other text is an error."""
        if self.doubtful is not None and not self.mark:
            raise TableError(
                "In column {name!r}, {place}, where the mark may be a decimal mark or may "
                "separate thousands.",
                later(
                    "Pass decimal='.' if this file writes a half as 0.5, or decimal=',' for 0,5."
                ),
                name=self.name,
                place=self.place(self.doubtful),
            )
        if self.strays.any():
            raise TableError(
                "Column {name!r} holds numbers, but {place}.",
                later(
                    "To count such cells as missing, pass missing=[{words}]; to leave out the "
                    "column, ignore=[{name!r}]; if its values are names rather than amounts, "
                    "categories=[{name!r}]."
                ),
                name=self.name,
                place=self.place(self.strays),
                words=quoted(self.stray_words, 20),
            )
        if self.unit:
            self.note(READ_AS, cell=f"5 {self.unit}", value=0.05 if self.unit == "%" else 5)
        if self.doubtful is not None:
            row = self.doubtful.argmax()
            self.note(READ_AS, cell=tidy(self.raw[row]), value=tidy(self.values[row]))
        return self.values

    def categories(self, absent: Set[str]) -> pd.Categorical:
        """Each row's category, or NaN if the key of its cell is `absent`."""
        is_label, as_written = self.role == "label", self.as_written
        absent = {"", *self.rules.missing} if as_written else absent
        words, counts = list(map(tidy, self.cells.tolist())), Counter[str]()
        for word, count in zip(words, self.counts.tolist(), strict=True):
            if key(word) not in absent:
                counts[word] += count
        meant = {w: w for w in counts} if as_written else unify(self.name, counts, is_label)
        self.levels = levels = sorted(set(meant.values()))
        for word in sorted(set(meant) - set(levels)):
            self.note(later("In {name!r}, {word!r} counted as {it!r}."), word=word, it=meant[word])
        if self.share and not (as_written or is_label):
            some = quoted(levels, 6)
            self.note(later("In {name!r}, {levels} are categories, not amounts."), levels=some)
        if kept := quoted(word for word in meant if key(word) in MISSING_KEYS - {"none", "-"}):
            self.note(later("In {name!r}, {words} counted as a value, not as a gap."), words=kept)
        return pd.Categorical(list(map(meant.get, words)), levels)[self.codes]

    def place(self, rows: np.ndarray) -> str:
        n = rows.argmax()
        return say("line {line} has {cell}", line=self.lines[n], cell=quoted([tidy(self.raw[n])]))
