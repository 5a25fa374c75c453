"""The values that a table hands out: conditions, paths and matches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ..data.columns import Column, Kind, date_text, value_text

Operator = Literal["=", "in", "<=", ">", "<", ">="]


@dataclass(frozen=True)
class Condition:
    """One test on a path. "in" takes a tuple of categories. A date threshold is in seconds since 1970."""

    column: str
    operator: Operator
    value: Any
    kind: Kind = field(default="numeric", compare=False)

    @property
    def value_text(self) -> str:
        if self.operator == "in":
            return f"{{{', '.join(map(value_text, self.value))}}}"
        return date_text(self.value) if self.kind == "date" else value_text(self.value)

    @property
    def edge_text(self) -> str:
        """The condition on a branch of a drawing, whose node already names the column."""
        return self.value_text if self.operator in ("=", "in") else f"{self.operator} {self.value_text}"

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {self.value_text}"


def one_of(column: str, categories: Sequence[Any]) -> Condition:
    if len(categories) == 1:
        return Condition(column, "=", categories[0], "categorical")
    return Condition(column, "in", tuple(categories), "categorical")


def branch_condition(column: Column, threshold: float, codes: Sequence[int], strict: bool = False) -> Condition:
    """`codes` are the branch's categories, or [0] for the low side of the threshold and [1] for the high side."""
    if column.is_categorical:
        return one_of(column.name, [column.categories[code] for code in codes])
    operators: tuple[Operator, Operator] = ("<", ">=") if strict else ("<=", ">")
    return Condition(column.name, operators[codes[0]], threshold, column.kind)


@dataclass(frozen=True)
class Bounds:
    """All that a path asks of one column: some categories, or at most one lower and one upper limit."""

    column: str
    kind: Kind
    categories: tuple[Any, ...] = ()
    above: float | None = None
    at_most: float | None = None
    at_least: float | None = None
    below: float | None = None

    def narrowed(self, condition: Condition) -> Bounds:
        """For an ordered column. Of two limits at the same value, the one that excludes it is the tighter."""
        above, at_most, at_least, below, value = self.above, self.at_most, self.at_least, self.below, condition.value
        if condition.operator in (">", ">="):
            if (above is None or value > above) and (at_least is None or value >= at_least):
                above, at_least = (value, None) if condition.operator == ">" else (None, value)
        elif (below is None or value < below) and (at_most is None or value <= at_most):
            below, at_most = (value, None) if condition.operator == "<" else (None, value)
        return Bounds(self.column, self.kind, (), above, at_most, at_least, below)

    def __str__(self) -> str:
        if self.kind == "categorical":
            return str(one_of(self.column, self.categories))
        text = date_text if self.kind == "date" else value_text
        lower, equal_to_lower = (self.above, "") if self.at_least is None else (self.at_least, "=")
        upper, equal_to_upper = (self.at_most, "=") if self.below is None else (self.below, "")
        if upper is None:
            return f"{self.column} is any value" if lower is None else f"{self.column} >{equal_to_lower} {text(lower)}"
        start = "" if lower is None else f"{text(lower)} <{equal_to_lower} "
        return f"{start}{self.column} <{equal_to_upper} {text(upper)}"


def narrow(box: dict[str, Bounds], condition: Condition) -> None:
    """Add a condition to the bounds of a path, which are keyed by column."""
    name, before = condition.column, box.get(condition.column)
    if condition.operator not in ("=", "in"):
        box[name] = (before or Bounds(name, condition.kind)).narrowed(condition)
        return
    categories = tuple(condition.value) if condition.operator == "in" else (condition.value,)
    if before is not None:
        categories = tuple(filter(set(before.categories).__contains__, categories))
    box[name] = Bounds(name, "categorical", categories)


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
