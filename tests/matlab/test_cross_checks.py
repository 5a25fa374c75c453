"""The path table against the nested variant."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import assume, given, settings

from pathtree import PathTable, diff
from pathtree.matlab import (
    CourseworkError,
    classifier,
    construct_tree,
    table_from_fv,
    table_from_tree,
    tree_fit,
    tree_predict,
)
from pathtree.matlab.coding import Arguments, coding_of
from pathtree.matlab.expressing import as_nested_result

from ..generators import coursework_cases, run_case, seeds
from ..support import RECORDED, numerical_cols, unpadded


def mixed_rows(case):
    rng = np.random.default_rng(0)
    return np.vstack([case.ds, rng.permuted(np.tile(case.ds, (3, 1)), axis=0), case.ds + 0.05])


def first_match(fv, c, x, numerical, thresholds):
    x = list(x)
    for column, t in zip(numerical, thresholds):
        x[column - 1] = 1 if t < 0 or x[column - 1] > t else 0
    return next((label for path, label in zip(fv, c) if all(x[f - 1] == v for f, v in path)), -1)


def result_of(function, *arguments):
    try:
        return function(*arguments)
    except CourseworkError:
        assume(False)


@settings(max_examples=300)
@given(coursework_cases)
def test_the_index_equals_a_plain_scan_and_paths_exclude_each_other(case):
    fv, c, thresholds = result_of(construct_tree, case.ds, case.labels, case.numerical_cols)
    paths, rows = unpadded(fv), mixed_rows(case)
    expected = [first_match(paths, c, row, case.numerical_cols, thresholds) for row in rows]
    assert classifier(fv, c, rows, case.numerical_cols, thresholds).tolist() == expected
    assert run_case(case, "construct_tree").table.predict(rows).tolist() == expected
    for a, b in combinations(paths, 2):
        assert any(f == g and v != w for (f, v), (g, w) in product(a, b))


@settings(max_examples=200)
@given(coursework_cases)
def test_flatten_and_nest_are_inverses_and_predict_alike(case):
    tree, rows = result_of(tree_fit, case.ds, case.X_type, case.labels), mixed_rows(case)
    table = table_from_tree(tree, case.X_type)
    details = {"named": False, "fallback": False, "algorithm": "tree_fit"}
    assert PathTable.from_nested(table.to_nested(), table.columns, table.classes, **details) == table
    assert PathTable.from_paths(table.paths[::-1], table.columns, table.classes, **details) == table

    def walk(node, row):
        while isinstance(node, list) and node:
            value, branches = row[node[0] - 1], node[1:]
            if case.X_type[node[0] - 1] == 2:
                node = branches[int(value > branches[0][0])][1]
            else:
                node = next((child for key, child in branches if key == value), -1)
        return -1 if node == [] else node

    assert (
        table.predict(rows).tolist()
        == tree_predict(tree, rows, case.X_type).tolist()
        == [walk(tree, row) for row in rows]
    )
    if len(table.origin.entries) == len(table.tree):  # a node without branches has no path
        assert as_nested_result(table, coding_of(table)).nested() == tree


def test_the_programs_agree_where_no_quirk_or_tie_applies():
    """The domain: categorical columns coded from 1, every combination present, labels 0 and 1 that the columns
    determine, and at each node one best column, by a margin of 1e-9 over the others and over zero.

    Then every node holds exactly the values 1..k of each free column, so value-as-index is harmless.
    """
    depths = Counter()

    @settings(max_examples=150)
    @given(seeds)
    def check(seed):
        rng = np.random.default_rng(seed)
        grid = np.array(list(product(*(range(1, k + 1) for k in rng.choice([2, 2, 3], rng.integers(2, 6))))))
        labels = rng.random(len(grid)) < 0.4
        rows = np.repeat(np.arange(len(grid)), rng.integers(1, 30, len(grid)))
        case = Arguments(grid[rows].astype(float), labels[rows].astype(float), ())
        paths, nested = run_case(case, "construct_tree"), run_case(case, "tree_fit")
        margins = [np.diff(sorted([0, *visit.scores])[-2:])[0] for visit in paths.visits if visit.scores]
        assume(margins and min(margins) > 1e-9)
        assert paths.table.paths == nested.table.paths
        depths[paths.table.depth] += 1

    check()
    assert depths[4] >= 10 and depths[5] >= 10, depths


@pytest.mark.parametrize(
    ("name", "row", "answers"),
    [
        ("coursework", [30, 1, 30], (0, 1)),
        ("first-label", [1], (0, 1)),
        ("negative-threshold", [-1], (0, 1)),
        ("one-class", [1, 5], (-1, 1)),
    ],
)
def test_where_they_differ(name, row, answers):
    X, y, types = (RECORDED[name][key] for key in ("X", "y", "X_type"))
    fv, c, thresholds = construct_tree(X, y, numerical_cols(types))
    tables = table_from_fv(fv, c, numerical_cols(types), thresholds), table_from_tree(tree_fit(X, types, y), types)
    assert tuple(table.predict([row])[0] for table in tables) == answers
    assert not diff(*tables).equivalent
