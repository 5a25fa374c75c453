"""Thresholds for people to read: a long one gives way to the shortest that divides the training data alike."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset
from .paths import Condition
from .table import PathTable
from .tree import LEAF

# A threshold of up to this many digits is left alone, since a reader can find it in the data or work it out.
_LONGEST_LEFT_ALONE = 6
_DAY, _MINUTE = 86_400, 60


class ShortThresholds:
    """For cuts of the form x <= t. New rows may fall between t and its short form, so no program should read these.

    >>> from pathtree.data.dataset import as_dataset
    >>> ShortThresholds(as_dataset({"x": [0.31415926, 0.35]}, ["a", "b"])).text("x", 0.31415926)
    '0.32'
    """

    def __init__(self, data: Dataset) -> None:
        self._columns = {column.name: (column, values) for column, values in zip(data.columns, data.values)}
        self._distinct: dict[str, Array] = {}
        self._found: dict[tuple[str, float], float] = {}

    def value(self, name: str, threshold: float) -> float:
        if (name, threshold) not in self._found:
            self._found[name, threshold] = self._shortest(name, threshold)
        return self._found[name, threshold]

    def _shortest(self, name: str, threshold: float) -> float:
        column, values = self._columns[name]
        is_date = column.kind == "date"
        if not math.isfinite(threshold) or not is_date and float(f"{threshold:.{_LONGEST_LEFT_ALONE}g}") == threshold:
            return threshold
        if name not in self._distinct:
            self._distinct[name] = np.unique(values[~np.isnan(values)])
        distinct = self._distinct[name]
        place = int(distinct.searchsorted(np.float64(threshold), "right"))
        # By way of their text, so that a float32 of 0.1 is 0.1, as in a table of the data.
        below = float(str(distinct[place - 1])) if place else -math.inf
        above = float(str(distinct[place])) if place < len(distinct) else math.inf
        shorter = _rounder_dates(threshold) if is_date else _rounder_numbers(threshold)
        return next((value for value in shorter if below <= value < above), threshold)

    def text(self, name: str, threshold: float) -> str:
        return self._columns[name][0].text(self.value(name, threshold))

    def condition(self, condition: Condition) -> Condition:
        if condition.operator not in ("<=", ">"):
            return condition
        return Condition(
            condition.column, condition.operator, self.value(condition.column, condition.value), condition.kind
        )

    def table(self, table: PathTable) -> PathTable:
        tree, thresholds = table.tree, table.tree.threshold.copy()
        for node in np.flatnonzero(tree.column != LEAF).tolist():
            column = table.columns[tree.column[node]]
            if not column.is_categorical:
                thresholds[node] = self.value(column.name, float(thresholds[node]))
        return replace(table, tree=replace(tree, threshold=thresholds))


def _rounder_numbers(number: float) -> Iterator[float]:
    """The numbers to either side with one significant digit, then two, and so on; the nearer first."""
    # Zeros in the place of a whole number's last digits would make it no shorter.
    fewest = len(str(int(abs(number)))) if abs(number) < 1e16 else 1
    for digits in range(fewest, 17):
        mantissa, exponent = f"{number:.{digits - 1}e}".split("e")
        whole, power = int(mantissa.replace(".", "")), int(exponent) - digits + 1
        nearest = float(f"{whole}e{power}")
        yield nearest
        yield float(f"{whole + (1 if nearest < number else -1)}e{power}")


def _rounder_dates(seconds: float) -> Iterator[float]:
    for unit in (_DAY, _MINUTE, 1):
        yield float(math.floor(seconds / unit) * unit)
        yield float(math.ceil(seconds / unit) * unit)
