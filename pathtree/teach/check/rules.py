"""Whether one node is right, and if not, which rule it breaks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from ...learn.algorithms import Algorithm
from ...learn.fit import learn
from ...learn.scoring import reason_to_stop
from ...table.tree import EPSILON
from .choices import Choices, divide_alike
from .places import Division, Place


def readings_of(algorithm: Algorithm, has_numbers: bool, reuse_is_open: bool = True) -> list[Algorithm]:
    """Textbooks differ on id3's numeric columns: used once or again, and cut by the ratio or by gain."""
    readings = [algorithm]
    if algorithm.name == "id3" and has_numbers:
        if reuse_is_open:
            readings.append(replace(algorithm, reuse_numeric=not algorithm.reuse_numeric))
        if algorithm.criterion == "gain_ratio":
            readings += [replace(reading, cut_criterion="gain") for reading in readings]
    return readings


class Fault(Enum):
    NO_PATHS = auto()
    LABEL = auto()
    STOPS_EARLY = auto()
    SPLITS_PURE = auto()
    MUST_STOP = auto()
    USED_COLUMN = auto()
    DIVIDES_NOTHING = auto()
    GROUPS_VALUES = auto()
    TOO_MANY_BRANCHES = auto()
    BRANCH_TOO_SMALL = auto()
    WORSE_COLUMN = auto()
    MISSING_BRANCH = auto()
    WORSE_CUT = auto()


@dataclass(frozen=True, eq=False)
class Rules:
    """One reading of the exercise. `pruned` allows any leaf, and with a `mistake` splits are chosen by that."""

    algorithm: Algorithm
    pruned: bool = False
    mistake: str | None = None

    @property
    def prunes_by_estimate(self) -> bool:
        """Then, unlike with cross-validation, a node's own rows decide whether it becomes a leaf."""
        algorithm = self.algorithm
        return algorithm.collapses or algorithm.pruning == "estimated errors" and algorithm.prunes_from == 0

    def fault(self, place: Place, division: Division | None, label: Any) -> Fault | None:
        """Of a test, which has a `division`, or of a leaf."""
        if division is None:
            return self._leaf_fault(place, label)
        return division.once(self, lambda: self._test_fault(place, division))

    def _leaf_fault(self, place: Place, label: Any) -> Fault | None:
        if label is None:
            return Fault.NO_PATHS
        if not (self.pruned or place.is_pure or place.once((self, "leaf"), lambda: self._may_stop(place))):
            return Fault.STOPS_EARLY
        return None if label in place.majorities else Fault.LABEL

    def choices(self, place: Place) -> Choices:
        def compute() -> Choices:
            root_scores = place.root.scores(self.algorithm)
            return Choices(place.node, self.algorithm, place.scores(self.algorithm), self.mistake, root_scores)

        return place.once((self, "choices"), compute)

    def reason_to_stop(self, place: Place) -> str | None:
        return place.once("stop", lambda: reason_to_stop(place.node, self.algorithm, place.depth))

    def _may_stop(self, place: Place) -> bool:
        if self.reason_to_stop(place) or self.choices(place).gains_nothing:
            return True
        closed = place.closed_columns(self.algorithm)
        return self.prunes_by_estimate and len(learn(place.node, self.algorithm, closed, place.depth)) == 1

    def _test_fault(self, place: Place, division: Division) -> Fault | None:
        if place.is_pure:
            return Fault.SPLITS_PURE
        if self.reason_to_stop(place):
            return Fault.MUST_STOP
        best, choices = place.scores(self.algorithm).splits.get(division.column), self.choices(place)
        if best is None:
            return Fault.USED_COLUMN
        if len(division.children) < 2 and not division.has_strays:
            # Textbook ID3 goes on to the last column, whether or not that divides the rows.
            is_next = self.mistake == "whole-data" and not best.is_offer and choices.has_column(division.column)
            return None if not self.algorithm.min_leaf and (is_next or choices.gains_nothing) else Fault.DIVIDES_NOTHING
        if fault := self._shape_fault(place, division, best.least):
            return fault
        if not choices.has_column(division.column) and (division.children or not choices.gains_nothing):
            return Fault.WORSE_COLUMN
        if division.has_strays:
            return Fault.MISSING_BRANCH
        return None if choices.includes(division.column, division.branch_of_row) else Fault.WORSE_CUT

    def _shape_fault(self, place: Place, division: Division, least: float) -> Fault | None:
        branch_of_row = division.branch_of_row
        if place.data.columns[division.column].is_categorical:
            if self.algorithm.categories == "two sets" and len(division.children) > 2:
                return Fault.TOO_MANY_BRANCHES
            if self.algorithm.categories == "each value" and any(test.operator != "=" for test in division.conditions):
                taken = branch_of_row < len(division.conditions)
                if not divide_alike(branch_of_row[taken], place.node.values(division.column)[taken]):
                    return Fault.GROUPS_VALUES
        if least and not division.has_strays:
            sizes = np.bincount(branch_of_row + 1, place.node.weights)[1:]
            if np.count_nonzero(sizes > least - EPSILON) < 2:
                return Fault.BRANCH_TOO_SMALL
        return None
