"""Labelled rows, encoded once for every learner."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..phrases import counted, first_few
from .cells import Cells, as_categories, cells_of_column, training_column
from .columns import Array, Column, column_position, default_names, refuse_repeated_names
from .frames import Frame, cells_of, frame_of
from .reading import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Feature columns and their labels.

    `values` holds one array per column: numbers (NaN if missing) or category codes (-1 if missing).
    `labels` holds codes into `target.categories`. `named` is false where the names were made up.
    Data from a file has the file's base `name`, and the `reading` by which later files are to be read.
    """

    columns: tuple[Column, ...]
    values: tuple[Array, ...]
    target: Column
    labels: Array
    named: bool = True
    reading: Reading | None = None
    name: str = ""

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Dataset: {self.summary()}>"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.target.categories

    def refuse_without_labels(self) -> None:
        if (self.labels < 0).all():
            raise InputError(f"The target {self.target.name!r} has no value in any row. Fill it in, or choose another.")

    def frame(self) -> Frame:
        def cells(index: int) -> Cells:
            return cells_of_column(self.columns[index], self.values[index])

        return Frame(len(self), len(self.columns), self.names if self.named else None, cells)

    def take(self, rows: Array) -> Dataset:
        """Some of the rows. The classes stay; a category that is not declared stays only if a row holds it."""
        encoded = [
            training_column(column.name, cells_of_column(column, values[rows]))
            for column, values in zip(self.columns, self.values)
        ]
        columns, values = zip(*encoded)
        return replace(self, columns=columns, values=values, labels=self.labels[rows])

    def summary(self, target: str = "") -> str:
        """`target` stands for the target's name."""
        target = f"target {target or repr(self.target.name)} ({counted(len(self.classes), 'class', 'classes')})"
        unlabelled = int(np.count_nonzero(self.labels < 0))
        without = f" ({unlabelled:,} without a label)" if unlabelled else ""
        return f"{counted(len(self), 'row')}{without}; {kinds_summary(self.columns)}; {target}"


def kinds_summary(columns: Sequence[Column]) -> str:
    parts = []
    for kind in ("numeric", "categorical", "date"):
        names = [column.name for column in columns if column.kind == kind]
        if names:
            parts.append(f"{len(names)} {kind} ({first_few(names, 6)})")
    return ", ".join(parts)


def as_frame(data: Any, one_row_if_flat: bool = False) -> Frame:
    return data.frame() if isinstance(data, Dataset) else frame_of(data, one_row_if_flat)


def as_dataset(
    X: Any,
    y: Any = None,
    categorical: Iterable[str | int] | str | int | None = None,
    feature_names: Iterable[str] | None = None,
) -> Dataset:
    """Encode any accepted input. `X` may already be a Dataset, and then `y` is left out."""
    if isinstance(X, Dataset) and y is None and categorical is None and feature_names is None and len(X):
        return X
    frame = as_frame(X)
    if frame.rows == 0 or frame.width == 0:
        raise InputError(f"The data is empty: it has {frame.rows} rows and {frame.width} columns.")
    target, labels = labels_of(X, y, frame.rows)
    given_names = frame.names if feature_names is None else [str(name) for name in feature_names]
    made_up = X.names if isinstance(X, Dataset) else default_names(frame.width)
    names = made_up if given_names is None else given_names
    if len(names) != frame.width:
        raise InputError(f"feature_names has {len(names)} names, but the data has {frame.width} columns.")
    refuse_repeated_names(names)
    forced = _forced_positions(categorical, names)
    columns, values = [], []
    for index, name in enumerate(names):
        cells = frame.cells(index)
        if index in forced:
            cells = as_categories(cells)
        elif not cells.declared and not isinstance(X, Dataset):
            _refuse_stray_numbers(name, cells)
        column, encoded = training_column(name, cells)
        columns.append(column)
        values.append(encoded)
    source = (X.reading, X.name) if isinstance(X, Dataset) else (None, "")
    return Dataset(tuple(columns), tuple(values), target, labels, given_names is not None, *source)


def labels_of(X: Any, y: Any, rows: int) -> tuple[Column, Array]:
    """The target and its codes, from `y` or from the Dataset `X`."""
    if isinstance(X, Dataset):
        if y is not None:
            raise InputError("A Dataset holds its own labels; leave y out.")
        return X.target, X.labels
    if y is None:
        raise InputError("No labels: pass y, or a Dataset from read_data.")
    cells = cells_of(y, "y")
    if len(cells.values) != rows:
        raise InputError(f"X has {rows} rows, but y has {len(cells.values)} labels.")
    name = getattr(y, "name", None)
    # Integers with holes arrive as floats; only labels that were given as floats stay floats.
    has_holes = cells.kind == "numeric" and bool(np.isnan(cells.values).any())
    return training_column(name if isinstance(name, str) and name else "class", as_categories(cells, has_holes))


def _forced_positions(categorical: Any, names: list[str]) -> set[int]:
    if categorical is None:
        return set()
    if isinstance(categorical, str) and categorical == "all" and "all" not in names:
        return set(range(len(names)))
    wanted: list[Any] = [categorical] if isinstance(categorical, str | int | np.integer) else list(categorical)
    if len(wanted) == len(names) and all(isinstance(flag, bool | np.bool_) for flag in wanted):
        return set(np.flatnonzero(wanted).tolist())
    return {column_position(column, names) for column in wanted}


def _refuse_stray_numbers(name: str, cells: Cells) -> None:
    numbers = [type(value) in (int, float) for value in cells.distinct]
    if any(numbers) and not all(numbers):
        code = numbers.index(False)
        raise InputError(
            f"Column {name!r} holds numbers, but row {cells.first_row_of(code)} (from 0) holds "
            f"{cells.distinct[code]!r}. Correct it, or name the column in `categorical`."
        )
