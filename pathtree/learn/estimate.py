"""C4.5's pessimistic estimate of a leaf's errors."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

from ..data.columns import Array
from .measures import weight_and_errors


def estimated_errors(class_weights: Array, confidence: float) -> Array:
    """For each leaf, its errors plus the upper limit's excess at this confidence. An empty leaf costs 0."""
    weight, errors = weight_and_errors(class_weights)
    total, z = np.maximum(weight, 1e-100), _upper_quantile(confidence)
    # Below one error the excess is interpolated between no errors and one.
    counted = np.maximum(errors, 1)
    # Where the corrected errors reach the whole weight, the limit is that weight, as this formula also gives.
    corrected = np.minimum(counted + 0.5, total)
    spread = z * np.sqrt(corrected * (1 - corrected / total) + z * z / 4)
    excess = np.maximum((corrected + z * z / 2 + spread) / (1 + z * z / total) - counted, 0)
    without_errors = weight * (1 - confidence ** (1 / total))
    return errors + without_errors + np.minimum(errors, 1) * (excess - without_errors)


@lru_cache
def _upper_quantile(tail: float) -> float:
    """The z above which the standard normal has this tail. Bisection spares each command importing `statistics`."""
    low, high = 0.0, 40.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if math.erfc(middle / math.sqrt(2)) / 2 > tail else (low, middle)
    return low
