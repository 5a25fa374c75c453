"""Grow a tree, depth first: stop, score each column, choose, distribute the rows, and go down each branch."""

from __future__ import annotations

from collections.abc import Callable

from ..buffers import Buffers
from ..threads import Team
from . import entry
from .algorithms import Algorithm
from .choice import NodeScorer
from .growing_tree import GrowingTree
from .training import Node, TrainingSet
from .walk import Walk

try:
    import cython
except ImportError:
    from .. import native as cython

Progress = Callable[[float], None]

# A subtree goes to a free core if it has enough entries to be worth that. They are copied, so on data that
# already takes a lot of memory only small subtrees go.
FEWEST_ENTRIES_TO_HAND_OFF = 30_000
_MANY_ENTRIES, _MOST_TO_HAND_OFF_FROM_MANY = 8_000_000, 700_000


def grow(root: Node, algorithm: Algorithm, closed: list[int], depth: int, progress: Progress | None) -> GrowingTree:
    """The tree below a node that is `depth` tests down, and may not use the `closed` columns."""
    training = root.training
    growers: list[Grower] = []
    walk = root.begin_walk(range(len(training.categories)))
    for column in closed:
        walk.close(column)

    def report() -> None:
        team.check()
        if progress:
            progress(min(1.0, sum([grower.settled for grower in growers]) / training.total))

    with Team() as team:
        walk.checkpoint = report
        first = Grower(walk, algorithm, training, depth, team, growers)
        first.run()
        team.wait(report)
    growers.clear()
    return first.with_grafts()


class Grower(Buffers):
    """`settled` is the weight that has reached a leaf."""

    def __init__(
        self, walk: Walk, algorithm: Algorithm, training: TrainingSet, depth: int, team: Team, growers: list
    ) -> None:
        Buffers.__init__(self)
        self.walk, self.tree, self.settled = walk, GrowingTree(), 0.0
        self.scorer = NodeScorer(walk, algorithm, training, range(walk.columns), depth)
        self.splitter = self.scorer.splitter
        self.uses_up_categories, self.uses_up_numbers = algorithm.uses_up(True), algorithm.uses_up(False)
        self.branch_of_code = self.ints("branch_of_code", max(training.categories) + 2)
        self.algorithm, self.training, self.depth, self.team, self.growers = algorithm, training, depth, team, growers
        self.grafts: list[tuple[int, Grower]] = []
        is_large = len(training.data) * walk.columns > _MANY_ENTRIES
        self.fewest_to_hand_off = FEWEST_ENTRIES_TO_HAND_OFF
        self.most_to_hand_off = _MOST_TO_HAND_OFF_FROM_MANY if is_large else _MANY_ENTRIES
        self.walk.comes_back = False
        growers.append(self)

    def run(self) -> None:
        with cython.nogil:
            self._visit()
            while True:
                if self.walk.go_down():
                    self._visit()
                elif not self.walk.go_up():
                    break
        self.walk, self.scorer, self.splitter = None, None, None  # type: ignore[assignment]  # to free their memory

    def _visit(self) -> int:
        """Make the node at hand a leaf, or give it a test and branches."""
        node, column = self.walk.node[self.walk.depth], -1
        stops = self.scorer.reason_to_stop()
        self.tree.keep_weights(node, self.walk)
        if not stops:
            self.walk.bring_columns()
            if self._is_worth_handing_off() and self._hand_off(node):
                return 0
            column = self.scorer.score()
        if column < 0:
            self.settled += self.walk.total
            return self.walk.spend(self.walk.size[self.walk.depth])
        self.tree.column[node] = column
        if self.splitter.is_categorical[column]:
            self._branch_by_category(node, column)
            self.walk.close_below(column, self.uses_up_categories)
        else:
            self._branch_at_cut(node, column)
            self.walk.close_below(column, self.uses_up_numbers)
        return self.walk.distribute()

    def _branch_at_cut(self, node: int, column: int) -> int:
        low = self.walk.add_branch(0, self.tree.add(node, 0))
        high = self.walk.add_branch(1, self.tree.add(node, 1))
        entries, branch_of, last_below = self.walk.entries, self.walk.branch_of, self.splitter.best[column]
        start, first_above = self.walk.column_start(column), 0
        for position in range(start, start + self.walk.size[self.walk.depth]):
            code = entry.code_of(entries[position])
            branch_of[entry.row_of(entries[position])] = (
                high if code > entry.code_of(last_below) else low if code else 0
            )
            first_above += code <= entry.code_of(last_below)
        self.tree.below[node] = entry.row_of(last_below)
        self.tree.above[node] = entry.row_of(entries[start + first_above])
        return 0

    def _branch_by_category(self, node: int, column: int) -> int:
        self.splitter.recall(column, self.splitter.best[column])
        for value in range(self.splitter.values):
            code, branch = self.splitter.code_of_value(value), value + 1
            if self.splitter.in_two_sets:
                branch = 1 if self.splitter.is_low[value] == self.splitter.is_low[0] else 2
            if branch > self.walk.branches[self.walk.depth]:
                self.walk.add_branch(code - 1, self.tree.add(node, code - 1))
            else:
                self.tree.add_category(
                    self.walk.branch_node[self.walk.first_branch[self.walk.depth] + branch], code - 1
                )
            self.branch_of_code[code] = branch
        self.splitter.counts.send_rows(column, self.branch_of_code)
        return 0

    def _is_worth_handing_off(self) -> bool:
        """A last branch is kept, or this thread would be left with nothing to do."""
        parent, entries = self.walk.depth - 1, self.walk.size[self.walk.depth] * self.walk.columns
        is_last = parent < 0 or self.walk.visited[parent] == self.walk.branches[parent]
        return not is_last and self.fewest_to_hand_off <= entries <= self.most_to_hand_off

    def _hand_off(self, node: int) -> bool:
        self.handed_off = node
        return self.team.start(self._helper)

    def _helper(self) -> Callable[[], None]:
        walk, depth = self.walk.detached(), self.depth + self.walk.depth
        walk.checkpoint = self.team.check
        helper = Grower(walk, self.algorithm, self.training, depth, self.team, self.growers)
        self.grafts.append((self.handed_off, helper))
        return helper.run

    def with_grafts(self) -> GrowingTree:
        """A helper gets at most half of a node's weight, so this recursion is shallow."""
        for leaf, helper in self.grafts:
            self.tree.graft(leaf, helper.with_grafts())
        return self.tree
