"""Take apart the containers that users bring. pandas and Polars are recognised without importing them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..phrases import listing
from .cells import Cells, WrongType, cells_of_array, cells_of_codes, cells_of_values, is_masked
from .columns import Array, Column, counts_from_zero, default_names, refuse_repeated_names


@dataclass(frozen=True, eq=False)
class Frame:
    """Columns that are converted only when asked for. `matrix` is set where the input is one block of numbers."""

    rows: int
    width: int
    names: list[str] | None
    cells: Callable[[int], Cells]
    matrix: Array | None = None

    def positions_of(self, columns: Sequence[Column], named: bool, open_ended: bool = False) -> Sequence[int]:
        """Where each of a table's columns stands: by name if both sides have names, else by position."""
        if self.names is not None and not (open_ended and counts_from_zero(self.names)):
            position = {name: index for index, name in enumerate(self.names)}
            absent = [column.name for column in columns if column.name not in position]
            if not absent:
                return [position[column.name] for column in columns]
            if not named and set(position) == set(map(str, range(len(columns)))):  # pandas' own labels, reordered
                return [position[str(label)] for label in range(len(columns))]
            if named:
                raise InputError(f"The data has no column {listing(absent)}. It has: {listing(self.names)}.")
        if self.width != len(columns) and not (open_ended and self.width > len(columns)):
            raise InputError(f"The table has {len(columns)} columns, but the data has {self.width}.")
        return range(len(columns))


def frame_of(data: Any, one_row_if_flat: bool = False) -> Frame:
    """Accept a 2-D array, rows (sequences or dicts), a dict of columns, or a pandas or Polars frame.

    A flat sequence is one column, or one row if `one_row_if_flat`.
    """
    if isinstance(data, Frame):
        return data
    if isinstance(data, np.ndarray):
        return _frame_of_array(data, one_row_if_flat)
    if hasattr(data, "toarray"):
        raise WrongType("Sparse input is not supported; pass X.toarray().")
    library = _library(data)
    if library in ("pandas", "polars"):
        return _frame_of_library(data, library, one_row_if_flat)
    if isinstance(data, Mapping):
        return _frame_of_mapping(data)
    if hasattr(data, "__array__"):
        return _frame_of_array(np.asarray(data), one_row_if_flat)
    if not _is_sequence(data):
        raise InputError(f"Expected a table of rows and columns, not {type(data).__name__}.")
    return _frame_of_rows(list(data), one_row_if_flat)


def cells_of(series: Any, name: str) -> Cells:
    """Accept one column: a sequence, an array, a column vector, or a pandas or Polars series."""
    if isinstance(series, Cells):
        return series
    library = _library(series)
    if library in ("pandas", "polars") and len(series.shape) == 1:
        return _pandas_cells(series, name) if library == "pandas" else _polars_cells(series, name)
    if not _is_sequence(series) and not hasattr(series, "__array__"):
        raise InputError(f"{name} must be a sequence with one value per row, not {type(series).__name__}.")
    if isinstance(series, list | tuple) and not (series and isinstance(series[0], list | np.ndarray)):
        return cells_of_values(series, name)
    frame = frame_of(series)
    if frame.width != 1:
        raise InputError(f"{name} must have one value per row, but it has {frame.width} columns.")
    return frame.cells(0)


def _library(data: Any) -> str:
    """The library that defines the object's class or one of its bases."""
    roots = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    return "pandas" if "pandas" in roots else "polars" if "polars" in roots else ""


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str | bytes)


def _frame_of_array(array: Array, one_row_if_flat: bool) -> Frame:
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    if array.dtype.names:
        return _frame_of_mapping({name: array[name].ravel() for name in array.dtype.names})
    if array.ndim == 1:
        array = array[None, :] if one_row_if_flat else array[:, None]
    if array.ndim != 2:
        raise InputError(f"Expected rows and columns, but the array has shape {array.shape}.")
    matrix = array if array.dtype.kind in "iuf" and not is_masked(array) else None
    rows, width = array.shape
    return Frame(rows, width, None, lambda index: cells_of_array(array[:, index], f"x{index}"), matrix)


def _frame_of_columns(names: list[str] | None, columns: Sequence[Any], rows: int) -> Frame:
    refuse_repeated_names(names or [])
    shown = names or default_names(len(columns))
    return Frame(rows, len(columns), names, lambda index: cells_of(columns[index], shown[index]))


def _frame_of_mapping(data: Mapping[Any, Any]) -> Frame:
    names = [str(name) for name in data]
    columns = [column if _is_sequence(column) else [column] for column in data.values()]
    rows = len(columns[0]) if columns else 0
    for name, column in zip(names, columns):
        if len(column) != rows:
            raise InputError(f"Column {name!r} has {len(column)} values, but {names[0]!r} has {rows}.")
    return _frame_of_columns(names, columns, rows)


def _frame_of_rows(rows: list[Any], one_row_if_flat: bool) -> Frame:
    if not rows:
        return _frame_of_columns(None, [], 0)
    if all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _frame_of_mapping({name: [row.get(name) for row in rows] for name in names})
    if not _is_sequence(rows[0]):
        rows = [rows] if one_row_if_flat else [[value] for value in rows]
    width = len(rows[0])
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple) and not _is_sequence(row) or len(row) != width:
            raise InputError(f"Row {index} (from 0) does not have {width} values, as row 0 has.")
    columns = list(zip(*rows))
    return Frame(len(rows), width, None, lambda index: cells_of_values(columns[index], f"x{index}"))


def _frame_of_library(data: Any, library: str, one_row_if_flat: bool) -> Frame:
    if not hasattr(data, "shape"):
        raise InputError(f"Expected a frame that holds its rows, not {type(data).__name__}; collect it first.")
    if len(data.shape) == 1:
        if not one_row_if_flat:
            name = getattr(data, "name", None)
            return _frame_of_columns([name] if isinstance(name, str) and name else None, [data], len(data))
        labelled = library == "pandas" and all(isinstance(label, str) for label in data.index)
        return _frame_of_rows([data.to_dict() if labelled else data.to_list()], True)
    labels = list(data.columns)
    names = None if labels == list(range(len(labels))) else [str(label) for label in labels]
    columns = data.get_columns() if library == "polars" else [series for _, series in data.items()]
    return _frame_of_columns(names, columns, len(data))


def _pandas_cells(series: Any, name: str) -> Cells:
    dtype = series.dtype
    if dtype.name == "category":
        categorical = getattr(series, "array", series)
        return Cells("categorical", categorical.codes.astype(np.int32), dtype.categories.tolist(), declared=True)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return cells_of_array(series.to_numpy(), name)
    if dtype.kind in "iuf" and not series.isna().any():
        return Cells("numeric", series.to_numpy(dtype=dtype.numpy_dtype))
    if dtype.kind == "f":
        return Cells("numeric", series.to_numpy(dtype=float, na_value=np.nan))
    try:
        codes, distinct = series.factorize()
    except TypeError:
        return cells_of_values(series.tolist(), name)
    return cells_of_codes(codes, distinct.tolist())


def _polars_cells(series: Any, name: str) -> Cells:
    kind = type(series.dtype).__name__
    if kind == "Enum":
        codes = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return Cells("categorical", codes.astype(np.int32), series.dtype.categories.to_list(), declared=True)
    if kind in ("String", "Categorical"):
        series = series.cast(str)
        distinct = series.drop_nulls().unique().to_list()
        codes = series.replace_strict(distinct, list(range(len(distinct))), default=-1).to_numpy()
        return cells_of_codes(codes.astype(np.int32), distinct)
    return cells_of_array(series.to_numpy(), name)
