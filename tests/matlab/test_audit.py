from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings

import pathtree
from pathtree.matlab import CourseworkError
from pathtree.matlab.audit import audit
from pathtree.matlab.nodes import Nodes
from pathtree.teach.coursework_trace import CourseworkTrace

from ..generators import coursework_cases, run_case
from ..support import RECORDED, numerical_cols

QUIRKS = {
    "construct_tree": [
        "value-as-index",
        "shared-threshold",
        "first-label",
        "negative-threshold",
        "used-column",
        "root-leaf",
        "padding",
        "rounding",
    ],
    "tree_fit": [
        "label-blind-threshold",
        "constant-column",
        "columns-exhausted",
        "used-column",
        "two-classes",
        "empty-branch",
        "root-split",
        "rounding",
    ],
}


def findings_of(name, program):
    case = RECORDED[name]
    return pathtree.explain(case["X"], case["y"], program, numerical_cols=numerical_cols(case["X_type"])).findings


@pytest.mark.parametrize("program", QUIRKS)
def test_without_findings_a_run_predicts_as_id3_does(program):
    reached = Counter()

    @settings(max_examples=1000)
    @given(coursework_cases)
    def check(case):
        run = run_case(case, program)
        quirks = {finding.quirk for finding in audit(Nodes(run))}
        reached.update(quirks)
        if isinstance(run.outcome, CourseworkError):
            assert run.outcome.quirk in quirks
        elif quirks <= {"padding"}:
            right = pathtree.fit(run.data.dataset, algorithm="id3", criterion="gain_ratio")
            assert run.table.predict(case.ds).tolist() == right.predict(case.ds).tolist()
            reached["clean and deep"] += right.depth >= 2

    check()
    assert all(reached[name] >= 3 for name in [*QUIRKS[program], "clean and deep"]), reached


def test_every_recorded_disagreement_between_the_programs_has_a_named_cause():
    disagreeing = 0
    for name, case in RECORDED.items():
        answers = [(case[program].get("predictions") or [])[: len(case["y"])] for program in QUIRKS]
        if all(answers) and answers[0] != answers[1]:
            disagreeing += 1
            assert {finding.quirk for program in QUIRKS for finding in findings_of(name, program)} - {"padding"}
    assert disagreeing > 20


def test_padding_is_found_exactly_where_the_original_stopped_on_it():
    for name, case in RECORDED.items():
        said = case["construct_tree"]["unrepaired_error"] or ""
        found = any(finding.quirk == "padding" for finding in findings_of(name, "construct_tree"))
        assert found == ("mismatch" in said or "resizing" in said), name


@pytest.mark.parametrize(
    ("name", "program", "expected"),
    [
        (
            "weather-from-0",
            "construct_tree",
            "value-as-index at node 1 (the root): x3 scored 0.644 (its true gain ratio is 0.152)",
        ),
        ("1-167", "construct_tree", "at 0.2, which node 8 stored later; that sends 2 of its 4 rows"),
        ("first-label", "construct_tree", "its first row. The majority is 1 (2 of 3)."),
        ("negative-threshold", "construct_tree", "The right split is x1 at -3, with gain ratio 1.000."),
        ("1-156", "construct_tree", "x2 is used up, but its score of 0 won"),
        ("one-class", "construct_tree", "root-leaf at node 1"),
        ("coursework", "tree_fit", "x1 at 30 scored 2.523 (its true gain ratio is 0.049) and won"),
        ("constant-column", "tree_fit", "constant-column at node 1 (the root): x1 scored Inf"),
        ("1-36", "tree_fit", "columns-exhausted"),
    ],
)
def test_the_recorded_example_of_each_quirk(name, program, expected):
    assert expected in "\n".join(map(str, findings_of(name, program)))


def test_a_run_that_is_right_has_no_findings():
    assert not findings_of("weather-from-1", "tree_fit")
    assert not findings_of("coursework", "construct_tree")


def test_only_ties_between_different_counts_are_put_down_to_rounding():
    same_counts = pathtree.explain([[1, 1], [1, 1], [2, 2]], [0, 0, 1], "construct_tree", categorical=[0, 1])
    assert same_counts.steps[0].tied == ("x2",) and not same_counts.findings
    mirrored = pathtree.explain([[1], [2], [3], [4], [5], [6], [7]], [0, 0, 0, 1, 1, 1, 1], "tree_fit")
    assert "x1 at 3 and at 4" in str(mirrored.findings[0]) or "x1 at 4 and at 3" in str(mirrored.findings[0])


@given(coursework_cases)
def test_the_explained_numbers_are_those_that_the_program_used(case):
    for program in QUIRKS:
        run = run_case(case, program)
        explanation = pathtree.Explanation(CourseworkTrace(run))
        for step, visit in zip(explanation.steps, run.visits, strict=True):
            np.testing.assert_array_equal([candidate.ratio for candidate in step.candidates], visit.scores)
            for candidate in step.candidates:
                if candidate.split_info:
                    assert candidate.gain / candidate.split_info == candidate.ratio
        assert all(explanation.render(format) for format in ("text", "json", "html"))
