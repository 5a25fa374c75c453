"""The coursework knows only numbers. This codes a Dataset for it, and gives its tables their names back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..data.cells import recode
from ..data.columns import Array, Column, counts_from_zero, default_names, meaning, plain_number, value_text
from ..data.dataset import Dataset
from ..data.reading import Reading
from ..errors import InputError
from ..phrases import first_few
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER, arrange
from .inputs import CATEGORICAL, NUMERICAL, column_numbers


@dataclass(frozen=True)
class Coding:
    """The number that stands for each category of each column, and for each class of `target`."""

    columns: tuple[Column, ...]
    numbers: tuple[tuple[float, ...], ...]
    target: Column
    class_numbers: tuple[float, ...]
    named: bool
    reading: Reading | None = field(default=None, compare=False)

    def restore(self, table: PathTable) -> PathTable:
        """The table that was grown on the numbers, in terms of the names and values that they stand for."""
        if len(table.columns) > len(self.columns):
            raise InputError(f"The tree uses {len(table.columns)} columns, but only {len(self.columns)} have names.")
        tree = table.tree
        branch, tested = tree.branch.copy(), np.append(LEAF, tree.column[tree.parent[1:]])
        for index, (column, known) in enumerate(zip(table.columns, self.columns)):
            if column.is_categorical != known.is_categorical and index in tree.column:
                raise InputError(f"The tree and its names disagree on whether {known.name!r} is categorical.")
            if column.is_categorical and column.categories:
                branch[tested == index] = _positions(column.categories, self.numbers[index])[branch[tested == index]]
        new_class = _positions(table.classes, self.class_numbers)
        weights = np.zeros((len(tree), len(self.class_numbers)))
        weights[:, new_class] = tree.weights
        label = recode(tree.label, new_class, NO_ANSWER, np.intp)
        tree, _ = arrange(tree.parent, branch, tree.column, tree.threshold, label, weights)
        table = replace(table, tree=tree, columns=self.columns, classes=self.target.categories)
        return replace(table, target=self.target.name, named=self.named, reading=self.reading)

    def legend(self) -> list[str]:
        """A line for each column whose values are not their own numbers."""
        coded = [*zip(self.columns, self.numbers), (self.target, self.class_numbers)]
        lines = []
        for column, numbers in coded:
            if any(_own_number(value) != number for value, number in zip(column.categories, numbers)):
                pairs = [
                    f"{number:g} = {value_text(value)}" for number, value in sorted(zip(numbers, column.categories))
                ]
                lines.append(f"{column.name}: {first_few(pairs, 20)}")
            elif column.kind == "date":
                lines.append(f"{column.name}: seconds since 1970")
        return lines


def _positions(wanted: Sequence[float], numbers: Sequence[float]) -> Array:
    position = {number: index for index, number in enumerate(numbers)}
    for number in wanted:
        if number not in position:
            raise InputError(f"The tree uses the value {number}, which its names do not cover.")
    return np.array([position[number] for number in wanted], np.intp)


def _own_number(value: Any) -> float | None:
    number = meaning(value)
    return float(number) if isinstance(number, int | float) and not isinstance(number, bool) else None


def numbers_for(values: Sequence[Any], first: int) -> tuple[float, ...]:
    """Numbers stay as they are. Text is counted from `first`, in sorted order."""
    own = [number for number in map(_own_number, values) if number is not None]
    if len(set(own)) == len(values):
        return tuple(own)
    rank = {value: index for index, value in enumerate(sorted(values, key=value_text))}
    return tuple(float(first + rank[value]) for value in values)


def coding_of(table: PathTable) -> Coding:
    numbers = tuple(numbers_for(column.categories, 1) for column in table.columns)
    return Coding(table.columns, numbers, table.target_column, numbers_for(table.classes, 0), table.named)


@dataclass(frozen=True, eq=False)
class Arguments:
    """What either program is called with."""

    ds: Array
    labels: Array
    numerical_cols: tuple[int, ...]

    @property
    def X_type(self) -> list[int]:
        return [NUMERICAL if j in self.numerical_cols else CATEGORICAL for j in range(1, self.ds.shape[1] + 1)]


@dataclass(frozen=True, eq=False)
class CodedData(Arguments):
    """`dataset` is the same data, with kinds and orders that match the numbers."""

    coding: Coding
    dataset: Dataset


def code_dataset(data: Dataset, numerical_cols: Any = None) -> CodedData:
    """Without `numerical_cols`, the columns of numbers and dates are numerical."""
    if numerical_cols is None:
        numerical_cols = [j for j, column in enumerate(data.columns, 1) if not column.is_categorical]
    numerical = column_numbers(numerical_cols, len(data.columns))
    for column, cells in zip((*data.columns, data.target), (*data.values, data.labels)):
        holes = cells < 0 if column.is_categorical else np.isnan(cells)
        if holes.any():
            raise InputError(
                f"Data row {holes.argmax() + 1} has no value for {column.name!r}. "
                "The coursework has no missing values: --ignore leaves a column out, and pathtree fit accepts them."
            )
    names = default_names(len(data.columns), first=1) if not data.named and counts_from_zero(data.names) else data.names
    coded = [
        _code_column(replace(column, name=name), values, 1, j in numerical)
        for j, (name, column, values) in enumerate(zip(names, data.columns, data.values), 1)
    ]
    columns, numbers, ds, values = zip(*coded)
    target, class_numbers, labels, classes = _code_column(data.target, data.labels, 0, False)
    coding = Coding(columns, numbers, target, class_numbers, data.named, data.reading)
    dataset = replace(data, columns=columns, values=values, target=target, labels=classes)
    return CodedData(np.column_stack(ds), labels, tuple(numerical), coding, dataset)


def _code_column(
    column: Column, values: Array, first: int, numerical: bool
) -> tuple[Column, tuple[float, ...], Array, Array]:
    """The column as the programs treat it, its categories' numbers, its rows as numbers, and as Dataset values."""
    if numerical and not column.is_categorical:
        return column, (), values.astype(float), values
    found, codes = np.unique(values, return_inverse=True)
    if column.is_categorical:
        categories = [column.categories[code] for code in found]
    else:
        categories = [column.text(value) if column.kind == "date" else plain_number(value) for value in found.tolist()]
    numbers = np.array(numbers_for(categories, first))
    if numerical:
        if any(_own_number(value) is None for value in categories):
            raise InputError(f"Column {column.name!r} holds text, so it cannot be numerical.")
        return Column(column.name), (), numbers[codes], numbers[codes]
    order = np.argsort(numbers)
    ordered = Column(column.name, "categorical", tuple(categories[index] for index in order))
    return ordered, tuple(numbers[order].tolist()), numbers[codes], np.argsort(order)[codes].astype(np.int32)
