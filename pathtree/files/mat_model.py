"""Trees in a MATLAB workspace: `fv`, `c` and `thresholds`, or a nested `tree`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import Array, plain_number
from ..errors import InputError
from ..matlab.coding import Arguments, Coding, coding_of
from ..matlab.expressing import result_of
from ..matlab.inputs import CATEGORICAL, NUMERICAL, column_number, training_data
from ..matlab.tables import MOST_COLUMNS, NestedResult, PathsResult, nested_result, paths_result, table_of
from ..table.table import PathTable
from .json_model import column_from_json, column_json, parse_json
from .mat_data import COURSEWORK_NAMES
from .mat_file import MOST_NESTING, Workspace, mat_bytes

# A JSON text that says which names and values the numbers stand for. The MATLAB code ignores it.
NAMES_VARIABLE = "pathtree_names"


def table_from_workspace(workspace: Workspace, variable: str | None) -> PathTable:
    present = [name for name in ("fv", "tree") if name in workspace]
    if variable is None and len(present) != 1:
        if present:
            raise InputError("Both fv and tree are here. Choose with --model-variable fv or --model-variable tree.")
        raise InputError(f"There is no tree here, neither fv nor tree. The file has: {workspace.names()}.")
    name = variable or present[0]
    stored = workspace[name]
    is_nested = name != "fv" and not {"f", "v"} <= set(stored.dtype.names or ()) and stored.size > 0
    is_nested |= stored.dtype == object
    if is_nested and not _starts_with_a_number(stored):
        raise InputError(
            f"The variable {name} is not in a form that is known: tree_fit's nested cells, or fv with c. Print the "
            "tree with one rule a line instead, such as: outlook = sunny and humidity = high -> no"
        )
    result = _nested(stored, workspace) if is_nested else _paths(stored, workspace)
    ds, labels = _training_data(workspace, *COURSEWORK_NAMES[is_nested][:2])
    table = table_of(result, ds.shape[1])
    if len(ds) and len(table.columns) == ds.shape[1]:
        table = _with_data(table, ds, labels)
    return _coding(workspace[NAMES_VARIABLE]).restore(table) if NAMES_VARIABLE in workspace else table


def _starts_with_a_number(stored: Array) -> bool:
    """A nested tree starts with its root's column, or is one label."""
    first = stored.flat[0] if stored.dtype == object and stored.size else stored
    return first.size == 1 and first.dtype.kind in "biuf"


def _training_data(workspace: Workspace, data_name: str, labels_name: str) -> tuple[Array, Array]:
    """The data adds row counts to a table, but the table is whole without it."""
    with suppress(InputError):
        return training_data(workspace[data_name], data_name, workspace[labels_name], labels_name)
    return np.zeros((0, 0)), np.zeros(0)


def _with_data(table: PathTable, ds: Array, labels: Array) -> PathTable:
    """The table knowing every category and class of its data, and how many rows each path holds."""

    def including(known: tuple[Any, ...], values: Array) -> tuple[Any, ...]:
        return tuple(map(plain_number, np.unique(np.append(values, known)).tolist()))

    columns = [
        replace(column, categories=including(column.categories, values)) if column.is_categorical else column
        for column, values in zip(table.columns, ds.T)
    ]
    classes = including(table.classes, labels)
    target = replace(table.target_column, categories=classes)
    coding = Coding(tuple(columns), tuple(column.categories for column in columns), target, classes, named=False)
    return coding.restore(table).counting(ds, np.searchsorted(classes, labels))


def _scalar(value: Array, name: str) -> float:
    if value.size != 1 or value.dtype.kind not in "biuf":
        raise InputError(f"{name} holds something else where one number is expected.")
    return float(value.item())


def _paths(fv: Array, workspace: Workspace) -> PathsResult:
    if fv.size and not (fv.ndim == 2 and {"f", "v"} <= set(fv.dtype.names or ())):
        raise InputError("fv is not a struct array with the fields f and v.")
    paths = [
        [
            (column_number(_scalar(step["f"], "fv"), "fv", None), _scalar(step["v"], "fv"))
            for step in row
            if step["f"].size
        ]
        for row in (fv if fv.size else ())
    ]
    thresholds = workspace.optional("thresholds")
    if "numerical_cols" not in workspace and thresholds.size:
        raise InputError("thresholds cannot be read without numerical_cols. Save that variable too.")
    return paths_result(paths, workspace["c"], workspace.optional("numerical_cols"), thresholds)


def _nested(cells: Array, workspace: Workspace) -> NestedResult:
    def as_lists(value: Array) -> Any:
        is_number = value.dtype != object and value.size
        return _scalar(value, "tree") if is_number else [as_lists(item) for item in value.ravel()]

    tree = as_lists(cells)
    if "X_type" in workspace:
        return nested_result(tree, workspace["X_type"])
    kinds = dict(_evident_types(tree))
    return nested_result(tree, [kinds.get(column, CATEGORICAL) for column in range(1, max(kinds, default=1) + 1)])


def _evident_types(node: Any) -> Iterator[tuple[int, int]]:
    """Without X_type, a numerical node is known by its two branches holding the same value."""
    if isinstance(node, list) and node and isinstance(node[0], float):
        branches = [branch for branch in node[1:] if isinstance(branch, list) and len(branch) == 2]
        is_numerical = len(branches) == 2 and branches[0][0] == branches[1][0]
        yield column_number(node[0], "tree", MOST_COLUMNS), NUMERICAL if is_numerical else CATEGORICAL
        for _, child in branches:
            yield from _evident_types(child)


def _coding(stored: Array) -> Coding:
    try:
        names = parse_json(str(stored.item()))
        *columns, target = entries = [column_from_json(entry) for entry in names["columns"]]
        *codes, class_codes = numbered = [tuple(map(float, entry["numbers"])) for entry in names["columns"]]
        if any(len(set(found)) != len(column.categories) for column, found in zip(entries, numbered)):
            raise ValueError
        return Coding(tuple(columns), tuple(codes), target, class_codes, bool(names["named"]))
    except (ValueError, TypeError, LookupError, OverflowError):
        raise InputError(f"The variable {NAMES_VARIABLE} is damaged. Clear it to load the tree as numbers.") from None


def workspace_bytes(table: PathTable, data: Arguments | None = None) -> bytes:
    """The table as the MATLAB code keeps it, beside its training data if that is given."""
    coding = coding_of(table)
    result = result_of(table, coding)
    if isinstance(result, NestedResult):
        if 2 * max(entry[0] for entry in result.entries) >= MOST_NESTING:
            raise InputError(f"A nested tree of {MOST_NESTING // 2} levels or more cannot be saved as .mat; use .json.")
        variables = {"tree": _cells(result.nested()), "X_type": _row(result.X_type)}
    else:
        variables = {"fv": _struct_array(result), "c": _row(result.c).T, "thresholds": _row(result.thresholds)}
        variables["numerical_cols"] = _row(result.numerical_cols)
    if data is not None:
        variables.update(zip(COURSEWORK_NAMES[isinstance(result, NestedResult)], (data.ds, data.labels[:, None])))
    if table.named or table.fallback or coding.legend():
        entries = zip([*coding.columns, coding.target], [*coding.numbers, coding.class_numbers])
        columns = [{**column_json(column), "numbers": codes} for column, codes in entries]
        variables[NAMES_VARIABLE] = np.array(json.dumps({"named": table.named, "columns": columns}))
    return mat_bytes(variables)


def _row(values: Any) -> Array:
    return np.array([values], float) if len(values) else np.zeros((0, 0))


def _struct_array(result: PathsResult) -> Array:
    if not result.paths:
        return np.zeros((0, 0))
    fv = np.empty((len(result.paths), max(map(len, result.paths))), [("v", object), ("f", object)])
    for row, path in zip(fv, result.paths):
        for index in range(len(row)):
            row[index] = (path[index][1], float(path[index][0])) if index < len(path) else (_row(()), _row(()))
    return fv


def _cells(value: Any) -> Any:
    if not isinstance(value, list):
        return float(value)
    if not value:
        return _row(())
    cells = np.empty((1, len(value)), object)
    for index, item in enumerate(value):
        cells[0, index] = _cells(item)
    return cells
