"""Loops over a tree's nodes that every new table needs. Compiled; they check their arguments first."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Floats
from ..data.columns import Array

EPSILON = 1e-6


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


def breadth_first(parents: Array, branches: Array) -> tuple[Array, Array]:
    """The nodes from node 0 down, level by level and by branch, and the place among them of each one's parent."""
    parents = np.array(parents, np.int64)
    count, parents[0] = len(parents), -1
    by_parent = np.lexsort((branches, parents)).astype(np.int64)
    starts = parents[by_parent].searchsorted(np.arange(count + 1)).astype(np.int64)
    found = np.zeros((2, count), np.int64)
    children, first = native.ints(by_parent), native.ints(starts)
    order, above = native.ints(found[0]), native.ints(found[1])
    above[0], place, reached = -1, 0, 1
    while place < reached:
        for index in range(first[order[place]], first[order[place] + 1]):
            order[reached], above[reached] = children[index], place
            reached += 1
        place += 1
    return found[0, :reached], found[1, :reached]


def add_to_parents(parents: Array, values: Array) -> None:
    """From the last node up, add each node's row of `values` to its parent's."""
    parents, width = np.array(parents, np.int64), values.shape[1]
    if len(values) != len(parents) or values.dtype != float or not values.flags.c_contiguous:
        raise ValueError("Expected a contiguous row of floats for each node.")
    parent, sums = native.ints(parents), native.floats(values.ravel())
    for node in range(len(parents) - 1, 0, -1):
        if not 0 <= parent[node] < node:
            raise ValueError("A node must come after its parent.")
        for index in range(width):
            sums[parent[node] * width + index] += sums[node * width + index]
