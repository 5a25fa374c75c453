"""Rule 10: choose among a tree's prunings by cross-validation."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset
from ..table.passes import majorities
from ..table.table import PathTable
from ..table.tree import EPSILON, Tree, shares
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


def cross_validate_prunings(
    root: Node, algorithm: Algorithm, tree: Tree, progress: Progress | None, closed: Sequence[int] = (), depth: int = 0
) -> CrossValidation:
    sequence, folds = WeakestLinks(tree), min(FOLDS, len(root.rows))
    typical_alphas = np.append(np.sqrt(sequence.alphas[:-1] * sequence.alphas[1:]), np.inf)
    errors = np.zeros(len(sequence))
    for fold, (training, held_out) in enumerate(folds_of(root), 1):
        own = WeakestLinks(learn(training.root, algorithm.unpruned(), closed, depth))
        errors += errors_of_each(own, training.data, held_out)[own.index_at(typical_alphas)]
        if progress:
            progress(fold / folds)
    fewest, total = errors.min(), tree.totals[0]
    allowed = fewest + 0.5 * math.sqrt(max(0.0, fewest * (1 - fewest / total)))
    return CrossValidation(sequence, folds, errors, allowed, int(np.flatnonzero(errors - allowed < EPSILON)[-1]))


def folds_of(root: Node) -> Iterator[tuple[TrainingSet, Node]]:
    """Each class's rows are shuffled by a hash of what they hold, so their order is no matter, and dealt out."""
    digest = _mixed(root.weights.view(np.uint64))
    for column in range(len(root.training.categories)):
        values = root.values(column).astype(float) + 0.0
        digest = _mixed(digest ^ np.where(np.isnan(values), np.nan, values).view(np.uint64))
    # Copies of a row are told apart. Side by side, each would always be tested on a tree that had seen another.
    order = np.lexsort((root.labels, digest))
    copy_number = np.arange(len(order)) - digest[order].searchsorted(digest[order])
    digest[order] = _mixed(digest[order] + copy_number.astype(np.uint64))
    fold_of = np.empty(len(digest), np.intp)
    fold_of[np.lexsort((digest, root.labels))] = np.arange(len(digest)) % FOLDS
    for fold in range(min(FOLDS, len(digest)) if len(digest) > 1 else 0):
        kept, out = fold_of != fold, fold_of == fold
        training = TrainingSet(root.training.data.take(root.rows[kept]), root.weights[kept])
        yield training, Node(root.training, root.rows[out], root.weights[out])


def _mixed(bits: Array) -> Array:
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return bits


def _table_and_rows(tree: Tree, learnt_from: Dataset, rows: Node) -> tuple[PathTable, Dataset]:
    """A fold codes its categories in its own way, so other rows go down its tree as a user's rows would."""
    return learnt_table(learnt_from, tree, algorithm_for()), rows.training.data.take(rows.rows)


def errors_of(tree: Tree, learnt_from: Dataset, rows: Node) -> float:
    """The weight of the rows that a tree gets wrong."""
    table, data = _table_and_rows(tree, learnt_from, rows)
    return float(rows.weights[table.predict_codes(data) != rows.labels].sum())


def errors_of_each(sequence: WeakestLinks, learnt_from: Dataset, rows: Node) -> Array:
    """The weight of the rows that each tree gets wrong.

    A row rests at a leaf, or in pieces at several, and `blends` holds its probabilities. As the trees shrink,
    each piece moves up to the node that has become its leaf.
    """
    tree = sequence.tree
    table, data = _table_and_rows(tree, learnt_from, rows)
    row, node, share = table.resting_places(data)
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
