import numpy as np
import pytest

from pathtree import InputError, cross_validate, entropy, evaluate, fit, gain, gain_ratio, gini, read_data
from pathtree.learn.evaluation import stratified_folds
from pathtree.render.evaluation import importances_text

from ..support import EXAMPLES


def test_counts_precision_and_recall():
    table = fit(["p", "q", "r"], ["a", "b", "c"], "id3")
    result = evaluate(table, ["p", "p", "q", "q", "q"], ["a", "b", "b", "d", None])
    assert result.classes == ("a", "b", "c", "d")
    assert (result.rows, result.accuracy) == (4, 0.5)
    assert result.precision == (0.5, 0.5, None, None)
    assert result.recall == (1, 0.5, None, 0)


@pytest.mark.parametrize("learn", [fit, cross_validate])
def test_an_empty_target_is_named(learn):
    with pytest.raises(InputError, match="target 'class' has no value in any row"):
        learn([[1], [2]], [None, None])


def test_folds_are_seeded_and_stratified():
    labels = np.repeat([0, 1, -1], [70, 30, 5])
    folds = stratified_folds(labels, 10, seed=1)
    assert all(np.bincount(labels[folds == fold]).tolist() == [7, 3] for fold in range(10))
    assert np.array_equal(folds, stratified_folds(labels, 10, seed=1))
    assert not np.array_equal(folds, stratified_folds(labels, 10, seed=2))
    with pytest.raises(InputError, match="from 2"):
        stratified_folds(labels, 101, 0)


def test_no_fold_sees_its_own_rows():
    ids, labels = [f"id{row}" for row in range(200)], np.random.default_rng(0).integers(0, 2, 200)
    assert evaluate(fit(ids, labels, "id3"), ids, labels).accuracy == 1
    assert cross_validate(ids, labels, algorithm="id3").accuracy < 0.65


@pytest.fixture
def lopsided():
    table = fit(["p", "q"], ["no", "yes"], "id3", feature_names=["sign"])
    return table, evaluate(table, list("ppppppqqpq"), ["no"] * 8 + ["yes"] * 2)


def test_the_text_of_an_evaluation(lopsided):
    assert str(lopsided[1]).splitlines() == [
        "accuracy 0.700 (7 of 10 rows)",
        "majority baseline 0.800 (always no)",
        "balanced accuracy 0.625 (the mean recall)",
        "",
        "confusion matrix",
        "actual \\ predicted  no  yes",
        "no                   6    2",
        "yes                  1    1",
        "",
        "class  precision  recall  rows",
        "no         0.857   0.750     8",
        "yes        0.333   0.500     2",
    ]


def test_an_evaluation_in_jupyter(lopsided):
    page = lopsided[1]._repr_html_()
    assert page.count("<table") == 2 and "majority baseline 0.800" in page and "<td>0.857</td><td>0.750</td>" in page


def test_a_class_that_no_row_has_is_not_in_the_balanced_accuracy():
    assert evaluate(fit(list("pqr"), list("abc"), "id3"), list("pqq"), list("aba")).balanced_accuracy == 0.75


def test_importances_are_listed_from_the_largest_and_the_rest_together(monkeypatch):
    table = fit(read_data(EXAMPLES / "weather.csv"), algorithm="id3")
    lines = importances_text(table, "it").split("\n")[2:]
    assert lines == [
        "share of the decrease in Gini impurity, in it",
        "column    importance",
        "humidity       0.373",
        "windy          0.373",
        "outlook        0.253",
    ]
    monkeypatch.setattr("pathtree.render.evaluation._MOST_IMPORTANCES", 1)
    assert importances_text(table, "it").endswith("(2 others)       0.627")
    assert importances_text(fit([1, 2], ["a", "a"]), "it") == ""


def test_the_textbooks_measures():
    data = read_data(EXAMPLES / "weather.csv")
    outlook, play = data.values[0], data.labels
    found = entropy(play), gini(play), gain(outlook, play), gain_ratio(outlook, play)
    assert found == pytest.approx((0.940, 0.459, 0.247, 0.156), abs=0.0005)
    assert (entropy([]), gini([None]), gain(["p", "p"], [0, 1]), gain_ratio(["p", "p"], [0, 1])) == (0, 0, 0, 0)
    assert gain(["p", "q", None, None], list("abab")) == 0.5 and entropy(["a", "b", None]) == 1
    with pytest.raises(InputError, match="3 labels"):
        gain([1, 2], [1, 2, 3])
