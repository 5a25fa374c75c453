"""Score every cut of numeric columns, at a cost that does not depend on the number of classes.

With split(L) = phi(K) - phi(L) - phi(K - L), the information in a cut is split() of all the weight less the sum
of split() within each class. Moving the cut past one entry changes only the term of that entry's class, so
the sum is a running total of such changes. Running totals are kept in fixed point, scaled for each node:
they are then exact, cannot leak from a large node into a small one, and NumPy adds them ten times faster.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON
from .batch import Batch, Sorter
from .measures import TIE, gain_ratio, least_on_a_side, phi, split_of_holes
from .problem import Problem, unsigned
from .runs import places_of
from .settings import Settings

_FIXED_POINT_BITS = 54
# Lifts every real cut above the zero that marks "no cut"; information can dip below zero, since phi is cut off.
_LIFT = 1 << 61
_FEW_CLASSES = 4


class Terms(NamedTuple):
    """What a cut after each entry would give, apart from where the classes lie."""

    known: Array  # by node: the weight whose value is known
    split: Array  # by entry, in fixed point
    admissible: Array  # by entry
    changes: Array  # by entry in class order, in fixed point


@dataclass(frozen=True, eq=False)
class Cuts:
    """Every cut of some columns: arrays of columns x entries, in sorted order."""

    keys: Array
    is_cut: Array
    information: Array
    terms: Terms


class CutScorer:
    def __init__(self, problem: Problem, batch: Batch, settings: Settings, weighted: bool) -> None:
        self._problem, self._batch, self._settings = problem, batch, settings
        self.sorter = Sorter(problem, batch, weighted)
        self.unit = np.ldexp(1.0, np.frexp(batch.totals)[1] - _FIXED_POINT_BITS)
        self._labels = problem.labels.take(batch.rows)
        entries = (
            batch.class_weights
            if batch.weights is None
            else problem.class_weights(batch.owner, len(batch.nodes), batch.rows, None)
        )
        # In class order the entries fall into groups, one for each class and node.
        group_sizes = entries.T.astype(np.intp)
        self._group_sizes = group_sizes[group_sizes > 0]
        self._group_unit = self.unit[group_sizes.nonzero()[1]].repeat(self._group_sizes)
        self._entry_unit = self.unit.repeat(batch.sizes)
        self._fixed = ((1 if batch.weights is None else batch.weights) / self._entry_unit).astype(np.int64)
        np.maximum(self._fixed, 1, out=self._fixed)
        # Without weights or holes the terms are the same for every column.
        self._shared_terms = (
            None if weighted else self._terms(self._fixed[None], (1 / self._group_unit).astype(np.int64)[None])
        )

    def cuts(self, slots: slice) -> Cuts:
        keys = self.sorter.sorted_keys(slots)
        codes = keys >> self.sorter.low_bits
        terms = self._shared_terms
        if terms is None:
            entries = self.sorter.low_part(keys, np.intp)
            order = self._class_order(self._labels.take(entries, mode="wrap"))
            fixed = self._fixed.take(entries, mode="wrap")
            columns = self._problem.column_in_slot[slots]
            if self._problem.has_holes[columns].any():
                fixed *= (codes & self.sorter.code_mask) != self._problem.sizes[columns, None].astype(codes.dtype)
            terms = self._terms(fixed, fixed.take(order, mode="wrap"))
        else:
            order = self._class_order(self.sorter.low_part(keys, self._labels.dtype.type))
        information: Array = np.empty(keys.size, np.int64)
        information[order] = terms.changes
        information = information.cumsum(out=information).reshape(keys.shape)
        np.subtract(terms.split, information, out=information)
        is_cut = np.empty(keys.shape, bool)
        np.not_equal(codes.ravel()[:-1], codes.ravel()[1:], out=is_cut.ravel()[:-1])
        is_cut &= terms.admissible
        return Cuts(keys, is_cut, information, terms)

    def best(self, slots: slice) -> tuple[Array, ...]:
        """Columns x nodes: known weight, information, split, number of cuts, and the code below the best cut."""
        batch, cuts = self._batch, self.cuts(slots)
        terms, shape = cuts.terms, cuts.keys.shape
        if self._settings.cuts_by_ratio:
            from_holes = (split_of_holes(batch.totals, terms.known) / self.unit).repeat(batch.sizes, axis=1)
            split = (terms.split + from_holes) * self._entry_unit
            ratios = gain_ratio(cuts.information * self._entry_unit, split)
            scores, tolerance = np.where(cuts.is_cut, ratios, -np.inf), TIE
        else:
            scores = cuts.information + _LIFT
            scores *= cuts.is_cut
            tolerance = (TIE * batch.totals / self.unit).astype(np.int64)
        least = np.maximum.reduceat(scores, batch.starts, axis=1) - tolerance
        close = scores >= least.repeat(batch.sizes, axis=1)
        close &= cuts.is_cut
        close[-1, -1] = True  # a node without cuts finds some later place, which is then ignored
        places = places_of(close)
        places = places.take(places.searchsorted(np.arange(0, scores.size, shape[1])[:, None] + batch.starts))
        count = np.add.reduceat(cuts.is_cut, batch.starts, axis=1, dtype=np.int32)
        unit = self.unit * (count > 0)
        information, split = cuts.information.take(places) * unit, terms.split.take(places % terms.split.size) * unit
        return terms.known, information, split, count, self.sorter.codes(cuts.keys.take(places))

    def _terms(self, in_order: Array, in_class_order: Array) -> Terms:
        sizes, settings = self._batch.sizes, self._settings
        split, lighter_side, known = _running_split(in_order, sizes, self._entry_unit)
        minimum = least_on_a_side(known, self._problem.class_count, settings)
        admissible = lighter_side > np.maximum(minimum - EPSILON, 0).repeat(sizes, axis=1)
        by_class = _running_split(in_class_order, self._group_sizes, self._group_unit)[0]
        # split() is 0 at the end of every group, so the changes need no reset between groups.
        changes = np.empty_like(by_class)
        changes[0, 0] = by_class[0, 0]
        np.subtract(by_class.ravel()[1:], by_class.ravel()[:-1], out=changes.ravel()[1:])
        return Terms(known, split, admissible, changes)

    def _class_order(self, labels: Array) -> Array:
        """For each column, the flat positions of its entries, stably sorted by class."""
        columns, entries = labels.shape
        if self._problem.classes <= _FEW_CLASSES:
            found = [places_of(labels == code).reshape(columns, -1) for code in range(self._problem.classes)]
            return np.concatenate(found, axis=1)
        position_bits = (labels.size - 1).bit_length()
        keys = labels.astype(unsigned(position_bits + self._problem.label_bits))
        keys <<= position_bits
        keys |= np.arange(labels.size, dtype=keys.dtype).reshape(columns, entries)
        keys.sort(axis=1)
        keys &= (1 << position_bits) - 1
        return keys.astype(np.intp)


def _running_split(fixed: Array, sizes: Array, unit: Array) -> tuple[Array, Array, Array]:
    """After each entry, split() in fixed point and the weight on the lighter side; and each group's weight."""
    ends = sizes.cumsum() - 1
    running = fixed.cumsum(axis=1)  # may wrap around, which cancels in the differences
    at_ends = running[:, ends]
    totals = at_ends.copy()
    totals[:, 1:] -= at_ends[:, :-1]
    right = at_ends.repeat(sizes, axis=1)
    right -= running
    running -= (at_ends - totals).repeat(sizes, axis=1)
    left, right, totals = running * unit, right * unit, totals * unit[ends]
    split = phi(totals).repeat(sizes, axis=1)
    split -= phi(left)
    split -= phi(right)
    split /= unit
    split[:, ends] = 0
    return split.astype(np.int64), np.minimum(left, right, out=left), totals
