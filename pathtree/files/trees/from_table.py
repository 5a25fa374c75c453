"""A PathTable as a written tree, so that a saved model meets the data as a text does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ...data.dataset import Dataset
from ...data.matching import by_name
from ...errors import InputError
from ...phrases import counted
from ...table.table import PathTable
from ...table.tree import NO_ANSWER
from ...teach.check.coursework import PROGRAMS
from .written import Branch, Outcome, Test, WrittenPath, WrittenTree, paths_of

if TYPE_CHECKING:
    from ...matlab.tables import PathsResult


def written_of_table(table: PathTable, data: Dataset) -> WrittenTree:
    if isinstance(table.origin, WrittenTree):
        return table.origin
    names = _names_in_data(table, data)
    if table.algorithm not in PROGRAMS:
        return WrittenTree(paths_of(_branches(table, names)) if len(table) else ())
    from ...matlab.tables import PathsResult

    if isinstance(table.origin, PathsResult):
        written = WrittenTree(tuple(_rows_of_fv(table.origin, table, names)), are_rules=True)
    else:
        written = WrittenTree(paths_of(_branches(table, names)) if len(table) else ())
    return _decoded(written, data)


def _names_in_data(table: PathTable, data: Dataset) -> list[str]:
    names = [column.name for column in table.columns]
    if data.named and (table.named or by_name(names, data.names, table.named, table.open_ended)):
        return names
    if table.partial and table.named:
        return names
    if len(names) > len(data.columns) or len(names) < len(data.columns) and not table.open_ended:
        width = counted(len(names), "column")
        raise InputError(f"The tree has {width} without names, but the data has {len(data.columns)}.")
    return data.names[: len(names)]


def _branches(table: PathTable, names: list[str]) -> Iterator[Branch]:
    name_of = {column.name: name for column, name in zip(table.columns, names)}
    for node, depth in table.walk():
        tests: tuple[Test, ...] = ()
        if depth:
            test = table.condition(node)
            values = test.value if test.operator == "in" else (test.value,)
            tests = (Test(0, name_of[test.column], "in" if test.operator == "=" else test.operator, values),)
        label = table.tree.label[node]
        yield depth, tests, None if label == NO_ANSWER else Outcome(0, table.classes[label])


def _rows_of_fv(result: PathsResult, table: PathTable, names: list[str]) -> Iterator[WrittenPath]:
    """What fv says. Its table predicts as the original classifier does, which cannot cut below zero."""
    from ...matlab.coding import coding_of

    coding = coding_of(table)
    categories = [dict(zip(numbers, column.categories)) for numbers, column in zip(coding.numbers, table.columns)]
    classes = dict(zip(coding.class_numbers, table.classes))
    thresholds = dict(zip(result.numerical_cols, result.thresholds))

    def test(f: int, v: float) -> Test:
        if f in thresholds:
            return Test(0, names[f - 1], ">" if v else "<=", (thresholds[f],))
        return Test(0, names[f - 1], "in", (categories[f - 1].get(v, v),))

    for path, label in zip(result.paths, result.c):
        # A branch on the raw value of a numerical column is one that no row can take.
        if all(f not in thresholds or v in (0, 1) for f, v in path):
            yield WrittenPath(0, tuple(test(f, v) for f, v in path), Outcome(0, classes.get(label, label)))


def _decoded(written: WrittenTree, data: Dataset) -> WrittenTree:
    """MATLAB holds only numbers. Against text they are read as `reproduce` codes it: counted in sorted order."""
    from ...matlab.coding import numbers_for

    def meanings(categories: tuple[Any, ...], codes: Any, first: int) -> dict[Any, Any]:
        present = [categories[code] for code in sorted(set(codes.tolist()) - {-1})]
        return dict(zip(numbers_for(present, first), present))

    def decoded(value: Any, meaning_of: dict[Any, Any]) -> Any:
        return meaning_of.get(value, value) if type(value) in (int, float) else value

    listed = {
        column.name: meanings(column.categories, codes, 1)
        for column, codes in zip(data.columns, data.values)
        if column.is_categorical
    }
    classes = meanings(data.classes, data.labels, 0)

    def decoded_test(test: Test) -> Test:
        meaning_of = listed.get(test.column, {}) if test.operator == "in" else {}
        return test._replace(values=tuple(decoded(value, meaning_of) for value in test.values))

    paths = (
        WrittenPath(shared, tuple(map(decoded_test, tests)), Outcome(0, decoded(outcome.label, classes)))
        for shared, tests, outcome in written.paths
    )
    return WrittenTree(tuple(paths), are_rules=written.are_rules)
