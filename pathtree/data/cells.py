"""One column of user input, before it meets a learner or a table."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np

from ..errors import InputError
from ..phrases import listing
from .columns import EPOCH, LARGEST_EXACT, Array, Column, Kind, meaning, plain_number, seconds_of


class WrongType(InputError, TypeError):
    """A sparse matrix, or a cell that holds a container. scikit-learn expects a TypeError for these."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Numbers or dates (NaN if missing), or codes into `distinct` (-1 if missing)."""

    kind: Kind
    values: Array
    distinct: Sequence[Any] = ()
    declared: bool = False

    def first_row_of(self, code: int) -> int:
        return int(np.argmax(self.values == code))


def recode(codes: Array, replacements: Any, missing: float, dtype: Any) -> Array:
    """`replacements[codes]`, with `missing` for the code -1."""
    return np.array([*replacements, missing], dtype=dtype).take(codes)


def factorize(values: Sequence[Any]) -> tuple[Array, list[Any]]:
    """Codes, and the distinct values in order of first appearance."""
    positions = {value: code for code, value in enumerate(dict.fromkeys(values))}
    return np.fromiter(map(positions.__getitem__, values), np.int32, len(values)), list(positions)


def is_masked(array: Array) -> bool:
    return hasattr(array, "mask")  # touching np.ma would import it, which slows every command's start


def cells_of_array(array: Array, name: str) -> Cells:
    kind = array.dtype.kind
    if is_masked(array):
        return cells_of_values(array.tolist(), name)
    if kind in "iuf":
        return Cells("numeric", array)
    if kind == "b":
        return Cells("categorical", array.astype(np.int32), (False, True))
    if kind == "M":
        return Cells("date", (array.astype("datetime64[us]") - np.datetime64(EPOCH)) / np.timedelta64(1, "s"))
    if kind == "m":
        return Cells("numeric", array / np.timedelta64(1, "s"))
    if kind == "c":
        raise InputError(f"Complex data not supported, as in column {name!r}.")
    return cells_of_values((array.astype(str) if kind == "S" else array).tolist(), name)


def cells_of_values(values: Sequence[Any], name: str) -> Cells:
    types = set(map(type, values))
    if all(map(_is_number_type, types)) or types <= {float, int, type(None)} and float in types:
        array = np.array(values, float if types == {float, type(None)} else None)
        if array.dtype.kind in "iu" or array.dtype.kind == "f" and not (int in types and has_huge(array)):
            return Cells("numeric", array)
    try:
        codes, distinct = factorize(values)
    except TypeError:
        raise WrongType(
            f"Column {name!r} holds a container; each argument must be a string, a number, a date or missing."
        ) from None
    return cells_of_codes(codes, distinct, name)


def cells_of_codes(codes: Array, distinct: Sequence[Any], name: str) -> Cells:
    """Work out the kind from the distinct values alone, so the cost does not follow the rows."""
    distinct = [None if is_missing(value) else _plain(value) for value in distinct]
    types = set(map(type, distinct)) - {type(None)}
    if all(_is_number_type(kind) for kind in types):
        if float in types:
            refuse_merged_integers(distinct, name)
        if float in types or not any(isinstance(value, int) and abs(value) > LARGEST_EXACT for value in distinct):
            return Cells("numeric", recode(codes, distinct, np.nan, float))
    elif all(issubclass(kind, time | timedelta) for kind in types):
        seconds = [None if span is None else seconds_in(span) for span in distinct]
        return Cells("numeric", recode(codes, seconds, np.nan, float))
    elif all(issubclass(kind, date) for kind in types):
        return Cells("date", recode(codes, [day and seconds_of(day) for day in distinct], np.nan, float))
    if None in distinct:
        known = np.array([value is not None for value in distinct])
        codes = recode(codes, np.where(known, np.cumsum(known) - 1, -1), -1, np.int32)
    return Cells("categorical", codes, [value for value in distinct if value is not None])


def has_huge(numbers: Array) -> bool:
    """Whether any number is so large that a float cannot tell it from the next whole number."""
    return bool((np.abs(numbers, dtype=float) >= LARGEST_EXACT).any())


def refuse_merged_integers(values: Iterable[Any], name: str) -> None:
    seen: dict[float, int] = {}
    for value in values:
        if isinstance(value, int) and LARGEST_EXACT <= abs(value) < 2**1023:
            other = seen.setdefault(float(value), value)
            if other != value:
                raise InputError(
                    f"Column {name!r} holds {other} and {value}, which are too long to be told apart as numbers. "
                    "Name it as categorical (--categorical), or leave it out (--ignore)."
                )


def is_missing(value: Any) -> bool:
    # pandas' NA has no truth value, so it is known by name.
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def seconds_in(span: time | timedelta) -> float:
    """A duration in seconds, or a time of day in seconds since midnight."""
    return span.total_seconds() if isinstance(span, timedelta) else seconds_of(datetime.combine(EPOCH, span))


def _plain(value: Any) -> Any:
    if isinstance(value, np.timedelta64):
        value = value.astype("timedelta64[us]")
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    return value.item() if isinstance(value, np.generic) else value


def _is_number_type(kind: type) -> bool:
    return (issubclass(kind, numbers.Real) or kind.__name__ == "Decimal") and kind is not bool


def as_categories(cells: Cells, whole_as_int: bool = True) -> Cells:
    """The same column with each distinct number or date as a category."""
    if cells.kind == "categorical":
        return cells
    found, codes = _distinct_numbers(cells.values)
    # The short decimal, so that 0.1 is one category in either precision.
    distinct = (found.astype(str).astype(float) if found.dtype == np.float32 else found).tolist()
    if cells.kind == "date":
        distinct = [Column("", "date").text(seconds) for seconds in distinct]
    elif whole_as_int and found.dtype.kind == "f":
        distinct = [plain_number(number) for number in distinct]
    return Cells("categorical", codes, distinct)


def _distinct_numbers(values: Array) -> tuple[Array, Array]:
    """The distinct numbers in order, and each row's position among them, or -1 for NaN."""
    if len(values):
        low, high = float(values.min()), float(values.max())
        is_narrow = -(2**52) < low <= high < 2**52 and high - low < len(values)
        if is_narrow and (values.dtype.kind != "f" or (values == np.floor(values)).all()):  # as labels usually are
            offsets = values.astype(np.intp) - int(low)
            is_present = np.bincount(offsets) > 0
            found = (is_present.nonzero()[0] + int(low)).astype(values.dtype)
            return found, (is_present.cumsum(dtype=np.int32) - 1).take(offsets)
    holes = np.isnan(values)
    found = np.unique(values[~holes])
    return found, np.where(holes, -1, found.searchsorted(values)).astype(np.int32)


def training_column(name: str, cells: Cells) -> tuple[Column, Array]:
    """The column as a learner sees it: declared categories keep their order, others are sorted."""
    if cells.kind != "categorical":
        if cells.values.dtype.kind in "iu" and cells.values.itemsize == 8 and has_huge(cells.values):
            refuse_merged_integers(cells.values.tolist(), name)
        return Column(name, cells.kind), cells.values
    if cells.declared:
        return Column(name, "categorical", tuple(cells.distinct), declared=True), cells.values
    present = np.flatnonzero(np.bincount(cells.values + 1, minlength=1)[1:]).tolist()
    order = _sorted_by(present, cells.distinct.__getitem__)
    new_codes = np.full(len(cells.distinct) + 1, -1, np.int32)
    new_codes[order] = np.arange(len(order))
    return Column(name, "categorical", tuple(cells.distinct[code] for code in order)), new_codes.take(cells.values)


def _sorted_by(codes: list[int], value_of: Callable[[int], Any]) -> list[int]:
    try:
        return sorted(codes, key=value_of)
    except TypeError:
        return sorted(codes, key=lambda code: (type(value_of(code)).__name__, str(value_of(code))))


def cells_of_column(column: Column, values: Array) -> Cells:
    """The inverse of `training_column`."""
    return Cells(column.kind, values, column.categories, column.declared)


def respelled(cells: Cells, column: Column) -> Cells:
    """The same cells, with each value that resembles a category of `column` replaced by that category."""
    if cells.kind != "categorical" or not column.categories:
        return cells
    known = dict(enumerate(column.categories))
    codes, distinct = factorize([known.get(column.code_of_spelling(value), value) for value in cells.distinct])
    return Cells("categorical", recode(cells.values, codes, -1, np.int32), distinct)


def values_for(column: Column, cells: Cells) -> Array:
    """The cells as a table that knows `column` reads them: numbers or category codes, NaN if missing."""
    if column.is_categorical:
        if cells.kind == "numeric" and column.codes_of_small_integers is not None:
            return _looked_up(column.codes_of_small_integers, cells.values)
        cells = as_categories(cells)
        codes = [column.code_of(value) for value in cells.distinct]
        for value, code in zip(cells.distinct, codes):
            if code == len(column.categories) and not isinstance(value, str) and value in column.texts_by_meaning:
                texts = listing(column.texts_by_meaning[value])
                raise InputError(f"In column {column.name!r}, {value!r} could be any of {texts}. Give it as text.")
        return recode(cells.values, codes, np.nan, float)
    if cells.kind == "categorical":
        ordered = [_ordered_value(column, cells, code) for code in range(len(cells.distinct))]
        return recode(cells.values, ordered, np.nan, float)
    if cells.kind != column.kind and not np.isnan(cells.values).all():
        raise InputError(f"Column {column.name!r} was {column.kind} in training, but is {cells.kind} here.")
    return cells.values


def _looked_up(codes: Array, numbers: Array) -> Array:
    """`codes[n + 1]`; its first and last entries stand for every number that it does not cover."""
    with np.errstate(invalid="ignore"):
        places = numbers.astype(np.intp)
    if numbers.dtype.kind == "i":
        return codes.take(places + 1, mode="clip")
    found = codes.take((places + 1) * (places == numbers), mode="clip")
    found[np.isnan(numbers)] = np.nan
    return found


def _seconds_spelt(text: str, kind: Kind) -> float | None:
    """A time, or a date that can be read in only one way. pandas leaves both as text when it reads a file."""
    from .date_text import parse_dates  # few callers come here, and every command imports this module
    from .number_text import TIME_SIGN, parse_number

    if kind == "numeric":
        time = parse_number(text, ".") if TIME_SIGN in text else None
        return time[0] if time else None
    dates = {dates[text] for dates in parse_dates([text], None).values() if dates}
    return dates.pop().seconds if [date.short_year for date in dates] == [None] else None


def _ordered_value(column: Column, cells: Cells, code: int) -> float:
    value = cells.distinct[code]
    try:
        if isinstance(value, str) and (seconds := _seconds_spelt(value, column.kind)) is not None:
            return seconds
        if column.kind == "date":
            return seconds_of(value if isinstance(value, date) else datetime.fromisoformat(value))
        return float(meaning(value))
    except (TypeError, ValueError, OverflowError):
        if code not in cells.values:
            return np.nan
        raise InputError(
            f"Column {column.name!r} is {column.kind}, but row {cells.first_row_of(code)} (from 0) holds {value!r}."
        ) from None
