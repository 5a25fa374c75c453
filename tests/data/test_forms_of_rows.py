"""Less common ways to give the same rows from Python."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from pathtree import fit

ROWS, LABELS = [[1, 9], [2, 9], [3, 9], [4, 9]], list("aabb")


class OnlyAnArray:
    def __array__(self, dtype=None, copy=None):
        return np.array(ROWS)


def as_matrix():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PendingDeprecationWarning)
        return np.matrix(ROWS)


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (OnlyAnArray, "x0"),
        (as_matrix, "x0"),
        (lambda: np.array([*map(tuple, ROWS)], [("size", float), ("other", int)]), "size"),
        (lambda: pa.array([{"size": size, "other": other} for size, other in ROWS]), "size"),
        (lambda: pd.Series([1, 2, 3, 4], name="size"), "size"),
        (lambda: pd.Series([1, 2, 3, 4]), "x0"),
    ],
)
def test_the_same_tree(make, name):
    table = fit(make(), LABELS, "id3")
    assert [(str(path.conditions[0]), path.label) for path in table] == [(f"{name} <= 2", "a"), (f"{name} > 2", "b")]
