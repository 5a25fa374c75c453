import inspect
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from pathtree import PathTreeClassifier, fit

from .generators import random_rows


@parametrize_with_checks([PathTreeClassifier(), PathTreeClassifier("id3"), PathTreeClassifier("cart")])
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


@pytest.mark.parametrize("algorithm", ["c45", "id3", "cart"])
def test_select_from_model_keeps_the_column_that_matters(algorithm):
    X = np.random.default_rng(0).normal(size=(100, 3))
    selector = SelectFromModel(PathTreeClassifier(algorithm)).fit(X, X[:, 1] > 0)
    assert selector.estimator_.feature_importances_.tolist() == [0, 1, 0]
    assert np.array_equal(selector.transform(X), X[:, 1:2]) and selector.estimator_.score(X, X[:, 1] > 0) == 1


def test_log_probabilities():
    model = PathTreeClassifier("id3").fit([["p"], ["p"], ["q"]], ["a", "b", "b"])
    assert model.predict_log_proba([["p"], ["q"]]).tolist() == [[np.log(0.5)] * 2, [-np.inf, 0]]


@pytest.mark.parametrize("container", [list, tuple, pd.Series, lambda labels: np.array(labels, object)])
def test_a_missing_label_among_words_is_dropped(container):
    model = PathTreeClassifier("id3").fit([[1], [2], [3]], container(["a", np.nan, "b"]))
    assert model.classes_.tolist() == ["a", "b"] and model.table_.tree.totals[0] == 2


def test_every_setting_of_fit_is_a_parameter():
    settings = set(inspect.signature(fit).parameters) - {"X", "y", "sample_weight", "progress"}
    assert set(PathTreeClassifier().get_params()) == settings
    options = {"thresholds": "midpoint", "reuse_numeric": True, "max_paths": 3, "class_weight": {"y": 2}}
    X, y = [[1], [2], [3], [4], [5]], list("nyyny")
    assert PathTreeClassifier("id3", **options).fit(X, y).table_ == fit(X, y, "id3", **options)
