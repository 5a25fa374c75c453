"""One student's exercise, and the folder of a whole class's."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..data.dataset import Dataset
from ..errors import InputError
from ..files.disk import FilePath
from ..files.new_folder import fill_folder, refuse_unless_empty
from ..learn.algorithms import Algorithm
from ..learn.fit import learn, learnt_table
from ..learn.training import TrainingSet
from ..render.document import Block, Heading, as_html, written
from ..render.exercise_sheet import sheet
from ..render.handout import handout
from ..render.outline import as_indented_tree
from ..table.table import PathTable
from ..teach.exercise_promises import DEEPEST
from ..teach.learner_trace import LearnerTrace

SUFFIX_OF_FORMAT = {"markdown": ".md", "latex": ".tex", "html": ".html"}


@dataclass(frozen=True, repr=False)
class Exercise:
    """One student's. `name` is "01", "02" and so on. `data` is what `check` reads from `csv`, given `check_flags`."""

    name: str
    csv: str
    check_flags: tuple[str, ...]
    data: Dataset = field(compare=False)
    algorithm: Algorithm

    @cached_property
    def solution(self) -> PathTable:
        return learnt_table(self.data, learn(TrainingSet(self.data).root, self.algorithm), self.algorithm)

    def sheet(self, format: str = "markdown") -> str:
        """What the student gets, as "markdown", "latex" or "html"."""
        return written(self._sheet_blocks(), _known(format))

    def worked_solution(self, format: str = "markdown") -> str:
        """The data, the tree and the arithmetic at every node, in the same formats."""
        trace = LearnerTrace(TrainingSet(self.data), self.algorithm, None)
        nodes, left_out = trace.select(1, DEEPEST)
        _, *blocks = handout(trace, [trace.step(node) for node in nodes], left_out)
        return written([Heading(1, f"Solution {self.name}: {trace.method}"), *blocks], _known(format))

    def check_command(self, folder: FilePath = "") -> str:
        """The command that marks the class, where the exercises were written to `folder`."""
        questions = os.path.join(os.curdir if os.fspath(folder).startswith("-") else "", folder, "questions")
        return " ".join(["pathtree check", shlex.quote(questions), "answers/*.txt", *self.check_flags])

    def _sheet_blocks(self) -> Iterator[Block]:
        return sheet(self.name, self.data, self.algorithm, self.check_command())

    def __str__(self) -> str:
        return written(self._sheet_blocks(), "text")

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: {self.data.summary()}>"

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{as_html(self._sheet_blocks())}</div>'


def write_exercises(exercises: Sequence[Exercise], folder: FilePath, format: str = "markdown") -> None:
    """Fill a new or empty folder with questions/ to hand out and solutions/ to keep. A failure leaves nothing."""
    suffix, texts = SUFFIX_OF_FORMAT[_known(format)], {}
    refuse_unless_empty(folder)
    if len({exercise.name for exercise in exercises}) < len(exercises):
        raise InputError("Two exercises have the same name. Write each call's exercises to a folder of their own.")
    for exercise in exercises:
        texts[f"questions/{exercise.name}.csv"] = exercise.csv
        texts[f"questions/{exercise.name}{suffix}"] = exercise.sheet(format)
        texts[f"solutions/{exercise.name}.txt"] = as_indented_tree(exercise.solution)
        texts[f"solutions/{exercise.name}{suffix}"] = exercise.worked_solution(format)
    fill_folder(folder, texts)


def _known(format: str) -> str:
    if format not in SUFFIX_OF_FORMAT:
        raise InputError(f"There is no format {format!r}. Choose from: {', '.join(SUFFIX_OF_FORMAT)}.")
    return format
