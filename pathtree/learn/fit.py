"""Learn a PathTable."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ..data.dataset import Dataset, as_dataset
from ..errors import InputError
from ..speed import count_steps
from ..table.table import PathTable
from ..table.tree import Tree
from .algorithms import DEFAULT_CONFIDENCE, Algorithm, algorithm_for
from .grow import Progress, grow
from .history import NoHistory
from .prune import Pruner, collapse
from .thresholds import thresholds_of
from .training import Node, TrainingSet


def fit(
    X: Any,
    y: Any = None,
    algorithm: str = "c45",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    criterion: str | None = None,
    min_leaf: float | None = None,
    confidence: float | None = DEFAULT_CONFIDENCE,
    prune: bool | None = None,
    max_depth: int | None = None,
    thresholds: str | None = None,
    reuse_numeric: bool | None = None,
    max_paths: int | None = None,
    class_weight: Any = None,
    sample_weight: Any = None,
    progress: Progress | None = None,
) -> PathTable:
    """Learn a decision tree with "c45", "id3" or "cart".

    `X` is rows x columns (an array, lists, or a pandas or Polars frame) with a label per row in `y`, or a
    Dataset alone. Numbers are numeric columns unless `categorical` names them, by name or by position from 0.
    NaN and None are missing.

    Settings left as None take the algorithm's default; docs/algorithms.md has them all. `criterion` is "gain",
    "gain_ratio" or "gini", and `thresholds` is "value" or "midpoint". `class_weight` is "balanced" or a mapping
    from class to weight. `progress` is called now and then with the share of the work that is done.

    >>> table = fit([[1], [2], [4], [5]], ["a", "a", "b", "b"], feature_names=["size"])
    >>> [str(path) for path in table.paths]
    ['size <= 2 -> a', 'size > 2 -> b']
    """
    rules = algorithm_for(
        algorithm, criterion, min_leaf, confidence, prune, max_depth, thresholds, reuse_numeric, max_paths
    )
    data = as_dataset(X, y, categorical, feature_names)
    return learnt_table(
        data, learn(TrainingSet(data, sample_weight, class_weight).root, rules, progress=progress), rules
    )


def learnt_table(data: Dataset, tree: Tree, algorithm: Algorithm) -> PathTable:
    details = {"algorithm": algorithm.name, "reading": data.reading}
    return PathTable(data.columns, data.classes, tree, data.target.name, data.named, **details)  # type: ignore[arg-type]


def learn(
    root: Node,
    algorithm: Algorithm,
    closed: Sequence[int] = (),
    depth: int = 0,
    progress: Progress | None = None,
    history: NoHistory | None = None,
) -> Tree:
    """Grow and prune a tree. For one that hangs `depth` tests down, the `closed` columns are used up."""
    if not (progress is None or callable(progress)):
        raise InputError(f"progress must be a function that takes the share done, not {progress!r}.")
    count_steps(int(len(root.rows) * len(root.training.categories) * math.log2(len(root.rows) + 1)))
    pruning = algorithm.pruning_for(len(root.rows))
    classes, history = root.training.classes, history or NoHistory()

    # Rules 1 to 6
    growing = grow(root, algorithm, list(closed), depth, None if pruning == "cross-validation" else progress)
    history.note_growth(lambda: growing.tree(thresholds_of(growing, root, algorithm), classes))

    # Rules 7 and 8
    if algorithm.collapses:
        collapse(growing, history.decisions)
    thresholds, tests = thresholds_of(growing, root, algorithm), None
    if pruning == "estimated errors":
        thresholds, tests = Pruner(root, growing, thresholds, algorithm.confidence, history.decisions).run()
    tree, kept = growing.tree(thresholds, classes)
    history.note_pruning(kept, tests, growing.count)

    # Rules 9 to 11. Their modules are imported only when needed, so that a command starts quickly.
    if pruning == "cross-validation":
        from .cross_validation import cross_validate_prunings

        validation = cross_validate_prunings(root, algorithm, tree, progress, closed, depth)
        tree, kept = validation.sequence.tree_at(validation.chosen)
        history.note_cross_validation(validation, kept)
    if algorithm.max_paths is not None:
        from .path_limit import best_within

        unlimited, (tree, kept) = tree, best_within(tree, algorithm.max_paths)
        history.note_limit(unlimited, kept)
    if progress:
        progress(1.0)
    return tree
