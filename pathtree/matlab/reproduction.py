"""One whole run of a coursework program on a Dataset."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..data.dataset import Dataset, as_dataset
from ..errors import InputError
from ..table.table import PathTable
from .coding import Arguments, CodedData, code_dataset
from .nested_program import run_tree_fit
from .path_program import run_construct_tree
from .run import CourseworkError, Visit
from .tables import NestedResult, PathsResult, nested_result, paths_result, table_of

PROGRAMS = ("construct_tree", "tree_fit")
EXAMPLE_QUERY = (90, 1, 10)


def example_data() -> Dataset:
    """The coursework's own eight rows. Columns 1 and 3 are numerical."""
    columns = [[30, 30, 30, 30, 60, 60, 60, 60], [0, 0, 1, 1, 0, 0, 1, 1], [10, 70, 20, 80, 40, 60, 50, 60]]
    return as_dataset(np.transpose(columns), [0, 0, 0, 1, 0, 1, 0, 1], categorical=[1])


@dataclass(frozen=True, eq=False)
class Reproduction:
    """`outcome` is the program's result, or the error where it has none. `visits` go up to that point."""

    program: str
    data: CodedData
    visits: list[Visit]
    outcome: PathsResult | NestedResult | CourseworkError

    @property
    def result(self) -> PathsResult | NestedResult:
        if isinstance(self.outcome, CourseworkError):
            raise self.outcome
        return self.outcome

    @cached_property
    def table(self) -> PathTable:
        """The result under the data's own names, each path counting the training rows that match it."""
        table = self.data.coding.restore(table_of(self.result, self.data.ds.shape[1]))
        return table.counting(self.data.dataset, self.data.dataset.labels)


def reproduce(data: Dataset, program: str = "construct_tree", numerical_cols: Any = None) -> Reproduction:
    """Run "construct_tree" or "tree_fit", with text coded as numbers, and keep a record of every node."""
    if program not in PROGRAMS:
        raise InputError(f"No coursework program is named {program!r}. Choose from: {', '.join(PROGRAMS)}.")
    coded = code_dataset(data, numerical_cols)
    visits: list[Visit] = []
    return Reproduction(program, coded, visits, outcome_of(program, coded, visits))


def outcome_of(
    program: str, data: Arguments, visits: list[Visit] | None = None
) -> PathsResult | NestedResult | CourseworkError:
    try:
        if program == "tree_fit":
            return nested_result(run_tree_fit(data.ds, data.X_type, data.labels, visits), data.X_type)
        fv, c, thresholds = run_construct_tree(data.ds, data.labels, data.numerical_cols, visits)
        return paths_result(fv, c, data.numerical_cols, thresholds)
    except CourseworkError as error:
        return error
