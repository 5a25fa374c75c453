"""`diff`: exactly where two tables disagree."""

from __future__ import annotations

import math
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np

from ..data.columns import Column, date_text, plain_number, value_text
from ..data.frames import Frame
from ..display import Displayed
from ..phrases import first_few
from ..table.paths import Bounds, Condition
from ..table.table import PathTable
from ..table.tree import LEAF
from .alignment import Alignment, align
from .on_data import DataRows
from .walk import ALL_CATEGORIES, ALL_NUMBERS, Side, disagreements, members, overlap

_DAY = 86_400


@dataclass(frozen=True)
class Region:
    """A box of inputs on which the tables answer `a` and `b`; None is no answer.

    `rows` counts the given data's rows inside it. `example` is one of them, at position `example_row` from 0;
    where there is none, it is a complete row that was made up.
    """

    conditions: tuple[Bounds, ...]
    a: Any
    b: Any
    example: dict[str, Any]
    rows: int | None = None
    example_row: int | None = None


@dataclass(frozen=True)
class Parting:
    """The highest node at which the two structures differ, and what each table does there."""

    conditions: tuple[Condition, ...]
    a: str
    b: str


class Difference(Displayed):
    """The result of `diff`. `data` is what happens to the given rows; the rest is worked out when it is asked for."""

    displayed_by = "render.difference"

    def __init__(
        self, alignment: Alignment, X: Any = None, y: Any = None, own_frames: Sequence[Frame | None] = (None, None)
    ) -> None:
        self._alignment, self.notes = alignment, alignment.notes
        self._sides = Side(alignment, 0), Side(alignment, 1)
        self._rows = None if X is None else DataRows(alignment, self._sides, X, y, own_frames)
        self.data = None if self._rows is None else self._rows.summary()

    @cached_property
    def equivalent(self) -> bool:
        """Whether they answer alike on the given data, and on every complete row whose categories either knows."""
        return not (self.data and self.data.differing) and next(disagreements(*self._sides), None) is None

    @property
    def identical(self) -> bool:
        """Equivalent, with the same paths too. Training counts are not compared."""
        return self.equivalent and self.parting is None

    @property
    def verdict(self) -> str:
        return "different" if not self.equivalent else "identical" if self.identical else "equivalent"

    @property
    def covers(self) -> str:
        """The inputs that the verdict speaks for."""
        a, b = self._alignment.tables
        is_same_model = (a.tree, a.columns, a.classes) == (b.tree, b.columns, b.classes)
        if self.identical and (a.fallback, a.partial) == (b.fallback, b.partial) and is_same_model:
            return "every row, even one with missing or unseen values"
        return coverage(self.data is not None)

    @cached_property
    def regions(self) -> Sequence[Region]:
        """Disjoint, and together exactly the disagreements. With data, those with the most rows come first."""
        pairs = disagreements(*self._sides)
        if self._rows and (held := self._rows.by_region):
            pairs = chain(sorted(held, key=lambda pair: (-len(held[pair]), pair)), (p for p in pairs if p not in held))
        return _Regions(self, array("q", chain.from_iterable(pairs)))

    @property
    def regions_with_rows(self) -> int:
        return len(self._rows.by_region) if self._rows else 0

    @cached_property
    def parting(self) -> Parting | None:
        a, b = self._sides
        pending = deque([(0, 0)])
        while pending:
            node_a, node_b = pending.popleft()
            below_a, below_b = a.branches(node_a), b.branches(node_b)
            is_alike = a.column[node_a] == b.column[node_b] and below_a.keys() == below_b.keys()
            if not is_alike or not below_a and a.answer[node_a] != b.answer[node_b]:
                conditions = a.table.match_at(node_a).conditions
                return Parting(conditions, _description(a, node_a), _description(b, node_b))
            pending.extend((below_a[branch], below_b[branch]) for branch in below_a)
        return None

    def _region(self, node_a: int, node_b: int) -> Region:
        a, b = self._sides
        columns, extents = self._alignment.columns, overlap(a, b, node_a, node_b) or {}
        conditions = tuple(filter(None, (self._bounds(place, extent) for place, extent in extents.items())))
        rows = self._rows.by_region.get((node_a, node_b), []) if self._rows else None
        if self._rows and rows:
            values = self._rows.values_of(rows[0])
        else:
            values = [_example_value(column, extents.get(place)) for place, column in enumerate(columns)]
        example = {column.name: value for column, value in zip(columns, values)}
        count, example_row = None if rows is None else len(rows), rows[0] if rows else None
        return Region(conditions, a.label(node_a), b.label(node_b), example, count, example_row)

    def _bounds(self, place: int, extent: Any) -> Bounds | None:
        """None where the extent is the whole column."""
        column = self._alignment.columns[place]
        if column.is_categorical:
            values = tuple(column.categories[position] for position in members(extent, len(column.categories)))
            return Bounds(column.name, column.kind, values) if len(values) < len(column.categories) else None
        lower, upper = None if math.isnan(extent[0]) else extent[0], None if extent[1] == math.inf else extent[1]
        if lower is None and upper is None:
            return None
        at_least, below = self._strict_thresholds.get((place, lower)), self._strict_thresholds.get((place, upper))
        above, at_most = lower if at_least is None else None, upper if below is None else None
        return Bounds(column.name, column.kind, (), above, at_most, at_least, below)

    @cached_property
    def _strict_thresholds(self) -> dict[tuple[int, float | None], float]:
        """The walk takes x < 3 as x <= the float before 3. This is the way back, by column and cut."""
        return {
            (side.column[node], side.cut[node]): float(side.table.tree.threshold[node])
            for side in self._sides
            for node in np.flatnonzero(side.table.tree.strict).tolist()
        }

    def __repr__(self) -> str:
        return f"<Difference: {self.verdict}>"


class _Regions(Sequence[Region]):
    """Holds two node numbers for each region, and builds the region when it is read."""

    def __init__(self, difference: Difference, nodes: array[int]) -> None:
        self._difference, self._nodes = difference, nodes

    def __len__(self) -> int:
        return len(self._nodes) // 2

    @overload
    def __getitem__(self, index: int) -> Region: ...

    @overload
    def __getitem__(self, index: slice) -> list[Region]: ...

    def __getitem__(self, index: int | slice) -> Region | list[Region]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[position] for position in chosen]
        return self._difference._region(*self._nodes[2 * chosen : 2 * chosen + 2])

    def __iter__(self) -> Iterator[Region]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} regions>"


def diff(a: PathTable, b: PathTable, data: Any = None, y: Any = None) -> Difference:
    """Compare two tables exactly, over all rows without missing values whose categories either table knows.

    Columns match by name, or by position where a table has no names. With `data`, any row that they answer
    differently makes them different, and regions are ranked by its rows. With labels too (`y`, or a Dataset), the
    rows that `b` fixes and breaks are counted.

    >>> import pathtree
    >>> a = pathtree.fit({"size": [1, 2, 3]}, ["a", "a", "b"], "id3")
    >>> b = pathtree.fit({"size": [1, 2, 3]}, ["a", "b", "b"], "id3")
    >>> (region,) = diff(a, b).regions
    >>> str(region.conditions[0]), region.a, region.b, region.example
    ('1 < size <= 2', 'a', 'b', {'size': 2})
    """
    return Difference(align(a, b), data, y)


def coverage(has_data: bool) -> str:
    """The inputs that any verdict speaks for."""
    return "every row without missing or unseen values" + (", and all rows of the data" if has_data else "")


def _description(side: Side, node: int) -> str:
    if side.column[node] == LEAF:
        return "has no paths" if side.label(node) is None else f"is the leaf {value_text(side.label(node))}"
    tests = [side.table.condition(child) for child in side.table.tree.children(node)]
    if tests[0].operator not in ("=", "in"):
        return f"tests {tests[0]}" if len(tests) == 2 else f"has only the branch {tests[0]}"
    return f"tests {tests[0].column} ({first_few([test.value_text for test in tests], 8)})"


def _example_value(column: Column, extent: Any) -> Any:
    if column.is_categorical:
        allowed = members(ALL_CATEGORIES if extent is None else extent, len(column.categories))
        return column.categories[allowed[0]] if allowed else 0
    above, at_most = extent or ALL_NUMBERS
    if column.kind == "date":
        if at_most == math.inf:
            return date_text(0 if math.isnan(above) else (above // _DAY + 1) * _DAY)
        return date_text(_first_above(above, (at_most // unit * unit for unit in (_DAY, 1, 2**-10)), at_most))
    if at_most == math.inf:
        is_bounded = above > -math.inf
        return plain_number(max(math.floor(above) + 1.0, math.nextafter(above, math.inf))) if is_bounded else 0
    return plain_number(_first_above(above, _rounded_down(at_most), at_most))


def _rounded_down(number: float) -> Iterator[float]:
    """To no decimals, then to one, and so on."""
    for digits in range(15 if math.isfinite(number) else 0):
        nearest = round(number, digits)
        yield nearest if nearest <= number else round(nearest - 10**-digits, digits)


def _first_above(lower: float, candidates: Iterator[float], upper: float) -> float:
    return next((value for value in candidates if value <= upper and not value <= lower), upper)
