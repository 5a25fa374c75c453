"""Score categorical columns from the non-empty cells of their count tables, so that an ID column costs no more."""

from __future__ import annotations

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON
from .batch import Batch
from .measures import phi
from .problem import Problem
from .runs import places_of, run_lengths, run_starts
from .settings import Settings
from .shelf import renumber


class BranchScorer:
    def __init__(self, problem: Problem, batch: Batch, settings: Settings) -> None:
        self._problem, self._batch, self._settings = problem, batch, settings
        self._code_bits = problem.category_bits

    def best(self, slots: slice) -> tuple[Array, ...]:
        """Columns x nodes: known weight, information, split, and the number of branches that are heavy enough."""
        problem, nodes = self._problem, len(self._batch.nodes)
        cells, weights = self._cells(slots)
        shape = (slots.stop - slots.start, nodes)
        branches = cells >> problem.label_bits
        tests = branches >> self._code_bits
        class_weights = np.tile(self._batch.class_weights.T, shape[0])
        columns = problem.column_in_slot[slots]
        if problem.has_holes[columns].any():
            is_known = branches - (tests << self._code_bits) != problem.sizes[columns].repeat(nodes).take(tests)
            weights = weights * is_known
            labels = cells - (branches << problem.label_bits)
            class_weights = np.bincount(labels * class_weights.shape[1] + tests, weights, class_weights.size)
            class_weights = class_weights.reshape(problem.classes, -1)
        starts = run_starts(branches)
        branch_weights, branch_tests = np.add.reduceat(weights, starts), tests.take(starts)
        known = class_weights.sum(axis=0)
        split = phi(known) - np.bincount(branch_tests, phi(branch_weights))
        information = split - phi(class_weights).sum(axis=0) + np.bincount(tests, phi(weights))
        heavy = np.bincount(branch_tests, branch_weights > max(self._settings.min_leaf - EPSILON, 0))
        return tuple(array.reshape(shape) for array in (known, information, split, heavy))

    def _cells(self, slots: slice) -> tuple[Array, Array]:
        """The ascending numbers `(column, node) << code bits | code << label bits | label` and their weights."""
        problem, batch = self._problem, self._batch
        cell_bits, columns = self._code_bits + problem.label_bits, slots.stop - slots.start
        keys = problem.keys[slots].take(batch.rows, axis=1, mode="wrap").astype(np.intp)
        keys += batch.owner << cell_bits
        keys += (np.arange(columns)[:, None] * len(batch.nodes)) << cell_bits
        keys = keys.ravel()
        weights = None if batch.weights is None else np.tile(batch.weights, columns)
        if len(batch.nodes) << cell_bits <= 4 * len(batch.rows):
            totals = np.bincount(keys, weights)
            cells = places_of(totals > 0)
            return cells, totals.take(cells).astype(float, copy=False)
        if weights is not None:
            cells, cell_of = renumber(keys, columns * len(batch.nodes) << cell_bits)
            return cells, np.bincount(cell_of, weights)
        keys.sort()
        starts = run_starts(keys)
        return keys.take(starts), run_lengths(starts, len(keys)).astype(float)
