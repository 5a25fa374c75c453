"""Learn a PathTable."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..data.dataset import Dataset, as_dataset
from ..table.table import PathTable
from ..table.tree import Tree
from .grow import Progress, grow
from .problem import Problem
from .prune import simplify
from .settings import Settings, settings_for


def fit(
    X: Any,
    y: Any = None,
    algorithm: str = "c45",
    categorical: Iterable[str | int] | None = None,
    feature_names: Iterable[str] | None = None,
    *,
    criterion: str | None = None,
    min_leaf: float | None = None,
    confidence: float = 0.25,
    prune: bool | None = None,
    max_depth: int | None = None,
    sample_weight: Any = None,
    progress: Progress | None = None,
) -> PathTable:
    """Learn a decision tree with "c45" or "id3".

    `X` is rows x columns (an array, lists, or a pandas or Polars frame) with a label per row in `y`, or a
    Dataset alone. Numbers are numeric columns unless `categorical` names them, by name or by position from 0.
    NaN and None are missing. Settings left as None take the algorithm's default: c45 uses the gain ratio,
    `min_leaf=2` and pruning; id3 uses the gain, with no minimum and no pruning. `progress` is called with the
    share of the rows that have reached a leaf.

    >>> table = fit([[1], [2], [4], [5]], ["a", "a", "b", "b"], feature_names=["size"])
    >>> [str(path) for path in table.paths]
    ['size <= 2 -> a', 'size > 2 -> b']
    """
    settings = settings_for(algorithm, criterion, min_leaf, confidence, prune, max_depth)
    data = as_dataset(X, y, categorical, feature_names)
    problem = Problem(data, sample_weight)
    return learnt_table(data, simplify(problem, grow(problem, settings, progress=progress), settings)[0], settings)


def learnt_table(data: Dataset, tree: Tree, settings: Settings) -> PathTable:
    return PathTable(
        data.columns,
        data.classes,
        tree,
        data.target.name,
        data.named,
        algorithm=settings.algorithm,
        reading=getattr(data, "reading", None),
    )
