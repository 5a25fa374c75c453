"""A tree that is handed in to be judged, in the names and values of the data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...table.paths import Condition
from ...table.table import PathTable
from ...table.tree import NO_ANSWER

if TYPE_CHECKING:
    from ...matlab.tables import NestedResult, PathsResult


@dataclass(frozen=True)
class Rounding:
    """The digits of a threshold that a program prints: some `decimals`, or some `significant` digits."""

    decimals: int = 0
    significant: int = 0

    def allowance(self, threshold: float) -> float:
        """Half of the last digit that is kept, and a little more for the error in a float."""
        if math.isinf(threshold) or self.significant and not threshold:
            return 0.0
        last = math.floor(math.log10(abs(threshold))) + 1 - self.significant if self.significant else -self.decimals
        return 0.5 * 10.0**last + 2 * math.ulp(threshold)


@dataclass(eq=False)
class AnswerNode:
    """A test has `branches`, a leaf has a `label`, and an empty branch has neither. `line` is 0 without a text.

    A value or label that the data lacks stays as it was written.
    """

    line: int = 0
    branches: dict[Condition, AnswerNode] = field(default_factory=dict)
    label: Any = None

    @property
    def is_empty(self) -> bool:
        return self.label is None and not self.branches

    def nodes(self) -> Iterator[AnswerNode]:
        """This node and all below it, depth first, without the empty branches."""
        pending = [self]
        while pending:
            node = pending.pop()
            if not node.is_empty:
                yield node
                pending += reversed(node.branches.values())


@dataclass(frozen=True)
class Answer:
    """Where the tree came in one of the coursework's forms, `program` names that, and `result` is what it gave."""

    root: AnswerNode
    rounding: Rounding | None = None
    program: str | None = None
    result: PathsResult | NestedResult | None = None


def answer_node_of(table: PathTable) -> AnswerNode:
    """The root of a table that already has the data's names and values."""
    trail = [AnswerNode()]
    for node, depth in table.walk():
        if depth:
            trail[depth:] = [AnswerNode()]
            trail[depth - 1].branches[table.condition(node)] = trail[depth]
        if table.tree.label[node] != NO_ANSWER:
            trail[depth].label = table.classes[table.tree.label[node]]
    return trail[0]
