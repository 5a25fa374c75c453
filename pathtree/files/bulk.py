"""Let NumPy split a large, regular file and parse its numbers. Whatever it might read otherwise, it gives up.

It decides nothing. Its columns are the text that the careful reader would give, and some also hold their numbers.
"""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..data.columns import Array
from ..data.number_text import plain_numbers

# NumPy stops at a hole, so each is respelled as a NaN that no one would type, and put back in columns of text.
_NAN_FOR = {"": "+nAn", "?": "-nAn", "NA": "+naN"}
_SWAP_MARKS = bytes.maketrans(b",.", b".,")


@dataclass(eq=False)
class PlainNumbers(Sequence[str]):
    """A column of text, with the `values` that it spells under `mark`. Text past the `head` is fetched on demand."""

    values: Array
    mark: str
    may_hold_mark: bool
    head: Sequence[str]
    fetch: Callable[[], Sequence[str]]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Any:
        is_in_head = isinstance(rows, slice) and rows.start is None and 0 <= (rows.stop or -1) <= len(self.head)
        return self.head[rows] if is_in_head else self.fetch()[rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fetch())


def parse_in_bulk(body: str, heads: Sequence[Sequence[str]], delimiter: str, mark: str) -> list[Sequence[str]] | None:
    """The columns of `body`, which holds only rows of data and whose columns begin as `heads` do. None if in doubt."""
    numbers = [plain_numbers(head, mark) for head in heads]
    is_plain = [head is not None for head in numbers]
    # Columns with few values may be wanted as categories, and the last one usually is.
    repeats = [index for index, head in enumerate(heads) if is_plain[index] and 10 * len(set(head)) < len(head)]
    is_plain[-1] &= len(heads) - 1 not in repeats
    has_odd_space = delimiter == " " and (not body.isascii() or any(char in body for char in '"\v\f\x1c\x1d\x1e\x1f'))
    if not any(is_plain) or delimiter in mark + "." or has_odd_space or '"' in body and body.count('"') % 2:
        return None
    types = {index: float if plain else object for index, plain in enumerate(is_plain)}
    has_holes = any(hole in head for head in heads for hole in _NAN_FOR)
    found = None if has_holes else _load(_swapped(body, mark), types, delimiter)
    respelled = _NAN_FOR if found is None else {}
    if respelled and delimiter != " " and not any(spelled in body for spelled in respelled.values()):
        found = _load(_holes_as_nan(_swapped(body, mark), delimiter), types, delimiter)
    if found is None:
        return None
    texts = {index: _as_written(found[index], mark, respelled) for index in types if not is_plain[index]}
    # After a space, a quote opens a cell for the csv module, but not for NumPy.
    if '"' in body and any('"' in "".join(cells) for cells in texts.values()):
        return None
    holey = np.arange(len(found[0]))
    for index in types.keys() - texts.keys():
        holey = holey[np.isnan(found[index][holey])]
    if any(not any(cells[row].strip() for cells in texts.values()) for row in holey.tolist()):
        return None  # perhaps an empty row
    unasked, is_marked = len(texts), mark in body

    def fetch(index: int) -> Sequence[str]:
        """Each call is another pass, so the second also fetches what is likely to be asked for next."""
        if index not in texts:
            wanted = sorted({index, *(repeats if len(texts) > unasked else ())} - texts.keys())
            cells = _load(body, dict.fromkeys(wanted, object), delimiter, wanted) or {}
            texts.update({other: _as_written(cells[other], ".", {}) for other in wanted})
        return texts[index]

    return [
        PlainNumbers(found[index].copy(), mark, is_marked, head, partial(fetch, index))
        if is_plain[index]
        else texts[index]
        for index, head in enumerate(heads)
    ]


def _load(body: str, types: dict[int, Any], delimiter: str, only: list[int] | None = None) -> dict[int, Array] | None:
    lines, dtype = body.split("\n"), np.dtype([(str(index), kind) for index, kind in types.items()])
    try:
        records = np.loadtxt(lines, dtype, None, delimiter.strip(" ") or None, usecols=only, quotechar='"', ndmin=1)
    except ValueError:
        return None
    is_line_by_line = len(records) == len(lines) - lines.count("") and max(map(len, lines)) < csv.field_size_limit()
    return {index: records[str(index)] for index in types} if is_line_by_line else None


def _swapped(text: str, mark: str) -> str:
    """With commas and points exchanged if the mark is a comma, which NumPy does not know."""
    if mark == ".":
        return text
    return text.encode(errors="surrogatepass").translate(_SWAP_MARKS).decode(errors="surrogatepass")


def _as_written(cells: Array, mark: str, respelled: dict[str, str]) -> list[str]:
    joined = _swapped("\n".join(cells.tolist()), mark)
    for hole, spelled in respelled.items():
        joined = joined.replace(spelled, hole)
    return joined.split("\n")


def _holes_as_nan(body: str, delimiter: str) -> str:
    body = f"\n{body}\n"
    for hole, spelled in _NAN_FOR.items():
        if hole in body:
            # Twice between delimiters, since neighbouring holes share one.
            for before, after in [(delimiter, delimiter)] * 2 + [("\n", delimiter), (delimiter, "\n")]:
                body = body.replace(before + hole + after, before + spelled + after)
    return body[1:]
