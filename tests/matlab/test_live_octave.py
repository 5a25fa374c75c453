"""The port against live GNU Octave: the .m reference, and the two original files."""

import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pathtree.compare.against import AGREE, BOTH_STOP, DIFFER, PADDING, compare_answer
from pathtree.compare.octave import run_octave
from pathtree.matlab import tree_fit, tree_predict
from pathtree.matlab.coding import Arguments

from ..generators import coursework_case, coursework_cases, seeds
from ..support import RECORDED, REFERENCE, SHARED, needs_octave, needs_shared, numerical_cols

pytestmark = needs_octave
both_programs = pytest.mark.parametrize("program", ["construct_tree", "tree_fit"])


@pytest.mark.slow
@both_programs
def test_the_reference_gives_every_recorded_result(monkeypatch, program):
    cases = {
        Arguments(np.array(case["X"]), np.array(case["y"], float), tuple(numerical_cols(case["X_type"]))): case
        for case in RECORDED.values()
    }
    monkeypatch.setattr(
        "pathtree.compare.octave.queries_for", lambda key: np.array(cases[key]["X"] + cases[key]["queries"])
    )
    for case, answer in zip(cases.values(), run_octave(REFERENCE, program, list(cases), 500)):
        expected = case[program]
        assert bool(answer["error"]) == ("error" in expected), case["id"]
        if "fv" in answer:
            answer["fv"] = [list(map(list, path)) for path in answer["fv"]]
        for name in set(expected) - {"error", "unrepaired_error"}:
            assert answer[name] == (expected[name] if expected[name] is not None else [-1] * len(answer[name])), case[
                "id"
            ]


def agreements_on_drawn_batches(folder, program):
    seen = Counter()

    @settings(max_examples=6, phases=[Phase.generate])
    @given(st.lists(coursework_cases, min_size=20, max_size=20), seeds)
    def check(drawn, seed):
        cases = drawn + [coursework_case(seed + offset) for offset in range(40)]
        for case, answer in zip(cases, run_octave(folder, program, cases, 300)):
            agreement = compare_answer(program, case, answer)
            assert agreement.kind != DIFFER, (
                agreement.detail,
                case.ds.tolist(),
                case.labels.tolist(),
                case.numerical_cols,
            )
            seen[agreement.kind] += 1

    check()
    return seen


@pytest.mark.slow
@both_programs
def test_the_port_equals_the_reference(program):
    seen = agreements_on_drawn_batches(REFERENCE, program)
    assert seen[AGREE] > 100 and seen[BOTH_STOP] > 10


@pytest.fixture
def originals(tmp_path):
    """The two original files beside our companion functions."""
    for source in [*REFERENCE.glob("*.m"), *(SHARED / "coursework").glob("*.m")]:
        shutil.copyfile(source, tmp_path / source.name)
    return tmp_path


@pytest.mark.slow
@needs_shared
@both_programs
def test_the_port_equals_the_originals(originals, program):
    seen = agreements_on_drawn_batches(originals, program)
    assert seen[AGREE] > 100 and seen[BOTH_STOP] > 10
    assert (seen[PADDING] > 10) == (program == "construct_tree")


@needs_shared
def test_the_original_keeps_a_node_without_branches(originals):
    """An empty branch does not always stop tree_fit. No recording has it."""
    X, y = [[1, 5, 1], [2, 5, 1]], [0, 0]
    (answer,) = run_octave(originals, "tree_fit", [Arguments(np.array(X, float), np.array(y, float), (2, 3))], 60)
    tree = tree_fit(X, [1, 2, 2], y)
    assert answer["tree"] == tree == [2, [5, 0], [5, [1]]]
    assert tree_predict(tree, [[1, 5, 1], [1, 6, 1]], [1, 2, 2]).tolist() == [0, -1]


def test_a_lone_cell_gives_an_empty_leaf():
    tree = tree_fit([[3]], [2], [1])
    assert tree == [1, [3, 1], [3, []]] and tree_predict(tree, [[3], [4]], [2]).tolist() == [1, -1]
    case = Arguments(np.array([[3.0]]), np.array([1.0]), (1,))
    assert compare_answer("tree_fit", case, *run_octave(REFERENCE, "tree_fit", [case], 60)).kind == AGREE


def test_the_example_script():
    printed = subprocess.run(["octave-cli", "--quiet", "run_example.m"], cwd=REFERENCE, capture_output=True, text=True)
    assert "thresholds = [30 50]" in printed.stdout
    assert printed.stdout.count("[90 1 10] -> 0") == 2
