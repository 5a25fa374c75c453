"""CSV in which users' text stays text when a spreadsheet opens it."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from ..data.columns import NUMBER


def inert(cell: str) -> str:
    """An apostrophe before what could be a formula. Numbers, and a sign alone, cannot be."""
    could_run = cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1 and not NUMBER.fullmatch(cell)
    return "'" + cell if could_run or cell.startswith(("\t", "\r")) else cell


def csv_line(cells: Sequence[str]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(inert, cells))
    return buffer.getvalue().removesuffix("\r\n")


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    return "".join(csv_line(cells) + "\n" for cells in rows)
