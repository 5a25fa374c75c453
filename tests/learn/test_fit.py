"""Small inputs that trip other tree tools, and settings."""

import threading
from dataclasses import replace

import numpy as np
import pytest

import pathtree
from pathtree import InputError, fit

from ..generators import random_rows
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


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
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


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_progress_rises_to_one(algorithm):
    shares, X = [], np.random.default_rng(0).normal(size=(900, 3))
    fit(X, X.sum(axis=1) > 0, algorithm, progress=shares.append)
    assert len(shares) > 3 and shares == sorted(shares) and shares[-1] == 1 and 0 < shares[-3] < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "chaid"}, "'c45', 'id3', 'cart'"),
        ({"criterion": "entropy"}, "criterion"),
        ({"algorithm": "cart", "confidence": 0.1}, "confidence has no meaning for cart"),
        ({"thresholds": "middle"}, "'value', 'midpoint'"),
        ({"reuse_numeric": "yes"}, "True or False"),
        ({"max_paths": 0}, "max_paths must be a whole number from 1"),
        ({"class_weight": "even"}, "'balanced' or a mapping"),
        ({"class_weight": {2: 1}}, "names 2, but the classes are 0, 1"),
        ({"class_weight": {1: -1}}, "class weight of 1"),
        ({"class_weight": {0: 0, 1: 0}}, "above zero"),
        ({"sample_weight": [1e15, 1]}, "more than 1e"),
        ({"sample_weight": ["a", "b"]}, "must hold numbers"),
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


@pytest.mark.parametrize(("rows", "fewest"), [(30, 2), (100, 5), (480, 24), (500, 25), (1000, 25)])
def test_a_cut_leaves_a_twentieth_of_two_classes_on_each_side_but_never_needs_more_than_25(rows, fewest):
    def first_side(odd_rows):
        return fit(np.arange(rows), np.arange(rows) < odd_rows, prune=False).tree.totals[1]

    assert first_side(fewest) == fewest and first_side(fewest + 1) == fewest + 1
    assert rows == 30 or first_side(fewest - 1) == fewest


@pytest.mark.parametrize(("values", "is_left_out"), [(5, False), (6, True)])
def test_a_column_with_three_values_for_every_ten_rows_is_left_out_of_the_average(values, is_left_out):
    X = [[f"v{row % values}", "pq"[row < 10]] for row in range(20)]
    root = pathtree.explain(X, [row % values == 0 for row in range(20)]).steps[0]
    average = root.candidates[1].gain if is_left_out else (root.candidates[0].gain + root.candidates[1].gain) / 2
    assert f"the average, {average:.3f}" in root.reason


def test_an_id3_node_that_is_lighter_than_any_row_is_a_leaf():
    X = [[value, "u", "x"] for value in "pqr" * 5] + [[None, "v", "x"], [None, "v", "y"]]
    labels = list("abc" * 5 + "de")
    # Each branch of x0 gets a third of the last two rows, which x2 could tell apart.
    assert fit(X, labels, "id3").depth == 2
    assert fit([*X, ["p", "u", "x"]], [*labels, "a"], "id3", sample_weight=[2] * 17 + [1]).depth == 3


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("pair", [(0.1, 0.2), (0.7, 0.9), (1.0, float(np.nextafter(np.float32(1), np.float32(2))))])
def test_float32_and_its_decimals_get_the_same_labels(pair, algorithm):
    double, labels = np.repeat(pair, 2), list("aabb")
    single = double.astype(np.float32)
    for learnt_from in (double, single):
        table = fit(learnt_from, labels, algorithm)
        assert table.predict(double).tolist() == table.predict(single).tolist() == labels
    assert table.predict(single.astype(float)).tolist() == labels


def test_a_midpoint_of_float32_is_that_of_the_decimals():
    assert fit(np.float32([1.9, 3.0]), ["a", "b"], "cart").paths[0].conditions[0].value == 2.45


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_class_weights_are_sample_weights_by_class(algorithm):
    X, y = random_rows(np.random.default_rng(0), "cif", 90, 3)
    y, weights = np.array(y), np.arange(90) % 3 + 1.0
    by_class = fit(X, y, algorithm, class_weight={0: 4, 2: 0.5}, sample_weight=weights)
    assert by_class == fit(X, y, algorithm, sample_weight=weights * np.array([4, 1, 0.5])[y])
    assert fit(X, y, algorithm, class_weight="balanced").tree.weights[0] == pytest.approx([30, 30, 30])


def test_an_error_in_progress_ends_every_thread(monkeypatch):
    monkeypatch.setattr("pathtree.learn.grow.FEWEST_ENTRIES_TO_HAND_OFF", 100)
    monkeypatch.setattr("pathtree.threads.thread_count", lambda: 3)
    rng, before = np.random.default_rng(0), threading.active_count()

    def interrupt(share):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(rng.normal(size=(3000, 4)), rng.integers(0, 2, 3000), "cart", prune=False, progress=interrupt)
    assert threading.active_count() == before


@pytest.mark.parametrize("categories", [2, 100], ids=["tallied", "sorted"])
@pytest.mark.parametrize(
    "damage",
    [
        {"values": (np.array([0, 1, 100, 0]),)},
        {"values": (np.array([0, 1, -2, 0]),)},
        {"values": (np.array([0, 1, 0]),)},
        {"labels": np.array([0, 1, 2, 0])},
    ],
)
def test_a_hand_made_dataset_cannot_lead_compiled_code_astray(damage, categories):
    column = pathtree.Column("x", "categorical", tuple(range(categories)), declared=True)
    target = pathtree.Column("y", "categorical", (0, 1))
    data = pathtree.Dataset((column,), (np.array([0, 1, 1, 0]),), target, np.array([0, 1, 1, 0]))
    assert len(fit(data)) == 2
    with pytest.raises((ValueError, IndexError)):
        fit(replace(data, **damage))
