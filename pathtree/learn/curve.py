"""Rule 10: choose among a tree's prunings by cross-validation. The same figures draw the picture of overfitting."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset, as_dataset
from ..display import Displayed
from ..errors import InputError
from ..table.passes import majorities
from ..table.tree import EPSILON, LEAF, Tree, shares
from .algorithms import Algorithm, algorithm_for
from .fit import learn, learnt_table
from .grow import Progress
from .training import Node, TrainingSet
from .weakest_link import WeakestLinks

FOLDS = 10


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """`errors` are those of each tree of the sequence on held-out rows. `chosen` is the smallest within `allowed`."""

    sequence: WeakestLinks
    folds: int
    errors: Array
    allowed: float
    chosen: int


def cross_validate_prunings(root: Node, algorithm: Algorithm, tree: Tree, progress: Progress | None) -> CrossValidation:
    sequence, folds = WeakestLinks(tree), min(FOLDS, len(root.rows))
    typical_alphas = np.append(np.sqrt(sequence.alphas[:-1] * sequence.alphas[1:]), np.inf)
    errors = np.zeros(len(sequence))
    for fold, (training, held_out) in enumerate(_folds(root), 1):
        own = WeakestLinks(learn(training.root, algorithm.unpruned()))
        errors += _errors_of_each(own, training.data, held_out)[own.index_at(typical_alphas)]
        if progress:
            progress(fold / folds)
    fewest, total = errors.min(), tree.totals[0]
    allowed = fewest + 0.5 * math.sqrt(max(0.0, fewest * (1 - fewest / total)))
    return CrossValidation(sequence, folds, errors, allowed, int(np.flatnonzero(errors - allowed < EPSILON)[-1]))


def _folds(root: Node) -> Iterator[tuple[TrainingSet, Node]]:
    """Each class's rows are shuffled by a hash of what they hold, so their order is no matter, and dealt out."""
    digest = root.weights.view(np.uint64).copy()
    for column in range(len(root.training.categories)):
        values = root.values(column).astype(float) + 0.0
        digest ^= np.where(np.isnan(values), np.nan, values).view(np.uint64)
        for _ in range(2):
            digest ^= digest >> np.uint64(32)
            digest *= np.uint64(0x9E3779B97F4A7C15)
    fold_of = np.empty(len(digest), np.intp)
    fold_of[np.lexsort((digest, root.labels))] = np.arange(len(digest)) % FOLDS
    for fold in range(min(FOLDS, len(digest)) if len(digest) > 1 else 0):
        kept, out = fold_of != fold, fold_of == fold
        training = TrainingSet(root.training.data.take(root.rows[kept]), root.weights[kept])
        yield training, Node(root.training, root.rows[out], root.weights[out])


def _resting_places(tree: Tree, learnt_from: Dataset, rows: Node) -> tuple[Array, Array, Array]:
    table = learnt_table(learnt_from, tree, algorithm_for())
    return table.resting_places(rows.training.data.take(rows.rows))


def _errors_of_each(sequence: WeakestLinks, learnt_from: Dataset, rows: Node) -> Array:
    """The weight of the rows that each tree gets wrong. As the trees shrink, the pieces of rows move up."""
    tree = sequence.tree
    row, node, share = _resting_places(tree, learnt_from, rows)
    blends, is_wrong = np.zeros((len(rows.rows), tree.weights.shape[1])), np.zeros(len(rows.rows), bool)
    errors, moving = np.zeros(len(sequence)), np.arange(len(row))
    for index in range(len(sequence)):
        if index:
            moving = np.flatnonzero(sequence.gone_from[node] <= index)
            np.subtract.at(blends, row[moving], share[moving, None] * shares(tree.weights[node[moving]]))
        while len(gone := moving[sequence.gone_from[node[moving]] <= index]):
            node[gone] = tree.parent[node[gone]]
        np.add.at(blends, row[moving], share[moving, None] * shares(tree.weights[node[moving]]))
        is_wrong[row[moving]] = majorities(blends[row[moving]]) != rows.labels[row[moving]]
        errors[index] = rows.weights[is_wrong].sum()
    return errors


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
    accuracies = (1 - errors / total for errors in (_errors_of_each(sequence, data, root), validation.errors))
    figures = sequence.summed_over_leaves(), sequence.alphas, *accuracies
    points = tuple(map(CurvePoint, *(column.tolist() for column in figures)))
    chosen = points[validation.chosen]
    if rules.pruning != "cross-validation" or len(root.rows) < rules.prunes_from or rules.max_paths:
        tree = learn(root, rules)
        held_out = sum(_errors(learn(part.root, rules), part.data, rest) for part, rest in _folds(root))
        paths = int(np.count_nonzero(tree.column == LEAF))
        chosen = CurvePoint(paths, None, 1 - _errors(tree, data, root) / total, 1 - held_out / total)
    return PruningCurve(algorithm, len(root.rows), validation.folds, points[::-1], chosen)


def _errors(tree: Tree, learnt_from: Dataset, rows: Node) -> float:
    predicted = learnt_table(learnt_from, tree, algorithm_for()).predict_codes(rows.training.data.take(rows.rows))
    return float(rows.weights[predicted != rows.labels].sum())
