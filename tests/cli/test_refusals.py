"""Each mistake on the command line gets its own message, and status 2."""

import pytest

from pathtree.cli import main

MISTAKES = {
    "predict model.json weather-numeric.csv -o out.xlsx": "predict writes CSV, so out.xlsx would not open.",
    "predict model.json weather-numeric.csv -o out.json": "predict writes CSV, so out.json would not open.",
    "predict model.json weather-numeric.csv -o out.mat": "predict writes CSV, so out.mat would not open.",
    "predict model.json weather-numeric.csv -o out.arff": "predict writes CSV, so out.arff would not open.",
    "show model.json -o tree.wav": "There is no format 'wav'. Give --format: ",
    "show model.json --depth 1": "--row and --depth are for pictures: ",
    "reproduce weather-numeric.csv --numerical-cols one": "--numerical-cols takes column numbers such as 1,3, not",
    "evaluate weather.csv -o curve.png": "-o is for the picture of --curve. To keep the text, redirect it with >.",
    "evaluate weather.csv --curve --seed 1": "--curve takes no --seed: its folds are those that cart prunes by",
    "evaluate weather.csv --curve -o curve.txt": "curve.txt is no picture. End its name in .",
    "evaluate weather.csv --seed -1": "seed must be a whole number from 0 to 4294967295, not -1.",
    "evaluate weather.csv --seed 4294967296": "seed must be a whole number from 0 to 4294967295, not 4294967296.",
    "evaluate weather.csv --folds 15": "folds must be from 2 to the number of labelled rows, 14, not 15.",
    "evaluate weather.csv --model model.json --max-depth 1": "--max-depth is for learning, and --model is already",
    "fit weather.csv --target play --ignore play": "'play' cannot be both the target and ignored.",
    "fit weather.csv --encoding runes": "There is no text encoding named 'runes'; correct --encoding.",
    "fit weather.csv --skip -1": "skip must be a number of rows, not -1.",
    "fit weather.csv --delimiter ab": "delimiter must be one character, not 'ab'.",
    "reproduce --against . --timeout 0": "--timeout must be a number of seconds above 0.",
    "reproduce --against . --random 0": "--random takes 1 to 100,000 data sets, and --seed 0 to 4294967295.",
    "reproduce --against . --random 100001": "--random takes 1 to 100,000 data sets, and --seed 0 to 4294967295.",
    "reproduce weather.csv --against . --random 1": "--random makes its own data; leave out DATA or --random.",
    "reproduce . --against . --random 1": ". is a folder. Give each folder its own --against, or quote a pattern.",
    "reproduce --against . -o case.csv": "With --against, -o saves the shrunk disagreement of --random, and must end",
    "reproduce --against . --random 1 -o case.txt": "With --against, -o saves the shrunk disagreement of --random",
    "reproduce --against . --against .. --random 1 -o case.csv": "-o saves one folder's disagreement, so it goes with",
    "reproduce --against weather.csv": "weather.csv is not a folder.",
    "reproduce --against .": ". has no construct_tree.m or tree_fit.m.",
    "reproduce --against . --nested": ". has no tree_fit.m.",
}


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_named(run, model, line):
    outcome = run(*line.split())
    assert outcome.is_one_clear_error(MISTAKES[line]), outcome


def test_a_picture_is_not_printed_on_a_terminal(run, model, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert run("show", model, "--format", "png").is_one_clear_error("A picture needs a file: add -o tree.png")


def test_an_interrupt_ends_quietly_with_the_shells_status(monkeypatch, capsys):
    def interrupted(arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("pathtree.cli.fit.run", interrupted)
    assert (main(["fit", "weather.csv"]), *capsys.readouterr()) == (130, "", "")
