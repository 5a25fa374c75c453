"""Small inputs that trip other tree tools, and settings."""

import numpy as np
import pytest

import pathtree
from pathtree import InputError, fit

from ..support import EXAMPLES, SHARED, needs_shared


def id3(values, labels, **options):
    return fit([[value] for value in values], list(labels), "id3", **options)


def test_quinlans_weather_tree():
    assert [str(path) for path in fit(pathtree.read_data(EXAMPLES / "weather.csv"), algorithm="id3").paths] == [
        "outlook = overcast -> yes",
        "outlook = rainy and windy = FALSE -> yes",
        "outlook = rainy and windy = TRUE -> no",
        "outlook = sunny and humidity = high -> no",
        "outlook = sunny and humidity = normal -> yes",
    ]


def test_an_unseen_category_is_a_fallback_at_the_root():
    table = id3(["red", "red", "blue"], "aab")
    ((match,),) = table.match([["green"]])
    assert (table.predict([["green"]])[0], match.label, match.fallback, match.conditions) == ("a", "a", True, ())


@pytest.mark.parametrize("labels", [[0, 1], [True, False], [1.0, 2.5], ["a", 1], [(1, 2), (3, 4)], [2**60, 2**60 + 1]])
def test_labels_come_back_as_they_went_in(labels):
    predicted = id3("pq", labels).predict([["p"], ["q"]]).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in labels]


def test_a_tie_goes_to_the_first_column_and_the_trace_says_so():
    root = pathtree.explain([[0, 0], [1, 1]], ["a", "b"], "id3").steps[0]
    assert (root.winner, root.tied) == ("x0", ("x1",))
    assert "ties with x1" in root.reason


def test_xor_is_learnt():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert fit(X, [0, 1, 1, 0], "id3").predict(X).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
@pytest.mark.parametrize(
    "pair",
    [
        (2e-9, 6e-9),
        (16777216, 16777217),
        (1.0, np.nextafter(1, 2)),
        (1e308, 1.7e308),
        (-np.inf, np.inf),
        (0, np.inf),
        (-np.inf, 0),
    ],
)
def test_close_and_extreme_values_are_told_apart(pair, algorithm):
    table = fit(np.repeat(pair, 2), list("aabb"), algorithm)
    assert table.predict(np.array(pair)).tolist() == ["a", "b"]
    assert pair[0] <= float(str(table.paths[0].conditions[0]).split()[-1]) < pair[1]


@needs_shared
def test_tiny_iris_has_the_paths_of_iris():
    data = pathtree.read_data(SHARED / "data" / "iris.arff")
    X = np.column_stack(data.values)
    tiny, usual = fit(X * 1e-7, data.labels), fit(X, data.labels)
    assert len(tiny) == 5
    assert [path.weights for path in tiny.paths] == [path.weights for path in usual.paths]


def test_a_many_valued_column_can_win_when_it_is_the_only_offer():
    X = [[value, index % 2] for index, value in enumerate("pppqqqrrr")]
    assert len(fit(X, list("aaabbbaaa"))) == 3


def test_coverage_and_confidence():
    path = id3("pppqq", "aabbb").paths[0]
    assert (path.coverage, path.confidence) == (3, 2 / 3)


def test_rows_without_label_or_weight_are_dropped_first():
    X, y = [[1], [2], [2.9], [2.8], [4], [5]], ["a", "a", None, "b", "b", "b"]
    assert fit(X, y, sample_weight=[1, 1, 1, 0, 1, 1]) == fit([[1], [2], [4], [5]], list("aabb"))


def test_weights_that_add_up_to_one_count_as_rows():
    X = np.random.default_rng(0).normal(size=(64, 3))
    assert fit(X, X[:, 0] > X[:, 1], sample_weight=np.full(64, 1 / 64)) == fit(X, X[:, 0] > X[:, 1])


def test_progress_rises_to_one():
    shares, X = [], np.random.default_rng(0).normal(size=(500, 3))
    fit(X, X.sum(axis=1) > 0, progress=shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "chaid"}, "'c45', 'id3', 'cart'"),
        ({"criterion": "entropy"}, "criterion"),
        ({"min_leaf": 0}, "min_leaf"),
        ({"confidence": 0.6}, "at most 0.5"),
        ({"max_depth": -1}, "max_depth"),
        ({"sample_weight": [1, -1]}, r"sample_weight\[1\]"),
        ({"sample_weight": [1]}, "2 rows"),
        ({"sample_weight": [0, 0]}, "above zero"),
        ({"categorical": ["size"]}, "No column named 'size'"),
        ({"categorical": [3]}, "No column 3"),
        ({"feature_names": ["a", "b"]}, "2 names"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        fit([[1], [2]], [0, 1], **options)
