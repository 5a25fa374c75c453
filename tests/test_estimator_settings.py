"""The estimator keeps each of fit's settings, and hands it on."""

import numpy as np
import pytest

from pathtree import PathTreeClassifier, fit

X = np.random.RandomState(0).randint(0, 6, (200, 3))
Y = (X.sum(axis=1) + np.random.RandomState(1).randint(0, 6, 200)) // 7


@pytest.mark.parametrize(
    "setting",
    [
        {"algorithm": "cart"},
        {"criterion": "gini"},
        {"min_leaf": 30},
        {"confidence": 0.001},
        {"prune": False},
        {"max_depth": 1},
        {"thresholds": "midpoint"},
        {"reuse_numeric": False},
        {"max_paths": 2},
        {"class_weight": "balanced"},
        {"categorical": [0]},
        {"feature_names": ["a", "b", "c"]},
    ],
    ids=str,
)
def test_a_setting_reaches_the_learner(setting):
    table = PathTreeClassifier(**setting).fit(X, Y).table_
    assert table.paths == fit(X, Y, **setting).paths != fit(X, Y).paths
