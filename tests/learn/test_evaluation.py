import numpy as np
import pytest

from pathtree import InputError, cross_validate, evaluate, fit
from pathtree.learn.evaluation import stratified_folds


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
