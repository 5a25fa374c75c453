"""What the ports accept and refuse, and the arithmetic that they rest on."""

import pickle

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pathtree.matlab import CourseworkError, classifier, construct_tree, tree_fit, tree_predict
from pathtree.matlab.arithmetic import add_repeatedly, divide, first_maximum
from pathtree.matlab.nested_program import blind_gain_and_split

from ..support import RECORDED, unpadded

EXAMPLE = RECORDED["coursework"]
X, Y = EXAMPLE["X"], EXAMPLE["y"]


def test_column_vectors_and_logical_labels():
    fv, c, thresholds = construct_tree(np.array(X), np.array(Y, bool)[:, None], np.array([[1.0], [3.0]]))
    assert fv.shape == (4, 3) and fv["f"][0].tolist() == [3, 0, 0]
    assert unpadded(fv) == EXAMPLE["construct_tree"]["fv"]
    assert classifier(fv, c[:, None], [[60], [1], [55]], [1, 3], [thresholds]) == 1
    assert tree_fit(X, [[2], [1], [2]], [[bool(label)] for label in Y]) == EXAMPLE["tree_fit"]["tree"]


def test_thresholds_follow_the_order_of_numerical_cols():
    assert construct_tree(X, Y, [3, 1])[2].tolist() == [50, 30]


def test_a_flat_list_is_one_column():
    assert tree_predict(tree_fit([1, 2, 3, 4], 2, [0, 0, 1, 1]), [1, 4], 2).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: construct_tree([[1, np.nan]], [0]), r"ds\(1, 2\) is NaN"),
        (lambda: construct_tree(X, Y[1:]), "8 rows, but labels has 7"),
        (lambda: construct_tree([], []), "empty"),
        (lambda: construct_tree(X, np.zeros((2, 4))), "labels must be a row or column vector, but it is 2 x 4"),
        (lambda: construct_tree(X, Y, [1.5]), "1.5, which is not a column number"),
        (lambda: construct_tree(np.zeros((8, 1, 1)), Y), r"shape \(8, 1, 1\)"),
        (lambda: tree_fit([[1], [2], [3]], [1], [0, 1, 5]), "needs labels 0 and 1, but one is 5"),
        (lambda: construct_tree(X, Y, [0, 2]), "start at 1"),
        (lambda: construct_tree(X, Y, [4]), "only 3 columns"),
        (lambda: construct_tree(X, Y, [1, 1]), "twice"),
        (lambda: construct_tree([["a"]], [0]), "only numbers"),
        (lambda: construct_tree([[1, 2], [1]], [0, 1]), "equal length"),
        (lambda: tree_fit(X, [2, 1], Y), "2 entries"),
        (lambda: tree_fit(X, [2, 0, 2], Y), r"X_type\(2\) is 0"),
        (lambda: tree_fit(X, [2, 1, 2], [np.nan] * 8), "NaN"),
        (lambda: classifier([[(3, 0)]], [1], [1, 2]), "2 columns"),
        (lambda: classifier([[(1, 0)]], [1], [np.nan]), "NaN"),
        (lambda: classifier([[(1, 0)]], [1, 2], [0]), "c has 2"),
        (lambda: classifier([[(1, 0)]], [1], [0], [1], []), "thresholds has 0"),
        (lambda: tree_predict([0, [1, 1]], [[1]], [1]), "start at 1"),
        (lambda: tree_predict([1, 5], [[1]], [1]), "nested lists"),
    ],
)
def test_refusals_say_why(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("name", "quirk"),
    [
        ("1-36", "columns-exhausted"),
        ("contradiction", "used-column"),
        ("1-107", "two-classes"),
        ("constant-numerical", "empty-branch"),
    ],
)
def test_an_error_names_node_quirk_and_a_learner_that_works(name, quirk):
    case = RECORDED[name]
    with pytest.raises(CourseworkError, match=f"at the (node|root).*quirk {quirk}.*id3") as caught:
        tree_fit(case["X"], case["X_type"], case["y"])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_tree_deeper_than_the_stack():
    tree = [1, [0, 7]]
    for column in range(2, 1500):
        tree = [column, [0, tree]]
    assert tree_predict(tree, [[0] * 1499], [1] * 1499).tolist() == [7]


def test_an_edited_table_is_scanned_in_order_and_never_answered_from_memory():
    fv, c, thresholds = construct_tree(X, Y, [1, 3])
    assert classifier(fv, c, [90, 1, 10], [1, 3], thresholds) == 0
    c[0] = 5
    assert classifier(fv, c, [90, 1, 10], [1, 3], thresholds) == 5
    overlapping = [[(1, 1), (2, 1)], [(2, 1)], [(1, 1)]]
    assert classifier(overlapping, [7, -1, 9], [[1, 1], [2, 1], [1, 2], [2, 2]]).tolist() == [7, -1, 9, -1]


@given(st.floats(0, 1e9), st.floats(0, 1e7), st.integers(0, 5000))
@example(2.0**53 - 5000, 1.5, 5000)
@example(2.0**52, 0.5, 100)
@example(2.0**52 + 1, 2.5, 100)
def test_add_repeatedly_rounds_as_the_loop_does(total, term, times):
    expected = total
    for _ in range(times):
        expected += term
    assert add_repeatedly(total, term, times) == expected


def test_on_many_rows_the_short_list_still_holds_the_winning_cut():
    """At this size rounding outweighs evenness, and the winner is not always among the three most even cuts."""
    off_centre = []
    for n in (400_001, 650_000, 900_001):
        labels = np.arange(n) % 2
        lefts = range(n // 2 - 300, n // 2 + 300)
        best = lefts[
            first_maximum([divide(*blind_gain_and_split(left, n - left, (n + 1) // 2, n // 2)) for left in lefts])
        ]
        assert tree_fit(np.arange(1.0, n + 1), [2], labels)[1][0] == best
        off_centre.append(abs(best - n / 2))
    assert max(off_centre) > 1.5
