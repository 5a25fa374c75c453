"""Several nodes that are scored together, and the rows in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Array
from .problem import Problem, unsigned

# Array elements per NumPy call: enough for threads to run free, few enough to stay in the cache.
ELEMENTS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Batch:
    """An entry is a row, or the fraction of one, in a node. Entries are grouped by node, `sizes` to each.

    `weights` is None while every entry weighs 1. `used` (nodes x columns) is set for id3 alone.
    """

    nodes: Array
    class_weights: Array
    sizes: Array
    rows: Array
    weights: Array | None
    used: Array | None = None

    @cached_property
    def starts(self) -> Array:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def totals(self) -> Array:
        return self.class_weights.sum(axis=1)

    @cached_property
    def owner(self) -> Array:
        """Each entry's node, counted within this batch."""
        return np.arange(len(self.nodes)).repeat(self.sizes)

    def part(self, first: int, last: int) -> Batch:
        """The nodes from `first` up to `last`."""
        nodes = slice(first, last)
        entries = slice(self.starts[first], self.starts[last - 1] + self.sizes[last - 1])
        weights = None if self.weights is None else self.weights[entries]
        used = None if self.used is None else self.used[nodes]
        return Batch(self.nodes[nodes], self.class_weights[nodes], self.sizes[nodes], self.rows[entries], weights, used)

    def parts(self) -> Iterator[Batch]:
        """Runs of nodes that are small enough to score at once, or single nodes that are not."""
        if len(self.rows) <= ELEMENTS_AT_ONCE:
            yield self
            return
        first, ends = 0, self.starts + self.sizes
        while first < len(self.nodes):
            last = max(first + 1, int(ends.searchsorted(self.starts[first] + ELEMENTS_AT_ONCE, "right")))
            yield self.part(first, last)
            first = last


class Sorter:
    """Sorts a batch's entries by node and then by code, for several columns at once.

    Sorting packed integers anew at each level is as quick as keeping every column in order, and needs no
    memory between levels. The low bits of a key carry the label, or with weights the entry's own position.
    """

    def __init__(self, problem: Problem, batch: Batch, weighted: bool) -> None:
        self._problem, self._batch, self._weighted = problem, batch, weighted
        self.low_bits = (len(batch.rows) - 1).bit_length() if weighted else problem.label_bits
        code_bits = problem.rank_bits
        self.code_mask = (1 << code_bits) - 1
        dtype = unsigned((len(batch.nodes) - 1).bit_length() + code_bits + self.low_bits)
        self._frame = (np.arange(len(batch.nodes), dtype=dtype) << code_bits << self.low_bits).repeat(batch.sizes)
        if weighted:
            self._frame |= np.arange(len(batch.rows), dtype=dtype)

    def sorted_keys(self, slots: slice) -> Array:
        """Columns x entries."""
        keys = self._problem.keys[slots].take(self._batch.rows, axis=1, mode="wrap")
        keys = keys.astype(self._frame.dtype, copy=False)
        if self._weighted:
            keys >>= self._problem.label_bits
            keys <<= self.low_bits
        keys |= self._frame
        keys.sort(axis=1)
        return keys

    def low_part(self, keys: Array, dtype: type) -> Array:
        low: Array = keys.astype(dtype)
        low &= (1 << self.low_bits) - 1
        return low

    def codes(self, keys: Array) -> Array:
        return (keys >> self.low_bits) & self.code_mask
