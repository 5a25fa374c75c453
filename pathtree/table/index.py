"""Match many rows at once, by compiling a tree to yes/no comparisons.

A numeric test is one comparison. A categorical test is a binary search over category codes, so the index
grows with the branches and not with the number of categories.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Array
from .tree import LEAF, Tree, shares

# Rows that have arrived wait in place, and are taken out after this many steps.
_STEPS_BETWEEN_SWEEPS = 4
# Rows with holes multiply as they go down; past this many pieces they are finished in parts.
_MOST_PIECES = 1 << 17
_SAMPLE_STRIDE = 101


@dataclass(frozen=True, eq=False)
class Block:
    """Rows x columns, in either order in memory. State s tests, for row r, `flat[starts[r] + offsets[s]]`."""

    matrix: Array
    starts: Array
    offsets: Array

    @property
    def flat(self) -> Array:
        return self.matrix.ravel("K")

    def values(self, states: Array, starts: Array) -> Array:
        # Every index is in range; "wrap" is merely NumPy's quickest mode.
        places = self.offsets.take(states, mode="wrap")
        places += starts
        return self.flat.take(places, mode="wrap")

    def rows_with_holes(self) -> Array:
        """Or all rows, if a sample shows that most have one."""
        if not np.isnan(self.flat.min(initial=0)):
            return self.starts[:0]
        if np.isnan(self.matrix[: len(self.starts) : _SAMPLE_STRIDE]).any(axis=1).mean() > 0.5:
            return np.arange(len(self.starts))
        places, (rows, width) = np.flatnonzero(np.isnan(self.flat)), self.matrix.shape
        has_hole = np.zeros(rows, bool)
        has_hole[places // width if self.matrix.flags.c_contiguous else places % rows] = True
        return np.flatnonzero(has_hole)


class Index:
    """States are even numbers; from state s a row moves to `following[s + (x > threshold[s])]`.

    The states from `first_resting` on stand for the nodes, and lead to themselves: a row rests at a leaf, or
    at an inner node that has no branch for its value.
    """

    def __init__(self, tree: Tree, is_categorical: Array) -> None:
        owner, upper, target, weight = _segments(tree, is_categorical)
        count = len(owner)
        self.first_resting = 2 * count
        inner = np.flatnonzero(tree.column != LEAF)
        first, last = np.searchsorted(owner, inner), np.searchsorted(owner, inner, "right") - 1
        entry = count + np.arange(len(tree))
        entry[inner] = (first + last - 1) // 2
        destination = np.where(target == owner, count + owner, entry[target])
        following = np.repeat(np.arange(count + len(tree)), 2).reshape(-1, 2)
        rounds = []
        while len(first):
            middle = (first + last - 1) // 2
            rounds.append(middle)
            for side, (low, high) in enumerate([(first, middle), (middle + 1, last)]):
                following[middle, side] = np.where(low == high, destination[low], (low + high - 1) // 2)
            first, last = np.concatenate((first, middle + 1)), np.concatenate((middle, last))
            first, last = first[first < last], last[first < last]
        self.start = 2 * int(entry[0])
        self.following = 2 * following.ravel()
        self.threshold = np.repeat(np.concatenate((upper, np.full(len(tree), np.inf))), 2)
        self.column = np.repeat(np.concatenate((tree.column[owner], np.full(len(tree), max(tree.column[0], 0)))), 2)
        self.owner = np.repeat(np.concatenate((owner, np.arange(len(tree)))), 2)
        self.share = _side_shares(following, rounds, destination, weight)

    def descend(self, block: Block) -> Array:
        """The node at which each row rests. A missing value counts as low."""
        states = np.full(len(block.starts), self.start)
        resting, rows, starts = states, None, block.starts
        while len(states) and self.start < self.first_resting:
            for _ in range(_STEPS_BETWEEN_SWEEPS):
                states = self._follow(states, block.values(states, starts))
            if rows is None:
                resting = states
            else:
                resting[rows] = states
            moving = np.flatnonzero(states < self.first_resting)
            rows = moving if rows is None else rows.take(moving)
            states, starts = states.take(moving), starts.take(moving)
        return self.owner.take(resting)

    def _follow(self, states: Array, values: Array) -> Array:
        """The next states. Overwrites the given ones."""
        states += values > self.threshold.take(states, mode="wrap")
        return self.following.take(states, mode="wrap")

    def spread(self, block: Block, divide: bool) -> Iterator[tuple[Array, Array, Array]]:
        """Rows, the nodes where they rest, and the share of the row at each.

        At a missing value a row is divided among the branches, or rests there if not `divide`.
        """
        count = len(block.starts)
        pending: list[tuple[Array, Array, Array]] = [(np.arange(count), np.full(count, self.start), np.ones(count))]
        while pending:
            rows, states, weights = pending.pop()
            arrived = states >= self.first_resting
            if arrived.any():
                done, moving = np.flatnonzero(arrived), np.flatnonzero(~arrived)
                yield rows.take(done), self.owner.take(states.take(done)), weights.take(done)
                rows, states, weights = (array.take(moving, mode="wrap") for array in (rows, states, weights))
            for start in range(0, len(rows), _MOST_PIECES):
                part = slice(start, start + _MOST_PIECES)
                pending.append(self._step(block, rows[part], states[part], weights[part], divide))

    def _step(
        self, block: Block, rows: Array, states: Array, weights: Array, divide: bool
    ) -> tuple[Array, Array, Array]:
        values = block.values(states, block.starts.take(rows, mode="wrap"))
        holes = np.flatnonzero(np.isnan(values))
        stuck = states.take(holes)
        states = self._follow(states, values)
        if not divide:
            states[holes] = self.first_resting + 2 * self.owner.take(stuck)
        elif len(holes):
            # NaN compares as "not above", so the row itself went left; a copy goes right.
            rows = np.concatenate((rows, rows.take(holes)))
            states = np.concatenate((states, self.following.take(stuck + 1)))
            weights = np.concatenate((weights, weights.take(holes) * self.share.take(stuck + 1)))
            weights[holes] *= self.share.take(stuck)
            if not weights.all():
                kept = np.flatnonzero(weights)
                rows, states, weights = rows.take(kept), states.take(kept), weights.take(kept)
        return rows, states, weights

    def descend_one(self, row: list[float]) -> int | None:
        """`descend` for a single row, where NumPy's cost per call would dominate. None at a missing value."""
        column, threshold, following = self._views
        state = self.start
        while state < self.first_resting:
            value = row[column[state]]
            if value != value:
                return None
            state = following[state + (value > threshold[state])]
        return (state - self.first_resting) // 2

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview, memoryview]:
        return self.column.data, self.threshold.data, self.following.data


def _segments(tree: Tree, is_categorical: Array) -> tuple[Array, Array, Array, Array]:
    """Cut each test's range into segments, each with its node, its upper end, where it leads and its weight.

    Segments that no branch takes lead back to their own node.
    """
    children = np.arange(1, len(tree))
    parent, branch = tree.parent[1:], tree.branch[1:]
    is_first, is_last = np.diff(parent, prepend=-1) != 0, np.diff(parent, append=-1) != 0
    gap_before = branch != np.where(is_first, 0, np.roll(branch, 1) + 1)
    gap_after = is_last & (is_categorical[tree.column[parent]] | (branch == 0))
    owner = np.concatenate((parent, parent[gap_before], parent[gap_after]))
    code = np.concatenate((branch, branch[gap_before] - 1, branch[gap_after] + 1))
    target = np.concatenate((children, parent[gap_before], parent[gap_after]))
    order = np.lexsort((code, owner))
    owner, code, target = owner[order], code[order], target[order]
    totals = tree.weights.sum(axis=1)
    # A table that was written without weights shares a row equally.
    weight = np.where(target == owner, 0.0, np.where(totals[owner] > 0, totals[target], 1.0))
    return owner, np.where(is_categorical[tree.column[owner]], code, tree.threshold[owner]), target, weight


def _side_shares(following: Array, rounds: list[Array], destination: Array, weight: Array) -> Array:
    """For each comparison, the share of its training weight on each side."""
    sides = np.zeros(following.shape)
    for middle in reversed(rounds):
        for side in (0, 1):
            reached = following[middle, side]
            is_segment = reached == destination[middle + side]
            sides[middle, side] = np.where(is_segment, weight[middle + side], sides[reached].sum(axis=1))
    return shares(sides).ravel()
