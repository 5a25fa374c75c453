"""Small pieces of English for messages and reports."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def first_few(texts: Sequence[str], most: int, joiner: str = ", ") -> str:
    return joiner.join(texts if len(texts) <= most else [*texts[:most], "..."])


def listing(items: Iterable[object], most: int = 12) -> str:
    """Quote the first few items for a message."""
    quoted = [repr(item) for item in items]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot break a line or steer a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def amount(weight: float) -> str:
    """A number of rows, which is fractional where values were missing."""
    return f"{weight:.3f}".rstrip("0").rstrip(".")


def share_text(share: float) -> str:
    """Three decimals, and more where those would pass a share off as none or all."""
    decimals = 3
    while 1e-12 < share < 1 - 1e-12 and round(share, decimals) in (0, 1):
        decimals += 1
    return f"{share:.{decimals}f}"


def bits(value: float | None) -> str:
    """Three decimals, and more where those would show a real amount as zero."""
    if value is None:
        return "-"
    if not math.isfinite(value):
        return "NaN" if value != value else "Inf" if value > 0 else "-Inf"
    if abs(value) < 1e-12:
        return "0.000"
    return f"{value:.3f}" if abs(value) >= 0.001 else f"{value:.3g}" if abs(value) < 1e-6 else f"{value:.6f}"
