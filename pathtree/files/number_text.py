"""Numbers as people type them: either decimal mark, grouped thousands, a currency or per cent sign."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ..data.columns import Array

CELLS_TO_JUDGE_A_MARK = 30
BLANKS = ("", "?")
# These mean "missing" only in a column of numbers, dates or truth values; beside words they are words.
MISSING_WORDS = frozenset(
    [
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "nan",
        "nat",
        "null",
        "none",
        "nil",
        "missing",
        "-",
        "--",
        "\u2013",
        "\u2014",
        ".",
    ]
)

_SIGNS = "$€£¥%"
_AS_NAN = dict.fromkeys([*BLANKS, "NA", "N/A", "null", "NULL"], "nan")
ZERO_PADDED = re.compile(r"0\d+")


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


@cache
def _pattern(mark: str) -> re.Pattern[str]:
    point, group = re.escape(mark), re.escape(other_mark(mark))
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’\u00a0\u202f]\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}|\d+"
    number = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity)"
    return re.compile(rf"([+-]?)([{_SIGNS}]?)[ \u00a0]?([+-]?)({number})[ \u00a0\u202f]?([{_SIGNS}]?)", re.ASCII)


def parse_number(cell: str, mark: str) -> tuple[float, str] | None:
    """The number that a tidy cell spells with this decimal mark, and its currency or per cent sign."""
    found = _pattern(mark).fullmatch(cell.replace("\u2212", "-"))
    if not found or found[1] and found[3]:
        return None
    digits = "".join(char for char in found[4] if char.isalnum() or char in mark + "+-")
    return float(found[1] + found[3] + digits.replace(mark, ".")), found[2] + found[5]


def is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdecimal() or any(parse_number(cell, mark) for mark in ".,")


def shown_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that some cell can only be read with. 1.234 shows neither; 1.5 and 0.234 show the point."""
    marks: set[str] = set()
    for cell in cells:
        if "." in cell or "," in cell:
            fitting = [mark for mark in ".," if parse_number(cell.strip(), mark)]
            if len(fitting) == 1:
                marks.add(fitting[0])
    return marks


def marks_in_columns(columns: Iterable[Sequence[str]]) -> set[str]:
    """The decimal marks that the first cells of some columns show."""
    return set().union(*(shown_marks(cells[:CELLS_TO_JUDGE_A_MARK]) for cells in columns))


def plain_numbers(cells: Sequence[str], mark: str) -> Array | None:
    """A whole column at the speed of `float`, or None if any cell needs more care."""
    text = "".join(cells)
    if "_" in text or other_mark(mark) in text or not text.isascii():
        return None
    spelled = (cell.replace(",", ".") for cell in cells) if mark == "," else cells
    try:
        numbers = np.array([float(_AS_NAN.get(cell, cell)) for cell in spelled])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).any() else None
