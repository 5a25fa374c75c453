"""Items sorted by their place in depth-first order, so that those of any subtree are one run."""

from __future__ import annotations

import numpy as np

from ..data.columns import Array
from .runs import places_of, ranges, run_lengths, run_starts


class Shelf:
    """`fields` are parallel arrays, such as rows and their weights."""

    def __init__(self, places: Array, *fields: Array) -> None:
        order = _stable_order(places)
        self.places, self.fields = places.take(order), [field.take(order) for field in fields]

    def __len__(self) -> int:
        return len(self.places)

    def count(self, firsts: Array, ends: Array) -> Array:
        return self._runs(firsts, ends)[1]

    def _runs(self, firsts: Array, ends: Array) -> tuple[Array, Array]:
        """Where the items of each range of places start, and how many there are."""
        starts = self.places.searchsorted(firsts)
        return starts, self.places.searchsorted(ends) - starts

    def between(self, firsts: Array, ends: Array, with_places: bool = False) -> tuple[Array, ...]:
        """For the items in each range of places: the range's index, and each field."""
        starts, lengths = self._runs(firsts, ends)
        items = ranges(starts, lengths)
        fields = [self.places, *self.fields] if with_places else self.fields
        return np.arange(len(firsts)).repeat(lengths), *(field.take(items) for field in fields)

    def add(self, places: Array, *fields: Array) -> None:
        self.replace(places[:0], places[:0], places, *fields)

    def replace(self, firsts: Array, ends: Array, places: Array, *fields: Array) -> None:
        """Take out the items in some ranges of places, which are in ascending order, and put in others."""
        new = Shelf(places, *fields)
        starts, lengths = self._runs(firsts, ends)
        leaving = ranges(starts, lengths)
        pairs = list(zip([self.places, *self.fields], [new.places, *new.fields]))
        if len(firsts) and np.array_equal(new.places.searchsorted(ends), lengths.cumsum()) and len(new) == len(leaving):
            for old, fresh in pairs:
                old[leaving] = fresh
            return
        staying = np.ones(len(self), bool)
        staying[leaving] = False
        arrival = self.places[staying].searchsorted(new.places)
        self.places, *self.fields = (np.insert(old[staying], arrival, fresh) for old, fresh in pairs)


def renumber(places: Array, limit: int) -> tuple[Array, Array]:
    """The distinct places, and each one's position among them."""
    if limit > 4 * len(places):
        order = _stable_order(places)
        in_order = places.take(order)
        starts, positions = run_starts(in_order), np.empty(len(places), np.intp)
        positions[order] = np.arange(len(starts)).repeat(run_lengths(starts, len(places)))
        return in_order.take(starts), positions
    is_taken = np.zeros(limit, bool)
    is_taken[places] = True
    taken = places_of(is_taken)
    return taken, places if len(taken) == limit else (is_taken.cumsum() - 1).take(places)


def _stable_order(places: Array) -> Array:
    """A stable argsort, several times quicker as a plain sort of packed numbers."""
    bits = len(places).bit_length()
    if int(places.max(initial=0)).bit_length() + bits > 63:
        return places.argsort(kind="stable")
    keys = places << bits | np.arange(len(places))
    keys.sort()
    keys &= (1 << bits) - 1
    return keys
