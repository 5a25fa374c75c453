"""What each column offers each node, and which offer wins."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON, LEAF
from ..threads import run_all
from .batch import ELEMENTS_AT_ONCE, Batch
from .categorical import BranchScorer
from .histogram import HistogramScorer, suits_histogram
from .measures import TIE, gain_ratio, split_of_holes
from .numeric import CutScorer
from .problem import Problem
from .settings import Settings

_BELOW_AVERAGE_ALLOWANCE = 0.001
_SORT, _SORT_WITH_HOLES, _HISTOGRAM, _BRANCHES = range(4)
_Scorer = CutScorer | HistogramScorer | BranchScorer


@dataclass(frozen=True, eq=False)
class Offers:
    """Arrays of nodes x columns, in bits per row; `average` and `winner` are by node.

    `count` is the number of admissible cuts, or of branches that are heavy enough. `cut` is the code below the
    best cut. `gain` is before the `penalty`, and `ratio` after it. `eligible` offers are those that could win.
    """

    known: Array
    count: Array
    cut: Array
    gain: Array
    penalty: Array
    split_info: Array
    ratio: Array
    offered: Array
    eligible: Array
    score: Array
    average: Array
    winner: Array


def offers_for(problem: Problem, batch: Batch, settings: Settings) -> Offers:
    known, information, split, count, cut = _score_columns(problem, batch, settings)
    total, is_numeric = batch.totals[:, None], problem.is_numeric
    if problem.any_holes:
        split = split + split_of_holes(total, known)
    offered = count > problem.is_categorical
    gain, penalty = information / total, np.zeros(information.shape)
    if settings.is_c45:
        gain *= np.abs(gain * known) >= EPSILON
        penalty = np.log2(np.maximum(count, 1)) / total * is_numeric
        offered &= problem.is_categorical | (gain - penalty >= EPSILON)
    if batch.used is not None:
        offered &= ~batch.used
    reduced = gain - penalty
    ratio = gain_ratio(reduced * total, split)
    score = ratio if settings.by_ratio else reduced
    average, eligible = np.zeros(len(total)), offered
    if settings.is_c45:
        averaged = offered
        if problem.many_valued.any():
            averaged = offered & ~problem.many_valued
            averaged |= offered & ~averaged.any(axis=1, keepdims=True)
        average = (reduced * averaged).sum(axis=1) / np.maximum(averaged.sum(axis=1), 1)
        eligible = offered & (reduced >= average[:, None] - _BELOW_AVERAGE_ALLOWANCE)
    contest = np.where(eligible, score, -1e9)
    best = contest.max(axis=1)
    tolerance, least = (EPSILON, EPSILON) if settings.is_c45 else (TIE, -1e9)
    winner = np.where(best > least, (best[:, None] - contest < tolerance).argmax(axis=1), LEAF)
    return Offers(known, count, cut, gain, penalty, split / total, ratio, offered, eligible, score, average, winner)


def cut_scorer(problem: Problem, batch: Batch, settings: Settings, column: int) -> CutScorer:
    """A scorer for this numeric column, which also serves every column that is scored alike."""
    return CutScorer(problem, batch, settings, batch.weights is not None or problem.has_holes[column])


def _score_columns(problem: Problem, batch: Batch, settings: Settings) -> Array:
    """Five arrays of nodes x columns, as the scorers define them."""
    columns = problem.column_in_slot
    ways = np.where(problem.has_holes & (batch.weights is None), _SORT_WITH_HOLES, _SORT)
    ways[suits_histogram(problem, batch)] = _HISTOGRAM
    ways[problem.is_categorical] = _BRANCHES
    at_once = max(1, ELEMENTS_AT_ONCE // max(len(batch.rows), len(batch.nodes) * problem.classes))
    scorers: dict[int, _Scorer] = {}
    jobs, first = [], 0
    for way, run in groupby(ways[columns].tolist()):
        last = first + len(list(run))
        if way not in scorers and way in (_SORT, _SORT_WITH_HOLES):
            scorers[way] = cut_scorer(problem, batch, settings, columns[first])
        elif way not in scorers:
            scorers[way] = (BranchScorer if way == _BRANCHES else HistogramScorer)(problem, batch, settings)
        jobs += [(scorers[way], slice(start, min(start + at_once, last))) for start in range(first, last, at_once)]
        first = last
    results = np.zeros((5, len(columns), len(batch.nodes)))

    def score(job: tuple[_Scorer, slice]) -> None:
        scorer, slots = job
        for result, array in zip(results, scorer.best(slots)):
            result[slots] = array

    run_all(score, jobs, len(batch.rows) * len(columns))
    return results[:, problem.slot].transpose(0, 2, 1)
