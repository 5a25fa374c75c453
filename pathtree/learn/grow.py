"""Grow a tree, depth first: stop, score each column, choose, distribute the rows, and go down each branch."""

from __future__ import annotations

from collections.abc import Callable

from ..buffers import Buffers
from ..threads import Team
from . import entry
from .algorithms import Algorithm
from .choice import NodeScorer
from .nodes import Nodes
from .rows import Rows
from .training import Node, TrainingSet

try:
    import cython
except ImportError:
    from .. import native as cython

Progress = Callable[[float], None]

# A subtree goes to a free core if it has enough entries to be worth that, and few enough to copy.
FEWEST_ENTRIES_TO_SHARE = 30_000
MOST_ENTRIES_TO_SHARE = 700_000


def grow(root: Node, algorithm: Algorithm, closed: list[int], depth: int, progress: Progress | None) -> Nodes:
    """The tree below a node that is `depth` tests down, and may not use the `closed` columns."""
    training = root.training
    growers: list[Grower] = []
    rows = root.for_hot_loops(range(len(training.categories)))
    for column in closed:
        rows.close(column)

    def report() -> None:
        team.check()
        if progress:
            progress(min(1.0, sum([grower.settled for grower in growers]) / training.total))

    with Team() as team:
        rows.checkpoint = report
        first = Grower(rows, algorithm, training, depth, team, growers)
        first.run()
        team.wait(report)
    growers.clear()
    return first.with_grafts()


class Grower(Buffers):
    """`settled` is the weight that has reached a leaf."""

    def __init__(
        self, rows: Rows, algorithm: Algorithm, training: TrainingSet, depth: int, team: Team, growers: list
    ) -> None:
        Buffers.__init__(self)
        self.rows, self.nodes, self.settled = rows, Nodes(), 0.0
        self.scorer = NodeScorer(rows, algorithm, training, range(rows.columns), depth)
        self.splitter = self.scorer.splitter
        self.uses_up_categories, self.uses_up_numbers = algorithm.uses_up(True), algorithm.uses_up(False)
        self.branch_of_code = self.ints("branch_of_code", max(training.categories) + 2)
        self.algorithm, self.training, self.depth, self.team, self.growers = algorithm, training, depth, team, growers
        self.grafts: list[tuple[int, Grower]] = []
        self.fewest_to_share, self.most_to_share = FEWEST_ENTRIES_TO_SHARE, MOST_ENTRIES_TO_SHARE
        self.rows.comes_back = False
        growers.append(self)

    def run(self) -> None:
        with cython.nogil:
            self._visit()
            while True:
                if self.rows.go_down():
                    self._visit()
                elif not self.rows.go_up():
                    break
        self.rows, self.scorer, self.splitter = None, None, None  # type: ignore[assignment]  # to free their memory

    def _visit(self) -> int:
        """Make the node at hand a leaf, or give it a test and branches."""
        node, column = self.rows.node[self.rows.depth], -1
        stops = self.scorer.reason_to_stop()
        self.nodes.keep_weights(node, self.rows)
        if not stops:
            self.rows.bring_columns()
            if self._is_worth_sharing() and self._share(node):
                return 0
            column = self.scorer.score()
        if column < 0:
            self.settled += self.rows.total
            return self.rows.spend(self.rows.size[self.rows.depth])
        self.nodes.column[node] = column
        if self.splitter.is_categorical[column]:
            self._branch_by_category(node, column)
        else:
            self._branch_at_cut(node, column)
        if self.uses_up_categories if self.splitter.is_categorical[column] else self.uses_up_numbers:
            self.rows.close_below(column, True)
        return self.rows.distribute()

    def _branch_at_cut(self, node: int, column: int) -> int:
        self.rows.add_branch(0, self.nodes.add(node, 0))
        self.rows.add_branch(1, self.nodes.add(node, 1))
        entries, branch_of, last_below = self.rows.entries, self.rows.branch_of, self.splitter.best[column]
        start, first_above = self.rows.column_start(column), 0
        for position in range(start, start + self.rows.size[self.rows.depth]):
            code = entry.code_of(entries[position])
            branch_of[entry.row_of(entries[position])] = 2 if code > entry.code_of(last_below) else 1 if code else 0
            first_above += code <= entry.code_of(last_below)
        self.nodes.below[node] = entry.row_of(last_below)
        self.nodes.above[node] = entry.row_of(entries[start + first_above])
        return 0

    def _branch_by_category(self, node: int, column: int) -> int:
        self.splitter.recall(column, self.splitter.best[column])
        for value in range(self.splitter.values):
            code, branch = self.splitter.code_of_value(value), value + 1
            if self.splitter.in_two_sets:
                branch = 1 if self.splitter.is_low[value] == self.splitter.is_low[0] else 2
            if branch > self.rows.branches[self.rows.depth]:
                self.rows.add_branch(code - 1, self.nodes.add(node, code - 1))
            else:
                self.nodes.add_category(
                    self.rows.branch_node[self.rows.first_branch[self.rows.depth] + branch], code - 1
                )
            self.branch_of_code[code] = branch
        self.splitter.counts.send_rows(column, self.branch_of_code)
        return 0

    def _is_worth_sharing(self) -> bool:
        """A last branch is kept, or this thread would be left with nothing to do."""
        parent, entries = self.rows.depth - 1, self.rows.size[self.rows.depth] * self.rows.columns
        is_last = parent < 0 or self.rows.visited[parent] == self.rows.branches[parent]
        return not is_last and self.fewest_to_share <= entries <= self.most_to_share

    def _share(self, node: int) -> bool:
        self.shared = node
        return self.team.start(self._helper)

    def _helper(self) -> Callable[[], None]:
        rows, depth = self.rows.detached(), self.depth + self.rows.depth
        rows.checkpoint = self.team.check
        helper = Grower(rows, self.algorithm, self.training, depth, self.team, self.growers)
        self.grafts.append((self.shared, helper))
        return helper.run

    def with_grafts(self) -> Nodes:
        """A helper gets at most half of a node's weight, so this recursion is shallow."""
        for leaf, helper in self.grafts:
            self.nodes.graft(leaf, helper.with_grafts())
        return self.nodes
