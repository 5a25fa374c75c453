"""The values that a table hands out: conditions, paths and matches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ..data.columns import Column, Kind, date_text, value_text

Operator = Literal["=", "<=", ">"]


@dataclass(frozen=True)
class Condition:
    """One test on a path. A date threshold is in seconds since 1970."""

    column: str
    operator: Operator
    value: Any
    kind: Kind = "numeric"

    @property
    def value_text(self) -> str:
        return date_text(self.value) if self.kind == "date" else value_text(self.value)

    @property
    def edge_text(self) -> str:
        """The condition on a branch of a drawing, whose node already names the column."""
        return self.value_text if self.operator == "=" else f"{self.operator} {self.value_text}"

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {self.value_text}"


def branch_condition(column: Column, threshold: float, branch: int) -> Condition:
    """`branch` is a category code, or 0 for at most the threshold and 1 for above it."""
    if column.is_categorical:
        return Condition(column.name, "=", column.categories[branch], column.kind)
    return Condition(column.name, ">" if branch else "<=", threshold, column.kind)


@dataclass(frozen=True)
class Bounds:
    """All that a path asks of one column: some categories, or `above` < x <= `at_most`."""

    column: str
    kind: Kind
    categories: tuple[Any, ...] = ()
    above: float | None = None
    at_most: float | None = None

    def narrowed(self, condition: Condition) -> Bounds:
        if condition.operator == "=":
            return Bounds(self.column, self.kind, (condition.value,))
        above, at_most = self.above, self.at_most
        if condition.operator == ">":
            above = condition.value if above is None else max(above, condition.value)
        else:
            at_most = condition.value if at_most is None else min(at_most, condition.value)
        return Bounds(self.column, self.kind, (), above, at_most)

    def __str__(self) -> str:
        if self.kind == "categorical":
            values = [value_text(value) for value in self.categories]
            return f"{self.column} = {values[0]}" if len(values) == 1 else f"{self.column} in {{{', '.join(values)}}}"
        text = date_text if self.kind == "date" else value_text
        if self.at_most is not None:
            return ("" if self.above is None else f"{text(self.above)} < ") + f"{self.column} <= {text(self.at_most)}"
        return f"{self.column} is any value" if self.above is None else f"{self.column} > {text(self.above)}"


def narrow(box: dict[str, Bounds], condition: Condition) -> None:
    """Add a condition to the bounds of a path, which are keyed by column."""
    box[condition.column] = (box.get(condition.column) or Bounds(condition.column, condition.kind)).narrowed(condition)


def merged(conditions: Iterable[Condition]) -> tuple[Bounds, ...]:
    box: dict[str, Bounds] = {}
    for condition in conditions:
        narrow(box, condition)
    return tuple(box.values())


def conjunction(parts: Iterable[object]) -> str:
    return " and ".join(map(str, parts)) or "always"


@dataclass(frozen=True)
class Path:
    """One row of the table. `weights` is the training weight of each class, in the order of `table.classes`."""

    conditions: tuple[Condition, ...]
    label: Any
    weights: tuple[float, ...] = ()
    label_weight: float = 0.0

    @property
    def coverage(self) -> float:
        """How many training rows the path holds."""
        return sum(self.weights)

    @property
    def confidence(self) -> float | None:
        """The share of those rows that carry its label; None where it holds none."""
        return self.label_weight / self.coverage if self.coverage else None

    @property
    def bounds(self) -> tuple[Bounds, ...]:
        return merged(self.conditions)

    def __str__(self) -> str:
        return f"{conjunction(self.bounds)} -> {value_text(self.label)}"


@dataclass(frozen=True)
class Match:
    """Where a row, or the share `weight` of it, came to rest.

    `path` is the position in `table.paths`. It is None for a fallback: the row stopped at the test on
    column `stopped_at`, after `conditions`, because no branch takes its value.
    """

    path: int | None
    conditions: tuple[Condition, ...]
    label: Any
    weight: float = 1.0
    stopped_at: str | None = None

    @property
    def fallback(self) -> bool:
        return self.path is None

    def __str__(self) -> str:
        rule = conjunction(merged(self.conditions))
        if self.path is not None:
            return f"path {self.path + 1}: {rule}"
        if self.stopped_at is None:
            return "fallback: the table has no paths"
        return f"fallback at {rule if self.conditions else 'the root'}: no branch for this {self.stopped_at}"
