"""Score numeric columns that have few values from a count of each, with no sorting."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON
from .batch import Batch
from .measures import TIE, gain_ratio, least_on_a_side, phi, split_of_holes
from .problem import FEW_VALUES, Problem
from .settings import Settings

# Scoring this many cells of the histogram costs about as much as sorting and scoring one entry.
_CELLS_PER_ENTRY = 4


def suits_histogram(problem: Problem, batch: Batch) -> Array:
    """By column: whether counting is quicker than sorting, at these nodes."""
    cells = (problem.most_of_few_values + 1) * len(batch.nodes) << problem.label_bits
    return (problem.sizes <= FEW_VALUES) & (cells <= _CELLS_PER_ENTRY * len(batch.rows) + 500)


class HistogramScorer:
    def __init__(self, problem: Problem, batch: Batch, settings: Settings) -> None:
        self._problem, self._batch, self._settings = problem, batch, settings
        self._phi = problem.phi_of_counts if batch.weights is None else phi

    def best(self, slots: slice) -> tuple[Array, ...]:
        """As `CutScorer.best`."""
        settings, totals = self._settings, self._batch.totals
        left = self._counts(slots)
        is_cut = left[:, -1] > 0
        for below, running in pairwise(left):  # many times quicker than cumsum across so short an axis
            running += below
        right = left[-1] - left
        terms = self._phi(left)
        terms += self._phi(right)
        # With the last code everything lies on the left, which gives the terms of the whole node.
        split, known = terms[-1, -1] - terms[:, -1], left[-1, -1]
        information = terms[:, :-1].sum(axis=1)
        information -= information[-1].copy()
        information += split
        least = np.maximum(least_on_a_side(known, self._problem.class_count, settings) - EPSILON, 0)
        is_cut &= np.minimum(left[:, -1], right[:, -1]) > least
        scores, tolerance = information, TIE * totals
        if settings.cuts_by_ratio:
            scores, tolerance = gain_ratio(information, split + split_of_holes(totals, known)), np.array(TIE)
        scores = scores - ~is_cut * 1e30
        cut = (scores >= scores.max(axis=0) - tolerance).argmax(axis=0)
        count = is_cut.view(np.uint8).sum(axis=0, dtype=np.uint8)  # FEW_VALUES fits
        places, has_cuts = cut * cut.size + np.arange(cut.size).reshape(cut.shape), count > 0
        return known, information.take(places) * has_cuts, split.take(places) * has_cuts, count, cut

    def _counts(self, slots: slice) -> Array:
        """Codes x (classes, then their sum) x columns x nodes, without the missing values."""
        problem, batch = self._problem, self._batch
        columns, nodes = problem.column_in_slot[slots], len(batch.nodes)
        sizes, tests = problem.sizes[columns], len(columns) * nodes
        codes = max(1, sizes.max())
        # A key is already the code and the label side by side, so it only needs the column and the node added.
        keys = problem.keys[slots].take(batch.rows, axis=1, mode="wrap")
        keys *= tests
        keys += batch.owner.astype(keys.dtype)
        keys += np.arange(0, tests, nodes, dtype=keys.dtype)[:, None]
        weights = None if batch.weights is None else np.tile(batch.weights, len(columns))
        cells = np.bincount(keys.astype(np.intp).ravel(), weights, (codes + 1) * tests << problem.label_bits)
        cells = cells.reshape(codes + 1, -1, len(columns), nodes)
        if problem.any_holes:
            cells[sizes, :, np.arange(len(columns))] = 0
        counts = np.empty((codes, problem.classes + 1, len(columns), nodes), cells.dtype)
        counts[:, :-1] = cells[:codes, : problem.classes]
        counts[:, :-1].sum(axis=1, out=counts[:, -1])
        return counts
