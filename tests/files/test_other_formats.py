"""Excel, ARFF and .mat data."""

from datetime import datetime

import numpy as np
import openpyxl
import pytest
import scipy.io

from pathtree import InputError, load, read_data

from .test_delimited import CLEAN, content


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            page = book.create_sheet(name)
            for row in rows:
                page.append(row)
        book.save(tmp_path / "data.xlsx")
        return tmp_path / "data.xlsx"

    return save


def test_a_workbook_with_a_title_a_margin_and_notes(workbook, tmp_path):
    def typed(town, size, is_open, since, label):
        return [
            None,
            town,
            None if size == "?" else float(size),
            is_open == "TRUE",
            datetime.fromisoformat(since),
            label,
        ]

    header, *lines = (line.split(",") for line in CLEAN.split())
    path = workbook(notes=[["Read me"]], data=[[None, "Shops"], [], [None, *header], *(typed(*line) for line in lines)])
    (tmp_path / "clean.csv").write_text(CLEAN, "utf-8")
    with pytest.warns(UserWarning, match="data.xlsx: skipped 1 title row.$"):
        assert content(read_data(path)) == content(read_data(tmp_path / "clean.csv"))


def test_a_percentage_is_a_fraction(workbook):
    path = workbook(data=[["x", "y"], [0.07, "a"], [1, "b"]])
    book = openpyxl.load_workbook(path)
    book.active["A2"].number_format = book.active["A3"].number_format = "0%"
    book.save(path)
    assert read_data(path).values[0].tolist() == [0.07, 1]


def test_what_a_workbook_leaves_open(workbook):
    table = [["x", "y"], [1.234, "a"], [2, "b"]]
    with pytest.raises(InputError, match="'train', 'test'.*--sheet"):
        read_data(workbook(train=table, test=table[:2]))
    assert read_data(workbook(train=table, test=table[:2]), sheet="TEST").values[0].tolist() == [1.234]
    with pytest.raises(InputError, match="Row 4, column 1 is a formula"):
        read_data(workbook(data=[*table, ["=1+1", "a"]]))
    with pytest.raises(InputError, match="Row 5, column 'x': '#DIV/0!'"):
        read_data(workbook(data=[*table, [], ["#DIV/0!", "a"]]))


ARFF = """% a comment
@RELATION 'odd things'
@attribute 'the kind'\t{p,  q , 'r s' }
@attribute grade integer [1,10] % out of ten
@attribute seen date "yyyy-MM-dd"
@attribute note string
@attribute class {yes,no}

@data
p, 1.5, 1970-01-02, 'it\\'s 5%', no
'r s',?,?,"x,y",yes % the last but one
q,10,1970-01-03,?,no
"""


def test_arff_is_read_as_weka_reads_it(tmp_path):
    (tmp_path / "data.arff").write_text(ARFF)
    data = read_data(tmp_path / "data.arff")
    assert data.names == ["the kind", "grade", "seen", "note"]
    assert content(data) == (
        [("categorical", ("p", "q", "r s")), ("numeric", ()), ("date", ()), ("categorical", ("it's 5%", "x,y"))],
        [[0, 2, 1], [1.5, -99, 10], [86400, -99, 172800], [0, 1, -1]],
        ("yes", "no"),
        [1, 0, 1],
    )


def test_sparse_arff(tmp_path):
    (tmp_path / "data.arff").write_text("@relation r\n@attribute a real\n@attribute c {u,v}\n@data\n{0 2}\n{1 v}\n")
    assert content(read_data(tmp_path / "data.arff"))[1:] == ([[2, 0]], ("u", "v"), [0, 1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("q,10", "z,10", "line 12"), ("q,10", "q,ten", "line 12"), (",?,no", "", "line 12"), ("01-03", "31-03", "Row 12")],
)
def test_damaged_arff_names_the_line(tmp_path, old, new, message):
    (tmp_path / "data.arff").write_text(ARFF.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_data(tmp_path / "data.arff")


MATRIX, LABELS = np.array([[1.0, 5, 2], [2, 6, 2]]), np.array([[True], [False]])


@pytest.mark.parametrize(
    ("variables", "names"),
    [
        ({"ds": MATRIX, "labels": LABELS, "numerical_cols": [2]}, ()),
        ({"X_train": MATRIX, "y_train": LABELS.T, "X_type": [1, 2, 1], "other": {"a": 1j}}, ()),
        ({"A": MATRIX, "b": LABELS, "kinds": [1, 2, 1]}, "A,b,kinds"),
    ],
)
def test_a_workspace_under_either_programs_names_or_ones_own(tmp_path, variables, names):
    scipy.io.savemat(tmp_path / "data.mat", variables)
    data = read_data(tmp_path / "data.mat", variables=names)
    assert [column.categories for column in data.columns] == [(1, 2), (), (2,)]
    assert (data.classes, data.labels.tolist()) == ((0, 1), [1, 0])


def test_a_workspace_with_other_names_lists_them(tmp_path):
    scipy.io.savemat(tmp_path / "data.mat", {"A": MATRIX, "b": np.array(["yes", "no"], object), "c": LABELS})
    with pytest.raises(InputError, match="'A', 'b'.*--variables"):
        read_data(tmp_path / "data.mat")
    assert read_data(tmp_path / "data.mat", variables=["A", "b"]).classes == ("no", "yes")


@pytest.mark.parametrize(
    "opening", [b"# Created by Octave 7.3.0\n# name: ds\n", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"]
)
@pytest.mark.parametrize("reader", [read_data, load])
def test_other_mat_formats_say_how_to_save(tmp_path, opening, reader):
    (tmp_path / "data.mat").write_bytes(opening + bytes(500))
    with pytest.raises(InputError, match="save -v7"):
        reader(tmp_path / "data.mat")


@pytest.mark.parametrize(("kinds", "numerical"), [([1, 2], [0, 1]), ([1, 2, 3], [0, 1, 2]), ([2, 2, 1], [0, 1])])
def test_a_third_variable_lists_columns_unless_it_has_a_type_for_each(tmp_path, kinds, numerical):
    scipy.io.savemat(tmp_path / "data.mat", {"A": MATRIX, "b": LABELS, "k": kinds})
    columns = read_data(tmp_path / "data.mat", variables="A,b,k").columns
    assert [index for index, column in enumerate(columns) if column.kind == "numeric"] == numerical
