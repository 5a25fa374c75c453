"""How often a table is right."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from ..data.cells import recode
from ..data.columns import Array, Column
from ..data.dataset import as_dataset, labels_of
from ..display import Displayed
from ..errors import InputError
from ..phrases import listing
from ..table.table import PathTable
from .entry import MOST_CLASSES
from .fit import fit
from .grow import Progress
from .training import checked_weights


class NoKnownLabel(InputError):
    """The labels are most likely another column, or codes."""


@dataclass(frozen=True)
class Evaluation(Displayed):
    """`confusion[actual][predicted]` counts rows, in the order of `classes`. A last entry counts "no answer"."""

    classes: tuple[Any, ...]
    confusion: tuple[tuple[int, ...], ...]

    displayed_by = "render.evaluation"

    @property
    def rows(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def correct(self) -> int:
        return sum(row[index] for index, row in enumerate(self.confusion))

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur, so that a rare class counts as much as a common one."""
        recalls = [recall for recall in self.recall if recall is not None]
        return sum(recalls) / len(recalls)

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest class of these rows."""
        return max(map(sum, self.confusion)) / self.rows

    @property
    def precision(self) -> tuple[float | None, ...]:
        """By class; None for one that was never predicted."""
        return self._share_of(map(sum, zip(*self.confusion)))

    @property
    def recall(self) -> tuple[float | None, ...]:
        """By class; None for one that no row has."""
        return self._share_of(map(sum, self.confusion))

    def _share_of(self, totals: Iterable[int]) -> tuple[float | None, ...]:
        return tuple(row[i] / total if total else None for i, (row, total) in enumerate(zip(self.confusion, totals)))


def evaluate(table: PathTable, X: Any, y: Any = None) -> Evaluation:
    """Score a table on labelled rows, or on a Dataset. Rows without a label are left out."""
    predicted = table.predict_codes(X)
    evaluation = compare_labels(table, predicted, *labels_of(X, y, len(predicted)))
    if not any(map(any, evaluation.confusion[: len(table.classes)])):
        raise NoKnownLabel(
            f"None of the labels ({listing(evaluation.classes[len(table.classes) :], 5)}) is one of the model's "
            f"classes ({listing(table.classes, 5)})."
        )
    return evaluation


def compare_labels(table: PathTable, predicted: Array, target: Column, labels: Array) -> Evaluation:
    classes, codes = list(table.classes), []
    for label in target.categories:
        code = (table.target_column.code_of_spelling if table.partial else table.target_column.code_of)(label)
        if code == len(table.classes):
            code = len(classes)
            classes.append(label)
        codes.append(code)
    if len(classes) > 2 * MOST_CLASSES:
        raise InputError(f"The labels hold {len(classes) - len(table.classes):,} classes that the table does not know.")
    return _tally(tuple(classes), recode(labels, codes, -1, np.intp), predicted)


def _tally(classes: tuple[Any, ...], actual: Array, predicted: Array) -> Evaluation:
    labelled, count = actual >= 0, len(classes)
    if not labelled.any():
        raise InputError("No row has a label, so there is nothing to evaluate.")
    cells = actual[labelled].astype(np.intp) * (count + 1) + predicted[labelled] % (count + 1)
    confusion = np.bincount(cells, minlength=count * (count + 1)).reshape(count, count + 1)
    return Evaluation(classes, tuple(map(tuple, confusion.tolist())))


def cross_validate(
    X: Any, y: Any = None, folds: int = 10, seed: int = 0, progress: Progress | None = None, **settings: Any
) -> Evaluation:
    """Predict each row from a table that was learnt on the other stratified folds. `settings` are `fit`'s."""
    data = as_dataset(X, y, settings.pop("categorical", None), settings.pop("feature_names", None))
    data.refuse_without_labels()
    weights = checked_weights(settings.pop("sample_weight", None), len(data))
    fold_of = stratified_folds(data.labels, folds, seed)
    predicted = np.zeros(len(data), np.intp)
    for fold in range(folds):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        table = fit(data.take(train), sample_weight=None if weights is None else weights[train], **settings)
        codes = [data.target.codes[label] for label in table.classes]
        predicted[test] = recode(table.predict_codes(data.take(test)), codes, -1, np.intp)
        if progress:
            progress((fold + 1) / folds)
    return _tally(data.classes, data.labels, predicted)


def stratified_folds(labels: Array, folds: int, seed: int) -> Array:
    """Each row's fold, or -1 without a label. The rows of each class are shuffled and dealt out in turn."""
    labelled = np.flatnonzero(labels >= 0)
    if not isinstance(folds, Integral) or not 2 <= folds <= len(labelled):
        raise InputError(f"folds must be from 2 to the number of labelled rows, {len(labelled)}, not {folds!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise InputError(f"seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    # RandomState, unlike Generator, promises the same stream in every NumPy release.
    shuffled = np.random.RandomState(seed).permutation(labelled)
    fold_of = np.full(len(labels), -1)
    fold_of[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labelled)) % folds
    return fold_of
