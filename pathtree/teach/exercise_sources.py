"""Where an exercise's rows come from: made-up data, or the lecturer's own."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Protocol

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset, as_dataset
from ..errors import InputError
from ..phrases import counted
from .exercise_promises import DEEPEST

_SOWINGS = {
    "soil": ("clay", "loam", "sand"),
    "light": ("shade", "dappled", "sun"),
    "water": ("daily", "weekly"),
    "season": ("spring", "autumn"),
}
_TARGET, _CLASSES = "sprouts", ("no", "yes")
# A few rows of many classes would need a deep tree.
_MOST_CLASSES = 4


class Source(Protocol):
    """`usable` are the places in `data` of the rows that an exercise may hold."""

    data: Dataset
    usable: Sequence[int]

    def pool(self, random: Random) -> list[list[int]]:
        """The rows among which to make one attempt, by class. They are enough for an exercise."""


class MadeUpRows:
    """Every kind of sowing, with each class. An attempt labels them by a random tree, so that a small one fits."""

    def __init__(self, rows: int) -> None:
        kinds = list(itertools.product(*_SOWINGS.values()))
        self._sowings = kinds * (1 + 2 * rows // len(kinds))
        sowings, labels = zip(*itertools.product(self._sowings, _CLASSES))
        data = as_dataset(list(sowings), list(labels), feature_names=_SOWINGS)
        self.data = replace(data, target=replace(data.target, name=_TARGET))
        self.usable: Sequence[int] = range(len(data))

    def pool(self, random: Random) -> list[list[int]]:
        leaves = [list(range(len(self._sowings)))]
        for _ in range(DEEPEST):
            leaves = [part for leaf in leaves for part in self._halves(leaf, random)]
        labels = [place % len(_CLASSES) for place in range(len(leaves))]
        random.shuffle(labels)
        pool: list[list[int]] = [[] for _ in _CLASSES]
        for leaf, label in zip(leaves, labels):
            pool[label] += [row * len(_CLASSES) + label for row in leaf]
        return pool

    def _halves(self, rows: list[int], random: Random) -> list[list[int]]:
        values = [sorted({self._sowings[row][column] for row in rows}) for column in range(len(_SOWINGS))]
        column = random.choice([column for column, found in enumerate(values) if len(found) > 1])
        value = random.choice(values[column])
        return [[row for row in rows if (self._sowings[row][column] == value) == side] for side in (True, False)]


def whole_rows(data: Dataset) -> Array:
    """The places of the rows without a missing value. Textbooks do not agree on what becomes of the others."""
    return np.flatnonzero(np.logical_and.reduce([data.labels >= 0, *_known_cells(data)]))


def _known_cells(data: Dataset) -> list[Array]:
    pairs = zip(data.columns, data.values)
    return [values >= 0 if column.is_categorical else values == values for column, values in pairs]


class OwnRows:
    """The lecturer's whole rows. An exercise holds a row more than once only as often as the data does."""

    def __init__(self, data: Dataset, rows: int) -> None:
        whole = whole_rows(data)
        self.data, self._rows = data, rows
        self.usable: Sequence[int] = whole.tolist()
        by_class: dict[int, list[int]] = {}
        for row, label in zip(self.usable, data.labels[whole].tolist()):
            by_class.setdefault(label, []).append(row)
        self._by_class = list(by_class.values())
        without = "" if len(whole) == len(data) else " without a missing value"
        if len(whole) < rows:
            known, name = min((int(cells.sum()), name) for cells, name in zip(_known_cells(data), data.names))
            holes = (
                f"{name!r} lacks the most values, {len(data) - known:,}; leave columns out with --ignore or --columns."
            )
            advice = holes if known < len(data) >= rows else "Give fewer --rows."
            raise InputError(
                f"The data has {counted(len(whole), 'row')}{without}, and an exercise needs {rows}. {advice}"
            )
        if len(by_class) < 2:
            raise InputError(
                f"Every row{without} has the same {data.target.name!r}. Name the classes' column with --target."
            )

    def pool(self, random: Random) -> list[list[int]]:
        """A few of the classes, and more where those have too few rows to choose among."""
        classes = random.sample(self._by_class, len(self._by_class))
        pool = classes[: random.randint(2, _MOST_CLASSES)]
        while len(pool) < len(classes) and sum(map(len, pool)) < 2 * self._rows:
            pool.append(classes[len(pool)])
        return pool
