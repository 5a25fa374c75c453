"""Take apart the containers that users bring. pandas, Polars and Arrow are recognised without importing them."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from .cells import Cells, WrongType, cells_of_array, cells_of_codes, cells_of_values, has_huge, is_masked, respelled
from .columns import Array, Column, default_names, refuse_repeated_names
from .matching import by_name, by_position, names_for_partial
from .reading import Reading

_LIBRARIES = ("pandas", "polars", "pyarrow")


@dataclass(frozen=True, eq=False)
class Frame:
    """Columns that are converted only when asked for. `matrix` is set where the input is one block of numbers."""

    rows: int
    width: int
    names: list[str] | None
    cells: Callable[[int], Cells]
    matrix: Array | None = None

    def positions_of(
        self, columns: Sequence[Column], named: bool, open_ended: bool = False, partial: bool = False
    ) -> Sequence[int]:
        """Where each of a table's columns stands: by name if both sides have names, else by position."""
        if self.names is None and self.width == len(columns) and not partial:
            return range(self.width)
        wanted = [column.name for column in columns]
        names = names_for_partial(wanted, self.width) if partial and named and not self.names else self.names
        found = by_name(wanted, names, named, open_ended)
        return by_position(wanted, self.width, open_ended, Reading())[0] if found is None else found

    def spelt_as(self, columns: Sequence[Column], positions: Sequence[int]) -> Frame:
        """The columns at `positions`, each value spelt as the category of `columns` that it resembles."""

        def cells(index: int) -> Cells:
            return respelled(self.cells(positions[index]), columns[index])

        return Frame(self.rows, len(columns), [column.name for column in columns], cells)


def frame_of(data: Any, one_row_if_flat: bool = False) -> Frame:
    """Accept a 2-D array, rows (sequences, dicts or named tuples), a dict of columns, or a library's frame.

    A flat sequence is one column, or one row if `one_row_if_flat`.
    """
    if isinstance(data, Frame):
        return data
    if isinstance(data, np.ndarray):
        return _frame_of_array(data, one_row_if_flat)
    if hasattr(data, "toarray"):
        raise WrongType("Sparse input is not supported; pass X.toarray().")
    if library := _library(data):
        return _frame_of_library(data, library, one_row_if_flat)
    if isinstance(data, Mapping):
        return _frame_of_mapping(data)
    if hasattr(data, "__array__"):
        return _frame_of_array(np.asarray(data), one_row_if_flat)
    if not _is_sequence(data):
        advice = " To read a file, use read_data or read_for." if isinstance(data, str | os.PathLike) else ""
        raise InputError(f"Expected a table of rows and columns, not {type(data).__name__}.{advice}")
    is_named_row = one_row_if_flat and hasattr(data, "_fields")
    return _frame_of_rows([data] if is_named_row else list(data), one_row_if_flat)


def cells_of(series: Any, name: str) -> Cells:
    """Accept one column: a sequence, an array, a column vector, or a pandas, Polars or Arrow series."""
    if isinstance(series, Cells):
        return series
    library = "" if isinstance(series, np.ndarray | list) else _library(series)
    if library and not hasattr(type(series), "columns"):
        return {"pandas": _pandas_cells, "polars": _polars_cells, "pyarrow": _arrow_cells}[library](series, name)
    if not _is_sequence(series) and not hasattr(series, "__array__"):
        raise InputError(f"{name} must be a sequence with one value per row, not {type(series).__name__}.")
    if isinstance(series, list | tuple) and not (series and isinstance(series[0], list | np.ndarray)):
        return cells_of_values(series, name)
    if isinstance(series, np.ndarray) and series.ndim == 1 and not series.dtype.names:
        return cells_of_array(series, name)
    frame = frame_of(series)
    if frame.width != 1:
        raise InputError(f"{name} must have one value per row, but it has {frame.width} columns.")
    return frame.cells(0)


def _library(data: Any) -> str:
    """The library that defines the object's class or one of its bases."""
    roots = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    return next((library for library in _LIBRARIES if library in roots), "")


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
    if _by_field(rows[0]) is not None:
        records = [record for record in map(_by_field, rows) if record is not None]
        if len(records) < len(rows):
            raise InputError("Some rows name their values and others do not. Give them all in one form.")
        names = dict.fromkeys(name for record in records for name in record)
        return _frame_of_mapping({name: [record.get(name) for record in records] for name in names})
    if not _is_sequence(rows[0]):
        rows = [rows] if one_row_if_flat else [[value] for value in rows]
    width = len(rows[0])
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple) and not _is_sequence(row) or len(row) != width:
            raise InputError(f"Row {index} (from 0) does not have {width} values, as row 0 has.")
    columns = list(zip(*rows))
    return Frame(len(rows), width, None, lambda index: cells_of_values(columns[index], f"x{index}"))


def _by_field(row: Any) -> Mapping[Any, Any] | None:
    """A row that names its values: a dict, a named tuple, a NumPy record, a pandas series or a database's row."""
    if isinstance(row, Mapping):
        return row
    names = row.dtype.names if isinstance(row, np.void) else getattr(row, "_fields", None)
    if hasattr(row, "keys"):
        names = tuple(row.keys())
    if not names or list(names) == list(range(len(names))):
        return None
    record = dict(zip(names, row))
    if len(record) < len(names):
        refuse_repeated_names(names)
    return record


def _frame_of_library(data: Any, library: str, one_row_if_flat: bool) -> Frame:
    if library == "pyarrow" and hasattr(data, "column_names"):
        return _frame_of_columns(data.column_names, data.columns, data.num_rows)
    if library == "pyarrow" and hasattr(data, "to_pylist"):
        return _frame_of_rows(data.to_pylist(), one_row_if_flat)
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
    if dtype.name.startswith("Sparse"):
        return cells_of_array(np.asarray(series), name)
    if dtype.name == "category":
        categorical = getattr(series, "array", series)
        return Cells("categorical", categorical.codes.astype(np.int32), dtype.categories.tolist(), declared=True)
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return cells_of_array(series.to_numpy(), name)
    if dtype.kind in "iuf" and not series.isna().any():
        return Cells("numeric", series.to_numpy(dtype=dtype.numpy_dtype))
    if dtype.kind == "f":
        return Cells("numeric", series.to_numpy(dtype=dtype.numpy_dtype, na_value=np.nan))
    try:
        codes, distinct = series.factorize()
    except TypeError:
        return cells_of_values(series.tolist(), name)
    return cells_of_codes(codes, distinct.tolist(), name)


def _polars_cells(series: Any, name: str) -> Cells:
    kind = type(series.dtype).__name__
    if kind == "Enum":
        codes = series.to_physical().cast(int).fill_null(-1).to_numpy()
        return Cells("categorical", codes.astype(np.int32), series.dtype.categories.to_list(), declared=True)
    if kind in ("String", "Categorical"):
        series = series.cast(str)
        distinct = series.drop_nulls().unique().to_list()
        codes = series.replace_strict(distinct, list(range(len(distinct))), default=-1).to_numpy()
        return cells_of_codes(codes.astype(np.int32), distinct, name)
    if kind in ("Int128", "UInt128"):
        return cells_of_values(series.to_list(), name)
    array = series.to_numpy()
    is_rounded = series.dtype.is_integer() and array.dtype.kind == "f" and has_huge(array)
    return cells_of_values(series.to_list(), name) if is_rounded else cells_of_array(array, name)


def _arrow_cells(series: Any, name: str) -> Cells:
    series = series.combine_chunks() if hasattr(series, "chunks") else series
    kind = str(series.type)
    if kind.startswith(("dictionary", "string", "large_string")):
        encoded = series.dictionary_encode()
        codes, distinct = encoded.indices.cast("int32").fill_null(-1).to_numpy(), encoded.dictionary.to_pylist()
        if kind.startswith("dictionary") and None not in distinct:
            return Cells("categorical", codes, distinct, declared=True)
        return cells_of_codes(codes, distinct, name)
    is_whole = kind.startswith(("int", "uint")) and not series.null_count
    if is_whole or kind.startswith(("float", "double", "timestamp", "duration")):
        return cells_of_array(series.to_numpy(zero_copy_only=False), name)
    return cells_of_values(series.to_pylist(), name)
