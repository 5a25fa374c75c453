"""`diff`: exactly where two tables disagree."""

from __future__ import annotations

import math
from array import array
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, overload

import numpy as np

from ..data.cells import values_for
from ..data.columns import Array, Column, date_text, meaning, plain_number, value_text
from ..data.dataset import Dataset, as_frame, labels_of
from ..data.frames import Frame
from ..errors import InputError
from ..learn.evaluation import compare_labels
from ..phrases import first_few
from ..table.paths import Bounds, Condition
from ..table.table import PathTable
from ..table.tree import LEAF
from .alignment import Alignment, align
from .report import difference_text
from .walk import ALL_CATEGORIES, ALL_NUMBERS, Box, Side, disagreements, members

_DAY = 86_400


@dataclass(frozen=True)
class Region:
    """A box of inputs on which the tables answer `a` and `b`; None is no answer.

    `example` is a complete row inside it. `rows` counts the given data's rows inside it.
    """

    conditions: tuple[Bounds, ...]
    a: Any
    b: Any
    example: dict[str, Any]
    rows: int | None = None


@dataclass(frozen=True)
class Parting:
    """The highest node at which the two structures differ, and what each table does there."""

    conditions: tuple[Condition, ...]
    a: str
    b: str


@dataclass(frozen=True)
class OnData:
    """`outside` counts the differing rows that are in no region, since they have a missing or unknown value."""

    rows: int
    differing: int
    outside: int
    accuracies: tuple[float, float] | None


class Difference:
    """The result of `diff`. Each part is worked out when it is first asked for."""

    def __init__(self, alignment: Alignment, X: Any, y: Any) -> None:
        self._alignment, self.notes = alignment, alignment.notes
        self._sides = Side(alignment, 0), Side(alignment, 1)
        self._rows_by_pair: Counter[tuple[int, int]] | None = None
        self.data = None if X is None else self._count_rows(X, y)

    @cached_property
    def equivalent(self) -> bool:
        """Whether they answer alike on every complete row whose categories either of them knows."""
        return next(disagreements(*self._sides), None) is None

    @property
    def identical(self) -> bool:
        """Equivalent, with the same paths too. Training counts are not compared."""
        return self.equivalent and self.parting is None

    @property
    def verdict(self) -> str:
        return "different" if not self.equivalent else "identical" if self.identical else "equivalent"

    @cached_property
    def regions(self) -> Sequence[Region]:
        """Disjoint, and together exactly the disagreements. With data, those with the most rows come first."""
        pairs = disagreements(*self._sides)
        if counts := self._rows_by_pair:
            pairs = chain(sorted(counts, key=lambda pair: (-counts[pair], pair)), (p for p in pairs if p not in counts))
        return _Regions(self, array("q", chain.from_iterable(pairs)))

    @cached_property
    def parting(self) -> Parting | None:
        a, b = self._sides
        pending = deque([(0, 0)])
        while pending:
            node_a, node_b = pending.popleft()
            (test_a, below_a), (test_b, below_b) = _structure(a, node_a), _structure(b, node_b)
            if test_a != test_b or below_a.keys() != below_b.keys():
                conditions = a.table.match_at(node_a).conditions
                return Parting(conditions, _description(a, node_a), _description(b, node_b))
            pending.extend((below_a[branch], below_b[branch]) for branch in below_a)
        return None

    def region(self, node_a: int, node_b: int) -> Region:
        a, b = self._sides
        box: Box = {}
        a.narrow_to(node_a, box)
        b.narrow_to(node_b, box)
        columns = self._alignment.columns
        conditions = tuple(filter(None, (_bounds(columns[place], extent) for place, extent in box.items())))
        values = [_example_value(column, box.get(place)) for place, column in enumerate(columns)]
        example = {column.name: value for column, value in zip(columns, values)}
        if b.table.named:  # its names may differ from the other's in letter case
            example |= {column.name: values[place] for column, place in zip(b.table.columns, self._alignment.places[1])}
        rows = None if self._rows_by_pair is None else self._rows_by_pair[node_a, node_b]
        return Region(conditions, a.labels[node_a], b.labels[node_b], example, rows)

    def _count_rows(self, X: Any, y: Any) -> OnData:
        alignment, frame = self._alignment, as_frame(X)
        named = any(table.named for table in alignment.tables)
        positions = frame.positions_of(alignment.columns, named, all(table.open_ended for table in alignment.tables))
        cells = [frame.cells(position) for position in positions]
        is_covered = np.ones(frame.rows, bool)
        for place in {place for side in self._sides for place in side.column} - {LEAF}:
            column = alignment.columns[place]
            values = values_for(column, cells[place])
            is_covered &= values < len(column.categories) if column.is_categorical else ~np.isnan(values)
        codes, ends, answers = [], [], []
        for side, places in zip(self._sides, alignment.places):
            own = Frame(frame.rows, len(places), None, [cells[place] for place in places].__getitem__)
            codes.append(side.table.predict_codes(own))
            keys = [alignment.answer_key(label) for label in (*side.table.classes, None)]
            answers.append(np.fromiter(keys, object, len(keys))[codes[-1]])
            ends.append(side.ends())
        differs = answers[0] != answers[1]
        inside = np.flatnonzero(differs & is_covered)
        nodes = []
        for side, places, side_ends in zip(self._sides, alignment.places, ends):
            some = [replace(cells[place], values=cells[place].values[inside]) for place in places]
            resting = side.table.resting_places(Frame(len(inside), len(some), None, some.__getitem__))[1]
            nodes.append(np.take(side_ends, resting).tolist())
        self._rows_by_pair = Counter(zip(*nodes))
        differing = int(np.count_nonzero(differs))
        return OnData(frame.rows, differing, differing - len(inside), self._accuracies(codes, X, y))

    def _accuracies(self, codes: list[Array], X: Any, y: Any) -> tuple[float, float] | None:
        if y is None and not isinstance(X, Dataset):
            return None
        labels = labels_of(X, y, len(codes[0]))
        a, b = (compare_labels(table, found, *labels).accuracy for table, found in zip(self._alignment.tables, codes))
        return a, b

    def __str__(self) -> str:
        return difference_text(self)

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
        return self._difference.region(*self._nodes[2 * chosen : 2 * chosen + 2])

    def __iter__(self) -> Iterator[Region]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} regions>"


def diff(a: PathTable, b: PathTable, data: Any = None, y: Any = None) -> Difference:
    """Compare two tables exactly, over all rows without missing values whose categories either table knows.

    Columns match by name, or by position where a table has no names. With `data`, regions are counted and ranked
    by its rows; with labels too (`y`, or a Dataset), both accuracies are given.

    >>> import pathtree
    >>> a = pathtree.fit({"size": [1, 2, 3]}, ["a", "a", "b"], "id3")
    >>> b = pathtree.fit({"size": [1, 2, 3]}, ["a", "b", "b"], "id3")
    >>> (region,) = diff(a, b).regions
    >>> str(region.conditions[0]), region.a, region.b, region.example
    ('1 < size <= 2', 'a', 'b', {'size': 2})
    """
    return Difference(align(a, b), data, y)


def _structure(side: Side, node: int) -> tuple[Any, dict[Any, int]]:
    """What a node does, in a form that compares across tables, and its children by branch."""
    if side.column[node] == LEAF:
        return ("leaf", side.answer[node]), {}
    conditions = {child: side.table.condition(child) for child in side.children[node].values()}
    return side.column[node], {(test.operator, meaning(test.value)): child for child, test in conditions.items()}


def _description(side: Side, node: int) -> str:
    if side.column[node] == LEAF:
        return "has no paths" if side.labels[node] is None else f"is the leaf {value_text(side.labels[node])}"
    tests = [side.table.condition(child) for child in side.children[node].values()]
    if tests[0].operator != "=":
        return f"tests {tests[0]}" if len(tests) == 2 else f"has only the branch {tests[0]}"
    return f"tests {tests[0].column} ({first_few([test.value_text for test in tests], 8)})"


def _bounds(column: Column, extent: Any) -> Bounds | None:
    """None where the extent is the whole column."""
    if column.is_categorical:
        values = tuple(column.categories[position] for position in members(extent, len(column.categories)))
        return Bounds(column.name, column.kind, values) if len(values) < len(column.categories) else None
    above, at_most = None if math.isnan(extent[0]) else extent[0], None if extent[1] == math.inf else extent[1]
    return None if above is None and at_most is None else Bounds(column.name, column.kind, (), above, at_most)


def _example_value(column: Column, extent: Any) -> Any:
    if column.is_categorical:
        allowed = members(ALL_CATEGORIES if extent is None else extent, len(column.categories))
        return column.categories[allowed[0]] if allowed else 0
    above, at_most = extent or ALL_NUMBERS
    if column.kind == "date":
        return date_text(at_most if at_most < math.inf else 0 if math.isnan(above) else above + _DAY)
    if at_most == math.inf:
        return (
            0 if not above > -math.inf else plain_number(max(math.floor(above) + 1.0, math.nextafter(above, math.inf)))
        )
    # The shortest number near the upper end that still lies inside.
    shorter = (round(at_most, digits) for digits in range(6) if math.isfinite(at_most))
    return plain_number(next((value for value in shorter if value <= at_most and not value <= above), at_most))


def group_equivalent(tables: Sequence[PathTable]) -> list[list[int]]:
    """The positions of the tables, in groups of those that are equivalent to the group's first."""
    groups: list[list[int]] = []
    for position, table in enumerate(tables):
        for group in groups:
            with suppress(InputError):
                if diff(tables[group[0]], table).equivalent:
                    group.append(position)
                    break
        else:
            groups.append([position])
    return groups
