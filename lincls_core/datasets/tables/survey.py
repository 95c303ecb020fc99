"""A table's columns and the readings in doubt, for a screen on which the user settles them."""

from typing import Any, NamedTuple

from lincls_core.datasets.tables.cells import EncodingError, Source, read_grids
from lincls_core.datasets.tables.columns import Column
from lincls_core.datasets.tables.layout import contenders, layouts_of
from lincls_core.datasets.tables.numerals import form_of
from lincls_core.datasets.tables.plan import NAMING, Plan, as_list
from lincls_core.datasets.tables.problems import SAMPLE, TableError
from lincls_core.datasets.tables.words import tidy
from lincls_core.estimator.progress import progress
from lincls_core.language import later, say

QUESTIONS = {
    "encoding": later("In which encoding was the file saved?"),
    "separator": later("Which character lies between the cells?"),
    "sheet": later("Which sheet holds the table?"),
    "header": later("Which line holds the column names?"),
    "decimal": later("How does the file write one and a half?"),
}
SEPARATORS = {",": later("Comma"), ";": later("Semicolon"), "\t": later("Tab")}
SEPARATORS |= {"|": later("Bar"), " ": later("Space")}
ENCODINGS = {"utf_8": "UTF-8", "cp949": later("Korean"), "cp932": later("Japanese")}
ENCODINGS |= {"gb18030": later("Chinese"), "cp1252": later("Western European")}
ENCODINGS |= {"cp1250": later("Central European"), "cp1251": later("Cyrillic")}


class ColumnSurvey(NamedTuple):
    name: str
    sample: list[str]
    role: str  # "label", "number", "category" or "left out"
    reason: str
    strays: list[str]  # texts that stop it being numbers, and a dash that is read as 0
    codes: list[float]  # numbers that are taken to mean "no value"


class Doubt(NamedTuple):
    option: str  # the argument of `load_table` that settles it
    question: str
    choices: dict[Any, str]  # value → words to show
    value: Any  # the one in force, or None if the user has to choose


class Survey(NamedTuple):
    columns: list[ColumnSurvey]
    doubts: list[Doubt]


def table_columns(
    path: Source, *, sheet: str | None = None, header: int | None = None, **text: Any
) -> list[str]:
    """The names that `load_table` accepts as `label`. `text` takes `separator` and `encoding`."""
    layouts = layouts_of(read_grids(path, sheet, **text), sheet, header)
    return list(dict.fromkeys(name for layout in layouts for name in layout.visible))


@progress(later("Reading the table"))
def survey_table(source: Source, label: str | None = None, **options: Any) -> Survey:
    """What `load_table` makes of each column under the same options, and what it is unsure of."""
    given, doubts = options.get, []
    encodings = {name: say(words) for name, words in ENCODINGS.items()}

    def ask(option: str, doubtful: object, choices: dict, value: object) -> None:
        if choices and (doubtful or given(option) is not None):
            choices = choices if value is None else choices | {value: choices.get(value, value)}
            doubts.append(Doubt(option, say(QUESTIONS[option]), choices, value))

    try:
        grids = read_grids(source, given("sheet"), given("separator"), given("encoding"))
    except EncodingError:
        ask("encoding", True, encodings, given("encoding"))
        return Survey([], doubts)
    # A sheet, a line or a name may be left over from another choice, and is then overlooked.
    layouts = layouts_of(grids, given("sheet"), given("header"), lenient=True)
    layout, *rivals = contenders(layouts, as_list(label))
    for option in filter(given, NAMING):
        options[option] = [n for n in as_list(given(option)) if len(layout.matches(n)) == 1]
    try:
        read = Plan(layout, label if len(layout.matches(label)) == 1 else None, **options).columns
        columns = [_survey(column) for column in read if column.role]
    except TableError as error:  # another header line or separator may mend it
        blank = ColumnSurvey("", [], "left out", error.problem, [], [])
        read, columns = [], [blank._replace(name=name) for name in layout.visible]

    if (grid := layout.grid).encoding:
        ask("encoding", not grid.encoding.startswith("utf"), encodings, grid.encoding)
        unsplit = sum(bool(each.sample) for each in columns) < 2
        ask("separator", unsplit, {c: say(word) for c, word in SEPARATORS.items()}, grid.separator)
    sheets = {each.sheet: each.sheet for each in grids if each.sheet}
    ask("sheet", len(sheets) > 1, sheets, None if rivals else grid.sheet)
    # Only words on the first line, over some column of numbers, are surely names.
    sure = (layout.top, layout.start) == (0, 1) and not any(map(form_of, layout.titles))
    sure = sure and any(column.role == "number" for column in columns)
    shown = [*range(len(grid.lines))[:15], layout.top]
    lines = {int(grid.lines[i]): " | ".join(layout.row(i))[:80] for i in shown}
    ask("header", not (sure or grid.named), lines | {0: say("No line holds names.")}, layout.header)
    marks = [each.mark for each in read if each.role == "number" and each.doubtful is not None]
    mark = given("decimal") or ("." if all(marks) else None)
    ask("decimal", marks, {".": "1.5", ",": "1,5"}, mark)
    return Survey(columns, doubts)


def _survey(column: Column) -> ColumnSurvey:
    sample = list(dict.fromkeys(filter(None, map(tidy, column.raw[:SAMPLE]))))[:5]
    reason = say(column.reason)
    if column.role == "left out":
        reason = say("This column is left out: {reason}.", reason=reason)
    strays = column.stray_words if column.share or column.role == "number" else []
    strays = strays + ["-"] * (column.dash == 0 and "-" in map(tidy, column.cells))
    return ColumnSurvey(column.name, sample, column.role, reason, strays, column.gap_codes)
