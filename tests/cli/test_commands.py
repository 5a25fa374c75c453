import csv
import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import pathtree

from ..support import SHARED, needs_shared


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


def test_why_names_the_heaviest_paths_and_weighs_the_rest(run):
    Path("train.csv").write_text("x,y\n" + "p,a\n" * 9000 + "q,b\n" * 600 + "r,a\n" * 399 + "s,b\n")
    Path("hole.csv").write_text("x,z\n?,1\n")
    run("fit", "train.csv", "--algorithm", "id3", "-o", "m.json")
    assert run("predict", "m.json", "hole.csv", "--why").out.splitlines()[1] == (
        "a,shared by a missing value: 0.900 of path 1: x = p; 0.060 of path 2: x = q; 0.040 of path 3: x = r; "
        "0.0001 of other paths"
    )


def test_why_with_a_set_and_a_strict_cut(run):
    Path("tree.txt").write_text("c in {p, q}\n  x < 2: a\n  x >= 2: b\nc = r: a\n")
    Path("rows.csv").write_text("c,x\nq,2\n")
    assert run("predict", "tree.txt", "rows.csv", "--why").out == 'prediction,why\nb,"path 2: c in {p, q} and x >= 2"\n'


def test_only_certainty_prints_as_a_probability_of_1_or_0(run):
    tests = [pathtree.Condition("x", operator, 1) for operator in ("<=", ">")]
    paths = [pathtree.Path((test,), "a", weights) for test, weights in zip(tests, [(1e14, 1), (3, 0)])]
    pathtree.save(pathtree.PathTable.from_paths(paths, [pathtree.Column("x")], "ab"), "m.json")
    Path("rows.csv").write_text("x\n1\n2\n")
    assert run("predict", "m.json", "rows.csv", "--proba").out.split()[1:] == ["a,0.999999999999,1e-12", "a,1.0,0.0"]


def test_labels_that_look_like_formulas_stay_text(run):
    Path("odd.csv").write_text("x,y\np,=1+1\nq,-\nr,+a\n")
    run("fit", "odd.csv", "--algorithm", "id3", "-o", "m.json")
    assert run("predict", "m.json", "odd.csv").out == "prediction\n'=1+1\n-\n+a\n"


@pytest.mark.parametrize("flags", [[], ["--nested"]])
def test_a_workspace_is_data_for_every_command(run, flags):
    expected = run("reproduce", *flags, "-o", "w.mat").out.splitlines()[-1]
    assert run("reproduce", "w.mat", *flags).out.splitlines()[-1] == expected
    assert run("predict", "w.mat", "w.mat").out.split() == ["prediction", *"00010101"]
    assert run("evaluate", "w.mat", "--model", "w.mat").out.startswith("accuracy 1.000")
    assert "Accuracy: A 1.000, B 1.000" in run("diff", "w.mat", "w.mat", "--data", "w.mat").out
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


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "required"),
        ("fit weather.csv --algorithm chaid", "invalid choice"),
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


def test_a_missing_library_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.io", None)
    assert run("reproduce", "-o", "m.mat").is_one_clear_error("pip install scipy")


@pytest.mark.parametrize("command", ["reproduce", "fit", "predict", "evaluate", "show", "explain", "diff"])
def test_help_has_examples(run, capsys, command):
    with pytest.raises(SystemExit):
        run(command, "--help")
    assert f"examples:\n  pathtree {command}" in capsys.readouterr().out
