"""The port against everything that was recorded from the originals, with no tolerance."""

import math

import pytest

from pathtree.matlab import (
    CourseworkError,
    classifier,
    construct_tree,
    table_from_fv,
    table_from_tree,
    tree_fit,
    tree_predict,
)
from pathtree.matlab.arithmetic import nearest_log2

from ..support import RECORDED, needs_shared, numerical_cols, unpadded

every_case = pytest.mark.parametrize("case", RECORDED.values(), ids=RECORDED)


@every_case
def test_construct_tree(case):
    expected, numerical = case["construct_tree"], numerical_cols(case["X_type"])
    if "error" in expected:
        with pytest.raises(CourseworkError, match="used-column"):
            construct_tree(case["X"], case["y"], numerical)
        return
    fv, c, thresholds = construct_tree(case["X"], case["y"], numerical)
    assert (unpadded(fv), c.tolist(), thresholds.tolist()) == (expected["fv"], expected["c"], expected["thresholds"])
    rows = case["X"] + case["queries"]
    predictions = expected["predictions"] or [-1] * len(rows)
    assert classifier(fv, c, rows, numerical, thresholds).tolist() == predictions
    assert [classifier(fv, c, row, numerical, thresholds) for row in rows] == predictions
    assert table_from_fv(fv, c, numerical, thresholds).predict(rows).tolist() == predictions


@every_case
def test_tree_fit(case):
    expected = case["tree_fit"]
    if "error" in expected:
        with pytest.raises(CourseworkError):
            tree_fit(case["X"], case["X_type"], case["y"])
        return
    tree = tree_fit(case["X"], case["X_type"], case["y"])
    assert tree == expected["tree"]
    rows = case["X"] + case["queries"]
    assert tree_predict(tree, rows, case["X_type"]).tolist() == expected["predictions"]
    assert table_from_tree(tree, case["X_type"]).predict(rows).tolist() == expected["predictions"]


@needs_shared
def test_the_real_recordings_are_among_the_cases():
    assert len(RECORDED) == 450 + 14


def test_the_log2_that_other_systems_use_is_nearly_always_the_c_librarys():
    shares = [part / whole for whole in range(1, 40) for part in range(1, whole + 1)]
    assert [nearest_log2(share) for share in shares] == pytest.approx([math.log2(share) for share in shares], rel=3e-16)
    assert [nearest_log2(2.0**power) for power in range(-9, 9)] == list(range(-9, 9))
