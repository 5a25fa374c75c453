"""The splits that could be chosen at a node, however ties are broken: rightly, or by one of the known mistakes."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...data.columns import Array
from ...learn.algorithms import Algorithm
from ...learn.scoring import TIE, Scores, Split, score_cuts, score_node, score_split
from ...learn.training import Node
from ...table.tree import EPSILON

MISTAKES = ("unweighted", "lowest", "whole-data", "column-order")


class Choices:
    """`scores` are the node's, for the columns that are free there. `mistake` is one of MISTAKES, or None.

    "whole-data" ranks by the scores of the root, which may be given as `root_scores`.

    >>> from pathtree.data.dataset import as_dataset
    >>> from pathtree.learn.algorithms import ID3
    >>> from pathtree.learn.training import TrainingSet
    >>> root = TrainingSet(as_dataset([["p", "r"], ["q", "r"], ["p", "s"]], ["yes", "yes", "no"])).root
    >>> [Choices(root, ID3, score_node(root, ID3), mistake).columns for mistake in (None, "lowest")]
    [{1}, {0}]
    """

    def __init__(
        self,
        node: Node,
        algorithm: Algorithm,
        scores: Scores,
        mistake: str | None = None,
        root_scores: Scores | None = None,
    ) -> None:
        self._node, self._algorithm, self._scores = node, algorithm, scores
        self._mistake, self._root_scores = mistake, root_scores
        self._offers = {column: split for column, split in scores.splits.items() if split.is_offer}

    @cached_property
    def columns(self) -> set[int]:
        """The columns that could win."""
        if self._mistake == "column-order":
            return set(sorted(self._offers)[:1])
        if self._mistake == "unweighted":
            return _could_be_highest({column: scores for column, (_, scores) in self._unweighted.items()}, TIE)
        if self._mistake == "whole-data":
            return self._highest_at_the_root()
        if self._mistake == "lowest":
            lowered = {c: [-score for score in self._tied_scores(self._node, s)] for c, s in self._offers.items()}
            return _could_be_highest(lowered, TIE)
        if self._scores.winner is None:
            return set()
        tolerance = TIE if self._scores.average_gain is None else EPSILON
        rivals = {
            column: self._tied_scores(self._node, split) for column, split in self._offers.items() if split.may_win
        }
        return _could_be_highest(rivals, tolerance)

    @property
    def gains_nothing(self) -> bool:
        """Whether no split gains anything, so that a leaf is as right as a split."""
        if self._mistake == "unweighted":
            return all(best < TIE for best, _ in self._unweighted.values())
        return self._scores.winner is None or self._scores.winner.score < TIE

    def has_column(self, column: int) -> bool:
        """As `column in columns`, but quick for the learner's own choice."""
        winner = self._scores.winner
        return self._mistake is None and winner is not None and winner.column == column or column in self.columns

    def includes(self, column: int, branch_of_row: Array) -> bool:
        """Whether this split could be chosen. A row's branch is negative where its value is missing."""
        if not self.has_column(column):
            return False
        best = self._scores.splits[column]
        if best.below is None and best.sets is None:  # a branch for each value is the only way
            return True
        if self._mistake == "unweighted":
            from .unweighted import unweighted_score

            return unweighted_score(self._node, self._algorithm, branch_of_row) > self._unweighted[column][0] - TIE
        if divide_alike(best.branch_of_row(self._node), branch_of_row):
            return True
        chosen = score_split(self._node, self._algorithm, column, branch_of_row)
        return chosen.is_offer and cut_score(chosen, self._algorithm) > cut_score(best, self._algorithm) - TIE

    @cached_property
    def _unweighted(self) -> dict[int, tuple[float, list[float]]]:
        from .unweighted import best_unweighted

        found = {column: best_unweighted(self._node, self._algorithm, split) for column, split in self._offers.items()}
        return {column: best for column, best in found.items() if best[1]}

    def _highest_at_the_root(self) -> set[int]:
        """A fixed order may also bring up a column that no longer divides the rows."""
        root = self._node.training.root
        splits = (self._root_scores or score_node(root, self._algorithm)).splits
        ranks = {column: self._tied_scores(root, splits[column]) for column in self._scores.splits}
        bar = max((min(ranks[column]) for column in self._offers), default=0)
        return {column for column, scores in ranks.items() if max(scores) > bar - TIE}

    def _tied_scores(self, node: Node, best: Split) -> list[float]:
        """Where gain places the cut and the ratio ranks it, cuts that tie give their column different scores."""
        if best.below is None or self._algorithm.cut_criterion == self._algorithm.criterion:
            return [best.score]
        below, _, scores = score_cuts(node, self._algorithm, best.column)
        values = node.values(best.column)
        others = (low for low in below[scores > scores.max() - TIE].tolist() if low != best.below)
        divisions = (np.where(values == values, values > low, -1) for low in others)
        return [best.score, *(score_split(node, self._algorithm, best.column, rows).score for rows in divisions)]


def _could_be_highest(possible_scores: dict[int, list[float]], tolerance: float) -> set[int]:
    bar = max(map(min, possible_scores.values()), default=0)
    return {column for column, scores in possible_scores.items() if max(scores) > bar - tolerance}


def cut_score(split: Split, algorithm: Algorithm) -> float:
    """What chooses among the splits of one column."""
    return split.ratio if algorithm.cut_criterion == "gain_ratio" else split.gain


def divide_alike(first: Array, second: Array) -> bool:
    """Whether two lists of each row's branch group the rows in the same way."""
    pairs = set(zip(first.tolist(), second.tolist()))
    return len(pairs) == len({branch for branch, _ in pairs}) == len({branch for _, branch in pairs})
