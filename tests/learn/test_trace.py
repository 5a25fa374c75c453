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
