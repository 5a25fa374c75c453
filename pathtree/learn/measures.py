"""The small formulas that every scorer shares. Information is in bits times weight."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON
from .settings import Settings

# Scores this close are equal.
TIE = 1e-10
# NumPy is so slow to reduce along a last axis this short that a transposed copy pays for itself.
_SHORT_AXIS = 32


def phi(weights: Array) -> Array:
    """x log2 x, and 0 below epsilon."""
    terms = np.log2(np.maximum(weights, weights < EPSILON))
    terms *= weights
    return terms


def phi_table(most: int) -> Array:
    """phi of every count from 0 to `most`."""
    return phi(np.arange(most + 1.0))


def weight_and_errors(class_weights: Array) -> tuple[Array, Array]:
    """For each node, all its weight and the part outside the majority."""
    by_class = class_weights.T
    if len(by_class) <= _SHORT_AXIS:
        by_class = np.ascontiguousarray(by_class)
    weight = by_class.sum(axis=0)
    return weight, weight - by_class.max(axis=0)


def gain_ratio(information: Array, split: Array) -> Array:
    return information / np.maximum(split, EPSILON) * (split >= EPSILON)


def split_of_holes(total: Array, known: Array) -> Array:
    """What the missing values add to the split information, as if they had a branch of their own."""
    return phi(total) - phi(known) - phi(total - known)


def least_on_a_side(known: Array, classes: int, settings: Settings) -> Array:
    """The weight that a cut must leave on each side."""
    return np.maximum(settings.min_leaf, np.minimum(25 if settings.is_c45 else 0, 0.1 * known / classes))


def entropy_of(weights: Iterable[float]) -> float:
    present = [weight for weight in weights if weight > 0]
    total = sum(present)
    return sum(weight / total * math.log2(total / weight) for weight in present) + 0.0
