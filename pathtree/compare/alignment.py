"""Put two tables on common ground: shared columns, shared categories and comparable answers."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..data.columns import Column, meaning
from ..errors import InputError
from ..matlab.coding import coding_of
from ..phrases import listing
from ..table.table import PathTable


@dataclass(frozen=True)
class Alignment:
    """`columns` are those of either table; `places[side][j]` is where a table's column j stands among them."""

    tables: tuple[PathTable, PathTable]
    columns: tuple[Column, ...]
    places: tuple[Sequence[int], Sequence[int]]
    notes: tuple[str, ...] = ()

    def answer_key(self, label: Any) -> Any:
        """Equal for equal answers. None is no answer, unless -1 is a class, since both are given as -1."""
        if label is None:
            return -1 if any(-1 in table.target_column.codes for table in self.tables) else None
        return meaning(label)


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
    places = _by_name(a, b) if a.named and b.named else _by_position(a, b)
    columns = list(a.columns)
    for index, (place, column) in enumerate(zip(places, b.columns)):
        if place == len(columns):
            columns.append(column)
        else:
            joined = _joined(columns[place], column, place in a.predictor.tested, index in b.predictor.tested)
            columns[place] = replace(joined, name=column.name if b.named and not a.named else a.columns[place].name)
    return Alignment((a, b), tuple(columns), (range(len(a.columns)), places), notes)


def _decoded(table: PathTable, other: PathTable) -> PathTable:
    """A workspace from MATLAB knows no text, so it borrows the other table's, if its numbers fit that."""
    if table.open_ended and not coding_of(table).legend() and (coding := coding_of(other)).legend():
        with suppress(InputError):
            return coding.restore(table)
    return table


def _by_name(a: PathTable, b: PathTable) -> list[int]:
    names_a, names_b = ([column.name for column in table.columns] for table in (a, b))
    place_of = {name: place for place, name in enumerate(names_a)}
    alike = {name.casefold(): place_of[name] for name in set(names_a) - set(names_b)}
    places, following = [], len(names_a)
    for name in names_b:
        places.append(place_of[name] if name in place_of else alike.pop(name.casefold(), following))
        following += places[-1] == following
    if names_a and names_b and following == len(names_a) + len(names_b):
        raise InputError(f"The tables share no column: one has {listing(names_a)}, the other {listing(names_b)}.")
    return places


def _by_position(a: PathTable, b: PathTable) -> list[int]:
    narrower, wider = sorted((a, b), key=lambda table: len(table.columns))
    if len(narrower.columns) < len(wider.columns) and not narrower.open_ended:
        raise InputError(
            f"The tables have {len(a.columns)} and {len(b.columns)} columns, and without names they cannot be matched."
        )
    return list(range(len(b.columns)))


def _joined(a: Column, b: Column, a_tests_it: bool, b_tests_it: bool) -> Column:
    """One column that stands for both. A numeric test can also be put to categories that are numbers."""
    if a.is_categorical and b.is_categorical:
        if a_tests_it and b_tests_it:
            _refuse_unlike(a.categories, b.categories, f"The categories of {a.name!r}")

        def is_new(value: Any) -> bool:
            code = a.code_of(value)
            return code == len(a.categories) or b.code_of(a.categories[code]) != b.codes[value]

        return replace(a, categories=a.categories + tuple(filter(is_new, b.categories)))
    if a.kind == b.kind:
        return a
    listed, ordered = (a, b) if a.is_categorical else (b, a)
    if listed.is_categorical and not listed.categories:
        return ordered
    if listed.is_categorical and ordered.kind == "numeric" and all(map(_is_number, listed.categories)):
        return listed if (a_tests_it if listed is a else b_tests_it) else ordered
    if not (a_tests_it or b_tests_it):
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
