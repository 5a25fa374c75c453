"""One node's scores as plain records. They come from the grower's own scorer, so the numbers shown are those used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.columns import Array, Column
from ..data.dataset import Dataset
from ..table.constants import EPSILON, TIE
from .algorithms import Algorithm
from .choice import REASONS_TO_STOP, NodeScorer
from .entry import row_of
from .thresholds import thresholds_between
from .training import Node, TrainingSet


@dataclass(frozen=True)
class Split:
    """One column's best split of a node. Scores are for each unit of the node's weight.

    `gain` is the decrease in entropy or, under Gini, in Gini impurity. `score` is what the criterion makes of the
    gain less the `penalty`. `tried` counts the candidates that left `least` on each side; if it is 0, the scores
    are too. A cut lies between the values `below` and `above`; `sets` are two sets of category codes.
    """

    column: int
    gain: float
    penalty: float
    split_info: float
    score: float
    least: float
    tried: int
    is_offer: bool
    may_win: bool
    below: float | None = None
    above: float | None = None
    threshold: float | None = None
    sets: tuple[tuple[int, ...], ...] | None = None

    @property
    def ratio(self) -> float:
        return (self.gain - self.penalty) / self.split_info if self.split_info > TIE else 0.0

    def branch_of_row(self, node: Node) -> Array:
        """For `Node.distribute`."""
        values = node.values(self.column)
        if self.below is not None:
            return np.where(np.isnan(values), -1, values > self.below)
        return values if self.sets is None else np.where(values < 0, -1, np.isin(values, self.sets[1]))


@dataclass(frozen=True)
class Scores:
    """`winner` is None where no column may win. `tied` are the other columns that score as it does."""

    splits: dict[int, Split]
    winner: Split | None
    tied: tuple[int, ...]
    average_gain: float | None


def reason_to_stop(node: Node, algorithm: Algorithm, depth: int = 0) -> str | None:
    """Rule 1: "pure", "min_leaf", "lighter than a row" or "max_depth", or None to go on."""
    return REASONS_TO_STOP[NodeScorer(node.begin_walk([]), algorithm, node.training, [], depth).reason_to_stop()]


def score_node(node: Node, algorithm: Algorithm, columns: Sequence[int] | None = None) -> Scores:
    """Rules 2 to 5 for these columns, whether or not rule 1 would stop first."""
    columns = list(range(len(node.training.categories)) if columns is None else columns)
    scorer, won = _scored(node, algorithm, columns)
    found = scorer.splitter.owned
    names = "gain", "penalty", "split_info", "score", "least", "tried", "is_offer", "best"
    merits, splits = scorer.array("merit").tolist(), {}
    for place, figures in enumerate(zip(*(found[name].tolist() for name in names))):
        gain, penalty, split_info, score, least, tried, is_offer, best = figures
        column = columns[place]
        split = Split(column, gain, penalty, split_info, score, least, tried, bool(is_offer), merits[place] > -1)
        if best >= 0 and node.training.is_categorical[column]:
            split = replace(split, sets=_sets(scorer, place, best))
        elif best >= 0:
            split = _with_cut(split, node, algorithm, row_of(best))
        splits[column] = split
    top, tolerance = max(merits, default=0), scorer.tolerance
    tied = [c for c, merit in zip(columns, merits) if won >= 0 and c != columns[won] and top - merit < tolerance]
    average = scorer.average if algorithm.choice == "best above average" else None
    return Scores(splits, splits[columns[won]] if won >= 0 else None, tuple(tied), average)


def score_split(node: Node, algorithm: Algorithm, column: int, branch_of_row: Array) -> Split:
    """Someone else's split on this column, scored as ours are. It `is_offer` if the algorithm's minimum allows it."""
    least, penalty = algorithm.min_leaf, 0.0
    if not node.training.is_categorical[column] and (algorithm.cuts_keep_off_the_ends or algorithm.cuts_pay_a_penalty):
        best = score_node(node, algorithm, [column]).splits[column]
        least, penalty = best.least, best.penalty
    branches = np.asarray(branch_of_row, np.intp)
    as_column = Column("branch", "categorical", tuple(range(branches.max(initial=0) + 1)), declared=True)
    training = TrainingSet(Dataset((as_column,), (branches,), node.training.data.target, node.labels))
    rules = replace(algorithm, categories="each value", min_leaf=least)
    split = replace(score_node(replace(training.root, weights=node.weights), rules).splits[0], column=column)
    if algorithm.cuts_pay_a_penalty and not node.training.is_categorical[column]:
        split = replace(split, penalty=penalty, is_offer=split.is_offer and split.gain - penalty >= EPSILON)
        split = replace(split, score=split.ratio if algorithm.criterion == "gain_ratio" else split.gain - penalty)
    return split


def score_cuts(node: Node, algorithm: Algorithm, column: int) -> tuple[Array, Array, Array]:
    """Each allowed cut of a numeric column, ascending: the values below and above it, and its `cut_criterion`."""
    scorer, _ = _scored(node, algorithm, [column])
    scores = _candidate_scores(scorer)
    cuts, values = np.flatnonzero(scores > -1), node.values(column)
    rows = row_of(scorer.walk.array("spare")[1 : len(scores) + 2])
    return values[rows[cuts]], values[rows[cuts + 1]], scores[cuts]  # type: ignore[index]


def score_subsets(
    node: Node, algorithm: Algorithm, column: int, most: int
) -> list[tuple[tuple[tuple[int, ...], ...], float]]:
    """The best few allowed divisions of a categorical column into two sets, best first, each with its score."""
    scorer, _ = _scored(node, algorithm, [column])
    scores = _candidate_scores(scorer)
    found: dict[tuple[tuple[int, ...], ...], float] = {}
    for candidate in np.argsort(-scores.round(10), kind="stable").tolist():
        if len(found) == most or scores[candidate] == -1:
            break
        found.setdefault(_sets(scorer, 0, candidate), float(scores[candidate]))
    return list(found.items())


def _scored(node: Node, algorithm: Algorithm, columns: list[int]) -> tuple[NodeScorer, int]:
    scorer = NodeScorer(node.begin_walk(columns), algorithm, node.training, columns, 0)
    scorer.reason_to_stop()
    return scorer, scorer.score()


def _candidate_scores(scorer: NodeScorer) -> Array:
    splitter = scorer.splitter
    return splitter.array("candidate_score")[: splitter.candidates if splitter.array("tried")[0] else 0].copy()


def _sets(scorer: NodeScorer, place: int, candidate: int) -> tuple[tuple[int, ...], ...]:
    return tuple(sorted(map(tuple, scorer.splitter.subset(place, candidate))))


def _with_cut(split: Split, node: Node, algorithm: Algorithm, row_below: int) -> Split:
    values = node.values(split.column)
    below, above = values[row_below : row_below + 1], values[values > values[row_below]].min(keepdims=True)
    threshold = thresholds_between(node.training, algorithm, split.column, below, above)
    return replace(split, below=float(below[0]), above=float(above[0]), threshold=float(threshold[0]))
