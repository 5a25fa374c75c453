"""A question as a CSV file, and the flags with which `check` reads it back as the data that it was made from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..errors import InputError
from ..files.datasets import read_training_file
from ..files.sheet import ReadOptions
from ..render.data_table import data_grid
from ..render.spreadsheet import csv_text
from ..teach.check.choices import divide_alike

# An option of ReadOptions with its value. One that lists columns comes once for each.
Flag = tuple[str, Any]


class Question:
    """Some rows as CSV. Text that a spreadsheet would run gains an apostrophe, which is then part of the value."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self.csv = csv_text(cells_of(data))

    def read_back(self, flags: Sequence[Flag]) -> Dataset:
        """The data that `check` gets with these flags, or an InputError if that is not the data that was written."""
        options: dict[str, Any] = {name: [] for name in ("categorical", "keep_case")}
        for name, value in flags:
            options[name] = [*options[name], value] if name in options else value
        content = self.csv.encode("utf-8", "backslashreplace")
        read, written = read_training_file("CSV", None, ReadOptions(**options), content=content).data, self._data
        if not read.named or (len(read), len(read.columns)) != (len(written), len(written.columns)):
            raise InputError("CSV: a row or a column would be lost.")
        pairs = zip((*written.columns, written.target), (*read.columns, read.target))
        for (column, other), old, new in zip(pairs, (*written.values, written.labels), (*read.values, read.labels)):
            if column.kind != other.kind or not (
                divide_alike(old, new) and new.min() >= 0
                if column.is_categorical
                else np.array_equal(old, new.astype(old.dtype))
            ):
                raise InputError(f"CSV: the values of {column.name!r} would change.")
        return read

    def reads_back(self, flags: Sequence[Flag]) -> bool:
        try:
            self.read_back(flags)
        except InputError:
            return False
        return True


def cells_of(data: Dataset) -> list[Sequence[str]]:
    """The header, and then the rows."""
    grid = data_grid(data, np.arange(len(data)), list(range(len(data.columns))))
    return [cells[1:] for cells in (grid.header, *grid.rows)]


def every_flag(data: Dataset) -> list[Flag]:
    """Flags that leave a reader nothing to work out."""
    columns = enumerate((*data.columns, data.target))
    # A position is safe in every shell, where a name may not be.
    names = [c.name if re.fullmatch(r"\w[\w.-]*", c.name) else str(place) for place, c in columns if c.is_categorical]
    by_column = [(option, name) for option in ("categorical", "keep_case") for name in names]
    return [("header", True), ("delimiter", ","), ("decimal", "."), *by_column]


def fewest_flags(questions: Sequence[Question], flags: list[Flag]) -> list[Flag]:
    """Those of `flags` that some question needs. All of them together must be enough."""
    needed: list[Flag] = []
    while misread := next((question for question in questions if not question.reads_back(needed)), None):
        kept = flags
        for flag in flags:
            fewer = [other for other in kept if other != flag]
            if flag not in needed and misread.reads_back(fewer):
                kept = fewer
        needed = kept
    return needed


def words_of(flags: Sequence[Flag]) -> list[str]:
    """As they are typed on the command line."""
    words = []
    for option in dict(flags):
        values = [value for name, value in flags if name == option]
        words += [f"--{option.replace('_', '-')}", *([] if values == [True] else [",".join(values)])]
    return words
