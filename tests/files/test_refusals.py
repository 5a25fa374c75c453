"""Files and reading options that cannot be used, and what is said of each."""

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from pathtree import InputError, load, read_data

MATRIX, LABELS = np.array([[1.0, 5, 1], [2, 6, 1], [1, 7, 2], [2, 8, 2]]), np.array([0.0, 1, 0, 1])


def refusal(read, *arguments, **options):
    with pytest.raises(InputError) as error:
        read(*arguments, **options)
    return str(error.value)


@pytest.fixture
def workspace(tmp_path):
    def saved(**variables):
        savemat(tmp_path / "data.mat", variables)
        return tmp_path / "data.mat"

    return saved


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decimal": ";"}, "decimal must be '.' or ',', not ';'."),
        ({"dates": "ydm"}, "dates must be 'dmy', 'mdy' or 'ymd', not 'ydm'."),
        ({"delimiter": '"'}, "delimiter must be one character, not '\"'."),
    ],
)
def test_options(tmp_path, options, message):
    (tmp_path / "data.csv").write_text("x,y\n1,a\n2,b\n")
    assert refusal(read_data, tmp_path / "data.csv", **options).endswith(message)


@pytest.mark.parametrize(
    "text", ["<!DOCTYPE html>\n<p>", "<?xml ?>\n<a/>", "<html>\n<p>", '{"x": [1, 2]}', '{\n"x": 1}']
)
def test_json_and_web_pages_are_not_tables(tmp_path, text):
    (tmp_path / "data.csv").write_text(text)
    message = refusal(read_data, tmp_path / "data.csv")
    assert message.endswith("This is JSON or a web page, not a table of data. Use CSV, .xlsx, ARFF or .mat.")


def test_a_repeated_value_in_an_arff_declaration(tmp_path):
    (tmp_path / "data.arff").write_text("@relation r\n@attribute x {a,a}\n@attribute y {p,q}\n@data\na,p\n")
    assert refusal(read_data, tmp_path / "data.arff").endswith("Attribute 'x' declares an empty or repeated value.")


def test_an_absent_sheet_and_the_limit_on_cells(tmp_path, monkeypatch):
    book, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    for row in [["x", "y"], [1, "a"], [2, "b"]]:
        book.active.append(row)
    book.save(path)
    assert "There is no sheet 'marks'. Give --sheet with one of: " in refusal(read_data, path, sheet="marks")
    monkeypatch.setattr("pathtree.files.xlsx.MOST_CELLS", 5)
    assert refusal(read_data, path).endswith("The sheet has more than 5 cells, which is the limit. Save it as CSV.")


@pytest.mark.parametrize(
    ("variables", "names", "message"),
    [
        ({"A": MATRIX}, "A,b,c,d", "at most three names: the matrix, the labels and the numerical columns."),
        ({"A": "text", "b": LABELS}, "A,b", "The variable 'A' is not a matrix of numbers."),
        ({"A": np.zeros((4, 2, 2)), "b": LABELS}, "A,b", "The variable 'A' is not a matrix of numbers."),
        ({"A": MATRIX, "b": LABELS[:3]}, "A,b", "A has 4 rows, but b has 3 labels."),
        ({"A": MATRIX, "b": np.eye(2)}, "A,b", "The variable 'b' must be a vector of labels, but its shape is (2, 2)."),
        (
            {"A": MATRIX, "b": LABELS.astype(object)},
            "A,b",
            "The variable 'b' must hold numbers or a text for each row.",
        ),
        (
            {"A": MATRIX[:, :2], "b": LABELS, "k": [1, 2]},
            "A,b,k",
            "'k' may list columns or their types. Name it numerical_cols or X_type in the file.",
        ),
        (
            {"ds": MATRIX, "labels": LABELS, "X_train": MATRIX, "y_train": 1 - LABELS},
            (),
            "Both ds and X_train are here, and differ. Choose with --variables MATRIX,LABELS[,KINDS].",
        ),
        ({"A": MATRIX, "b": LABELS, "c": LABELS}, (), "Name the data with --variables MATRIX,LABELS[,KINDS]."),
    ],
)
def test_workspaces_of_data(workspace, variables, names, message):
    assert refusal(read_data, workspace(**variables), variables=names).endswith(message)


def test_a_workspace_whose_fv_is_no_struct(workspace):
    path = workspace(fv=MATRIX, c=LABELS, numerical_cols=[], thresholds=[])
    assert refusal(load, path).endswith("fv is not a struct array with the fields f and v.")


def test_the_limit_on_nesting(workspace, monkeypatch):
    cell = np.zeros(1)
    for _ in range(4):
        cell, inner = np.empty(1, object), cell
        cell[0] = inner
    monkeypatch.setattr("pathtree.files.mat_file.MOST_NESTING", 2)
    assert "is nested more than 2 deep, which is the limit" in refusal(load, workspace(tree=cell, X_type=[1]))


def test_a_matrix_with_more_numbers_than_its_shape_is_damaged(workspace):
    path = workspace(ds=MATRIX, labels=LABELS)
    shape = np.array([5, 8, 4, 3], "<i4").tobytes()
    path.write_bytes(path.read_bytes().replace(shape, np.array([5, 8, 4, 2], "<i4").tobytes()))
    assert "The variable 'ds' is damaged" in refusal(read_data, path)
