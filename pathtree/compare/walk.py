"""Walk two trees together, visiting only the pairs of nodes that some row reaches in both."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..data.columns import meaning
from ..table.tree import LEAF, NO_ANSWER
from .alignment import Alignment, code_finder

MIXED = object()
# For a numeric column, (above, at most]; NaN is "no lower bound", since minus infinity is itself a value.
ALL_NUMBERS = (math.nan, math.inf)
# What some rows may hold in each shared column: an interval, a set of category positions, or an AllBut.
Extents = dict[int, Any]


class AllBut(frozenset[int]):
    """Every category but these: a node's fallback takes no room for each of a thousand values."""


ALL_CATEGORIES = AllBut()


class Side:
    """One table in the shared columns. Node `count + i` stands for the rows that stop at the inner node i.

    `answer[node]` is MIXED unless everything below the node gives one answer, in which case the walk ends there.
    """

    def __init__(self, alignment: Alignment, side: int) -> None:
        self.table = table = alignment.tables[side]
        tree, places = table.tree, alignment.places[side]
        self.count, self._shared = len(tree), alignment.columns
        self.column = [LEAF if index == LEAF else places[index] for index in tree.column.tolist()]
        self.cut: list[float] = tree.cut.tolist()
        self._parent: list[int] = tree.parent.tolist()
        self._by_category = [index != LEAF and table.columns[index].is_categorical for index in tree.column.tolist()]
        # The child that takes each category's code, or each side of a threshold.
        self._children: list[dict[int, int]] = [{} for _ in range(self.count)]
        for child, code in [*enumerate(tree.branch.tolist()), *tree.also.tolist()][1:]:
            self._children[self._parent[child]][code] = child
        # For each categorical column: the table's own code, or number, for each shared category; and the way back.
        self._own_values: dict[int, list[Any]] = {}
        self._shared_positions: dict[int, dict[int, list[int]]] = {}
        for index in table.predictor.tested:
            own, shared = table.columns[index], self._shared[places[index]]
            if shared.is_categorical:
                values = [*map(code_finder(own, table.partial) if own.is_categorical else meaning, shared.categories)]
                self._own_values[places[index]] = values
                positions = self._shared_positions.setdefault(places[index], {})
                for position, value in enumerate(values):
                    positions.setdefault(value, []).append(position)
        self._taken = {node: self._positions_by_child(node) for node in range(self.count) if self._by_category[node]}
        self._sides = [
            (children.get(0, self.count + node), children.get(1, self.count + node))
            if column != LEAF and not self._shared[column].is_categorical
            else None
            for node, (column, children) in enumerate(zip(self.column, self._children))
        ]
        self._label: list[int] = table.predictor.node_label.tolist() * 2
        self.answer: list[Any] = [*map(alignment.answers(side).__getitem__, self._label)]
        self._merge_answers()

    def _positions_by_child(self, node: int) -> dict[int, frozenset[int]]:
        positions = self._shared_positions[self.column[node]]
        taken: dict[int, list[int]] = {}
        for code, child in self._children[node].items():
            taken.setdefault(child, []).extend(positions.get(code, ()))
        return {child: frozenset(found) for child, found in taken.items()}

    def _merge_answers(self) -> None:
        for node in reversed(range(self.count)):
            if self.column[node] != LEAF:
                below = list(self._children[node].values())
                if self._can_stop(node):
                    below.append(self.count + node)
                answers = {self.answer[child] for child in below}
                self.answer[node] = answers.pop() if len(answers) == 1 else MIXED
                self._label[node] = self._label[below[0]]

    def _can_stop(self, node: int) -> bool:
        if self._by_category[node]:
            return sum(map(len, self._taken[node].values())) < len(self._shared[self.column[node]].categories)
        return len(self._children[node]) < 2

    def label(self, node: int) -> Any:
        """The table's own word for the answer where the walk ends; None for no answer."""
        return None if self._label[node] == NO_ANSWER else self.table.classes[self._label[node]]

    def branches(self, node: int) -> dict[Any, int]:
        """The children of a node, under keys that the other table shares where its branches take the same rows."""
        if self._by_category[node]:
            return {positions: child for child, positions in self._taken[node].items()}
        return {(self.cut[node], side): child for side, child in self._children[node].items()}

    def divide(self, node: int, extents: Extents) -> list[tuple[int, Any]]:
        """The children that some of the rows reach, each with the extent of those rows in the node's column."""
        column, cut, sides = self.column[node], self.cut[node], self._sides[node]
        if sides is not None:
            above, at_most = extent = extents.get(column, ALL_NUMBERS)
            if at_most <= cut or above >= cut:
                return [(sides[above >= cut], extent)]
            return [(sides[0], (above, cut)), (sides[1], (cut, at_most))]
        allowed, by_category = extents.get(column, ALL_CATEGORIES), self._by_category[node]
        values, children, stop = self._own_values[column], self._children[node], self.count + node
        if by_category and isinstance(allowed, AllBut):
            parts = [(child, positions - allowed) for child, positions in self._taken[node].items()]
            rest = AllBut(allowed.union(*(part for _, part in parts)))
            reached = [(child, part) for child, part in parts if part]
            return [*reached, (stop, rest)] if len(rest) < len(values) else reached
        groups: dict[int, set[int]] = {}
        for position in members(allowed, len(values)):
            branch = values[position] if by_category else values[position] > cut
            groups.setdefault(children.get(branch, stop), set()).add(position)
        return [(child, frozenset(group)) for child, group in groups.items()]

    def narrow_to(self, node: int, extents: Extents) -> bool:
        """Cut the extents down to the rows that reach a node. False if there are none."""
        line = [node] if node >= self.count else []
        line += self.table.tree.lineage(node % self.count)
        for child in reversed(line):
            parent = child - self.count if child >= self.count else self._parent[child]
            extent = self._extent_at(parent, child, extents)
            if extent is None:
                return False
            extents[self.column[parent]] = extent
        return True

    def _extent_at(self, parent: int, child: int, extents: Extents) -> Any:
        if self._by_category[parent] and child < self.count:  # without going through a thousand other branches
            allowed, taken = extents.get(self.column[parent], ALL_CATEGORIES), self._taken[parent][child]
            return (taken - allowed if isinstance(allowed, AllBut) else taken & allowed) or None
        return dict(self.divide(parent, extents)).get(child)

    def ends(self) -> list[int]:
        """For each node of the table, where the walk leaves a row that rests there."""
        highest: list[int | None] = []
        for node, parent in enumerate(self._parent):
            above = highest[parent] if node else None
            highest.append(node if above is None and self.answer[node] is not MIXED else above)
        return [self.count + node if end is None else end for node, end in enumerate(highest)]


def members(allowed: frozenset[int], count: int) -> list[int]:
    return (
        [position for position in range(count) if position not in allowed]
        if isinstance(allowed, AllBut)
        else sorted(allowed)
    )


def overlap(a: Side, b: Side, node_a: int, node_b: int) -> Extents | None:
    """The rows that reach both nodes, or None if no row does."""
    extents: Extents = {}
    return extents if a.narrow_to(node_a, extents) and b.narrow_to(node_b, extents) else None


def disagreements(a: Side, b: Side) -> Iterator[tuple[int, int]]:
    """Each overlapping pair of nodes with different answers. No row reaches two of these pairs."""
    answer_a, answer_b = a.answer, b.answer
    pending: list[tuple[int, int, Extents, bool]] = [(0, 0, {}, True)]
    while pending:
        node_a, node_b, extents, turn_of_a = pending.pop()
        while True:
            is_open_a, is_open_b = answer_a[node_a] is MIXED, answer_b[node_b] is MIXED
            if is_open_a and (turn_of_a or not is_open_b):
                column, turn_of_a = a.column[node_a], False
                (node_a, extent), *others = a.divide(node_a, extents)
                for child, other_extent in reversed(others):
                    pending.append((child, node_b, {**extents, column: other_extent}, False))
            elif is_open_b:
                column, turn_of_a = b.column[node_b], True
                (node_b, extent), *others = b.divide(node_b, extents)
                for child, other_extent in reversed(others):
                    pending.append((node_a, child, {**extents, column: other_extent}, True))
            else:
                break
            extents[column] = extent
        if answer_a[node_a] != answer_b[node_b]:
            yield node_a, node_b
