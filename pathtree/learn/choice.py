"""What becomes of one node. Rule 1: whether to stop. Rule 4: which column to split on."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..buffers import Buffers
from ..table import passes
from ..table.constants import EPSILON, TIE
from .algorithms import Algorithm
from .splits import Splitter
from .training import TrainingSet
from .walk import Walk

NO_COLUMN = -1
GO_ON, PURE, TOO_LIGHT, LIGHTER_THAN_A_ROW, TOO_DEEP = range(5)
REASONS_TO_STOP = (None, "pure", "min_leaf", "lighter than a row", "max_depth")


class NodeScorer(Buffers):
    """Scores the node that the walk is at, on some of the training set's columns. Its root is `depth` tests down."""

    def __init__(
        self, walk: Walk, algorithm: Algorithm, training: TrainingSet, columns: Sequence[int], depth: int
    ) -> None:
        Buffers.__init__(self)
        self.walk = walk
        self.splitter = Splitter(walk, algorithm, [training.categories[j] >= 0 for j in columns], training.class_count)
        self.min_leaf, self.least_weight = algorithm.min_leaf, training.lightest if algorithm.needs_whole_row else 0.0
        self.max_depth = math.inf if algorithm.max_depth is None else min(algorithm.max_depth, 2**53) - depth
        self.above_average = algorithm.choice == "best above average"
        self.tolerance = EPSILON if self.above_average else TIE
        self.is_many_valued = self.ints_from("is_many_valued", [training.is_many_valued[j] for j in columns])
        self.is_identifier = self.ints_from("is_identifier", [training.is_identifier[j] for j in columns])
        self.shuns_identifiers = algorithm.categories == "two sets"
        self.merit = self.floats("merit", walk.columns)

    def reason_to_stop(self) -> int:
        """Rule 1. It also weighs the node, so it comes first."""
        self.walk.weigh()
        if self.walk.errors < EPSILON:
            return PURE
        if 2 * self.min_leaf - self.walk.total > EPSILON:
            return TOO_LIGHT
        if self.least_weight - self.walk.total > EPSILON:
            return LIGHTER_THAN_A_ROW
        return TOO_DEEP if self.walk.depth >= self.max_depth else GO_ON

    def score(self) -> int:
        """Find each open column's best split, and return the column that wins, if any does."""
        self.splitter.counts.begin_node()
        for column in range(self.walk.columns):
            self.splitter.is_offer[column] = False
            if self.walk.is_open(column):
                self.walk.close_below(column, not self.splitter.score_column(column))
                self.walk.spend(self.walk.size[self.walk.depth])
        return self._choose()

    def _choose(self) -> int:
        """Rule 4. `merit` is the score of each offer that may win, and -1 for the other columns."""
        self.average = self._average_gain() if self.above_average else -1.0
        best, shuns_identifiers = -1.0, self.shuns_identifiers and self._others_offer()
        for column in range(self.walk.columns):
            may_win = self.splitter.is_offer[column] and self._net_gain(column) >= self.average - 0.001
            may_win &= not (shuns_identifiers and self.is_identifier[column])
            self.merit[column] = self.splitter.score[column] if may_win else -1.0
            best = max(best, self.merit[column])
        if best <= (EPSILON if self.above_average else -1.0):
            return NO_COLUMN
        return passes.pick(self.merit, 0, self.walk.columns, self.tolerance)

    def _others_offer(self) -> bool:
        """Sets of names would divide any classes perfectly, and tell nothing of a new row, so they come last."""
        for column in range(self.walk.columns):  # noqa: SIM110 - a generator would need the interpreter
            if self.splitter.is_offer[column] and not self.is_identifier[column]:
                return True
        return False

    def _net_gain(self, column: int) -> float:
        return self.splitter.gain[column] - self.splitter.penalty[column]

    def _average_gain(self) -> float:
        """Of the offers. Many-valued columns gain by chance, so they are left out unless no others offer."""
        usual_sum, usual_count, all_sum, all_count = 0.0, 0, 0.0, 0
        for column in range(self.walk.columns):
            if self.splitter.is_offer[column]:
                all_sum, all_count = all_sum + self._net_gain(column), all_count + 1
                if not self.is_many_valued[column]:
                    usual_sum, usual_count = usual_sum + self._net_gain(column), usual_count + 1
        return usual_sum / usual_count if usual_count else all_sum / max(all_count, 1)
