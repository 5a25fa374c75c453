"""The picture of overfitting: accuracy on the training rows and on held-out rows, as a tree grows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.dataset import as_dataset
from ..display import Displayed
from ..errors import InputError
from ..table.tree import LEAF
from .algorithms import algorithm_for
from .cross_validation import cross_validate_prunings, errors_of, errors_of_each, folds_of
from .fit import learn
from .grow import Progress
from .training import TrainingSet


@dataclass(frozen=True)
class CurvePoint:
    """One tree. `alpha` is None for a tree that is not of the weakest-link sequence."""

    paths: int
    alpha: float | None
    training_accuracy: float
    cross_validated_accuracy: float


@dataclass(frozen=True)
class PruningCurve(Displayed):
    """The weakest-link sequence from its smallest tree to its largest, and the tree that `fit` gives."""

    algorithm: str
    rows: int
    folds: int
    points: tuple[CurvePoint, ...]
    chosen: CurvePoint

    displayed_by = "render.curve"


def pruning_curve(
    X: Any,
    y: Any = None,
    algorithm: str = "cart",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    sample_weight: Any = None,
    class_weight: Any = None,
    progress: Progress | None = None,
    **settings: Any,
) -> PruningCurve:
    """Training and cross-validated accuracy against the number of paths. It takes `fit`'s arguments."""
    rules = algorithm_for(algorithm, **settings)
    root = TrainingSet(as_dataset(X, y, categorical, feature_names), sample_weight, class_weight).root
    if len(root.rows) < 2:
        raise InputError("Cross-validation needs at least two labelled rows.")
    validation = cross_validate_prunings(root, rules, learn(root, rules.unpruned()), progress)
    sequence, data, total = validation.sequence, root.training.data, float(root.weights.sum())
    accuracies = (1 - errors / total for errors in (errors_of_each(sequence, data, root), validation.errors))
    figures = sequence.summed_over_leaves(), sequence.alphas, *accuracies
    points = tuple(map(CurvePoint, *(column.tolist() for column in figures)))
    chosen = points[validation.chosen]
    if rules.pruning_for(len(root.rows)) != "cross-validation" or rules.max_paths:
        tree = learn(root, rules)
        held_out = sum(errors_of(learn(part.root, rules), part.data, rest) for part, rest in folds_of(root))
        paths = int(np.count_nonzero(tree.column == LEAF))
        chosen = CurvePoint(paths, None, 1 - errors_of(tree, data, root) / total, 1 - held_out / total)
    return PruningCurve(algorithm, len(root.rows), validation.folds, points[::-1], chosen)
