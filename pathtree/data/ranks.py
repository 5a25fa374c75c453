"""Number the distinct values of a column, quickly."""

from __future__ import annotations

import numpy as np

from .columns import Array


def rank(values: Array, ranks: Array) -> int:
    """Fill `ranks`, from 0, and return the number of distinct values, which is also the rank given to NaN."""
    sample = values[:16]
    if len(values) and (sample == np.floor(sample)).all():
        low, high = float(values.min()), float(values.max())
        is_narrow = -(2**52) < low <= high < 2**52 and high - low < len(values)
        if is_narrow and (values.dtype.kind != "f" or (values == np.floor(values)).all()):
            offsets = values.astype(np.intp) - int(low)
            rank_of = (np.bincount(offsets) > 0).cumsum() - 1
            ranks[:] = rank_of.take(offsets)
            return int(rank_of[-1]) + 1
    holes = np.isnan(values)
    known = np.flatnonzero(~holes) if holes.any() else None  # NaN would put argsort on its slow path
    order = values.argsort() if known is None else known.take(values.take(known).argsort())
    in_order = values.take(order)
    ascending = np.zeros(len(order), ranks.dtype)
    ascending[1:] = in_order[1:] != in_order[:-1]
    ascending.cumsum(out=ascending)
    count = int(ascending[-1]) + 1 if len(ascending) else 0
    ranks[:] = count
    ranks[order] = ascending
    return count


def distinct_by_rank(values: Array, ranks: Array, count: int) -> Array:
    """The value that each rank stands for."""
    distinct = np.empty(count + 1, values.dtype)
    distinct[ranks] = values
    return distinct[:-1]
