"""Each command offers its flags, says what each is for, and shows examples that it accepts."""

import re
import shlex

import pytest

from pathtree.cli.parser import parse

READING = "target ignore header no-header skip delimiter decimal dates missing encoding sheet variables"
TRAINING = f"{READING} categorical merge-case keep-case"
RULES = "algorithm criterion thresholds reuse-numeric no-reuse-numeric min-leaf max-depth no-prune confidence"
LEARNING = f"{TRAINING} {RULES} prune max-paths class-weight"
FLAGS = {
    "reproduce": f"{TRAINING} numerical-cols nested classify output against random seed timeout",
    "fit": f"{LEARNING} output",
    "predict": f"{READING} proba why output model-variable",
    "evaluate": f"{LEARNING} model folds curve seed output model-variable",
    "show": "format output row depth model-variable",
    "explain": f"{LEARNING} format output node depth numerical-cols",
    "exercise": f"{TRAINING} count output seed rows columns algorithm criterion format",
    "check": f"{TRAINING} {RULES} format arithmetic output feedback pruned run timeout numerical-cols model-variable",
    "diff": f"{READING} data format regions model-variable",
}


def help_of(capsys, *command):
    with pytest.raises(SystemExit, match="0"):
        parse([*command, "--help"])
    return capsys.readouterr().out


@pytest.mark.parametrize("command", FLAGS)
def test_the_flags_and_examples_of_a_command(capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "1000")
    flags, examples = help_of(capsys, command).split("\nexamples:\n")
    assert flags.startswith(f"usage: pathtree {command} [-h] ")
    names = " ".join(re.findall(r"^  (-\S+(?: \S+)*)", flags, re.MULTILINE))
    assert set(re.findall(r"--([\w-]+)", names)) == {"help", *FLAGS[command].split()}
    assert set(re.findall(r"(?:^| )(-\w+)", names)) == {"-h", *["-o"] * ("output" in FLAGS[command])}
    lines = re.findall(r"^  pathtree ([^>#|\n]*)", examples, re.MULTILINE)
    assert {parse(shlex.split(line)).command for line in lines} == {command}


def test_the_list_of_commands(capsys):
    assert re.findall(r"^    (\w+)", help_of(capsys), re.MULTILINE) == list(FLAGS)


@pytest.mark.parametrize(
    ("line", "defaults"),
    [
        ("reproduce", {"seed": 0, "timeout": 120, "skip": 0, "encoding": "utf-8", "nested": False}),
        ("explain data.csv", {"node": 1, "depth": None}),
        ("exercise --count 1 -o out", {"seed": 0, "rows": 12, "algorithm": "id3", "format": "markdown"}),
        ("check data.csv tree.txt", {"algorithm": "id3", "timeout": 120}),
        ("diff a.json b.json", {"format": "text", "regions": None}),
    ],
)
def test_defaults(line, defaults):
    arguments = vars(parse(line.split()))
    assert {name: arguments[name] for name in defaults} == defaults
