"""Training data in a MATLAB workspace."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from ..data.cells import Cells, as_categories, cells_of_values
from ..data.columns import Array
from ..errors import InputError
from ..matlab.inputs import NUMERICAL, column_numbers, column_types
from .mat_file import Workspace
from .sheet import Sheet

COURSEWORK_NAMES = (("ds", "labels", "numerical_cols"), ("X_train", "y_train", "X_type"))


def read_mat_data(workspace: Workspace, variables: Sequence[str] | str, for_prediction: bool) -> Sheet:
    """`variables` names the matrix, then optionally the labels, then optionally the numerical columns or types."""
    names = variables.replace(",", " ").split() if isinstance(variables, str) else list(variables)
    if not names:
        names = _usual_names(workspace, for_prediction)
    if len(names) > 3:
        raise InputError("--variables takes at most three names: the matrix, the labels and the numerical columns.")
    matrix = workspace[names[0]]
    if matrix.dtype.kind not in "biuf" or matrix.ndim != 2:
        raise InputError(f"The variable {names[0]!r} is not a matrix of numbers.")
    rows, width = matrix.shape
    numerical = _numerical_columns(workspace[names[2]], names[2], width) if len(names) > 2 else None
    columns: list[Sequence[str] | Cells] = []
    for number, values in enumerate(
        matrix.T if matrix.itemsize == 8 or matrix.dtype.kind == "f" else matrix.T.astype(float), 1
    ):
        cells = Cells("numeric", values)
        columns.append(cells if numerical is None or number in numerical else as_categories(cells))
    if len(names) > 1:
        labels = _labels(workspace[names[1]], names[1])
        if len(labels.values) != rows:
            raise InputError(f"{names[0]} has {rows} rows, but {names[1]} has {len(labels.values)} labels.")
        columns.append(labels)
    notes = [f"variables {', '.join(names)}"]
    return Sheet(None, columns, rows, notes=notes, is_labelled=len(names) > 1, numerical_cols=numerical)


def _usual_names(workspace: Workspace, for_prediction: bool) -> list[str]:
    if for_prediction and "X_test" in workspace:
        return [name for name in ("X_test", "y_test") if name in workspace]
    found = [names for names in COURSEWORK_NAMES if names[0] in workspace and (for_prediction or names[1] in workspace)]
    if len(found) == 2 and not all(np.array_equal(workspace[a], workspace[b]) for a, b in list(zip(*found))[:2]):
        raise InputError("Both ds and X_train are here, and differ. Choose with --variables MATRIX,LABELS[,KINDS].")
    if not found and (evident := _evident_names(workspace, for_prediction)):
        return evident
    if not found:
        raise InputError(
            f"Neither ds and labels nor X_train and y_train are here; the file has: {workspace.names()}. "
            "Name the data with --variables MATRIX,LABELS[,KINDS]."
        )
    return list(takewhile(workspace.__contains__, found[0]))


def _evident_names(workspace: Workspace, for_prediction: bool) -> list[str]:
    """The only matrix, and the only vector with an entry for each of its rows."""
    shapes = workspace.shapes
    matrices = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
    if len(matrices) != 1:
        return []
    vectors = [name for name, shape in shapes.items() if sorted(shape) == [1, shapes[matrices[0]][0]]]
    return matrices + vectors if len(vectors) == 1 or for_prediction and not vectors else []


def _numerical_columns(kinds: Array, name: str, width: int) -> list[int]:
    is_types = kinds.size == width and kinds.dtype.kind in "iuf" and np.isin(kinds, (1, 2)).all()
    if name == "X_type" or name != "numerical_cols" and is_types and (width > 2 or len(set(kinds.ravel())) < width):
        return [number for number, kind in enumerate(column_types(kinds, width), 1) if kind == NUMERICAL]
    if name != "numerical_cols" and is_types:
        raise InputError(f"{name!r} may list columns or their types. Name it numerical_cols or X_type in the file.")
    return column_numbers(kinds, width)


def _labels(array: Array, name: str) -> Cells:
    if array.ndim > 2 or array.ndim == 2 and min(array.shape) > 1:
        raise InputError(f"The variable {name!r} must be a vector of labels, but its shape is {array.shape}.")
    if array.dtype.kind in "biuf":
        return Cells("numeric", array.ravel().astype(float))
    items = [np.ravel(item) for item in array.ravel()]
    if any(item.dtype.kind != "U" or item.size > 1 for item in items):
        raise InputError(f"The variable {name!r} must hold numbers or a text for each row.")
    return cells_of_values(["".join(item).strip() or None for item in items], name)
