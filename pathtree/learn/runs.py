"""Array helpers of the level-wise grower."""

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON


def pick(scores: Array) -> Array:
    """Along the last axis, the first score within epsilon of the largest."""
    return (scores.max(axis=-1, keepdims=True) - scores < EPSILON).argmax(axis=-1)


def places_of(flags: Array) -> Array:
    """`np.flatnonzero`, without the wrappers that cost more than the work on a small array."""
    return flags.ravel().nonzero()[0]


def ranges(starts: Array, lengths: Array) -> Array:
    """The runs `start, start + 1, ...` of the given lengths, joined."""
    ends = lengths.cumsum()
    return (starts - ends + lengths).repeat(lengths) + np.arange(ends[-1] if len(ends) else 0)


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    is_start = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_start[1:])
    return places_of(is_start)


def run_lengths(starts: Array, end: int) -> Array:
    return np.concatenate((starts[1:], [end])) - starts
