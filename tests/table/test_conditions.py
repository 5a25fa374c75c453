"""Sets of categories, strict cuts, and tables that were written by hand."""

import operator
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathtree import Column, Condition, Fork, InputError, Leaf, Path, PathTable, fit
from pathtree.table.paths import merged
from pathtree.table.tree import Tree

COLUMNS = Column("n"), Column("c", "categorical", tuple("pqrst"))
COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def table_of(*paths, **details):
    built = [Path(tuple(Condition(*test) for test in tests), *outcome) for tests, *outcome in paths]
    return PathTable.from_paths(built, COLUMNS, ("a", "b", "c"), **details)


@pytest.mark.parametrize("dtype", [float, np.float32])
@pytest.mark.parametrize(("low", "high", "on_it"), [("<", ">=", "b"), ("<=", ">", "a")])
def test_a_value_on_the_threshold(low, high, on_it, dtype):
    table, t = table_of(([("n", low, 0.7)], "a"), ([("n", high, 0.7)], "b")), dtype(0.7)
    values = np.array([np.nextafter(t, dtype(0)), t, np.nextafter(t, dtype(1))])
    assert table.predict({"n": values, "c": ["p"] * 3}).tolist() == ["a", on_it, "b"]
    assert [str(path) for path in table.paths] == [f"n {low} 0.7 -> a", f"n {high} 0.7 -> b"]


def test_a_threshold_too_large_for_float32_still_has_infinity_above_it():
    table = fit([1e300, np.inf], ["a", "b"], "id3")
    assert table.predict(np.float32([3e38, np.inf])).tolist() == ["a", "b"]


def test_a_set_and_a_column_that_is_tested_again():
    table = table_of(
        ([("c", "in", ["t", "p", "r"]), ("c", "in", ("r", "s", "t"))], "a", (3, 0, 0)),
        ([("c", "in", {"p", "r", "t"}), ("c", "in", ("p",))], "b", (0, 1, 0)),
        ([("c", "=", "q")], "c", (0, 0, 2)),
    )
    assert [str(path) for path in table.paths] == ["c = p -> b", "c in {r, t} -> a", "c = q -> c"]
    assert table.paths[0].conditions == (Condition("c", "in", ("p", "r", "t")), Condition("c", "=", "p"))
    rows = [[0, value] for value in [*"pqrst", "new", None]]
    assert table.predict(rows).tolist() == list("bcaaaaa")
    assert [found[0].fallback for found in table.match(rows)] == [False, False, False, True, False, True, False]
    assert table.predict_proba(rows[-1:])[0] == pytest.approx([3 / 6, 1 / 6, 2 / 6])
    assert PathTable.from_nested(table.to_nested(), COLUMNS, table.classes) == table


@given(st.lists(st.tuples(st.sampled_from(list(COMPARE)), st.integers(0, 3)), min_size=1, max_size=5))
def test_merged_bounds_allow_what_all_their_conditions_allow(tests):
    (bounds,) = merged(Condition("n", *test) for test in tests)
    for value in np.arange(-1, 8) / 2:
        assert eval(str(bounds), {"n": value}) == all(COMPARE[name](value, limit) for name, limit in tests)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (("c", "in", ("p", "q")), ("c", "in", ("q", "r")), "overlaps"),
        (("c", "in", ("p", "q")), ("c", "=", "p"), "overlaps"),
        (("n", "<", 1), ("n", ">", 1), "without testing the same thing"),
        (("c", "=", "p"), ("c", "in", ()), "takes some categories"),
        (("c", "=", "p"), ("c", "in", "qr"), "takes some categories"),
        (("c", "=", "p"), ("c", "in", ("q", "z")), "'z' is not a category"),
        (("n", "<=", 1), ("n", "in", (1, 2)), "cannot be tested with 'in'"),
        (("n", "<=", 1), ("n", "<", -np.inf), "not a number that can divide"),
    ],
)
def test_branches_that_do_not_fit(first, second, message):
    with pytest.raises(InputError, match=f"Path 2 .*{message}"):
        table_of(([first], "a"), ([second], "b"))


def test_a_table_without_weights_shares_a_missing_value_equally():
    table = table_of(
        ([("n", "<=", 1), ("c", "=", "p")], "a"), ([("n", "<=", 1), ("c", "=", "q")], "b"), ([("n", ">", 1)], "c")
    )
    rows = [[None, "p"], [0, None], [None, None], [0, "r"]]
    assert table.predict_proba(rows).tolist() == [[0.5, 0, 0.5], [0.5, 0.5, 0], [0.25, 0.25, 0.5], [0.5, 0.5, 0]]
    assert table.predict(rows).tolist() == list("aaca")
    assert [array.tolist() for array in table.resting_places(rows[1:3], most=2)] == [
        [0, 0, 1, 1],
        [3, 4, 2, 3],
        [0.5, 0.5, 0.5, 0.25],
    ]


def test_a_branch_that_no_training_row_took_gets_no_share():
    table = table_of(([("n", "<=", 1)], "a", (2, 0, 0)), ([("n", ">", 1)], "b", (0, 0, 0)))
    assert table.predict_proba([[None, "p"], [2, "p"]]).tolist() == [[1, 0, 0], [0, 1, 0]]
    assert len(table.match([[None, "p"]])[0]) == 1


def test_only_a_pure_leaf_prints_a_confidence_of_one():
    table = table_of(([("n", "<=", 1)], "a", (2999, 1, 0)), ([("n", ">", 1)], "b", (0, 3000, 0)))
    assert [line.split()[-1] for line in str(table).splitlines()[1:]] == ["0.9997", "1.000"]


def test_importances_are_shares_of_the_decrease_in_gini_impurity():
    table = table_of(
        ([("n", "<=", 1), ("c", "=", "p")], "a", (3, 0, 0)),
        ([("n", "<=", 1), ("c", "=", "q")], "b", (0, 1, 0)),
        ([("n", ">", 1)], "b", (0, 4, 0)),
    )
    assert table.importances == pytest.approx({"n": (3.75 - 1.5) / 3.75, "c": 1.5 / 3.75})
    assert table_of(([("n", "<=", 1)], "a"), ([("n", ">", 1)], "b")).importances == {"n": 0, "c": 0}


def test_nested_nodes_compare_and_print():
    low, high = Condition("n", "<=", 1), Condition("n", ">", 1)
    inner = Fork(((low, Leaf("a")),))
    fork = Fork(((low, inner), (high, Leaf("b"))))
    assert fork == Fork(((low, inner), (high, Leaf("b")))) != Fork(((low, inner), (high, Leaf("a"))))
    assert repr(fork) == "Fork(n <= 1: Fork(...), n > 1: Leaf(label='b', weights=()))"


@pytest.mark.parametrize("root", [{"n": 1}, [1, [0, 1]], None, Fork((1, 2)), Fork(None), Fork((("n", Leaf("a")),))])
def test_from_nested_raises_our_error(root):
    with pytest.raises(InputError, match="Fork"):
        PathTable.from_nested(root, COLUMNS, ("a",))


def test_a_hand_made_tree_cannot_lead_compiled_code_astray():
    good = fit([[1, "p"], [2, "q"], [3, "p"], [3, "r"]], list("abab"), "cart", criterion="gain")
    outcomes = set()
    for field, place, value in product([0, 1, 2, 4, 7], [0, -1], [-9, 0, 2, 2**40]):
        arrays = [array.copy() for array in good.tree._arrays()]
        arrays[field].ravel()[place] = value
        try:
            table = PathTable(good.columns, good.classes, Tree(*arrays))
            outcomes.add(table.predict_proba([[1, "p"], [None, None], [9, "r"]]).shape)
        except (ValueError, IndexError, MemoryError):
            outcomes.add("refused")
    assert outcomes == {(3, 2), "refused"}


def test_a_tree_with_a_cycle_or_with_thresholds_of_another_shape_is_refused():
    table = fit([["a", "x"], ["a", "y"], ["b", "x"], ["b", "y"], ["b", "y"]], [0, 1, 2, 2, 2], "id3")
    nothing = np.zeros((len(table.tree), 0))
    cycle = {"parent": np.append(1, table.tree.parent[1:]), "also": np.array([[0, 1]])}
    for damage in (cycle, {"threshold": nothing, "strict": nothing.astype(bool)}):
        with pytest.raises(ValueError, match="not a tree"):
            replace(table, tree=replace(table.tree, **damage)).predict([["a", "y"]])
