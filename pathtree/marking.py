"""Mark trees: from files, texts, dictionaries or tables to reports."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .data.dataset import Dataset, as_dataset
from .errors import InputError
from .files.disk import naming, read_bytes, suffix_of
from .files.models import read_model
from .files.trees import read_tree
from .files.trees.data_words import DataWords
from .files.trees.written import WrittenTree
from .learn.algorithms import DEFAULT_CONFIDENCE
from .table.table import PathTable
from .teach.check.judge import Judge
from .teach.check.report import Finding, Report

__all__ = ["Finding", "Marker", "Report", "check"]


def check(
    tree: PathTable | Mapping[Any, Any] | str | os.PathLike[str],
    X: Any,
    y: Any = None,
    algorithm: str = "id3",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    criterion: str | None = None,
    min_leaf: float | None = None,
    max_depth: int | None = None,
    pruned: bool = False,
    reuse_numeric: bool | None = None,
    thresholds: str | None = None,
    confidence: float = DEFAULT_CONFIDENCE,
    prune: bool | None = None,
) -> Report:
    """Judge each node of a tree on the rows that reach it, and name the mistakes that would explain a wrong one.

    `tree` is a table, nested dictionaries, a file's path, or a tree's text in any form that `load` reads. The data
    and the settings are as for `fit`, and state the exercise. With `pruned`, the tree may stop anywhere.

    >>> data = {"sky": ["sun", "sun", "fog", "fog"], "wind": ["low", "high", "low", "low"]}
    >>> check({"sky": {"sun": "yes", "fog": "no"}}, data, ["yes", "yes", "no", "no"]).right
    True
    >>> report = check("wind = high: yes\\nwind = low: no", data, ["yes", "yes", "no", "no"])
    >>> print(report.findings[0])
    At the root (2 no, 2 yes), the tree tests wind, which has gain 0.311, but sky is best, with 1.000.
    """
    marker = Marker(
        as_dataset(X, y, categorical, feature_names),
        algorithm=algorithm,
        criterion=criterion,
        min_leaf=min_leaf,
        max_depth=max_depth,
        pruned=pruned,
        reuse_numeric=reuse_numeric,
        thresholds=thresholds,
        confidence=confidence,
        prune=prune,
    )
    if isinstance(tree, PathTable):
        return marker.mark(tree)
    if isinstance(tree, Mapping):
        from .files.trees.dictionaries import read_mapping

        return marker.mark(read_mapping(tree))
    if isinstance(tree, str) and not os.path.exists(tree):
        return marker.mark_text_or_absent_file(tree)
    if not isinstance(tree, str | os.PathLike):
        raise InputError(f"check takes a table, a dictionary, a path or a tree's text, not {tree!r:.60}.")
    with naming(tree):
        return marker.mark_file(tree)


class Marker:
    """Marks any number of trees against one data set, and works out what they have in common only once."""

    def __init__(self, data: Dataset, numerical_cols: Sequence[int] | None = None, **settings: Any) -> None:
        """`numerical_cols`, from 1 as in the coursework, makes all other columns categorical."""
        if numerical_cols is not None:
            from .matlab.coding import code_dataset

            data = code_dataset(data, numerical_cols).dataset
        self.data, self._judge, self._words = data, Judge(data, **settings), DataWords(data)
        self._reports: dict[Hashable, Report] = {}

    def mark(self, tree: PathTable | WrittenTree) -> Report:
        if isinstance(tree, WrittenTree):
            content = tree.content()
            if content not in self._reports:
                self._reports[content] = self._judge.report(self._words.answer(tree))
            return self._reports[content]
        from .files.trees.from_table import written_of_table
        from .teach.check.coursework import PROGRAMS

        answer = self._words.answer(written_of_table(tree, self.data))
        if tree.algorithm in PROGRAMS:
            answer = replace(answer, program=tree.algorithm, result=tree.origin)
        return self._judge.report(answer)

    def mark_file(self, path: str | os.PathLike[str], variable: str | None = None) -> Report:
        if os.path.isdir(path) or suffix_of(path) == ".m":
            raise InputError("Expected a tree's file. A folder of .m files is run only by pathtree check --run.")
        return self.mark(read_model(read_bytes(path), suffix_of(path), variable, self.data.target))

    def mark_text_or_absent_file(self, text: str) -> Report:
        """A single line that is no tree was meant as a path."""
        if "\n" in text or text.lstrip().startswith("{"):
            return self.mark(read_model(text.encode("utf-8", "backslashreplace"), "", None, self.data.target))
        written = None
        with suppress(InputError):
            written = read_tree(text, self.data.target)
        if written is None:
            raise InputError(f"There is no file named {text!r}, and as text it is not a tree.")
        return self.mark(written)

    def mark_code(self, folder: str, seconds: float) -> Report:
        """Run the folder's construct_tree.m or tree_fit.m under GNU Octave, and mark the tree that it grows."""
        from pathlib import Path

        from .compare.octave import folder_table, programs_in
        from .matlab.coding import code_dataset

        programs = programs_in(Path(folder))
        if not programs:
            raise InputError("The folder has no construct_tree.m or tree_fit.m.")
        coded = code_dataset(replace(self.data, named=True))
        reports = [self.mark(folder_table(Path(folder), program, coded, seconds)) for program in programs]
        return next((report for report in reports if not report.right), reports[0])
