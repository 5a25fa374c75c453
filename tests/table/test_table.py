import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given

from pathtree import Column, Condition, InputError, Path, PathTable, fit
from pathtree.table import predictor, route

from ..generators import random_rows, tables


def holds(condition, value):
    if value is None:
        return True
    if condition.operator == "in":
        return value in condition.value
    return {"=": value.__eq__, "<=": value.__le__, ">": value.__gt__}[condition.operator](condition.value)


@given(tables())
def test_matches_are_the_paths_whose_conditions_hold(drawn):
    table, rows = drawn
    for row, matches, label in zip(rows, table.match(rows), table.predict(rows), strict=True):
        fitting = [
            i for i, path in enumerate(table.paths) if all(holds(c, row[int(c.column[1:])]) for c in path.conditions)
        ]
        assert sorted(match.path for match in matches if not match.fallback) == fitting
        assert sum(match.weight for match in matches) == pytest.approx(1)
        assert len(matches) > 1 or matches[0].label == label


@given(tables())
def test_paths_and_nested_form_give_the_table_back(drawn):
    table, _ = drawn
    details = {"named": False, "algorithm": table.algorithm}
    assert PathTable.from_paths(table.paths[::-1], table.columns, table.classes, **details) == table
    assert PathTable.from_nested(table.to_nested(), table.columns, table.classes, **details) == table


@given(tables())
def test_one_row_at_a_time_equals_all_at_once(drawn):
    table, rows = drawn
    np.testing.assert_allclose([table.predict_proba([row])[0] for row in rows], table.predict_proba(rows), atol=1e-12)
    assert [table.predict([row])[0] for row in rows] == table.predict(rows).tolist()


@pytest.fixture(scope="module")
def numeric():
    X, y = random_rows(np.random.default_rng(0), "ffif", 3000, 3, holes=0.1)
    X = np.array(X, float)
    return fit(X, y), X


def test_blocks_layouts_and_threads_do_not_matter(numeric, monkeypatch):
    table, X = numeric
    X = np.vstack((X, np.nan_to_num(X), X[np.isnan(X).any(axis=1)])).astype(np.float32)
    expected = table.predict_proba(X)
    monkeypatch.setattr(predictor, "_BLOCK_ROWS", 700)
    monkeypatch.setattr(route, "MOST_PIECES", 10_000)
    monkeypatch.setattr("pathtree.threads._WORTH_THREADS", 0)
    for layout in (X, np.asfortranarray(X), np.repeat(X, 2, axis=0)[::2], X.astype(">f4")):
        np.testing.assert_allclose(table.predict_proba(layout), expected, atol=1e-12)
        assert np.array_equal(
            table.predict(layout), np.argmax(expected > expected.max(axis=1, keepdims=True) - 1e-6, axis=1)
        )


def test_one_table_serves_several_threads_and_survives_pickling(numeric):
    table, X = numeric
    expected = table.predict_proba(X)
    table.predict(np.zeros((1, 4)))
    fresh = pickle.loads(pickle.dumps(table))
    assert fresh == table and hash(fresh) == hash(table)
    with ThreadPoolExecutor(8) as pool:
        assert all(np.array_equal(proba, expected) for proba in pool.map(fresh.predict_proba, [X] * 32))


def test_a_table_is_immutable_and_holds_no_rows():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    table = fit(X, X[:, 0] > 0)
    assert len(pickle.dumps(table)) < 2000
    with pytest.raises(dataclasses.FrozenInstanceError):
        table.classes = ()
    with pytest.raises(ValueError, match="read-only"):
        table.tree.threshold[0] = 1


def test_no_rows_give_no_answers(numeric):
    table, _ = numeric
    assert table.predict([]).shape == (0,) and table.predict_proba(np.zeros((0, 4))).shape == (0, 3)
    assert table.match([]) == []


def test_the_wrong_kind_or_width_is_refused(numeric):
    with pytest.raises(InputError, match="4 columns, but the data has 3"):
        numeric[0].predict([[1, 2, 3]])
    with pytest.raises(InputError, match="is numeric, but row 0"):
        numeric[0].predict([["high"] * 4])


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ([("a", "<=", 1)], "overlaps"),
        ([("a", ">", 2)], "same thing"),
        ([("a", "<=", 1), ("b", "=", "p")], "same thing"),
        ([("a", ">", 1), ("b", "=", "z")], "not a category"),
        ([("a", "=", 1)], "cannot be tested"),
        ([("c", ">", 1)], "no column"),
    ],
)
def test_paths_must_form_a_tree(second, message):
    paths = [Path(tuple(Condition(*step) for step in steps), 0) for steps in ([("a", "<=", 1)], second)]
    with pytest.raises(InputError, match=f"Path 2.*{message}"):
        PathTable.from_paths(paths, [Column("a"), Column("b", "categorical", ("p",))], [0])
