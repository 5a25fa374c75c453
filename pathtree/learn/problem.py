"""The training rows as small integers, ready to be sorted and counted."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset
from ..data.ranks import distinct_by_rank, rank
from ..errors import InputError
from ..table.tree import EPSILON
from ..threads import keep_freed_memory, run_all
from .measures import phi_table

FEW_VALUES = 64
MOST_CLASSES = 1_000
MOST_FRACTIONAL_CLASSES = 20
MOST_TOTAL_WEIGHT = 1e15


class Problem:
    """Each cell is a code: a category, or a number's rank in its column. A missing cell has the code `sizes[j]`.

    `keys[slot[j], row]` holds `code << label_bits | label`, so that one sort brings the labels along. Columns
    that are scored alike are adjacent in `keys`. `source[row]` is the row's place in the Dataset.
    """

    def __init__(self, data: Dataset, sample_weight: Any = None) -> None:
        keep_freed_memory()
        data.refuse_without_labels()
        self.data = data
        weights = checked_weights(sample_weight, len(data))
        self.source = np.flatnonzero(data.labels >= 0 if weights is None else (data.labels >= 0) & (weights > 0))
        if not len(self.source):
            raise InputError("No row has both a label and a weight above zero.")
        self.rows, self.classes = len(self.source), len(data.classes)
        _refuse_unlikely_classes(data)
        self.labels = data.labels[self.source].astype(np.uint8 if self.classes <= 256 else np.uint16)
        self.weights = None if weights is None else _rescaled(weights[self.source])
        self.total = self.rows if self.weights is None else math.fsum(self.weights.tolist())
        self.label_bits = (self.classes - 1).bit_length()
        self.class_count = self.classes if data.target.declared else int(np.count_nonzero(np.bincount(self.labels)))
        self.is_categorical = np.array([column.is_categorical for column in data.columns])
        self.is_numeric = ~self.is_categorical
        self._is_whole_dataset = self.rows == len(data)
        self._encode()
        if self.weights is not None or self.any_holes:
            self._order_rows_by_content()

    def _encode(self) -> None:
        width = len(self.data.columns)
        largest = max(self.rows, *(len(column.categories) for column in self.data.columns))
        self.keys = np.empty((width, self.rows), unsigned(largest.bit_length() + self.label_bits))
        self.sizes, value_count = np.zeros(width, np.intp), np.zeros(width)
        self.has_holes = np.zeros(width, bool)

        def encode(index: int) -> None:
            column, values, keys = self.data.columns[index], self.values(index), self.keys[index]
            if column.is_categorical:
                size = len(column.categories)
                keys[:] = np.where(values < 0, size, values)
                value_count[index] = size if column.declared else np.count_nonzero(np.bincount(values + 1)[1:])
            else:
                size = rank(values.astype(float), keys)
            self.sizes[index], self.has_holes[index] = size, keys.max() == size
            keys <<= self.label_bits
            keys |= self.labels

        # Threads pay off only where each column is long.
        run_all(encode, range(width), self.rows * min(width, 10))
        self.any_holes = bool(self.has_holes.any())
        has_few_values = self.sizes <= FEW_VALUES
        self.column_in_slot = np.lexsort((self.has_holes, has_few_values, self.is_categorical))
        self.slot = self.column_in_slot.argsort()
        if (self.slot != np.arange(width)).any():
            self.keys = self.keys[self.column_in_slot]
        self.most_of_few_values = int(self.sizes[has_few_values & self.is_numeric].max(initial=0))
        self.rank_bits = int(self.sizes[self.is_numeric].max(initial=0)).bit_length()
        self.category_bits = int(self.sizes[self.is_categorical].max(initial=0)).bit_length()
        many_valued = self.is_categorical & ~(0.3 * self.total - value_count > EPSILON)
        self.many_valued = many_valued & ~many_valued.all()

    def _order_rows_by_content(self) -> None:
        """Fractional weights add up differently in another order; this makes the order of the input irrelevant."""
        digest = np.zeros(self.rows, np.uint64) if self.weights is None else self.weights.view(np.uint64).copy()
        for keys in self.keys:
            digest *= np.uint64(0x9E3779B97F4A7C15)
            digest ^= digest >> np.uint64(29)
            digest += keys
        order = np.argsort(digest)
        for keys in self.keys:
            keys[:] = keys.take(order)
        self.source, self.labels = self.source[order], self.labels[order]
        self.weights = None if self.weights is None else self.weights[order]
        self._is_whole_dataset = False

    def values(self, column: int) -> Array:
        values = self.data.values[column]
        return values if self._is_whole_dataset else values[self.source]

    def codes(self, slots: Array | int, rows: Array) -> Array:
        """The code of each row, in the column at its slot."""
        return self.keys.ravel().take(slots * self.rows + rows, mode="wrap") >> self.label_bits

    def distinct_values(self, column: int) -> Array:
        """The number that each code of a numeric column stands for."""
        ranks = self.keys[self.slot[column]] >> self.label_bits
        return distinct_by_rank(self.values(column), ranks, self.sizes[column]).astype(float, copy=False)

    def phi_of_counts(self, counts: Array) -> Array:
        return self._phi_table.take(counts, mode="wrap")

    @cached_property
    def _phi_table(self) -> Array:
        return phi_table(self.rows)

    def class_weights(self, groups: Array, count: int, rows: Array, weights: Array | None) -> Array:
        """Groups x classes."""
        totals = np.bincount(groups * self.classes + self.labels.take(rows), weights, count * self.classes)
        return totals.astype(float, copy=False).reshape(count, self.classes)


def unsigned(bits: int) -> Any:
    """The narrower of the two types that NumPy sorts with vector instructions."""
    return np.uint32 if bits <= 32 else np.uint64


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


def _rescaled(weights: Array) -> Array | None:
    """Weights count as rows, so those with a mean below 1, such as boosting's, are raised to mean 1."""
    mean = math.fsum(weights.tolist()) / len(weights)
    weights = weights / mean if mean < 1 else weights
    return None if (weights == 1).all() else weights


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
