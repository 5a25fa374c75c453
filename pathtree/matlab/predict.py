"""classifier.m and tree_predict.m, through the index of the equivalent PathTable."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import InputError
from ..table.builder import NotATree
from ..table.table import PathTable
from .inputs import label_array, numbers
from .tables import nested_result, paths_result, table_of

_Compiled = list[tuple[PathTable, Array]]
# MATLAB users classify row by row in a loop, so the last few tables are kept, known by their content.
_recent: list[tuple[Any, _Compiled]] = []
_MOST_RECENT = 4


def classifier(fv: Any, c: Any, x: Any, numerical_cols: Any = (), thresholds: Any = ()) -> Any:
    """The label of the first path that matches, or -1. A vector gives a label, a matrix a label per row.

    >>> classifier([[(1, 0)], [(1, 1)]], [0, 1], [2.5], [1], [2])
    1
    """

    def compile_paths() -> list[PathTable]:
        result = paths_result(fv, c, numerical_cols, thresholds)
        try:
            return [table_of(result)]
        except NotATree:  # an edited fv: its paths may overlap, and then their order counts
            alone = (replace(result, paths=(path,), c=(label,)) for path, label in zip(result.paths, result.c))
            return [table_of(part, result.width) for part in alone]

    return _classify(_remembered(compile_paths, fv, c, numerical_cols, thresholds), x, "x", exact_width=False)


def tree_predict(tree: Any, X_test: Any, X_type: Any) -> Any:
    """A label per row of `X_test`, or -1 where a categorical value has no branch. A vector gives a label.

    >>> tree_predict([1, [2, 0], [2, 1]], [[1], [3]], [2]).tolist()
    [0, 1]
    """
    compiled = _remembered(lambda: [table_of(nested_result(tree, X_type))], tree, X_type)
    return _classify(compiled, X_test, "X_test", exact_width=True)


def _remembered(compile_tables: Callable[[], list[PathTable]], *arguments: Any) -> _Compiled:
    key = [_content(argument) for argument in arguments]
    for known, compiled in _recent[:]:
        if known == key:
            return compiled
    # A bytearray compares with any buffer at the speed of memcmp, so later calls need not copy their arrays.
    key = [(kind, bytearray(content)) for kind, content in key]
    compiled = [(table, label_array([*table.classes, -1])) for table in compile_tables()]
    _recent[:] = [(key, compiled), *_recent[: _MOST_RECENT - 1]]
    return compiled


def _content(argument: Any) -> tuple[Any, Any]:
    """A kind and bytes that are equal only for equal content, so that editing an argument is never missed."""
    if isinstance(argument, np.ndarray) and not argument.dtype.hasobject:
        return (argument.dtype, argument.shape), argument.ravel().view(np.uint8).data
    try:
        return None, pickle.dumps(argument)
    except (RecursionError, pickle.PicklingError, TypeError, AttributeError):
        return object(), b""


def _classify(compiled: _Compiled, data: Any, name: str, exact_width: bool) -> Any:
    rows = numbers(data, name)
    width = len(compiled[0][0].columns)
    if exact_width and width == 1 and rows.ndim == 1 and len(rows) != 1:
        rows = rows[:, None]
    is_vector = rows.ndim < 2 or rows.shape[1] == 1 < width
    rows = rows.reshape(1, -1) if is_vector else rows
    if rows.shape[1] < width or exact_width and rows.shape[1] > width:
        raise InputError(f"{name} has {rows.shape[1]} columns, but the tree is for {width}.")
    (table, label_of), *others = compiled
    codes = table.predict_codes(rows)
    labels = label_of.take(codes)
    for table, label_of in others:
        later = table.predict_codes(rows)
        labels, codes = np.where(codes < 0, label_of.take(later), labels), np.maximum(codes, later)
    return labels.item() if is_vector else labels
