"""Rule 5: where, between two neighbouring values of a node, the threshold lies."""

from __future__ import annotations

import math

import numpy as np

from ..data.columns import Array
from .algorithms import Algorithm
from .training import TrainingSet


def thresholds_between(training: TrainingSet, algorithm: Algorithm, column: int, below: Array, above: Array) -> Array:
    """A threshold for each pair of values, which has `below` on its low side and `above` on its high side."""
    if algorithm.thresholds == "midpoint":
        pairs = zip(_as_written(below).tolist(), _as_written(above).tolist())
        middles = np.array([_short_midpoint(low, high) for low, high in pairs])
        low = _covering(below)
        with np.errstate(over="ignore"):  # it must still be below `above` when it is rounded to the column's type
            return np.where((low <= middles) & (middles.astype(_type_of(above)) < above), middles, low)
    if algorithm.thresholds == "training value":
        values = np.sort(training.root.values(column))
        pairs = zip(below.tolist(), above.tolist())
        below = values[values.searchsorted([_midpoint(low, high) for low, high in pairs], "right") - 1]
    return _covering(below)


def _midpoint(low: float, high: float) -> float:
    """The lower value stands in where the midpoint rounds to the upper, or is not finite."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


def _short_midpoint(low: float, high: float) -> float:
    """Rounded to the 15 digits that a float is sure to hold, it is 2.45 and not 2.4499999999999997."""
    middle = _midpoint(low, high)
    if middle == low:
        return low
    short = round(middle, 14 - math.floor(math.log10(max(-low, high))))
    return short if low <= short < high else middle


def _type_of(values: Array) -> type:
    return values.dtype.type if values.dtype.kind == "f" and values.itemsize < 8 else float


def _as_written(values: Array) -> Array:
    """A float32 of 0.7 is really 0.699999988, and this gives 0.7."""
    return values.astype(float) if _type_of(values) is float else values.astype(str).astype(float)


def _covering(values: Array) -> Array:
    """The lowest threshold that holds a value, whether that comes again as it was or as its decimal."""
    return values.astype(float) if _type_of(values) is float else np.maximum(values, _as_written(values))
