"""The textbook's measures, for notebooks."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..data.dataset import as_dataset, labels_of
from .algorithms import algorithm_for
from .scoring import score_node
from .training import TrainingSet


def entropy_of(weights: Iterable[float]) -> float:
    present = [weight for weight in weights if weight > 0]
    total = sum(present)
    return sum(weight / total * math.log2(total / weight) for weight in present) + 0.0


def gini_of(weights: Iterable[float]) -> float:
    present = [weight for weight in weights if weight > 0]
    total = sum(present)
    return sum(weight * (total - weight) for weight in present) / total**2 if present else 0.0


def entropy(labels: Any) -> float:
    """In bits. Missing labels are left out.

    >>> round(entropy(["yes"] * 9 + ["no"] * 5), 3)
    0.94
    """
    return entropy_of(_class_counts(labels))


def gini(labels: Any) -> float:
    """The chance that two rows, drawn at random with replacement, have different labels.

    >>> gini(["a", "a", "b", "b"])
    0.5
    """
    return gini_of(_class_counts(labels))


def gain(values: Any, labels: Any) -> float:
    """The information gain of a branch for each distinct value. For a cut, pass `numbers <= threshold`.

    >>> gain(["p", "p", "q", "r"], ["a", "a", "b", "b"])
    1.0
    """
    return _score(values, labels, "gain")


def gain_ratio(values: Any, labels: Any) -> float:
    """`gain` over the split information, or 0 where that is 0.

    >>> round(gain_ratio(["p", "p", "q", "r"], ["a", "a", "b", "b"]), 3)
    0.667
    """
    return _score(values, labels, "gain_ratio")


def _class_counts(labels: Any) -> list[int]:
    codes = labels_of(None, labels, len(labels) if hasattr(labels, "__len__") else 0)[1]
    return np.bincount(codes[codes >= 0]).tolist()


def _score(values: Any, labels: Any, criterion: str) -> float:
    root = TrainingSet(as_dataset({"values": values}, labels, categorical=[0])).root
    return max(0.0, score_node(root, algorithm_for("id3", criterion)).splits[0].score)
