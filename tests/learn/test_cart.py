"""cart against the textbooks, and against brute force."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathtree
from pathtree import Condition, PathTable, fit
from pathtree.data.dataset import as_dataset
from pathtree.learn.algorithms import CART
from pathtree.learn.cross_validation import folds_of
from pathtree.learn.scoring import score_node, score_split
from pathtree.learn.training import TrainingSet
from pathtree.learn.weakest_link import WeakestLinks

from ..generators import datasets, random_rows, seeds
from ..support import EXAMPLES, SHARED, needs_shared
from .plain_cart import all_splits, by_class, cheapest, nodes_with_rows, prunings, score, training_errors


def rules(table):
    return [str(path) for path in table.paths]


def test_han_and_kambers_example():
    root = pathtree.explain(pathtree.read_data(EXAMPLES / "weather.csv"), algorithm="cart").steps[0]
    assert [round(gini, 3) for gini in (root.gini, *(c.gini for c in root.candidates))] == [
        0.459,
        0.357,
        0.443,
        0.367,
        0.429,
    ]
    assert [branch.condition for branch in root.candidates[0].branches] == [
        Condition("outlook", "=", "overcast"),
        Condition("outlook", "in", ("rainy", "sunny")),
    ]


def test_tan_steinbach_and_kumars_example():
    incomes = [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]
    best = pathtree.explain(incomes, [85 <= income <= 95 for income in incomes], "cart").steps[0].candidates[0]
    assert (best.threshold, best.gini) == (97.5, pytest.approx(0.3))


def test_mitchells_example():
    table = fit([40, 48, 60, 72, 80, 90], list("nnyyyn"), "id3", thresholds="midpoint", reuse_numeric=True)
    assert rules(table) == ["x0 <= 54 -> n", "54 < x0 <= 85 -> y", "x0 > 85 -> n"]


@needs_shared
def test_iris_in_three_paths():
    table = fit(pathtree.read_data(SHARED / "data" / "iris.arff"), algorithm="cart", max_paths=3)
    assert list(map(str, table.paths[1].conditions)) == ["petallength > 2.45", "petalwidth <= 1.75"]
    assert training_errors(table) == 6


@pytest.mark.parametrize(
    ("pair", "midpoint"),
    [((1.9, 3.0), 2.45), ((-100.1, 100.2), 0.05), ((1.1e-30, 2.2e-30), 1.65e-30), ((0, 1), 0.5), ((-1, 1), 0),
     ((1.2345678901234, 1.2345678901235), 1.23456789012345)],
)  # fmt: skip
def test_a_midpoint_is_as_a_person_would_write_it(pair, midpoint):
    assert fit(pair, ["a", "b"], "cart").paths[0].conditions[0].value == midpoint


def test_thresholds_can_lie_on_a_value_instead():
    assert rules(fit([1, 2, 4], list("aab"), "cart", thresholds="value"))[0] == "x0 <= 2 -> a"


def test_each_split_is_the_best_by_brute_force():
    reached = Counter()

    @settings(max_examples=120)
    @given(
        datasets(rows=(3, 8, 20, 40)),
        st.sampled_from(["gini", "gini", "gain", "gain_ratio"]),
        st.sampled_from([1, 1, 3]),
    )
    def check(data, criterion, min_leaf):
        table = fit(*data, "cart", criterion=criterion, min_leaf=min_leaf, prune=False)
        for node, rows, column, sides in nodes_with_rows(table.to_nested(), [(x, c, 1) for x, c in zip(*data)]):
            scores = [(j, score(rows, other, criterion)) for j, other in all_splits(rows, min_leaf)]
            if column is None:
                assert not scores or sum(by_class(rows)) - max(by_class(rows)) < 1e-6
                assert sorted(w for w in node.weights if w) == pytest.approx(sorted(by_class(rows)))
                continue
            best = max(found for _, found in scores)
            assert score(rows, sides, criterion) == pytest.approx(best, abs=1e-9)
            assert column == next(j for j, found in scores if best - found < 1e-10)
            reached.update([node.branches[0][0].operator, "no gain" if best < 1e-9 else "gain"])
            reached["missing"] += len(sides[0] + sides[1]) < len(rows)
        reached["tested again"] += any(
            len(tests := [c.column for c in path.conditions if c.kind == "categorical"]) > len(set(tests))
            for path in table
        )

    check()
    assert all(reached[case] >= 3 for case in ["=", "in", "<=", "no gain", "missing", "tested again"]), reached


@pytest.mark.parametrize(("values", "classes", "is_exact"), [(12, 4, True), (13, 2, True), (14, 4, False)])
def test_up_to_twelve_values_all_subsets_are_tried_and_then_the_orders_by_class(values, classes, is_exact):
    rng = np.random.default_rng(values)
    X, y = [[f"v{code:02}"] for code in np.arange(42) % values], rng.integers(0, classes, 42).tolist()
    rows = [(x, c, 1) for x, c in zip(X, y)]
    split = score_node(TrainingSet(as_dataset(X, y)).root, CART).winner
    assert split.tried == (2047 if values == 12 else classes * (values - 1))
    if is_exact:
        assert split.score == pytest.approx(max(score(rows, sides) for _, sides in all_splits(rows)))
    else:
        share = [
            [np.mean([c == label for x, c in zip(X, y) if x == [v]]) for v in sorted({x[0] for x in X})]
            for label in range(classes)
        ]
        lows = [set(np.argsort(order, kind="stable")[:count]) for order in share for count in range(1, values)]
        sides = [
            [[row for row in rows if (int(row[0][0][1:]) in low) == side] for side in (True, False)] for low in lows
        ]
        assert split.score == pytest.approx(max(score(rows, pair) for pair in sides))


@given(datasets(), st.sampled_from(["c45", "id3", "cart"]))
def test_our_split_scores_the_same_as_someone_elses(data, name):
    root, algorithm = TrainingSet(as_dataset(*data)).root, pathtree.learn.algorithms.algorithm_for(name)
    for column, split in score_node(root, algorithm).splits.items():
        if split.tried:
            again = score_split(root, algorithm, column, split.branch_of_row(root))
            assert (again.gain, again.score, again.is_offer) == pytest.approx(
                (split.gain, split.score, split.is_offer), abs=1e-7
            )


def test_the_weakest_link_sequence_holds_the_smallest_cheapest_subtree_for_every_alpha():
    lengths = []

    @settings(max_examples=60)
    @given(datasets(rows=(3, 20, 40)), st.sampled_from(["cart", "cart", "id3"]))
    def check(data, algorithm):
        table = fit(*data, algorithm, prune=False)
        sequence, nested, rows = WeakestLinks(table.tree), table.to_nested(), len(data[1])
        alphas = np.concatenate((sequence.alphas, sequence.alphas[1:] * 0.999, sequence.alphas * 1.001, [0.013, 1]))
        for alpha, index in zip(alphas, sequence.index_at(alphas)):
            expected = PathTable.from_nested(
                cheapest(nested, alpha * rows)[0], table.columns, range(len(table.classes))
            )
            assert np.array_equal(sequence.tree_at(index)[0].parent, expected.tree.parent)
            assert sequence.summed_over_leaves()[index] == len(expected)
        lengths.append(len(sequence))

    check()
    assert sum(length >= 4 for length in lengths) >= 10


def test_max_paths_takes_the_pruning_with_the_fewest_errors_and_the_smallest_of_equals():
    reached = Counter()

    @settings(max_examples=80)
    @given(datasets(rows=(8, 20, 28)), st.sampled_from(["cart", "id3", "c45"]), st.integers(1, 9))
    def check(data, algorithm, most):
        whole, table = fit(*data, algorithm), fit(*data, algorithm, max_paths=most)
        allowed = {paths: errors for paths, errors in prunings(whole.to_nested()).items() if paths <= most}
        assert training_errors(table) == pytest.approx(min(allowed.values()), abs=1e-6)
        assert len(table) == min(paths for paths, errors in allowed.items() if errors - min(allowed.values()) < 1e-6)
        reached["not in the sequence"] += len(table) not in WeakestLinks(whole.tree).summed_over_leaves()
        reached["smaller than allowed"] += len(table) < min(most, len(whole))

    check()
    assert min(reached.values()) >= 3, reached


def test_max_paths_reaches_sizes_that_the_sequence_skips():
    weather = pathtree.read_data(EXAMPLES / "weather.csv")
    assert [len(fit(weather, algorithm="id3", max_paths=most)) for most in range(1, 7)] == [1, 1, 3, 4, 5, 5]


@pytest.mark.parametrize("seed", range(4))
def test_the_choice_is_that_of_a_plain_cross_validation(seed):
    rng = np.random.default_rng(seed)
    X, y = random_rows(rng, "cwif", 90, 2 + seed % 2, holes=0.1 * (seed > 1))
    weights = rng.integers(1, 4, 90) if seed % 2 else np.ones(90)
    data, total = as_dataset(X, y), weights.sum()
    curve = pathtree.pruning_curve(data, sample_weight=weights)
    points = curve.points[::-1]
    alphas = [math.sqrt(a.alpha * b.alpha) for a, b in zip(points, points[1:])] + [1]
    errors, folds = np.zeros(len(points)), list(folds_of(TrainingSet(data, weights).root))
    assert sorted(row for _, held_out in folds for row in held_out.rows) == list(range(90))
    assert np.ptp([np.bincount(held_out.labels) for _, held_out in folds], axis=0).max() <= 1

    def wrong(table, alpha, rows):
        pruned = PathTable.from_nested(
            cheapest(table.to_nested(), alpha * table.tree.totals[0])[0], table.columns, table.classes
        )
        return weights[rows] @ (pruned.predict(data.take(rows)) != data.labels[rows])

    for _, held_out in folds:
        kept = np.setdiff1d(np.arange(90), held_out.rows)
        table = fit(data.take(kept), algorithm="cart", prune=False, sample_weight=weights[kept])
        errors += [wrong(table, alpha, held_out.rows) for alpha in alphas]
    assert [point.cross_validated_accuracy for point in points] == pytest.approx(1 - errors / total)
    whole = fit(data, algorithm="cart", prune=False, sample_weight=weights)
    on_training = [1 - wrong(whole, point.alpha, np.arange(90)) / total for point in points]
    assert [point.training_accuracy for point in points] == pytest.approx(on_training)
    allowed = errors.min() + math.sqrt(errors.min() * (1 - errors.min() / total)) / 2
    assert curve.chosen == points[np.flatnonzero(errors <= allowed)[-1]] and (curve.rows, curve.folds) == (90, 10)
    assert len(fit(data, algorithm="cart", sample_weight=weights)) == curve.chosen.paths
    reason = pathtree.explain(data, algorithm="cart", sample_weight=weights).trace.cutting_back[0].reason
    assert f"= {round(allowed, 3):g}." in reason


@given(datasets(rows=(40, 70)), seeds)
@settings(max_examples=15)
def test_row_order_changes_neither_the_folds_nor_the_curve(data, seed):
    order = np.random.default_rng(seed).permutation(len(data[1]))
    assert pathtree.pruning_curve(*([part[i] for i in order] for part in data)) == pathtree.pruning_curve(*data)


@pytest.mark.parametrize(
    ("rows", "prune", "is_pruned"), [(29, None, False), (30, None, True), (29, True, True), (30, False, False)]
)
def test_fewer_than_thirty_rows_are_not_pruned_by_default(rows, prune, is_pruned):
    table = fit(np.arange(rows), np.arange(rows) % 7 == 3, "cart", prune=prune, sample_weight=np.full(rows, 5))
    assert len(table) == (1 if is_pruned else 9)


@pytest.mark.parametrize("options", [{"algorithm": "c45"}, {"max_paths": 2}, {"prune": False}])
def test_the_curve_marks_the_tree_that_fit_gives(options):
    X, y = random_rows(np.random.default_rng(1), "cif", 60)
    options, data = {"algorithm": "cart"} | options, as_dataset(X, y)
    chosen, table = pathtree.pruning_curve(X, y, **options).chosen, fit(X, y, **options)
    assert (chosen.paths, chosen.alpha) == (len(table), None)
    assert chosen.training_accuracy == pytest.approx(pathtree.evaluate(table, X, y).accuracy)
    folds = folds_of(TrainingSet(data).root)
    right = sum(pathtree.evaluate(fit(part.data, **options), data.take(rest.rows)).correct for part, rest in folds)
    assert chosen.cross_validated_accuracy == pytest.approx(right / 60)


def test_the_curve_as_text():
    curve = pathtree.pruning_curve(np.arange(40), np.arange(40) < 10)
    assert str(curve).splitlines() == [
        "paths  alpha  training accuracy  cross-validated (10 folds)",
        "    1   0.25              0.750                       0.750",
        "    2      0              1.000                       0.975  chosen by cart",
    ]
    assert "<td>0.975</td>" in curve._repr_html_()
    with pytest.raises(pathtree.InputError, match="at least two"):
        pathtree.pruning_curve([1], ["a"])


@pytest.mark.parametrize(
    ("rows", "names", "first"), [(40, 36, "size"), (40, 35, "name"), (13, 13, "size"), (12, 12, "name")]
)
def test_a_column_of_names_comes_last(rows, names, first):
    X = {"name": [f"n{min(row, names - 1)}" for row in range(rows)], "size": np.arange(rows) // 4}
    table = fit(X, np.arange(rows) < 5, "cart", prune=False)
    assert table.paths[0].conditions[0].column == first and training_errors(table) == 0


def test_copies_of_a_row_are_shuffled_like_any_others():
    root = TrainingSet(as_dataset(np.arange(400) // 2, np.zeros(400, int))).root
    together = sum(len(rest.rows) - len(set(rest.values(0))) for _, rest in folds_of(root))
    assert 10 < together < 35


@needs_shared
def test_diabetes_gives_the_textbooks_picture_of_overfitting():
    curve = pathtree.pruning_curve(pathtree.read_data(SHARED / "data" / "diabetes.arff"))
    training = [point.training_accuracy for point in curve.points]
    assert training == sorted(training) and training[-1] == 1
    ends = max(curve.points[0].cross_validated_accuracy, curve.points[-1].cross_validated_accuracy)
    assert curve.chosen.cross_validated_accuracy > ends + 0.03 and curve.chosen.paths < curve.points[-1].paths / 4
