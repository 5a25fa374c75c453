"""Put two tables on common ground: shared columns, shared categories and shared classes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

from ..data.columns import Column, meaning
from ..data.matching import match_names
from ..data.reading import Reading, common_reading
from ..errors import InputError
from ..matlab.coding import coding_of
from ..phrases import listing
from ..table.table import PathTable
from ..table.tree import NO_ANSWER


@dataclass(frozen=True)
class Alignment:
    """`columns` are those of either table; `places[side][j]` is where a table's column j stands among them."""

    tables: tuple[PathTable, PathTable]
    columns: tuple[Column, ...]
    places: tuple[Sequence[int], Sequence[int]]
    notes: tuple[str, ...] = ()

    @cached_property
    def leading(self) -> int:
        """The side whose spellings are shown."""
        return _leading(*self.tables)

    @cached_property
    def target(self) -> Column:
        """The classes of either table, each once."""
        leader, other = self.tables[self.leading], self.tables[1 - self.leading]
        code_of = code_finder(leader.target_column, leader.partial or other.partial)
        more = tuple(label for label in other.classes if code_of(label) == len(leader.classes))
        return replace(leader.target_column, categories=leader.classes + more)

    def answers(self, side: int) -> list[int]:
        """Each class of a table as a position in `target`, and last its "no answer", which `predict` gives as -1."""
        code_of = code_finder(self.target, any(table.partial for table in self.tables))
        return [*map(code_of, self.tables[side].classes), self.target.codes.get(-1, NO_ANSWER)]

    @cached_property
    def outline(self) -> PathTable:
        """A table with no paths that stands for both, for matching data to the shared columns."""
        a, b = self.tables
        leader = self.tables[self.leading]
        return PathTable.from_paths(
            (),
            self.columns,
            self.target.categories,
            target=leader.target,
            named=leader.named,
            fallback=a.fallback or b.fallback,
            algorithm=leader.algorithm,
            reading=common_reading(a.reading, b.reading, self.places[1]),
        )


def code_finder(column: Column, is_typed: bool) -> Callable[[Any], int]:
    """A tree that was read from text has its author's spellings, so it takes Sunny for sunny."""
    return column.code_of_spelling if is_typed else column.code_of


def align(a: PathTable, b: PathTable) -> Alignment:
    for table in (a, b):
        if not isinstance(table, PathTable):
            raise InputError(f"diff compares two PathTables, not a {type(table).__name__}.")
    named_a, named_b = _decoded(a, b), _decoded(b, a)
    notes: tuple[str, ...] = ()
    if named_a is not a or named_b is not b:
        notes = ("One table holds only numbers; they were read as text coded in sorted order, as reproduce codes it.",)
    a, b = named_a, named_b
    _refuse_unlike(a.classes, b.classes, "The classes")
    following = count(len(a.columns))
    places = [next(following) if place is None else place for place in _places_in(a, b)]
    columns, step = list(a.columns), -1 if _leading(a, b) else 1
    tested_a, tested_b = set(a.predictor.tested), set(b.predictor.tested)
    for index, (place, column) in enumerate(zip(places, b.columns)):
        if place == len(columns):
            columns.append(column)
        else:
            pair = _Use(columns[place], place in tested_a, a.partial), _Use(column, index in tested_b, b.partial)
            columns[place] = _joined(*pair[::step])
    return Alignment((a, b), tuple(columns), (range(len(a.columns)), places), notes)


def _leading(a: PathTable, b: PathTable) -> int:
    """A table that knows its data comes before one read from text, and then one with names before one without."""
    return int((b.partial, not b.named) < (a.partial, not a.named))


def _decoded(table: PathTable, other: PathTable) -> PathTable:
    """A workspace from MATLAB knows no text, so it borrows the other table's, if its numbers fit that."""
    is_numbers = table.open_ended and not table.partial and not coding_of(table).legend()
    if is_numbers and not other.partial and (coding := coding_of(other)).legend():
        with suppress(InputError):
            return coding.restore(table)
    return table


def _places_in(a: PathTable, b: PathTable) -> Sequence[int | None]:
    """Where each column of `b` stands among those of `a`."""
    # A tree from text has its columns in the order of their mention, which is no position to go by.
    unordered = [table for table in (a, b) if table.partial and table.named]
    if not (a.named and b.named or unordered):
        return _by_position(a, b)
    names_a, names_b = ([column.name for column in table.columns] for table in (a, b))
    places = match_names(names_b, names_a)
    shared = len(places) - places.count(None)
    if not (a.named and b.named) and shared < len(unordered[0].columns):
        names = listing(column.name for column in unordered[0].columns)
        raise InputError(f"One tree tests {names} by name, and the other's columns have no names.")
    if names_a and names_b and not shared and len(unordered) < 2:
        raise InputError(f"The tables share no column: one has {listing(names_a)}, the other {listing(names_b)}.")
    return places


def _by_position(a: PathTable, b: PathTable) -> Sequence[int | None]:
    read_a, read_b = a.reading or Reading(), b.reading or Reading()
    # Training files of one layout say where each column stood, though each model may have ignored others.
    if read_a.width and (read_a.width, read_a.target_place) == (read_b.width, read_b.target_place):
        index_at = {place: index for index, place in enumerate(read_a.places)}
        return [index_at.get(place) for place in read_b.places]
    narrower, wider = sorted((a, b), key=lambda table: len(table.columns))
    if len(narrower.columns) < len(wider.columns) and not (narrower.open_ended or narrower.partial):
        raise InputError(
            f"The tables have {len(a.columns)} and {len(b.columns)} columns, and without names they cannot be matched."
        )
    return [index if index < len(a.columns) else None for index in range(len(b.columns))]


@dataclass(frozen=True)
class _Use:
    """A column, whether its table tests it, and whether that table was read from text."""

    column: Column
    is_tested: bool
    is_typed: bool


def _joined(first: _Use, second: _Use) -> Column:
    """One column that stands for both, spelt as the first. A numeric test can also be put to numbered categories."""
    a, b = first.column, second.column
    if second.is_typed and not second.is_tested:  # it only fills a position, and its kind is made up
        return a
    if first.is_typed and not first.is_tested:
        return replace(b, name=a.name)
    if a.is_categorical and b.is_categorical:
        if first.is_tested and second.is_tested:
            _refuse_unlike(a.categories, b.categories, f"The categories of {a.name!r}")
        met = set(map(code_finder(b, second.is_typed), a.categories))
        more = tuple(value for code, value in enumerate(b.categories) if code not in met)
        return replace(a, categories=tuple(dict.fromkeys(a.categories + more)))
    if a.kind == b.kind:
        return a
    listed, ordered = (first, second) if a.is_categorical else (second, first)
    categories = listed.column.categories
    if listed.column.is_categorical and not categories:
        return replace(ordered.column, name=a.name)
    if categories and ordered.column.kind == "numeric" and all(map(_is_number, categories)):
        return replace((listed if listed.is_tested or ordered.is_typed else ordered).column, name=a.name)
    if not (first.is_tested or second.is_tested):
        return a
    raise InputError(f"Column {a.name!r} is {a.kind} in one table and {b.kind} in the other.")


def _is_number(value: Any) -> bool:
    return isinstance(meaning(value), int | float)


def _refuse_unlike(a: Sequence[Any], b: Sequence[Any], what: str) -> None:
    for numbers, texts in ((a, b), (b, a)):
        if numbers and texts and all(map(_is_number, numbers)) and not any(map(_is_number, texts)):
            raise InputError(
                f"{what} are numbers in one table ({listing(numbers, 4)}) and text in the other ({listing(texts, 4)})."
            )
