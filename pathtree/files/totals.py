"""Tell a last row of totals from a row of data that happens to be called Total."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from ..data.number_text import BLANKS, is_number, looks_missing, parse_number
from ..data.spelling import folded, tidy
from ..errors import InputError
from .bulk import PlainNumbers


def ends_in_totals(columns: Sequence[Sequence[str]], row_number: Callable[[int], int]) -> bool:
    """Whether the last row is called a total and adds up. It stops if that row is neither totals nor whole data."""
    rows = len(columns[0])
    if rows < 3 or not any(_is_total(column[-1]) for column in columns if not isinstance(column, PlainNumbers)):
        return False
    name, *filled = [column for column in columns if tidy(column[-1])]
    if not _is_total(name[-1]):
        return False
    figures = [column for column in filled if not _is_total(column[-1]) and not looks_missing(tidy(column[-1]))]
    if all(is_number(tidy(column[-1])) for column in figures) and set(map(_adds_up, figures)) - {None} == {True}:
        return True
    if any(not tidy(column[-1]) and all(map(tidy, column[:-1])) for column in columns):
        raise InputError(
            f"Row {row_number(rows - 1)} is called {tidy(name[-1])!r} but does not add up, and it has empty cells. "
            "Remove it, or write ? in them if it is data."
        )
    return False


def _is_total(cell: str) -> bool:
    return folded(cell).rstrip(":") in ("total", "totals", "grand total", "sum")


def _adds_up(column: Sequence[str]) -> bool | None:
    """None for a column of words, under which a number is only a count. Fractions may have been rounded."""
    cells = [cell for cell in map(tidy, column) if cell not in BLANKS and not looks_missing(cell)]
    readings = [[number[0] for cell in cells if (number := parse_number(cell, mark))] for mark in ".,"]
    verdicts = [
        math.isclose(sum(parts), total, rel_tol=0 if all(map(float.is_integer, parts)) else 1e-3, abs_tol=1e-9)
        for *parts, total in (numbers for numbers in readings if len(numbers) == len(cells))
    ]
    return any(verdicts) if verdicts else None
