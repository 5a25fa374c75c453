"""Each split of a live scikit-learn or rpart tree scores as our best does. Whole trees differ, as small nodes tie."""

import shutil
import subprocess

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree.data.dataset import as_dataset
from pathtree.learn.algorithms import CART
from pathtree.learn.scoring import score_node
from pathtree.learn.training import Node, TrainingSet

from ..generators import random_rows
from ..support import needs
from .plain_cart import score

_RPART = """
data <- read.csv("data.csv", stringsAsFactors = TRUE)
control <- rpart::rpart.control(minsplit = 2, minbucket = 1, cp = -1, xval = 0, maxsurrogate = 0)
tree <- rpart::rpart(factor(y) ~ ., data, method = "class", control = control)
cat(rownames(tree$frame)[tree$where])
"""


def assert_each_split_scores_as_ours(X, y, splits):
    """`splits` are the row numbers on the two sides of each test."""
    training, count = TrainingSet(as_dataset(X, y)), 0
    for count, sides in enumerate(splits, 1):  # noqa: B007
        rows = np.sort(np.concatenate(sides))
        low, high = ([(None, y[row], 1) for row in side] for side in sides)
        ours = score_node(Node(training, rows, np.ones(len(rows))), CART).winner.score
        assert score(low + high, (low, high)) == pytest.approx(ours, abs=1e-9)
    assert count > 30


@pytest.mark.parametrize("seed", range(3))
def test_live_scikit_learn(seed):
    X, y = random_rows(np.random.default_rng(seed), "ffiif", 300, 2 + seed)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    reaches, nodes = model.decision_path(X).toarray().T, model.tree_
    children = [pair for pair in zip(nodes.children_left, nodes.children_right) if pair[0] >= 0]
    assert_each_split_scores_as_ours(X, y, ([np.flatnonzero(reaches[child]) for child in pair] for pair in children))
    importances = pathtree.from_sklearn(model).importances
    assert list(importances.values()) == pytest.approx(model.feature_importances_)


@needs(shutil.which("Rscript"), "R with rpart")
@pytest.mark.parametrize("seed", range(3))
def test_live_rpart(tmp_path, seed):
    X, y = random_rows(np.random.default_rng(seed), "cfcic", 300, 2 + seed)
    lines = ["a,b,c,d,e,y", *(",".join(map(str, [*row, label])) for row, label in zip(X, y))]
    (tmp_path / "data.csv").write_text("\n".join(lines) + "\n")
    printed = subprocess.run(["Rscript", "-e", _RPART], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    rows_at = {}
    for row, leaf in enumerate(map(int, printed.split())):
        for steps in range(leaf.bit_length()):  # the children of node n are 2n and 2n + 1
            rows_at.setdefault(leaf >> steps, []).append(row)
    assert_each_split_scores_as_ours(X, y, ((rows_at[2 * n], rows_at[2 * n + 1]) for n in rows_at if 2 * n in rows_at))
