"""Turn either coursework result into a PathTable that predicts exactly as the coursework does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeGuard

import numpy as np

from ..data.columns import Column, default_names, plain_number
from ..errors import InputError
from ..table.builder import RawCondition, TreeBuilder
from ..table.table import PathTable
from .inputs import NUMERICAL, column_number, column_numbers, column_types, vector

MOST_COLUMNS = 100_000


@dataclass(frozen=True)
class PathsResult:
    """What `construct_tree` gives, with the paths unpadded, and the `numerical_cols` needed to read it."""

    paths: tuple[tuple[tuple[int, float], ...], ...]
    c: tuple[float, ...]
    thresholds: tuple[float, ...]
    numerical_cols: tuple[int, ...]

    @property
    def width(self) -> int:
        """The highest column that it mentions."""
        return max([*self.numerical_cols, *(f for path in self.paths for f, _ in path)], default=0)


@dataclass(frozen=True)
class NestedResult:
    """What `tree_fit` gives, as its branches in depth-first order, and the `X_type` needed to read it.

    Each entry is (depth, value, column, label): a node has a column, a leaf a label, and the leaf [] neither.
    That leaf gives no answer, and nor does one whose label is NaN, which is MATLAB's `mode` of no rows.
    """

    entries: tuple[tuple[int, float, int | None, float | None], ...]
    X_type: tuple[int, ...]

    def nested(self) -> list[Any]:
        trail: list[list[Any]] = [[]]
        for depth, value, column, label in self.entries:
            child = plain_number(label) if label is not None else [column] if column else []
            trail[depth].append([plain_number(value), child])
            trail[depth + 1 :] = [child] if isinstance(child, list) else []
        return trail[0][0][1]


def paths_result(fv: Any, c: Any, numerical_cols: Any, thresholds: Any) -> PathsResult:
    """Check the arguments of `classifier`. `fv` is a structured array, or a list of paths of (f, v)."""
    if isinstance(fv, np.ndarray) and fv.dtype.names:
        if not {"f", "v"} <= set(fv.dtype.names):
            raise InputError("fv must have the fields f and v.")
        fv = np.atleast_2d(fv)[["f", "v"]].tolist() if fv.size else []
    try:
        paths = tuple(tuple((column_number(f, "fv", MOST_COLUMNS), float(v)) for f, v in row if f) for row in fv)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("fv must be the array from construct_tree, or a list of paths of (f, v) pairs.") from None
    labels, cuts = vector(c, "c").tolist(), vector(() if thresholds is None else thresholds, "thresholds").tolist()
    numerical = column_numbers(numerical_cols, MOST_COLUMNS)
    if paths and len(labels) != len(paths):
        raise InputError(f"fv has {len(paths)} paths, but c has {len(labels)} labels.")
    if paths and len(cuts) != len(numerical):
        raise InputError(f"numerical_cols has {len(numerical)} columns, but thresholds has {len(cuts)} values.")
    if any(v != v for path in paths for _, v in path):
        raise InputError("fv holds a value that is NaN.")
    return PathsResult(paths, tuple(labels), tuple(cuts), tuple(numerical))


def nested_result(tree: Any, X_type: Any) -> NestedResult:
    """Check the arguments of `tree_predict`."""
    types = column_types(X_type)
    entries: list[tuple[int, float, int | None, float | None]] = []
    pending = [(0, 0, tree)]
    try:
        while pending:
            depth, value, child = pending.pop()
            if isinstance(child, Real) or depth and not isinstance(child, list | tuple):
                entries.append((depth, float(value), None, float(child)))
                continue
            if depth and not child:
                entries.append((depth, float(value), None, None))
                continue
            column = column_number(child[0], "tree", len(types))
            if depth > MOST_COLUMNS or types[column - 1] == NUMERICAL and len(child) != 3:
                raise InputError(f"A node of tree on column {column} does not have the branches that X_type implies.")
            entries.append((depth, float(value), column, None))
            pending.extend((depth + 1, value, below) for value, below in reversed(child[1:]))
    except (TypeError, ValueError, LookupError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError("tree must be nested lists of the form [column, [value, child], ...].") from None
    if any(value != value for _, value, _, _ in entries):
        raise InputError("tree holds a value that is NaN.")
    return NestedResult(tuple(entries), tuple(types))


def table_from_fv(fv: Any, c: Any, numerical_cols: Any, thresholds: Any, width: int = 0) -> PathTable:
    """The table that predicts as `classifier` does. `width` is the number of columns in the data, if known.

    Paths that no row can match, which two quirks produce, are left out.
    """
    return table_of(paths_result(fv, c, numerical_cols, thresholds), width)


def table_from_tree(tree: Any, X_type: Any) -> PathTable:
    """The table that predicts as `tree_predict` does."""
    return table_of(nested_result(tree, X_type))


def table_of(result: PathsResult | NestedResult, width: int = 0) -> PathTable:
    if isinstance(result, PathsResult):
        program, labels = "construct_tree", list(result.c)
        is_numerical = [column in result.numerical_cols for column in range(1, max(width, result.width) + 1)]
        names = default_names(len(is_numerical), first=1)
        paths = list(_live_paths(result, names))
    else:
        program, labels = "tree_fit", [label for *_, label in result.entries if _is_answer(label)]
        is_numerical = [kind == NUMERICAL for kind in result.X_type]
        names = default_names(len(is_numerical), first=1)
        paths = list(_nested_paths(result, names))
    seen: dict[str, set[float]] = {name: set() for name in names}
    for steps, _ in paths:
        for name, _, value in steps:
            seen[name].add(value)
    columns = tuple(
        Column(name) if numerical else Column(name, "categorical", tuple(map(plain_number, sorted(seen[name]))))
        for name, numerical in zip(names, is_numerical)
    )
    classes = tuple(map(plain_number, sorted(set(labels))))
    builder = TreeBuilder(columns, classes)
    for steps, label in paths:
        builder.add(steps, label)
    return PathTable(columns, classes, builder.tree(), named=False, fallback=False, algorithm=program, origin=result)


def _is_answer(label: float | None) -> TypeGuard[float]:
    return label is not None and label == label


def _live_paths(result: PathsResult, names: Sequence[str]) -> Iterator[tuple[list[RawCondition], float]]:
    threshold_of = dict(zip(result.numerical_cols, result.thresholds))
    for path, label in zip(result.paths, result.c):
        wanted: dict[int, float] = {}
        steps: list[RawCondition] = []
        for f, v in path:
            t = threshold_of.get(f)
            # Quirk used-column: a raw value never equals a binarised one, unless it is 0 or 1.
            # Quirk negative-threshold: every value binarises to 1, so the step always or never holds.
            if wanted.get(f, v) != v or t is not None and v not in ((1,) if t < 0 else (0, 1)):
                break
            if f not in wanted and (t is None or t >= 0):
                steps.append((names[f - 1], "=", v) if t is None else (names[f - 1], ">" if v else "<=", t))
            wanted[f] = v
        else:
            yield steps, label


def _nested_paths(result: NestedResult, names: Sequence[str]) -> Iterator[tuple[list[RawCondition], float]]:
    steps: list[RawCondition] = []
    forks: list[tuple[int, list[float]]] = []
    for depth, value, column, label in result.entries:
        if depth:
            tested, values = forks[depth - 1]
            values.append(value)
            if result.X_type[tested - 1] == NUMERICAL:
                steps[depth - 1 :] = [(names[tested - 1], "<=" if len(values) == 1 else ">", values[0])]
            else:
                steps[depth - 1 :] = [(names[tested - 1], "=", value)]
        if column is not None:
            forks[depth:] = [(column, [])]
        elif _is_answer(label):
            yield list(steps), label
