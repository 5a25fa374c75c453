"""Search for choices of rows that keep an exercise's promises.

Work is counted in tries and never in seconds, so a seed gives the same exercises on any machine. The search does not
know how many are wanted, so a larger count begins with those of a smaller one.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterator
from random import Random

from ..learn.algorithms import Algorithm
from .exercise_promises import Flaws, Promises, Rows
from .exercise_sources import Source

_MOST_CHOICES_TO_TRY_ALL = 10_000
# The search has so many tries in hand, at most. An exercise earns some back, so it ends where they come too slowly.
_PATIENCE, _LEAST_EARNED = 5_000, 80
_TRIES_IN_A_CLIMB = 60
_MOST_REPEATS_IN_A_ROW = 10
# Climbs get so many tries at first, and more for each exercise. Beyond that, those already found are varied.
_TRIES_FOR_CLIMBS, _MORE_FOR_EACH_EXERCISE = 3_000, 30
_MOST_VARIATIONS_IN_VAIN = 500


class Search:
    """`nearest` is the flaws of the best choice that failed."""

    def __init__(self, source: Source, rows: int, algorithm: Algorithm, seed: int) -> None:
        self._source, self._size, self._random = source, rows, Random(seed)
        self._promises = Promises(source.data, algorithm)
        self.choices = math.comb(len(source.usable), rows)
        self.tries, self.nearest = 0, Flaws(2**31)
        self._taken: set[Hashable] = set()

    @property
    def tries_every_choice(self) -> bool:
        return self.choices <= _MOST_CHOICES_TO_TRY_ALL

    def __iter__(self) -> Iterator[Rows]:
        """No two hold the same values, in whatever order."""
        return self._new_trees_first(self._every_choice() if self.tries_every_choice else self._climbs())

    def _new_trees_first(self, found: Iterator[Rows]) -> Iterator[Rows]:
        """A neighbour's answer should be of no use, so rows that repeat a tree wait until new trees are scarce."""
        trees, waiting, repeats = set(), [], 0
        for rows in found:
            if (tree := self._promises.outline(rows)) not in trees:
                trees.add(tree)
                repeats = 0
                yield rows
                continue
            waiting.append(rows)
            repeats += 1
            if repeats == _MOST_REPEATS_IN_A_ROW or len(waiting) > _MOST_REPEATS_IN_A_ROW + len(trees):
                break
        yield from waiting
        yield from found

    def _every_choice(self) -> Iterator[Rows]:
        choices = list(itertools.combinations(self._source.usable, self._size))
        self._random.shuffle(choices)
        return (rows for rows in choices if not self._flaws(rows).size and self._take(rows))

    def _climbs(self) -> Iterator[Rows]:
        found: list[tuple[Rows, list[list[int]]]] = []
        last_try, last_success, spent_on_climbs = _PATIENCE, 0, 0
        while self.tries < last_try:
            climbs_cost_too_much = spent_on_climbs > _TRIES_FOR_CLIMBS + _MORE_FOR_EACH_EXERCISE * len(found)
            if found and climbs_cost_too_much and self.tries - last_success < _MOST_VARIATIONS_IN_VAIN:
                start, pool = self._random.choice(found)
                rows: Rows | None = self._varied(start, pool)
            else:
                pool, before = self._source.pool(self._random), self.tries
                rows = self._climb(pool)
                spent_on_climbs += self.tries - before
            if rows and self._take(rows):
                found.append((rows, pool))
                earned = max(_LEAST_EARNED, _PATIENCE // len(found) ** 2)
                last_success, last_try = self.tries, min(last_try + earned, self.tries + _PATIENCE)
                yield rows

    def _climb(self, pool: list[list[int]]) -> Rows | None:
        """From random rows, exchange one at a time, and keep each exchange that makes nothing worse."""
        rows: Rows = ()
        while len(rows) < self._size:
            rows = tuple(sorted((*rows, self._another(rows, pool))))
        flaws, in_vain = self._flaws(rows).size, 0
        while flaws and in_vain < _TRIES_IN_A_CLIMB:
            other = self._exchanged(rows, pool)
            other_flaws = self._flaws(other).size
            in_vain = 0 if other_flaws < flaws else in_vain + 1
            if other_flaws <= flaws:
                rows, flaws = other, other_flaws
        return None if flaws else rows

    def _varied(self, start: Rows, pool: list[list[int]]) -> Rows:
        """Exchange up to half of an exercise's rows, keeping its promises all the way."""
        rows = start
        for _ in range(_TRIES_IN_A_CLIMB // 2):
            other = self._exchanged(rows, pool)
            if not self._flaws(other).size:
                rows = other
                if 2 * len(set(rows) - set(start)) >= self._size:
                    break
        return rows

    def _exchanged(self, rows: Rows, pool: list[list[int]]) -> Rows:
        out = self._random.choice(rows)
        return tuple(sorted({*rows, self._another(rows, pool)} - {out}))

    def _another(self, rows: Rows, pool: list[list[int]]) -> int:
        """The class is drawn first, so that a rare one is not crowded out."""
        while (row := self._random.choice(self._random.choice(pool))) in rows:
            pass
        return row

    def _flaws(self, rows: Rows) -> Flaws:
        flaws = self._promises.flaws(rows)
        self.tries += 1
        if 0 < flaws.size < self.nearest.size:
            self.nearest = flaws
        return flaws

    def _take(self, rows: Rows) -> bool:
        """False if an earlier exercise holds the same values."""
        data = self._source.data
        content = tuple(sorted(zip(*(values[list(rows)].tolist() for values in (*data.values, data.labels)))))
        is_new = content not in self._taken
        self._taken.add(content)
        return is_new
