"""Octave's arithmetic, to the last bit, because the last bit settles ties.

Sums run from left to right (NumPy's are pairwise, and Python's own `sum` compensates), and logarithms come
from `log2` below (`np.log2` varies with the processor).
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from ..data.columns import Array


@lru_cache(1 << 16)
def nearest_log2(number: float) -> float:
    """The float nearest to the true logarithm."""
    from decimal import Context, Decimal

    digits = Context(30)
    return float(digits.divide(Decimal(number).ln(digits), Decimal("0.693147180559945309417232121458")))


# The ports follow Octave on Linux, whose log2 is nearly always the nearest float. Python's on Windows often is not.
log2 = math.log2 if sys.platform == "linux" else nearest_log2


def add_up(terms: Iterable[float]) -> float:
    total = 0.0
    for term in terms:
        total += term
    return total


def entropy(weights: Iterable[float]) -> float:
    """-sum(w .* log2(w)) over the non-zero w. A single share gives -0.0, and that sign matters."""
    return -add_up([weight * log2(weight) for weight in weights if weight])


def divide(numerator: float, denominator: float) -> float:
    """IEEE division, which Python refuses at zero."""
    if denominator:
        return numerator / denominator
    return numerator * math.copysign(math.inf, denominator)


def first_maximum(scores: Sequence[float]) -> int:
    """MATLAB's `max`: NaN is passed over, the earliest of equals wins, and all NaN gives the first."""
    real = [score for score in scores if score == score]
    return scores.index(max(real)) if real else 0


def add_repeatedly(total: float, term: float, times: int) -> float:
    """`total += term`, that many times over, with the same roundings but in logarithmic time.

    Neither is negative. Between two powers of two, every addition after the first moves the total by the
    same amount, so a whole run of them is one exact multiplication.
    """
    while times and term:
        before, total = total, total + term
        times -= 1
        exponent = math.frexp(total)[1]
        if times > 8 and before and math.frexp(before)[1] == exponent:
            step = (total + term) - total
            if not step:
                break
            run = max(0, min(times, int((math.ldexp(1, exponent) - total) / step) - 2))
            total += run * step
            times -= run
    return total


def counts_by_value(values: Array, classes: Array) -> dict[float, dict[int, int]]:
    """Rows by value and then by class code, both ascending, without the zeros."""
    order = np.lexsort((classes, values))
    values, classes = values[order], classes[order]
    starts = [0, *(np.flatnonzero((values[1:] != values[:-1]) | (classes[1:] != classes[:-1])) + 1).tolist()]
    counts: dict[float, dict[int, int]] = {}
    for value, code, start, end in zip(
        values[starts].tolist(), classes[starts].tolist(), starts, [*starts[1:], len(values)]
    ):
        counts.setdefault(value, {})[code] = end - start
    return counts


def rows_by_value(values: Array, rows: Array) -> list[tuple[float, Array]]:
    """Each distinct value, ascending, with its rows in their first order."""
    order = np.argsort(values, kind="stable")
    values, rows = values[order], rows[order]
    starts = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist()]
    ends = [*starts[1:], len(rows)]
    return [(value, rows[start:end]) for value, start, end in zip(values[starts].tolist(), starts, ends)]


def x_log_x_up_to(most: int) -> Array:
    """x log2 x for each count from 0, for rough scores only."""
    counts = np.arange(most + 1.0)
    return counts * np.log2(np.maximum(counts, 1))
