"""The paths of a table with their shared beginnings stored once, as flat arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Array
from ..errors import InputError
from .constants import EPSILON as EPSILON
from .constants import LEAF, NO_ANSWER
from .passes import breadth_first, majorities, sum_from_leaves


def shares(weights: Array) -> Array:
    """Each row divided by its sum; a row of zeros stays as it is."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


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

    `branch` is the lowest category code that leads to a node, or 0 for the low side of a threshold and 1 for the
    high side. `also` has a row (node, code) for each further category of a branch that takes a set. `column` is
    LEAF at a leaf. `threshold` is 0 except at a numeric test, which is `<` where `strict` and otherwise `<=`.
    `label` is a class code at a leaf, else NO_ANSWER; a lone root without a label is the table with no paths.
    `weights` is nodes x classes, summed from the leaves.
    """

    parent: Array
    branch: Array
    column: Array
    threshold: Array
    label: Array
    weights: Array
    strict: Array
    also: Array

    def __post_init__(self) -> None:
        for array in self._arrays():
            array.setflags(write=False)

    def _arrays(self) -> tuple[Array, ...]:
        return self.parent, self.branch, self.column, self.threshold, self.label, self.weights, self.strict, self.also

    def __reduce__(self) -> tuple[type, tuple[Array, ...]]:
        return Tree, self._arrays()

    def __len__(self) -> int:
        return len(self.parent)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and all(map(np.array_equal, self._arrays(), other._arrays()))

    def __hash__(self) -> int:
        return hash(self.column.tobytes())

    @cached_property
    def cut(self) -> Array:
        """The largest value that takes each node's low branch."""
        return self.cut_in(np.float64)

    def cut_in(self, dtype: type) -> Array:
        """The same for values of this type, which meet the threshold as that type would round it."""
        with np.errstate(over="ignore"):
            rounded: Array = self.threshold.astype(dtype)
            cut = np.where(self.strict, np.nextafter(rounded, dtype(-np.inf)), rounded)
        return np.where(np.isinf(rounded) & np.isfinite(self.threshold), self.threshold, cut)

    def codes(self, node: int) -> list[int]:
        """The categories that lead to a node, ascending; below a threshold, its side."""
        return [int(self.branch[node]), *self._also_by_node.get(node, ())]

    @cached_property
    def _also_by_node(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for node, code in self.also.tolist():
            found.setdefault(node, []).append(code)
        return found

    @cached_property
    def totals(self) -> Array:
        return self.weights.sum(axis=1)

    @cached_property
    def child_start(self) -> Array:
        """The children of node i are `child_start[i]` up to `child_start[i + 1]`."""
        return np.searchsorted(self.parent, np.arange(len(self) + 1))

    def children(self, node: int) -> range:
        return range(self.child_start[node], self.child_start[node + 1])

    @cached_property
    def depth(self) -> Array:
        depth = [0]
        for parent in self.parent[1:].tolist():
            depth.append(depth[parent] + 1)
        return np.array(depth)

    def summed_from_leaves(self, values: Array) -> Array:
        """A copy, as floats, in which each inner node holds the sum over its leaves."""
        totals = np.array(values, float, order="C")
        sum_from_leaves(self.parent, totals.reshape(len(self), -1))
        return totals

    @cached_property
    def size(self) -> Array:
        """Nodes in each subtree."""
        size, parent = [1] * len(self), self.parent.tolist()
        for node in range(len(self) - 1, 0, -1):
            size[parent[node]] += size[node]
        return np.array(size)

    @cached_property
    def position(self) -> Array:
        """Each node's place in depth-first order, which is the order of the paths."""
        position, next_free = [0], [1]
        for parent, size in zip(self.parent[1:].tolist(), self.size[1:].tolist()):
            position.append(next_free[parent])
            next_free.append(next_free[parent] + 1)
            next_free[parent] += size
        return np.array(position)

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

    def cut_back(self, becomes_leaf: Array) -> tuple[Tree, Array]:
        """The tree with these nodes as leaves, and which of this tree's nodes each of its nodes is."""
        column = np.where(becomes_leaf, LEAF, self.column)
        return arrange(self.parent, self.branch, column, self.threshold, None, self.weights, self.strict, self.also)

    def lineage(self, node: int) -> Iterator[int]:
        """The node and its ancestors, upwards, without the root."""
        while node > 0:
            yield node
            node = int(self.parent[node])


_NO_SETS = np.zeros((0, 2), np.intp)


def arrange(
    parent: Array,
    branch: Array,
    column: Array,
    threshold: Array,
    label: Array | None,
    weights: Array | Callable[[Array], Array],
    strict: Array | None = None,
    also: Sequence[tuple[int, int]] | Array = (),
) -> tuple[Tree, Array]:
    """Make a Tree from nodes in any order, and say which given node each of its nodes is.

    Node 0 is the root. Nodes that have no parent, or hang below a leaf, are left out. Without `label`, a leaf takes
    its majority. `weights` may be a function that gives those of some nodes, so that they are held only once.
    """
    kept, above, branch, column, threshold = breadth_first(parent, branch, column, threshold)
    sums = np.ascontiguousarray(weights(kept) if callable(weights) else weights[kept], float)
    sum_from_leaves(above, sums)
    label, is_inner = majorities(sums) if label is None else label[kept].astype(np.intp), column != LEAF
    label[is_inner] = NO_ANSWER
    strict = np.zeros(len(kept), bool) if strict is None else strict[kept] & is_inner
    sets = _NO_SETS
    if len(also):
        place = dict(zip(kept.tolist(), range(len(kept))))
        pairs = also.tolist() if isinstance(also, np.ndarray) else also
        sets = np.array(sorted((place[node], code) for node, code in pairs if node in place), np.intp).reshape(-1, 2)
    return Tree(above, branch, column, threshold, label, sums, strict, sets), kept
