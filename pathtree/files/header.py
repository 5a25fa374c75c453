"""Tell a row of column names from a row of data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from ..data.columns import TRUTH_WORDS
from ..data.date_text import is_date
from ..data.number_text import BLANKS, is_number, looks_missing
from ..data.spelling import folded, tidy
from .sheet import Hints, Row

_ROWS_TO_JUDGE_A_KIND = 20
# What one cell of the row can suggest, given the cells below it.
_NAME = "a word above numbers"
_VALUE = "a number above numbers"
_RECURS = "a word that its column repeats"
_LONE = "the only word that a long column does not repeat"
_NEW = "a word that its column lacks"
_UNIQUE = "a word in a column where none repeats"


def is_header(row: Row, body: Sequence[Row], hints: Hints) -> bool | None:
    """None where it could be either."""
    cells = [folded(cell) for cell in row]
    known_names = sum(cell in hints.names and cell not in hints.values for cell in cells)
    if known_names and 2 * known_names >= min(len(hints.names), len(cells)):
        return True
    columns = [[other[index] for other in body] for index in range(len(cells))]
    votes = [_vote(cell, below, hints) for cell, below in zip(row, columns)]
    count = Counter(votes)
    for_header = count[_NAME] + count[_LONE] + count[_NEW]
    if (
        body
        and not count[_RECURS]
        and _is_numbering([cell for cell, vote in zip(cells, votes) if vote == _VALUE], cells)
    ):
        if not cells[0] or for_header or any("." in cell for below in columns for cell in below):
            return True
        return False if cells[-1] in map(folded, columns[-1]) else None
    if count[_NAME]:
        return True if not count[_VALUE] and (for_header > count[_RECURS] or row in body) else None
    if count[_VALUE]:
        return False if count[_RECURS] or not count[_LONE] else None
    if not count[_RECURS]:
        return False if not for_header + count[_UNIQUE] else None if hints.by_position else True
    return False if not for_header or votes[-1] == _RECURS and count[_RECURS] > for_header else None


def _is_numbering(numbers: list[str], cells: list[str]) -> bool:
    """Columns that are named by a run of years, or 0, 1, 2 as pandas names them."""
    if len(numbers) < 2 or not all(number.isdecimal() and len(number) <= 4 for number in numbers):
        return False
    first = int(numbers[0])
    is_run = [int(number) for number in numbers] == list(range(first, first + len(numbers)))
    return is_run and (1900 <= first <= 2100 or first == 0 and len(cells) > 2 and cells[-len(numbers) :] == numbers)


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell in TRUTH_WORDS or is_date(cell)


def _vote(cell: str, below: Sequence[str], hints: Hints) -> str | None:
    if tidy(cell) in BLANKS:
        return None
    present = (folded(other) for other in map(tidy, below) if other not in BLANKS and not looks_missing(other))
    sample, is_hole, cell = list(islice(present, _ROWS_TO_JUDGE_A_KIND)), looks_missing(tidy(cell)), folded(cell)
    if 2 * sum(map(_is_value, sample)) > len(sample) or not sample and _is_value(cell):
        return _VALUE if _is_value(cell) else None if is_hole else _RECURS if cell in hints.values else _NAME
    counts = Counter(map(folded, below))
    if cell in counts or cell in hints.values:
        return _RECURS
    if len(counts) == len(below):
        return _UNIQUE
    return _LONE if len(below) >= 8 and min(counts.values()) > 1 else _NEW
