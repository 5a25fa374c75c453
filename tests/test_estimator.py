import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from pathtree import PathTreeClassifier

from .generators import random_rows


@parametrize_with_checks([PathTreeClassifier(), PathTreeClassifier("id3")])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_column_name_checks():
    check_dataframe_column_names_consistency("PathTreeClassifier", PathTreeClassifier())


@pytest.fixture
def frame_and_labels():
    X, y = random_rows(np.random.default_rng(0), "ccif", 300, holes=0.05, noise=0.1)
    return pd.DataFrame(X, columns=list("abcd")), pd.Series(np.array(["no", "yes"])[y], name="play")


def test_grid_search_in_parallel_on_strings_and_holes(frame_and_labels):
    X, y = frame_and_labels
    grid = {"tree__algorithm": ["c45", "id3"], "tree__max_depth": [1, None]}
    search = GridSearchCV(Pipeline([("tree", PathTreeClassifier())]), grid, n_jobs=2, error_score="raise").fit(X, y)
    assert search.best_params_["tree__max_depth"] is None
    assert search.best_score_ > 0.8
    assert search.best_estimator_[0].table_.target == "play"


def test_reordered_columns_are_refused(frame_and_labels):
    X, y = frame_and_labels
    with pytest.raises(ValueError, match="same order"):
        PathTreeClassifier().fit(X, y).predict(X[list("dcba")])


def test_polars_gives_the_same_answers(frame_and_labels):
    X, y = frame_and_labels
    other = pl.DataFrame({name: [None if pd.isna(v) else v for v in X[name]] for name in X})
    model = pickle.loads(pickle.dumps(PathTreeClassifier().fit(other, pl.Series(y.tolist()))))
    assert np.array_equal(model.predict_proba(other), PathTreeClassifier().fit(X, y).predict_proba(X))


def test_classes_are_sorted_whatever_a_categorical_declares(frame_and_labels):
    X, y = frame_and_labels
    model = PathTreeClassifier().fit(X, y.astype(pd.CategoricalDtype(["yes", "never", "no"])))
    assert model.classes_.tolist() == ["no", "yes"]
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).mean() > 0.98
    assert model.score(X, y) > 0.85


@pytest.mark.parametrize(
    "ensemble",
    [
        AdaBoostClassifier(PathTreeClassifier(max_depth=2), n_estimators=30, random_state=0),
        BaggingClassifier(PathTreeClassifier(), n_estimators=15, random_state=0),
    ],
    ids=["boosting", "bagging"],
)
def test_ensembles_beat_their_member(ensemble):
    X = np.random.default_rng(0).normal(size=(1200, 5))
    y = X.sum(axis=1) > 0
    alone = ensemble.estimator.fit(X[:400], y[:400]).score(X[400:], y[400:])
    assert ensemble.fit(X[:400], y[:400]).score(X[400:], y[400:]) > alone + 0.02


def test_pathtree_itself_imports_no_optional_library():
    program = (
        "import sys, pathtree; from pathtree import *; table = fit([[1], [2]], [0, 1]); export(table, 'html');"
        "diff(table, table); str(explain([[1], [2]], [0, 1]));"
        "print([name for name in ('sklearn', 'scipy', 'pandas', 'polars', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
