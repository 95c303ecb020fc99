"""What the loader decides from values alone. Every name here is meaningless or misleading."""

import numpy as np
import pandas as pd
import pytest

from lincls_core.datasets import TableError, load_table
from lincls_core.estimator import progress

N = 120


def noise(seed=0, n=N, **columns):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(22, 3, (n, 2)).round(2), columns=["u", "v"])
    columns = {name: np.resize(cells, n) for name, cells in columns.items()}
    return frame.assign(**{"y": np.repeat(["a", "b"], n // 2), **columns})


def load(frame, extra="", label="y", **options):
    return load_table((frame.to_csv(index=False) + extra).encode(), label, **options)


@pytest.mark.parametrize(
    "counter",
    [
        np.arange(1, N + 1),
        np.arange(N)[::-1],
        np.r_[1001:1061, 2001:2061],
        np.delete(np.arange(150), np.s_[::5]),
        np.random.default_rng(0).permutation(N),
        np.arange(N) // 3,
        [*range(1, N), ""],
    ],
)
def test_a_counter_is_left_out_unless_it_is_alone_or_asked_for(counter):
    frame = noise(mass=counter)
    [(name, reason)] = load(frame).columns_left_out.items()
    assert name == "mass" and reason.startswith("row numbers")
    assert load(frame[["mass", "y"]]).feature_names == ["mass"]
    assert load(frame, numbers="mass").feature_names == ["u", "v", "mass"]


@pytest.mark.parametrize("name", ["number", "id", "zip", "date", "번호"])
def test_amounts_stay_under_any_name(name):
    ages = np.sort(np.random.default_rng(0).integers(18, 70, N))
    for amounts in (7 * np.arange(N), ages, 30_000_000 + 1000 * np.arange(N), np.arange(N) % 24):
        assert load(noise(**{name: amounts})).X[:, 2].tolist() == amounts.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        [f"A/5 {21171 + 13 * n}" if n % 4 == 0 else 113803 + 97 * n for n in range(N)],
        [f"C{536365 + 7 * n}" if n % 20 == 0 else 536365 + 7 * n for n in range(N)],
        [f"{85123 + 7 * n}{'AB'[n % 2] * (n % 5 == 0)}" for n in range(N)],
        [2023100001 + 37 * n for n in range(N)],
    ],
)
def test_identifiers(cells):
    assert load(noise(x=cells)).columns_left_out == {"x": "an identifier"}


@pytest.mark.parametrize("label", ["words", "numbers"])
@pytest.mark.parametrize("place", ["y", "name", "nowhere"])
@pytest.mark.parametrize("statistics", ["sum", "mean std min max", "min max median mean sem"])
def test_summary_rows(label, place, statistics):
    frame = noise(name=[f"p{n}q" for n in range(N)], w=[1, 5, 2, 4, 4])
    frame["y"] = frame.y if label == "words" else (frame.y == "a").astype(int)
    rows = frame.select_dtypes("number").agg(statistics.split()).round(2)
    if place != "nowhere":
        rows[place] = [f"ξ{n}x" for n in range(len(rows))]
    table = load(pd.concat([frame, rows]))
    np.testing.assert_array_equal(table.X, frame[["u", "v", "w"]])
    assert list(table.lines_left_out.values()) == [list(range(N + 2, N + 2 + len(rows)))]


def test_a_total_of_values_that_were_rounded_afterwards():
    frame = noise()
    assert len(load(frame.round(), f"{frame.u.sum():.0f},{frame.v.sum():.0f},All\n").y) == N


def test_a_total_above_the_data_and_subtotals_within():
    frame = noise()
    total = frame[["u", "v"]].agg(["sum"]).assign(y="전체")
    assert load(pd.concat([total, frame])).lines_left_out == {"a row of totals": [2]}
    parts = []
    for name, group in frame.groupby("y"):
        parts += [group, group[["u", "v"]].agg(["sum"]).assign(y=f"{name} Total")]
    table = load(pd.concat([*parts, total]))
    assert table.lines_left_out == {"summary rows": [62, 123, 124]}


@pytest.mark.parametrize("seed", range(60))
def test_ordinary_last_rows_are_never_summaries(seed):
    rng = np.random.default_rng(seed)
    n, width = rng.integers(8, 80), rng.integers(1, 5)
    values = [rng.integers(0, 2, (n, width)), rng.integers(1, 6, (n, width))]
    values.append(rng.normal(5, 1, (n, width)).round(1))
    frame = pd.DataFrame(values[seed % 3]).add_prefix("x").assign(y=np.arange(n) % 2)
    assert len(load(frame.assign(name=[f"p{k}q" for k in range(n)])).y) == n
    assert len(load(frame).y) == n


def test_a_last_row_of_extremes_with_a_new_word_stays():
    frame = noise(**{f"d{k}": [0, 1, 1, 1, 1, 2] for k in range(4)}, y=[0, 1], won=[""])
    assert len(load(frame, "19.5,25.25,1,0,0,0,0,Ann\n").y) == N + 1


def test_na_is_a_class_only_beside_codes():
    assert set(load(noise(y=["yes", "no", "NA"])).y) == {"yes", "no"}
    assert set(load(noise(y=["EU", "APAC", "NA"])).y) == {"EU", "APAC", "NA"}


@pytest.mark.parametrize("word", ["mean", "Total"])
def test_a_real_last_row_stays_whatever_its_class(word):
    assert load(noise(), f"19.5,25.25,{word}\n").y[-1] == word


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([" 1,443.93 ", " -   ", " (75.00)"], [1443.93, 0, -75]),
        ([" $1,443.93 ", " $-   ", " $(75.00)", "($2.00)", "-$3"], [1443.93, 0, -75, -2, -3]),
        (["1,395", "869"], [1395, 869]),
        (["10,000원", "500원"], [10000, 500]),
        (["1.5", "-", " - ", "2", "3"], [1.5, np.nan, np.nan, 2, 3]),
        (["05", "12", "7", "30", "9"], [5, 12, 7, 30, 9]),
    ],
)
def test_amounts_as_they_are_shown(cells, values):
    np.testing.assert_array_equal(load(noise(x=cells)).frame.x[: len(cells)], values)


def test_a_decimal_comma_elsewhere_in_the_file_decides():
    assert load(noise(x=["1,395", "869"], z=["0,5"])[["x", "z", "y"]]).X[0, 0] == 1.395
    late = noise(n=1000, x=["1,395", "869"], z=[*[7] * 998, "0,5", 7])
    assert load(late[["x", "z", "y"]]).X[0, 0] == 1.395


@pytest.mark.parametrize(
    "levels",
    [
        ["01", "02", "03", "10"],
        ["1. Yes", "2. No"],
        ["1) low", "2) high"],
        ["1Fam", "Duplex"],
        ["1.5Fin", "1Story", "2Story", "SLvl"],
        ["2", "4", "5more"],
        ["0", "1", "2", "3+"],
        ["0-4", "5-9", "<1"],
        ["1st", "2nd"],
        ["<1", "1", "2", "3", "4", "5+"],
        ["3G", "4G", "WiFi"],
    ],
)
def test_levels_that_start_with_a_digit(levels):
    table = load(noise(x=levels))
    assert table.frame.x.tolist() == np.resize(levels, N).tolist()


@pytest.mark.parametrize(
    "cells",
    [
        [*np.arange(2.5, 20, 0.5), "<2", "<2", "<2"],
        [*range(2, 10), "<2"],
        [*[1, 2, 3, 4, 5] * 23, 1, 2, 3, 4, "x"],
        [*range(1000, 9000, 70), "12O0"],
    ],
)
def test_stray_text_among_measurements_is_an_error(cells):
    with pytest.raises(TableError, match=rf"'x' holds numbers, but line \d+ has '{cells[-1]}'"):
        load(noise(x=cells))


@pytest.mark.parametrize("codes", [[-999], [9999], [-99.9], [-1], [-200], [-999, -998], [999, -9]])
def test_a_code_for_a_missing_value(codes):
    frame = noise()
    frame.loc[10:19, "u"] = np.resize(codes, 10)
    table = load(frame)
    assert np.flatnonzero(table.frame.u.isna()).tolist() == list(range(10, 20))
    assert f"{codes[0]} lies far" in repr(table)
    assert len(load(frame, keep=codes).y) == N


@pytest.mark.parametrize(
    "cells",
    [
        [-1, 0, 1],
        [-1, 1],
        range(-1, 30),
        [*range(18, 80), 99],
        [0, 0, *range(900, 930)],
        [5, 80, 400, 999, 999],
        [-999, -400, 20, 700],
    ],
)
def test_values_that_only_resemble_codes(cells):
    assert len(load(noise(x=list(cells))).y) == N


def test_a_column_that_is_mostly_a_code_is_mostly_empty():
    frame = noise(x=[999] * 17 + [3, 6, 12])
    assert load(frame).columns_left_out == {"x": "empty in 85% of the rows"}
    assert load(frame, keep=999).X[:, 2].tolist() == frame.x.tolist()


def test_a_slow_load_shows_its_progress(monkeypatch):
    seen = []
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr(progress.Line, "draw", lambda line, done: seen.append(len(line.parts)))
    load(noise())
    assert seen == [1]


def test_letter_case():
    words = ["bat", "bAt", "bet", "bEt"]
    assert load(noise(n=200, y=words)).class_counts == dict.fromkeys(sorted(words), 50)
    slips = ["pass"] * 80 + ["Pass"] * 2 + ["fail"] * 38
    assert load(noise(y=slips)).class_counts == {"fail": 38, "pass": 82}
    assert len(load(noise(x=["Male", "male", "FEMALE", "female"])).feature_names) == 4
    assert load(noise(y=["Y"] * 9 + ["y", "n"] + ["N"] * 9)).class_counts == {"N": 60, "Y": 60}
    assert load(noise(x=["SS", "Ss", "ss"])).feature_names[2:] == ["x=SS", "x=Ss", "x=ss"]
    for doubtful in (["a", "A", "b", "B"], ["Polish", "polish", "other"]):
        with pytest.raises(TableError, match="letter case"):
            load(noise(y=doubtful))


@pytest.mark.parametrize("remark", ["", "Collected in spring\n"])
@pytest.mark.parametrize("columns", [["u", "v", "k"], ["u", "v", "y"], ["c", "y"], ["c", "d", "y"]])
def test_a_file_with_no_header_keeps_every_row(remark, columns):
    frame = noise(k=[1, 2], c=["red", "green", "blue"], d=["s", "m", "l", "xl"])[columns]
    text = remark + frame.to_csv(index=False, header=False)
    table = load_table(text.encode(), f"column {len(columns)}")
    assert table.y.tolist() == frame[columns[-1]].tolist()


@pytest.mark.parametrize(
    "names",
    ["age,2020,2021,y", ",2020,2021,y", "age,2020,2021,2022", "0,1,2,3", "age,22,23,y", "1,2,3,y"],
)
def test_numbers_as_headings(names):
    frame = noise(age=["0-4", "5-9", "10-14"], y=[0, 1])[["age", "u", "v", "y"]]
    text = f"{names}\n{frame.to_csv(index=False, header=False)}"
    table = load_table(text.encode(), names.split(",")[-1])
    assert (len(table.y), table.feature_names[-2:]) == (N, names.split(",")[1:3])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf-16", "shift_jis", "latin-1"])
def test_a_named_encoding_is_used_as_named(encoding):
    raw = "x°,y\n1,a\n2,b\n".encode(encoding)
    assert load_table(raw, "y", encoding=encoding).feature_names == ["x°"]


def test_incomplete_rows_are_in_the_frame_only():
    table = load_table(b"a,b,c,y\n,2,u,p\n1,,v,q\n3,4,,p\n5,,u,\n", "y")
    assert (table.X.shape, table.labels.tolist()) == ((0, 4), ["p", "q", "p"])
    assert table.frame.index.tolist() == [2, 3, 4]
    np.testing.assert_array_equal(table.frame.isna(), np.eye(3))
    assert "scores them too" in repr(table)


def test_stray_text_beyond_the_first_chunk_of_a_long_file():
    text = "x,y\n" + "1.5,a\n2,b\n" * 140_000 + "<2,a\n"
    with pytest.raises(TableError, match="line 280002 has '<2'"):
        load_table(text.encode(), "y")
    assert load_table(text.encode(), "y", missing="<2").X.sum() == 3.5 * 140_000


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        (np.r_[1:50, 49:120], True),
        (np.r_[1:41, 1:81], True),
        (np.sort(np.random.default_rng(0).integers(1, 60, 120)), True),
        (np.arange(240) % 24, False),  # hours
        (np.sort(np.random.default_rng(0).integers(20, 70, 120)), False),  # sorted ages
    ],
)
def test_a_count_with_slips_is_still_a_count(values, counts):
    noise = np.random.default_rng(1).normal(size=len(values))
    frame = pd.DataFrame({"k": values, "x": noise, "y": np.arange(len(values)) < 40})
    assert ("k" in load_table(frame, "y").columns_left_out) == counts


@pytest.mark.parametrize("names", [["var"], ["sem"], ["var", "mean"]])
def test_other_statistics_are_summary_rows_too(names):
    data = pd.DataFrame(np.random.default_rng(0).normal(20, 3, (40, 3)), columns=[*"uvw"]).round(2)
    under = data.agg(names).round(3).assign(y=names)
    assert set(load_table(pd.concat([data.assign(y=[*"ab"] * 20), under]), "y").y) == {"a", "b"}


@pytest.mark.parametrize("n", [8, N])
@pytest.mark.parametrize("classes", [[0, 1], [1, 2, 3], ["yes", "no"]])
@pytest.mark.parametrize("code", [-999, -99, -9999.0])
def test_a_code_in_the_label_is_no_class(n, classes, code):
    frame = noise(n=n, y=classes).astype({"y": object})
    frame.loc[[1, 5], "y"] = code
    for table in (load(frame), load_table(frame, "y")):
        assert (set(table.y), table.lines_left_out) == (set(classes), {"no label": [3, 7]})
        assert f"{code:.0f} lies far" in repr(table)
    assert len(load(frame, keep=code).y) == len(load(frame, categories="y").y) == n


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([0, 1, 999], [0, 1]),
        ([1, 2, 2, -9], [1, 2]),
        (["a", "b", "999"], ["a", "b"]),
        ([-1, 1], [-1, 1]),
        ([-1, 0, 1], [-1, 0, 1]),
        ([1, -999], [-999, 1]),
        ([97, 98, 99], [97, 98, 99]),
        ([1, 2, 3, 5, 8, 40, 100], [1, 2, 3, 5, 8, 40, 100]),
    ],
)
def test_labels_that_are_or_resemble_codes(labels, classes):
    assert list(load(noise(y=labels)).class_counts) == classes


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,443.93", "-", "(75.00)"], [1443.93, 0, -75]),
        (["1.443,93", "-", "75,00"], [1443.93, 0, 75]),
        (["1,395", "-", "869"], [1395, 0, 869]),
        (["3.25", "-", "869.00", "40.10"], [3.25, 0, 869, 40.1]),
        (["1,443.93", "-", "0.00"], [1443.93, np.nan, 0]),  # this column can write a zero
        (["21.50", "-", "23.75"], [21.5, np.nan, 23.75]),
        (["1,443.9", "-", "3.25"], [1443.9, np.nan, 3.25]),
    ],
)
def test_a_bare_dash_is_zero_in_comma_style_only(cells, values):
    frame = noise(x=cells)[["x", "y"]]
    table = load(frame)
    np.testing.assert_array_equal(table.frame.x[: len(cells)], values)
    assert ("dash is read as 0" in repr(table)) == (values[1] == 0)
    np.testing.assert_array_equal(table.reader.read(b"x,z\n-,1\n7,1\n").x, [values[1], 7])
    assert np.isnan(load(frame, missing="-").frame.x.iloc[1])


@pytest.mark.parametrize("classes", [["a", "b"], [0, 1, 2], [*"abcdefgh"]])
@pytest.mark.parametrize("statistics", [["mean"], ["sum"], ["mean", "std"]])
@pytest.mark.parametrize("name", ["{}", "{} ξ", "ξ"])
@pytest.mark.parametrize("in_order", [False, True])
def test_statistics_of_each_class_under_the_data(classes, statistics, name, in_order):
    frame = noise(
        y=np.sort(np.resize(classes, N)) if in_order else classes, w=[1, 5, 2, 4, 4, 9, 3]
    )
    rows = pd.concat(frame.groupby("y").agg(each).round(2).reset_index() for each in statistics)
    rows["y"] = rows.y.map(name.format)
    table = load(pd.concat([frame, rows]))
    assert table.lines_left_out == {"summary rows": list(range(N + 2, N + 2 + len(rows)))}
    assert table.y.tolist() == frame.y.tolist()


@pytest.mark.parametrize("name", ["{}", "{} Average"])
def test_a_mean_after_each_class(name):
    parts = []
    for label, group in noise().groupby("y"):
        parts += [group, group[["u", "v"]].agg(["mean"]).round(2).assign(y=name.format(label))]
    assert load(pd.concat(parts)).lines_left_out == {"summary rows": [62, 123]}


@pytest.mark.parametrize("seed", range(3))
def test_short_identifiers_with_gaps(seed):
    rng = np.random.default_rng(seed)
    close, sparse = (1000 + rng.choice(size, N, replace=False) for size in (500, 9000))
    for cells in (close, np.sort(close), np.sort(sparse)):
        assert list(load(noise(mass=cells)).columns_left_out) == ["mass"]
        assert load(noise(mass=cells), numbers="mass").X[:, 2].tolist() == cells.tolist()
    # Measurements this far apart need not repeat, so both readings remain.
    assert "'mass', whole numbers that all differ" in repr(load(noise(mass=sparse)))
    assert load(noise(mass=rng.integers(100, 600, N))).notes == []


def test_several_shuffled_counts_are_ranks():
    rng = np.random.default_rng(0)
    ranks = {name: rng.permutation(N) + 1 for name in "pqr"}
    assert load(noise(n_=np.arange(N), **ranks)).feature_names == [*"uvpqr"]
    table = load(noise(p=ranks["p"], q=ranks["p"] + 1000))
    assert table.columns_left_out == dict.fromkeys("pq", "row numbers in no order, or ranks")


def test_row_names_need_not_be_whole_numbers():
    frame = noise().set_axis([f"{n // 4 + 1}.{n % 4 + 1}" for n in range(N)])
    assert load_table(frame.to_csv().encode(), "y").columns_left_out == {"column 1": "row names"}


@pytest.mark.parametrize("note", ["ξ,,", ",ξ,", ",,ξ", "ξ"])
@pytest.mark.parametrize("line", [3, 60, N + 2])
def test_a_lone_word_anywhere_is_a_note(note, line):
    lines = noise().to_csv(index=False).splitlines()
    lines.insert(line - 1, note)
    table = load_table("\n".join(lines).encode(), "y")
    assert (table.lines_left_out, len(table.labels)) == ({"a note": [line]}, N)
    np.testing.assert_array_equal(table.X, noise()[["u", "v"]])


def test_a_row_with_a_class_and_nothing_else_is_data():
    assert load(noise(), ",,a\n").labels.tolist() == [*noise().y, "a"]


def test_a_remark_does_not_make_the_last_row_a_summary():
    text = "x,remark,y\n0,,0\n0,,1\n1,,0\n1,late,1\n"
    assert len(load_table(text.encode(), "y").y) == 4


@pytest.mark.parametrize("word", ["0 1", "1 .", "1-0"])
def test_a_word_for_missing_erases_no_number(word):
    assert load(noise(x=[0, 1]), missing=word).X[:, 2].tolist() == [0, 1] * (N // 2)


def test_the_report_counts_the_incomplete_rows_of_each_class():
    assert "a (0 of 60), b (60)" in repr(load(noise(x=[""] * 60 + [1.5, 2.5] * 30)))


@pytest.mark.parametrize(("cell", "other"), [("99%", "12%"), ("99 kg", "7 kg"), ("9,000.0", "1.5")])
def test_a_missing_cell_may_be_given_as_it_is_written(cell, other):
    table = load(noise(x=[other, other, cell]), missing=cell)
    assert table.frame.x.isna().tolist() == [False, False, True] * (N // 3)
    with pytest.raises(TypeError, match="in place of a dict"):
        load(noise(), missing={"u": 99})


@pytest.mark.parametrize(
    ("names", "gap", "line"),
    [
        ("y  body height  mass", "9", 2),
        ("y  height (cm)  mass", "9", 2),
        ("y  height  mass", "", 3),
    ],
)
def test_spaces_never_shift_a_value_into_another_column(names, gap, line):
    rows = f"a  171  65\nb  {gap:3}  58\n" * 10
    with pytest.raises(TableError, match=f"Spaces divide line {line} "):
        load_table(f"{names}\n{rows}".encode(), "y")
    reader = load_table(b"y,height,mass\na,170,60\nb,160,50\na,180,90\n", "y").reader
    with pytest.raises(TableError, match="Spaces divide"):
        reader.read(f"{names}\n{rows}".encode())


@pytest.mark.parametrize("header", [None, 0])
def test_a_first_row_of_gaps_is_no_title(header):
    text = "22.5,,,,a\n" + noise(p=[1, 5], q=[2, 9])[[*"uvpqy"]].to_csv(index=False, header=False)
    assert load_table(text.encode(), "column 5", header=header).frame.index[0] == 1


def test_dates_that_have_lost_their_format_are_no_feature():
    days = 45292 + np.random.default_rng(0).integers(366, size=N)  # in 2024
    assert list(load(noise(x=days)).columns_left_out) == ["x"]
    assert load(noise(x=days), numbers="x").X[:, 2].tolist() == days.tolist()
    for amounts in days.round(-1), days + 0.25, 30 * days % 20_000 + 35_000, days - 20_000:
        assert load(noise(x=amounts)).X[:, 2].tolist() == amounts.tolist()


@pytest.mark.parametrize("renumbered", [False, True])
@pytest.mark.parametrize("classes", [[0, 1], ["a", "b"]])
def test_class_means_are_found_beside_a_column_of_row_numbers(classes, renumbered):
    frame = noise(y=classes)
    means = frame.groupby("y", as_index=False).mean().round(2)
    table = load_table(pd.concat([frame, means], ignore_index=renumbered).to_csv().encode(), "y")
    assert table.lines_left_out == {"summary rows": [N + 2, N + 3]}
