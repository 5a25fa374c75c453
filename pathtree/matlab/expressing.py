"""The way back: a PathTable in a form that the MATLAB code can use."""

from __future__ import annotations

import numpy as np

from ..errors import InputError
from ..table.table import PathTable
from ..table.tree import LEAF
from .coding import Coding
from .inputs import CATEGORICAL, NUMERICAL
from .tables import NestedResult, PathsResult


def as_paths_result(table: PathTable, coding: Coding) -> PathsResult:
    """Any table as fv, c and thresholds, or the reason why that form cannot express it."""
    tree = table.tree
    if len(tree) == 1 and len(table):
        raise InputError("fv/c/thresholds cannot express a table that is a single leaf: an empty fv matches no row.")
    thresholds = {}
    for index, column in enumerate(table.columns):
        if not column.is_categorical:
            cuts = sorted(set(tree.threshold[tree.column == index].tolist())) or [0.0]
            if len(cuts) > 1:
                raise InputError(
                    f"fv/c/thresholds holds one threshold per column, but the table has {len(cuts)} thresholds on "
                    f"{column.name!r}, such as {column.text(cuts[0])} and {column.text(cuts[1])}."
                )
            if cuts[0] < 0:
                raise InputError(
                    f"fv/c/thresholds cannot express the negative threshold {column.text(cuts[0])} on "
                    f"{column.name!r}: the classifier would send every row the same way."
                )
            thresholds[index + 1] = cuts[0]

    def step(node: int) -> tuple[int, float]:
        index, branch = int(tree.column[tree.parent[node]]), int(tree.branch[node])
        return index + 1, float(branch) if index + 1 in thresholds else coding.numbers[index][branch]

    paths = tuple(tuple(map(step, tree.lineage(leaf)))[::-1] for leaf in tree.leaves.tolist())
    labels = tuple(coding.class_numbers[label] for label in tree.label[tree.leaves])
    return PathsResult(paths, labels, tuple(thresholds.values()), tuple(thresholds))


def as_nested_result(table: PathTable, coding: Coding) -> NestedResult:
    """A table that came from `tree_fit`, in that program's form again."""
    tree, entries = table.tree, []
    for node, depth in table.walk():
        parent, column = tree.parent[node], int(tree.column[node])
        index, branch = tree.column[parent], tree.branch[node]
        by_category = depth and table.columns[index].is_categorical
        value = coding.numbers[index][branch] if by_category else float(tree.threshold[parent]) if depth else 0.0
        is_leaf = column == LEAF
        entries.append(
            (depth, value, None if is_leaf else column + 1, coding.class_numbers[tree.label[node]] if is_leaf else None)
        )
    return NestedResult(tuple(entries), tuple(CATEGORICAL if c.is_categorical else NUMERICAL for c in table.columns))


def _refuse_what_neither_form_holds(table: PathTable) -> None:
    tree = table.tree
    if len(tree.also):
        condition = table.condition(tree.also[0, 0])
        raise InputError(f"The coursework's forms have one category to a branch, so they cannot hold {condition}.")
    if tree.strict.any():
        condition = table.condition(tree.children(int(tree.strict.argmax()))[0])
        raise InputError(f"The coursework's forms test with <= and >, so they cannot hold {condition}.")
    if table.partial and table.named:
        raise InputError("The coursework's forms number the data's columns, and a tree read from text has only names.")


def result_of(table: PathTable, coding: Coding) -> PathsResult | NestedResult:
    """The coursework's own form of a table: the result it was made from, where that is known."""
    if isinstance(table.origin, PathsResult | NestedResult):
        return table.origin
    _refuse_what_neither_form_holds(table)
    tree = table.tree
    numeric_tests = [
        node
        for node in np.flatnonzero(tree.column != LEAF).tolist()
        if not table.columns[tree.column[node]].is_categorical
    ]
    if table.algorithm == "tree_fit" and len(tree) > 1 and all(len(tree.children(node)) == 2 for node in numeric_tests):
        return as_nested_result(table, coding)
    return as_paths_result(table, coding)
