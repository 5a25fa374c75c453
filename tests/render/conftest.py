import numpy as np
import pytest

import pathtree

from ..generators import random_rows
from ..support import EXAMPLES


@pytest.fixture(scope="session", params=[5, 60])
def explanation(request):
    """Of a tree with about this many leaves."""
    if request.param == 5:
        found = pathtree.explain(pathtree.read_data(EXAMPLES / "weather-numeric.csv"))
    else:
        X, y = random_rows(np.random.default_rng(5), "cifci", 700, 3, holes=0.01, noise=0.25)
        found = pathtree.explain(X, y, feature_names=["colour", "number of rooms", "size", "region", "age"], depth=50)
    assert request.param <= len(found.table) <= 1.3 * request.param
    return found
