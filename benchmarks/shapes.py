"""Seeded data sets of different shapes. Labels follow a few columns, with noise on top."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Data:
    X: Any
    y: Any
    categorical: list[int] | None = None

    def one_hot(self) -> Any:
        """The matrix for scikit-learn: sparse where a column has many values, since that is quicker for it."""
        if not self.categorical:
            return self.X
        from sklearn.compose import make_column_transformer
        from sklearn.preprocessing import OneHotEncoder

        encoder = make_column_transformer(
            (OneHotEncoder(), self.categorical), remainder="passthrough", sparse_threshold=0.1
        )
        return encoder.fit_transform(self.X)


def _labels(signal: Any, rng: np.random.Generator, classes: int = 2) -> Any:
    labels = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    return np.where(rng.random(len(signal)) < 0.2, rng.integers(0, classes, len(signal)), labels)


def _signal(X: Any) -> Any:
    return X[:, 0] + X[:, 1] * X[:, 2] + np.sin(2 * X[:, 3]) + 0.5 * X[:, 4:8].sum(axis=1)


def numeric(rows: int, seed: int = 0, columns: int = 20, classes: int = 2) -> Data:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    return Data(X, _labels(_signal(X), rng, classes))


def clusters(rows: int, seed: int = 0) -> Data:
    from sklearn.datasets import make_classification

    return Data(*make_classification(rows, 20, n_informative=10, flip_y=0.1, random_state=seed))


def small_integers(rows: int, seed: int = 0, columns: int = 20) -> Data:
    data = numeric(rows, seed, columns)
    return Data(np.clip(np.round(data.X * 2), -4, 5), data.y)


def categorical(rows: int, seed: int = 0) -> Data:
    rng = np.random.default_rng(seed)
    X = rng.integers(0, np.resize([2, 3, 5, 8], 20), (rows, 20))
    signal = sum(rng.normal(size=8)[X[:, column]] for column in range(8))
    return Data(X, _labels(signal, rng), list(range(20)))


def wide_category(rows: int, seed: int = 0) -> Data:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 10))
    X[:, 9] = rng.integers(0, 1000, rows)
    return Data(X, _labels(_signal(X) + rng.normal(size=1000)[X[:, 9].astype(int)], rng), [9])


def missing(rows: int, seed: int = 0) -> Data:
    data = numeric(rows, seed)
    data.X[np.random.default_rng(seed + 1).random(data.X.shape) < 0.15] = np.nan
    return data


def deep(rows: int, seed: int = 0) -> Data:
    """Labels in stripes of 30 rows along one column, so that each level peels off one stripe."""
    X = np.random.default_rng(seed).normal(size=(rows, 5))
    return Data(X, X[:, 0].argsort().argsort() // 30 % 2)


SHAPES: dict[str, tuple[Callable[[int], Data], tuple[int, ...]]] = {
    "20 numeric columns": (numeric, (3_000, 30_000, 200_000)),
    "make_classification": (clusters, (3_000, 200_000)),
    "26 classes": (lambda rows: numeric(rows, classes=26), (3_000, 50_000)),
    "small integers": (small_integers, (3_000, 100_000)),
    "small integers, 8 columns": (lambda rows: small_integers(rows, columns=8), (3_000, 30_000)),
    "all categorical": (categorical, (3_000, 100_000)),
    "a 1,000-value category": (wide_category, (3_000, 50_000)),
    "15% missing": (missing, (3_000, 100_000)),
    "500 columns": (lambda rows: numeric(rows, columns=500), (3_000, 10_000)),
    "very deep tree": (deep, (3_000, 20_000)),
}
