import csv
import io
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lincls_core.datasets import DATA, load_table, table_columns
from lincls_core.datasets.tables import problems

CLEAN = "두께,mass,판정\n1.25,1200,양품\n-3.5,950,똠불량\n0.5,40,양품\n"
X, Y = [[1.25, 1200], [-3.5, 950], [0.5, 40]], ["양품", "똠불량", "양품"]
ROWS = CLEAN.split()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def load(text, label="y", **options):
    return load_table(text.encode(), label, **options)


def column(values, name="x", **options):
    rows = "".join(f'"{value}",{"ab"[n % 2]}\n' for n, value in enumerate(values))
    return load(f"{name},y\n{rows}", **options)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file


FORMS = {
    **{name: CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp949")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " ,\u00a0"),
    "wide spaces": CLEAN.replace(",", "\u3000"),
    "one space": CLEAN.replace(",", " "),
    "lined up": "".join(f"  {row.replace(',', ' ' * n)} \n" for n, row in enumerate(ROWS, 1)),
    "single quotes": "'두께','mass','판정'" + CLEAN[CLEAN.index("\n") :],
    "nfd": unicodedata.normalize("NFD", CLEAN),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "thousands commas": CLEAN.replace("1200", '"$1,200"'),
    "minus": CLEAN.replace("-", "−"),
    "brackets": CLEAN.replace("-3.5", "(3.5)"),
    "sep line": "sep=;\n" + EUROPEAN,
    "title": "Report,,\nYear,2024\n\n" + CLEAN,
    "empty rows and columns": "".join(f",{row},\n,,,,\n" for row in CLEAN.split()),
    "totals and note": CLEAN + "Total,2190,3\n\nSource: a lab\n",
    "short row": CLEAN + "7,양품\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    raw = FORMS[form]
    table = load_table(raw if isinstance(raw, bytes) else raw.encode(), "판정")
    assert (table.X.tolist(), table.y.tolist(), table.feature_names) == (X, Y, ["두께", "mass"])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_western_text_full_of_symbols(encoding):
    text = "µm,été\n" + "1,€3 Ærø\n2,São °C\n" * 40
    assert set(load_table(text.encode(encoding), "ÉTÉ").y) == {"€3 Ærø", "São °C"}


@pytest.mark.parametrize("name", ["Größe", "Äpfel", "temp °C"])
def test_western_names_whose_bytes_are_also_valid_korean(name):
    text = f"{name};Gewicht;Klasse\n" + "1,5;2;a\n2,5;3;b\n" * 15
    assert load_table(text.encode("cp1252"), "klasse").feature_names == [name, "Gewicht"]


def test_an_uploaded_workbook_lists_its_columns_and_then_loads():
    rows = [["두께", "mass", "판정"], *([*x, y] for x, y in zip(X, Y, strict=True))]
    upload = workbook(notes=[["Read me"]], data=[["Title"], [], *rows])
    assert table_columns(upload) == rows[0]
    table = load_table(upload, "판정")
    assert (table.X.tolist(), table.y.tolist(), table.lines.tolist()) == (X, Y, [4, 5, 6])
    twice = workbook(a=rows, b=rows[:3])
    with pytest.raises(ValueError, match="sheet="):
        load_table(twice, "판정")
    assert len(load_table(twice, "판정", sheet="b").y) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,a\n<2,b\n3,b\n", "'x' holds numbers, but line 3 has '<2'"),
        ("x,y\n<2,a\n<2,b\nND,a\n3,b\n", "line 2 has '<2'"),
        ("x,y\n" + "".join(f"1,{n % 30}\n" for n in range(90)), "looks like a measurement"),
        ("x,y\n1,a\ninf,b\n", "line 3 has 'inf'"),
        ("x,y\n1e999,a\n1,b\n", "line 2 has"),
        ("x,y\n5 kg,a\n6 kg,b\n300 g,b\n", "line 4 has '300 g'"),
        ("x;y\n1,234;a\n5;b\n", "line 2 has '1,234'.*decimal="),
        ("x;y\n1.234;a\n5;b\n", "line 2 has '1.234'.*decimal="),
        ("x,y\n1,a\n2,b\n3,5,b\n", "Line 4 has more cells"),
        ('x,y\n1,a\n2,"b\n3,b\n', "Line 3 opens a quotation mark"),
        ("x,z\n1,a\n", "no column 'y'. The columns are 'x', 'z'"),
        ("y,x,y\na,1,a\nb,2,b\n", "Several columns"),
        ("x,y\n1,a\n2,a\n", "only the class 'a'"),
        ("x,y\n1,AA\n2,Aa\n3,aa\n", "letter case.*categories="),
        ("x,y\n" + "".join(f"1,{n}.5\n" for n in range(9)), "looks like a measurement"),
        ("x,y\n", "no rows"),
        ("", "empty"),
    ],
)
def test_a_message_names_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        (["1,234", "5"], {"decimal": ","}, [1.234, 5]),
        (["1,234", "5"], {"decimal": "."}, [1234, 5]),
        (["12%", "50 %"], {}, [0.12, 0.5]),
        (["TRUE", "false"], {}, [1, 0]),
        (["1", "2", "<2", "-999", "NA"], {"missing": ["<2", -999]}, [1, 2]),
    ],
)
def test_values(values, options, expected):
    assert column(values, **options).X[:, 0].tolist() == expected


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["None", "Mild"], ["None", "Mild"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["1", "1.0", "10"], [1, 1, 10]),
        (["1", "NA", "2"], [1, 2]),
        (["TRUE", "False"], [True, False]),
        (["pass", "pass", "Pass ", "fail", ""], ["pass", "pass", "pass", "fail"]),
    ],
)
def test_labels(labels, expected):
    assert load("x,y\n" + "".join(f"1,{label}\n" for label in labels)).y.tolist() == expected


def test_subtotals_and_repeated_names_are_no_data():
    table = load("x,y\n1,a\n4,a\n5,Subtotal\nx,y\n2,b\n7,b\n9,Subtotal\n")
    assert table.y.tolist() == list("aabb")
    assert table.lines_left_out == {"the column names again": [5], "summary rows": [4, 8]}


def test_average_is_a_class_unless_its_row_holds_the_means():
    rows = "y,x\ngood,1\npoor,2\ngood,6\n"
    assert load(rows + "average,4\n").y[-1] == "average"
    assert load(rows + "Average,3\n").lines_left_out == {"a row of totals": [5]}


def test_columns_left_out_are_named_and_real_features_stay():
    header = "PassengerId,,when,name,rare,width,humid,paid,acid,y\n"
    rows = (f"{n},{n},2024-01-{n:02},p{n}x,,{f'{3 * n},' * 4}{n % 2}\n" for n in range(1, 21))
    table = load(header + "".join(rows))
    assert table.feature_names == ["width", "humid", "paid", "acid"]
    assert list(table.columns_left_out) == ["PassengerId", "column 2", "when", "name", "rare"]


def test_penguins_account_for_every_line():
    table = load_table(DATA / "penguins.csv", "SPECIES", features=["sex", "body_mass_g"])
    assert table.feature_names == ["sex=female", "sex=male", "body_mass_g"]
    assert (len(table.y), table.X[0].tolist()) == (333, [0, 1, 3750])
    left_out = [line for lines in table.lines_left_out.values() for line in lines]
    assert sorted([*table.lines, *left_out]) == list(range(2, 346))
    assert str(DATA) not in repr(table)


def test_html_keeps_the_users_text_as_text():
    html = column([1, 2], name="<b>$x$")._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html and "$x$" not in html


def test_refuses_large_and_unreadable_files(monkeypatch):
    monkeypatch.setattr(problems, "MAX_BYTES", 10_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 20_000)
    for source, message in [
        (packed, "unpacks to more than"),
        (DATA / "digits.csv", "holds more than"),
        (b"\xd0\xcf\x11\xe0", "damaged or has a password"),
        (b"PK\x03\x04", "damaged"),
    ]:
        with pytest.raises(ValueError, match=message):
            load_table(source, "y")


@given(
    st.lists(st.tuples(st.floats(-1e9, 1e9), st.text('ab,;"\n ', max_size=6)), min_size=2),
    st.sampled_from(",;\t"),
)
def test_values_and_lines_survive_any_quoted_note(rows, separator):
    file, lines = io.StringIO(), []
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(["x", "note", "y"])
    for n, row in enumerate(rows):
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow([*row, n % 2])
    table = load(file.getvalue(), features="x", decimal=".")
    np.testing.assert_allclose(table.X[:, 0], [x for x, _ in rows], rtol=1e-12, atol=1e-300)
    assert table.lines.tolist() == lines


BODY = "1.5,20,a\n2.5,21,b\n3.5,22,a\n4.5,23,b\n"
BODY_X = [[1.5, 20], [2.5, 21], [3.5, 22], [4.5, 23]]


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("width,mass,y\nmm,g,\n", ["width", "mass"]),
        ("width,mass,y\n(mm),(m/s2),-\n", ["width", "mass"]),
        ("width,mass,y\n10^3/uL,0 or 1,class\n", ["width", "mass"]),
        ("width,mass,y\nmm,g,a or b\n", ["width", "mass"]),
        ("Size,,y\nwidth,mass,\n", ["width", "mass"]),
        ("Size,,Outcome\nwidth,mass,y\n", ["width", "mass"]),
        ("Sepal,Petal,y\ncm,cm,\n", ["Sepal", "Petal"]),
    ],
)
def test_a_header_of_two_rows(head, names):
    table = load(head + BODY)
    assert (table.feature_names, table.X.tolist()) == (names, BODY_X)
    assert sum(map(len, table.lines_left_out.values())) == 1


def test_merged_headings_tell_repeated_names_apart():
    body = "".join(f"7,8,{row}\n" for row in BODY.split())
    table = load("Sepal,,Petal,,y\nlength,width,length,width,\n" + body)
    assert table.feature_names == ["Sepal length", "Sepal width", "Petal length", "Petal width"]


@pytest.mark.parametrize("first", ["ND,ND,a", "<2,<2,c", "ND,20,c"])
def test_stray_text_in_the_first_row_is_not_taken_for_units(first):
    with pytest.raises(ValueError, match="holds numbers, but line 2"):
        load(f"width,mass,y\n{first}\n{BODY}")


def test_a_merged_cell_holds_for_all_its_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [[*x, label] for x, label in zip(BODY_X, "aabb", strict=True)]
    for row in [["Size", None, "y"], ["width", "mass"], *rows, [5.5, 24]]:
        book.active.append(row)
    for cells in ("A1:B1", "C1:C2", "C3:C4", "C5:C6"):
        book.active.merge_cells(cells)
    book.save(file)
    table = load_table(file, "y")
    assert (table.X.tolist(), table.y.tolist()) == (BODY_X, list("aabb"))
    assert (table.feature_names, table.lines_left_out["no label"]) == (["width", "mass"], [7])


def test_a_formula_that_was_never_calculated_is_explained():
    table = load_table(workbook(a=[["x", "z", "y"], [1, "=A2", "a"], [2, "=A3", "b"]]), "y")
    assert table.columns_left_out == {"z": "empty"} and "formula" in repr(table)


def test_files_from_r():
    table = load('"x"\t"y"\n"1"\t5.5\t"a"\n"2"\t6.5\tNA\n"3"\t7.5\t"b"\n')
    assert (table.X.tolist(), table.y.tolist()) == ([[5.5], [7.5]], ["a", "b"])
    assert load('"x","y"\n1,"NA"\n2,"EU"\n').y.tolist() == ["NA", "EU"]
    with pytest.raises(ValueError, match="more cells"):  # decimal commas, not row names
        load('"x","y"\n1,5,"a"\n2,5,"b"\n')


def test_labels_that_only_look_like_numbers():
    assert load("x,y\n1,01\n2,007\n").y.tolist() == ["01", "007"]
    assert load("x,y\n1,01\n2,1\n3,2\n").y.tolist() == [1, 1, 2]
    sections = "x,y\n1,1.1\n2,1.10\n3,1.2\n"
    with pytest.raises(ValueError, match=r"one number.*categories="):
        load(sections)
    assert load(sections, categories="y").y.tolist() == ["1.1", "1.10", "1.2"]


@given(st.text("°±µ€ÉéÄößã양품Ж", min_size=1, max_size=5), st.integers(1, 50))
def test_utf8_is_never_taken_for_another_encoding(word, repeats):
    table = load(f"{word},y\n" + f"1.5,{word}\n2,b\n" * repeats)
    assert (table.feature_names, set(table.y)) == ([word], {word, "b"})


def test_a_named_encoding_settles_what_the_bytes_leave_open():
    text = "T °C,y\n1,a\n2,b\n"
    assert "another encoding" in repr(load_table(text.encode("cp1252"), "y"))
    assert load_table(text.encode("cp1252"), "y", encoding="cp1252").feature_names == ["T °C"]
    assert load_table(CLEAN.encode("utf-16-le"), "판정", encoding="utf-16-le").y.tolist() == Y


def test_rows_may_drop_their_empty_last_cells():
    table = load("x,y,remark\n1,a\n2,b\n3,a,late\n4,b\n5,a,,\n")
    assert table.X.tolist() == [[1], [2], [3], [4], [5]]
