import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pathtree import InputError, from_sklearn

from ..generators import seeds


@given(seeds)
def test_it_predicts_as_scikit_learn_does_even_at_the_float32_edges(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(80, 3)) * 10.0 ** rng.integers(-3, 9)
    holed = np.where(rng.random(X.shape) < rng.choice([0, 0.2]), np.nan, X)
    model = DecisionTreeClassifier(min_samples_leaf=2, class_weight=rng.choice([None, "balanced"]), random_state=0)
    model.fit(holed, rng.choice(list("abc"), 80))
    assume(np.isfinite(model.tree_.threshold).all())
    table = from_sklearn(model)
    edges = np.concatenate((model.tree_.threshold, table.tree.threshold))
    edges = edges[np.isfinite(edges)]
    edges = np.concatenate((edges, np.nextafter(edges, np.inf), np.nextafter(edges, -np.inf)))
    rows = np.vstack((X, rng.choice(edges, (1000, 3))))
    assert table.predict(rows).tolist() == model.predict(rows).tolist()
    np.testing.assert_allclose(table.predict_proba(rows), model.predict_proba(rows), atol=1e-12)
    assert len(table) == model.get_n_leaves()


def test_a_split_on_whether_a_value_is_missing_is_refused():
    model = DecisionTreeClassifier().fit([[0, 1], [0, 2], [0, np.nan], [0, np.nan]], [0, 0, 1, 1])
    with pytest.raises(InputError, match="splits on whether 'age' is missing"):
        from_sklearn(model, ["id", "age"])


def test_names_and_counts_come_along():
    table = from_sklearn(DecisionTreeClassifier().fit(pd.DataFrame({"size": [1, 2, 4]}), [0, 0, 1]))
    assert table.named and table.columns[0].name == "size"
    assert [path.weights for path in table.paths] == [(2, 0), (0, 1)]


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(),
        DecisionTreeRegressor().fit([[0]], [0.5]),
        DecisionTreeClassifier().fit([[0]], [[0, 1]]),
    ],
)
def test_other_models_are_refused(model):
    with pytest.raises(InputError):
        from_sklearn(model)
