"""Send the rows down a tree as it was given, and judge each node that they reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...learn.algorithms import Algorithm
from ...learn.scoring import TIE, score_cuts
from ...table.paths import Condition
from .answer import AnswerNode
from .places import Division, Place
from .rules import Fault, Rules

# Trying tied cuts within tied cuts multiplies the work, so it stops at this depth.
_DEEPEST_TRIAL = 4


class Visit(NamedTuple):
    """`condition` leads here from the visit `above`. A leaf has no `division`."""

    node: AnswerNode
    place: Place
    division: Division | None
    fault: Fault | None
    above: Visit | None
    condition: Condition | None

    def conditions(self) -> tuple[Condition, ...]:
        found, visit = [], self
        while visit.above is not None and visit.condition is not None:
            found.append(visit.condition)
            visit = visit.above
        return tuple(reversed(found))


class Walk:
    """`allowance` says how far the real threshold may lie from a printed one."""

    def __init__(self, rules: Rules, allowance: Callable[[float], float] | None = None) -> None:
        self.rules, self._allowance = rules, allowance

    def visits(self, root: AnswerNode, place: Place, trials: int = 0) -> Iterator[Visit]:
        """Depth first, in the order of the branches."""
        pending: list[tuple[AnswerNode, Place, Visit | None, Condition | None]] = [(root, place, None, None)]
        while pending:
            node, place, above, condition = pending.pop()
            if not node.branches:
                yield Visit(node, place, None, self.rules.fault(place, None, node.label), above, condition)
                continue
            branches = [branch for branch in node.branches.items() if not branch[1].is_empty]
            division = self._division(place, branches, trials) if branches else place.divided((_nothing(node),))
            visit = Visit(node, place, division, self.rules.fault(place, division, None), above, condition)
            yield visit
            for index in sorted(division.children, reverse=True):
                pending.append((branches[index][1], division.children[index], visit, branches[index][0]))

    def _division(self, place: Place, branches: list[tuple[Condition, AnswerNode]], trials: int) -> Division:
        conditions = tuple(condition for condition, _ in branches)
        if self._allowance is None or len(conditions) != 2:
            return place.divided(conditions)
        cuts = _cuts_meant(place, conditions[0], self._allowance, self.rules.algorithm)
        divisions = (place.divided(tuple(_moved(condition, cut) for condition in conditions)) for cut in cuts)
        if len(cuts) < 2 or trials == _DEEPEST_TRIAL:
            return next(divisions, None) or place.divided(conditions)
        tried = []
        for division in divisions:
            below = (self.visits(branches[index][1], child, trials + 1) for index, child in division.children.items())
            tried.append((sum(visit.fault is not None for visits in below for visit in visits), division))
            if not tried[-1][0]:
                break
        return min(tried, key=lambda pair: pair[0])[1]


def _cuts_meant(
    place: Place, test: Condition, allowance: Callable[[float], float], algorithm: Algorithm
) -> list[float]:
    """The best of the cuts that a rounded threshold could stand for, by their lower values; none if it is clear."""
    column = place.data.names.index(test.column)
    if test.operator in ("=", "in") or place.data.columns[column].is_categorical:
        return []
    lowest, highest = test.value - allowance(test.value), test.value + allowance(test.value)
    values = place.node.values(column).astype(float, copy=False)
    if not ((values >= lowest) & (values <= highest)).any():
        return []
    key = "cuts", algorithm.cut_criterion, column
    below, above, scores = place.once(key, lambda: score_cuts(place.node, algorithm, column))
    is_near = (below <= highest) & (above > lowest)
    is_best = is_near & (scores > scores[is_near].max(initial=-np.inf) - TIE)
    distances = np.abs(below[is_best] / 2 + above[is_best] / 2 - test.value)
    return below[is_best][np.argsort(distances, kind="stable")].tolist()


def _moved(condition: Condition, cut: float) -> Condition:
    return replace(condition, operator="<=" if condition.operator[0] == "<" else ">", value=cut)


def _nothing(node: AnswerNode) -> Condition:
    """A condition that no row meets, for a test whose branches are all empty."""
    return Condition(next(iter(node.branches)).column, "in", ())
