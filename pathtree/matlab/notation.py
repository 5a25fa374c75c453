"""Results written as a MATLAB user would type them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..data.columns import value_text


def vector_text(values: Iterable[float]) -> str:
    return f"[{' '.join(value_text(float(value)) for value in values)}]"


def path_text(path: Iterable[tuple[int, float]]) -> str:
    return " ".join(f"({f},{value_text(v)})" for f, v in path)


def tree_text(tree: Any) -> str:
    """Nested lists as a cell array."""
    parts, pending = [], [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += ["}", *[part for child in reversed(item) for part in (child, ", ")][:-1], "{"]
        else:
            parts.append(value_text(item))
    return "".join(parts)
