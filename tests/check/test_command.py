"""pathtree check, for one tree and for a class."""

import csv
import io
import json
import shutil

import pytest

import pathtree

from ..support import EXAMPLES

WRONG_ROOT = "At the root (9 yes, 5 no), the tree tests windy, which has gain 0.048, but outlook is best, with 0.247."
WRONG_BELOW = (
    "At outlook = rainy (3 yes, 2 no), the tree tests humidity, which has gain 0.020, but windy is best, with 0.971."
)
UNREADABLE = "There is no tree here: it is empty."


@pytest.fixture(autouse=True)
def answers(tmp_path):
    shutil.copytree(EXAMPLES / "answers", tmp_path / "answers")
    (tmp_path / "answers" / "04.txt").touch()
    return tmp_path / "answers"


def test_one_tree(run):
    status, out, err = run("check", "weather.csv", "answers/01.txt")
    assert (status, out) == (0, "answers/01.txt: right at all 8 nodes, by ID3 with information gain.\n")
    assert err.startswith("pathtree: read weather.csv: 14 rows")
    assert run("check", "weather.csv", "answers/03.txt")[:2] == (
        1,
        f"answers/03.txt: wrong at 1 of 12 nodes, by ID3 with information gain.\n\n{WRONG_BELOW}\n\n"
        "Likely cause: the columns were ranked once, on all the rows, instead of at each node (whole-data).\n",
    )
    assert run("check", "weather.csv", "answers/04.txt").is_one_clear_error(f"answers/04.txt: {UNREADABLE}")


def test_a_class_gets_a_line_each_and_a_bad_file_stops_nothing(run):
    status, out, err = run("check", "weather.csv", "answers/*.txt", "absent.txt", "answers/02.txt")
    assert (status, err.splitlines()[-1]) == (2, "pathtree: error: could not mark answers/04.txt, absent.txt")
    assert out.splitlines() == [
        "answers/01.txt: right",
        "answers/02.txt: wrong at 1 of 13 nodes; first a wrong split at the root",
        "answers/03.txt: wrong at 1 of 12 nodes; first a wrong split at outlook = rainy; likely cause: whole-data",
        f"answers/04.txt: error: {UNREADABLE}",
        "absent.txt: error: No such file or directory",
        "answers/02.txt: wrong at 1 of 13 nodes; first a wrong split at the root",
        "",
        "6 trees: 1 right, 3 wrong, 2 errors.",
        "",
        "trees  commonest mistakes",
        "    2  a wrong split at the root",
        "    1  the columns were ranked once, on all the rows, instead of at each node (whole-data)",
        "    1  a wrong split at outlook = rainy",
    ]
    assert run("check", "weather.csv", "answers/01.txt", "answers/01.txt").out.endswith(
        "\n2 trees: 2 right, 0 wrong.\n"
    )


def test_json(run):
    out = run("check", "weather.csv", "answers/01.txt", "answers/03.txt", "answers/04.txt", "--format", "json").out
    finding = {"conditions": ["outlook = rainy"], "kind": "split", "message": WRONG_BELOW}
    counts = {"nodes": 12, "wrong_nodes": 1}
    assert json.loads(out) == [
        {"file": "answers/01.txt", "verdict": "right", "nodes": 8, "wrong_nodes": 0, "causes": [], "findings": []},
        {"file": "answers/03.txt", "verdict": "wrong", **counts, "causes": ["whole-data"], "findings": [finding]},
        {"file": "answers/04.txt", "verdict": "error", "message": UNREADABLE},
    ]


def test_the_gradebook_keeps_text_inert(run, answers, tmp_path):
    shutil.copy(answers / "03.txt", tmp_path / "=1+1.txt")
    assert run("check", "weather.csv", "answers/01.txt", "=1+1.txt", "answers/04.txt", "-o", "marks.csv")[:2] == (2, "")
    assert list(csv.reader(io.StringIO((tmp_path / "marks.csv").read_text()))) == [
        ["file", "verdict", "nodes", "wrong_nodes", "causes", "paths", "accuracy", "message"],
        ["answers/01.txt", "right", "8", "0", "", "5", "1.000", ""],
        ["'=1+1.txt", "wrong", "12", "1", "whole-data", "7", "1.000", WRONG_BELOW],
        ["answers/04.txt", "error", "", "", "", "", "", UNREADABLE],
    ]


def test_markdown_feedback(run, answers, tmp_path):
    out = run(
        "check", "weather.csv", "answers/02.txt", "answers/04.txt", "--format", "markdown", "--feedback", "back"
    ).out
    second = f"## answers/02.txt\n\n**Wrong at 1 of 13 nodes, by ID3 with information gain.**\n\n- {WRONG_ROOT}\n"
    fourth = f"## answers/04.txt\n\n**This could not be marked: {UNREADABLE}**\n"
    assert out.startswith(f"{second}\n{fourth}\n## The class\n\n**2 trees: 0 right, 1 wrong, 1 error.**\n\n| trees |")
    assert {path.name: path.read_text() for path in (tmp_path / "back").iterdir()} == {"02.md": second, "04.md": fourth}
    shutil.copy(answers / "01.txt", tmp_path / "01.md")
    run("check", "weather.csv", "answers/01.txt", "01.md", "--feedback", "twice")
    assert {path.name for path in (tmp_path / "twice").iterdir()} == {"answers-01.txt.md", "01.md.md"}


def test_pruned_adds_the_size_and_accuracy(run, tmp_path):
    (tmp_path / "leaf.txt").write_text("yes\n")
    words = "check", "weather.csv", "leaf.txt", "--algorithm", "cart"
    assert run(*words).out.endswith("\nThe tree only stops early. If it was meant to be pruned, judge it as pruned.\n")
    assert run(*words, "--pruned", "--min-leaf", 2, "--max-depth", 3).out == (
        "leaf.txt: right at its one node, by CART with Gini impurity (at least 2 rows in a branch, depth at most 3, "
        "pruned); 1 path, training accuracy 0.643.\n"
    )
    assert run(*words[:3], *words[2:], "--pruned").out.startswith("leaf.txt: right; 1 path, training accuracy 0.643\n")
    (found,) = json.loads(run(*words, "--pruned", "--format", "json").out)
    assert (found["paths"], found["accuracy"]) == (1, 9 / 14)


def test_each_tree_has_its_own_data_in_a_folder(run, answers, tmp_path):
    questions = tmp_path / "questions"
    questions.mkdir()
    for name in ("01.csv", "01.txt", "01.md", "03.csv", "03.tsv", "ann.txt"):
        shutil.copy(tmp_path / "weather.csv", questions / name)
    (questions / "02.csv").write_text("outlook,humidity,windy,play\nrainy,high,TRUE,no\nrainy,high,FALSE,yes\n")
    shutil.copy(answers / "01.txt", answers / "Ann.txt")
    status, out, _ = run("check", "questions", "answers/*.txt", "absent/01.txt")
    assert (status, out.splitlines()[:6]) == (
        2,
        [
            "answers/01.txt: right",
            "answers/02.txt: wrong at 2 of 13 nodes; first a needless test at windy = FALSE",
            "answers/03.txt: error: questions has several data files with this stem: "
            "'questions/03.csv', 'questions/03.tsv'. Keep one.",
            "answers/04.txt: error: questions has no data file with the stem '04', such as 04.csv.",
            "answers/Ann.txt: right",
            "absent/01.txt: error: No such file or directory",
        ],
    )
    assert "no data file" in run("check", "answers", "answers/01.txt").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o marks.html", "no format 'html'"),
        ("-o answers/01.txt", "also an input"),
        ("--feedback weather.csv", "is a file"),
        ("01.md --feedback .", None),
        ("--timeout 0", "--timeout"),
        ("--min-leaf 0", "min_leaf"),
    ],
)
def test_mistakes_in_the_flags(run, words, message):
    trees = ["answers/01.txt"] if message else []
    assert run("check", "weather.csv", *trees, *words.split()).is_one_clear_error(message or "also an input")


def test_the_arithmetic(run):
    out = run("check", "weather.csv", "answers/03.txt", "--arithmetic", "--criterion", "gain-ratio").out
    assert [line.strip() for line in out.splitlines() if line][2:] == [
        "humidity",
        "branch             no  yes  rows  entropy",
        "humidity = high     1    1     2    1.000",
        "humidity = normal   1    2     3    0.918",
        "entropy of the node = -2/5 log2(2/5) - 3/5 log2(3/5) = 0.971",
        "gain = 0.971 - (2/5 × 1.000 + 3/5 × 0.918) = 0.020",
        "split information = -2/5 log2(2/5) - 3/5 log2(3/5) = 0.971",
        "gain ratio = 0.020 / 0.971 = 0.021",
        "windy",
        "branch         no  yes  rows  entropy",
        "windy = FALSE   0    3     3    0.000",
        "windy = TRUE    2    0     2    0.000",
        "entropy of the node = -2/5 log2(2/5) - 3/5 log2(3/5) = 0.971",
        "gain = 0.971 - (3/5 × 0.000 + 2/5 × 0.000) = 0.971",
        "split information = -3/5 log2(3/5) - 2/5 log2(2/5) = 0.971",
        "gain ratio = 0.971 / 0.971 = 1.000",
        "Each column's best split",
        "split        gain ratio",
        "windy             1.000",
        "temperature       0.021",
        "humidity          0.021",
        "Likely cause: the columns were ranked once, on all the rows, instead of at each node (whole-data).",
    ]


def test_the_arithmetic_of_gini_with_a_missing_value():
    report = pathtree.check("x <= 1: a\nx > 1: b", {"x": [1, 2, 3, 4, None]}, [*"aabba"], "cart", pruned=True)
    assert [line.strip() for line in report.render(arithmetic=True).splitlines() if line][2:9] == [
        "x <= 1",
        "branch  a  b  rows   Gini",
        "x <= 1  1  0     1  0.000",
        "x > 1   1  2     3  0.444",
        "Gini of the known rows = 1 - (2/4)² - (2/4)² = 0.500",
        "Gini after the split = 1/4 × 0.000 + 3/4 × 0.444 = 0.333",
        "decrease = 4/5 × (0.500 - 0.333) = 0.133",
    ]


def test_a_notebook_shows_the_report_with_its_text_inert():
    report = pathtree.check({"a": {"p": "<b>", "q": "y"}}, {"a": [*"pq"]}, [*"ny"])
    assert "<li>At a = p (1 n), the leaf answers &lt;b&gt;, which" in report._repr_html_()
    with pytest.raises(pathtree.InputError, match="no format 'pdf'"):
        report.render("pdf")


def test_feedback_stops_at_fifty_findings():
    X, y = {"k": [f"k{number}" for number in range(53)]}, ["n"] + ["y"] * 52
    lines = str(pathtree.check({"k": dict.fromkeys(X["k"], "n")}, X, y)).splitlines()
    assert (len(lines), lines[-1]) == (54, "And 2 more findings.")


def test_the_other_commands_take_text_too(run):
    assert run("show", "answers/03.txt", "--format", "tree").out.startswith(
        "outlook = overcast: yes\noutlook = sunny\n"
    )
    assert run("predict", "answers/01.txt", "weather.csv").out.split()[1:4] == ["No", "No", "Yes"]
    status, out, _ = run("diff", "answers/01.txt", "answers/02.txt")
    assert status == 0 and "equivalent" in out
