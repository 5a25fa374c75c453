"""Check that paths form a tree, and store them as one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..data.columns import Column, refuse_repeated_names
from ..errors import InputError
from .paths import Operator
from .tree import LEAF, NO_ANSWER, Tree, arrange

# Class weights are held for every node, so this bounds a table's memory at 800 MB.
MOST_WEIGHTS = 100_000_000

Step = tuple[str, Operator, Any]


class NotATree(InputError):
    """Two paths overlap, or part without testing the same column."""


def refuse_too_many_weights(nodes: int, classes: int) -> None:
    if nodes * classes > MOST_WEIGHTS:
        raise InputError(
            f"A tree of {nodes:,} nodes and {classes:,} classes is past the limit of {MOST_WEIGHTS:,} class weights. "
            "Use fewer classes, or limit the depth."
        )


class TreeBuilder:
    """Add paths in any order, then call `tree`."""

    def __init__(self, columns: Sequence[Column], classes: Sequence[Any]) -> None:
        refuse_repeated_names([column.name for column in columns])
        self._columns = {column.name: (index, column) for index, column in enumerate(columns)}
        self._classes = {label: code for code, label in enumerate(classes)}
        self._children: dict[tuple[int, int], int] = {}
        self._tests: dict[int, tuple[int, float]] = {}
        self._leaves: dict[int, tuple[int, Sequence[float]]] = {}
        self._trail = [0]
        self._categories_on_trail: list[int] = []

    def add(self, steps: Iterable[Step], label: Any, weights: Sequence[float] = (), shared: int = 0) -> None:
        """Add a path that begins with the first `shared` steps of the one added before it."""
        if not 0 <= shared < len(self._trail):
            raise self._error("it shares more conditions than the path before it has")
        del self._trail[shared + 1 :]
        while self._categories_on_trail and self._categories_on_trail[-1] >= shared:
            self._categories_on_trail.pop()
        for step in steps:
            self._descend(step)
        node = self._trail[-1]
        if node in self._tests or node in self._leaves:
            raise self._error("it overlaps an earlier path", NotATree)
        if label not in self._classes:
            raise self._error(f"its label {label!r} is not one of the classes")
        if len(weights) not in (0, len(self._classes)):
            raise self._error(f"it has {len(weights)} weights for {len(self._classes)} classes")
        self._leaves[node] = (self._classes[label], weights)

    def _descend(self, step: Step) -> None:
        node = self._trail[-1]
        test, branch = self._encode(*step)
        if node not in self._tests and step[1] == "=":
            above = (self._tests[self._trail[depth]] for depth in self._categories_on_trail)
            if test in above:
                raise self._error(f"it tests the categorical column {step[0]!r} twice")
        if node in self._leaves or self._tests.setdefault(node, test) != test:
            raise self._error("it parts from an earlier path without testing the same thing", NotATree)
        if step[1] == "=":
            self._categories_on_trail.append(len(self._trail) - 1)
        self._trail.append(self._children.setdefault((node, branch), len(self._children) + 1))

    def _encode(self, name: str, operator: Operator, value: Any) -> tuple[tuple[int, float], int]:
        if name not in self._columns:
            raise self._error(f"there is no column {name!r}")
        index, column = self._columns[name]
        if operator not in (("=",) if column.is_categorical else ("<=", ">")):
            raise self._error(f"the {column.kind} column {name!r} cannot be tested with {operator!r}")
        if column.is_categorical:
            if value not in column.codes:
                raise self._error(f"{value!r} is not a category of {name!r}")
            return (index, 0.0), column.codes[value]
        if not isinstance(value, int | float | np.number) or value != value:
            raise self._error(f"the threshold {value!r} on {name!r} is not a number")
        return (index, float(value)), int(operator == ">")

    def _error(self, reason: str, kind: type[InputError] = InputError) -> InputError:
        return kind(f"Path {len(self._leaves) + 1} does not fit the table: {reason}.")

    def tree(self) -> Tree:
        count = len(self._children) + 1
        refuse_too_many_weights(count, len(self._classes))
        parent, branch = np.array([(-1, 0), *self._children]).T
        column, threshold = np.full(count, LEAF), np.zeros(count)
        label, weights = np.full(count, NO_ANSWER), np.zeros((count, len(self._classes)))
        for node, test in self._tests.items():
            column[node], threshold[node] = test
        for node, (code, leaf_weights) in self._leaves.items():
            label[node] = code
            if len(leaf_weights):
                weights[node] = leaf_weights
        if not ((weights >= 0) & (weights < 1e300)).all():
            raise InputError("Class weights must be finite and not negative.")
        return arrange(parent, branch, column, threshold, label, weights)[0]
