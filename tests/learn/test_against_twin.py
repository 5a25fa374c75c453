"""The fast grower against the plain one."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathtree
from pathtree import threads
from pathtree.learn import grow

from ..generators import datasets, random_rows, seeds, shuffled
from .twin import Twin, pick


def assert_same_as_twin(X, y, **options):
    table, twin = pathtree.fit(X, y, **options), Twin(X, y, **options)
    conditions, weights = zip(*twin.paths())
    found = [tuple((c.column, c.operator, c.value) for c in path.conditions) for path in table.paths]
    assert found == list(conditions)
    np.testing.assert_allclose([path.weights for path in table.paths], weights, atol=1e-5, rtol=1e-9)
    rows = X + shuffled(X, np.random.default_rng(0))
    expected = [twin.proba(row) for row in rows]
    np.testing.assert_allclose(table.predict_proba(rows), expected, atol=1e-6)
    assert table.predict(rows).tolist() == [twin.classes[pick(proba)] for proba in expected]
    return twin.events


def random_weights(rng, rows):
    kinds = [None, None, rng.integers(0, 4, rows), rng.random(rows) * 3, rng.random(rows) ** 8 / rows]
    weights = kinds[rng.integers(len(kinds))]
    return None if weights is None or not weights.any() else weights.tolist()


@pytest.mark.parametrize("examples", [150, pytest.param(600, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("algorithm", "must_reach"),
    [("c45", ["holes", "tie", "collapse", "leaf", "raise"]), ("id3", ["holes", "tie", "lighter than a row"])],
)
def test_the_table_is_the_twins_tree(algorithm, must_reach, examples):
    reached = Counter()

    @settings(max_examples=examples * (2 if algorithm == "c45" else 1))
    @given(datasets(), seeds)
    def check(data, seed):
        rng = np.random.default_rng(seed)
        options = {
            "criterion": rng.choice([None, None, "gain", "gain_ratio", "gini"]),
            "thresholds": rng.choice([None, None, "midpoint"]),
            "reuse_numeric": rng.choice([None, None, True, False]),
            "min_leaf": rng.choice([None, None, 1, 3]),
            "confidence": rng.choice([0.25, 0.25, 0.05, 0.5]),
            "prune": rng.choice([None, None, True, False]),
            "max_depth": rng.choice([None, None, None, None, 2]),
            "sample_weight": random_weights(rng, len(data[1])),
        }
        reached.update(assert_same_as_twin(*data, algorithm=algorithm, **options))

    check()
    assert all(reached[event] >= 3 for event in must_reach), reached


@pytest.mark.parametrize("seed", range(6))
def test_gini_stays_exact_beside_weights_that_are_a_trillion_times_smaller(seed):
    rng = np.random.default_rng(seed)
    X, y = random_rows(rng, "fccf", 40, 3, holes=0.3, noise=0.3)
    weights = (rng.random(40) ** 8).tolist()
    assert_same_as_twin(X, y, algorithm="id3", criterion="gini", reuse_numeric=True, sample_weight=weights)


def test_subtree_raising_matches_the_twin():
    reached = Counter()
    for seed in range(60):
        rng = np.random.default_rng(seed)
        X, y = random_rows(rng, "wwwii", 400, 2 + seed % 3, holes=0.02 * (seed % 2), noise=0.4)
        reached.update(assert_same_as_twin(X, y, min_leaf=1, confidence=0.5, sample_weight=random_weights(rng, len(y))))
    assert min(reached["raise"], reached["raise with holes"], reached["filled"]) >= 5, reached


@pytest.mark.parametrize("holes", [0.0, 0.02])
def test_pruning_is_explained_in_the_twins_order_with_its_estimates(holes):
    X, y = random_rows(np.random.default_rng(3), "wwwii", 600, 3, holes=holes, noise=0.4)
    decisions = pathtree.explain(X, y, min_leaf=1, confidence=0.5, depth=99).pruning
    assert sum(decision.action == "raise" for decision in decisions) >= 3
    # After a raising the twin also judges again the nodes whose rows are unchanged, so it has more.
    by_hand = iter(Twin(X, y, min_leaf=1, confidence=0.5).estimates)
    for decision in decisions:
        if decision.action != "collapse":
            estimates = decision.as_leaf, decision.as_subtree, decision.as_heaviest_branch
            assert pytest.approx(estimates, abs=1e-5) in by_hand


@pytest.mark.parametrize("holes", [0.0, 0.1])
@pytest.mark.parametrize("algorithm", ["c45", "id3"])
def test_subtrees_grown_on_other_threads_give_the_same_tree(monkeypatch, algorithm, holes):
    monkeypatch.setattr(grow, "FEWEST_ENTRIES_TO_HAND_OFF", 40)
    monkeypatch.setattr("pathtree.threads.thread_count", lambda: 4)
    monkeypatch.setattr("pathtree.threads._WORTH_THREADS", 0)
    started, start = [], threads.Team.start
    monkeypatch.setattr(threads.Team, "start", lambda *arguments: started.append(start(*arguments)) or started[-1])
    assert_same_as_twin(*random_rows(np.random.default_rng(1), "cifci", 400, 3, holes), algorithm=algorithm)
    assert sum(started) >= 3


@pytest.mark.parametrize("algorithm", ["c45", "id3"])
def test_many_categories_are_sorted_and_give_the_same_tree(monkeypatch, algorithm):
    monkeypatch.setattr("pathtree.learn.layout.MOST_CATEGORIES_TALLIED", 4)
    for seed in range(4):
        assert_same_as_twin(
            *random_rows(np.random.default_rng(seed), "wcwi", 150, 3, seed % 2 / 10), algorithm=algorithm
        )


@given(datasets(), seeds, st.sampled_from(["c45", "id3", "cart"]))
def test_row_order_changes_nothing(data, seed, algorithm):
    (X, y), rng = data, np.random.default_rng(seed)
    weights, order = random_weights(rng, len(y)), rng.permutation(len(y))
    moved = [[part[i] for i in order] if part else None for part in (X, y, weights)]
    assert pathtree.fit(*moved[:2], algorithm, sample_weight=moved[2]) == pathtree.fit(
        X, y, algorithm, sample_weight=weights
    )


@given(datasets(kinds="if"), st.sampled_from([-900, -40, 3, 70, 1020]), st.sampled_from(["c45", "id3"]))
def test_scaling_by_a_power_of_two_scales_only_the_thresholds(data, exponent, algorithm):
    X, y = np.array(data[0], dtype=float), data[1]
    table, scaled = pathtree.fit(X, y, algorithm), pathtree.fit(np.ldexp(X, exponent), y, algorithm)
    assert np.array_equal(scaled.tree.threshold, np.ldexp(table.tree.threshold, exponent))
    assert np.array_equal(scaled.predict_proba(np.ldexp(X, exponent)), table.predict_proba(X))


@given(datasets(holes=[0.0]), seeds)
def test_a_whole_weight_counts_as_that_many_rows(data, seed):
    (X, y), repeats = data, np.random.default_rng(seed).integers(1, 4, len(data[1]))
    rows = np.repeat(np.arange(len(y)), repeats)
    assert pathtree.fit(X, y, sample_weight=repeats) == pathtree.fit([X[i] for i in rows], [y[i] for i in rows])
