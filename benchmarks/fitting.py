"""`fit` beside scikit-learn and YDF."""

from __future__ import annotations

import tracemalloc
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import pathtree

from .shapes import SHAPES, clusters, numeric
from .timing import compared, duration, heading, row, side_by_side

_HELD_OUT = 50_000


def scikit_learn(X: Any, y: Any) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0).fit(X, y)


def peers() -> None:
    import ydf

    ydf.verbose(0)

    def columns(X: Any) -> dict[str, Any]:
        return {f"x{index}": np.ascontiguousarray(values) for index, values in enumerate(X.T)}

    heading("Default fit beside its peers", "data", "learner", "time", "pathtree is", "held-out accuracy", "leaves")
    for name, make, rows in [
        ("noisy", numeric, 200_000),
        ("make_classification", clusters, 200_000),
        ("noisy", numeric, 1_000_000),
    ]:
        data = make(rows + _HELD_OUT)
        X, y, X_test, y_test = data.X[:rows], data.y[:rows], data.X[rows:], data.y[rows:]
        cart = ydf.CartLearner(label="y", max_depth=-1, min_examples=2, num_threads=2)
        learners = [partial(pathtree.fit, X, y), partial(cart.train, {**columns(X), "y": y})]
        if rows < 1_000_000:
            learners.append(partial(scikit_learn, X, y))
        times, (table, forest, *tree) = side_by_side(*learners)
        outcomes = [
            ("pathtree", table.predict(X_test), len(table)),
            ("YDF CART", forest.predict_class(columns(X_test)).astype(int), (forest.num_nodes() + 1) // 2),
            *(("scikit-learn", model.predict(X_test), model.get_n_leaves()) for model in tree),
        ]
        for seconds, (learner, labels, leaves) in zip(times, outcomes):
            ratio = "" if learner == "pathtree" else f"**{seconds / times[0]:.1f}x**"
            row(
                f"{name}, {rows:,} x 20",
                learner,
                duration(seconds),
                ratio,
                f"{(labels == y_test).mean():.3f}",
                f"{leaves:,}",
            )


def shapes() -> None:
    heading("Fit on other shapes", "data", "rows", "pathtree", "scikit-learn", "ratio", "paths", "depth")
    for name, (make, sizes) in SHAPES.items():
        for rows in sizes:
            data = make(rows)
            ours = partial(pathtree.fit, data.X, data.y, categorical=data.categorical)
            times, (table, _) = side_by_side(ours, partial(scikit_learn, data.one_hot(), data.y))
            row(name, f"{rows:,}", *compared(times), f"{len(table):,}", table.depth)


def memory() -> None:
    heading("Peak extra memory of fit", "data", "input", "extra", "extra / input")
    data = numeric(1_000_000)
    for dtype in (np.float64, np.float32):
        X = data.X.astype(dtype)
        tracemalloc.start()
        pathtree.fit(X, data.y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        row(
            f"1,000,000 x 20, {X.dtype}",
            f"{X.nbytes / 1e6:.0f} MB",
            f"{peak / 1e6:.0f} MB",
            f"**{peak / X.nbytes:.1f}x**",
        )
