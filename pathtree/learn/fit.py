"""Learn a PathTable."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data.columns import Array
from ..data.dataset import Dataset, as_dataset
from ..speed import count_steps
from ..table.table import PathTable
from ..table.tree import Tree
from .algorithms import DEFAULT_CONFIDENCE, Algorithm, algorithm_for
from .grow import Progress, grow
from .prune import Decision, Pruner, collapse
from .thresholds import thresholds_of
from .training import Node, TrainingSet

if TYPE_CHECKING:
    from .curve import CrossValidation


def fit(
    X: Any,
    y: Any = None,
    algorithm: str = "c45",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    criterion: str | None = None,
    min_leaf: float | None = None,
    confidence: float = DEFAULT_CONFIDENCE,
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


@dataclass
class History:
    """What `learn` did, for those who ask. Nodes are those of `grown`.

    `behind` has, for each node of the result, the grown node whose test or leaf it is, or -1 for a leaf that
    raising added. `before_limit` is the same for the tree that `max_paths` then cut back.
    """

    grown: Tree = field(init=False)
    behind: Array = field(init=False)
    decisions: list[Decision] = field(default_factory=list)
    cross_validation: CrossValidation | None = None
    before_limit: tuple[Tree, Array] | None = None


def learn(
    root: Node,
    algorithm: Algorithm,
    closed: Sequence[int] = (),
    depth: int = 0,
    progress: Progress | None = None,
    history: History | None = None,
) -> Tree:
    """Grow and prune the tree below a node that is `depth` tests down, and may not use the `closed` columns."""
    count_steps(int(len(root.rows) * len(root.training.categories) * math.log2(len(root.rows) + 1)))
    pruning = algorithm.pruning if len(root.rows) >= algorithm.prunes_from else None
    nodes = grow(root, algorithm, list(closed), depth, None if pruning == "cross-validation" else progress)
    decisions, classes = None if history is None else history.decisions, root.training.classes
    if history:
        history.grown, grown = nodes.tree(thresholds_of(nodes, root, algorithm), classes)

    if algorithm.collapses:
        collapse(nodes, decisions)
    thresholds, test = thresholds_of(nodes, root, algorithm), None
    if pruning == "estimated errors":
        thresholds, test = Pruner(root, nodes, thresholds, algorithm.confidence, decisions).run()
    tree, behind = nodes.tree(thresholds, classes)
    if history:
        behind = _renumber(history, grown, nodes.count)[behind if test is None else test[behind]]

    if pruning == "cross-validation":
        from .curve import cross_validate_prunings

        validation = cross_validate_prunings(root, algorithm, tree, progress)
        tree, kept = validation.sequence.tree_at(validation.chosen)
        behind = behind[kept]
        if history:
            history.cross_validation = validation
    if algorithm.max_paths is not None:
        from .path_limit import best_within

        if history:
            history.before_limit = tree, behind
        tree, kept = best_within(tree, algorithm.max_paths)
        behind = behind[kept]
    if history:
        history.behind = behind
    if progress:
        progress(1.0)
    return tree


def _renumber(history: History, grown: Array, count: int) -> Array:
    """Number the decisions as `history.grown` does, and return each node's number there."""
    place = np.full(count, -1)
    place[grown] = np.arange(len(grown))
    for index, decision in enumerate(history.decisions):
        heaviest = None if decision.heaviest_test is None else int(place[decision.heaviest_test])
        node, test = int(place[decision.node]), int(place[decision.test])
        history.decisions[index] = decision._replace(node=node, test=test, heaviest_test=heaviest)
    return place
