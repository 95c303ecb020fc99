import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lincls_core.datasets import DATA, TableError, load_table, survey_table

ROWS = (f"{n},{n % 9 * 1.5 or '<2'},{'uv'[n % 2]},{'ab'[n % 3 > 0]}\n" for n in range(30))
TEXT = ("n,dose,site,y\n" + "".join(ROWS)).encode()


def test_roles_samples_and_strays():
    survey = survey_table(TEXT, "y")
    assert [(each.name, each.role, each.strays) for each in survey.columns] == [
        ("n", "left out", []),
        ("dose", "number", ["<2"]),
        ("site", "category", []),
        ("y", "label", []),
    ]
    assert "row numbers" in survey.columns[0].reason and not survey.doubts
    assert survey.columns[1].sample[:2] == ["<2", "1.5"]
    changed = survey_table(TEXT, "y", numbers=["n"], missing=["<2"], ignore=["site"]).columns
    assert [each.role for each in changed] == ["number", "number", "left out", "label"]
    assert changed[1].strays == []


def test_the_survey_agrees_with_the_load():
    used = survey_table(DATA / "penguins.csv", "sex").columns
    frame = load_table(DATA / "penguins.csv", "sex").frame
    kinds = {name: "number" if frame[name].dtype == float else "category" for name in frame}
    assert {each.name: each.role for each in used} == {**kinds, "sex": "label"}


@pytest.mark.parametrize(
    ("raw", "option", "before", "answer"),
    [
        (b"x;y\n1.234;a\n5;b\n", "decimal", None, ","),
        (b'x,y\n"1,234",a\n5,b\n', "decimal", ".", ","),
        (b"u\tv\tw\ty\n1 5 7\ta\n2 3 4\tb\n", "separator", "\t", " "),
        (b"Title\nx,y\n1,a\n2,b\n", "header", 2, 2),
        (
            "x\x81,y\n1,a\n2,b\n".encode("latin-1").replace(b"\x81", b"\x81\x40"),
            "encoding",
            None,
            "cp932",
        ),
    ],
)
def test_a_doubt_is_settled_by_one_of_its_choices_and_stays(raw, option, before, answer):
    def doubt(**options):
        [found] = [each for each in survey_table(raw, **options).doubts if each.option == option]
        return found

    assert doubt().value == before and answer in doubt().choices
    assert doubt(**{option: answer}).value == answer
    assert load_table(raw, "y", **{option: answer}).y.tolist() == ["a", "b"]


@pytest.mark.parametrize("options", [{"header": 99}, {"label": "gone"}, {"ignore": ["gone"]}])
def test_a_wrong_choice_can_be_taken_back(options):
    assert len(survey_table(TEXT, **options).columns) == 4


def test_a_broken_row_is_named_and_other_readings_are_offered():
    survey = survey_table(b"x,y\n1,a\n2,b\n3,5,b\n")
    assert "Line 4 has more cells" in survey.columns[0].reason
    assert {doubt.option for doubt in survey.doubts} == {"header", "separator"}


CELLS = ["", "y", "a", "A", "1", "01", "2.5", '"1,234"', "<2", "-", "NA", "true", "inf", '"', "5%"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=9),
    st.sampled_from(["", "x,y\n", "x,z,y\n"]),
)
def test_any_text_loads_or_gets_a_problem_that_names_no_code(rows, names):
    raw = (names + "\n".join(map(",".join, rows))).encode()
    try:
        survey_table(raw, "y")
        table = load_table(raw, "y")
        assert set(table.frame.index) <= set(table.reader.read(raw).index)
    except TableError as error:
        assert not re.search(r"\w=|load_table|\bpass\b", error.problem, re.IGNORECASE)
