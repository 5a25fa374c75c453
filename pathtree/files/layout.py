"""Find the table among rows of text: its width, any title above it, and whether it has a header."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..data.cells import Cells
from ..data.columns import refuse_repeated_names, value_text
from ..errors import InputError
from ..phrases import counted
from .header import is_header
from .number_text import is_number
from .sheet import Hints, Row, Sheet, folded, tidy

SAMPLE_ROWS = 1000
_MOST_TITLES = 50
_TOTAL_WORDS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True)
class Layout:
    """`titles` rows come first, then the header if there is one."""

    titles: int
    header: list[str] | None
    width: int

    @property
    def first_data_row(self) -> int:
        return self.titles + (self.header is not None)


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells in the lower half, where there are no titles. The wider wins a tie."""
    widths = Counter(map(len, rows[len(rows) // 2 :] if len(rows) > 2 else rows))
    return max(widths, key=lambda width: (widths[width], width))


def find_layout(rows: Sequence[Row], row_number: Callable[[int], int], header: bool | None, hints: Hints) -> Layout:
    """`rows` are the first rows that are not blank."""
    if not rows:
        raise InputError("The file is empty.")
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
                f"Row {row_number(start)} may be a header or data: {', '.join(rows[start])[:60]!r}. Give --header or "
                "--no-header, or --skip N if the table starts after row N."
            )
        return found

    rows = [_aligned_with(rows[0], rows[1:], width), *rows[1:]]
    top = rows[:_MOST_TITLES]
    most = max(filled(row[:width]) for row in top)
    start = next((i for i, row in enumerate(top) if fits(row) and filled(row) >= max(min(2, most), most - 1)), 0)
    whole = next((i for i, row in enumerate(top) if fits(row) and filled(row) == most), 0)
    if whole > start and header is not False and rows[start][0].strip() and verdict(whole):
        start = whole  # a title of several cells
    elif start and not has_header(start):
        # Without a header below them, only lines of one cell are surely not data.
        start = next(i for i, row in enumerate(rows) if i == start or fits(row) or filled(row) > 1)
    elif start and header is None and filled(rows[start - 1]) > max(2, width / 2) and fits(rows[start - 1]):
        start -= 1  # a header with a few empty cells, above data that merely resembles a header
    if not fits(rows[start]):
        raise ragged_error(row_number(start), rows[start], width)
    return Layout(start, _names(rows[start][:width]) if has_header(start) else None, width)


def _aligned_with(first: Row, body: Sequence[Row], width: int) -> Row:
    """numpy.savetxt puts a # before its header, and R's write.table leaves out the name of its row numbers."""
    if len(first) == width + 1 and first[0] == "#":
        return first[1:]
    is_numbered = len(body) > 2 and all(row[0] == str(number) for number, row in enumerate(body, 1))
    return ["", *first] if is_numbered and len(first) == width - 1 > 1 else first


def ragged_error(number: int, row: Row, width: int) -> InputError:
    return InputError(
        f"Row {number} has {counted(len(row), 'cell')} where the others have {width}: {', '.join(row)[:60]!r}. "
        "Correct or remove it; if the separator is misread, give --delimiter."
    )


def _names(row: Row) -> list[str]:
    names = [tidy(cell) for cell in row]
    names[0] = names[0].removeprefix("# ")  # as numpy.savetxt writes it
    return names


def sheet_of_rows(rows: list[Row], numbers: list[int], header: bool | None, hints: Hints, delimiter: str = "") -> Sheet:
    """`rows` holds every row that is not blank, and `numbers` their rows in the file."""
    layout = find_layout(rows[:SAMPLE_ROWS], numbers.__getitem__, header, hints)
    body, numbers, width = rows[layout.first_data_row :], numbers[layout.first_data_row :], layout.width
    if set(map(len, body)) != {width}:
        for row, number in zip(body, numbers):
            if len(row) < width or not is_blank(row[width:]):
                raise ragged_error(number, row, width)
    if layout.header and width > 1 and rows[layout.titles] in body:
        raise InputError(
            f"Row {numbers[body.index(rows[layout.titles])]} repeats the header. Remove it, or give --no-header."
        )
    columns = list(islice(zip(*body), width)) if body else [()] * width
    return finished_sheet(layout, Sheet(layout.header, [*columns], len(body), numbers.__getitem__, delimiter))


def finished_sheet(layout: Layout, sheet: Sheet) -> Sheet:
    """Drop the margins that spreadsheets and data frames add, and name any column that has no name."""
    if layout.titles:
        sheet.notes.append(f"skipped {counted(layout.titles, 'title row')}")
    if _ends_in_totals(sheet):
        sheet.notes.append("left out the last row, of totals")
        sheet.rows -= 1
        sheet.columns = [replace(c, values=c.values[:-1]) if isinstance(c, Cells) else c[:-1] for c in sheet.columns]
    names = sheet.header
    if names is None:
        sheet.notes.append("no header")
        return sheet
    if sheet.rows and len(names) > 1 and not names[0] and _names_rows(sheet.columns[0]):
        sheet.notes.append("left out an unnamed first column of row names")
        del names[0], sheet.columns[0]
    kept = [
        index
        for index, (name, column) in enumerate(zip(names, sheet.columns))
        if name or isinstance(column, Cells) or not is_blank(column)
    ]
    sheet.columns = [sheet.columns[index] for index in kept]
    sheet.unnamed = {position for position, index in enumerate(kept) if not names[index]}
    sheet.header = [names[index] or f"x{position}" for position, index in enumerate(kept)]
    refuse_repeated_names(sheet.header)
    return sheet


def _ends_in_totals(sheet: Sheet) -> bool:
    """Left in, its sum of the labels would pass for one more class."""
    texts = [column for column in sheet.columns if not isinstance(column, Cells)]
    worded = [column for column in texts if sheet.rows > 2 and column[-1].strip() and not is_number(tidy(column[-1]))]
    if len(worded) != 1 or worded[0] is not sheet.columns[0] or len(sheet.columns) < 2:
        return False
    return folded(worded[0][-1]).rstrip(":") in _TOTAL_WORDS and worded[0].count(worded[0][-1]) == 1


def _names_rows(column: Sequence[str] | Cells) -> bool:
    cells = [value_text(number) for number in column.values.tolist()] if isinstance(column, Cells) else column
    return all(cell.strip().isdecimal() or not is_number(cell.strip()) for cell in cells) and len(set(cells)) == len(
        cells
    )
