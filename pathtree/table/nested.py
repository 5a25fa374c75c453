"""The same tree as nested nodes. Nothing here recurses, so depth is no limit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from .builder import RawCondition
from .paths import Condition


@dataclass(frozen=True)
class Leaf:
    label: Any
    weights: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Fork:
    """An inner node. A fork without branches answers nothing."""

    branches: tuple[tuple[Condition, Fork | Leaf], ...]

    def _outline(self) -> tuple[tuple[int, Condition | None, Leaf | None], ...]:
        return tuple((depth, test, node if isinstance(node, Leaf) else None) for depth, test, node in _walk(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fork) and self._outline() == other._outline()

    def __hash__(self) -> int:
        return hash(self._outline())

    def __repr__(self) -> str:
        below = (f"{test}: {node if isinstance(node, Leaf) else 'Fork(...)'}" for test, node in self.branches)
        return f"Fork({', '.join(below)})"


def _walk(root: Fork | Leaf) -> Iterator[tuple[int, Condition | None, Fork | Leaf]]:
    pending: list[tuple[int, Condition | None, Fork | Leaf]] = [(0, None, root)]
    while pending:
        depth, condition, node = pending.pop()
        if not isinstance(node, Fork | Leaf):
            raise InputError(f"A nested tree is made of Fork and Leaf, not {type(node).__name__}.")
        yield depth, condition, node
        if isinstance(node, Fork):
            if not isinstance(node.branches, tuple | list) or not all(map(_is_branch, node.branches)):
                raise InputError("A Fork's branches are pairs of a Condition and a node.")
            pending.extend((depth + 1, *branch) for branch in reversed(node.branches))


def _is_branch(branch: Any) -> bool:
    return isinstance(branch, tuple | list) and len(branch) == 2 and isinstance(branch[0], Condition)


def flatten(root: Fork | Leaf) -> Iterator[tuple[list[RawCondition], Leaf, int]]:
    """Each path as its own steps, its leaf, and how many steps it shares with the path before it."""
    trail: list[RawCondition] = []
    shared = 0
    for depth, condition, node in _walk(root):
        if condition is not None:
            shared = min(shared, depth - 1)
            trail[depth - 1 :] = [(condition.column, condition.operator, condition.value)]
        if isinstance(node, Leaf):
            yield trail[shared:], node, shared
            shared = depth
