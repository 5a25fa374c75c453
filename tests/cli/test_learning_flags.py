"""The settings of the learners, and `evaluate`, on the command line."""

from pathlib import Path

import numpy as np
import pytest

import pathtree
from pathtree.speed import COMPILED


@pytest.fixture
def steps(run):
    noise = np.random.default_rng(0).integers(0, 9, 40)
    Path("steps.csv").write_text("x,z,y\n" + "".join(f"{x},{noise[x]},{'ab'[x // 10 == 1]}\n" for x in range(40)))
    return "steps.csv"


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--algorithm CART", {"algorithm": "cart"}),
        ("--algorithm id3 --thresholds midpoint --reuse-numeric", {"thresholds": "midpoint", "reuse_numeric": True}),
        ("--algorithm id3 --criterion gini --max-paths 1", {"criterion": "gini", "max_paths": 1}),
        ("--algorithm id3 --class-weight Balanced", {"class_weight": "balanced"}),
        ("--algorithm id3 --class-weight B=5,a=2", {"class_weight": {"b": 5, "a": 2}}),
    ],
)
def test_flags_are_fits_settings(run, steps, flags, options):
    assert run("fit", steps, "-o", "m.json", *flags.split()).status == 0
    table = pathtree.load("m.json")
    assert table == pathtree.fit(pathtree.read_data(steps), **{"algorithm": "id3"} | options)
    assert table != pathtree.fit(pathtree.read_data(steps), algorithm="id3")


@pytest.mark.parametrize("command", ["fit", "evaluate", "evaluate --curve"])
def test_it_says_when_there_are_too_few_rows_to_prune(run, steps, command):
    for words, says_so in [("weather.csv", True), ("weather.csv --prune", False), (steps, False)]:
        assert ("not pruned" in run(*command.split(), "--algorithm", "cart", *words.split()).err) == says_so


def test_evaluate_gives_importances_for_either_kind_of_model(run, steps):
    run("fit", steps, "-o", "m.json")
    for flags in [(), ("--model", "m.json")]:
        assert run("evaluate", steps, *flags).out.endswith("column  importance\nx            1.000\n")


def test_the_curve_is_printed_and_drawn(run, steps):
    outcome = run("evaluate", steps, "--curve", "-o", "curve.svg")
    assert outcome.out == f"{pathtree.pruning_curve(pathtree.read_data(steps))}\n"
    assert "<svg" in Path("curve.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit weather.csv --class-weight yes", '"balanced" or such as'),
        ("fit weather.csv --algorithm cart --confidence 0.1", "no meaning for cart"),
        ("evaluate weather.csv -o curve.png", "picture of --curve"),
        ("evaluate weather.csv --curve -o curve.txt", "no picture"),
        ("evaluate weather.csv --curve --seed 1", "takes no --seed"),
        ("evaluate weather.csv --curve --folds 3", "not allowed with"),
        ("evaluate weather.csv --model m.json --max-paths 3", "--max-paths is for learning"),
    ],
)
def test_what_makes_no_sense_is_refused(run, words, message):
    outcome = run(*words.split())
    assert (outcome.status, outcome.out) == (2, "") and message in outcome.err


def test_the_version_names_the_build(capsys):
    with pytest.raises(SystemExit):
        pathtree.cli.main(["--version"])
    assert capsys.readouterr().out == f"pathtree {pathtree.__version__} ({'un' * (not COMPILED)}compiled)\n"
