"""Comparing and shrinking, with the port's own results standing in for Octave's, and then altered."""

import hashlib
import math
import os
import signal
from pathlib import Path

import numpy as np
import pytest

import pathtree
from pathtree import InputError
from pathtree.compare import against
from pathtree.compare.against import AGREE, BOTH_STOP, DIFFER, NAN_LEAF, PADDING, compare_answer, random_cases
from pathtree.compare.octave import _case_bytes, folder_table, queries_for
from pathtree.matlab import CourseworkError
from pathtree.matlab.coding import Arguments, code_dataset
from pathtree.matlab.reproduction import example_data, outcome_of
from pathtree.matlab.tables import table_of

from ..support import EXAMPLES, RECORDED, REFERENCE, needs_octave

EXAMPLE = code_dataset(example_data())
CONSTANT = Arguments(np.full((3, 1), 5.0), np.array([0.0, 1, 1]), (1,))


def ports_answer(program, case):
    result = outcome_of(program, case)
    if isinstance(result, CourseworkError):
        return {"error": "stopped"}
    answer = {"error": "", "predictions": table_of(result, case.ds.shape[1]).predict(queries_for(case)).tolist()}
    if program == "tree_fit":
        return answer | {"tree": result.nested()}
    return answer | {"fv": list(result.paths), "c": result.c, "thresholds": result.thresholds}


@pytest.mark.parametrize(
    ("program", "change", "theirs", "ours"),
    [
        ("construct_tree", {"fv": [((3, 1),)]}, "row 1 of fv is (3,1)", "(3,0)"),
        ("construct_tree", {"fv": [((3, 0),)]}, "row 2 of fv is absent", "(3,1) (1,0) (2,0)"),
        ("construct_tree", {"c": [0, 0, 1, 0]}, "c is [0 0 1 0]", "[0 0 1 1]"),
        ("construct_tree", {"thresholds": [30, 40]}, "thresholds is [30 40]", "[30 50]"),
        ("tree_fit", {"predictions": [1]}, "the label of [30 0 10] is 1", "0"),
        ("tree_fit", {"predictions": [math.nan]}, "the label of [30 0 10] is nan", "0"),
    ],
)
def test_the_first_difference_is_named(program, change, theirs, ours):
    answer = ports_answer(program, EXAMPLE)
    assert compare_answer(program, EXAMPLE, answer) == (AGREE, "")
    detail = f"{theirs} in the folder's code, but {ours} in the port"
    assert compare_answer(program, EXAMPLE, answer | change) == (DIFFER, detail)


def test_stopping():
    padded = Arguments(np.array(RECORDED["1-342"]["X"], float), np.array(RECORDED["1-342"]["y"], float), ())
    size_error = {"error": "vertical dimensions mismatch (1x2 vs 1x3)"}
    assert compare_answer("construct_tree", padded, size_error).kind == PADDING
    assert compare_answer("construct_tree", padded, {"error": "another"}).kind == DIFFER
    assert compare_answer("construct_tree", EXAMPLE, size_error).kind == DIFFER
    assert compare_answer("tree_fit", CONSTANT, {"error": "mode"}).kind == BOTH_STOP
    answer = {"tree": ports_answer("tree_fit", EXAMPLE)["tree"], "error": "oops"}
    assert compare_answer("tree_fit", EXAMPLE, answer) == (DIFFER, "tree_predict stops: oops")


@pytest.mark.parametrize(
    ("tree", "to_the_right", "kind"),
    [
        ([1, [5, 1], [5, math.nan]], math.nan, NAN_LEAF),
        ([1, [5, 1], [5, math.nan]], 1, DIFFER),
        ([1, [5, 0], [5, math.nan]], math.nan, DIFFER),
        ([1, [5, 1], [5, 1]], 1, DIFFER),
    ],
)
def test_only_the_originals_nan_leaf_is_excused(tree, to_the_right, kind):
    answer = {"tree": tree, "predictions": [1] * 6 + [to_the_right] * 3, "error": ""}
    assert compare_answer("tree_fit", CONSTANT, answer).kind == kind


def test_the_first_disagreement_is_shrunk(monkeypatch):
    def wrong_on_class_2(folder, program, cases, seconds):
        return [ports_answer(program, case) | ({"c": [9]} if 2 in case.labels else {}) for case in cases]

    monkeypatch.setattr(against, "run_octave", wrong_on_class_2)
    cases = random_cases(30, 0)
    report = against.compare_folder(Path("code"), "construct_tree", cases, 60, shrink=True)
    differing = [2 in case.labels and not ports_answer("construct_tree", case)["error"] for case in cases]
    assert (report.first, report.counts[DIFFER]) == (differing.index(True) + 1, sum(differing))
    smallest, agreement = report.smallest
    assert (smallest.ds.tolist(), smallest.labels.tolist(), agreement.kind) == ([[1]], [2], DIFFER)


@needs_octave
def test_a_folders_own_tree_comes_under_the_datas_names(tmp_path):
    data = pathtree.read_data(EXAMPLES / "weather.csv")
    table = folder_table(REFERENCE, "construct_tree", code_dataset(data), 60)
    assert pathtree.diff(table, pathtree.fit(data)).identical and table.paths[0].weights == (0, 4)
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL

    def grown_by(statement):
        (tmp_path / "tree_fit.m").write_text(f"function tree = tree_fit(X, X_type, y)\n{statement}\n")
        return folder_table(tmp_path, "tree_fit", code_dataset(data), 60)

    assert str(*grown_by("tree = mode(y);").paths) == "always -> yes"
    with pytest.raises(InputError, match="tree_fit.m stops: oops"):
        grown_by("error('oops');")
    with pytest.raises(InputError, match="does not give a tree for this data: The tree uses the value 7"):
        grown_by("tree = 7;")
    assert os.listdir(tmp_path) == ["tree_fit.m"]


def test_a_seed_gives_the_same_data_sets_and_queries_in_every_release():
    """People quote "data set 17 of seed 0" to each other."""
    cases = random_cases(200, 0)
    assert hashlib.sha256(b"".join(map(_case_bytes, cases))).hexdigest()[:16] == "357de5a4f0f72f4e"
    assert len(queries_for(Arguments(np.zeros((300, 1)), np.zeros(300), ()))) == 200 + 200 + 3


def test_each_simpler_case_lacks_a_column_or_some_rows_or_has_plainer_values():
    case = Arguments(np.array([[1.0, 9, 1], [2, 7, 1]]), np.array([0.0, 1]), (1, 3))
    assert [(other.ds.tolist(), other.numerical_cols) for other in against._simpler(case)] == [
        ([[9, 1], [7, 1]], (2,)),
        ([[1, 1], [2, 1]], (1, 2)),
        ([[1, 9], [2, 7]], (1,)),
        ([[2, 7, 1]], (1, 3)),
        ([[1, 9, 1]], (1, 3)),
        ([[1, 2, 1], [2, 1, 1]], (1, 3)),
    ]
