"""Training data as numbered rows of text, so that a reader can find the rows that an explanation cites."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from ..data.columns import Array, Column, meaning, value_text
from ..data.dataset import Dataset
from ..phrases import counted
from .document import Block, Paragraph
from .grid import Grid

MOST_COLUMNS = 40
# A reader can check the counts against a table of a few pages. Of a longer one, a sample shows what it is like.
_MOST_ROWS_PRINTED, _ROWS_IN_A_SAMPLE = 200, 20


def columns_shown(data: Dataset, important: Collection[str | None]) -> list[int]:
    """All of them, or in wide data the `important` ones first; in the data's order either way."""
    names = data.names
    return sorted(sorted(range(len(names)), key=lambda index: names[index] not in important)[:MOST_COLUMNS])


def data_grid(data: Dataset, rows: Array, columns: list[int]) -> Grid:
    """`rows` count from 0, and are numbered from 1. The label comes last."""
    shown = [(data.columns[index], data.values[index]) for index in columns] + [(data.target, data.labels)]
    cells = [_texts(column, values[rows]) for column, values in shown]
    align = "".join("r" if column.kind == "numeric" else "l" for column, _ in shown)
    return Grid(["row", *(column.name for column, _ in shown)], [*zip(map(str, rows + 1), *cells)], "r" + align)


def data_blocks(data: Dataset, important: Collection[str | None] = ()) -> Iterator[Block]:
    count = len(data) if len(data) <= _MOST_ROWS_PRINTED else _ROWS_IN_A_SAMPLE
    yield data_grid(data, np.arange(count), columns_shown(data, important))
    more = {"more row": len(data) - count, "more column": len(data.columns) - MOST_COLUMNS}
    if left_out := [counted(number, what) for what, number in more.items() if number > 0]:
        yield Paragraph(f"The data has {' and '.join(left_out)}.")


def _texts(column: Column, values: Array) -> list[str]:
    if column.is_categorical:
        return ["?" if code < 0 else value_text(column.categories[code]) for code in values.tolist()]
    # By way of its text, a float32 of 0.1 is not 0.10000000149.
    return ["?" if value != value else column.text(meaning(str(value))) for value in values]
