import io
import pickle

import numpy as np
import pandas as pd
import pytest

from lincls_core.datasets import DATA, TableError, load_table

ROWS = (
    f"{20 + n % 7 if n % 9 else -999} kg,{n % 40}%,{['east', 'north'][n % 2]},0{n % 3 + 1},"
    f"{n % 5 == 0},{'ab'[n // 30]}\n"
    for n in range(60)
)
FIRST = ("mass,share,site,code,ok,y\n" + "".join(ROWS)).encode()
NAMES = "mass,share,site,code,ok\n"


@pytest.fixture(scope="module")
def reader():
    return pickle.loads(pickle.dumps(load_table(FIRST, "y", missing="ND").reader))


def test_the_same_file_gives_the_same_frame():
    table = load_table(DATA / "penguins.csv", "species")
    raw = pd.read_csv(DATA / "penguins.csv")
    for source in (DATA / "penguins.csv", raw, raw.drop(columns="species").iloc[:, ::-1]):
        pd.testing.assert_frame_equal(table.reader.read(source), table.frame)
    assert len(pickle.dumps(table.reader)) < 2000


def test_a_second_file_is_matched_by_name_and_level(reader):
    text = "OK,code,extra,Site,share,mass\nFALSE,1,x,North,5%,70 kg\ntrue,4,,south,ND,-999\n"
    frame = reader.read(io.BytesIO(text.replace("70 kg", "70").encode()))
    assert list(frame) == ["mass", "share", "site", "code", "ok"]
    numbers = frame[["mass", "share", "ok"]]
    np.testing.assert_array_equal(numbers, [[70, 0.05, 0], [np.nan, np.nan, 1]])
    assert (frame.site.tolist(), frame.code.tolist()) == (["north", "south"], ["01", "4"])


@pytest.mark.parametrize("row", [",,,,1", "20,,,,", ",,east,,", "20,0.1", "21,0.2,up,down,TRUE"])
@pytest.mark.parametrize("count", [1, 3])
def test_every_row_comes_back(reader, row, count):
    text = (NAMES + f"{row}\n" * count).encode()
    frame, cells = reader.read(text), reader.cells(text)
    assert frame.index.tolist() == cells.index.tolist() == list(range(2, 2 + count))
    assert cells.iloc[0].tolist() == [*row.split(","), "", "", ""][:5]
    assert frame.notna().iloc[0].tolist() == (cells.iloc[0] != "").tolist()


def test_a_dataframe_keeps_even_an_empty_row(reader):
    frame = pd.DataFrame([[20, 0.1, "east", 2, True], [None] * 5], columns=NAMES.strip().split(","))
    assert reader.read(frame).isna().sum(axis=1).tolist() == [0, 5]
    assert reader.read(frame).code.iloc[0] == "02"


def test_cells_are_as_written(reader):
    cells = reader.cells(b"id,mass,share,site,code,ok\n007,1.50,5%,=A1,01,NA\n")
    assert cells.iloc[0].tolist() == ["007", "1.50", "5%", "=A1", "01", "NA"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mass,share,code,ok\n1,2%,01,true\n", "no column 'site'"),
        (NAMES + "300 g,5%,east,01,true\n", "line 2 has '300 g'.*'5 kg'"),
        (NAMES + "20,12,east,01,true\n", "line 2 has '12'.*'5 %'"),
        (NAMES + "20,5%,east,01,true\n<2,5%,east,01,true\n", "line 3 has '<2'"),
    ],
)
def test_what_cannot_be_read_alike_is_an_error(reader, text, message):
    with pytest.raises(TableError, match=message):
        reader.read(text.encode())


def test_one_feature_and_the_first_files_decimal_mark():
    reader = load_table(b"x;y\n1,5;a\n2,5;b\n", "y").reader
    assert reader.read(b"x;z\n1,234;3\n").x.tolist() == [1.234]
    assert reader.read(b"x\n1.5\n7\n").x.tolist() == [1.5, 7]


def test_files_with_no_header_are_matched_by_position():
    reader = load_table(b"a,1.5,7\nb,2.5,9\na,2,8\nb,3,6\n", "column 1").reader
    for text in (b"a,4,5\n", b"4,5\n", pd.DataFrame([[4, 5]])):
        assert reader.read(text).to_numpy().tolist() == [[4, 5]]
    with pytest.raises(TableError, match="no column"):
        reader.read(b"4\n")


def rated(rows):
    return pd.DataFrame(rows, columns=["x", "z", "g"])


def test_no_new_row_is_taken_for_a_summary_or_a_note():
    rng = np.random.default_rng(0)

    def some(N):
        return rated([[*rng.integers(1, 6, 2), rng.choice([*"pppq"])] for _ in range(N)])

    reader = load_table(some(60).assign(y=[*"ab"] * 30), "y").reader
    assert {len(reader.read(some(6))) for _ in range(100)} == {6}
    assert len(reader.read(b"x,z,g\n20,4,p\n22,6,p\n24,5,p\n22,5,q\n")) == 4
    assert len(reader.read(b"id,x,z,g\nA,1,2,p\nB,,,\n")) == 2
    assert len(reader.read(b"x,z,g\n1,2,p\nSource: our own survey\n")) == 1


def test_a_new_file_is_read_on_the_scale_of_the_first():
    reader = load_table(b"x,y\n20.5,a\n95,b\n60,a\n", "y").reader
    assert reader.read(b"x\n-999\n9999\n-99\n99\n").x.isna().tolist() == [True, True, True, False]
    for text, message in [(b"x\n95%\n", "Use that unit"), (b"x;z\n1,234;5\n", "decimal mark")]:
        with pytest.raises(ValueError, match=message):
            reader.read(text)


def test_an_extra_column_cannot_shift_those_of_a_file_with_no_header():
    reader = load_table(b"a,1.5,7\nb,2.5,9\na,2,8\nb,3,6\n", "column 1").reader
    with pytest.raises(ValueError, match="label was in column 1"):
        reader.read(b"25,5,1\n")


@pytest.mark.parametrize("number", ["3", "3.5"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_word_among_a_new_files_numbers_gets_advice_that_can_be_followed(number, separator):
    table = load_table("x,z,y\n1,5,a\n4,2,b\n2,9,a\n".replace(",", separator).encode(), "y")
    with pytest.raises(ValueError, match=r"line 3 has 'three'\. Correct that cell"):
        table.reader.read(f"x,z\n{number},1\nthree,2\n".replace(",", separator).encode())


@pytest.mark.parametrize("first", [" ", ":"])
def test_a_new_file_may_have_the_first_ones_separator_or_an_ordinary_one(first):
    text = "x,z,y\n1,5,a\n4,2,b\n2,9,a\n"
    table = load_table(text.replace(",", first).encode(), "y", separator=first)
    for separator in first, ";":
        frame = table.reader.read(text.replace(",", separator).encode())
        pd.testing.assert_frame_equal(frame, table.frame)


def test_the_spaces_in_a_file_of_one_column_separate_nothing():
    reader = load_table(b"home town,y\nNew York,a\nSan Jose,b\n", "y").reader
    assert reader.read(b"home town\nSan Jose\nNew York\n").squeeze().tolist() == [
        "San Jose",
        "New York",
    ]


def test_repeated_names_are_matched_in_their_order():
    reader = load_table(b"y,x,x\na,1,5\nb,4,2\na,2,9\n", "y").reader
    for text in b"x,x\n7,8\n", b"n,m,x,x\n0,0,7,8\n":
        assert reader.read(text).to_numpy().tolist() == [[7, 8]]


def test_all_the_columns_that_a_new_file_lacks_are_named(reader):
    with pytest.raises(TableError, match=r"no column 'site', 'ok'\. Add") as caught:
        reader.read(b"mass,share,code\n1,2%,01\n")
    assert "header" not in str(caught.value)


@pytest.mark.parametrize("slip", ["165 58", "165;58", "16S.5,", "-1..5,"])
@pytest.mark.parametrize("line", [2, 3, 6])
def test_a_mistyped_row_is_never_dropped_as_a_note(slip, line):
    reader = load_table(b"x,z,y\n170,60,a\n160,50,b\n180,90,a\n", "y").reader
    lines = ["x,z", "171,65", "180,81", "175,70", "160,55"]
    lines.insert(line - 1, slip)
    with pytest.raises(TableError, match=f"line {line} has"):
        reader.read("\n".join(lines).encode())
    with pytest.raises(TableError, match="line 3 has 'tall'"):
        reader.read(b"x,z\n171,65\ntall,\n180,81\n")


@pytest.mark.parametrize("first", ["171,", "9000,", ",58"])
def test_a_new_file_with_no_header_keeps_a_first_row_with_a_gap(first):
    reader = load_table(b"170,60,a\n160,50,b\n180,90,a\n", "column 3").reader
    assert reader.read(f"{first}\n165,58\n180,81\n".encode()).index.tolist() == [1, 2, 3]


def test_a_lone_value_in_a_spaced_file_belongs_to_no_column():
    reader = load_table(b"x,z,y\n170,60,a\n160,50,b\n180,90,a\n", "y").reader
    with pytest.raises(TableError, match="Spaces divide line 3 "):
        reader.read(b"x    z\n171  65\n     58\n180  81\n175  70\n")
