"""Rule 9: the nested prunings of a tree, each the cheapest when a leaf costs α."""

from __future__ import annotations

import heapq

import numpy as np

from ..data.columns import Array
from ..table.tree import LEAF, Tree

# Links this close, in errors for each leaf, are equal.
_TIE = 1e-9


def errors_as_leaves(tree: Tree) -> Array:
    return tree.totals - tree.weights.max(axis=1)


class WeakestLinks:
    """Tree 0 is the smallest that makes no more training errors than the whole tree, and the last is the root.

    Tree k is the cheapest from `alphas[k]` on. A node is a leaf, or gone, from tree `leaf_from[node]` on.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        links = _links(tree)
        ascending = np.sort(np.append(links, 0))
        starts = ascending[np.append(True, np.diff(ascending) > _TIE)]
        self.alphas = starts / tree.totals[0]
        self.leaf_from = starts.searchsorted(links, "right") - 1
        self.gone_from = np.append(len(starts), self.leaf_from[tree.parent[1:]])

    def __len__(self) -> int:
        return len(self.alphas)

    def tree_at(self, index: int) -> tuple[Tree, Array]:
        return self.tree.cut_back(self.leaf_from <= index)

    def index_at(self, alphas: Array) -> Array:
        """The smallest of the cheapest trees at each α."""
        return self.alphas.searchsorted(alphas + _TIE / self.tree.totals[0], "right") - 1

    def summed_over_leaves(self, values: Array | None = None) -> Array:
        """For each tree, the sum of its leaves' values; without values, its number of leaves."""
        coming, going = (np.bincount(index, values, len(self) + 1) for index in (self.leaf_from, self.gone_from))
        return (coming - going).cumsum()[:-1]


def _links(tree: Tree) -> Array:
    """For each node, the α (times n) at which it becomes a leaf or goes, found in one pass from the leaves up.

    A node starts with the errors that its own test saves, for its extra leaves. A link below it that is stronger
    will still be there when the node goes, so the node takes on that link's savings and leaves. If a test saves 1
    error and a test below it saves 5, both go at α = 6/2; if the one below saves 0.5, they go at 0.5 and then 1.
    """
    parent, errors = tree.parent.tolist(), errors_as_leaves(tree)
    savings = (errors - np.bincount(tree.parent[1:], errors[1:], len(tree))).tolist()
    branches = np.diff(tree.child_start).tolist()
    links = [0.0] * len(tree)
    heap_below: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero(tree.column != LEAF)[::-1].tolist():
        saved, extra, heap = savings[node], branches[node] - 1, heap_below.pop(node, [])
        while heap and (not extra or -heap[0][0] > saved / extra):
            _, more_saved, more_extra = heapq.heappop(heap)
            saved, extra = saved + more_saved, extra + more_extra
        if extra:
            links[node] = max(saved / extra, 0.0)
            heapq.heappush(heap, (-links[node], saved, extra))
        fewer, more = sorted((heap, heap_below.get(parent[node], [])), key=len)
        for link in fewer:
            heapq.heappush(more, link)
        heap_below[parent[node]] = more
    for node in range(1, len(tree)):
        links[node] = min(links[node], links[parent[node]])
    return np.array(links)
