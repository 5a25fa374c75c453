"""The coursework's forms are judged by what it intends."""

import shutil
from collections import Counter

import numpy as np
import pytest

import pathtree
from pathtree import check
from pathtree.data.dataset import as_dataset
from pathtree.matlab.audit import audit
from pathtree.matlab.nodes import Nodes
from pathtree.matlab.reproduction import example_data, reproduce
from pathtree.matlab.tables import table_from_fv, table_from_tree

from ..support import RECORDED, REFERENCE, needs_octave, numerical_cols


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.slow)])
def test_an_original_is_wrong_only_through_its_quirks_and_a_repaired_one_is_right(step):
    seen = Counter()
    for case in list(RECORDED.values())[:450:step]:
        numerical = numerical_cols(case["X_type"])
        data = as_dataset(np.array(case["X"]), case["y"], [kind == 1 for kind in case["X_type"]])
        for program in ("construct_tree", "tree_fit"):
            if "error" in (result := case[program]):
                continue
            if program == "tree_fit":
                report = check(table_from_tree(result["tree"], case["X_type"]), data)
            else:
                report = check(table_from_fv(result["fv"], result["c"], numerical, result["thresholds"]), data)
            quirks = {found.quirk for found in audit(Nodes(reproduce(data, program)))} - {"padding", "rounding"}
            # These two may only have broken a tie the other way.
            assert report.right == (not quirks) or quirks <= {"first-label", "value-as-index"}, case["id"]
            if not report.right:
                assert (report.causes[-1], report.program, set(report.quirks)) == ("coursework", program, quirks)
            seen[program, report.right] += 1
        assert check(pathtree.fit(data, algorithm="id3", criterion="gain_ratio"), data, criterion="gain_ratio").right
    assert len(seen) == 4 and min(seen.values()) >= 5


def test_the_default_is_gain_ratio_and_numbers_stand_for_sorted_text():
    X, y = {"id": [*"pqrstu"], "k": [*"aaabbb"]}, [*"nnnyyy"]
    by_id = table_from_fv([[(1, value)] for value in range(1, 7)], [0, 0, 0, 1, 1, 1], [], [])
    assert check(table_from_tree([2, [1, 0], [2, 1]], [1, 1]), X, y).right
    assert check(by_id, X, y).causes == ("gain", "gini", "lowest", "column-order")
    assert check(by_id, X, y, criterion="gain").right
    assert check(by_id, X, y, "cart").algorithm.criterion == "gini"


def test_a_repaired_program_may_cut_below_zero():
    assert check(table_from_fv([[(1, 0)], [(1, 1)]], [0, 1], [1], [-2]), [[-3], [-2], [-1]], [0, 0, 1]).right


def test_a_typed_tree_can_be_an_originals_too():
    data = example_data()
    text = pathtree.export(reproduce(data, "tree_fit").table, "tree")
    X = dict(zip(["x1", "x2", "x3"], data.values))
    assert str(check(text, X, data.labels)).splitlines()[-1] == (
        "Likely cause: the tree is the one that the original tree_fit.m gives, "
        "through the quirk label-blind-threshold (coursework)."
    )
    assert check(text.replace("30", "31"), X, data.labels).causes == ()
    assert check(text.replace("x3 > 50: 1", "x3 > 50: 0"), X, data.labels).causes == ()


def test_fv_cannot_hold_two_thresholds_for_a_column():
    X = {"k": [*"aaaaabbbbbcccccdddd"], "x": [1, 2, 3, 3, 3, 5, 5, 5, 6, 7, 1, 3, 5, 6, 7, 1, 2, 6, 7]}
    y = [0, 0, 1, 1, 1, 1, 1, 1, 1, 0, 2, 2, 2, 2, 2, 3, 3, 3, 3]
    fv = [[(1, 1), (2, 0)], [(1, 1), (2, 1)], [(1, 2), (2, 0)], [(1, 2), (2, 1)], [(1, 3)], [(1, 4)]]

    def messages(labels, threshold):
        return [finding.message for finding in check(table_from_fv(fv, labels, [2], [threshold]), X, y).findings]

    assert messages([0, 1, 1, 0, 2, 3], 6)[0].endswith(
        " Only thresholds are at fault, and fv keeps one threshold for each column, "
        "so this form cannot hold the right tree, which cuts x in more than one place."
    )
    assert not any("fv" in message for message in messages([0, 1, 1, 0, 2, 2], 6))
    (only,) = check(table_from_fv([[(1, 0)], [(1, 1)]], [0, 1], [1], [1]), [[1], [2], [3], [4]], [0, 0, 1, 1]).findings
    assert only.message.endswith("for each column, so another node's may have replaced this one's.")


def test_workspaces_on_the_command_line(run):
    run("reproduce", "weather-numeric.csv", "--nested", "-o", "original.mat")
    run("fit", "weather.csv", "--algorithm", "id3", "-o", "repaired.mat")
    assert run("check", "weather.csv", "repaired.mat").out == (
        "repaired.mat: right at all 8 nodes, by ID3 with gain ratio.\n"
    )
    status, out, _ = run("check", "weather-numeric.csv", "original.mat", "original.mat")
    assert status == 1 and out.splitlines()[0].endswith("likely cause: coursework (label-blind-threshold)")


def test_numerical_cols_makes_the_other_columns_categorical(run, tmp_path):
    (tmp_path / "coded.csv").write_text("a,b,y\n1,5,0\n2,6,1\n3,5,0\n1,7,0\n2,5,1\n")
    (tmp_path / "tree.txt").write_text("a = 1: 0\na = 2: 1\na = 3: 0")
    assert run("check", "coded.csv", "tree.txt").is_one_clear_error("--categorical a")
    assert run("check", "coded.csv", "tree.txt", "--numerical-cols", "2").status == 0


@needs_octave
def test_only_run_runs_code(run, tmp_path):
    shutil.copytree(REFERENCE, tmp_path / "original", ignore=shutil.ignore_patterns("*.jsonl"))
    for name, body in {
        "stump": "fclose(fopen('%s', 'w')); tree = {4, {1, 1}, {2, 0}};",
        "broken": "oops(%% %s",
    }.items():
        (tmp_path / name).mkdir()
        code = f"function tree = tree_fit(X, X_type, y)\n{body % (tmp_path / 'ran')}\nend\n"
        (tmp_path / name / "tree_fit.m").write_text(code)
    (tmp_path / "empty").mkdir()
    for tree in ("stump", "stump/tree_fit.m"):
        assert run("check", "weather.csv", tree).is_one_clear_error("--run")
    assert not (tmp_path / "ran").exists()
    status, out, _ = run("check", "weather.csv", "original", "stump", "broken", "empty", "--run")
    lines = out.splitlines()
    assert status == 2 and (tmp_path / "ran").exists()
    assert lines[:2] == ["original: right", "stump: wrong at 3 of 3 nodes; first a wrong split at the root"]
    assert lines[2].startswith("broken: error: broken/tree_fit.m stops: ")
    assert lines[3] == "empty: error: The folder has no construct_tree.m or tree_fit.m."
