"""Loops over a tree's nodes that every new table needs. Compiled; they check their arguments first."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Buffers, Floats
from ..data.columns import Array
from .constants import EPSILON, LEAF


def pick(scores: Floats, start: int, count: int, tolerance: float) -> int:
    """Among `count` scores from `start`, the first that is within the tolerance of the largest."""
    largest = scores[start]
    for index in range(start + 1, start + count):
        largest = max(largest, scores[index])
    for index in range(count):
        if largest - scores[start + index] < tolerance:
            return index
    return 0


def majorities(class_weights: Array) -> Array:
    """For each row, the class with the largest share; the first of a tie."""
    rows, classes = class_weights.shape
    flat, found = np.ascontiguousarray(class_weights, float).ravel(), np.zeros(rows, np.int64)
    weights, majority = native.floats(flat), native.ints(found)
    for row in range(rows if classes else 0):
        total = 0.0
        for label in range(classes):
            total += weights[row * classes + label]
        majority[row] = pick(weights, row * classes, classes, EPSILON * total)
    return found


def breadth_first(parents: Array, branches: Array, columns: Array, thresholds: Array) -> list[Array]:
    """The nodes that hang from node 0, level by level and by branch: where each came from, then its fields."""
    work, count = Buffers(), len(parents)
    if not count or not parents.shape == branches.shape == columns.shape == thresholds.shape == (count,):
        raise ValueError("Expected one of each field for each node.")
    parent, branch = work.ints_from("parent", parents), work.ints_from("branch", branches)
    column, threshold = work.ints_from("column", columns), work.floats_from("threshold", thresholds)
    children = work.ints_from("children", np.lexsort((work.owned["branch"], work.owned["parent"])))
    first, end = work.ints("first", count), work.ints("end", count)
    for index in range(count):
        above = parent[children[index]]
        if 0 <= above < count and column[above] != LEAF:
            first[above], end[above] = first[above] if end[above] else index, index + 1
    source, new_parent = work.ints("source", count), work.ints("new_parent", count)
    new_branch, new_column = work.ints("new_branch", count), work.ints("new_column", count)
    new_threshold, new_parent[0], place, reached = work.floats("new_threshold", count), -1, 0, 1
    while place < reached:
        node = source[place]
        new_column[place] = column[node]
        new_threshold[place] = 0.0 if column[node] == LEAF or not threshold[node] else threshold[node]  # nor -0.0
        for index in range(first[node], end[node]):
            if children[index]:
                source[reached], new_parent[reached] = children[index], place
                new_branch[reached] = branch[children[index]]
                reached += 1
        place += 1
    names = "source", "new_parent", "new_branch", "new_column", "new_threshold"
    return [work.array(name)[:reached] for name in names]


def sum_from_leaves(parents: Array, values: Array) -> None:
    """Make each inner node's row of `values` the sum of its children's."""
    work, count, width = Buffers(), len(parents), values.shape[1]
    if values.shape != (parents.size, width) or values.dtype != float or not values.flags.c_contiguous:
        raise ValueError("Expected a contiguous row of floats for each node.")
    parent, is_begun, sums = (
        work.ints_from("parent", parents),
        work.ints("is_begun", count),
        native.floats(values.ravel()),
    )
    for node in range(count - 1, 0, -1):
        above = parent[node]
        if not 0 <= above < node:
            raise ValueError("A node must come after its parent.")
        for index in range(width):
            before = sums[above * width + index] if is_begun[above] else 0.0
            sums[above * width + index] = before + sums[node * width + index]
        is_begun[above] = True
