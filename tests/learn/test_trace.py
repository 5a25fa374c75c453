import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathtree
from pathtree import InputError, explain
from pathtree.learn.measures import entropy_of

from ..generators import datasets, random_rows
from ..support import EXAMPLES


def test_the_textbooks_numbers_for_the_weather_root():
    explanation = explain(pathtree.read_data(EXAMPLES / "weather.csv"), algorithm="id3")
    root = explanation.steps[0]
    assert round(root.entropy, 3) == 0.940
    assert [round(candidate.gain, 3) for candidate in root.candidates] == [0.247, 0.029, 0.152, 0.048]
    for format in ("text", "markdown", "latex", "html"):
        assert all(number in explanation.render(format) for number in ("0.940", "0.247", "0.029"))


@pytest.mark.parametrize("target", ["class", "Decision", "x0"])
def test_a_perfect_split_scores_one_whatever_the_target_is_called(tmp_path, target):
    (tmp_path / "data.csv").write_text(f"value,{target}\np,a\np,a\nq,b\nq,b\n")
    (candidate,) = explain(pathtree.read_data(tmp_path / "data.csv"), algorithm="id3").steps[0].candidates
    assert (candidate.gain, candidate.split_info, candidate.ratio) == (1, 1, 1)


@given(datasets(), st.sampled_from(["id3", "c45"]))
def test_the_shown_counts_give_the_recorded_scores_and_the_fitted_table(data, algorithm):
    explanation = explain(*data, algorithm, depth=100)
    assert explanation.table == pathtree.fit(*data, algorithm)
    for step in explanation.steps:
        total = sum(step.weights)
        for candidate in (candidate for candidate in step.candidates if candidate.branches):
            counts = np.array([branch.weights for branch in candidate.branches])
            after = sum(row.sum() * entropy_of(row) for row in counts)
            assert candidate.gain == pytest.approx(
                (counts.sum() * entropy_of(counts.sum(axis=0)) - after) / total, abs=1e-4
            )
            assert candidate.split_info == pytest.approx(entropy_of([*counts.sum(axis=1), candidate.missing]), abs=1e-4)
            assert candidate.threshold is None or candidate.threshold in [cut.threshold for cut in candidate.cuts]
            if candidate.column == step.winner:
                children = [child.conditions[-1] for child in explanation.steps if child.parent == step.node]
                assert children == [branch.condition for branch in candidate.branches]
    assert explanation.render()


def test_every_kind_of_pruning_decision_is_explained():
    explanation = explain(*random_rows(np.random.default_rng(3), "cifii", 500, noise=0.5), depth=100)
    assert {decision.action for decision in explanation.pruning} == {"collapse", "leaf", "raise", "keep"}
    for decision in explanation.pruning:
        if decision.action == "keep":
            assert decision.as_subtree + 0.1 < min(decision.as_leaf, decision.as_heaviest_branch)
    assert "is raised into this place" in explanation.render()


def test_a_large_tree_is_cut_to_a_depth_or_a_node():
    whole = explain(*random_rows(np.random.default_rng(0), "wwww", 3000), "id3")
    assert len(whole.steps) <= 200 < len(whole.trace.depths)
    assert "Not shown" in str(whole)
    part = whole.cut(node=2, depth=1)
    assert [step.parent for step in part.steps] == [1] + [2] * (len(part.steps) - 1)
    with pytest.raises(InputError, match="no node 0"):
        explain([[1], [2]], [0, 1], node=0)


@pytest.mark.parametrize(
    ("X", "y", "settings", "reason"),
    [
        ("pqq", "abb", {}, "Leaf b: 3 rows cannot fill two branches of 2. It takes the majority."),
        (
            "pp",
            "ab",
            {"algorithm": "id3"},
            "Leaf a: no unused column can divide its rows. It takes the majority, the first class of a tie.",
        ),
        ("ppp", "abb", {"algorithm": "cart"}, "Leaf b: no column can divide its rows. It takes the majority."),
        (
            "pqq",
            "abb",
            {"algorithm": "id3", "max_depth": 0},
            "Leaf b: it is at the greatest depth allowed, 0. It takes the majority.",
        ),
        ("pppqqq", "abbabb", {}, "Leaf b: no offer has a gain ratio above zero. It takes the majority."),
        ("pqqq", "abbb", {}, "Leaf b: no column makes an offer. It takes the majority."),
    ],
)
def test_why_a_node_is_a_leaf(X, y, settings, reason):
    assert explain({"x": list(X)}, list(y), **settings).steps[0].reason == reason


def test_why_a_column_loses():
    def verdicts(X, y, algorithm, **settings):
        return [candidate.verdict for candidate in explain(X, list(y), algorithm, **settings).steps[0].candidates]

    X = {"good": list("pppqqq"), "few": list("pqqqqq"), "ends": [1, 2, 2, 2, 2, 2], "weak": [1, 3, 5, 2, 4, 6]}
    assert verdicts(X, "aaabbb", "c45") == [
        "wins",
        "no offer: fewer than two branches hold 2 rows",
        "no offer: no cut leaves 2 rows on each side",
        "no offer: the penalty takes all its gain",
    ]
    assert verdicts({"few": list("pqqq"), "x": [1, 1, 2, 2]}, "aabb", "cart", min_leaf=2)[0].startswith("no offer")
    assert verdicts({"same": [1, 1], "x": [1, 2]}, "ab", "cart") == ["cannot divide these rows", "wins"]


@pytest.mark.parametrize("algorithm", ["construct_tree", "id3"])
def test_each_cut_has_its_gain_and_its_ratio(algorithm):
    explanation = explain({"x": [1.5, 2.5, 3.5, 4.5]}, [0, 0, 1, 1], algorithm)
    cuts = explanation.steps[0].candidates[0].cuts[:3]
    assert [(cut.threshold, round(cut.gain, 3), round(cut.ratio, 3)) for cut in cuts] == [
        (1.5, 0.311, 0.384),
        (2.5, 1, 1),
        (3.5, 0.311, 0.384),
    ]
    assert [figures.tolist() for figures in explanation.trace.cut_scores(1, 0, most=1)] == [[2.5], [pytest.approx(1)]]


def test_the_working_of_tree_fit():
    X = {"x": [1.5, 2.5, 3.5, 4.5, 5.5, 6.5], "c": [1, 1, 1, 1, 2, 2]}
    blind, plain = explain(X, [0, 0, 1, 1, 1, 1], "tree_fit", numerical_cols=[1]).steps[0].candidates
    assert blind.working[1:] == (
        "gain = -(12 log2(12) + 24 log2(24)) = -153.059",
        "split information = -6 × (3 log2(3) + 3 log2(3)) = -57.059",
        "score = -153.059 / -57.059 = 2.682",
    )
    assert max(cut.ratio for cut in blind.cuts) == pytest.approx(blind.ratio)
    assert plain.working[0] == "gain = 0.918 - (4/6 × 1.000 + 2/6 × 0.000) = 0.252"
