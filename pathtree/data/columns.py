"""What a column is, and how its values are written."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..phrases import listing
from .spelling import folded, is_code, is_version

Array = NDArray[Any]
Kind = Literal["numeric", "categorical", "date"]

EPOCH = datetime(1970, 1, 1)
LARGEST_EXACT = 2**53  # past this, floats skip whole numbers
TRUTH_WORDS = {"true": True, "false": False}
NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Column:
    """A named column. Dates are ordered like numbers, and held as seconds since 1970.

    `declared` means that the source listed the categories (ARFF, a categorical dtype), so they count
    even where no row holds them.
    """

    name: str
    kind: Kind = "numeric"
    categories: tuple[Any, ...] = ()
    declared: bool = field(default=False, compare=False)

    @property
    def is_categorical(self) -> bool:
        return self.kind == "categorical"

    @cached_property
    def codes(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.categories)}

    @cached_property
    def texts_by_meaning(self) -> dict[Any, list[str]]:
        return self._texts_by(meaning)

    @cached_property
    def _texts_by_spelling(self) -> dict[Any, list[str]]:
        return self._texts_by(folded)

    def _texts_by(self, key: Callable[[str], Any]) -> dict[Any, list[str]]:
        texts: dict[Any, list[str]] = {}
        for value in self.categories:
            if isinstance(value, str):
                texts.setdefault(key(value), []).append(value)
        return texts

    @cached_property
    def codes_of_small_integers(self) -> Array | None:
        """The codes of -1, 0, 1 and so on past the last category, where all categories are small whole numbers."""
        if not self.categories or not all(type(value) is int and 0 <= value < 2**16 for value in self.categories):
            return None
        codes = np.full(max(self.categories) + 3, float(len(self.categories)))
        codes[np.add(self.categories, 1)] = np.arange(len(self.categories))
        return codes

    def code_of(self, value: Any) -> int:
        """The category's position, or `len(categories)` if it is unseen.

        Text meets the number or truth value that it spells, since files do not say which was meant.
        """
        code = self.codes.get(value)
        if code is not None:
            return code
        if isinstance(value, str):
            return self.codes.get(meaning(value), len(self.categories))
        texts = self.texts_by_meaning.get(value, ())
        return self.codes[texts[0]] if len(texts) == 1 else len(self.categories)

    def code_of_spelling(self, value: Any) -> int:
        """As `code_of`, but text also meets the only category that it resembles: Sunny meets sunny, and 1.0 meets 1.

        Codes are not taken for their numbers, so 7 does not meet 007.
        """
        code = self.code_of(value)
        if code < len(self.categories) or not isinstance(value, str):
            return code
        texts = self._texts_by_spelling.get(folded(value))
        if texts is None:
            texts = self.texts_by_meaning.get(meaning(value), [])
            if any(is_code(text) or is_version(text) for text in (value, *texts)):
                return code
        return self.codes[texts[0]] if len(texts) == 1 else code

    def text(self, value: Any) -> str:
        """A category or threshold of this column, as it is printed."""
        return date_text(value) if self.kind == "date" else value_text(value)


def meaning(value: Any) -> Any:
    """The number or truth value that a text spells; anything else as it is."""
    if not isinstance(value, str):
        return value
    if NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdecimal() and len(value) < 100 else float(value)
    return TRUTH_WORDS.get(value.lower(), value)


def plain_number(number: float) -> int | float:
    """An int where that loses nothing, so that 30.0 prints as 30."""
    number = float(number)
    return int(number) if number.is_integer() and abs(number) <= LARGEST_EXACT else number


def value_text(value: Any) -> str:
    """The shortest text that reads back as the same value, so a printed threshold never moves a row."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    return str(plain_number(value) if isinstance(value, float) else value)


def seconds_of(day: date) -> float:
    if not isinstance(day, datetime):
        day = datetime(day.year, day.month, day.day)
    elif day.tzinfo is not None:
        day = day.astimezone(timezone.utc).replace(tzinfo=None)
    return (day - EPOCH).total_seconds()


def date_of(seconds: float) -> datetime:
    try:
        return EPOCH + timedelta(seconds=seconds)
    except OverflowError:
        raise InputError(f"{seconds} seconds from 1970 is not a date between the years 1 and 9999.") from None


def date_text(seconds: float) -> str:
    return date_of(seconds).isoformat(" ").removesuffix(" 00:00:00")


def default_names(count: int, first: int = 0) -> list[str]:
    return [f"x{position}" for position in range(first, first + count)]


def counts_from_zero(names: Sequence[str]) -> bool:
    """Among such names x1 is the second column, but in a coursework table it is the first."""
    return "x0" in names


def column_position(wanted: str | int, names: Sequence[str]) -> int:
    """Find a column given by name, or by position from 0."""
    if isinstance(wanted, int | np.integer) and not isinstance(wanted, bool):
        if not 0 <= wanted < len(names):
            raise InputError(f"No column {wanted}: positions run from 0 to {len(names) - 1}.")
        return int(wanted)
    if wanted not in names:
        raise InputError(f"No column named {wanted!r}. Choose from: {listing(names)}.")
    return names.index(wanted)


def refuse_repeated_names(names: Sequence[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise InputError(f"Two columns are named {name!r}. Rename one.")
        seen.add(name)
