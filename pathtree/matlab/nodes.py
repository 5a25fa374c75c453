"""The nodes of a coursework run, by number and by name, beside what the intended algorithm would do there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Array, plain_number
from ..learn.batch import Batch
from ..learn.offers import offers_for
from ..learn.problem import Problem
from ..learn.settings import settings_for
from ..table.paths import Condition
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
        coding = run.data.coding
        self._category_of = [dict(zip(numbers, c.categories)) for numbers, c in zip(coding.numbers, coding.columns)]

    def name(self, column: int) -> str:
        return self.dataset.columns[column - 1].name

    def split_text(self, column: int, threshold: float | None) -> str:
        known = self.dataset.columns[column - 1]
        return known.name if threshold is None else f"{known.name} at {known.text(threshold)}"

    def conditions(self, visit: Visit) -> tuple[Condition, ...]:
        found = []
        for column, operator, number in visit.steps():
            known = self.dataset.columns[column - 1]
            value = self._category_of[column - 1].get(number, plain_number(number))
            found.append(Condition(known.name, operator, value, known.kind))
        return tuple(reversed(found))

    def place(self, visit: Visit) -> str:
        return " and ".join(map(str, self.conditions(visit))) or "the root"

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
        """For every node that scored its columns. The real grower's scorer does the work, many nodes at a time."""
        problem, settings = Problem(self.dataset), settings_for("id3", "gain_ratio")
        width = len(self.dataset.columns)
        values = {j: problem.distinct_values(j - 1) for j in self.run.data.numerical_cols}
        by_depth: dict[int, list[Visit]] = {}
        for visit in self.run.visits:
            if visit.chosen and len(visit.rows):
                by_depth.setdefault(len(visit.used), []).append(visit)
        found = {}
        for visits in by_depth.values():
            nodes, sizes = np.arange(len(visits)), np.array([len(visit.rows) for visit in visits])
            rows = np.concatenate([visit.rows for visit in visits])
            used = np.array([[j in visit.used for j in range(1, width + 1)] for visit in visits])
            weights = problem.class_weights(np.repeat(nodes, sizes), len(visits), rows, None)
            for batch in Batch(nodes, weights, sizes, rows, None, used).parts():
                offers = offers_for(problem, batch, settings)
                facts = (batch.nodes, offers.winner, offers.offered, offers.ratio, offers.cut.astype(np.intp))
                for node, winner, offered, ratios, cuts in zip(*(fact.tolist() for fact in facts)):
                    columns = [j for j in range(1, width + 1) if offered[j - 1]]
                    thresholds = {j: float(values[j][cuts[j - 1]]) for j in columns if j in values}
                    found[visits[node]] = Intended(winner + 1 or None, {j: ratios[j - 1] for j in columns}, thresholds)
        return found
