"""Every container gives the same Dataset, and each column keeps its kind."""

import sqlite3
from collections import namedtuple
from datetime import date, datetime, time, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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
        pa.table(COLUMNS),
        pa.concat_tables([pa.table(COLUMNS)[:1], pa.table(COLUMNS)[1:]]),
        pa.record_batch(COLUMNS),
        pa.table(COLUMNS).to_pandas(types_mapper=pd.ArrowDtype),
        [namedtuple("Row", COLUMNS)(*row) for row in ROWS],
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


def database_rows(frame):
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    frame.to_sql("t", connection)
    return connection.execute("select * from t").fetchall()


@pytest.mark.parametrize(
    "container",
    [
        pa.table,
        lambda frame: list(frame.itertuples()),
        lambda frame: [row for _, row in frame.iterrows()],
        lambda frame: list(frame.to_records()),
        lambda frame: frame.rename(columns=str.upper),
        database_rows,
    ],
)
def test_whatever_has_names_is_matched_by_name(container):
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "b": [4, 3, 2, 1]})
    table = fit(frame, list("xxyy"))
    assert table.predict(container(frame[["b", "a"]])).tolist() == list("xxyy")
    assert table.predict(namedtuple("Row", "b a")(1, 4)).tolist() == ["y"]


@pytest.mark.parametrize(
    "column",
    [
        [timedelta(0), None, timedelta(minutes=90)],
        [time(0), None, time(1, 30)],
        [np.timedelta64(0, "ns"), None, np.timedelta64(5400 * 10**9, "ns")],
        pd.Series(pd.to_timedelta(["0s", None, "90min"])),
        pd.Series([timedelta(0), None, timedelta(minutes=90)], dtype="duration[s][pyarrow]"),
        pd.Series([0, np.nan, 5400], dtype="Sparse[float]"),
        pl.Series([time(0), None, time(1, 30)]),
        pl.Series([timedelta(0), None, timedelta(minutes=90)]),
        pl.Series([0, None, 5400], dtype=pl.Int128),
        pa.array([0, None, 5400], pa.duration("s")),
        pa.array([0, None, 5400], pa.time32("s")),
    ],
)
def test_times_durations_and_rare_types_are_numbers(column):
    data = as_dataset({"a": column}, [0, 1, 1])
    np.testing.assert_array_equal(data.values, [[0, np.nan, 5400]])


def test_sparse_integers_and_arrow_dictionaries():
    data = as_dataset({"a": pd.Series([0, 3], dtype="Sparse[int]"), "b": pa.array([7, 5]).dictionary_encode()}, [0, 1])
    assert (data.values[0].tolist(), data.columns[1].categories) == ([0, 3], (7, 5))


HUGE = [2**53, 2**53 + 1]


@pytest.mark.parametrize(
    "column", [HUGE, np.array(HUGE), -np.array(HUGE), pl.Series(HUGE), [*HUGE, 0.5], pa.array(HUGE)]
)
def test_integers_that_a_float_would_merge_are_refused(column):
    with pytest.raises(InputError, match="9007199254740993, which are too long"):
        as_dataset({"a": column}, range(len(column)))


@pytest.mark.parametrize("container", [list, pl.Series, pa.array, lambda values: pd.Series(values, dtype="Int64")])
def test_such_integers_with_holes_are_kept_apart_as_categories(container):
    X = {"a": container([*HUGE, None])}
    assert fit(X, [0, 1, 0], "id3").predict(X).tolist()[:2] == [0, 1]
    assert as_dataset({"a": container(HUGE)}, [0, 1], categorical="all").columns[0].categories == tuple(HUGE)


@pytest.mark.parametrize(
    "column",
    [np.float32([0.1, np.nan]), pd.Series([0.1, None], dtype="Float32"), pl.Series([0.1, None], dtype=pl.Float32)],
)
def test_float32_stays_float32_and_its_categories_are_short_decimals(column):
    assert as_dataset({"a": column}, [0, 1]).values[0].dtype == np.float32
    assert as_dataset({"a": column}, [0, 1], categorical="a").columns[0].categories == (0.1,)


def test_a_dataset_is_taken_as_it_is_and_a_part_of_it_forgets_absent_categories():
    data = as_dataset({"a": list("pqr"), "b": pd.Categorical(list("pqr"))}, [0, 1, 2])
    assert as_dataset(data) is data
    part = data.take(np.array([2, 0]))
    assert [column.categories for column in part.columns] == [("p", "r"), ("p", "q", "r")]
    assert (np.array(part.values).tolist(), part.labels.tolist(), part.classes) == ([[1, 0], [2, 0]], [2, 0], (0, 1, 2))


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
        ([{"a": 1}, [2]], [0, 1], "Some rows name their values"),
        ([pd.Series([1, 2], ["a", "a"])], [0], "Two columns"),
        ([[[1]], [[2]]], [0, 1], "container"),
        (np.zeros((2, 2, 2)), [0, 1], "shape"),
        ("data.csv", [0], "not str"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], "Two columns"),
    ],
)
def test_bad_input_names_the_cause(X, y, message):
    with pytest.raises(InputError, match=message):
        fit(X, y)
