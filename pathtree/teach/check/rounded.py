"""Which cut a program meant by a threshold that it rounded for printing."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ...learn.algorithms import Algorithm
from ...learn.scoring import TIE, score_cuts
from ...table.paths import Condition
from ...table.table import PathTable
from .answer import Rounding
from .places import Place

# For a test at a place, each t for which it could mean x <= t, the likeliest first; none if it is as printed.
Meanings = Callable[[Place, Condition], list[float]]


def best_within(rounding: Rounding | None, algorithm: Algorithm) -> Meanings:
    """The cuts that score best among those that the threshold could stand for. Without `rounding`, among all."""

    def meanings(place: Place, test: Condition) -> list[float]:
        column, threshold = place.data.names.index(test.column), test.value
        allowance = math.inf if rounding is None else rounding.allowance(threshold)
        lowest, highest = threshold - allowance, threshold + allowance
        values = place.node.values(column).astype(float, copy=False)
        if not ((values >= lowest) & (values <= highest)).any():
            return []
        key = "cuts", algorithm.cut_criterion, column
        below, above, scores = place.once(key, lambda: score_cuts(place.node, algorithm, column))
        distances = np.abs(below / 2 + above / 2 - threshold)
        # Programs cut at a value or at a midpoint, so x <= 85 is never a rounded cut between 70 and 85.
        is_strict = test.operator in ("<", ">=")
        is_excluded = (below if is_strict else above) == threshold
        if is_excluded.any() and not is_strict:
            column_values = place.data.values[column]
            is_excluded &= not ((column_values >= lowest) & (column_values < threshold)).any()
        is_near = (below <= highest) & (above > lowest) & ~(is_excluded & (distances > allowance))
        is_best = is_near & (scores > scores[is_near].max(initial=-np.inf) - TIE)
        return below[is_best][np.argsort(distances[is_best], kind="stable")].tolist()

    return meanings


def as_in(table: PathTable, rounding: Rounding) -> Meanings:
    """The table's own threshold on the column, if one of them rounds to the printed one."""
    tree = table.tree
    cuts = {column.name: tree.threshold[tree.column == index] for index, column in enumerate(table.columns)}

    def meanings(place: Place, test: Condition) -> list[float]:
        distances = np.abs(cuts[test.column] - test.value)
        is_near = distances.min(initial=np.inf) <= rounding.allowance(test.value)
        return [float(cuts[test.column][distances.argmin()])] if is_near else []

    return meanings
