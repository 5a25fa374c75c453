import csv
import fcntl
import io
import json
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pathtree

from ..support import EXAMPLES, SHARED, needs_shared

PATHTREE = [sys.executable, "-m", "pathtree"]


@pytest.fixture
def model(run):
    assert run("fit", "weather-numeric.csv", "-o", "model.json").status == 0
    return "model.json"


def test_fit_prints_the_table_and_says_what_was_read(run):
    status, out, err = run(
        "fit", "weather-numeric.csv", "--target", "WINDY", "--ignore", "play", "--categorical", "temperature"
    )
    assert status == 0 and out.startswith("path  conditions")
    assert err == (
        "pathtree: read weather-numeric.csv: 14 rows; 1 numeric (humidity), 2 categorical (outlook, temperature); "
        "target 'windy' (2 classes)\n"
    )


@needs_shared
@pytest.mark.parametrize("path", sorted((SHARED / "data").glob("*.arff")), ids=lambda path: path.stem)
def test_every_shared_file_fits_and_predicts(run, path):
    assert run("fit", path, "-o", "m.json").status == 0
    expected = json.loads((SHARED / "c45" / f"{path.stem}.json").read_text())["default"]["predictions"]
    assert [row[0] for row in csv.reader(io.StringIO(run("predict", "m.json", path).out))] == ["prediction", *expected]


def test_predict_matches_by_name_and_counts_unseen_values(run, model):
    Path("new.csv").write_text(
        "id;Windy;HUMIDITY;temperature;outlook\n1;true;75,5;1;Sunny\n2;false;NA;2;foggy\n3;?;?;?;?\n"
    )
    status, out, err = run("predict", model, "new.csv", "--proba", "--why")
    header, *rows = csv.reader(io.StringIO(out))
    assert (status, header) == (0, ["prediction", "p(no)", "p(yes)", "why"])
    assert [row[0] for row in rows] == ["no", "yes", "yes"]
    assert rows[0][3] == "path 5: outlook = sunny and humidity > 75"
    assert rows[1][3].startswith("fallback at the root") and rows[2][3].startswith("shared by a missing value")
    assert "1 unseen value in 'outlook' ('foggy')" in err


@pytest.mark.parametrize(
    "text", ["sunny,70,70,TRUE\n", "sunny 70 70 TRUE no\n", "outlook,temperature,humidity,windy\nsunny,70,70,TRUE"]
)
def test_a_single_row_with_or_without_header_and_label(run, model, text):
    Path("one.csv").write_text(text)
    assert run("predict", model, "one.csv").out == "prediction\nyes\n"


def test_predict_reads_each_column_as_the_model_knows_it(run):
    Path("train.csv").write_text("code,y\n007,a\nNA,b\nx,c\nNone,d\nz,e\n")
    Path("test.csv").write_text("code\n007\nNA\n7\n")
    run("fit", "train.csv", "--algorithm", "id3", "-o", "m.json")
    _, out, err = run("predict", "m.json", "test.csv")
    assert out == "prediction\na\nb\na\n" and "1 unseen" in err


def test_files_without_a_header_keep_their_column_positions(run):
    Path("train.csv").write_text("a,9,1\na,9,2\nb,9,5\nb,9,6\n")
    run("fit", "train.csv", "--target", "0", "--ignore", "1", "-o", "m.json")
    assert run("predict", "m.json", "train.csv").out == "prediction\na\na\nb\nb\n"
    assert run("evaluate", "train.csv", "--model", "m.json", "--target", "0").out.startswith("accuracy 1.000")


def test_predict_refuses_what_it_cannot_match(run, model):
    Path("short.csv").write_text("outlook,windy\nsunny,TRUE\n")
    assert run("predict", model, "short.csv").is_one_clear_error("'temperature', 'humidity'")
    assert run("predict", model, "weather.csv").is_one_clear_error("Row 2", "'temperature'", "'hot'")


def test_labels_that_look_like_formulas_stay_text(run):
    Path("odd.csv").write_text("x,y\np,=1+1\nq,-\nr,+a\n")
    run("fit", "odd.csv", "--algorithm", "id3", "-o", "m.json")
    assert run("predict", "m.json", "odd.csv").out == "prediction\n'=1+1\n-\n'+a\n"


@pytest.mark.parametrize("flags", [[], ["--nested"]])
def test_a_workspace_is_data_for_every_command(run, flags):
    expected = run("reproduce", *flags, "-o", "w.mat").out.splitlines()[-1]
    assert run("reproduce", "w.mat", *flags).out.splitlines()[-1] == expected
    assert run("predict", "w.mat", "w.mat").out.split() == ["prediction", *"00010101"]
    assert run("evaluate", "w.mat", "--model", "w.mat").out.startswith("accuracy 1.000")
    assert "accuracy A 1.000, B 1.000" in run("diff", "w.mat", "w.mat", "--data", "w.mat").out
    assert [run(command, "w.mat").status for command in ("fit", "explain", "evaluate")] == [0, 0, 0]


def test_a_workbook_is_data_too(run):
    pd.read_csv("weather.csv").to_excel("weather.xlsx")
    assert run("fit", "weather.xlsx", "-o", "m.json").out == run("fit", "weather.csv").out
    assert run("predict", "m.json", "weather.xlsx").out == run("predict", "m.json", "weather.csv").out


def test_evaluate(run, model):
    out = run("evaluate", "weather-numeric.csv", "--model", model).out
    assert out.startswith("accuracy 1.000 (14 of 14 rows") and "yes        1.000   1.000     9" in out
    assert run("evaluate", "weather.csv", "--folds", 3) == run("evaluate", "weather.csv", "--folds", 3)
    assert run("evaluate", "weather.csv", "--folds", 15).is_one_clear_error("folds")


@pytest.mark.parametrize(
    ("name", "opening"),
    [("t.md", b"| path"), ("t.sql", b"CASE"), ("t.png", b"\x89PNG"), ("t.pdf", b"%PDF"), ("t.svg", b"<?xml")],
)
def test_show_takes_its_format_from_the_file_name(run, model, name, opening):
    row = ["--row", "sunny,70,70,TRUE"] if name == "t.png" else []
    assert run("show", model, "-o", name, *row).status == 0
    assert Path(name).read_bytes().startswith(opening)


@pytest.mark.parametrize("algorithm", ["c45", "id3", "construct_tree", "tree_fit"])
def test_explain_as_json(run, algorithm):
    content = json.loads(run("explain", "weather.csv", "--algorithm", algorithm, "--format", "json", "--depth", 0).out)
    (root,) = content["steps"]
    assert content["algorithm"] == algorithm and round(root["candidates"][0]["gain"], 3) == 0.247


def test_diff_exit_codes_and_formats(run, model):
    run("fit", "weather-numeric.csv", "--max-depth", 1, "--no-prune", "-o", "stump.json")
    assert run("diff", model, model)[:2] == (0, "A: model.json\nB: model.json\nA and B are identical.\n")
    status, out, _ = run("diff", model, "stump.json", "--data", "weather-numeric.csv", "--format", "json")
    content = json.loads(out)
    assert (status, content["verdict"], content["data"]["accuracies"]) == (1, "different", [1, 10 / 14])
    assert [region["rows"] for region in content["regions"]] == [2, 2]
    assert run("diff", model, "absent.json").is_one_clear_error("absent.json")


def test_diff_grades_a_class(run):
    for name, flags in {
        "key.mat": [],
        "same.json": [],
        "nested.mat": ["--nested"],
        "nested.json": ["--nested"],
    }.items():
        run("reproduce", "-o", name, *flags)
    Path("broken.mat").write_bytes(Path("key.mat").read_bytes()[:200])
    status, out, _ = run("diff", "key.mat", "nested.mat", "broken.mat", "same.json", "nested.json")
    assert status == 2
    for line in (
        "nested.mat: different in 1 region",
        "broken.mat: error",
        "same.json: identical",
        "1. key.mat, same.json",
        "2. nested.mat, nested.json",
    ):
        assert line in out
    assert run("diff", "key.mat", "same.json", "nested.mat").status == 1
    assert json.loads(run("diff", "key.mat", "same.json", "key.mat", "--format", "json").out)["groups"] == [
        ["key.mat", "same.json"]
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "required"),
        ("fit weather.csv --algorithm cart", "invalid choice"),
        ("fit absent.csv", "absent.csv: No such file"),
        ("fit .", "directory"),
        ("fit weather.csv --target wind", "No column named 'wind'"),
        ("fit weather.csv -o model.txt", ".json or .mat"),
        ("fit weather.csv -o nowhere/model.json", "no folder"),
        ("explain weather.csv -o weather.csv --format text", "also an input"),
        ("explain weather.csv --algorithm tree_fit --min-leaf 3", "no setting min_leaf"),
        ("show weather.csv", "not a pathtree model"),
    ],
)
def test_a_mistake_is_one_line_and_exit_2(run, words, message):
    assert run(*words.split()).is_one_clear_error(message)


def test_a_failed_write_leaves_the_old_file(run, model, monkeypatch):
    before, names = Path(model).read_bytes(), sorted(os.listdir())

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert run("fit", "weather.csv", "-o", model).is_one_clear_error("model.json: No space")
    assert (Path(model).read_bytes(), sorted(os.listdir())) == (before, names)


def test_a_missing_library_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.io", None)
    assert run("reproduce", "-o", "m.mat").is_one_clear_error("pip install scipy")


@pytest.mark.parametrize("command", ["reproduce", "fit", "predict", "evaluate", "show", "explain", "diff"])
def test_help_has_examples(run, capsys, command):
    with pytest.raises(SystemExit):
        run(command, "--help")
    assert f"examples:\n  pathtree {command}" in capsys.readouterr().out


def test_standard_input():
    done = subprocess.run([*PATHTREE, "fit", "-"], input=(EXAMPLES / "weather.csv").read_bytes(), capture_output=True)
    assert done.returncode == 0 and b"outlook = overcast" in done.stdout


def test_a_closed_pipe_is_quiet(tmp_path):
    pathtree.save(pathtree.fit([f"id{row}" for row in range(9000)], np.arange(9000) % 2, "id3"), tmp_path / "m.json")
    with subprocess.Popen(
        [*PATHTREE, "show", tmp_path / "m.json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_is_quiet():
    def usual_handling():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PATHTREE, "fit", "-"], preexec_fn=usual_handling, **pipes) as process:
        process.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so the command is surely reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_progress_shows_on_a_terminal(run, monkeypatch):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    monkeypatch.setattr("pathtree.cli.output._SECONDS_BEFORE_PROGRESS", -1)
    with open(writer, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        run("fit", "weather.csv")
        terminal.flush()
        assert b"growing" in os.read(reader, 10_000)
    os.close(reader)
