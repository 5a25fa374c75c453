"""The nodes of a coursework run, by number and by name, beside what the intended algorithm would do there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Array, plain_number
from ..learn.algorithms import algorithm_for
from ..learn.scoring import score_node
from ..learn.training import Node, TrainingSet
from ..table.paths import Condition
from ..table.short_thresholds import ShortThresholds
from .arithmetic import counts_by_value
from .path_program import binarise
from .reproduction import Reproduction
from .run import Visit


@dataclass(frozen=True)
class Intended:
    """id3's view of the same rows, with the same columns used up. Columns are numbered from 1."""

    winner: int | None
    ratios: dict[int, float]
    thresholds: dict[int, float]


class Nodes:
    def __init__(self, run: Reproduction) -> None:
        self.run, self.dataset = run, run.data.dataset
        self.number = {visit: number for number, visit in enumerate(run.visits, 1)}
        self.short, coding = ShortThresholds(self.dataset), run.data.coding
        self._category_of = [dict(zip(numbers, c.categories)) for numbers, c in zip(coding.numbers, coding.columns)]

    def name(self, column: int) -> str:
        return self.dataset.columns[column - 1].name

    def split_text(self, column: int, threshold: float | None) -> str:
        known = self.dataset.columns[column - 1]
        return known.name if threshold is None else f"{known.name} at {self.short.text(known.name, threshold)}"

    def conditions(self, visit: Visit) -> tuple[Condition, ...]:
        found = []
        for column, operator, number in visit.steps():
            known = self.dataset.columns[column - 1]
            value = self._category_of[column - 1].get(number, plain_number(number))
            found.append(Condition(known.name, operator, value, known.kind))
        return tuple(reversed(found))

    def place(self, visit: Visit) -> str:
        return " and ".join(str(self.short.condition(test)) for test in self.conditions(visit)) or "the root"

    def values(self, visit: Visit, column: int) -> Array:
        return self.run.data.ds[visit.rows, column - 1]

    def class_counts(self, visit: Visit) -> list[int]:
        return np.bincount(self.dataset.labels[visit.rows], minlength=len(self.dataset.classes)).tolist()

    def branch_values(self, visit: Visit, column: int) -> Array:
        """The column as the program scored it at this node: numerical ones as the side of their threshold."""
        values, threshold = self.values(visit, column), visit.thresholds.get(column)
        if threshold is None:
            return values
        return binarise(values, threshold) if self.run.program == "construct_tree" else values > threshold

    def counts(self, visit: Visit, column: int) -> dict[float, list[int]]:
        """The class counts at each of `branch_values`, ascending."""
        classes = range(len(self.dataset.classes))
        by_value = counts_by_value(self.branch_values(visit, column), self.dataset.labels[visit.rows])
        return {value: [tally.get(code, 0) for code in classes] for value, tally in by_value.items()}

    @cached_property
    def intended(self) -> dict[Visit, Intended]:
        """For every node that scored its columns, by the learner's own scorer."""
        training, id3 = TrainingSet(self.dataset), algorithm_for("id3", "gain_ratio")
        found = {}
        for visit in self.run.visits:
            if visit.chosen and len(visit.rows):
                free = [j for j in range(len(self.dataset.columns)) if j + 1 not in visit.used]
                scores = score_node(Node(training, visit.rows, np.ones(len(visit.rows))), id3, free)
                offers = [split for split in scores.splits.values() if split.is_offer]
                found[visit] = Intended(
                    None if scores.winner is None else scores.winner.column + 1,
                    {split.column + 1: split.score for split in offers},
                    {split.column + 1: split.below for split in offers if split.below is not None},
                )
        return found
