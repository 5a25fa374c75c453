"""Time things side by side, and print Markdown tables."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

_SECONDS_TO_SPEND = 2.0
_MOST_ROUNDS = 100


def side_by_side(*contenders: Callable[[], Any], seconds: float = _SECONDS_TO_SPEND) -> tuple[list[float], list[Any]]:
    """Each one's best time and its result. They take turns, for at least two rounds unless one round is long."""
    best, results = [float("inf")] * len(contenders), [None] * len(contenders)
    began = time.perf_counter()
    for rounds in range(1, _MOST_ROUNDS + 1):
        for index, contender in enumerate(contenders):
            start = time.perf_counter()
            results[index] = contender()
            best[index] = min(best[index], time.perf_counter() - start)
        if time.perf_counter() - began > seconds * (10 if rounds < 2 else 1):
            break
    return best, results


def process(*command: Any) -> Callable[[], str]:
    return lambda: subprocess.run([str(word) for word in command], capture_output=True, text=True, check=True).stdout


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}" if seconds * scale < 999.5 else f"{seconds * scale:.0f} {unit}"


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row("---", *["---:"] * (len(columns) - 1))


def row(*cells: Any) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def compared(times: Sequence[float]) -> list[str]:
    """Our time, the peer's, and how many times faster we are."""
    return [duration(times[0]), duration(times[1]), f"**{times[1] / times[0]:.1f}x**"]
