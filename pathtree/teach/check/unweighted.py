"""The scores of someone who averages the branches' impurities without their sizes. The learner never does."""

from __future__ import annotations

import numpy as np

from ...data.columns import Array
from ...learn.algorithms import MOST_VALUES_FOR_ALL_SUBSETS, Algorithm
from ...learn.scoring import TIE, Split
from ...learn.training import Node
from ...table.tree import EPSILON, shares


def best_unweighted(node: Node, algorithm: Algorithm, best: Split) -> tuple[float, list[float]]:
    """For the column whose true best split is `best`: the highest cut score, and the score of each split with it."""
    values = node.values(best.column)
    by_value = _tallies(node, values, values >= 0 if best.below is None else values == values)
    if best.below is None and best.sets is None:
        candidates = by_value[None]
    else:
        first = by_value.cumsum(axis=0)[:-1] if best.sets is None else _subset_tallies(by_value)
        candidates = np.stack((first, by_value.sum(axis=0) - first), axis=1)
        candidates = candidates[(candidates.sum(axis=2) > best.least - EPSILON).all(axis=1)]
    cut_scores = _scores(candidates, node, algorithm.cut_criterion)
    highest = float(cut_scores.max(initial=-np.inf))
    return highest, _scores(candidates[cut_scores > highest - TIE], node, algorithm.criterion).tolist()


def unweighted_score(node: Node, algorithm: Algorithm, branch_of_row: Array) -> float:
    """The cut score of one split."""
    return float(_scores(_tallies(node, branch_of_row, branch_of_row >= 0)[None], node, algorithm.cut_criterion)[0])


def _tallies(node: Node, values: Array, is_known: Array) -> Array:
    """Distinct values, ascending, x classes."""
    distinct, ranks = np.unique(values[is_known], return_inverse=True)
    classes = node.training.classes
    cells = np.bincount(ranks * classes + node.labels[is_known], node.weights[is_known], len(distinct) * classes)
    return cells.reshape(-1, classes)


def _subset_tallies(by_value: Array) -> Array:
    """One side of each division into two sets that cart tries."""
    count = len(by_value)
    if count <= MOST_VALUES_FOR_ALL_SUBSETS:
        return (np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1) @ by_value
    orders = np.argsort(shares(by_value), axis=0, kind="stable").T
    return np.concatenate([by_value[order].cumsum(axis=0)[:-1] for order in orders])


def _scores(candidates: Array, node: Node, criterion: str) -> Array:
    """`candidates` is splits x branches x classes."""
    impurity = _gini if criterion == "gini" else _entropy
    sizes, total = candidates.sum(axis=2), node.weights.sum()
    known = sizes.sum(axis=1, keepdims=True)
    gain = (impurity(candidates.sum(axis=1)) - impurity(candidates).mean(axis=1)) * known[:, 0] / total
    if criterion != "gain_ratio":
        return gain
    return gain / np.maximum(_entropy(np.hstack((sizes, total - known))), TIE)


def _entropy(weights: Array) -> Array:
    parts = shares(weights)
    return -(parts * np.log2(np.where(parts > 0, parts, 1))).sum(axis=-1)


def _gini(weights: Array) -> Array:
    return 1 - (shares(weights) ** 2).sum(axis=-1)
