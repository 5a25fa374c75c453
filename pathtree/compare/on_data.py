"""What two tables do to real rows: which change, which are fixed or broken, and the region that each lies in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..data.cells import Cells, recode, values_for
from ..data.columns import Array, Column, plain_number
from ..data.dataset import Dataset, as_frame, labels_of
from ..data.frames import Frame
from ..errors import InputError
from ..phrases import listing
from ..table.tree import NO_ANSWER
from .alignment import Alignment, code_finder
from .walk import Side, overlap

_UNLABELLED = -2


@dataclass(frozen=True)
class Change:
    """The rows that one table answers with `a` and the other with `b`; None is no answer.

    With labels, `fixed` counts those on which `b` is right, and `broken` those on which `a` was.
    """

    a: Any
    b: Any
    rows: int
    fixed: int | None
    broken: int | None


@dataclass(frozen=True)
class ChangedRow:
    """`row` is its position in the data, from 0. A missing value is None."""

    row: int
    values: dict[str, Any]
    a: Any
    b: Any


@dataclass(frozen=True)
class OnData:
    """`outside` counts the differing rows that are in no region, since a value is missing or unseen.

    `changes` has the commonest first. `accuracies`, `fixed` and `broken` are None without labels.
    """

    rows: int
    differing: int
    outside: int
    accuracies: tuple[float, float] | None
    fixed: int | None
    broken: int | None
    changes: tuple[Change, ...]
    first_outside: ChangedRow | None


class DataRows:
    """Data in the shared columns, with each table's answers. `own_frames` are where a table read it otherwise."""

    def __init__(
        self, alignment: Alignment, sides: Sequence[Side], X: Any, y: Any, own_frames: Sequence[Frame | None]
    ) -> None:
        self._alignment, self._sides = alignment, sides
        frame, outline = as_frame(X, one_row_if_flat=len(alignment.columns) > 1), alignment.outline
        positions = frame.positions_of(outline.columns, outline.named, outline.open_ended, outline.partial)
        if outline.partial:
            frame, positions = frame.spelt_as(outline.columns, positions), range(len(positions))
        self._count, self._cells = frame.rows, [frame.cells(position) for position in positions]
        self._own_cells = [
            [self._cells[place] for place in places] if own is None else [*map(own.cells, range(own.width))]
            for own, places in zip(own_frames, alignment.places)
        ]
        self._codes = [alignment.tables[side].predict_codes(self._own_frame(side, slice(None))) for side in (0, 1)]
        self._answers = [np.take(alignment.answers(side), self._codes[side]) for side in (0, 1)]
        self._truth = self._true_answers(X, y)
        self._differing = np.flatnonzero(self._answers[0] != self._answers[1])
        self.by_region = self._sorted_into_regions()

    def _own_frame(self, side: int, rows: slice | Array) -> Frame:
        cells = [replace(column, values=column.values[rows]) for column in self._own_cells[side]]
        names = [column.name for column in self._alignment.tables[side].columns]
        return Frame(self._count if isinstance(rows, slice) else len(rows), len(cells), names, cells.__getitem__)

    def _true_answers(self, X: Any, y: Any) -> Array | None:
        if y is None and not isinstance(X, Dataset):
            return None
        target, (found, labels) = self._alignment.target, labels_of(X, y, self._count)
        if (labels < 0).all():
            return None
        codes = [*map(code_finder(target, self._alignment.outline.partial), found.categories)]
        if min(codes) == len(target.categories):
            raise InputError(
                f"None of the data's labels ({listing(found.categories, 5)}) is a class of either table "
                f"({listing(target.categories, 5)})."
            )
        return recode(labels, codes, _UNLABELLED, np.intp)

    def _sorted_into_regions(self) -> dict[tuple[int, int], list[int]]:
        """The differing rows of each pair of nodes, those without a missing or unseen value first."""
        a, b = self._sides
        rows = self._differing
        is_known = np.ones((len(self._cells), len(rows)), bool)
        for place in {*a.column, *b.column} & set(range(len(self._cells))):
            column, cells = self._alignment.columns[place], self._cells[place]
            values = values_for(column, cells)[rows]
            is_known[place] = values < len(column.categories) if column.is_categorical else ~np.isnan(values)
        ends = []
        for side, view in enumerate(self._sides):
            heaviest = view.table.resting_places(self._own_frame(side, rows), most=1)[1]
            ends.append(np.take(view.ends(), heaviest).tolist())
        reaching: dict[tuple[int, int], list[int]] = {}
        for index in np.argsort(~is_known.all(axis=0), kind="stable").tolist():
            reaching.setdefault((ends[0][index], ends[1][index]), []).append(index)
        by_region = {}
        for (node_a, node_b), indices in reaching.items():
            extents = overlap(a, b, node_a, node_b) if a.answer[node_a] != b.answer[node_b] else None
            if extents is not None and len(inside := rows[indices][is_known[:, indices][list(extents)].all(axis=0)]):
                by_region[node_a, node_b] = inside.tolist()
        return by_region

    def values_of(self, row: int) -> list[Any]:
        return [_plain_value(cells, row) for cells in self._cells]

    def summary(self) -> OnData:
        outside = np.setdiff1d(self._differing, [row for rows in self.by_region.values() for row in rows])
        first_outside = None
        if len(outside):
            row = int(outside[0])
            values = dict(zip((column.name for column in self._alignment.columns), self.values_of(row)))
            first_outside = ChangedRow(row, values, *self._labels_at(row))
        accuracies = None
        if self._truth is not None:
            labelled = int(np.count_nonzero(self._truth != _UNLABELLED))
            right_a, right_b = (int(np.count_nonzero(answers == self._truth)) for answers in self._answers)
            accuracies = right_a / labelled, right_b / labelled
        fixed, broken = self._fixed_and_broken(self._differing)
        counts = self._count, len(self._differing), len(outside)
        return OnData(*counts, accuracies, fixed, broken, self._changes(), first_outside)

    def _changes(self) -> tuple[Change, ...]:
        rows_by_answers: dict[tuple[int, ...], list[int]] = {}
        for row, *answers in zip(self._differing.tolist(), *(side[self._differing].tolist() for side in self._answers)):
            rows_by_answers.setdefault(tuple(answers), []).append(row)
        ordered = sorted(rows_by_answers.items(), key=lambda item: (-len(item[1]), item[0]))
        return tuple(Change(*self._labels_at(rows[0]), len(rows), *self._fixed_and_broken(rows)) for _, rows in ordered)

    def _labels_at(self, row: int) -> tuple[Any, Any]:
        codes = (int(side[row]) for side in self._codes)
        a, b = (None if code == NO_ANSWER else view.table.classes[code] for view, code in zip(self._sides, codes))
        return a, b

    def _fixed_and_broken(self, rows: Array | list[int]) -> tuple[int, int] | tuple[None, None]:
        if self._truth is None:
            return None, None
        broken, fixed = (int(np.count_nonzero(answers[rows] == self._truth[rows])) for answers in self._answers)
        return fixed, broken


def _plain_value(cells: Cells, row: int) -> Any:
    value = cells.values[row]
    if cells.kind == "categorical":
        return None if value < 0 else cells.distinct[value]
    if value != value:
        return None
    if cells.kind != "numeric":
        return Column("", cells.kind).text(float(value))
    # Through text, so that a 4-byte float keeps its short digits, and with them its side of a threshold.
    return plain_number(float(str(value))) if isinstance(value, np.floating) else int(value)
