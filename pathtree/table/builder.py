"""Check that paths form a tree, and store them as one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from ..data.columns import Column, refuse_repeated_names
from ..errors import InputError
from .paths import Operator
from .tree import LEAF, NO_ANSWER, Tree, arrange

# Class weights are held for every node, so this bounds a table's memory at 800 MB.
MOST_WEIGHTS = 100_000_000

# A condition as (column, operator, value).
RawCondition = tuple[str, Operator, Any]
# A node's column, its threshold, and whether that is strict.
_Test = tuple[int, float, bool]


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
        self._children: dict[tuple[int, tuple[int, ...]], int] = {}
        self._codes_taken: set[tuple[int, int]] = set()
        self._tests: dict[int, _Test] = {}
        self._leaves: dict[int, tuple[int, Sequence[float]]] = {}
        self._trail = [0]

    def add(self, steps: Iterable[RawCondition], label: Any, weights: Sequence[float] = (), shared: int = 0) -> None:
        """Add a path that begins with the first `shared` steps of the one added before it."""
        if not 0 <= shared < len(self._trail):
            raise self._error("it shares more conditions than the path before it has")
        del self._trail[shared + 1 :]
        for step in steps:
            self._descend(step)
        node = self._trail[-1]
        if node in self._tests or node in self._leaves:
            raise self._error("it overlaps an earlier path", NotATree)
        if not isinstance(label, Hashable) or label not in self._classes:
            raise self._error(f"its label {label!r} is not one of the classes")
        if len(weights) not in (0, len(self._classes)):
            raise self._error(f"it has {len(weights)} weights for {len(self._classes)} classes")
        self._leaves[node] = (self._classes[label], weights)

    def _descend(self, step: RawCondition) -> None:
        node = self._trail[-1]
        test, codes = self._encode(*step)
        if node in self._leaves or self._tests.setdefault(node, test) != test:
            raise self._error("it parts from an earlier path without testing the same thing", NotATree)
        if (node, codes) not in self._children:
            taken = [(node, code) for code in codes]
            if not self._codes_taken.isdisjoint(taken):
                raise self._error(f"its branch on {step[0]!r} overlaps that of an earlier path", NotATree)
            self._codes_taken.update(taken)
            self._children[node, codes] = len(self._children) + 1
        self._trail.append(self._children[node, codes])

    def _encode(self, name: str, operator: Operator, value: Any) -> tuple[_Test, tuple[int, ...]]:
        if name not in self._columns:
            raise self._error(f"there is no column {name!r}")
        index, column = self._columns[name]
        if operator not in (("=", "in") if column.is_categorical else ("<=", ">", "<", ">=")):
            raise self._error(f"the {column.kind} column {name!r} cannot be tested with {operator!r}")
        if column.is_categorical:
            if operator == "in" and not (isinstance(value, tuple | list | set | frozenset) and value):
                raise self._error(f"'in' takes some categories of {name!r}, not {value!r}")
            categories = value if operator == "in" else (value,)
            for category in categories:
                if not isinstance(category, Hashable) or category not in column.codes:
                    raise self._error(f"{category!r} is not a category of {name!r}")
            return (index, 0.0, False), tuple(sorted({column.codes[category] for category in categories}))
        strict = operator in ("<", ">=")
        if not isinstance(value, int | float | np.number) or value != value or strict and value == -np.inf:
            raise self._error(f"the threshold {value!r} on {name!r} is not a number that can divide values")
        return (index, float(value), strict), (int(operator[0] == ">"),)

    def _error(self, reason: str, kind: type[InputError] = InputError) -> InputError:
        return kind(f"Path {len(self._leaves) + 1} does not fit the table: {reason}.")

    def tree(self) -> Tree:
        count = len(self._children) + 1
        refuse_too_many_weights(count, len(self._classes))
        parent, branch = np.array([(-1, 0), *((above, codes[0]) for above, codes in self._children)]).T
        also = [(node, code) for (_, codes), node in self._children.items() for code in codes[1:]]
        column, threshold, strict = np.full(count, LEAF), np.zeros(count), np.zeros(count, bool)
        label, weights = np.full(count, NO_ANSWER), np.zeros((count, len(self._classes)))
        for node, test in self._tests.items():
            column[node], threshold[node], strict[node] = test
        for node, (code, leaf_weights) in self._leaves.items():
            label[node] = code
            if len(leaf_weights):
                weights[node] = leaf_weights
        if not ((weights >= 0) & (weights < 1e300)).all():
            raise InputError("Class weights must be finite and not negative.")
        return arrange(parent, branch, column, threshold, label, weights, strict, also)[0]
