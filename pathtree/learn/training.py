"""The training rows with their weights, and those of them that reach one node."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset
from ..errors import InputError
from ..phrases import listing
from ..table.tree import EPSILON
from ..threads import run_all
from .algorithms import MOST_VALUES_FOR_ALL_SUBSETS
from .entry import MOST_CLASSES, MOST_ROWS
from .layout import laid_out
from .walk import Walk

MOST_FRACTIONAL_CLASSES = 20
MOST_TOTAL_WEIGHT = 1e15
_ONE = np.float64(1).tobytes()
_BLOCK_ROWS = 8_192


class TrainingSet:
    """The rows that have a label and some weight, and what the rules need to know of them as a whole."""

    def __init__(self, data: Dataset, sample_weight: Any = None, class_weight: Any = None) -> None:
        self.data, self.classes = data, len(data.classes)
        _refuse_unlikely_classes(data)
        rows = (data.labels >= 0).nonzero()[0]
        if not len(rows):
            data.refuse_without_labels()
        if len(rows) > MOST_ROWS:
            raise InputError(f"The data has {len(rows):,} rows, past the limit of {MOST_ROWS:,}.")
        weights = _weights_of(data, rows, sample_weight, class_weight)
        if weights is None:
            weights = np.ndarray(len(rows), float, _ONE, strides=0)  # which takes no memory
            self.total, self.lightest = float(len(rows)), 1.0
        else:
            rows, weights = rows[weights > 0], _rescaled(weights[weights > 0])
            self.total, self.lightest = math.fsum(weights.tolist()), float(weights.min())
        self._rows, self._weights = rows, weights
        self.class_count = (
            self.classes if data.target.declared else int(np.count_nonzero(np.bincount(data.labels[rows])))
        )
        # How many each column has, or -1 for a column of numbers.
        self.categories = [len(column.categories) if column.kind == "categorical" else -1 for column in data.columns]
        self.thresholds: dict[tuple[int, str], Any] = {}
        # These two are for rule 4.
        many_valued = self._have_values(0.3 * self.total - EPSILON, declared_count=True)
        self.is_many_valued = [False] * len(many_valued) if all(many_valued) else many_valued
        self.is_identifier = self._have_values(
            max(MOST_VALUES_FOR_ALL_SUBSETS + 1, 0.9 * len(rows)), declared_count=False
        )

    @cached_property
    def is_categorical(self) -> Array:
        return np.array(self.categories) >= 0

    @property
    def root(self) -> Node:
        return Node(self, self._rows, self._weights)

    def _have_values(self, fewest: float, declared_count: bool) -> list[bool]:
        """Whether each column has this many categories: in the rows or, if `declared_count`, as its source lists."""
        found = [count >= fewest for count in self.categories]
        for index in range(len(found) if any(found) else 0):
            if found[index] and not (declared_count and self.data.columns[index].declared):
                found[index] = bool(np.count_nonzero(np.bincount(self.root.values(index) + 1)[1:]) >= fewest)
        return found


@dataclass(frozen=True, eq=False)
class Node:
    """Some training rows, by their ascending places in the Dataset, each with the weight that it has here."""

    training: TrainingSet
    rows: Array
    weights: Array

    def values(self, column: int) -> Array:
        """Numbers (NaN if missing), or category codes (-1 if missing)."""
        values = self.training.data.values[column]
        return values if len(self.rows) == len(values) else values[self.rows]

    def matrix(self, columns: Sequence[int]) -> Array:
        """Rows x these columns, as floats. It is filled a block at a time, which stays in the cache."""
        matrix, values = np.empty((len(self.rows), len(columns))), self.training.data.values

        def fill(start: int) -> None:
            block = slice(start, start + _BLOCK_ROWS)
            rows = block if len(self.rows) == len(self.training.data) else self.rows[block]
            for place, column in enumerate(columns):
                matrix[block, place] = values[column][rows]

        run_all(fill, range(0, len(self.rows), _BLOCK_ROWS), matrix.size // 4)
        return matrix

    @property
    def labels(self) -> Array:
        labels = self.training.data.labels
        return labels if len(self.rows) == len(labels) else labels[self.rows]

    @cached_property
    def class_weights(self) -> Array:
        return np.bincount(self.labels, self.weights, self.training.classes)

    def distribute(self, branch_of_row: Array) -> dict[int, Node]:
        """Rule 6: the node that each branch leads to. A row whose branch is negative has a missing value."""
        parts = self.begin_walk([]).parts(np.asarray(branch_of_row, np.intp))
        return {branch: Node(self.training, self.rows[rows], weights) for branch, (rows, weights) in parts.items()}

    def begin_walk(self, columns: Sequence[int]) -> Walk:
        """A walk whose root holds these rows, numbered from 0, and can split on these columns."""
        training, categories = self.training, [self.training.categories[column] for column in columns]
        lists, layout = laid_out(lambda place: self.values(columns[place]), categories, self.labels, training.classes)
        return Walk(lists, layout, training.classes, np.array(self.weights, float), np.empty(len(self.rows), np.int64))


def _weights_of(data: Dataset, rows: Array, sample_weight: Any, class_weight: Any) -> Array | None:
    weights = checked_weights(sample_weight, len(data))
    if weights is not None:
        weights = weights[rows]
    if class_weight is not None:
        labels = data.labels[rows]
        by_class = _class_weights(data, class_weight, np.bincount(labels, weights, len(data.classes)))
        weights = checked_weights(by_class[labels] * (1 if weights is None else weights), len(rows))
    if weights is not None and not weights.any():
        raise InputError("No row has both a label and a weight above zero.")
    return weights


def _class_weights(data: Dataset, class_weight: Any, totals: Array) -> Array:
    if isinstance(class_weight, str) and class_weight == "balanced":
        return totals.sum() / np.where(totals > 0, np.count_nonzero(totals) * totals, np.inf)
    if not isinstance(class_weight, Mapping):
        raise InputError(f"class_weight must be 'balanced' or a mapping from class to weight, not {class_weight!r}.")
    by_class = np.ones(len(data.classes))
    for label, weight in class_weight.items():
        code = data.target.code_of_spelling(label)
        if code == len(data.classes):
            raise InputError(f"class_weight names {label!r}, but the classes are {listing(data.classes)}.")
        if not isinstance(weight, int | float | np.number) or not 0 <= weight <= MOST_TOTAL_WEIGHT:
            raise InputError(f"The class weight of {label!r} must be a finite number from 0, not {weight!r}.")
        by_class[code] = weight
    return by_class


def checked_weights(sample_weight: Any, rows: int) -> Array | None:
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers.") from None
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has shape {weights.shape}, but there are {rows} rows.")
    wrong = ~(np.isfinite(weights) & (weights >= 0))
    if wrong.any():
        raise InputError(f"sample_weight[{wrong.argmax()}] is {weights[wrong][0]}; it must be finite and not negative.")
    if weights.max() > MOST_TOTAL_WEIGHT or weights.sum() > MOST_TOTAL_WEIGHT:
        raise InputError(
            f"sample_weight adds up to more than {MOST_TOTAL_WEIGHT:g}; a weight counts as that many rows."
        )
    return weights


def _rescaled(weights: Array) -> Array:
    """Weights count as rows, so those with a mean below 1, such as boosting's, are raised to mean 1."""
    mean = math.fsum(weights.tolist()) / len(weights)
    return weights / mean if mean < 1 else weights


def _refuse_unlikely_classes(data: Dataset) -> None:
    count, name = len(data.classes), data.target.name
    if count > MOST_FRACTIONAL_CLASSES and any(isinstance(label, float) and label % 1 > 0 for label in data.classes):
        raise InputError(
            f"The target {name!r} looks continuous: it has {count:,} different numbers, some with fractions. "
            "pathtree predicts classes; choose another target, or group the values."
        )
    if count > MOST_CLASSES:
        raise InputError(
            f"The target {name!r} has {count:,} classes, past the limit of {MOST_CLASSES:,}. "
            "If it is an ID or a measurement, choose another target."
        )
