"""C4.5's two ways to simplify a tree. Rule 7: collapse. Rule 8: prune by estimated errors, raising subtrees."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

from .. import native
from ..buffers import Buffers
from ..data.columns import Array
from ..table.constants import EPSILON, LEAF
from . import entry
from .growing_tree import GrowingTree
from .training import Node

try:
    import cython
except ImportError:
    from .. import native as cython

NONE = -1
# The simpler of two forms is taken unless the other is better by more than this many errors.
PRUNING_ALLOWANCE = 0.1
ALLOWANCE = PRUNING_ALLOWANCE  # the same in C, which Python cannot see
COLLAPSE, MAKE_LEAF, RAISE, KEEP = range(4)
ACTIONS = ("collapse", "leaf", "raise", "keep")


class Decision(NamedTuple):
    """About the test that was grown at `test` and now stands at `node`, where `label` is the majority."""

    node: int
    test: int
    action: str
    label: int
    as_leaf: float
    as_subtree: float
    as_heaviest_branch: float | None = None
    heaviest_test: int | None = None


def collapse(tree: GrowingTree, decisions: list[Decision] | None) -> None:
    """Rule 7: from the root down, a node becomes a leaf if its leaves make as many training errors as it does."""
    below, is_gone = tree.floats("errors_below", tree.count), tree.ints("is_gone", tree.count)
    for node in range(tree.count - 1, 0, -1):
        below[tree.parent[node]] += tree.errors[node] if tree.column[node] == LEAF else below[node]
    for node in range(tree.count):
        is_gone[node] = node > 0 and tree.column[tree.parent[node]] == LEAF
        if tree.column[node] != LEAF and (is_gone[node] or below[node] >= tree.errors[node] - 0.001):
            tree.column[node] = LEAF
            if decisions is not None and not is_gone[node]:
                label = tree.majority(node)
                decisions.append(Decision(node, node, ACTIONS[COLLAPSE], label, tree.errors[node], below[node]))


@lru_cache
def _upper_quantile(tail: float) -> float:
    """The z above which the standard normal has this tail. Bisection spares each command importing `statistics`."""
    low, high = 0.0, 40.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if math.erfc(middle / math.sqrt(2)) / 2 > tail else (low, middle)
    return low


class Pruner(Buffers):
    """Rule 8. `cost` is a subtree's estimated errors, and `test` the grown node whose test a node now has."""

    def __init__(
        self, root: Node, tree: GrowingTree, thresholds: Array, confidence: float, decisions: list | None
    ) -> None:
        Buffers.__init__(self)
        self.tree, self.walk = tree, root.begin_walk([])
        self.decisions, self.is_logged = decisions, decisions is not None
        self.confidence, self.z = confidence, _upper_quantile(confidence)
        columns, tested = root.training.categories, tree.tested()
        self.room = 0
        self._make_room(tree.count)
        self.array("threshold")[:] = thresholds
        for node in range(self.tree.count - 1, 0, -1):
            self._link(node)
        self.owned["values"], self.width = root.matrix(tested).ravel(), len(tested)
        self.values, self.place = native.floats(self.owned["values"]), self.ints("place", len(columns))
        self.codes = self.ints_from("codes", columns)
        for place, column in enumerate(tested):
            self.place[column] = place
        most_codes = max([2] + [columns[column] for column in tested])
        self.branch_of_code = self.ints("branch_of_code", most_codes)

    def _make_room(self, count: int) -> int:
        self.first_child, self.next_sibling = self.ints("first_child", count), self.ints("next_sibling", count)
        self.test, self.threshold = self.ints("test", count), self.floats("threshold", count)
        self.cost, self.has_missing = self.floats("cost", count), self.ints("has_missing", count)
        self.pruned_size, self.pruned_weight = self.ints("pruned_size", count), self.floats("pruned_weight", count)
        for node in range(self.room, count):
            self.first_child[node], self.test[node] = NONE, node
        self.room = count
        return 0

    def _link(self, node: int) -> None:
        self.next_sibling[node] = self.first_child[self.tree.parent[node]]
        self.first_child[self.tree.parent[node]] = node

    def run(self) -> tuple[Array, Array]:
        """Prune each node after its children. Returns each node's threshold and `test`."""
        with cython.nogil:
            self._arrive()
            while True:
                if self.walk.go_down():
                    self._arrive()
                    continue
                action = self._judge() if self.walk.branches[self.walk.depth] else KEEP
                if action == RAISE:
                    self._arrive()  # to prune the raised subtree again
                elif not self.walk.go_up():
                    break
        return self.array("threshold")[: self.tree.count], self.array("test")[: self.tree.count]

    def _arrive(self) -> int:
        """Weigh the node at hand and distribute its rows, unless it was pruned with these very rows before."""
        depth = self.walk.depth
        node, size = self.walk.node[depth], self.walk.size[depth]
        self.walk.weigh()
        if self.pruned_size[node] == size and self.pruned_weight[node] == self.walk.total:
            return 0
        self.pruned_size[node], self.pruned_weight[node] = size, self.walk.total
        self.tree.keep_weights(node, self.walk)
        self.cost[node] = self._estimated_errors(self.walk.total, self.walk.errors)
        if self.tree.column[node] == LEAF:
            return 0
        self.has_missing[node] = self._distribute(node)
        first = self.walk.first_branch[depth]
        for branch in range(first + 1, first + 1 + self.walk.branches[depth]):
            if self.walk.branch_node[branch] == NONE:  # a raised test meets a category that it had not seen
                self.walk.branch_node[branch] = self.tree.add(node, self.walk.branch_code[branch])
                if self.tree.count > self.room:
                    self._make_room(2 * self.tree.count)
                self._link(self.walk.branch_node[branch])
            self.tree.parent[self.walk.branch_node[branch]] = node if self.walk.branch_size[branch] else NONE
        return 0

    def _distribute(self, node: int) -> bool:
        """Distribute the rows at hand by this node's test, and say whether any has a missing value."""
        depth, column, threshold = self.walk.depth, self.tree.column[node], self.threshold[node]
        child, start = self.first_child[node], self.walk.start[depth]
        self.walk.clear_branches()
        while child != NONE:
            self.branch_of_code[self.tree.branch[child]] = self.walk.add_branch(self.tree.branch[child], child)
            child = self.next_sibling[child]
        entries, values, place, width = self.walk.entries, self.values, self.place[column], self.width
        branch_of, codes = self.walk.branch_of, self.codes[column]
        for position in range(start, start + self.walk.size[depth]):
            row = entry.row_of(entries[position])
            value = values[row * width + place]
            if codes < 0:
                branch_of[row] = (value == value) + (value > threshold)  # 0 for NaN, 1 for low, 2 for high
            elif not 0 <= value < codes:
                branch_of[row] = 0
            else:
                code = native.as_int(value)
                if not self.branch_of_code[code]:
                    self.branch_of_code[code] = self.walk.add_branch(code, NONE)
                branch_of[row] = self.branch_of_code[code]
        first = self.walk.first_branch[depth]
        for branch in range(first + 1, first + 1 + self.walk.branches[depth]):
            self.branch_of_code[self.walk.branch_code[branch]] = 0
        self.walk.distribute()
        return self.walk.branch_size[first] > 0

    def _judge(self) -> int:
        """Price the node as a leaf, as it is, and as its heaviest branch, and take the simplest that is good enough."""
        depth = self.walk.depth
        node, first = self.walk.node[depth], self.walk.first_branch[depth]
        as_leaf, as_subtree, heaviest = self.cost[node], 0.0, self.walk.heaviest[depth]
        if heaviest == first:  # no row here has a value for its test
            self.tree.column[node] = LEAF
            return MAKE_LEAF
        for branch in range(first + 1, first + 1 + self.walk.branches[depth]):
            as_subtree += self.cost[self.walk.branch_node[branch]] if self.walk.branch_size[branch] else 0.0
        child = self.walk.branch_node[heaviest]
        as_branch = as_leaf if self.tree.column[child] == LEAF else self._cost_if_raised(node, heaviest)
        action = KEEP
        if as_leaf - (min(as_subtree, as_branch) + ALLOWANCE) < EPSILON:
            action = MAKE_LEAF
        elif as_branch - (as_subtree + ALLOWANCE) < EPSILON:
            action = RAISE
        if self.is_logged:
            self._log(node, child, action, as_leaf, as_subtree, as_branch)
        if action == KEEP:
            self.cost[node] = as_subtree
        elif action == MAKE_LEAF:
            self.tree.column[node] = LEAF
        else:
            self._raise(child, node)
        return action

    def _raise(self, child: int, node: int) -> None:
        sibling = self.first_child[node]
        while sibling != NONE:
            self.tree.parent[sibling], sibling = NONE, self.next_sibling[sibling]
        self.tree.column[node], self.threshold[node] = self.tree.column[child], self.threshold[child]
        self.first_child[node], self.test[node], self.pruned_size[node] = self.first_child[child], self.test[child], 0

    def _cost_if_raised(self, node: int, heaviest: int) -> float:
        """The estimated errors of the heaviest branch's subtree, with all of the node's rows sent down it.

        Its own rows are there already, so sending the others is enough, unless a missing value makes shares change.
        """
        depth, child, cost = self.walk.depth, self.walk.branch_node[heaviest], -1.0
        size = self.walk.size[depth]
        if not self.has_missing[node]:
            self.walk.size[depth] = self.walk.branch_start[heaviest]  # the lighter branches come first
            cost = self._send_down(child, True)
            self.walk.depth, self.walk.size[depth] = depth, size
        return cost if cost >= 0 else self._send_down(child, False)

    def _send_down(self, top: int, adds_to_its_rows: bool) -> float:
        """The subtree's cost with the rows at hand, perhaps added to its own; -1 if those cannot be added."""
        depth, node, cost = self.walk.depth, top, self.cost[top] if adds_to_its_rows else 0.0
        while True:
            if node != NONE and self.tree.column[node] != LEAF:
                if (self._distribute(node) or self.has_missing[node]) and adds_to_its_rows:
                    return -1.0
            else:
                self.walk.weigh()
                if adds_to_its_rows and node != NONE:
                    cost -= self.cost[node]
                    for index in range(self.tree.first_weight[node], self.tree.end_weight[node]):
                        self.walk.add_weight(self.tree.label[index], self.tree.weight[index])
                cost += self._estimated_errors(self.walk.total, self.walk.errors)
            while not self.walk.go_down():
                if self.walk.depth == depth:
                    return cost
                self.walk.go_up()
            node = self.walk.node[self.walk.depth]

    def _estimated_errors(self, weight: float, errors: float) -> float:
        """The upper confidence limit of a leaf's errors. Below one error, it lies between those of none and one."""
        if errors >= 1:
            return errors + self._excess(weight, errors)
        without_errors = weight * (1 - math.pow(self.confidence, 1 / weight))
        return errors + without_errors + errors * (self._excess(weight, 1.0) - without_errors)

    def _excess(self, weight: float, errors: float) -> float:
        """What Wilson's upper bound, with a continuity correction of half a row, adds to the errors."""
        if errors + 0.5 >= weight:
            return max(weight - errors, 0.0)
        rate, z = (errors + 0.5) / weight, self.z
        spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
        return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors

    def _log(self, node: int, child: int, action: int, as_leaf: float, as_subtree: float, as_branch: float) -> int:
        facts = self.tree.majority(node), as_leaf, as_subtree, as_branch, self.test[child]
        self.decisions.append(Decision(node, self.test[node], ACTIONS[action], *facts))  # type: ignore[union-attr]
        return 0
