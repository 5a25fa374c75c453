"""The same tree as nested nodes. Nothing here recurses, so depth is no limit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .builder import Step
from .paths import Condition


@dataclass(frozen=True)
class Leaf:
    label: Any
    weights: tuple[float, ...] = ()


@dataclass(frozen=True)
class Fork:
    """An inner node. A fork without branches answers nothing."""

    branches: tuple[tuple[Condition, Fork | Leaf], ...]


def flatten(root: Fork | Leaf) -> Iterator[tuple[list[Step], Leaf, int]]:
    """Each path as its own steps, its leaf, and how many steps it shares with the path before it."""
    trail: list[Step] = []
    shared = 0
    pending: list[tuple[int, Condition | None, Fork | Leaf]] = [(0, None, root)]
    while pending:
        depth, condition, node = pending.pop()
        if condition is not None:
            shared = min(shared, depth - 1)
            trail[depth - 1 :] = [(condition.column, condition.operator, condition.value)]
        if isinstance(node, Leaf):
            yield trail[shared:], node, shared
            shared = depth
        else:
            pending.extend((depth + 1, *branch) for branch in reversed(node.branches))
