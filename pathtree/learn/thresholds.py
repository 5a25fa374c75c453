"""Rule 5: where, between two neighbouring values of a node, the threshold lies."""

from __future__ import annotations

import math

import numpy as np

from .. import native
from ..buffers import Buffers
from ..data.columns import Array
from ..threads import run_all
from .algorithms import Algorithm
from .growing_tree import GrowingTree
from .training import Node, TrainingSet


def thresholds_of(tree: GrowingTree, root: Node, algorithm: Algorithm) -> Array:
    """For each node that cuts a numeric column, its threshold."""
    found = np.zeros(tree.count)

    def place(column: int) -> None:
        _place(tree, column, root.values(column), Thresholds(root.training, algorithm, column), found)

    run_all(place, [column for column in tree.tested() if root.training.categories[column] < 0], len(root.rows) * 4)
    return found


def _place(tree: GrowingTree, column: int, values: Array, thresholds: Thresholds, found: Array) -> None:
    threshold, value_of = native.floats(found), values.item
    for node in range(tree.count):
        if tree.column[node] == column:
            threshold[node] = thresholds.between(value_of(tree.below[node]), value_of(tree.above[node]))


def thresholds_between(training: TrainingSet, algorithm: Algorithm, column: int, below: Array, above: Array) -> Array:
    """For scoring node after node: the training set keeps each column's sorted values for the next."""
    key = column, algorithm.thresholds
    if key not in training.thresholds:
        training.thresholds[key] = Thresholds(training, algorithm, column)
    return np.array([*map(training.thresholds[key].between, below.tolist(), above.tolist())], float)


def _midpoint(low: float, high: float) -> float:
    """The lower value stands in where the midpoint rounds to the upper, or is not finite."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


class Thresholds(Buffers):
    """Those of one column."""

    def __init__(self, training: TrainingSet, algorithm: Algorithm, column: int) -> None:
        Buffers.__init__(self)
        dtype = training.data.values[column].dtype
        self.short_float = dtype.type if dtype.kind == "f" and dtype.itemsize < 8 else None
        self.at_midpoint, self.count = algorithm.thresholds == "midpoint", 0
        if algorithm.thresholds == "training value":
            self.ascending = self.floats_from("ascending", training.root.values(column))
            self.owned["ascending"].sort()
            self.count = self.owned["ascending"].size

    def between(self, low: float, high: float) -> float:
        """A threshold that has `low` on its low side, and `high` on its high side."""
        if self.count:
            low = self._largest_up_to(_midpoint(low, high))
        if self.short_float is None:
            return self._short_midpoint(low, high) if self.at_midpoint else low
        # A float32 of 0.7 is really 0.699999988. Either may come again, and must fall on the same side.
        written_low, written_high = float(str(self.short_float(low))), float(str(self.short_float(high)))
        middle, lowest = self._short_midpoint(written_low, written_high), max(low, written_low)
        return middle if self.at_midpoint and lowest <= middle and self.short_float(middle) < high else lowest

    def _largest_up_to(self, limit: float) -> float:
        first, end = 0, self.count
        while end - first > 1:
            middle = (first + end) >> 1
            if self.ascending[middle] <= limit:
                first = middle
            else:
                end = middle
        return self.ascending[first]

    def _short_midpoint(self, low: float, high: float) -> float:
        """Rounded to the 15 digits that a float is sure to hold, it is 2.45 and not 2.4499999999999997."""
        middle = _midpoint(low, high)
        if middle == low:
            return low
        short = round(middle, 14 - native.as_int(math.floor(math.log10(max(-low, high)))))
        return short if low <= short < high else middle
