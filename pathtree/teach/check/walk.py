"""Send the rows down a tree as it was given, and judge each node that they reach."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...table.paths import Condition
from .answer import AnswerNode
from .places import Division, Place
from .rounded import Meanings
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
    """Without `meanings`, every threshold is taken as it stands."""

    def __init__(self, rules: Rules, meanings: Meanings | None = None) -> None:
        self.rules, self._meanings = rules, meanings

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
        """Where a threshold could mean several cuts, the subtrees tell which: it is the one they fit best."""
        conditions = tuple(condition for condition, _ in branches)
        if self._meanings is None or not _is_cut(place, conditions):
            return place.divided(conditions)
        cuts = self._meanings(place, conditions[0])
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


def _is_cut(place: Place, conditions: tuple[Condition, ...]) -> bool:
    column = place.data.columns[place.data.names.index(conditions[0].column)]
    return len(conditions) == 2 and conditions[0].operator not in ("=", "in") and not column.is_categorical


def _moved(condition: Condition, cut: float) -> Condition:
    return replace(condition, operator="<=" if condition.operator[0] == "<" else ">", value=cut)


def _nothing(node: AnswerNode) -> Condition:
    """A condition that no row meets, for a test whose branches are all empty."""
    return Condition(next(iter(node.branches)).column, "in", ())
