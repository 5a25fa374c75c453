import numpy as np
import pytest

import pathtree

from ..generators import random_rows
from ..support import EXAMPLES

WEATHER = pathtree.read_data(EXAMPLES / "weather-numeric.csv")


@pytest.fixture(scope="session", params=[5, 60])
def explanation(request):
    """Of a tree with about this many leaves."""
    if request.param == 5:
        found = pathtree.explain(WEATHER)
    else:
        X, y = random_rows(np.random.default_rng(5), "cifci", 700, 3, holes=0.01, noise=0.25)
        found = pathtree.explain(X, y, feature_names=["colour", "number of rooms", "size", "region", "age"], depth=50)
    assert request.param <= len(found.table) <= 1.3 * request.param
    return found


def pruned_example(algorithm="c45"):
    """Small, and yet C4.5 collapses, keeps, raises and makes leaves."""
    return pathtree.explain(*random_rows(np.random.default_rng(11), "cif", 60, noise=0.5), algorithm)
