"""What a coursework program did at each node, and the error for where it has no result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..data.columns import Array, value_text
from ..errors import InputError
from ..table.paths import Operator


@dataclass(eq=False)
class Visit:
    """One call of the recursion. Columns are numbered from 1.

    `step` is the (column, operator, value) that led here. `scores` is the program's own vector of gain
    ratios, and `thresholds` what it found for each numerical column. A leaf has a `label` and no `chosen`.
    `close_calls` lists, by column, the (threshold, score, counts) of the cuts that were too close to call roughly.
    """

    parent: Visit | None
    step: tuple[int, Operator, float] | None
    rows: Array
    used: frozenset[int]
    scores: list[float] = field(default_factory=list)
    thresholds: dict[int, float] = field(default_factory=dict)
    close_calls: dict[int, list[tuple[float, float, Any]]] = field(default_factory=dict)
    chosen: int | None = None
    label: float | None = None

    def steps(self) -> Iterator[tuple[int, Operator, float]]:
        """The steps from here up to the root."""
        visit: Visit | None = self
        while visit is not None and visit.step is not None:
            yield visit.step
            visit = visit.parent

    def place(self) -> str:
        steps = [f"column {column} {operator} {value_text(value)}" for column, operator, value in self.steps()]
        return f"the node [{', '.join(reversed(steps))}]" if steps else "the root"


class CourseworkError(InputError):
    """The original program stops, or never ends, on this data. `quirk` names the cause."""

    def __init__(self, program: str, quirk: str, node: str, reason: str) -> None:
        super().__init__(program, quirk, node, reason)
        self.program, self.quirk, self.node, self.reason = program, quirk, node, reason

    def __str__(self) -> str:
        return (
            f"{self.program} has no result at {self.node} (quirk {self.quirk}): {self.reason}. "
            "The id3 learner works on this data: pathtree.fit(X, y, algorithm='id3'), or pathtree fit --algorithm id3."
        )
