"""A grown tree that pruning can edit, and send rows down again."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..data.columns import Array
from ..table.builder import refuse_too_many_weights
from ..table.tree import LEAF, Tree, arrange, shares
from .divide import share_out
from .grow import Grown
from .problem import Problem
from .runs import pick, places_of, ranges
from .shelf import Shelf

_STEPS_BETWEEN_SWEEPS = 4


class Draft:
    """Nodes keep their numbers and their range of depth-first places, `place` up to `end`.

    `test[node]` is the grown node whose test and children it now has: itself, until a subtree is raised into
    it. `settled` is the part of `weights` that comes from rows without holes. `cost` and `settled_cost` are a
    subtree's estimated errors with each.
    """

    _BY_NODE = (
        "parent",
        "branch",
        "column",
        "test",
        "cut",
        "offset",
        "first",
        "place",
        "end",
        "alive",
        "weights",
        "settled",
        "cost",
        "settled_cost",
    )

    def __init__(self, problem: Problem, grown: Grown) -> None:
        tree, nodes = grown.tree, np.arange(len(grown.tree))
        self.problem, self.threshold, self.count = problem, tree.threshold, len(tree)
        self.parent, self.branch, self.column = tree.parent.copy(), tree.branch.copy(), tree.column.copy()
        # Tests are kept in terms of `problem.keys`: where the column begins, and the highest key that goes left.
        self.test, self.offset = nodes.copy(), problem.slot[tree.column] * problem.rows
        self.cut = (((grown.cut + 1) << problem.label_bits) - 1).astype(problem.keys.dtype)
        self.first = tree.child_start[:-1].copy()
        self.place, self.end = tree.position.copy(), tree.position + tree.size
        self.alive = np.ones(len(tree), bool)
        self.weights, self.settled = tree.weights.copy(), tree.weights.copy()
        self.cost, self.settled_cost = np.zeros((2, len(tree)))
        self._by_place = Shelf(self.place, nodes)
        self._stride = int(problem.sizes[problem.is_categorical].max(initial=2))
        self._edges, self._edge_child = tree.parent[1:] * self._stride + tree.branch[1:], nodes[1:]
        self._has_categorical = problem.is_categorical[tree.column[tree.column != LEAF]].any()
        self._no_cut = np.iinfo(self.cut.dtype).max
        self._rest_at(places_of(tree.column == LEAF))

    def children(self, nodes: Array) -> tuple[Array, Array]:
        """The children of some inner nodes, in order, and how many each has."""
        keys = self.test[nodes] * self._stride
        starts = self._edges.searchsorted(keys)
        counts = self._edges.searchsorted(keys + self._stride) - starts
        return self._edge_child.take(ranges(starts, counts)), counts

    def within(self, nodes: Array) -> Array:
        """The living nodes of some subtrees."""
        members = self._by_place.between(self.place[nodes], self.end[nodes])[1]
        return members.compress(self.alive.take(members))

    def summed(self, members: Array, values: Array) -> Array:
        """For the `members` that `within` gave: each inner node's sum of the values in its subtree."""
        inner, places = places_of(self.column.take(members) != LEAF), self.place.take(members)
        bounds = np.empty(2 * len(inner), np.intp)
        bounds[::2], bounds[1::2] = places.searchsorted(places[inner]), places.searchsorted(self.end[members[inner]])
        sums = values.copy()
        sums[inner] = np.add.reduceat(np.concatenate((values, values[:1])), bounds)[::2]
        return sums

    @contextmanager
    def resting_at(self, nodes: Array) -> Iterator[None]:
        """For a while, route rows as if these nodes were leaves."""
        tests = self.column[nodes], self.cut[nodes], self.first[nodes]
        self._rest_at(nodes)
        yield
        self.column[nodes], self.cut[nodes], self.first[nodes] = tests

    def make_leaves(self, nodes: Array) -> None:
        """`nodes` are in depth-first order."""
        nodes = nodes[is_outermost(self.end[nodes])]
        self.alive[self.within(nodes)] = False
        self.alive[nodes] = True
        self._rest_at(nodes)

    def _rest_at(self, leaves: Array) -> None:
        """A leaf leads to itself, so that rows which arrive early can wait there."""
        self.column[leaves], self.cut[leaves], self.first[leaves] = LEAF, self._no_cut, leaves

    def raise_into(self, nodes: Array, children: Array) -> None:
        """Put each child's subtree in its parent's place."""
        kept = self.within(children)
        grandchildren, counts = self.children(children)
        self.make_leaves(nodes)
        self.alive[kept], self.alive[children] = True, False
        self.parent[grandchildren] = nodes.repeat(counts)
        for array in (self.column, self.test, self.cut, self.offset, self.first):
            array[nodes] = array[children]

    def route(
        self, at: Array, rows: Array, weights: Array | None, has_holes: bool
    ) -> tuple[Array, Array, Array | None]:
        """Send entries down from the nodes that they are `at`.

        Returns the leaves reached, with the entry that each piece came from and its weight, if given. All move in
        step, so entries that start at different depths never meet at a test, and share out their holes separately.
        """
        entries, all_keys = np.arange(len(rows)), self.problem.keys.ravel()
        arrived = [(at[:0], entries[:0], np.zeros(0))]
        while len(entries):
            for _ in range(1 if has_holes or self._has_categorical else _STEPS_BETWEEN_SWEEPS):
                keys = all_keys.take(self.offset.take(at, mode="wrap") + rows, mode="wrap")
                child = self.first.take(at, mode="wrap")
                child += keys > self.cut.take(at, mode="wrap")
                if has_holes or self._has_categorical:
                    column, codes = self.column.take(at), keys >> self.problem.label_bits
                    is_known = codes != self.problem.sizes.take(column)
                    branching = places_of(self.problem.is_categorical.take(column) & is_known)
                    if len(branching):
                        child[branching] = self._follow(at.take(branching), codes.take(branching).astype(np.intp))
                    if weights is not None and not is_known.all():
                        origin, child, weights = self._share_holes(at, child, weights, is_known)
                        rows, entries = rows.take(origin), entries.take(origin)
                at = child
            is_leaf = self.column.take(at, mode="wrap") == LEAF
            done, moving = places_of(is_leaf), places_of(~is_leaf)
            arrived.append((at.take(done), entries.take(done), np.zeros(0) if weights is None else weights.take(done)))
            at, rows, entries = at.take(moving), rows.take(moving), entries.take(moving)
            weights = None if weights is None else weights.take(moving)
        leaves, entries, piece_weights = map(np.concatenate, zip(*arrived))
        return leaves, entries, None if weights is None else piece_weights

    def _share_holes(self, at: Array, child: Array, weights: Array, is_known: Array) -> tuple[Array, Array, Array]:
        """Shares come from the rows that stay in each child together with those that are arriving."""
        known, holes = places_of(is_known), places_of(~is_known)
        is_fork = np.zeros(self.count, bool)
        is_fork[at.take(holes)] = True
        forks = places_of(is_fork)
        children, counts = self.children(forks)
        child, known_weights = child.take(known), weights.take(known)
        totals = self.settled[children].sum(axis=1) + np.bincount(child, known_weights, self.count)[children]
        fork_of = np.empty(self.count, np.intp)
        fork_of[forks] = np.arange(len(forks))
        parent = np.arange(len(forks)).repeat(counts)
        piece_of, piece_child, share = share_out(fork_of.take(at.take(holes)), parent, totals, len(forks))
        pieces = holes.take(piece_of)
        return (
            np.concatenate((known, pieces)),
            np.concatenate((child, children.take(piece_child))),
            np.concatenate((known_weights, weights.take(pieces) * share)),
        )

    def _follow(self, at: Array, codes: Array) -> Array:
        """The child for each category. A category that had no branch gets an empty leaf, which may fill."""
        keys = self.test.take(at) * self._stride + codes
        found = self._edges.searchsorted(keys)
        absent = places_of(self._edges.take(found, mode="clip") != keys)
        if len(absent):
            new_keys, first = np.unique(keys.take(absent), return_index=True)
            leaves = self._add_leaves(at[absent[first]], codes[absent[first]])
            places = self._edges.searchsorted(new_keys)
            self._edges = np.insert(self._edges, places, new_keys)
            self._edge_child = np.insert(self._edge_child, places, leaves)
            found = self._edges.searchsorted(keys)
        return self._edge_child.take(found)

    def _add_leaves(self, parents: Array, branches: Array) -> Array:
        leaves = np.arange(self.count, self.count + len(parents))
        self.count += len(leaves)
        refuse_too_many_weights(self.count, self.problem.classes)
        if self.count > len(self.parent):
            for name in self._BY_NODE:
                array = getattr(self, name)
                setattr(self, name, np.concatenate((array, np.zeros((self.count, *array.shape[1:]), array.dtype))))
        self.parent[leaves], self.branch[leaves], self.alive[leaves] = parents, branches, True
        # It shares the place of its test, which lies in its parent's range and in none of its siblings'.
        self.place[leaves] = self.end[leaves] = self.place[self.test[parents]]
        self._rest_at(leaves)
        self._by_place.add(self.place[leaves], leaves)
        return leaves

    def tree(self) -> tuple[Tree, Array]:
        """The finished tree, without its empty leaves, and the grown node behind each of its nodes."""
        parent = np.where(self.alive & self.weights.any(axis=1), self.parent, -1)
        tree, kept = finished(parent, self.branch, self.column, self.threshold[self.test], self.weights)
        return tree, np.where(tree.column == LEAF, kept, self.test[kept])


def is_outermost(ends: Array) -> Array:
    """For subtrees in depth-first order that end at these places: whether each lies in none of the others."""
    outermost = np.ones(len(ends), bool)
    outermost[1:] = ends[1:] > np.maximum.accumulate(ends[:-1])
    return outermost


def finished(parent: Array, branch: Array, column: Array, threshold: Array, weights: Array) -> tuple[Tree, Array]:
    return arrange(parent, branch, column, threshold, pick(shares(weights)), weights)
