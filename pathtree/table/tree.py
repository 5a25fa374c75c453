"""The paths of a table with their shared beginnings stored once, as flat arrays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ..data.columns import Array
from ..errors import InputError

EPSILON = 1e-6
LEAF = -1
NO_ANSWER = -1


def pick(scores: Array) -> Array:
    """Along the last axis, the first score within epsilon of the largest."""
    return (scores.max(axis=-1, keepdims=True) - scores < EPSILON).argmax(axis=-1)


def shares(weights: Array) -> Array:
    """Each row divided by its sum; a row of zeros stays as it is."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def places_of(flags: Array) -> Array:
    """`np.flatnonzero`, without the wrappers that cost more than the work on a small array."""
    return flags.ravel().nonzero()[0]


def ranges(starts: Array, lengths: Array) -> Array:
    """The runs `start, start + 1, ...` of the given lengths, joined."""
    ends = lengths.cumsum()
    return (starts - ends + lengths).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0)


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return places_of(is_start)


def run_lengths(starts: Array, end: int) -> Array:
    return np.concatenate((starts[1:], [end])) - starts


def depth_within(depths: Array, most_nodes: int, chosen: int | None) -> int:
    """The depth to cut a tree at: as chosen, or else the greatest that keeps it within `most_nodes`."""
    if chosen is None:
        return max(0, int(np.searchsorted(np.cumsum(np.bincount(depths)), most_nodes, "right")) - 1)
    if not isinstance(chosen, int | np.integer) or chosen < 0:
        raise InputError(f"depth must be a whole number from 0, not {chosen!r}.")
    return chosen


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in breadth-first order, so that siblings are adjacent and sorted by branch. Node 0 is the root.

    `branch` is the category code that leads to a node, or 0 for `<=` and 1 for `>`. `column` is LEAF at a leaf.
    `threshold` is 0 except at a numeric test. `label` is a class code at a leaf, else NO_ANSWER; a lone root
    without a label is the table with no paths. `weights` is nodes x classes, summed from the leaves.
    """

    parent: Array
    branch: Array
    column: Array
    threshold: Array
    label: Array
    weights: Array

    def __post_init__(self) -> None:
        for array in self._arrays():
            array.flags.writeable = False

    def _arrays(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]

    def __reduce__(self) -> tuple[type, tuple[Array, ...]]:
        return Tree, tuple(self._arrays())

    def __len__(self) -> int:
        return len(self.parent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and all(map(np.array_equal, self._arrays(), other._arrays()))

    def __hash__(self) -> int:
        return hash(self.column.tobytes())

    @cached_property
    def child_start(self) -> Array:
        """The children of node i are `child_start[i]` up to `child_start[i + 1]`."""
        return np.searchsorted(self.parent, np.arange(len(self) + 1))

    def children(self, node: int) -> range:
        return range(self.child_start[node], self.child_start[node + 1])

    @cached_property
    def levels(self) -> list[slice]:
        levels = [slice(0, 1)]
        while levels[-1].stop < len(self):
            levels.append(slice(levels[-1].stop, int(self.child_start[levels[-1].stop])))
        return levels

    @cached_property
    def depth(self) -> Array:
        return np.repeat(np.arange(len(self.levels)), [level.stop - level.start for level in self.levels])

    @cached_property
    def _families(self) -> list[tuple[Array, slice, Array]]:
        """From the bottom up: a level's inner nodes, the level below, and where their children start in it."""
        inner = places_of(self.column != LEAF)
        starts = self.child_start[inner]
        edges = inner.searchsorted([level.start for level in self.levels]).tolist()
        by_level = zip(edges, edges[1:], self.levels[1:])
        return [(inner[first:last], below, starts[first:last] - below.start) for first, last, below in by_level][::-1]

    def summed_from_leaves(self, values: Array) -> Array:
        """A copy in which each inner node holds the sum over its leaves."""
        totals = values.copy()
        for inner, below, starts in self._families:
            totals[inner] = np.add.reduceat(totals[below], starts)
        return totals

    @cached_property
    def size(self) -> Array:
        """Nodes in each subtree."""
        size = np.ones(len(self), np.intp)
        for inner, below, starts in self._families:
            size[inner] = np.add.reduceat(size[below], starts) + 1
        return size

    @cached_property
    def position(self) -> Array:
        """Each node's place in depth-first order, which is the order of the paths."""
        before = self.size.cumsum() - self.size
        position = 1 + before - before.take(self.child_start[self.parent], mode="clip")  # so far, from its parent
        position[0] = 0
        for level in self.levels[2:]:
            position[level] += position[self.parent[level]]
        return position

    @cached_property
    def depth_first(self) -> Array:
        return np.argsort(self.position)

    @cached_property
    def leaves(self) -> Array:
        """The node that ends each path."""
        return self.depth_first[self.label[self.depth_first] != NO_ANSWER]

    @cached_property
    def path_of(self) -> Array:
        """The path that each node ends, or -1."""
        path = np.full(len(self), -1)
        path[self.leaves] = np.arange(len(self.leaves))
        return path

    def lineage(self, node: int) -> Iterator[int]:
        """The node and its ancestors, upwards, without the root."""
        while node > 0:
            yield node
            node = int(self.parent[node])


def arrange(
    parent: Array, branch: Array, column: Array, threshold: Array, label: Array, weights: Array
) -> tuple[Tree, Array]:
    """Make a Tree from nodes in any order, and say which given node each of its nodes is.

    Node 0 is the root. Nodes that have no parent, or hang below a leaf, are left out.
    """
    by_parent = np.lexsort((branch, parent))
    first = np.searchsorted(parent[by_parent], np.arange(len(parent) + 1))
    child_count = np.where(column == LEAF, 0, np.diff(first))
    levels = [np.zeros(1, np.intp)]
    while len(levels[-1]):
        levels.append(by_parent[ranges(first[levels[-1]], child_count[levels[-1]])])
    kept = np.concatenate(levels)
    is_leaf = column[kept] == LEAF
    shape = (
        np.concatenate(([-1], np.repeat(np.arange(len(kept)), child_count[kept]))),
        np.concatenate(([0], branch[kept[1:]])).astype(np.intp),
        column[kept].astype(np.intp),
        np.where(is_leaf, 0.0, threshold[kept]) + 0.0,  # adding zero turns -0.0 into 0.0
        np.where(is_leaf, label[kept], NO_ANSWER).astype(np.intp),
    )
    leaf_weights = weights[kept]
    return Tree(*shape, Tree(*shape, leaf_weights).summed_from_leaves(leaf_weights)), kept
