"""The library's messages: finding them in the source, and holding the catalogues to them.

Each lesson has a catalogue, and so has each other part of the package. The site and the handouts
share one.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

import lincls_core
from lincls_core.copies.books import parse
from lincls_core.exercises import Concept, Puzzle, all_exercises
from lincls_core.exercises.listing import listing
from lincls_core.files import NOTEBOOKS
from lincls_core.labs import all_labs
from lincls_core.language.comments import passages
from tools.site import download

PACKAGE = Path(lincls_core.__file__).parent
CATALOGUES = PACKAGE / "language" / "ko"
TOOLS = [Path(__file__).parents[1] / name for name in ("site", "handouts")]
KEYWORDS = dict.fromkeys(["say", "later", "value_error", "TableError"]) | {"say_count": (1, 2)}
METHODS = {".py": "python", ".js": "javascript"}
FIELD = re.compile(r"[A-Za-z_][\w.]*")
# One form of a particle, where the field before it may need the other.
LONE_PARTICLE = re.compile(r"\}[”’'\"`]*(?:은|는|이|가|을|를|과|와|로|으로)(?![가-힣(])")

Message = str | tuple[str, str]  # a pair is a singular and a plural


def wanted() -> dict[str, list[Message]]:
    """The messages that each catalogue should have, in the order of the source."""
    found: dict[str, dict[Message, None]] = defaultdict(dict)
    sources = _marked(), _of_labs(), _of_exercises(), _of_displayed_code(), _of_the_site()
    for part, message in chain(*sources):
        if has_words(message):
            found[part][message] = None
    return {part: list(messages) for part, messages in found.items()}


def has_words(message: Message) -> bool:
    return bool(re.search("[A-Za-z]{2}", re.sub(r"\{.*?\}", "", "".join(message))))


def _marked() -> Iterator[tuple[str, Message]]:
    for path in sorted(p for p in PACKAGE.rglob("*") if p.suffix in METHODS):
        folder = path.relative_to(PACKAGE).parts[:-1] or ("language",)
        part = path.stem if path.stem.startswith("lesson") else folder[-1]
        for _, message, *_ in extract_from_file(METHODS[path.suffix], path, KEYWORDS):
            yield part, message


def _of_the_site() -> Iterator[tuple[str, Message]]:
    for path in sorted(p for tool in TOOLS for p in tool.rglob("*") if p.suffix in METHODS):
        for _, message, *_ in extract_from_file(METHODS[path.suffix], path, KEYWORDS):
            yield "site", message
    yield from (("site", paragraph) for paragraph in download.PROSE)


def _of_labs() -> Iterator[tuple[str, Message]]:
    for lab in all_labs():
        part = lab.__module__.rpartition(".")[2]
        yield part, lab.alt
        for control in lab.controls.values():
            for text in (getattr(control, "label", ""), *getattr(control, "options", ())):
                yield part, str(text)


def _of_exercises() -> Iterator[tuple[str, Message]]:
    for exercise in all_exercises().values():
        if isinstance(exercise, Concept):
            texts = list(exercise.why.values())
        else:
            code = listing(exercise.worked)
            named = () if isinstance(exercise, Puzzle) else exercise.mistakes  # its judge speaks
            texts = [*exercise.parts, *(mistake.message for mistake in named)]
            texts += [p.text for p in passages(f"{code.preamble}\n\n{code.definition}")]
        yield from ((f"lesson{exercise.number[:2]}", text) for text in (exercise.clue, *texts))


def _of_displayed_code() -> Iterator[tuple[str, Message]]:
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        for cell in parse(path.read_bytes())["cells"]:
            for output in cell.get("outputs", []):
                shown = "".join(output.get("data", {}).get("text/markdown", ""))
                for code in re.findall(r"^```python\n(.*?)```", shown, re.S):
                    yield from ((f"lesson{path.name[:2]}", p.text) for p in passages(code))


def translations() -> dict[str, dict[Message, str]]:
    """What each catalogue holds. Korean has one form for singular and plural."""
    return {
        path.stem: {
            m.id: "".join(m.string) * (not m.fuzzy)
            for m in read_po(BytesIO(path.read_bytes()))
            if m.id
        }
        for path in sorted(CATALOGUES.glob("*.po"))
    }


def write(part: str, messages: dict[Message, str], obsolete: dict[Message, str]) -> None:
    catalogue = Catalog("ko", header_comment="", fuzzy=False)
    for message, text in messages.items():
        catalogue.add(message, text if isinstance(message, str) else (text,)).flags.clear()
    for message, text in obsolete.items():
        catalogue.obsolete[message] = Catalog().add(message, text)
    write_po(body := BytesIO(), catalogue, width=100, omit_header=True)
    header = (
        'msgid ""\nmsgstr ""\n"Language: ko\\n"\n"Plural-Forms: nplurals=1; plural=0;\\n"\n'
        '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
    )
    (CATALOGUES / f"{part}.po").write_bytes(header.encode() + body.getvalue().rstrip() + b"\n")


def gather(parts: list[str]) -> None:
    """Add new messages to the catalogues. Former ones stay in view until all are translated."""
    have = translations()
    known = {message: text for part in have.values() for message, text in part.items() if text}
    for part, messages in wanted().items():
        if not parts or part in parts:
            own = have.get(part, {})
            now = {message: own.get(message) or known.get(message, "") for message in messages}
            former = {m: text for m, text in own.items() if m not in now and text}
            write(part, now, {} if all(now.values()) else former)


def faults() -> Iterator[tuple[str, str]]:
    """Each catalogue's name, with something that is wrong in it."""
    have, needed, first = translations(), wanted(), {}
    for part in sorted({*have, *needed}):
        own = have.get(part, {})
        yield from ((part, f"no longer used: {m!r}") for m in own if m not in needed.get(part, ()))
        for message in needed.get(part, ()):
            if not (text := own.get(message)):
                yield part, f"not translated: {message!r}"
            elif fault := fault_in(message if isinstance(message, str) else message[1], text):
                yield part, f"{fault}: {message!r}"
            elif (other := first.setdefault(message, (part, text)))[1] != text:
                yield part, f"translated otherwise in {other[0]}: {message!r}"


def fault_in(english: str, korean: str) -> str | None:
    if _fields(english) != _fields(korean):
        return "its fields differ"
    if _fields(korean) and LONE_PARTICLE.search(korean):
        return "a particle after a field needs both forms, as in 은(는)"
    return None


def _fields(text: str) -> set[tuple[str | None, ...]]:
    """Each field's name and format. Braces round anything but a name are mathematics."""
    try:
        return {part[1:] for part in Formatter().parse(text) if FIELD.fullmatch(part[1] or "")}
    except ValueError:
        return set()
