"""The rows that reach each node of a tree. A class's trees mostly begin alike, so they share these and their scores."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...data.columns import Array, Column, meaning
from ...learn.algorithms import Algorithm
from ...learn.scoring import Scores, score_node
from ...learn.training import Node
from ...table.paths import Condition
from ...table.tree import EPSILON

MISSING = -1
# Divisions are kept for later trees until they hold this many rows in all, or about 100 MB.
_MOST_ROWS_KEPT = 4_000_000
_HOLDS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "in": np.isin,
}

Result = TypeVar("Result")


class Remembering:
    def __init__(self) -> None:
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]


class Place(Remembering):
    """A node's rows. `used` is the columns that are tested above it."""

    def __init__(self, node: Node, above: Place | None = None, column: int = -1) -> None:
        super().__init__()
        self.node, self.data = node, node.training.data
        self.root: Place = self if above is None else above.root
        self.depth: int = 0 if above is None else above.depth + 1
        self.used: frozenset[int] = frozenset() if above is None else above.used | {column}
        self._divisions: dict[tuple[Condition, ...], Division] = {}
        self._rows_kept = 0

    @cached_property
    def class_weights(self) -> dict[Any, float]:
        """Of the classes that are here, the heaviest first."""
        pairs = zip(self.data.classes, self.node.class_weights.tolist())
        return dict(sorted((pair for pair in pairs if pair[1] > 0), key=lambda pair: -pair[1]))

    @cached_property
    def majorities(self) -> list[Any]:
        most = max(self.class_weights.values())
        return [label for label, weight in self.class_weights.items() if most - weight < EPSILON]

    @cached_property
    def is_pure(self) -> bool:
        return sum(self.class_weights.values()) - max(self.class_weights.values()) < EPSILON

    def closed_columns(self, algorithm: Algorithm) -> list[int]:
        return [column for column in sorted(self.used) if algorithm.uses_up(self.data.columns[column].is_categorical)]

    def scores(self, algorithm: Algorithm) -> Scores:
        closed = self.closed_columns(algorithm)
        free = (column for column in range(len(self.data.columns)) if column not in closed)
        # The readings of one exercise score alike where they agree in these.
        key = "scores", algorithm.criterion, algorithm.cut_criterion, *closed
        return self.once(key, lambda: score_node(self.node, algorithm, list(free)))

    def divided(self, conditions: tuple[Condition, ...]) -> Division:
        division = self._divisions.get(conditions)
        if division is None:
            division = Division(self, conditions)
            if self.root._rows_kept < _MOST_ROWS_KEPT:
                self.root._rows_kept += len(self.node.rows)
                self._divisions[conditions] = division
        return division


class Division(Remembering):
    """A place's rows, sent down some branches. Rows that no branch takes get one more, the last: the strays."""

    def __init__(self, place: Place, conditions: tuple[Condition, ...]) -> None:
        super().__init__()
        self.conditions, self.column = conditions, place.data.names.index(conditions[0].column)
        self.branch_of_row = _branch_of_row(place.data.columns[self.column], place.node.values(self.column), conditions)
        self.has_missing = bool(self.branch_of_row.min() == MISSING)
        parts = place.node.distribute(self.branch_of_row)
        self.has_strays = parts.pop(len(conditions), None) is not None
        self.children = {branch: Place(part, place, self.column) for branch, part in parts.items()}


def _branch_of_row(column: Column, values: Array, conditions: Sequence[Condition]) -> Array:
    if not column.is_categorical:
        branches = np.where(values == values, len(conditions), MISSING)
        with np.errstate(over="ignore"):  # float32 is compared in float32, as in `predict`
            for branch, condition in enumerate(conditions):
                branches[_HOLDS[condition.operator](values, condition.value)] = branch
        return branches
    branch_of_code = np.full(len(column.categories) + 1, len(conditions))
    branch_of_code[-1] = MISSING
    for branch, condition in enumerate(conditions):
        if condition.operator in ("=", "in"):
            listed = condition.value if condition.operator == "in" else [condition.value]
        else:
            holds = _HOLDS[condition.operator]
            listed = [category for category in column.categories if holds(meaning(category), condition.value)]
        branch_of_code[[column.codes[category] for category in listed if category in column.codes]] = branch
    return branch_of_code[values]
