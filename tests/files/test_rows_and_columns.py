"""No row vanishes, no silly tree is grown by default, and ordinary input is not refused."""

import warnings

import numpy as np
import openpyxl
import pytest
import scipy.io

import pathtree
from pathtree import InputError, read_data

from .conftest import INPUTS

SALES = "firm,sales,rate,y\nAcme,5,0.333,p\nBolt,6,0.333,q\nAcme,?,0.333,p\n"


@pytest.mark.parametrize("last", ["Total,11,,", "Grand total:,11,1.0,3", "SUM,,0.999,"])
def test_a_last_row_that_is_called_a_total_and_adds_up_is_skipped_with_a_warning(shell, last):
    with pytest.warns(UserWarning, match="^t.csv: left out the last row, of totals.$"):
        assert len(read_data(shell.write(SALES + last))) == 3


@pytest.mark.parametrize("last", ["Total,12,1.0,q", "Total,11,1.0,q", "Total,,0.5,q", "All,11,1.0,", "Acme,11,1.0,sum"])
def test_any_other_whole_last_row_is_data(shell, last):
    text = SALES.replace("?", "") + last
    assert len(read_data(shell.write(text))) == 4


def test_a_row_that_is_called_sum_is_data(shell):
    assert len(read_data(INPUTS / "last-row-sum.csv")) == 5


@pytest.mark.parametrize("last", ["Total,12,,", "Total,11,1.1,", "Total,,,"])
def test_a_total_that_does_not_add_up_and_has_holes_stops(shell, last):
    with pytest.raises(InputError, match="Row 5 is called 'Total' but does not add up"):
        read_data(shell.write(SALES + last))


def test_python_is_warned_of_whatever_is_skipped_and_of_nothing_else(shell):
    with pytest.warns(UserWarning) as caught:
        read_data(shell.write("Title\n,x,y\nr1,1,a\n,,\nr2,2,b\n"))
    assert [str(warning.message) for warning in caught] == [
        "t.csv: skipped 1 title row; left out an unnamed first column of row names; skipped 1 empty row."
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert read_data(INPUTS / "noheader-train.csv").name == "noheader-train.csv"


def test_a_hole_in_a_lone_column_gets_an_answer(shell):
    shell.fit(shell.write("x,y\n1,a\n2,a\n9,b\n"))
    assert shell.predict("one-column-hole.csv") == ["b", "a", "a"]
    assert shell.predict(shell.write('""\n9\n""\n')) == ["a", "b", "a"]
    assert shell.predict(shell.write("\nx\n9\n1\n\n\n")) == ["b", "a"]
    assert shell.predict(shell.write("x\n")) == []


@pytest.mark.parametrize(
    ("text", "row"),
    [("x\n9\n\n1\n", 3), ("x\n\n9\n", 2), ("x\n" + "9.25\n" * 50_000 + "\n1", 50_002)],
    ids=["within", "first", "late"],
)
def test_an_empty_row_in_a_lone_column_may_be_a_hole(shell, text, row):
    shell.fit(shell.write("x,y\n1,a\n9,b\n"))
    assert f"Row {row} is empty. Write ?" in shell.error(f"predict m.json {shell.write(text)}")


def test_an_empty_row_in_a_lone_column_of_a_workbook(shell):
    shell.fit(shell.write("x,y\n1,a\n9,b\n"))
    book = openpyxl.Workbook()
    for cell in ["x", 9, None, 1]:
        book.active.append([cell])
    book.save("t.xlsx")
    assert "Row 3 is empty" in shell.error("predict m.json t.xlsx")


@pytest.mark.parametrize("name", ["data-same-line.arff", "tabs.arff", "trailing-comma.arff"])
def test_arff_that_weka_reads(name):
    data = read_data(INPUTS / name)
    assert (np.array(data.values).tolist(), data.labels.tolist()) == ([[1, 2], [0, 1]], [0, 1])


def test_arff_weights_are_named(shell):
    assert shell.error("fit weights.arff").endswith("Line 6 ends in an instance weight, and weights are not supported.")
    sparse = "@relation r\n@attribute a real\n@attribute c {u,v}\n@data\n{0 2}, {0.5}\n"
    assert "Line 5 ends in an instance weight" in shell.error("fit " + shell.write(sparse, "t.arff"))


def test_an_id_column_is_left_out(shell):
    assert shell.fit("id-column.csv") == ["Sky = clear -> yes", "Sky = rain -> no"]
    assert "left out 'Visit', in which no value repeats (--categorical keeps such a column)" in shell.notes
    assert len(shell.predict("id-column.csv")) == len(shell.fit("id-column.csv --categorical Visit")) == 12
    assert "Visit" not in shell("reproduce id-column.csv")
    assert "may or may not count 'Visit'" in shell.error("reproduce id-column.csv --numerical-cols 2")
    shell("reproduce id-column.csv --numerical-cols none")


@pytest.mark.filterwarnings("ignore:.*no value repeats")
@pytest.mark.parametrize(
    ("ids", "others", "names"),
    [
        ("abcdefghij", "k,", ["k"]),
        ("abcdefghi?", "k,", ["k"]),
        ("abcdefghi", "k,", ["id", "k"]),
        ("abcdefghia", "k,", ["id", "k"]),
        ("abcdefghi??", "k,", ["id", "k"]),
        ("0123456789", "k,", ["id", "k"]),
        ("abcdefghij", "", ["id"]),
    ],
)
def test_what_counts_as_an_id(shell, ids, others, names):
    text = f"id,{others}y\n" + "".join(f"{name},{others and '1,'}p\n" for name in ids)
    assert read_data(shell.write(text)).names == names


def test_a_last_column_that_is_hardly_one_of_classes_stops(shell):
    assert shell.error("fit label-first.data") == (
        "label-first.data: The last column, 'x2', has 30 values in 30 rows, so it is hardly a column of classes. "
        "Name the column of labels with --target."
    )
    assert len(shell.fit("label-first.data --target 0")) > 1 and len(shell.fit("label-first.data --target 2")) > 1


@pytest.mark.parametrize(("rows", "classes", "stops"), [(20, 11, True), (20, 10, False), (19, 19, False)])
def test_where_the_doubt_of_a_target_begins(shell, rows, classes, stops):
    name = shell.write("x,y\n" + "".join(f"{row},{row % classes}\n" for row in range(rows)))
    assert "--target" in shell.error(f"fit {name}") if stops else len(read_data(name).classes) == classes


def test_the_note_says_which_column_was_taken(shell):
    shell.fit("noheader-train.csv")
    assert shell.notes == (
        "pathtree: read noheader-train.csv: 6 rows; 2 numeric (x0, x1); "
        "target 'x2', the last column (2 classes); no header\n"
    )


def test_all_the_columns_that_one_flag_settles_are_named_at_once(shell):
    assert shell.error("fit top-code.csv") == (
        "top-code.csv: Row 5, column 'rooms': '4plus' is not a number. Row 6, column 'guests': 'many' is not a number. "
        "Correct the data, or give --categorical rooms,guests to read it as categories."
    )
    assert shell.fit("top-code.csv --categorical rooms,guests") == shell.fit("top-code.csv --categorical all")
    name = shell.write('the sky,"a,b",y\nRed,Up,p\nred,up,q\n')
    assert "Give --merge-case 'the sky,1' if" in shell.error(f"fit {name} --header")
    assert read_data(name, header=True, merge_case="the sky,1").columns[1].categories == ("Up",)


def test_a_column_may_be_called_all(shell):
    data = read_data(shell.write("all,x,y\n1,2,p\n3,4,q\n"), categorical="all")
    assert [column.kind for column in data.columns] == ["categorical", "numeric"]


def test_a_name_in_a_message_is_the_name_that_flags_take(shell):
    assert shell.error("reproduce numbering.data").startswith("Data row 2 has no value for 'x2'.")
    shell("reproduce numbering.data --ignore x2 -o m.json")
    assert [column.name for column in pathtree.load("m.json").columns] == ["x1", "x3"]
    assert "2 categorical (x1, x3); target 'x4'" in shell.notes
    assert "'x2'" in shell.error("explain numbering.data --algorithm tree_fit")
    shell("reproduce label-first-id-last.data --target x1 --ignore x3 -o m.json")
    assert [column.name for column in pathtree.load("m.json").columns] == ["x1", "x2"]


def test_octave_overstates_the_size_of_a_short_matrix_of_characters():
    assert len(read_data(INPUTS / "short-char-matrix.mat")) == 8
    assert len(pathtree.load(INPUTS / "short-char-matrix.mat")) == 4


def test_the_only_matrix_and_its_vector_need_no_names(shell):
    assert shell.fit("xy.mat") == ["x0 <= 0 -> 1", "x0 > 0 -> 2"] and "variables x, y" in shell.notes
    scipy.io.savemat("t.mat", {"rows": np.eye(2), "count": 2})
    assert shell.predict("t.mat") == ["2", "1"] and "--variables" in shell.error("fit t.mat")
    scipy.io.savemat("t.mat", {"a": np.eye(2), "b": np.eye(2), "y": [0, 1]})
    assert "--variables" in shell.error("fit t.mat")


@pytest.mark.parametrize("text", ["A survey\nday\n2000-10-23\n", "day\n23 Oct 2000\n"])
def test_a_lone_column_under_a_title_or_with_spaces(shell, text):
    shell.fit(shell.write("day,y\n2000-10-22,a\n2000-10-23,b\n"))
    assert shell.predict(shell.write(text)) == ["b"]


@pytest.mark.parametrize("text", ["x\ty\n1.234\ta\n5.678\tb\n", "x,y\n1.234,a\n5,b\n"])
def test_where_a_point_is_assumed(shell, text):
    assert shell.fit(shell.write(text)) == ["x <= 1.234 -> a", "x > 1.234 -> b"]


def test_a_lone_row_of_numbers_is_data(shell):
    shell.fit("noheader-train.csv")
    assert shell.predict(shell.write("9,1\n")) == ["1"]
