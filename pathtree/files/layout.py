"""Find the table among rows of text: its width, any title above it, and whether it has a header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from ..data.columns import refuse_repeated_names
from ..data.number_text import is_number, looks_missing
from ..data.spelling import folded, tidy
from ..errors import InputError
from ..phrases import counted
from .bulk import PlainNumbers
from .header import is_header
from .sheet import Hints, Row, Sheet
from .totals import ends_in_totals

SAMPLE_ROWS = 1000
_MOST_TITLES = 50


@dataclass(frozen=True)
class Layout:
    """`titles` rows come first, then the header if there is one."""

    titles: int
    header: list[str] | None
    width: int
    ends_in_delimiter: bool

    @property
    def first_data_row(self) -> int:
        return self.titles + (self.header is not None)


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells in the lower half, where there are no titles. The wider wins a tie."""
    widths = Counter(map(len, rows[len(rows) // 2 :] if len(rows) > 2 else rows))
    return max(widths, key=lambda width: (widths[width], width))


def find_layout(head: Sequence[tuple[int, Row]], header: bool | None, hints: Hints) -> Layout:
    """`head` holds the first rows that are not blank, each with its number in the file."""
    if not head:
        raise InputError("The file is empty.")
    rows = [row for _, row in head]
    width = usual_width(rows)
    full = [row for row in rows if len(row) >= width]
    while width > 1 and not any(row[width - 1].strip() for row in full):
        width -= 1  # a delimiter at the end of every line

    def filled(row: Row) -> int:
        return sum(map(bool, map(str.strip, row)))

    def fits(row: Row) -> bool:
        return len(row) >= width and is_blank(row[width:])

    def verdict(start: int) -> bool | None:
        return is_header(rows[start][:width], [row for row in rows[start + 1 :] if fits(row)], hints)

    def has_header(start: int) -> bool:
        found = verdict(start) if header is None else header
        if found is None:
            raise InputError(
                f"Row {head[start][0]} may be a header or data: {', '.join(rows[start])[:60]!r}. Give --header or "
                "--no-header, or --skip N if the table starts after row N."
            )
        return found

    rows = [_aligned_with(rows[0], rows[1:], width), *rows[1:]]
    top = rows[:_MOST_TITLES]
    most = max(filled(row[:width]) for row in top)
    start = next((i for i, row in enumerate(top) if fits(row) and filled(row) >= max(min(2, most), most - 1)), 0)
    whole = next((i for i, row in enumerate(top) if fits(row) and filled(row) == most), 0)
    if width == 1 and header is not False:  # only its name can tell a lone column's header from a title
        start = next((i for i, row in enumerate(top) if folded(row[0]) in hints.names - hints.values), 0)
    elif whole > start and header is not False and rows[start][0].strip() and verdict(whole):
        start = whole  # a title of several cells
    elif start and not has_header(start):
        # Without a header below them, only lines of one cell are surely not data.
        start = next(i for i, row in enumerate(rows) if i == start or fits(row) or filled(row) > 1)
    elif start and header is None and filled(rows[start - 1]) > max(2, width / 2) and fits(rows[start - 1]):
        start -= 1  # a header with a few empty cells, above data that merely resembles a header
    if not fits(rows[start]):
        raise _ragged_error(head[start][0], rows[start], width)
    if width == 1:
        _refuse_gaps(head[start : start + 2])
    return Layout(start, _names(rows[start][:width]) if has_header(start) else None, width, width < usual_width(rows))


def _aligned_with(first: Row, body: Sequence[Row], width: int) -> Row:
    """numpy.savetxt puts a # before its header, and R's write.table leaves out the name of its row numbers."""
    if len(first) == width + 1 and first[0] == "#":
        return first[1:]
    is_numbered = len(body) > 2 and all(row[0] == str(number) for number, row in enumerate(body, 1))
    return ["", *first] if is_numbered and len(first) == width - 1 > 1 else first


def _ragged_error(number: int, row: Row, width: int) -> InputError:
    return InputError(
        f"Row {number} has {counted(len(row), 'cell')} where the others have {width}: {', '.join(row)[:60]!r}. "
        "Correct or remove it; if the separator is misread, give --delimiter."
    )


def _names(row: Row) -> list[str]:
    names = [tidy(cell) for cell in row]
    names[0] = names[0].removeprefix("# ")  # as numpy.savetxt writes it
    return names


def columns_of(layout: Layout, body: Sequence[tuple[int, Row]]) -> list[Sequence[str]]:
    """`body` holds each row of data with its number in the file."""
    for number, row in body:
        if len(row) != layout.width and (len(row) < layout.width or not is_blank(row[layout.width :])):
            raise _ragged_error(number, row, layout.width)
    if layout.width == 1:
        _refuse_gaps(body)
    return list(islice(zip(*(row for _, row in body)), layout.width)) if body else [()] * layout.width


def _refuse_gaps(rows: Sequence[tuple[int, Row]]) -> None:
    """In a table of one column, skipping an empty row would move every later answer up."""
    for (number, row), (following, _) in zip(rows, rows[1:]):
        if following > number + 1 and "\n" not in row[0]:
            raise InputError(f"Row {number + 1} is empty. Write ? if it is a missing value, or else remove it.")


def sheet_of(layout: Layout, columns: list[Sequence[str]], row_number: Callable[[int], int]) -> Sheet:
    """Drop the margins that spreadsheets and data frames add, and name any column that has no name."""
    names = layout.header
    cautions = [f"skipped {counted(layout.titles, 'title row')}"] if layout.titles else []
    if ends_in_totals(columns, row_number):
        cautions.append("left out the last row, of totals")
        columns = [column[:-1] for column in columns]
    rows, unnamed = len(columns[0]), set()
    if names is not None:
        _refuse_repeated_header(names, columns, row_number)
        if rows and len(names) > 1 and not names[0] and _names_rows(columns[0]):
            cautions.append("left out an unnamed first column of row names")
            names, columns = names[1:], columns[1:]
        kept = [(name, column) for name, column in zip(names, columns) if name or not is_blank(column)]
        unnamed = {index for index, (name, _) in enumerate(kept) if not name}
        names, columns = [name or f"x{index}" for index, (name, _) in enumerate(kept)], [column for _, column in kept]
        refuse_repeated_names(names)
    sheet = Sheet(names, [*columns], rows, row_number, notes=[] if names else ["no header"], cautions=cautions)
    sheet.unnamed, sheet.ends_in_delimiter = unnamed, layout.ends_in_delimiter
    return sheet


def _refuse_repeated_header(names: Row, columns: list[Sequence[str]], row_number: Callable[[int], int]) -> None:
    """Only words count, since a row of data may well be 0, 1, 2."""
    worded = {n: column for n, column in zip(names, columns) if n and not is_number(n) and not looks_missing(n)}
    if len(names) > 1 and worded and not any(isinstance(column, PlainNumbers) for column in worded.values()):
        header = tuple(worded)
        for row, cells in enumerate(zip(*worded.values())):
            if header[0] in cells[0] and tuple(map(tidy, cells)) == header:
                raise InputError(f"Row {row_number(row)} repeats the header. Remove it, or give --no-header.")


def _names_rows(column: Sequence[str]) -> bool:
    cells = set(map(str.strip, column))
    return len(cells) == len(column) and all(cell.isdecimal() or not is_number(cell) for cell in cells)
