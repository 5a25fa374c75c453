"""CSV in which users' text stays text when a spreadsheet opens it."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from ..data.columns import NUMBER


def inert(cell: str) -> str:
    """An apostrophe before what could be a formula. A number, a sign alone, and a sign with letters can run nothing."""
    is_harmless = len(cell) < 2 or NUMBER.fullmatch(cell) or cell[0] in "+-" and cell[1:].isalpha()
    could_run = cell.lstrip().startswith(("=", "+", "-", "@")) and not is_harmless
    return "'" + cell if could_run or cell.startswith(("\t", "\r")) else cell


def csv_line(cells: Sequence[str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(inert, cells))
    return buffer.getvalue().removesuffix("\r\n")


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    return "".join(csv_line(cells) + "\n" for cells in rows)
