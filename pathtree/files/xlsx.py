"""Excel workbooks, through openpyxl. Cells become text, and are then read as a delimited file's are."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any

from ..data.columns import value_text
from ..data.spelling import folded
from ..errors import InputError, require
from ..phrases import listing
from .layout import SAMPLE_ROWS, columns_of, find_layout, is_blank, sheet_of
from .sheet import Hints, ReadOptions, Sheet

MOST_CELLS = 50_000_000


@dataclass
class _Page:
    """Rows by their number from 1, formulas by row and column, and merged ranges as (left, top, right, bottom)."""

    rows: dict[int, list[str]] = field(default_factory=dict)
    formulas: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)
    has_fractions: bool = False


def read_xlsx(content: bytes, options: ReadOptions, hints: Hints) -> Sheet:
    mark = options.decimal or "."
    pages = _load(content, options.sheet, mark, computed=False)
    name = _choose(pages)
    page = pages[name]
    if formulas := page.formulas:
        page = _load(content, name, mark, computed=True)[name]
        _refuse_uncalculated(content, formulas, page)
    rows = {number: row for number, row in page.rows.items() if number > options.skip and not is_blank(row)}
    width = max(map(len, rows.values()), default=0)
    if width * len(rows) > MOST_CELLS:
        raise _too_large()
    margin = min((next(index for index, cell in enumerate(row) if cell.strip()) for row in rows.values()), default=0)
    numbered = [(number, (row + [""] * (width - len(row)))[margin:]) for number, row in rows.items()]
    layout = find_layout(numbered[:SAMPLE_ROWS], options.header, hints)
    body = numbered[layout.first_data_row :]
    _fill_merged(dict(body), page.merged, margin)
    sheet = sheet_of(layout, columns_of(layout, body), lambda row: body[row][0])
    sheet.marks = {mark} if page.has_fractions else set()
    sheet.notes += [f"sheet {name!r}"] if len(pages) > 1 else []
    return sheet


def _load(content: bytes, wanted: str | None, mark: str, computed: bool) -> dict[str, _Page]:
    """Each visible sheet, or the wanted one."""
    openpyxl = require("openpyxl", "openpyxl", "Reading .xlsx")
    pages = {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are of no use here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
            for source in book.worksheets:
                if source.sheet_state == "visible" if wanted is None else folded(source.title) == folded(wanted):
                    pages[source.title] = page = _page(source, mark)
                    # openpyxl lists merged cells only in its other mode, which holds every cell in memory.
                    ranges = re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', source._get_source().read())
                    page.merged = [openpyxl.utils.range_boundaries(cells.decode()) for cells in ranges]
    except InputError:
        raise
    except Exception as error:  # a damaged archive can fail in zipfile, zlib, the XML parser or openpyxl
        raise InputError(f"This is not a readable .xlsx workbook ({error}).") from None
    if not pages:
        raise InputError(f"There is no sheet {wanted!r}. Give --sheet with one of: {listing(book.sheetnames)}.")
    return pages


def _page(source: Any, mark: str) -> _Page:
    source.reset_dimensions()  # some programs record a size that is too small
    page, cells = _Page(), 0
    for number, row in enumerate(source.iter_rows(), 1):
        cells += len(row) or 1
        if cells > MOST_CELLS:
            raise _too_large()
        page.formulas |= {(number, i): str(cell.value) for i, cell in enumerate(row) if cell.data_type == "f"}
        page.has_fractions |= any(type(cell.value) is float for cell in row)
        texts = [_text(cell, mark) for cell in row]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            page.rows[number] = texts
    return page


def _text(cell: Any, mark: str) -> str:
    if cell.value is None:
        return " " if cell.data_type == "str" else ""  # a formula that was calculated, and gave empty text
    text = cell.value.isoformat() if isinstance(cell.value, datetime) else value_text(cell.value)
    if type(cell.value) not in (int, float):
        return text
    if "%" in cell.number_format and "%" in re.sub(r'"[^"]*"|[\\_].', "", cell.number_format):
        text = f"{Decimal(text).scaleb(2):f}%"  # as it is shown, and as it is exported to CSV
    return text.replace(".", mark)


def _refuse_uncalculated(content: bytes, formulas: dict[tuple[int, int], str], page: _Page) -> None:
    """Programs that cannot calculate leave each result empty (openpyxl), or 0 and ask Excel to do it (XlsxWriter)."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {"xl/workbook.xml", "docProps/app.xml", "docProps/core.xml"}.intersection(archive.namelist())
        about = b"".join(map(archive.read, parts)).lower()
    results = {(row, column): "".join(page.rows.get(row, [])[column : column + 1]) for row, column in formulas}
    unsaved = [at for at, text in results.items() if not text and ('""' not in formulas[at] or b"openpyxl" in about)]
    if b'fullcalconload="1"' in about and set(results.values()) <= {"", "0", "0%", "00:00:00"}:
        unsaved += [at for at, text in results.items() if text]
    if unsaved:
        raise InputError(
            f"Row {unsaved[0][0]}, column {unsaved[0][1] + 1} is a formula whose result was not saved. "
            "Open the workbook in a spreadsheet program, recalculate it and save it again."
        )


def _fill_merged(rows: dict[int, list[str]], merged: list[tuple[int, int, int, int]], margin: int) -> None:
    """Each place of a merged cell gets its value, unless it spans the whole table, as a footnote does."""
    last = max(rows, default=0)
    for left, top, right, bottom in merged:
        if top in rows and 0 < left - margin <= len(rows[top]) and not 1 < len(rows[top]) <= right - left + 1:
            places = range(left - margin - 1, min(right - margin, len(rows[top])))
            for number in filter(rows.__contains__, range(top, min(bottom, last) + 1)):
                rows[number][places.start : places.stop] = [rows[top][places.start]] * len(places)


def _too_large() -> InputError:
    return InputError(f"The sheet has more than {MOST_CELLS:,} cells, which is the limit. Save it as CSV.")


def _choose(pages: dict[str, _Page]) -> str:
    tables = [name for name, page in pages.items() if sum(len(row) > 1 for row in page.rows.values()) > 1]
    if len(tables) > 1:
        raise InputError(f"Several sheets hold a table: {listing(tables)}. Choose one with --sheet.")
    return tables[0] if tables else max(pages, key=lambda name: len(pages[name].rows))
