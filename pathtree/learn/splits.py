"""The best split of one column at one node. Rule 2 is for categories, and rule 3 for numbers.

For rows of weight W, of which w is in one class, both impurities come from a sum over the classes:

    W × entropy = W log W - Σ w log w        W × Gini impurity = W - Σ w² / W

So moving a row across a cut changes one term on each side. measures.py has the textbook's forms. Weights are
counted in units, as walk.py explains; where no row is weighted, a unit is a row.
"""

from __future__ import annotations

import math

from .. import native
from ..buffers import Buffers, Floats
from ..table import passes
from ..table.constants import EPSILON, TIE
from . import entry
from .algorithms import MOST_VALUES_FOR_ALL_SUBSETS, Algorithm
from .counts import CountTable
from .walk import Walk

NOT_ALLOWED = -1.0  # the score of a candidate that leaves too little on one side


def x_log_x(weight: float) -> float:
    return weight * math.log2(weight) if weight >= EPSILON else 0.0


def class_term(units: int, unit: float, by_gini: bool, table: Floats) -> float:
    """A class's part in the impurity of some rows. `table` holds x log x of whole numbers."""
    if by_gini:
        return (units * unit) * (units * unit)
    return table[units] if unit == 1 else x_log_x(units * unit)


def impurity(units: int, unit: float, class_terms: float, by_gini: bool, table: Floats) -> float:
    """The weight of some rows times their Gini impurity or their entropy."""
    if by_gini:
        return units * unit - class_terms / (units * unit)
    return class_term(units, unit, False, table) - class_terms


class Splitter(Buffers):
    """Scores candidates on the rows at hand, and keeps by column what it found for the best.

    `gain` is the decrease in entropy or, by Gini, in Gini impurity. `score` is what the criterion makes of it.
    `best` is an entry with the value below the best cut, or the number of the best subset.
    """

    def __init__(self, walk: Walk, algorithm: Algorithm, is_categorical: list[bool], class_count: int) -> None:
        Buffers.__init__(self)
        self.walk, self.class_count, self.min_leaf = walk, class_count, algorithm.min_leaf
        self.by_gini, self.by_ratio = algorithm.criterion == "gini", algorithm.criterion == "gain_ratio"
        self.cuts_by_ratio, self.in_two_sets = (
            algorithm.cut_criterion == "gain_ratio",
            algorithm.categories == "two sets",
        )
        self.keeps_off_ends, self.pays_penalty = algorithm.cuts_keep_off_the_ends, algorithm.cuts_pay_a_penalty
        self.counts = CountTable(walk)
        columns, size = self.walk.columns, self.walk.size[0] + 2
        self.is_categorical = self.ints_from("is_categorical", is_categorical)
        self.gain, self.penalty = self.floats("gain", columns), self.floats("penalty", columns)
        self.split_info, self.score = self.floats("split_info", columns), self.floats("score", columns)
        self.least, self.tried = self.floats("least", columns), self.ints("tried", columns)
        self.is_offer, self.best = self.ints("is_offer", columns), self.ints("best", columns)
        self.known_by_class, self.low_by_class = self.counts.known_by_class, self.ints("low", walk.classes)
        self.low_term, self.high_term = self.floats("low_term", walk.classes), self.floats("high_term", walk.classes)
        self.cell, self.units_up_to = self.counts.cell, self.counts.units_up_to
        self._room_for_candidates(size)
        self.value_room = 0
        self.logs = self.floats("logs", size if self.walk.is_unweighted[0] and not self.by_gini else 1)
        for count in range(len(self.owned["logs"])):
            self.logs[count] = x_log_x(count)

    def _room_for_candidates(self, count: int) -> int:
        self.candidate_room, self.candidate_score = count, self.floats("candidate_score", count)
        return 0

    def _room_for_values(self, count: int) -> int:
        self.value_room, self.first_cell = count, self.ints("first_cell", count)
        self.is_low, self.order = self.ints("is_low", count), self.ints("order", count)
        self.class_share = self.floats("class_share", count)
        return 0

    def score_column(self, column: int) -> bool:
        """Score the column's candidates, and say whether it may yet divide the nodes below.

        They have less weight, so what M rules out here it rules out there, unless not every split was tried.
        """
        self.is_offer[column], self.tried[column], self.best[column], self.least[column] = False, 0, -1, self.min_leaf
        self.gain[column], self.penalty[column], self.split_info[column], self.score[column] = 0.0, 0.0, 0.0, 0.0
        if not self._count(column):
            return False
        if not self.is_categorical[column]:
            self._cut(column)
            return self.tried[column] > 0 or self.least[column] > self.min_leaf
        if self.in_two_sets:
            self._two_sets(column)
            return self.is_offer[column] or self.values > MOST_VALUES_FOR_ALL_SUBSETS
        self._each_value(column)
        return self.is_offer[column]

    def _count(self, column: int) -> bool:
        """Make the column's count table, and find the impurity of the rows whose value is known."""
        if not self.counts.count(column):
            return False
        self.cells, self.known, self.missing = self.counts.cells, self.counts.known, self.counts.missing
        self.unit, self.known_terms = self.walk.unit(), 0.0
        for index in range(self.walk.present_count):
            label = self.walk.present[index]
            self.low_by_class[label], self.low_term[label] = 0, 0.0
            self.high_term[label] = self._term(self.known_by_class[label])
            self.known_terms += self.high_term[label]
        self.known_impurity = self._impurity(self.known, self.known_terms)
        return True

    def _cell_units(self, index: int) -> int:
        return self.units_up_to[index] - self.units_up_to[index - 1]

    def _term(self, units: int) -> float:
        return class_term(units, self.unit, self.by_gini, self.logs)

    def _impurity(self, units: int, class_terms: float) -> float:
        return impurity(units, self.unit, class_terms, self.by_gini, self.logs)

    def _split_info(self, branch_terms: float) -> float:
        """Times the node's weight. The rows with a missing value count as one more branch."""
        return self._term(self.known + self.missing) - branch_terms - self._term(self.missing)

    def _ratio(self, decrease: float, branch_terms: float) -> float:
        split_info = self._split_info(branch_terms)
        return decrease / split_info if split_info >= EPSILON else 0.0

    def _keep(self, column: int, decrease: float, branch_terms: float) -> None:
        """`decrease` is in weighted impurity, so dividing by the node's weight also discounts the missing rows."""
        total = self.walk.total
        self.gain[column] = decrease / total
        decrease -= self.penalty[column] * total
        self.split_info[column] = 0.0 if self.by_gini else self._split_info(branch_terms) / total
        self.score[column] = self._ratio(decrease, branch_terms) if self.by_ratio else decrease / total

    def _each_value(self, column: int) -> None:
        """Rule 2: a branch for each value. It is an offer if two branches hold M each."""
        remainder, branch_terms, class_terms, start, large_enough = 0.0, 0.0, 0.0, 0, 0
        for index in range(1, self.cells + 1):
            class_terms += self._term(self._cell_units(index))
            if index == self.cells or entry.code_of(self.cell[index]) != entry.code_of(self.cell[index + 1]):
                units = self.units_up_to[index] - self.units_up_to[start]
                remainder += self._impurity(units, class_terms)
                branch_terms += self._term(units)
                large_enough += self.min_leaf - units * self.unit < EPSILON
                class_terms, start = 0.0, index
        decrease = self.known_impurity - remainder
        if self.pays_penalty and -EPSILON < decrease * self.known / (self.known + self.missing) < EPSILON:
            decrease = 0.0  # as in C4.5, lest a tiny split information make a ratio out of rounding error
        self.tried[column], self.is_offer[column] = 1, large_enough >= 2
        self._keep(column, decrease, branch_terms)

    def _cut(self, column: int) -> None:
        """Rule 3: the lowest of the best cuts that leave enough on each side."""
        least = self.min_leaf
        if self.keeps_off_ends:
            # A tenth of an average class, up to 25 rows, keeps a cut from shaving off a few odd ones.
            least = max(least, min(25.0, 0.1 * self.known * self.unit / self.class_count))
        tried = self._score_cuts(self._fewest_units(least))
        self.least[column], self.tried[column] = least, tried
        if tried:
            lowest = 0
            while self.best_score - self.candidate_score[lowest] > TIE:
                lowest += 1
            self.best[column] = self.cell[lowest + 1]
            # The best of T cuts gains by luck, so it pays the bits that it takes to name one of them.
            self.penalty[column] = math.log2(tried) / self.walk.total if self.pays_penalty else 0.0
            self._keep_sides(column, self.candidate_score[lowest], self.units_up_to[lowest + 1])
            self.is_offer[column] = not self.pays_penalty or self.gain[column] - self.penalty[column] >= EPSILON

    def _score_cuts(self, fewest: int) -> int:
        """Move the cells one by one to the low side, scoring a cut after each value. Returns how many are allowed."""
        cell, units_up_to, scores, logs = self.cell, self.units_up_to, self.candidate_score, self.logs
        known_by_class, low_by_class = self.known_by_class, self.low_by_class
        low_term, high_term, by_gini, unit = self.low_term, self.high_term, self.by_gini, self.unit
        known, before, per_row = self.known, self.known_impurity, 1 / self.walk.total
        low_terms, high_terms, tried, best = 0.0, self.known_terms, 0, NOT_ALLOWED
        # Gini divides by a side's weight, so the rounding left by larger terms must not stay in a shrinking sum.
        add_up_below = known >> 4 if by_gini and unit != 1 else 0
        for index in range(1, self.cells):
            label, low = entry.label_of(cell[index]), units_up_to[index]
            low_by_class[label] += low - units_up_to[index - 1]
            new_low = class_term(low_by_class[label], unit, by_gini, logs)
            new_high = class_term(known_by_class[label] - low_by_class[label], unit, by_gini, logs)
            low_terms += new_low - low_term[label]
            high_terms += new_high - high_term[label]
            low_term[label], high_term[label], score = new_low, new_high, NOT_ALLOWED
            if known - low < add_up_below:
                high_terms, add_up_below = self._sum_of_high_terms(), (known - low) >> 4
            if entry.code_of(cell[index]) != entry.code_of(cell[index + 1]) and fewest <= low <= known - fewest:
                decrease = before - impurity(low, unit, low_terms, by_gini, logs)
                decrease -= impurity(known - low, unit, high_terms, by_gini, logs)
                score = self._ratio(decrease, self._sides(low)) if self.cuts_by_ratio else decrease * per_row
                tried, best = tried + 1, max(best, score)
            scores[index - 1] = score
        self.candidates, self.best_score = self.cells - 1, best
        return tried

    def _sum_of_high_terms(self) -> float:
        total = 0.0
        for index in range(self.walk.present_count):
            total += self.high_term[self.walk.present[index]]
        return total

    def _fewest_units(self, least: float) -> int:
        """The fewest that weigh more than `least` less ε."""
        return native.as_int(max(0.0, min(least - EPSILON, self.walk.total)) / self.unit) + 1

    def _sides(self, low: int) -> float:
        return self._term(low) + self._term(self.known - low)

    def _keep_sides(self, column: int, score: float, low: int) -> None:
        scale = self._split_info(self._sides(low)) if self.cuts_by_ratio else self.walk.total
        self._keep(column, score * scale, self._sides(low))

    def _two_sets(self, column: int) -> int:
        """Rule 2 for cart: the best division of the values into a low set and a high set."""
        self._list_values()
        if self.values <= MOST_VALUES_FOR_ALL_SUBSETS:
            self.candidates = (1 << (self.values - 1)) - 1
        else:
            self.candidates = self.walk.present_count * (self.values - 1)
        if self.candidates > self.candidate_room:
            self._room_for_candidates(self.candidates)
        for candidate in range(self.candidates):
            self._next_subset(candidate)
            self.candidate_score[candidate] = self._score_subset()
            self.tried[column] += self.candidate_score[candidate] != NOT_ALLOWED
        if self.tried[column]:
            best = passes.pick(self.candidate_score, 0, self.candidates, TIE)
            self.best[column], self.is_offer[column] = best, True
            self._make_subset(best)
            self._keep_sides(column, self.candidate_score[best], self.low)
        return self.walk.spend(self.candidates)

    def _list_values(self) -> int:
        """Number the values that are present from 0, all of them in the high set."""
        if self.cells + 1 > self.value_room:
            self._room_for_values(2 * self.cells + 2)
        self.values, self.low = 0, 0
        for index in range(1, self.cells + 1):
            if index == 1 or entry.code_of(self.cell[index]) != entry.code_of(self.cell[index - 1]):
                self.first_cell[self.values], self.is_low[self.values] = index, False
                self.values += 1
        self.first_cell[self.values] = self.cells + 1
        return 0

    def _next_subset(self, candidate: int) -> int:
        """Change the sets from the candidate before this one, by moving one value."""
        if self.values <= MOST_VALUES_FOR_ALL_SUBSETS:
            value = 0  # a Gray code, which meets every subset once
            while candidate >> value & 1:
                value += 1
            self._move(value, not self.is_low[value])
        elif candidate % (self.values - 1):
            self._move(self.order[candidate % (self.values - 1)], True)
        else:
            self._make_subset(candidate)
        return 0

    def _make_subset(self, candidate: int) -> int:
        if self.values <= MOST_VALUES_FOR_ALL_SUBSETS:
            for value in range(self.values):
                self._move(value, ((candidate + 1) ^ (candidate + 1) >> 1) >> value & 1 == 1)
        else:
            self._order_by_share(self.walk.present[candidate // (self.values - 1)])
            for place in range(self.values):
                self._move(self.order[place], place <= candidate % (self.values - 1))
        return 0

    def _order_by_share(self, label: int) -> int:
        for value in range(self.values):
            first, end = self.first_cell[value], self.first_cell[value + 1]
            self.class_share[value] = 0.0
            for index in range(first, end):
                if entry.label_of(self.cell[index]) == label:
                    units = self.units_up_to[end - 1] - self.units_up_to[first - 1]
                    self.class_share[value] = 1.0 * self._cell_units(index) / units
        self.array("order")[: self.values] = self.array("class_share")[: self.values].argsort(kind="stable")
        return self.walk.spend(self.values * self.walk.present_count)

    def _move(self, value: int, to_low: bool) -> None:
        sign = to_low - self.is_low[value]
        self.is_low[value] = to_low
        for index in range(self.first_cell[value], self.first_cell[value + 1]):
            self.low_by_class[entry.label_of(self.cell[index])] += sign * self._cell_units(index)
            self.low += sign * self._cell_units(index)

    def _score_subset(self) -> float:
        if self.min_leaf - min(self.low, self.known - self.low) * self.unit >= EPSILON:
            return NOT_ALLOWED
        low_terms, high_terms = 0.0, 0.0
        for index in range(self.walk.present_count):
            label = self.walk.present[index]
            low_terms += self._term(self.low_by_class[label])
            high_terms += self._term(self.known_by_class[label] - self.low_by_class[label])
        remainder = self._impurity(self.low, low_terms) + self._impurity(self.known - self.low, high_terms)
        decrease = self.known_impurity - remainder
        return self._ratio(decrease, self._sides(self.low)) if self.cuts_by_ratio else decrease / self.walk.total

    def recall(self, column: int, candidate: int) -> int:
        """List a categorical column's values again and, for two sets, set `is_low` as one candidate had it."""
        self._count(column)
        self._list_values()
        return self._make_subset(candidate) if self.in_two_sets else 0

    def code_of_value(self, value: int) -> int:
        return entry.code_of(self.cell[self.first_cell[value]])

    def subset(self, column: int, candidate: int) -> tuple[list[int], list[int]]:
        """A candidate as two lists of category codes."""
        self.recall(column, candidate)
        sets: tuple[list[int], list[int]] = [], []
        for value in range(self.values):
            sets[self.is_low[value]].append(self.code_of_value(value) - 1)
        return sets
