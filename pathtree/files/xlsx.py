"""Excel workbooks, through openpyxl. Cells become text, and are then read as a delimited file's are."""

from __future__ import annotations

import io
import warnings
from datetime import datetime
from typing import Any

from ..data.columns import value_text
from ..errors import InputError, require
from ..phrases import listing
from .layout import is_blank, sheet_of_rows
from .sheet import Hints, ReadOptions, Row, Sheet, folded

MOST_CELLS = 50_000_000
_Rows = dict[int, list[Any]]


def read_xlsx(content: bytes, options: ReadOptions, hints: Hints) -> Sheet:
    sheets, formulas = _load(content, options.sheet, computed=False)
    name = _choose(sheets)
    if formulas[name]:
        sheets = _load(content, name, computed=True)[0]
        results = [sheets[name].get(row, [])[column : column + 1] for row, column in formulas[name]]
        if all(result in ([], [None]) for result in results):
            row, column = formulas[name][0]
            raise InputError(
                f"Row {row}, column {column + 1} is a formula whose result was not saved. "
                "Open the workbook in a spreadsheet program and save it again."
            )
    texts = {number: [_text(cell) for cell in row] for number, row in sheets[name].items()}
    texts = {number: row for number, row in texts.items() if number > options.skip and not is_blank(row)}
    width = max(map(len, texts.values()), default=0)
    if width * len(texts) > MOST_CELLS:
        raise _too_large()
    margin = min((next(index for index, cell in enumerate(row) if cell.strip()) for row in texts.values()), default=0)
    rows: list[Row] = [(row + [""] * (width - len(row)))[margin:] for row in texts.values()]
    sheet = sheet_of_rows(rows, list(texts), options.header, hints)
    if len(sheets) > 1:
        sheet.notes.append(f"sheet {name!r}")
    return sheet


def _load(
    content: bytes, wanted: str | None, computed: bool
) -> tuple[dict[str, _Rows], dict[str, list[tuple[int, int]]]]:
    """The rows of each visible sheet, or of the wanted one, and where its formulas are."""
    openpyxl = require("openpyxl", "openpyxl", "Reading .xlsx")
    sheets: dict[str, _Rows] = {}
    formulas: dict[str, list[tuple[int, int]]] = {}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are of no use here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
            for page in book.worksheets:
                if page.sheet_state == "visible" if wanted is None else folded(page.title) == folded(wanted):
                    sheets[page.title], formulas[page.title] = _rows(page)
    except InputError:
        raise
    except Exception as error:  # a damaged archive can fail in zipfile, zlib, the XML parser or openpyxl
        raise InputError(f"This is not a readable .xlsx workbook ({error}).") from None
    if not sheets:
        raise InputError(f"There is no sheet {wanted!r}. Give --sheet with one of: {listing(book.sheetnames)}.")
    return sheets, formulas


def _rows(page: Any) -> tuple[_Rows, list[tuple[int, int]]]:
    page.reset_dimensions()  # some programs record a size that is too small
    rows: _Rows = {}
    formulas, cells = [], 0
    for number, row in enumerate(page.iter_rows(), 1):
        cells += len(row) or 1
        if cells > MOST_CELLS:
            raise _too_large()
        formulas += [(number, index) for index, cell in enumerate(row) if cell.data_type == "f"]
        values = [_shown_value(cell) for cell in row]
        while values and values[-1] is None:
            values.pop()
        if values:
            rows[number] = values
    return rows, formulas


def _shown_value(cell: Any) -> Any:
    """A cell that shows 85% holds 0.85. It is read as shown, which is also how it is exported to CSV."""
    if type(cell.value) in (int, float) and cell.number_format.endswith("%"):
        return f"{_text(float(f'{cell.value * 100:.15g}'))}%"
    return cell.value


def _too_large() -> InputError:
    return InputError(f"The sheet has more than {MOST_CELLS:,} cells, which is the limit. Save it as CSV.")


def _choose(sheets: dict[str, _Rows]) -> str:
    tables = [name for name, rows in sheets.items() if sum(len(row) > 1 for row in rows.values()) > 1]
    if len(tables) > 1:
        raise InputError(f"Several sheets hold a table: {listing(tables)}. Choose one with --sheet.")
    return tables[0] if tables else max(sheets, key=lambda name: len(sheets[name]))


def _text(value: Any) -> str:
    if isinstance(value, float) and not value.is_integer() and repr(value)[-4:-3] == ".":
        return f"{value!r}0"  # 1.2340 cannot be mistaken for a thousand and more
    return "" if value is None else value.isoformat() if isinstance(value, datetime) else value_text(value)
