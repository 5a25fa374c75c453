"""Rule 11: the pruning with the fewest training errors among those with at most so many paths."""

from __future__ import annotations

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON, LEAF, Tree
from .weakest_link import WeakestLinks, errors_as_leaves


def best_within(tree: Tree, most_paths: int) -> tuple[Tree, Array]:
    """The smallest of equals, and which of the given tree's nodes each of its nodes is."""
    sequence = WeakestLinks(tree)
    if sequence.summed_over_leaves()[0] <= most_paths:
        return sequence.tree_at(0)
    # A knapsack, from the leaves up: fewest[node][k] is the fewest errors of its subtree with k paths.
    fewest = [np.array([np.inf, errors]) for errors in errors_as_leaves(tree).tolist()]
    paths_of_child: dict[int, Array] = {}
    is_worth_keeping = (sequence.leaf_from > 0) & (tree.column != LEAF) & (tree.depth < most_paths - 1)
    for node in np.flatnonzero(is_worth_keeping)[::-1].tolist():
        together = np.zeros(1)
        for child in tree.children(node):
            together, paths_of_child[child] = _combined(together, fewest[child], most_paths)
        fewest[node] = np.append(fewest[node], together[2:])
    paths = np.ones(len(tree), np.intp)
    paths[0] = np.argmax(fewest[0] - fewest[0].min() < EPSILON)
    for node in np.flatnonzero(is_worth_keeping).tolist():
        left = paths[node]
        for child in reversed(tree.children(node)) if left > 1 else ():
            paths[child] = paths_of_child[child][left]
            left -= paths[child]
    return tree.cut_back(paths == 1)


def _combined(earlier: Array, child: Array, most_paths: int) -> tuple[Array, Array]:
    """By number of paths: the fewest errors of the earlier children with one more, and the paths that it gets."""
    size = min(len(earlier) + len(child) - 1, most_paths + 1)
    errors, paths = np.full(size, np.inf), np.zeros(size, np.intp)
    shorter, longer = sorted((earlier, child), key=len)
    for count in range(min(len(shorter), size)):
        totals = shorter[count] + longer[: size - count]
        better = np.flatnonzero(totals < errors[count : count + len(totals)] - EPSILON / most_paths)
        errors[count + better], paths[count + better] = totals[better], count if shorter is child else better
    return errors, paths
