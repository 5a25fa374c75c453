"""What an exercise promises, and how far some rows are from keeping it.

The rows have no missing values, so each goes down one branch, whole.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..learn.algorithms import MOST_VALUES_FOR_ALL_SUBSETS, Algorithm
from ..learn.scoring import TIE, Scores, Split, score_cuts, score_node, score_subsets
from ..learn.training import Node, TrainingSet
from .check.choices import Choices
from .check.rules import readings_of

LEAD = 0.02
SHALLOWEST, DEEPEST = 2, 3
# The cheapest to try comes first.
MISTAKES_CAUGHT = ("column-order", "lowest", "unweighted")
_NODES_REMEMBERED = 2_000

Rows = tuple[int, ...]


class Flaws(NamedTuple):
    """`size` is 0 where every promise is kept, and steers the search otherwise. `example` is one that is broken."""

    size: int = 0
    example: str = ""

    def plus(self, other: Flaws) -> Flaws:
        return Flaws(self.size + other.size, self.example or other.example)


class _Subtree(NamedTuple):
    """`above` is the columns that are tested on the way to it. A leaf has no `split` and no `scores`."""

    node: Node
    above: tuple[int, ...]
    flaws: Flaws
    split: Split | None = None
    scores: Scores | None = None
    children: tuple[_Subtree, ...] = ()

    def forks(self) -> Iterator[_Subtree]:
        if self.split:
            yield self
            for child in self.children:
                yield from child.forks()


class Promises:
    """Examines any number of choices of rows from one data set. Rows go by their ascending places in it."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self._training, self._algorithm = TrainingSet(data), algorithm
        self._is_categorical = self._training.is_categorical.tolist()
        self._readings = readings_of(algorithm, not all(self._is_categorical))
        # This reading has every other's candidates. A split that is far ahead of them all is every reading's choice.
        self._widest = replace(algorithm, reuse_numeric=True) if len(self._readings) > 1 else algorithm
        # To exchange one row leaves most branches as they were.
        self._subtree = lru_cache(_NODES_REMEMBERED)(self._grown)

    def flaws(self, rows: Rows) -> Flaws:
        tree = self._subtree(rows, ())
        forks = list(tree.forks())
        flaws = tree.flaws.plus(self._flaws_of_columns(tree.node))
        if max((len(fork.above) + 1 for fork in forks), default=0) < SHALLOWEST:
            flaws = flaws.plus(Flaws(4, f"the tree is less than {SHALLOWEST} tests deep"))
        if flaws.size:
            return flaws.plus(Flaws(1))
        for place, mistake in enumerate(MISTAKES_CAUGHT):
            if not all(any(self._errs(fork, reading, mistake) for fork in forks) for reading in self._readings):
                return Flaws(2 if place < 2 else 1, f"the {mistake} mistake gives the right tree")
        return Flaws()

    def outline(self, rows: Rows) -> Hashable:
        """Alike for rows whose trees have the same tests and labels in the same places, thresholds aside."""

        def outline_of(tree: _Subtree) -> Hashable:
            if not tree.split:
                return int(tree.node.class_weights.argmax())
            column, branches = tree.split.column, []
            for child in tree.children:
                values = child.node.values(column)
                branch = frozenset(values.tolist()) if tree.split.below is None else values[0] > tree.split.below
                branches.append((branch, outline_of(child)))
            return column, frozenset(branches)

        return outline_of(self._subtree(rows, ()))

    def _flaws_of_columns(self, root: Node) -> Flaws:
        flaws = Flaws()
        for index, column in enumerate(self._training.data.columns):
            if len(column.categories) > min(len(root.rows) - 1, MOST_VALUES_FOR_ALL_SUBSETS):
                count = len(set(root.values(index).tolist()))
                # cart tries only some divisions of so many values, so a close second could go unseen.
                if self._algorithm.categories == "two sets" and count > MOST_VALUES_FOR_ALL_SUBSETS:
                    example = f"{column.name!r} has too many values to try every division of them"
                    flaws = flaws.plus(Flaws(count - MOST_VALUES_FOR_ALL_SUBSETS, example))
                elif count == len(root.rows) and len(column.categories) < self._training.total:
                    flaws = flaws.plus(Flaws(1, f"no value of {column.name!r} repeats, so it would pass for an ID"))
        return flaws

    def _free_columns(self, above: tuple[int, ...], reading: Algorithm) -> list[int]:
        kinds = enumerate(self._is_categorical)
        return [column for column, is_categorical in kinds if not (column in above and reading.uses_up(is_categorical))]

    def _grown(self, rows: Rows, above: tuple[int, ...]) -> _Subtree:
        node = Node(self._training, np.array(rows), np.ones(len(rows)))
        most, runner_up = sorted([0, *node.class_weights.tolist()])[:-3:-1]
        if not runner_up:
            return _Subtree(node, above, Flaws())
        free = self._free_columns(above, self._widest)
        scores = score_node(node, self._widest, free)
        if scores.winner is None:
            # Some textbooks' ID3 goes on through the columns that divide nothing, which would be a second answer.
            if free and self._algorithm.categories == "each value" or most == runner_up:
                return _Subtree(node, above, Flaws(1, "rows that no column tells apart have different classes"))
            return _Subtree(node, above, Flaws())
        if len(above) == DEEPEST:
            return _Subtree(node, above, Flaws(len(rows) - int(most), f"the tree is more than {DEEPEST} tests deep"))

        split = scores.winner
        rivals = [other.score for other in scores.splits.values() if other.is_offer and other is not split]
        close = sum(not _leads(split.score, score) for score in rivals or [0.0])
        close += not self._leads_within_its_column(node, split)
        flaws = Flaws(close, f"a split leads by less than {LEAD}") if close else Flaws()
        if split.column not in self._free_columns(above, self._algorithm):
            flaws = flaws.plus(Flaws(1, "the tree depends on whether a column of numbers may be tested again"))
        branches: dict[int, list[int]] = {}
        for row, branch in zip(rows, split.branch_of_row(node).tolist()):
            branches.setdefault(branch, []).append(row)
        children = tuple(self._subtree(tuple(part), (*above, split.column)) for part in branches.values())
        for child in children:
            flaws = flaws.plus(child.flaws)
        return _Subtree(node, above, flaws, split, scores, children)

    def _leads_within_its_column(self, node: Node, split: Split) -> bool:
        """Whether its cut or its two sets are far ahead of the column's others, by whatever a reading ranks them."""
        if split.sets is not None:
            best, *others = score_subsets(node, self._algorithm, split.column, 2)
            return all(_leads(best[1], score) for _, score in others)
        if split.below is not None:
            for reading in {reading.cut_criterion: reading for reading in self._readings}.values():
                below, _, scores = score_cuts(node, reading, split.column)
                if not _leads(scores[below == split.below].max(), scores[below != split.below].max(initial=-1)):
                    return False
        return True

    def _errs(self, fork: _Subtree, reading: Algorithm, mistake: str) -> bool:
        """Whether the mistake takes another split here, however its ties are broken."""
        node, split, scores = fork.node, fork.split, fork.scores
        assert split and scores
        if reading != self._widest:
            scores = score_node(node, reading, self._free_columns(fork.above, reading))
        return not Choices(node, reading, scores, mistake).includes(split.column, split.branch_of_row(node))


def _leads(score: float, rival: float) -> bool:
    return score - rival > LEAD + TIE
