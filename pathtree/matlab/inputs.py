"""Accept what a MATLAB user brings, and refuse what the programs cannot mean."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import InputError

CATEGORICAL, NUMERICAL = 1, 2


def numbers(data: Any, name: str) -> Array:
    """A float64 array of at most two dimensions, without NaN."""
    try:
        array = np.asarray(data)
        if array.dtype.kind not in "biufO":
            raise TypeError
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"{name} must hold only numbers, in rows of equal length. Code text as numbers first."
        ) from None
    if array.ndim > 2:
        raise InputError(f"{name} must be a vector or a matrix, but it has shape {array.shape}.")
    holes = np.isnan(array)
    if holes.any():
        place = ", ".join(str(index + 1) for index in np.argwhere(np.atleast_1d(holes))[0])
        raise InputError(f"{name}({place}) is NaN. The coursework has no missing values; pathtree.fit accepts them.")
    return array


def vector(data: Any, name: str) -> Array:
    array = numbers(data, name)
    if array.ndim == 2 and min(array.shape) > 1:
        raise InputError(f"{name} must be a row or column vector, but it is {array.shape[0]} x {array.shape[1]}.")
    return array.ravel()


def training_data(data: Any, data_name: str, labels: Any, labels_name: str) -> tuple[Array, Array]:
    matrix, column = numbers(data, data_name), vector(labels, labels_name)
    if matrix.size == 0:
        raise InputError(f"{data_name} is empty: there is nothing to learn from.")
    if matrix.ndim < 2:
        matrix = matrix.reshape((1, -1) if len(column) == 1 else (-1, 1))
    if len(matrix) != len(column):
        raise InputError(f"{data_name} has {len(matrix)} rows, but {labels_name} has {len(column)} labels.")
    return matrix, column


def column_number(number: float, name: str, width: int | None) -> int:
    if number < 1:
        raise InputError(f"{name} holds {number:g}, but MATLAB's column numbers start at 1.")
    if not float(number).is_integer():
        raise InputError(f"{name} holds {number:g}, which is not a column number.")
    if width is not None and number > width:
        raise InputError(f"{name} holds {number:g}, but the data has only {width} columns.")
    return int(number)


def column_numbers(numerical_cols: Any, width: int | None = None) -> list[int]:
    given = vector(() if numerical_cols is None else numerical_cols, "numerical_cols").tolist()
    columns = [column_number(number, "numerical_cols", width) for number in given]
    if len(set(columns)) < len(columns):
        raise InputError(f"numerical_cols names a column twice: {columns}.")
    return columns


def column_types(X_type: Any, width: int | None = None) -> list[int]:
    types = vector(X_type, "X_type").tolist()
    if width is not None and len(types) != width:
        raise InputError(f"X_type has {len(types)} entries, but the data has {width} columns.")
    for position, kind in enumerate(types, 1):
        if kind not in (CATEGORICAL, NUMERICAL):
            raise InputError(f"X_type({position}) is {kind:g}; it must be 1 (categorical) or 2 (numerical).")
    return [int(kind) for kind in types]


def label_array(labels: Any) -> Array:
    """Integers where every label is whole, so that they print as MATLAB prints them."""
    array = np.asarray(labels, dtype=float)
    return array.astype(np.int64) if ((array == np.trunc(array)) & (np.abs(array) <= 2**53)).all() else array
