"""Every container gives the same Dataset, and each column keeps its kind."""

from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pathtree import InputError, fit
from pathtree.data.dataset import as_dataset

COLUMNS = {
    "text": ["b", None, "a", "b"],
    "flag": [True, False, None, True],
    "count": [3, None, 1, 2],
    "size": [0.5, 1.5, None, 2.5],
    "day": [date(2024, 1, 2), None, date(2023, 5, 6), date(2024, 1, 1)],
}
LABELS = [0, 1, 1, 0]
ROWS = [list(row) for row in zip(*COLUMNS.values())]
NULLABLE = {"text": "string", "flag": "boolean", "count": "Int64", "size": "Float64", "day": "datetime64[s]"}


@pytest.mark.parametrize(
    "X",
    [
        ROWS,
        np.array(ROWS, object),
        COLUMNS,
        [dict(zip(COLUMNS, row)) for row in ROWS],
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS, dtype=object),
        pd.DataFrame(COLUMNS).astype(NULLABLE),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).with_columns(pl.col("text").cast(pl.Categorical), pl.col("day").cast(pl.Datetime("ns"))),
    ],
    ids=lambda X: type(X).__module__,
)
def test_each_column_keeps_its_kind(X):
    data = as_dataset(X, LABELS)
    assert [column.kind for column in data.columns] == ["categorical", "categorical", "numeric", "numeric", "date"]
    assert [column.categories for column in data.columns[:2]] == [("a", "b"), (False, True)]
    days = [np.nan if day is None else (day - date(1970, 1, 1)).days * 86400 for day in COLUMNS["day"]]
    expected = [[1, -1, 0, 1], [1, 0, -1, 1], [3, np.nan, 1, 2], [0.5, 1.5, np.nan, 2.5], days]
    np.testing.assert_array_equal(data.values, expected)
    table = fit(ROWS, LABELS, "id3")
    np.testing.assert_array_equal(table.predict_proba(X), table.predict_proba(ROWS))


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"size": pd.Categorical(["s", "l"], ["s", "m", "l"])}),
        pl.DataFrame({"size": pl.Series(["s", "l"], dtype=pl.Enum(["s", "m", "l"]))}),
    ],
)
def test_declared_categories_keep_their_order(X):
    assert fit(X, [0, 1], "id3").columns[0].categories == ("s", "m", "l")


def test_numbers_in_a_categorical_dtype_or_named_as_such_are_categories():
    frame = pd.DataFrame({"a": pd.Categorical([5, 7]), "b": [5, 7], "c": [5.0, 7.0]})
    assert [c.categories for c in as_dataset(frame, [0, 1], categorical=["c"]).columns] == [(5, 7), (), (5, 7)]


def test_frames_match_by_name_and_arrays_by_position():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    table = fit(frame, list("xxyy"))
    assert table.predict(frame[["b", "a"]].assign(extra="?")).tolist() == list("xxyy")
    assert table.predict(frame[["b", "a"]].to_numpy()).tolist() == list("yyxx")
    assert [table.predict(row).item() for row in (frame.iloc[3], {"b": 0, "a": 4}, [4, 0])] == ["y"] * 3
    with pytest.raises(InputError, match="no column 'a'"):
        table.predict(frame[["b"]])


def test_pandas_default_labels_match_by_label():
    frame = pd.DataFrame([[1, 1], [2, 1], [8, 1], [9, 1]])
    assert fit(frame, list("aabb")).predict(frame[[1, 0]]).tolist() == list("aabb")


def test_time_zones_are_compared_as_instants():
    moments = pd.Series(pd.to_datetime(["2024-01-01 10:00", "2024-01-01 12:00"])).dt.tz_localize("Europe/Rome")
    table = fit(moments.to_frame("at"), [0, 1], "id3")
    assert str(table.paths[0]) == "at <= 2024-01-01 09:00:00 -> 0"
    assert table.predict([datetime(2024, 1, 1, 9), "2024-01-01 09:00:01"]).tolist() == [0, 1]


def test_masked_cells_and_integer_labels_with_holes():
    data = as_dataset(np.ma.masked_equal([[1.0], [9.0], [2.0]], 9), pd.array([0, None, 1], "Int64"))
    assert np.isnan(data.values[0][1]) and data.labels.tolist() == [0, -1, 1]
    assert [type(label) for label in data.classes] == [int, int]


def test_the_input_is_never_changed():
    X = np.random.default_rng(0).normal(size=(50, 2))
    X[::7, 0] = np.nan
    X.flags.writeable = False
    assert fit(X, X[:, 1] > 0).predict(X).tolist() == (X[:, 1] > 0).tolist()


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [2], ["ca. 85"]], [0, 1, 1], r"'x0' holds numbers, but row 2 \(from 0\) holds 'ca. 85'"),
        ([[1, 2], [3]], [0, 1], "Row 1"),
        ([[1], [2]], [0], "2 rows, but y has 1"),
        ([[1], [2]], [[0, 1], [1, 0]], "2 columns"),
        ([[1], [2]], None, "No labels"),
        ([], [], "empty"),
        ([[[1]], [[2]]], [0, 1], "container"),
        (np.zeros((2, 2, 2)), [0, 1], "shape"),
        ("data.csv", [0], "not str"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "Two columns"),
    ],
)
def test_bad_input_names_the_cause(X, y, message):
    with pytest.raises(InputError, match=message):
        fit(X, y)
