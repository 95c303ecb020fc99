"""What a column's values show it to be: amounts, names, or nothing to learn from."""

import re

import numpy as np

from lincls_core.datasets.tables.columns import Column
from lincls_core.datasets.tables.problems import SAMPLE
from lincls_core.datasets.tables.words import key
from lincls_core.language import later

MAX_CATEGORIES = 50
RECENT_DAYS, FOUR_YEARS = (36526, 51136), 1461  # the years 2000 to 2039, as spreadsheets count
SHUFFLED = later("row numbers in no order, or ranks")
ALL_DIFFER = later(
    "In {name!r}, whole numbers that all differ are read as amounts; leave out an identifier."
)

NINES = {10**digits - less for digits in range(2, 10) for less in (1, 2, 3, 0.1, 0.01)}
NINES |= {digit * (10**digits // 9) for digits in range(3, 7) for digit in (7, 8)}  # 777, 8888
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(\d{1,4}([-/]|\. ?)\d\d?([-/]|\. ?)\d{1,4}\.?|(19|20)\d\d[-/]\d\d|\d{2,4}년 ?\d\d?월.*"
    rf"|\d\d?[- ]{_MONTH}([- ,]+\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(,? \d{{4}})?|\d\d?:\d\d(:\d\d)?"
    r"|(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01]))([ t].*)?",
    re.IGNORECASE,
)


def is_numeric(column: Column) -> bool:
    """Whether a column holds amounts, perhaps with stray text among them, rather than names."""
    if column.raw.dtype != object or not column.share:
        return column.raw.dtype != object
    distinct, strays = np.unique(column.values[~np.isnan(column.values)]), column.stray_words
    padded = column.numerals.tally("padded")[True]
    if padded and (len(set(map(len, column.sample))) == 1 or padded > len(distinct) / 2):
        return False  # codes such as 01, 02
    if not strays:
        return True
    # A few levels that all recur, such as 2, 4 and 5more, are no measurements.
    bounds = any(re.match(r"[<>≤≥]=? ?[-.\d]", word) for word in strays)
    most = 3 if bounds and not any(word[0].isdigit() for word in strays) else 10
    few = len(distinct) <= most and (column.unit or np.all(distinct % 1 == 0))
    recur = len(column.lines) >= 2 * len(column.cells) and column.strays.sum() > len(strays)
    if (few and recur and column.share < 0.98) or (column.unit.isalpha() and len(distinct) == 1):
        return False
    return bool(column.share >= 0.5 or bounds or len(distinct) >= len(strays))


def share_empty(column: Column) -> float:
    N = len(column.lines)
    if column.role == "number":
        return np.count_nonzero(np.isnan(column.values) & ~column.strays) / N
    absent = column.no_word if column.sample else column.no_number
    frequent = np.flatnonzero(column.counts > N / 50)  # no other cell can leave it mostly empty
    return sum(column.counts[i] for i in frequent if key(column.cells[i]) in absent) / N


def reason_to_leave_out(column: Column) -> str:
    """Why a column's values name its rows instead of describing them, if they do."""
    cells, N = column.cells, len(column.lines)
    if cells.dtype != object and not np.any(cells[:SAMPLE] >= 10**7):
        return ""  # too short for a date or a serial number
    if sum(bool(_DATE.fullmatch(cell[:100])) for cell in column.sample) > len(column.sample) / 2:
        return later("dates or times")
    if column.role == "number":
        return later("an identifier") if _are_tickets(column) else ""
    distinct = len(cells) if len(cells) > 1000 else len(set(map(key, cells)) - {""})
    many = distinct > min(MAX_CATEGORIES, max(10, N / 2)) or distinct == N > 5
    return later("text with {distinct:,} different values", distinct=distinct) if many else ""


def _are_tickets(column: Column) -> bool:
    """Long whole numbers that seldom repeat, among tickets such as A/5 21171 or with one prefix."""
    long = {cell for cell in column.sample if cell.isdecimal() and len(cell) >= 4}
    if len(column.cells) < len(column.lines) / 2 or len(long) < len(column.sample) / 3:
        return False
    lettered = [word for word in column.stray_words if re.match(r"[^\W\d_].*\d|\d+-?[A-Z]$", word)]
    one_series = len({(len(cell), cell[:2]) for cell in long}) == 1 and len(min(long)) >= 8
    rounded = sum(cell.endswith("0") for cell in long) >= len(long) / 2  # as amounts often are
    serial = one_series and not rounded and len(long) >= max(10, 0.9 * len(column.sample))
    return serial or len(lettered) >= max(2, len(column.cells) / 50)


def day_numbers(column: Column) -> str:
    """A date that has lost its format is a count of days. Few amounts keep to so narrow a range."""
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    if column.unit or not RECENT_DAYS[0] <= low < high <= min(RECENT_DAYS[1], low + FOUR_YEARS):
        return ""
    days = np.unique(column.values[~np.isnan(column.values)])
    rounded = np.mean(days % 10 == 0) > 0.5  # as amounts often are
    return "" if rounded or np.any(days % 1) else later("dates, as a spreadsheet's day numbers")


def numbering(column: Column, row_names: bool) -> str:
    """Why whole numbers are taken to number the rows, if they are."""
    head = column.values[:SAMPLE]
    if row_names and len(set(head)) == len(head):  # R's may be 1.1, 1.2, 2.1
        return later("row names") if np.any(head % 1) else later("row numbers")
    jumbled = len(set(head)) < len(head) and np.mean(np.diff(head) < 0) > 0.2
    if column.unit or jumbled or np.any(head % 1 > 0):
        return ""
    values = column.values[~np.isnan(column.values)]
    if len(values) < 2 or _count_with_slips(values):
        return later("row numbers") if len(values) > 1 else ""
    run = max(1, int(np.argmax(values != values[0])))  # each subject may have several rows
    numbers, years = values[::run], run > 1 and 1800 < values[0] < 2100
    steps, rises = np.diff(np.sort(numbers)), np.diff(numbers) > 0
    if years or not (
        len(steps) and steps.all() and np.array_equal(values, np.repeat(numbers, run))
    ):
        return ""
    # Among measurements that lie this close, about so many pairs would be equal by chance.
    repeats = len(steps) / (2 * np.median(steps))
    in_order = run == 1 and len(steps) >= 7 and (rises.all() or not rises.any())
    if row_names or (np.median(steps) == 1 and (in_order or repeats > 9)):
        mixed = rises.any() and not rises.all() and not row_names
        return SHUFFLED if mixed else later("row numbers")
    if len(steps) < 19 or np.any(steps % 1 > 0) or np.gcd.reduce(steps.astype(int)) > 1:
        return ""  # too few to tell by, or on a scale such as 0, 7, 14
    if repeats > 7 or (rises.mean() > 0.9 and len(steps) > 30 and np.median(steps) < 100):
        return later("an identifier")
    if numbers.min() > 0 and np.ptp(np.quantile(np.log10(numbers), [0.1, 0.9])) < 1:  # equally long
        column.note(ALL_DIFFER)
    return ""


def _count_with_slips(values: np.ndarray) -> bool:
    """A count with a few repeats or fresh starts, or subjects from 1 with unequal runs of rows."""
    steps = np.diff(values)
    ones = np.sum(steps == 1)
    subjects = 0 <= values[0] <= 3 and np.all(steps >= 0) and ones >= np.sum(steps > 1)
    # Hours of the day also go up in ones, but they reach their largest value again and again.
    rows = ones >= 0.9 * len(steps) and np.sum(values == values.max()) == 1
    return bool(subjects or rows) and len(np.unique(values)) >= max(20, len(values) / 5)


def missing_codes(values: np.ndarray) -> list[float]:
    """Values such as −999 that lie far outside all the others."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    only_negative = low < 0 and np.count_nonzero(values < 0) == np.count_nonzero(values == low)
    if not (only_negative or -low in NINES or high in NINES):
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    nines, negative = np.isin(abs(distinct), [*NINES]), only_negative & (distinct < 0)
    rest = distinct[~(nines | negative)]
    if len(rest) < 2 or counts[~(nines | negative)].sum() < 10:
        return []
    gap, spread = np.maximum(rest[0] - distinct, distinct - rest[-1]), np.ptp(rest)
    far = gap > np.where(counts > 1, 2, 10) * spread
    # A customary negative code need not be far, if it is apart from many positive values.
    apart = negative & (counts > 2) & (gap > 5 * spread / len(rest)) & (len(rest) >= 10)
    customary = nines | np.isin(distinct, (-1, -9))
    return distinct[np.where(customary, far | apart, far & apart)].tolist()
