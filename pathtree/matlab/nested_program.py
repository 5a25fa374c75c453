"""tree_fit.m and its subfunctions, in the order and with the names of the MATLAB code."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ..data.columns import Array, plain_number, value_text
from .arithmetic import (
    add_repeatedly,
    add_up,
    counts_by_value,
    divide,
    entropy,
    first_maximum,
    log2,
    rows_by_value,
)
from .inputs import CATEGORICAL, NUMERICAL, column_types, training_data
from .run import CourseworkError, Visit


def tree_fit(X_train: Any, X_type: Any, y_train: Any) -> list[Any]:
    """Grow the coursework's nested tree: `[column, [value, child], ...]`, a child being a node or a label.

    `X_type` is 1 for a categorical column and 2 for a numerical one, whose two branches both hold the
    threshold. Raises CourseworkError where the original stops.

    >>> tree_fit([[1], [2], [3], [4]], [2], [0, 0, 1, 1])
    [1, [2, 0], [2, 1]]
    """
    X_train, y_train = training_data(X_train, "X_train", y_train, "y_train")
    return run_tree_fit(X_train, column_types(X_type, X_train.shape[1]), y_train)


def run_tree_fit(X_train: Array, X_type: Sequence[int], y_train: Array, visits: list[Visit] | None = None) -> list[Any]:
    """The recursion, on a stack of our own. Each call and leaf is added to `visits`, if that is given."""
    by_column = np.ascontiguousarray(X_train.T)
    top: list[Any] = []
    calls = [(Visit(None, None, np.arange(len(X_train)), frozenset()), top)]
    while calls:
        node, branch = calls.pop()
        if visits is not None:
            visits.append(node)
        y = y_train.take(node.rows)
        # The stopping criteria belong to the parent's loop, so the root splits even with one class.
        if node.parent is not None:
            if not len(y) and X_train.size == 1:
                # Quirk empty-branch: mode stops on an empty column, but a lone cell leaves [], whose mode is [].
                branch.append([])
                continue
            node.label = _leaf_label(node, y, len(X_type))
            if node.label is not None:
                branch.append(plain_number(node.label))
                continue

        idx = _best_column(node, by_column, X_type, y)
        values = by_column[idx - 1].take(node.rows)
        if X_type[idx - 1] == CATEGORICAL:
            splits = [("=", value, rows) for value, rows in rows_by_value(values, node.rows)] if len(y) else []
        else:
            t = node.thresholds[idx]
            splits = [("<=", t, node.rows.compress(values <= t)), (">", t, node.rows.compress(values > t))]
        tree: list[Any] = [idx, *([plain_number(value)] for _, value, _ in splits)]
        branch.append(tree)
        for (operator, value, rows), child in zip(reversed(splits), reversed(tree)):
            calls.append((Visit(node, (idx, operator, value), rows, node.used | {idx}), child))
    return top[0]


def _stop(node: Visit, quirk: str, reason: str, has_nan_leaf: bool = False) -> CourseworkError:
    # Quirk empty-branch: whatever then stops the program, the cause is the call without rows.
    if not len(node.rows):
        quirk, reason = "empty-branch", "the numerical split above it left no row on this side"
        if has_nan_leaf:
            reason += ", where GNU Octave 7 stops; MATLAB gives a NaN leaf, by its documentation, as Octave 10 does"
    return CourseworkError("tree_fit", quirk, node.place(), reason)


def _leaf_label(node: Visit, y: Array, width: int) -> float | None:
    if len(y) and y.min() == y.max():
        return float(y[0])
    # Quirk columns-exhausted: used columns stay in the matrix, so this holds only for data with one column.
    if width == 1:
        if not len(y):
            raise _stop(node, "empty-branch", "", has_nan_leaf=True)
        labels, counts = np.unique(y, return_counts=True)
        return float(labels[counts.argmax()])
    return None


def _best_column(node: Visit, by_column: Array, X_type: Sequence[int], y: Array) -> int:
    n_0, n_1 = zeros_and_ones(y)
    free = [i for i in range(1, len(X_type) + 1) if i not in node.used]
    igr: dict[int, float] = {}
    for i in free:
        if X_type[i - 1] == CATEGORICAL:
            # Quirk two-classes: J has two rows, indexed by label + 1.
            if n_0 + n_1 < len(y):
                other = value_text(float(y[(y != 0) & (y != 1)][0]))
                raise _stop(node, "two-classes", f"scoring column {i} needs labels 0 and 1, but one is {other}")
            # A call without rows scores NaN here. If that wins, the node has no branches and nothing stops.
            igr[i] = divide(*gain_and_split(joint_shares(by_column[i - 1, node.rows], y)))
    numerical = [i for i in free if X_type[i - 1] == NUMERICAL and len(y)]
    for i, (score, t) in zip(numerical, _best_cuts(by_column, numerical, node, n_0, n_1)):
        igr[i], node.thresholds[i] = score, t
    if not igr:
        raise _stop(node, "columns-exhausted", "its labels are mixed and no column is left")

    # Quirk used-column: MATLAB fills the skipped entries before a scored one with 0, and 0 can be the maximum.
    node.scores = [igr.get(i, 0.0) for i in range(1, max(igr) + 1)]
    node.chosen = first_maximum(node.scores) + 1
    if node.chosen not in igr:
        raise _stop(node, "used-column", f"column {node.chosen} is used up, yet its score of 0 is the maximum")
    return node.chosen


def zeros_and_ones(y: Array) -> tuple[int, int]:
    return int(np.count_nonzero(y == 0)), int(np.count_nonzero(y == 1))


def joint_shares(values: Array, y: Array) -> list[list[float]]:
    """J for a categorical column: a row for label 0 and one for label 1, with a share for each value."""
    tallies = counts_by_value(values, y.astype(np.intp)).values() if len(y) else ()
    return [[tally.get(label, 0) / len(y) for tally in tallies] for label in (0, 1)]


def gain_and_split(J: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The numerator and denominator of information_gain_ratio. J holds shares, a row per class.

    Quirk constant-column: with one value these are a rounding error and -0.0, so the ratio is NaN or infinite.
    """
    by_value = [add_up(column) for column in zip(*J)]
    conditional_entropy = add_up(
        [joint * log2(1 / (joint / total)) for row in J for joint, total in zip(row, by_value) if joint]
    )
    return entropy([add_up(row) for row in J]) - conditional_entropy, entropy(by_value)


@lru_cache(maxsize=4096)
def blind_gain_and_split(left: int, right: int, n_0: int, n_1: int) -> tuple[float, float]:
    """`gain_and_split` for a numerical cut with so many rows on each side.

    Quirk label-blind-threshold: a transpose makes J a 2 x 2n matrix of raw counts. Each of its columns holds
    just `left` or just `right`, so the labels on each side play no part and the most even cut scores highest.
    """
    total = 0.0
    for side in (left, right):
        total = add_repeatedly(total, side * log2(side) if side else 0.0, n_0 + n_1)
    return entropy([(left + right) * n_0, (left + right) * n_1]), -total


def _best_cuts(by_column: Array, columns: list[int], node: Visit, n_0: int, n_1: int) -> Iterator[tuple[float, float]]:
    """The loop over thresholds, for each column: its score and its threshold."""
    n = len(node.rows)
    all_scores_are_nan = entropy([n * n_0, n * n_1]) == 0
    for i in columns:
        values = by_column[i - 1].take(node.rows)
        values.sort()
        if all_scores_are_nan:
            # A NaN record is always replaced, so the last threshold stays.
            yield math.nan, float(values[-1])
            continue
        lefts = _most_even_cuts(values)
        scores = [divide(*blind_gain_and_split(left, n - left, n_0, n_1)) for left in lefts]
        cuts, best = [float(values[left - 1]) for left in lefts], first_maximum(scores)
        if len(cuts) > 1:
            node.close_calls[i] = list(zip(cuts, scores, lefts))
        yield scores[best], cuts[best]


def _most_even_cuts(values: Array) -> list[int]:
    """The sizes of the left side, ascending, of every cut of a sorted column that can have the highest score.

    A sum of 2n terms is off by at most 2n roundings, so cuts that are nearly as even as the best can beat it.
    """
    n = len(values)

    def unevenness(left: int) -> float:
        return -entropy([left, n - left])

    middle = values[(n - 1) // 2]
    below, above = int(values.searchsorted(middle)), int(values.searchsorted(middle, "right"))
    limit = min(unevenness(below), unevenness(above)) * (1 + (n + 8) * 5e-16)
    lefts: list[int] = []
    while below and unevenness(below) <= limit:
        lefts.insert(0, below)
        below = int(values.searchsorted(values[below - 1]))
    while unevenness(above) <= limit:
        lefts.append(above)
        if above == n:
            break
        above = int(values.searchsorted(values[above], "right"))
    return lefts
