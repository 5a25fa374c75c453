"""Walk two trees together, visiting only the pairs of nodes whose boxes overlap."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..data.columns import meaning
from ..table.tree import LEAF, NO_ANSWER
from .alignment import Alignment

MIXED = object()
# For a numeric column, (above, at most]; NaN is "no lower bound", since minus infinity is itself a value.
ALL_NUMBERS = (math.nan, math.inf)
# A box maps shared columns to an interval, a set of category positions, or an AllBut.
Box = dict[int, Any]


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
        self.threshold: list[float] = tree.threshold.tolist()
        self._own_column = [table.columns[index] if index != LEAF else None for index in tree.column.tolist()]
        self.children: list[dict[int, int]] = [{} for _ in range(self.count)]
        for child, (parent, branch) in enumerate(zip(tree.parent[1:].tolist(), tree.branch[1:].tolist()), 1):
            self.children[parent][branch] = child
        # For each categorical column: the table's own code, or number, for each shared category; and the way back.
        self._own_values: dict[int, list[Any]] = {}
        self._shared_positions: dict[int, dict[int, list[int]]] = {}
        for index in table.predictor.tested:
            own, shared = table.columns[index], self._shared[places[index]]
            if shared.is_categorical:
                values = [*map(own.code_of if own.is_categorical else meaning, shared.categories)]
                self._own_values[places[index]] = values
                positions = self._shared_positions.setdefault(places[index], {})
                for position, value in enumerate(values):
                    positions.setdefault(value, []).append(position)
        self.intervals = [
            (children.get(0, self.count + node), children.get(1, self.count + node))
            if column != LEAF and not self._shared[column].is_categorical
            else None
            for node, (column, children) in enumerate(zip(self.column, self.children))
        ]
        self.labels = [
            None if code == NO_ANSWER else table.classes[code] for code in table.predictor.node_label.tolist()
        ] * 2
        keys = {label: alignment.answer_key(label) for label in set(self.labels)}
        self.answer = [keys[label] for label in self.labels]
        for node in reversed(range(self.count)):
            if self.column[node] != LEAF:
                below = list(self.children[node].values())
                if self._can_stop(node):
                    below.append(self.count + node)
                answers = {self.answer[child] for child in below}
                self.answer[node] = answers.pop() if len(answers) == 1 else MIXED
                self.labels[node] = self.labels[below[0]]

    def _can_stop(self, node: int) -> bool:
        own = self._own_column[node]
        branches = len(self._shared[self.column[node]].categories) if own and own.is_categorical else 2
        return len(self.children[node]) < branches

    def divide(self, node: int, box: Box) -> list[tuple[int, Any]]:
        """The children that part of the box reaches, each with that part's extent in the node's column."""
        column, threshold, sides = self.column[node], self.threshold[node], self.intervals[node]
        if sides is not None:
            above, at_most = extent = box.get(column, ALL_NUMBERS)
            if at_most <= threshold or above >= threshold:
                return [(sides[above >= threshold], extent)]
            return [(sides[0], (above, threshold)), (sides[1], (threshold, at_most))]
        allowed, own = box.get(column, ALL_CATEGORIES), self._own_column[node]
        values, children, stop = self._own_values[column], self.children[node], self.count + node
        by_category = own is not None and own.is_categorical
        if by_category and isinstance(allowed, AllBut):
            positions = self._shared_positions[column]
            parts = [(child, frozenset(positions.get(code, ())) - allowed) for code, child in children.items()]
            rest = AllBut(allowed.union(*(part for _, part in parts)))
            reached = [(child, part) for child, part in parts if part]
            return [*reached, (stop, rest)] if len(rest) < len(values) else reached
        groups: dict[int, set[int]] = {}
        for position in members(allowed, len(values)):
            branch = values[position] if by_category else values[position] > threshold
            groups.setdefault(children.get(branch, stop), set()).add(position)
        return [(child, frozenset(group)) for child, group in groups.items()]

    def narrow_to(self, node: int, box: Box) -> None:
        """Cut the box down to the rows that reach a node."""
        tree = self.table.tree
        line = [node] if node >= self.count else []
        line += tree.lineage(node % self.count)
        for child in reversed(line):
            parent = child - self.count if child >= self.count else int(tree.parent[child])
            box[self.column[parent]] = dict(self.divide(parent, box))[child]

    def ends(self) -> list[int]:
        """For each node of the table, where the walk leaves a row that rests there."""
        highest: list[int | None] = []
        for node, parent in enumerate(self.table.tree.parent.tolist()):
            above = highest[parent] if node else None
            highest.append(node if above is None and self.answer[node] is not MIXED else above)
        return [self.count + node if end is None else end for node, end in enumerate(highest)]


def members(allowed: frozenset[int], count: int) -> list[int]:
    return (
        [position for position in range(count) if position not in allowed]
        if isinstance(allowed, AllBut)
        else sorted(allowed)
    )


def disagreements(a: Side, b: Side) -> Iterator[tuple[int, int]]:
    """Each overlapping pair of nodes with different answers. Their boxes are disjoint, and none is built here."""
    answer_a, answer_b = a.answer, b.answer
    pending: list[tuple[int, int, Box, bool]] = [(0, 0, {}, True)]
    while pending:
        node_a, node_b, box, turn_of_a = pending.pop()
        while True:
            is_open_a, is_open_b = answer_a[node_a] is MIXED, answer_b[node_b] is MIXED
            if is_open_a and (turn_of_a or not is_open_b):
                column, turn_of_a = a.column[node_a], False
                (node_a, extent), *others = a.divide(node_a, box)
                for child, other_extent in reversed(others):
                    pending.append((child, node_b, {**box, column: other_extent}, False))
            elif is_open_b:
                column, turn_of_a = b.column[node_b], True
                (node_b, extent), *others = b.divide(node_b, box)
                for child, other_extent in reversed(others):
                    pending.append((node_a, child, {**box, column: other_extent}, True))
            else:
                break
            box[column] = extent
        if answer_a[node_a] != answer_b[node_b]:
            yield node_a, node_b
