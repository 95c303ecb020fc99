"""Text in a table: when two spellings are one word, and which words mean "no value"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from lincls_core.datasets.dataset import listing
from lincls_core.datasets.tables.problems import TableError
from lincls_core.language import later

# Missing wherever they stand. The words that start with # are a spreadsheet's errors.
BLANKS = {"", "?", "NaN", "<NA>", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}
BLANKS |= {"#NULL!", "#SPILL!", "#CALC!"}
# Missing among numbers, but possibly meant among words: NA is also North America.
MARKERS = {"NA", "N/A", "n.a.", "NULL", "None", "-", "--"}
NO_NUMBER = [*BLANKS, *MARKERS, "nan", "n/a", "null"]  # the spellings that pandas looks for

_PLAIN = {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}  # full-width ASCII
_PLAIN |= dict.fromkeys("\u00a0\u2009\u202f\u3000", " ") | dict.fromkeys("−–—", "-")
_PLAIN |= dict.fromkeys("\u200b\u200e\u200f\ufeff", "") | {"’": "'", "￦": "₩"}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")


def plain(text: str) -> str:
    """Replace typographic characters. NFKC would go too far: it turns 10² into 102."""
    return text if text.isascii() else _FANCY.sub(lambda found: _PLAIN[found[0]], text)


def tidy(cell: object) -> str:
    """A cell as it is shown: single spaces, accents and Hangul composed, and 1 for a stored 1.0."""
    if isinstance(cell, float):
        return "" if cell != cell else str(cell).removesuffix(".0")
    text = str(cell)
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", plain(text))).split())


def key(cell: object) -> str:
    """What is left of a word without its letter case, its spaces, and a final stop or .0."""
    return _bare(tidy(cell)).casefold()


def _bare(word: str) -> str:
    word = word.replace(" ", "").rstrip(".")
    return word[:-2] if word.endswith((".0", ",0")) and word[:-2].lstrip("-").isdigit() else word


BLANK_KEYS = {key(word) for word in BLANKS}
MISSING_KEYS = BLANK_KEYS | {key(word) for word in MARKERS}


def quoted(cells: Iterable[object], most: int = 30) -> str:
    """Cells for a message, each in quotes and cut to a readable length."""
    texts = [str(cell) for cell in cells]
    return listing([repr(text if len(text) <= 60 else text[:59] + "…") for text in texts], most)


def unify(name: str, counts: Counter[str], is_label: bool) -> dict[str, str]:
    """Map each spelling in a column to the commonest of its word, unless its case has a meaning."""
    groups: dict[str, list[str]] = {}
    for word in sorted(counts, key=lambda word: (-counts[word], len(word), word)):
        groups.setdefault(key(word), []).append(word)

    meant = {word: words[0] for words in groups.values() for word in words}
    for word, first in meant.items():
        if _bare(word) == _bare(first) or key(word) in ("true", "false"):
            continue
        share, words, size = counts[word] / counts[first], groups[key(word)], len(key(word))
        odd = any(w not in (w.lower(), w.upper(), w.capitalize(), w.title()) for w in (word, first))
        code = size <= 2 and len(groups) != 2 and (share > 0.1 or len(words) > 2)  # AA, Aa, aa
        doubtful = code or (share > 0.5 and counts[word] >= 5 and (is_label or size == 1))
        # Nobody types bAt for bat again and again. A feature loses little by a spare category.
        if (odd and share > 0.1 and counts[word] > 2) or (doubtful and not is_label):
            meant[word] = word
        elif doubtful:
            raise TableError(
                "Column {name!r} holds {words}, which differ only in letter case. If they are "
                "one thing, spell them alike in the file.",
                later("If they are different things, pass categories=[{name!r}]."),
                name=name,
                words=quoted(words),
            )
    return meant
