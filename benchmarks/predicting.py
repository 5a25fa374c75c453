"""`predict` beside scikit-learn's tree for the same data."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree import matlab

from .fitting import scikit_learn
from .shapes import categorical, clusters, missing, numeric, small_integers
from .timing import compared, heading, row, side_by_side

_TRAINING, _ROWS, _LOOP = 100_000, 500_000, 1_000


def _line(name: str, ours: Any, theirs: Any, calls: int = 1) -> None:
    row(name, *compared([seconds / calls for seconds in side_by_side(ours, theirs)[0]]))


def _in_a_loop(classify: Any, rows: Any) -> Any:
    return lambda: [classify(one) for one in rows]


def predict() -> None:
    heading(f"Predict {_ROWS:,} rows, after training on {_TRAINING:,}", "input", "pathtree", "scikit-learn", "ratio")
    shapes = {"noisy": numeric, "make_classification": clusters, "26 classes": partial(numeric, classes=26)}
    shapes |= {"small integers": small_integers, "all categorical": categorical, "15% missing": missing}
    for name, make in shapes.items():
        data = make(_TRAINING + _ROWS)
        X, coded, y = data.X[_TRAINING:], data.one_hot(), data.y[:_TRAINING]
        table, tree = (
            pathtree.fit(data.X[:_TRAINING], y, categorical=data.categorical),
            scikit_learn(coded[:_TRAINING], y),
        )
        _line(name, partial(table.predict, X), partial(tree.predict, coded[_TRAINING:]))
        if name == "noisy":
            _numeric_interfaces(data.X[:_TRAINING], y, X, table, tree)
    _frames_with_strings()
    _classifier()


def _numeric_interfaces(training: Any, y: Any, X: Any, table: Any, tree: Any) -> None:
    stump, small = pathtree.fit(training, y, max_depth=2), DecisionTreeClassifier(max_depth=2).fit(training, y)
    _line("noisy, a tree of depth 2", partial(stump.predict, X), partial(small.predict, X))
    _line("noisy, predict_proba", partial(table.predict_proba, X), partial(tree.predict_proba, X))
    narrow, frame = X.astype(np.float32), pd.DataFrame(X)
    _line("noisy, float32", partial(table.predict, narrow), partial(tree.predict, narrow))
    _line("noisy, pandas frame", partial(table.predict, frame), partial(tree.predict, frame))
    for share in (0.001, 0.01, 0.15):
        holed = np.where(np.random.default_rng(0).random(X.shape) < share, np.nan, X)
        name = f"noisy, {share * 100:g}% missing, none in training"
        _line(name, partial(table.predict, holed), partial(tree.predict, holed))
    estimator, rows = pathtree.PathTreeClassifier().fit(training, y), X[:_LOOP, None]
    _line("noisy, PathTreeClassifier", partial(estimator.predict, X), partial(tree.predict, X))
    _line("noisy, one row", _in_a_loop(table.predict, rows), _in_a_loop(tree.predict, rows), _LOOP)
    _line(
        "noisy, one row, PathTreeClassifier", _in_a_loop(estimator.predict, rows), _in_a_loop(tree.predict, rows), _LOOP
    )


def _frames_with_strings() -> None:
    """Here scikit-learn's encoder is timed, since it is how strings reach its tree."""
    data = categorical(_TRAINING + _ROWS)
    words = np.array([f"value {code}" for code in range(8)], object)
    columns = {f"c{index}": words[codes] for index, codes in enumerate(data.X.T[:10])}
    frame, y = pd.DataFrame(columns), data.y[:_TRAINING]
    table, encoder = pathtree.fit(frame[:_TRAINING], y), OneHotEncoder(sparse_output=False, dtype=np.float32).fit(frame)
    pipeline = make_pipeline(encoder, scikit_learn(encoder.transform(frame[:_TRAINING]), y))
    polars = pl.DataFrame({name: column.tolist() for name, column in columns.items()})
    for name, rows in (("pandas", frame[_TRAINING:]), ("Polars", polars[_TRAINING:])):
        _line(
            f"strings in a {name} frame (its encoder timed)",
            partial(table.predict, rows),
            partial(pipeline.predict, rows),
        )


def _classifier() -> None:
    data = numeric(_TRAINING + _ROWS, columns=8)
    X, columns = np.abs(data.X), range(1, 9)
    y = (X[:_TRAINING] > 0.6).sum(axis=1) > 4
    fv, c, thresholds = matlab.construct_tree(X[:_TRAINING], y, columns)
    tree, X, columns = scikit_learn(X[:_TRAINING], y), X[_TRAINING:], list(columns)

    def classify(x: Any) -> Any:
        return matlab.classifier(fv, c, x, columns, thresholds)

    _line(f"matlab.classifier, {len(c)} paths", partial(classify, X), partial(tree.predict, X))
    _line(
        "matlab.classifier, one row", _in_a_loop(classify, X[:_LOOP]), _in_a_loop(tree.predict, X[:_LOOP, None]), _LOOP
    )
