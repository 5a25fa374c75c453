"""A fitted scikit-learn tree as a PathTable. scikit-learn itself is not imported."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..data.columns import Array, Column, default_names, refuse_repeated_names
from ..errors import InputError
from .table import PathTable
from .tree import LEAF, arrange, shares


def from_sklearn(model: Any, feature_names: Iterable[str] | None = None) -> PathTable:
    """A table that predicts as a fitted `DecisionTreeClassifier` does, on rows without missing values."""
    if not hasattr(model, "tree_") or not hasattr(model, "classes_"):
        raise InputError(f"Expected a fitted DecisionTreeClassifier, not this {type(model).__name__}.")
    if model.n_outputs_ != 1:
        raise InputError(f"The tree predicts {model.n_outputs_} targets at once; a PathTable predicts one.")
    given = getattr(model, "feature_names_in_", None) if feature_names is None else feature_names
    names = default_names(model.n_features_in_) if given is None else [str(name) for name in given]
    if len(names) != model.n_features_in_:
        raise InputError(f"feature_names has {len(names)} names, but the tree has {model.n_features_in_} columns.")
    refuse_repeated_names(names)
    nodes = model.tree_
    inner = np.flatnonzero(nodes.children_left >= 0)
    if len(on_missing := inner[np.isinf(nodes.threshold[inner])]):
        raise InputError(
            f"The tree splits on whether {names[nodes.feature[on_missing[0]]]!r} is missing, which a PathTable cannot "
            "test. Fill in the missing values, or add a column that marks them, and fit it again."
        )
    parent, branch = np.full(nodes.node_count, -1), np.zeros(nodes.node_count, np.intp)
    parent[nodes.children_left[inner]] = parent[nodes.children_right[inner]] = inner
    branch[nodes.children_right[inner]] = 1
    column = np.where(nodes.children_left >= 0, nodes.feature, LEAF)
    weights = shares(nodes.value[:, 0]) * nodes.weighted_n_node_samples[:, None]
    weights = np.where(np.isclose(weights, weights.round(), rtol=1e-13, atol=0), weights.round(), weights)
    tree, _ = arrange(parent, branch, column, _in_float64(nodes.threshold), nodes.value[:, 0].argmax(axis=1), weights)
    columns = tuple(Column(name) for name in names)
    return PathTable(columns, tuple(model.classes_.tolist()), tree, named=given is not None, algorithm="sklearn")


def _in_float64(thresholds: Array) -> Array:
    """scikit-learn tests float32(x) <= t. This is the largest float64 x that passes."""
    with np.errstate(over="ignore"):
        below = thresholds.astype(np.float32)
        below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
        midway = (below.astype(float) + np.nextafter(below, np.float32(np.inf)).astype(float)) / 2
        return np.where(midway.astype(np.float32) == below, midway, np.nextafter(midway, -np.inf))
