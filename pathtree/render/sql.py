"""A table as one flat CASE expression. Flat, because SQLite's parser gives up on deeply nested ones."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from ..data.columns import Column, date_of, value_text
from ..errors import InputError
from ..table.paths import Bounds
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER


def as_sql(table: PathTable) -> str:
    """Follows `predict` for unseen values too. A missing value gives NULL, or -1 from a coursework table."""
    is_text = any(not isinstance(label, int | float) for label in table.classes)

    def answer(label: Any) -> str:
        return _literal(value_text(label) if is_text else label)

    columns, tree = {column.name: column for column in table.columns}, table.tree

    @cache  # neighbouring paths share most of their bounds
    def tests_for(bounds: Bounds) -> str:
        return " AND ".join(_tests(bounds, columns[bounds.column]))

    paths: list[str] = []
    fallbacks: list[str] = []
    for node, box in table.boxes():
        is_path = tree.label[node] != NO_ANSWER
        stop = _no_branch(table, node) if table.fallback else ""
        if is_path or stop:
            tests = [tests_for(bounds) for bounds in box]
            condition = " AND ".join(tests if is_path else [*tests, stop]) or "1 = 1"
            (paths if is_path else fallbacks).append(f"  WHEN {condition} THEN {answer(table.answer_at(node))}")
    otherwise = [] if table.fallback and paths else [f"  ELSE {answer(-1)}"]
    return "\n".join(["CASE", *(paths or [f"  WHEN 1 = 0 THEN {answer(-1)}"]), *fallbacks, *otherwise, "END"]) + "\n"


def _no_branch(table: PathTable, node: int) -> str:
    """The test for a value that is present and has no branch at this node; "" if there can be none."""
    if table.tree.column[node] == LEAF:
        return ""
    column = table.columns[table.tree.column[node]]
    taken = [table.condition(child) for child in table.tree.children(node)]
    if column.is_categorical:
        return _membership(column, [condition.value for condition in taken], negated=True)
    if len(taken) == 2:
        return ""
    return f"{_name(column)} {'>' if taken[0].operator == '<=' else '<='} {_threshold(column, taken[0].value)}"


def _tests(bounds: Bounds, column: Column) -> Iterator[str]:
    if column.is_categorical:
        yield _membership(column, list(bounds.categories), negated=False)
    if bounds.above is not None:
        yield f"{_name(column)} > {_threshold(column, bounds.above)}"
    if bounds.at_most is not None:
        yield f"{_name(column)} <= {_threshold(column, bounds.at_most)}"


def _membership(column: Column, values: list[Any], negated: bool) -> str:
    name = _name(column)
    if isinstance(column.categories[0], bool) and isinstance(column.categories[-1], bool):
        # Databases hold truth values as booleans, as 0 and 1, or as the text of an imported file.
        name, values = (
            f"UPPER(CAST({name} AS VARCHAR))",
            [word for flag in values for word in (value_text(flag), str(int(flag)))],
        )
    if len(values) == 1:
        return f"{name} {'<>' if negated else '='} {_literal(values[0])}"
    return f"{name} {'NOT IN' if negated else 'IN'} ({', '.join(map(_literal, values))})"


def _name(column: Column) -> str:
    return _quoted(column.name, '"')


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold {text!r}, since it has a NUL character.")
    return quote + text.replace(quote, 2 * quote) + quote


def _threshold(column: Column, value: float) -> str:
    # With its time of day a date also compares rightly as text, which is how SQLite holds it.
    return _literal(date_of(value).isoformat(" ") if column.kind == "date" else value)


def _literal(value: Any) -> str:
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
    from fractions import Fraction

    # SQLite can round the wrong way where the shortest text lies almost midway between two doubles.
    if abs(Fraction(text) - Fraction(number)) > Fraction(49, 100) * Fraction(math.ulp(number)):
        text = f"{number:.17e}"
    # Without an exponent, DuckDB reads a DECIMAL, whose conversion can be inexact.
    return text if "e" in text else text + "e0"
