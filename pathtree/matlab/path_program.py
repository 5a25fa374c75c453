"""construct_tree.m and its companions, in the order and with the names of the MATLAB code."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..data.columns import Array
from ..table.paths import Operator
from .arithmetic import add_up, counts_by_value, divide, entropy, first_maximum, rows_by_value, x_log_x_up_to
from .inputs import column_numbers, label_array, training_data
from .run import CourseworkError, Visit

STEP = np.dtype([("f", np.int32), ("v", np.float64)])
# Columns of a large node are sorted a few at a time, to stay in the cache.
_CELLS_AT_ONCE = 1 << 16


def construct_tree(ds: Any, labels: Any, numerical_cols: Any = ()) -> tuple[Array, Array, Array]:
    """Grow the coursework's table of paths.

    Returns `fv`, a structured array (paths x longest path) with fields `f` (column, from 1) and `v` (value),
    padded with `f == 0`; `c`, a label per path; and `thresholds`, in the order of `numerical_cols`.
    Raises CourseworkError where the original recurses for ever.

    >>> fv, c, thresholds = construct_tree([[1], [2], [3]], [0, 0, 1], numerical_cols=[1])
    >>> fv.tolist(), c.tolist(), thresholds.tolist()
    ([[(1, 0.0)], [(1, 1.0)]], [0, 1], [2.0])
    """
    ds, labels = training_data(ds, "ds", labels, "labels")
    return run_construct_tree(ds, labels, column_numbers(numerical_cols, ds.shape[1]))


def run_construct_tree(
    ds: Array, labels: Array, numerical_cols: Sequence[int], visits: list[Visit] | None = None
) -> tuple[Array, Array, Array]:
    """The recursion, on a stack of our own. Each call is added to `visits`, if that is given."""
    classes = np.unique(labels, return_inverse=True)[1]
    by_column, x_log_x = np.ascontiguousarray(ds.T), x_log_x_up_to(len(ds))
    all_cols = range(1, ds.shape[1] + 1)
    fv: list[list[tuple[int, float]]] = []
    c: list[float] = []
    thresholds: dict[int, float] = {}
    calls: list[tuple[Visit, list[tuple[int, float]]]] = [(Visit(None, None, np.arange(len(ds)), frozenset()), [])]
    while calls:
        node, path = calls.pop()
        if visits is not None:
            visits.append(node)
        node_classes = classes.take(node.rows)
        counts = np.bincount(node_classes)
        H_c = H(counts.tolist())
        free = [j for j in all_cols if j not in node.used]

        if H_c == 0 or not free:
            # Quirk first-label: a mixed leaf takes its first row's label, not the majority.
            node.label = float(labels[node.rows[0]])
            c.append(node.label)
            # Quirk root-leaf: the root's path is empty, so fv stays empty and nothing will match.
            # Quirk padding, repaired: the original stops here if this path is the longest yet and two precede it.
            if path:
                fv.append(path)
            continue

        # Quirk used-column: a used column keeps this 0, and 0 can be the maximum.
        IGR = node.scores = [0.0] * len(all_cols)
        numerical = [j for j in free if j in numerical_cols]
        for j, (best_t, by_side) in zip(
            numerical, _preprocess(by_column, numerical, node, node_classes, counts, x_log_x)
        ):
            # Quirk shared-threshold: one slot per column, overwritten by every node that scores the column.
            thresholds[j] = node.thresholds[j] = best_t
            IGR[j - 1] = column_score(H_c, by_side)
        for j in free:
            if j not in node.thresholds:
                by_value = counts_by_value(by_column[j - 1, node.rows], node_classes)
                IGR[j - 1] = column_score(H_c, {value: tally.values() for value, tally in by_value.items()})

        best_feat = node.chosen = first_maximum(IGR) + 1
        # A used column was not binarised, so it branches on its raw values.
        values, t = by_column[best_feat - 1].take(node.rows), node.thresholds.get(best_feat)
        branches = rows_by_value(values if t is None else binarise(values, t), node.rows)
        if best_feat in node.used and len(branches) == 1:
            reason = f"column {best_feat} wins again and holds one value, so the recursion never ends"
            raise CourseworkError("construct_tree", "used-column", node.place(), reason)
        for val, rows in reversed(branches):
            operator: Operator = "=" if t is None else ">" if val else "<="
            step = (best_feat, operator, float(val) if t is None else t)
            calls.append((Visit(node, step, rows, node.used | {best_feat}), [*path, (best_feat, float(val))]))
    return padded(fv), label_array(c), np.array([thresholds[j] for j in numerical_cols if thresholds], dtype=float)


def H(counts: Collection[int]) -> float:
    """H(get_prob_vect(labels)), from the number of rows in each class."""
    total = sum(counts)
    return entropy([count / total for count in counts if count])


def column_score(H_c: float, by_value: dict[float, Any]) -> float:
    """The IGR of one column, from the class counts at each of its values, ascending."""
    return divide(*gain_and_split(H_c, by_value))


def gain_and_split(H_c: float, by_value: dict[float, Any]) -> tuple[float, float]:
    H_cxj = add_up([share * H_cx for share, H_cx in conditional_terms(by_value)])
    return H_c - H_cxj, H([sum(counts) for counts in by_value.values()])


def conditional_terms(by_value: dict[float, Any]) -> list[tuple[float, float]]:
    sizes = [sum(counts) for counts in by_value.values()]
    rows = sum(sizes)
    # Quirk value-as-index: the i-th share meets the rows whose *value* is i, which is right only for values 1..k.
    return [(size / rows, H(by_value.get(i, ()))) for i, size in enumerate(sizes, 1)]


def binarise(values: Array, t: float) -> Array:
    # Quirk negative-threshold: below zero, every value becomes 1.
    return (values > t) | (t < 0)


def cut_score(left: Sequence[int], right: Sequence[int]) -> float:
    """preprocess_numerical's score for one threshold, from the class counts on each side."""
    sizes = sum(left), sum(right)
    if not all(sizes):
        return np.nan
    p_0, p_1 = sizes[0] / sum(sizes), sizes[1] / sum(sizes)
    H_c = H([below + above for below, above in zip(left, right)])
    return (H_c - (p_0 * H(left) + p_1 * H(right))) / H(sizes)


def counts_at_cuts(sorted_classes: Array, counts: Array, sizes: Iterable[int]) -> Iterator[tuple[list[int], list[int]]]:
    """The class counts on each side, for ascending numbers of rows on the left."""
    left, done = np.zeros_like(counts), 0
    for size in sizes:
        left += np.bincount(sorted_classes[done:size], minlength=len(counts))
        done = size
        yield left.tolist(), (counts - left).tolist()


def _preprocess(
    by_column: Array, columns: list[int], node: Visit, node_classes: Array, counts: Array, x_log_x: Array
) -> Iterator[tuple[float, dict[float, Any]]]:
    """preprocess_numerical for each column: its threshold, and the class counts at 0 and at 1.

    All thresholds are scored roughly at once; only those too close to call are scored as Octave would.
    """
    rows = len(node.rows)
    too_close = 1e-9 + 4e-15 * rows * len(counts)
    at_once = max(1, _CELLS_AT_ONCE // rows)
    for first in range(0, len(columns), at_once):
        some = columns[first : first + at_once]
        values = np.array([by_column[j - 1].take(node.rows) for j in some])
        sorted_classes = node_classes.take(values.argsort(axis=1))
        values.sort(axis=1)
        rough = rough_scores(sorted_classes, counts, x_log_x)
        # Quirk negative-threshold: such a cut has all rows on one side, so it scores NaN.
        is_cut = (values[:, :-1] != values[:, 1:]) & (values[:, :-1] >= 0)
        close = is_cut & (rough >= (rough * is_cut).max(axis=1, keepdims=True) - too_close)
        for j, column_values, column_classes, column_close in zip(some, values, sorted_classes, close):
            sizes = (column_close.nonzero()[0] + 1).tolist()
            if sizes:
                sides = list(counts_at_cuts(column_classes, counts, sizes))
                cuts, best = [float(column_values[size - 1]) for size in sizes], 0
                if len(cuts) > 1:
                    scores = [cut_score(*side) for side in sides]
                    node.close_calls[j], best = list(zip(cuts, scores, sides)), first_maximum(scores)
                yield cuts[best], dict(enumerate(sides[best]))
            else:  # every score is NaN, so the lowest value is kept
                lowest = float(column_values[0])
                yield lowest, {int(lowest < 0): counts.tolist()}


def rough_scores(sorted_classes: Array, counts: Array, x_log_x: Array) -> Array:
    """Nearly `cut_score`, for a cut after each row but the last, in several sorted columns."""
    rows = sorted_classes.shape[1]
    split = x_log_x[rows] - x_log_x[1:rows] - x_log_x[rows - 1 : 0 : -1]
    gain = np.tile(split - x_log_x[counts].sum(), (len(sorted_classes), 1))
    for code in counts.nonzero()[0]:
        left = (sorted_classes[:, :-1] == code).astype(np.intp).cumsum(axis=1)
        gain += x_log_x.take(left)
        gain += x_log_x.take(counts[code] - left)
    return gain / split


def stops_on_padding(visits: Iterable[Visit]) -> Visit | None:
    """Quirk padding: the first leaf whose path is longer than all before it, while two or more precede it."""
    longest = 0
    for rows_before, leaf in enumerate(visit for visit in visits if visit.label is not None):
        length = len(list(leaf.steps()))
        if length > longest and rows_before >= 2:
            return leaf
        longest = max(longest, length)
    return None


def padded(paths: Sequence[Sequence[tuple[int, float]]]) -> Array:
    """Paths of (f, v) as the rectangular `fv`."""
    width = max(map(len, paths), default=0)
    return np.array([[*path, *[(0, 0.0)] * (width - len(path))] for path in paths], STEP).reshape(len(paths), width)
