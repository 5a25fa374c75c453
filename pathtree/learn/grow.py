"""Grow a whole level at a time, so that the number of NumPy calls follows the depth and not the nodes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..data.columns import Array
from ..table.builder import refuse_too_many_weights
from ..table.tree import EPSILON, LEAF, NO_ANSWER, Tree
from .batch import Batch
from .divide import Division, divide, refuse_too_many_pieces
from .measures import weight_and_errors
from .offers import Offers, offers_for
from .problem import Problem, unsigned
from .runs import places_of
from .settings import Settings

Recorder = Callable[[Array, Offers], None]
Progress = Callable[[float], None]
Entries = tuple[Array, Array, Array | None]


@dataclass(frozen=True, eq=False)
class Grown:
    """The unpruned tree. `cut` is each numeric threshold as a code. `resting` lists (leaves, rows, weights)."""

    tree: Tree
    cut: Array
    resting: list[Entries]


def is_too_light(weight: Array, settings: Settings) -> Array:
    return weight < 2 * settings.min_leaf - EPSILON


def root_batch(problem: Problem, settings: Settings) -> Batch:
    rows, node = np.arange(problem.rows), np.zeros(1, np.intp)
    weights = problem.class_weights(np.zeros_like(rows), 1, rows, problem.weights)
    used = None if settings.is_c45 else np.zeros((1, len(problem.sizes)), bool)
    return Batch(node, weights, np.array([problem.rows]), rows, problem.weights, used)


def grow(
    problem: Problem, settings: Settings, record: Recorder | None = None, progress: Progress | None = None
) -> Grown:
    return _Grower(problem, settings, record).grow(progress)


class _Grower:
    def __init__(self, problem: Problem, settings: Settings, record: Recorder | None) -> None:
        self.problem, self.settings, self.record = problem, settings, record
        self.nodes: list[tuple[Array, Array, Array]] = []  # parent, branch, class weights
        self.tests: list[tuple[Array, Array, Array, Array]] = []  # node, column, the codes around the cut
        self.resting: list[Entries] = []
        self.count = self.depth = self.pieces = 0
        # Numeric tests leave at least min_leaf in every leaf, so half that many errors can never become a leaf's
        # majority, and whatever grew below them would be collapsed. Only an explanation needs to see that happen.
        is_bound_to_collapse = settings.is_c45 and record is None and not problem.is_categorical.any()
        self._fewest_errors = EPSILON + (settings.min_leaf / 2 if is_bound_to_collapse else 0)

    def grow(self, progress: Progress | None) -> Grown:
        root = root_batch(self.problem, self.settings)
        self.nodes.append((np.array([-1]), np.array([0]), root.class_weights))
        self.count = 1
        level = [root] if self._stays_open(root.class_weights)[0] else []
        while level:
            self.depth += 1
            level = _joined([self._divide(part) for batch in level for part in batch.parts()])
            refuse_too_many_pieces(self.pieces + sum(len(batch.rows) for batch in level))
            if progress:
                progress(1 - sum(batch.totals.sum() for batch in level) / self.problem.total)
        return self._finish()

    def _stays_open(self, class_weights: Array) -> Array:
        if self.depth == self.settings.max_depth:
            return np.zeros(len(class_weights), bool)
        weight, errors = weight_and_errors(class_weights)
        return (errors >= self._fewest_errors) & ~is_too_light(weight, self.settings)

    def _divide(self, batch: Batch) -> Batch:
        """Test the batch's nodes, and return the children that need a test in turn."""
        offers = offers_for(self.problem, batch, self.settings)
        if self.record:
            self.record(batch.nodes, offers)
        column = offers.winner
        cut = offers.cut[np.arange(len(column)), column].astype(np.intp)
        division = divide(self.problem, batch, column, cut)
        self.tests.append((batch.nodes, column, cut, division.above))

        parent = division.parent
        is_new = column.take(parent) != LEAF
        new, nodes = places_of(is_new), batch.nodes.take(parent)
        parents = nodes.take(new)
        nodes[new] = np.arange(self.count, self.count + len(new))
        self.count += len(new)
        refuse_too_many_weights(self.count, self.problem.classes)
        class_weights = self.problem.class_weights(division.child, len(parent), division.rows, division.weights)
        self.nodes.append((parents, division.branch.take(new), class_weights.take(new, axis=0)))

        opened = places_of(is_new & self._stays_open(class_weights))
        used = None
        if batch.used is not None:
            used = batch.used[parent[opened]]
            used[np.arange(len(used)), column[parent[opened]]] = True
        return Batch(nodes[opened], class_weights.take(opened, axis=0), *self._regroup(division, nodes, opened), used)

    def _regroup(self, division: Division, nodes: Array, opened: Array) -> tuple[Array, Array, Array | None]:
        """The sizes, rows and weights of the open children. The other entries are put to rest."""
        child, entries = division.child, len(division.child)
        entry_bits = entries.bit_length()
        dtype = unsigned(entry_bits + len(opened).bit_length())
        first_keys = np.arange(len(opened) + 1, dtype=dtype) << entry_bits
        places = first_keys[-1:].repeat(len(nodes))
        places[opened] = first_keys[:-1]
        keys = places.take(child, mode="wrap") | np.arange(entries, dtype=dtype)
        keys.sort()
        starts = keys.searchsorted(first_keys)
        order = (keys & ((1 << entry_bits) - 1)).astype(np.intp)
        moving, stopped = order[: starts[-1]], order[starts[-1] :]

        def entries_at(chosen: Array) -> tuple[Array, Array | None]:
            return division.rows.take(chosen), None if division.weights is None else division.weights.take(chosen)

        if self.settings.prune:
            self.resting.append((nodes.take(child.take(stopped)), *entries_at(stopped)))
            self.pieces += len(stopped)
        return starts[1:] - starts[:-1], *entries_at(moving)

    def _finish(self) -> Grown:
        parent, branch, weights = map(np.concatenate, zip(*self.nodes))
        column, cut, above = np.full(self.count, LEAF), np.zeros(self.count, np.intp), np.zeros(self.count, np.intp)
        if self.tests:
            tested, *details = map(np.concatenate, zip(*self.tests))
            column[tested], cut[tested], above[tested] = details
        threshold = np.zeros(self.count)
        for index in places_of(np.bincount(column + 1, minlength=len(self.problem.sizes) + 1)[1:]).tolist():
            if not self.problem.is_categorical[index]:
                nodes, values = places_of(column == index), self.problem.distinct_values(index)
                if self.settings.is_c45:
                    cut[nodes] = cut_at_midpoint(values, cut[nodes], above[nodes])
                threshold[nodes] = values[cut[nodes]]
        return Grown(
            Tree(
                parent,
                branch,
                column,
                threshold,
                np.full(self.count, NO_ANSWER),
                weights,
                np.zeros(self.count, bool),
                np.zeros((0, 2), int),
            ),
            cut,
            self.resting,
        )


def cut_at_midpoint(values: Array, below: Array, above: Array) -> Array:
    """The code of the column's largest value that is not past the midpoint of two neighbours in a node."""
    low, high = values[below], values[above]
    with np.errstate(over="ignore", invalid="ignore"):
        midpoint = (low + high) / 2
        midpoint = np.where(np.isfinite(midpoint), midpoint, low / 2 + high / 2)
    return values.searchsorted(np.where(midpoint < high, midpoint, low), "right") - 1


def _joined(batches: list[Batch]) -> list[Batch]:
    """One batch from several, or none if no node is open."""
    batches = [batch for batch in batches if len(batch.nodes)]
    if len(batches) < 2:
        return batches
    weights = used = None
    if any(batch.weights is not None for batch in batches):
        weights = np.concatenate([np.ones(len(b.rows)) if b.weights is None else b.weights for b in batches])
    if batches[0].used is not None:
        used = np.concatenate([batch.used for batch in batches if batch.used is not None])
    parts = zip(*((batch.nodes, batch.class_weights, batch.sizes, batch.rows) for batch in batches))
    nodes, class_weights, sizes, rows = map(np.concatenate, parts)
    return [Batch(nodes, class_weights, sizes, rows, weights, used)]
