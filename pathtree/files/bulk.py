"""Let NumPy parse the numbers of a large, regular file. Anything irregular is left to the careful reader."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data.cells import Cells
from .number_text import ZERO_PADDED, marks_in_columns, plain_numbers

# NumPy stops at a hole, so each is respelled as a NaN that no one would type, and put back in columns of text.
_NAN_FOR = {"": "+nAn", "?": "-nAn", "NA": "+naN"}
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


def parse_in_bulk(
    text: str, first_line: int, sample: Sequence[Sequence[str]], delimiter: str, decimal: str | None
) -> list[Sequence[str] | Cells] | None:
    """Columns that begin, in `sample`, as plain numbers come back parsed, and the others as text. None if in doubt.

    The data starts at `first_line` of the text, counted from 0.
    """
    columns = list(zip(*sample))
    marks = {decimal} if decimal else marks_in_columns(columns)
    mark = "," if marks == {","} else "."
    if len(marks) > 1 or mark == delimiter or not marks and delimiter == ";" or delimiter == ".":
        return None
    is_plain = [_is_plain(cells, mark) for cells in columns]
    if not any(is_plain) or '"' in text and text.count('"') % 2:
        return None

    def with_points(text: str) -> str:
        return (
            text.encode(errors="surrogatepass").translate(_SWAP_MARKS).decode(errors="surrogatepass")
            if mark == ","
            else text
        )

    dtype = np.dtype([(f"c{index}", float if plain else object) for index, plain in enumerate(is_plain)])
    text, has_holes = with_points(text), any(cell in _NAN_FOR for cells in columns for cell in cells)
    records, respelled = None if has_holes else _records(text, first_line, dtype, delimiter), {}
    if records is None and delimiter != " " and not any(spelled in text for spelled in _NAN_FOR.values()):
        records, respelled = _records(_holes_as_nan(text, delimiter), first_line, dtype, delimiter), _NAN_FOR
    if records is None:
        return None
    found: list[Sequence[str] | Cells] = []
    is_empty = np.ones(len(records), bool)
    for index, plain in enumerate(is_plain):
        values = records[f"c{index}"]
        if plain:
            found.append(Cells("numeric", values))
            is_empty &= np.isnan(values) if is_empty.any() else False
            continue
        joined = with_points("\n".join(values.tolist()))
        for hole, spelled in respelled.items():
            joined = joined.replace(spelled, hole)
        if '"' in joined:  # after a space, a quote opens a cell for the csv module, but not for NumPy
            return None
        found.append(joined.split("\n"))
    texts = [cells for cells in found if not isinstance(cells, Cells)]
    has_blank_row = any(not any(cells[row].strip() for cells in texts) for row in np.flatnonzero(is_empty).tolist())
    return None if has_blank_row else found


def _is_plain(cells: Sequence[str], mark: str) -> bool:
    """Whether parsing loses nothing: no codes such as 007, which may be wanted as text."""
    numbers = plain_numbers(cells, mark)
    if numbers is None or (np.abs(numbers) >= 2**53).any() or any(map(ZERO_PADDED.fullmatch, cells)):
        return False
    return all(cell in _NAN_FOR or cell.lower() == "nan" for cell, number in zip(cells, numbers) if number != number)


def _records(text: str, first_line: int, dtype: np.dtype[np.void], delimiter: str) -> np.ndarray | None:
    lines = text.split("\n")[first_line:]
    try:
        records = np.loadtxt(lines, dtype, None, None if delimiter == " " else delimiter, quotechar='"', ndmin=1)
    except ValueError:
        return None
    return records if len(records) == len(lines) - lines.count("") else None  # else a cell runs across lines


def _holes_as_nan(body: str, delimiter: str) -> str:
    body = f"\n{body}\n"
    for hole, spelled in _NAN_FOR.items():
        if hole in body:
            # Twice between delimiters, since neighbouring holes share one.
            for before, after in [(delimiter, delimiter)] * 2 + [("\n", delimiter), (delimiter, "\n")]:
                body = body.replace(before + hole + after, before + spelled + after)
    return body[1:]
