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
from ..data.number_text import HOLES, float_or_nan, plain_numbers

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


def parse_in_bulk(
    body: str, heads: Sequence[Sequence[str]], delimiter: str, mark: str, as_text: set[int]
) -> list[Sequence[str]] | None:
    """The columns of `body`, which holds only rows of data and whose columns begin as `heads` do. None if in doubt.

    Columns that are likely to be wanted `as_text` are not parsed, which saves a second pass.
    """
    plain = {i for i, head in enumerate(heads) if i not in as_text and plain_numbers(head, mark) is not None}
    has_odd_space = delimiter == " " and (not body.isascii() or any(char in body for char in '"\v\f\x1c\x1d\x1e\x1f'))
    if delimiter in mark + "." or has_odd_space or '"' in body and body.count('"') % 2:
        return None
    types = {index: float if index in plain else object for index in range(len(heads))}
    holey = {index for index in plain if not HOLES.keys().isdisjoint(heads[index])}
    found = _load(_swapped(body, mark), types, delimiter, holey)
    if found is None and holey != plain:
        found, holey = _load(_swapped(body, mark), types, delimiter, plain), plain
    if found is None:
        return None
    texts = {index: _swapped_cells(found[index].tolist(), mark) for index in types if index not in plain}
    words = "".join(map("".join, texts.values())) if holey or '"' in body else ""
    # After a space, a quote opens a cell for the csv module only. And `float` takes 1_000 and other scripts' digits.
    if '"' in words or holey and _oddities(words) != _oddities(body):
        return None
    rows = np.arange(len(found[0]))
    for index in plain:
        rows = rows[np.isnan(found[index][rows])]
    for cells in texts.values():
        rows = np.array([row for row in rows.tolist() if not cells[row].strip()], int)
    if len(rows):
        return None  # perhaps an empty row

    def fetch(index: int) -> Sequence[str]:
        """Each call costs a pass, so it also fetches the other columns that may be wanted as categories."""
        if index not in texts:
            wanted = [
                i for i in sorted(plain) if i == index or i not in texts and 10 * len(set(heads[i])) < len(heads[i])
            ]
            cells = _load(body, dict.fromkeys(wanted, object), delimiter, set(), wanted) or {}
            texts.update({other: cells[other].tolist() for other in wanted})
        return texts[index]

    is_marked = mark in body
    numbers = {i: PlainNumbers(found[i], mark, is_marked, heads[i], partial(fetch, i)) for i in plain}
    return [numbers[index] if index in numbers else texts[index] for index in types]


def _load(
    body: str, types: dict[int, Any], delimiter: str, holey: set[int], only: list[int] | None = None
) -> dict[int, Array] | None:
    lines, dtype = body.split("\n"), np.dtype([(str(index), kind) for index, kind in types.items()])
    options: dict[str, Any] = {"converters": dict.fromkeys(holey, float_or_nan), "usecols": only, "encoding": None}
    try:
        records = np.loadtxt(lines, dtype, None, delimiter.strip(" ") or None, quotechar='"', ndmin=1, **options)
    except ValueError:
        return None
    lengths = np.fromiter(map(len, lines), int, len(lines))
    is_line_by_line = len(records) == np.count_nonzero(lengths) and lengths.max() < csv.field_size_limit()
    return {index: records[str(index)] for index in types} if is_line_by_line else None


def _oddities(text: str) -> int:
    return text.count("_") + (0 if text.isascii() else len(text.encode(errors="surrogatepass")) - len(text))


def _swapped(text: str, mark: str) -> str:
    """With commas and points exchanged if the mark is a comma, which NumPy does not know."""
    if mark == ".":
        return text
    return text.encode(errors="surrogatepass").translate(_SWAP_MARKS).decode(errors="surrogatepass")


def _swapped_cells(cells: list[str], mark: str) -> list[str]:
    return cells if mark == "." else _swapped("\n".join(cells), mark).split("\n")
