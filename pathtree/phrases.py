"""Small pieces of English for messages and reports."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def first_few(texts: Sequence[str], most: int, joiner: str = ", ") -> str:
    return joiner.join(texts if len(texts) <= most else [*texts[:most], "..."])


def listing(items: Iterable[object], most: int = 12) -> str:
    """Quote the first few items for a message."""
    quoted = [repr(item) for item in items]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more
