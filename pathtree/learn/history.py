"""What `learn` did on the way to a tree, for `explain`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..data.columns import Array
from ..table.tree import Tree
from .prune import Decision

if TYPE_CHECKING:
    from .cross_validation import CrossValidation


class NoHistory:
    """Takes no notes. In each, `kept` says which node of the tree before it each node of the new tree is."""

    decisions: list[Decision] | None = None

    def note_growth(self, grown: Callable[[], tuple[Tree, Array]]) -> None: ...

    def note_pruning(self, kept: Array, tests: Array | None, count: int) -> None: ...

    def note_cross_validation(self, validation: CrossValidation, kept: Array) -> None: ...

    def note_limit(self, before: Tree, kept: Array) -> None: ...


class History(NoHistory):
    """Nodes are those of the `grown` tree.

    `behind` has, for each node of the latest tree, the grown node whose test or leaf it is, or -1 for a leaf that
    raising added. `before_limit` is the tree that `max_paths` cut back, with the same for its nodes.
    """

    decisions: list[Decision]
    cross_validation: CrossValidation | None = None
    before_limit: tuple[Tree, Array] | None = None

    def note_growth(self, grown: Callable[[], tuple[Tree, Array]]) -> None:
        (self.grown, self._first_numbers), self.decisions = grown(), []

    def note_pruning(self, kept: Array, tests: Array | None, count: int) -> None:
        number = np.full(count, -1)
        number[self._first_numbers] = np.arange(len(self.grown))
        self.behind = number[kept if tests is None else tests[kept]]
        for index, decision in enumerate(self.decisions):
            heaviest = None if decision.heaviest_test is None else int(number[decision.heaviest_test])
            node, test = int(number[decision.node]), int(number[decision.test])
            self.decisions[index] = decision._replace(node=node, test=test, heaviest_test=heaviest)

    def note_cross_validation(self, validation: CrossValidation, kept: Array) -> None:
        self.cross_validation, self.behind = validation, self.behind[kept]

    def note_limit(self, before: Tree, kept: Array) -> None:
        self.before_limit, self.behind = (before, self.behind), self.behind[kept]
