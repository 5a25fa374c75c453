import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from ..compare.test_against import ports_answer
from ..support import RECORDED, REFERENCE, SHARED, needs_octave, needs_shared


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(REFERENCE, tmp_path / "it's a 'folder'); exit(3); %:x"))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@needs_octave
def test_the_reference_agrees_and_its_folder_is_untouched(run, folder):
    edit(folder / "construct_tree.m", "is_free = true", "fclose(fopen('litter', 'w')); disp('noise'); is_free = true")
    before = sorted(folder.iterdir())
    status, out, _ = run("reproduce", "--against", folder, "--random", 30)
    assert status == 0 and out.count(" 0 differ") == 2
    assert run("reproduce", "weather.csv", "--against", folder, "--nested")[:2] == (
        0,
        "tree_fit.m, under GNU Octave, agrees with the port.\n",
    )
    assert sorted(folder.iterdir()) == before and not Path("litter").exists()


@pytest.mark.slow
@needs_octave
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("construct_tree.m", "labels(1))", "mode(labels))"),
        ("construct_tree.m", "values == n", "values == n - 1"),
        ("binarise.m", " | threshold < 0", ""),
        ("classifier.m", "label = -1", "label = 0"),
        ("tree_fit.m", "ratio > record", "ratio >= record"),
        ("tree_predict.m", "value > branches", "value >= branches"),
    ],
)
def test_a_one_line_change_is_caught_and_shrunk(run, folder, file, old, new):
    edit(folder / file, old, new)
    status, out, _ = run("reproduce", "--against", folder, "--random", 100, "-o", "small.csv")
    small = Path("small.csv").read_text()
    assert status == 1 and small in out and len(small.splitlines()) <= 5
    flags = out.split("as DATA with ")[1].split(":")[0].split()
    assert run("reproduce", "small.csv", "--against", folder, *flags).status == 1
    assert run("reproduce", "small.csv", "--against", REFERENCE, *flags).status == 0


@needs_octave
@needs_shared
def test_padding_is_not_a_disagreement(run, folder):
    shutil.copyfile(SHARED / "coursework" / "construct_tree.m", folder / "construct_tree.m")
    case = RECORDED["1-342"]
    np.savetxt("data.csv", np.column_stack((case["X"], case["y"])), delimiter=",")
    status, out, _ = run("reproduce", "data.csv", "--numerical-cols", "none", "--against", folder)
    assert status == 0 and "padding" in out


@needs_octave
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("while true, end", "time limit"),
        ("x = (;", "parse error"),
        ("helper();", "'helper' undefined"),
        ("exit(0);", "made Octave exit"),
    ],
)
def test_broken_code_is_reported_plainly(run, folder, statement, message):
    edit(folder / "construct_tree.m", "is_free = true", f"{statement}\nis_free = true")
    assert run("reproduce", "--against", folder, "--timeout", 0.5 if "while" in statement else 60).is_one_clear_error(
        message
    )


def test_a_missing_octave_or_file(run, monkeypatch):
    assert run("reproduce", "--against", ".").is_one_clear_error("no construct_tree.m")
    monkeypatch.setenv("PATH", "")
    assert run("reproduce", "--against", REFERENCE).is_one_clear_error("GNU Octave")


@needs_octave
def test_every_folder_is_checked_and_a_broken_one_does_not_stop_the_rest(run):
    for name in ("class/1", "class/3"):
        shutil.copytree(REFERENCE, name)
    os.mkdir("class/2")
    Path("class/1/classifier.m").write_text("function label = classifier(varargin)\nlabel = 7;\n")
    status, out, err = run("reproduce", "--against", "class/1", "--against", "class/?")
    assert (status, err) == (2, "pathtree: error: could not compare class/2\n")
    assert out.splitlines() == [
        "class/1:",
        "construct_tree.m, under GNU Octave, differs from the port: "
        "the label of [30 0 10] is 7 in the folder's code, but 0 in the port.",
        "",
        "class/2:",
        "error: class/2 has no construct_tree.m or tree_fit.m.",
        "",
        "class/3:",
        "construct_tree.m, under GNU Octave, agrees with the port.",
    ]


@needs_octave
def test_a_nan_leaf_is_not_a_disagreement(run):
    os.mkdir("code")
    Path("code/tree_fit.m").write_text(
        "function tree = tree_fit(X, X_type, y)\ntree = {1, {max(X(:, 1)), mode(y)}, {max(X(:, 1)), NaN}};\n"
    )
    Path("constant.csv").write_text("x,y\n5,0\n5,1\n5,1\n")
    assert run("reproduce", "constant.csv", "--nested").is_one_clear_error("empty-branch", "MATLAB gives a NaN leaf")
    status, out, _ = run("reproduce", "constant.csv", "--against", "code")
    assert status == 0 and out.startswith("tree_fit.m, under GNU Octave, gives a NaN leaf for an empty branch")


@needs_octave
def test_sigterm_ends_octave_and_removes_its_folder(run, tmp_path):
    for name in ("code", "scratch"):
        os.mkdir(name)
    Path("code/tree_fit.m").write_text(
        "function tree = tree_fit(X, X_type, y)\n"
        "file = fopen('id', 'w'); fprintf(file, '%d', getpid()); fclose(file); rename('id', 'pid');\nwhile true, end\n"
    )
    command = [sys.executable, "-m", "pathtree", "reproduce", "--against", "code", "--timeout", "30"]
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(tmp_path / "scratch")}) as process:
        while not (found := list(Path("scratch").glob("*/code/pid"))) and process.poll() is None:
            time.sleep(0.02)
        octave = int(found[0].read_text())
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM and not os.listdir("scratch")
    pytest.raises(ProcessLookupError, os.kill, octave, 0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--random 5", "--random needs --against"),
        ("--against . --timeout 0", "--timeout"),
        ("--against . --random 0", "--random takes 1 to 100,000"),
        ("--against . --random 5 weather.csv", "leave out DATA"),
        ("--against . . --random 5", "its own --against"),
        ("--against . --classify 1", "--classify"),
        ("--against . -o small.csv", "-o saves the shrunk"),
        ("--against . --against .. --random 5 -o small.csv", "one --against"),
        ("--against absent", "absent is not a folder"),
    ],
)
def test_flags_that_do_not_go_together(run, words, message):
    assert run("reproduce", *words.split()).is_one_clear_error(message)


def test_the_report_on_random_data_says_how_to_repeat_the_disagreement(run, monkeypatch):
    def wrong_on_numbers(folder, program, cases, seconds):
        wrong = {"tree": [1]} if program == "tree_fit" else {}
        return [ports_answer(program, case) | (wrong if case.numerical_cols else {}) for case in cases]

    monkeypatch.setattr("pathtree.compare.against.run_octave", wrong_on_numbers)
    status, out, _ = run("reproduce", "--against", REFERENCE, "--random", 10, "-o", "small.csv")
    assert (status, Path("small.csv").read_text()) == (1, "x1,label\n1,1\n")
    assert out.splitlines() == [
        "construct_tree.m, under GNU Octave, on 10 data sets: 9 agree, 1 have no result in either, 0 differ.",
        "tree_fit.m, under GNU Octave, on 10 data sets: 3 agree, 0 have no result in either, 7 differ.",
        "Data set 3 is the first that differs. "
        "Shrunk, tree is {1} in the folder's code, but {1, {1, 1}, {1, {}}} in the port.",
        "To repeat it, give this CSV as DATA with --numerical-cols 1 --nested:",
        "x1,label",
        "1,1",
    ]
