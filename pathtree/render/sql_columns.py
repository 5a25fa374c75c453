"""The tests on one column, in SQL that SQLite, DuckDB and PostgreSQL all read.

The column's type in the database is not known. Each test is written so that, whatever it is, a row gets the answer
of `predict`, or no answer, or the query fails.
"""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..data.columns import Column, date_of, meaning, value_text
from ..errors import InputError
from ..table.paths import Bounds

# An imported file keeps these as text. They must not pass for unseen categories, which have an answer.
_MISSING_MARKERS = ("", "?", "na", "n/a", "nan", "null")
# A decimal this short becomes the nearest float, of 4 bytes or of 8, in every database.
_SHORT_DECIMAL = re.compile(r"-?(?=.{3,8}$)\d+\.\d+")
# A 4-byte float holds every whole number up to this one, and rounds the next down to it.
_LAST_EXACT_IN_FLOAT32 = 2**24


def sql_column(column: Column) -> SqlColumn:
    if column.kind == "date":
        return _Dates(column)
    meanings = [meaning(value) for value in column.categories]
    if len(meanings) in (1, 2) and all(isinstance(flag, bool) for flag in meanings) and meanings[:1] != meanings[1:]:
        return _Truths(column)
    return _Numbers(column) if all(type(value) in (int, float) for value in column.categories) else SqlColumn(column)


class SqlColumn:
    """A column of text. The subclasses are the other kinds."""

    def __init__(self, column: Column) -> None:
        self._column, self.categories = column, column.categories
        self._name = _quoted(column.name, '"')
        self._text = f"CAST({self._name} AS VARCHAR)"
        self._folded = f"LOWER(TRIM({self._text}))"

    def is_absent(self) -> str:
        """SQLite reads a quoted name that is no column's as text. MySQL reads them all so, but stops at this cast."""
        name = self._column.name
        test = f"{self._text} = {literal(name)}"
        if self.categories and name not in map(value_text, self.categories):
            return test
        # The name may be a value too. Only a real column has a type to compare by, and a name in either case.
        if type(meaning(name)) in (int, float):
            return f"{test} AND {self._name} <> {literal(meaning(name))}"
        swapped = re.sub("[A-Za-z]", lambda found: found[0].swapcase(), name)
        return f"{test} AND {SqlColumn(Column(swapped)).is_absent()}" if self.categories else test

    def is_unreadable(self) -> str:
        """The test for values that must go no further, as if they were NULL; "" if the other tests see to that."""
        return ""

    def is_marked(self, markers: Sequence[str]) -> str:
        """The test for the words that stood for a missing value in the training file; "" if there were none."""
        words = [marker.lower() for marker in markers if marker not in self.categories]
        words += [f"{word}.0" for word in words if type(meaning(word)) is int]  # as a column of floats prints them
        return _membership(self._folded, _text_literals(words)) if words else ""

    def is_within(self, bounds: Bounds) -> str:
        if self.categories:
            return self.is_one_of(bounds.categories) if bounds.categories else "1 = 0"
        limits = {">": bounds.above, ">=": bounds.at_least, "<=": bounds.at_most, "<": bounds.below}
        return " AND ".join(self.compared(operator, limit) for operator, limit in limits.items() if limit is not None)

    def compared(self, operator: str, threshold: float) -> str:
        raise NotImplementedError("only numbers and dates have an order")

    def is_one_of(self, categories: Sequence[Any]) -> str:
        return _membership(self._name, _text_literals(categories))

    def is_none_of(self, categories: Sequence[Any]) -> str:
        """Nor is it another spelling of one, which a file's reader would match and a query cannot."""
        texts = [value_text(value) for value in categories]
        excluded = dict.fromkeys([*(text.strip(" ").lower() for text in texts), *_MISSING_MARKERS])
        test = _membership(self._folded, _text_literals(excluded), negated=True)
        if past_ascii := [text for text in texts if not text.isascii()]:  # databases differ on their lower case
            test += f" AND {_membership(self._name, _text_literals(past_ascii), negated=True)}"
        others = set(self.categories).difference(categories)
        look_alikes = sorted(text for text in map(value_text, others) if text.strip(" ").lower() in excluded)
        return f"({test} OR {self.is_one_of(look_alikes)})" if look_alikes else test


class _Truths(SqlColumn):
    """Databases hold truth values as booleans, as 0 and 1, or as the text of an imported file."""

    def is_one_of(self, categories: Sequence[Any]) -> str:
        return _membership(self._folded, _text_literals(self._words(categories)))

    def is_none_of(self, categories: Sequence[Any]) -> str:
        return _membership(self._folded, _text_literals([*self._words(categories), *_MISSING_MARKERS]), negated=True)

    def _words(self, categories: Sequence[Any]) -> list[str]:
        words = {True: ("true", "1", "1.0"), False: ("false", "0", "0.0")}
        return [word for value in categories for word in words[meaning(value)]]


class _Numbers(SqlColumn):
    """Adding 0 makes SQLite compare a TEXT column as numbers."""

    def __init__(self, column: Column) -> None:
        super().__init__(column)
        self._rounded = lru_cache(64)(self._rounded_as_column)  # a threshold comes again in the nodes below it

    def is_unreadable(self) -> str:
        """NaN, which DuckDB and PostgreSQL put above every number, or text that SQLite would take for 0."""
        number = f"CAST({self._name} AS DOUBLE PRECISION)"
        return f"({number} = 'NaN' OR {number} <> {self._name} AND {self._name} + 0 <> {self._name})"

    def compared(self, operator: str, threshold: float) -> str:
        return f"{self._name} + 0 {operator} {self._rounded(threshold)}"

    def is_one_of(self, categories: Sequence[Any]) -> str:
        return _membership(f"{self._name} + 0", map(self._rounded_as_column, categories))

    def is_none_of(self, categories: Sequence[Any]) -> str:
        return _membership(f"{self._name} + 0", map(self._rounded_as_column, categories), negated=True)

    def _rounded_as_column(self, number: float) -> str:
        """`predict` compares 4-byte floats in 4 bytes. COALESCE gives its first value the column's type."""
        rounded = number if isinstance(number, int) else array("f", [number])[0]
        exact, short = literal(number), value_text(number)
        if rounded == number or math.isinf(rounded):
            return exact
        if _SHORT_DECIMAL.fullmatch(short) and exact == f"{short}e0":
            return f"COALESCE({short}, {self._name})"
        is_float32 = f"COALESCE({_LAST_EXACT_IN_FLOAT32 + 1}, {self._name}) = {_LAST_EXACT_IN_FLOAT32}"
        return f"CASE WHEN {is_float32} THEN {literal(rounded)} ELSE {exact} END"


class _Dates(SqlColumn):
    """Compared as ISO text, since SQLite has no type for them."""

    @property
    def _iso(self) -> str:
        """With a space before the time, and without the marks for UTC."""
        return f"REPLACE(REPLACE(REPLACE(RTRIM({self._text}, 'Z'), '+00:00', ''), '+00', ''), 'T', ' ')"

    def is_unreadable(self) -> str:
        """Any other way to write a date, and any other time zone."""
        has_shape = f"{self._iso} LIKE '____-__-__' OR {self._iso} LIKE '____-__-__ __:__%'"
        return f"(NOT ({has_shape}) OR LTRIM(SUBSTR({self._iso}, 11), '0123456789:. ') <> '')"

    def compared(self, operator: str, threshold: float) -> str:
        # One moment has many spellings. They sort from the shortest to the one with the most zeros.
        longest = date_of(threshold).isoformat(" ", "microseconds") + "000"
        shortest = re.sub(r"( 00:00:00\.|:00\.|\.)?0+$", "", longest)
        return f"{self._iso} {operator} {literal(longest if operator in ('<=', '>') else shortest)}"


def _membership(value: str, literals: Iterable[str], negated: bool = False) -> str:
    first, *others = literals
    if others:
        return f"{value} {'NOT IN' if negated else 'IN'} ({', '.join([first, *others])})"
    return f"{value} {'<>' if negated else '='} {first}"


def _text_literals(values: Iterable[Any]) -> list[str]:
    return [literal(value_text(value)) for value in values]


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold {text!r}, since it has a NUL character.")
    return quote + text.replace(quote, 2 * quote) + quote


def literal(value: Any) -> str:
    if isinstance(value, float):
        return _double(value)
    return value_text(value) if isinstance(value, int) else _quoted(str(value), "'")


def _double(number: float) -> str:
    """Text that each database reads as exactly this number."""
    if math.isinf(number):
        return "1e999" if number > 0 else "-1e999"
    text = value_text(number)
    if text.lstrip("-").isdecimal():
        return text
    # SQLite can round the wrong way where the shortest text lies almost midway between two doubles.
    if abs(Decimal(text) - Decimal(number)) > Decimal(math.ulp(number)) * Decimal("0.49"):
        text = f"{number:.17e}"
    # Without an exponent, DuckDB reads a DECIMAL, whose conversion can be inexact.
    return text if "e" in text else text + "e0"
