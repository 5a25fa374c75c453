"""The nodes of a tree while it is grown and pruned."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Buffers
from ..data.columns import Array
from ..table.builder import refuse_too_many_weights
from ..table.constants import LEAF
from ..table.passes import majorities
from ..table.tree import Tree, arrange
from .entry import MOST_CLASSES
from .walk import Walk


class GrowingTree(Buffers):
    """Node 0 is the root. `branch` is a node's category code, or 0 below a cut and 1 above it.

    A cut lies between the values of the rows `below` and `above`. A node's class weights are a run in `label`
    and `weight`, so that absent classes take no room. A branch that takes several categories has the others in
    `also_node` and `also_code`.
    """

    def __init__(self) -> None:
        Buffers.__init__(self)
        self.count, self.weight_count, self.also_count = 0, 0, 0
        self._make_room(128, 256, 16)
        self.add(-1, 0)

    def _make_room(self, nodes: int, weights: int, alsos: int) -> int:
        if nodes:
            self.room, self.parent, self.branch = nodes, self.ints("parent", nodes), self.ints("branch", nodes)
            self.column, self.errors = self.ints("column", nodes), self.floats("errors", nodes)
            self.below, self.above = self.ints("below", nodes), self.ints("above", nodes)
            self.first_weight, self.end_weight = self.ints("first_weight", nodes), self.ints("end_weight", nodes)
        if weights:
            self.weight_room = weights
            self.label, self.weight = self.ints("label", weights), self.floats("weight", weights)
        if alsos:
            self.also_room = alsos
            self.also_node, self.also_code = self.ints("also_node", alsos), self.ints("also_code", alsos)
        return 0

    def add(self, parent: int, branch: int) -> int:
        """A new leaf."""
        node = self.count
        if node == self.room:
            self._make_room(2 * node, 0, 0)
        self.parent[node], self.branch[node], self.column[node], self.errors[node] = parent, branch, LEAF, 0.0
        self.below[node], self.above[node], self.first_weight[node], self.end_weight[node] = 0, 0, 0, 0
        self.count += 1
        return node

    def add_category(self, node: int, code: int) -> int:
        if self.also_count == self.also_room:
            self._make_room(0, 0, 2 * self.also_count)
        self.also_node[self.also_count], self.also_code[self.also_count] = node, code
        self.also_count += 1
        return 0

    def _add_weight(self, label: int, weight: float) -> int:
        if self.weight_count == self.weight_room:
            self._make_room(0, 2 * self.weight_count, 0)
        self.label[self.weight_count], self.weight[self.weight_count] = label, weight
        self.weight_count += 1
        return 0

    def keep_weights(self, node: int, walk: Walk) -> int:
        """Those that the walk has just found."""
        self.first_weight[node], self.errors[node] = self.weight_count, walk.errors
        for index in range(walk.present_count):
            self._add_weight(walk.present[index], walk.class_weight[walk.present[index]])
        self.end_weight[node] = self.weight_count
        return 0

    def graft(self, leaf: int, other: GrowingTree) -> int:
        """Put another tree in the place of a leaf."""
        offset = self.count - 1
        for source in range(other.count):
            parent = other.parent[source]
            node = self.add(parent + offset if parent else leaf, other.branch[source]) if source else leaf
            self.column[node], self.errors[node] = other.column[source], other.errors[source]
            self.below[node], self.above[node] = other.below[source], other.above[source]
            self.first_weight[node] = self.weight_count
            for index in range(other.first_weight[source], other.end_weight[source]):
                self._add_weight(other.label[index], other.weight[index])
            self.end_weight[node] = self.weight_count
        for index in range(other.also_count):
            self.add_category(other.also_node[index] + offset, other.also_code[index])
        return 0

    def majority(self, node: int) -> int:
        weights = np.zeros((1, MOST_CLASSES))
        for index in range(self.first_weight[node], self.end_weight[node]):
            weights[0, self.label[index]] = self.weight[index]
        return int(majorities(weights)[0])

    def tested(self) -> list[int]:
        return sorted({self.column[node] for node in range(self.count) if self.column[node] != LEAF})

    def tree(self, thresholds: Array, classes: int) -> tuple[Tree, Array]:
        """The finished tree, and which of these nodes each of its nodes is."""
        parent, branch, column = [self.array(name)[: self.count] for name in ("parent", "branch", "column")]
        also = [(self.also_node[index], self.also_code[index]) for index in range(self.also_count)]
        return arrange(parent, branch, column, thresholds, None, lambda kept: self._weights(kept, classes), None, also)

    def _weights(self, kept: Array, classes: int) -> Array:
        refuse_too_many_weights(len(kept), classes)
        table = np.zeros((len(kept), classes))
        nodes, weights = native.ints(kept), native.floats(table.ravel())
        for place in range(len(kept)):
            for index in range(self.first_weight[nodes[place]], self.end_weight[nodes[place]]):
                weights[place * classes + self.label[index]] = self.weight[index]
        return table
