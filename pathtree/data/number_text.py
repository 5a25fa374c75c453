"""Numbers as people type them: either decimal mark, grouped thousands, a currency or per cent sign, a time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from .columns import Array

BLANKS = ("", "?", "#N/A")
TIME_SIGN = ":"
_MISSING_WORDS = {"na", "n/a", "n.a.", "#n/a", "<na>", "nan", "-nan", "+nan", "nat", "null", "missing"}
_MISSING_WORDS |= {"-", "--", "\u2013", "\u2014", "."}

_SIGNS = "$€£¥%"


class _Floats(dict[str, float]):
    __missing__ = staticmethod(float)


HOLES = dict.fromkeys([*BLANKS, "NA", "N/A", "null", "NULL"], np.nan)
# As `float`, but NaN for the usual holes. It runs for each cell of a large file, and no Python frame is entered.
float_or_nan = _Floats(HOLES).__getitem__


def looks_missing(word: str) -> bool:
    """Whether it means "missing" among numbers, dates or truth values. Python writes None; "none" may mean zero."""
    return word == "None" or word.lower() in _MISSING_WORDS


def _other_mark(mark: str) -> str:
    return "," if mark == "." else "."


@cache
def _pattern(mark: str) -> re.Pattern[str]:
    point, group = re.escape(mark), re.escape(_other_mark(mark))
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d+"
    number = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity)"
    return re.compile(rf"([+-]?)([{_SIGNS}]?)[ \u00a0]?([+-]?)({number})[ \u00a0\u202f]?([{_SIGNS}]?)", re.ASCII)


def parse_number(cell: str, mark: str) -> tuple[float, str] | None:
    """The number that a tidy cell spells with this decimal mark, and its sign. 85% is 0.85, and a time is in seconds.

    >>> parse_number("1.200,5 €", ","), parse_number("85%", "."), parse_number("1:30 PM", ".")
    ((1200.5, '€'), (0.85, '%'), (48600.0, ':'))
    """
    if TIME_SIGN in cell:
        return _parse_time(cell, mark)
    found = _pattern(mark).fullmatch(cell.replace("\u2212", "-"))
    if not found or found[1] and found[3]:
        return None
    digits = "".join(char for char in found[4] if char.isalnum() or char in mark + "+-")
    spelled, sign = found[1] + found[3] + digits.replace(mark, "."), found[2] + found[5]
    if "%" in sign:  # moving the point is exact, as dividing by 100 is not
        return float(spelled) / 100 if "e" in spelled.lower() or "n" in spelled.lower() else float(
            spelled + "e-2"
        ), sign
    return float(spelled), sign


def _parse_time(cell: str, mark: str) -> tuple[float, str] | None:
    """A time of day or a duration. 59:30 is neither, since it could be hours or minutes."""
    clock = rf"(\d{{1,9}}):([0-5]\d)(?::([0-5]\d(?:{re.escape(mark)}\d+)?))?"
    found = re.fullmatch(rf"(?:(-?\d{{1,9}}) days?,? \+?)?{clock} ?([ap]m)?", cell, re.IGNORECASE | re.ASCII)
    if not found or int(found[2]) > (12 if found[5] else np.inf if found[4] else 24):
        return None
    hours = hour_of(int(found[2]), found[5]) + 24 * int(found[1] or 0)
    return hours * 3600 + int(found[3]) * 60 + float((found[4] or "0").replace(mark, ".")), TIME_SIGN


def hour_of(hour: int, half: str | None) -> int:
    """The hour from 0 to 23, where `half` is AM or PM."""
    return hour % 12 + 12 * (half.lower() == "pm") if half else hour


def is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdecimal() or any(parse_number(cell, mark) for mark in ".,")


def is_marked(cell: str) -> bool:
    """Whether it is a number whose value depends on the decimal mark."""
    return ("." in cell or "," in cell) and parse_number(cell, ".") != parse_number(cell, ",")


def shown_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that some cell can only be read with. 1.234 shows neither; 1.5 and 0.234 show the point."""
    marks: set[str] = set()
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in ".," if parse_number(cell.strip(), mark)]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return marks


def plain_numbers(cells: Sequence[str], mark: str) -> Array | None:
    """A whole column at the speed of `float`, or None if any cell needs more care."""
    text = "".join(cells)
    if "_" in text or _other_mark(mark) in text or not text.isascii():
        return None
    spelled = (cell.replace(",", ".") for cell in cells) if mark == "," else cells
    try:
        numbers = np.fromiter(map(float_or_nan, spelled), float, len(cells))
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).any() else None
