"""Each format, checked by the program that reads it."""

import csv
import io
import json
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import pathtree
from pathtree import Column, Condition, InputError, Path, PathTable, explain, export, fit
from pathtree.render.export import TABLE_FORMATS
from pathtree.render.spreadsheet import inert

from ..generators import ODD_NAMES
from ..support import EXAMPLES, needs

WEATHER = fit(pathtree.read_data(EXAMPLES / "weather-numeric.csv"))
NAMES = [*ODD_NAMES, "*a*_b_", "`x`", "[a](b)", "&amp;", "- x", "$x$"]
ODD = {"X": NAMES, "y": NAMES, "algorithm": "id3", "feature_names": ['the "odd"|<i>$']}


def grouped():
    """A set, a column tested again below it, and a strict cut."""
    colour, size = Column("colour", "categorical", ("red", "blue", "sea, green")), Column("size")
    some, big = Condition("colour", "in", ("red", "sea, green")), Condition("size", ">=", 2.5)
    paths = [
        Path((some, Condition("size", "<", 2.5)), "a", (4, 1)),
        Path((some, big, Condition("colour", "=", "red")), "b", (2, 7)),
        Path((some, big, Condition("colour", "in", ("blue", "sea, green"))), "a", (3, 0)),
        Path((Condition("colour", "=", "blue"),), "b", (0.25, 1.5)),
    ]
    return PathTable.from_paths(paths, [colour, size], "ab")


GROUPED = {
    "tree": """\
colour in {red, "sea, green"}
|   size < 2.5: a (5/1)
|   size >= 2.5
|   |   colour = red: b (9/2)
|   |   colour in {blue, "sea, green"}: a (3)
colour = blue: b (1.75/0.25)
""",
    "rules": """\
if colour in {red, "sea, green"} and size < 2.5 then class = a (5/1)
if colour = red and size >= 2.5 then class = b (9/2)
if colour = "sea, green" and size >= 2.5 then class = a (3)
if colour = blue then class = b (1.75/0.25)
""",
    "csv": """\
path,conditions,class,rows,confidence
1,"colour in {red, sea, green} and size < 2.5",a,5,0.800
2,colour = red and size >= 2.5,b,9,0.778
3,"colour = sea, green and size >= 2.5",a,3,1.000
4,colour = blue,b,1.75,0.857
""",
    "dot": """\
digraph tree {
  nodesep=0.7;
  node [fontname="Helvetica"];
  edge [fontname="Helvetica"];
  n0 [label="colour", shape=ellipse];
  n1 [label="size", shape=ellipse];
  n0 -> n1 [label="{red, sea, green}"];
  n3 [label="a (5)", shape=box];
  n1 -> n3 [label="< 2.5"];
  n4 [label="colour", shape=ellipse];
  n1 -> n4 [label=">= 2.5"];
  n5 [label="b (9)", shape=box];
  n4 -> n5 [label="red"];
  n6 [label="a (3)", shape=box];
  n4 -> n6 [label="{blue, sea, green}"];
  n2 [label="b (1.75)", shape=box];
  n0 -> n2 [label="blue"];
}
""",
    "mermaid": """\
flowchart TD
  n0(["colour"])
  n1(["size"])
  n0 -->|"#123;red, sea, green#125;"| n1
  n3["a (5)"]
  n1 -->|"#60; 2.5"| n3
  n4(["colour"])
  n1 -->|"#62;= 2.5"| n4
  n5["b (9)"]
  n4 -->|"red"| n5
  n6["a (3)"]
  n4 -->|"#123;blue, sea, green#125;"| n6
  n2["b (1.75)"]
  n0 -->|"blue"| n2
""",
}


@pytest.mark.parametrize("format", GROUPED)
def test_sets_and_strict_cuts(format):
    assert export(grouped(), format) == GROUPED[format]


def test_sets_and_strict_cuts_in_the_typeset_tables():
    rule = "colour in {red, sea, green} and size < 2.5"
    assert rule in export(grouped(), "text")
    assert rule in Page(MarkdownIt().enable("table").render(export(grouped(), "markdown"))).texts
    assert "red, sea, green" in export(grouped(), "latex")


def test_what_a_reader_could_mistake_is_quoted():
    table = fit({"a=b": [" x", "p and q", "\u202e", "<0"]}, ["k: v", "n (2)", "x=1", "null"], "id3")
    assert export(table, "tree").splitlines() == [
        '"a=b" = " x": "k: v" (1)',
        '"a=b" = <0: "null" (1)',
        '"a=b" = "p and q": "n (2)" (1)',
        '"a=b" = "\\u202e": "x=1" (1)',
    ]
    table = replace(fit({"if x": [1, 2]}, [0, 1], "id3"), target="y:")
    assert export(table, "rules").splitlines()[0] == 'if "if x" <= 1 then "y:" = 0 (1)'
    assert export(table, "tree").splitlines()[0] == '"if x" <= 1: 0 (1)'


def chain(depth):
    steps = [Condition("x", ">", level) for level in range(depth)]
    paths = [Path((*steps[:level], Condition("x", "<=", level)), "a") for level in range(depth)]
    return PathTable.from_paths([*paths, Path(tuple(steps), "b")], [Column("x")], "ab")


def test_a_deep_level_gives_its_depth_as_a_number():
    lines = export(chain(42), "tree").splitlines()
    assert (lines[78], lines[80]) == ("|   " * 39 + "x <= 39: a", "|   " * 40 + "[41] x <= 40: a")


def test_mermaid_is_cut_to_what_it_will_draw(recwarn):
    assert export(chain(250), "mermaid").count("-->") == 500 and not recwarn
    with pytest.warns(UserWarning, match="cut at depth 250 of 252. The dot format"):
        text = export(chain(252), "mermaid")
    assert text.count("-->") == 500 and text.endswith('(["x (3 paths not shown)"])\n  n498 -->|"#62; 249"| n500\n')
    with pytest.warns(UserWarning, match="cut at depth 1 of 2"):
        text = export(
            fit(
                [["p", "\U00020000" * 13_000], ["p", "\U00020001" * 13_000], ["q", "r"]],
                list("abc"),
                "id3",
                criterion="gain_ratio",
            ),
            "mermaid",
        )
    assert "x1 (2 paths not shown)" in text


def test_mermaids_limits_are_met_exactly(recwarn):
    def flat(categories):
        return export(fit(categories, [index % 2 for index in range(len(categories))], "id3"), "mermaid")

    room = 50_000 - len(flat(["a", "b"]))
    assert len(flat(["a", "b" * (room + 1)])) == 50_000 and not recwarn
    assert "(2 paths not shown)" in flat(["a", "b" * (room + 2)])
    assert "(501 paths not shown)" in flat([f"v{index}" for index in range(501)])


def test_mermaid_takes_no_label_for_a_statement():
    assert '|"wind direction#32;TB"|' in export(fit(["wind direction TB", "x"], [0, 1], "id3"), "mermaid")


@pytest.mark.parametrize(
    ("cell", "is_guarded"),
    [("+ve", False), ("-ve", False), ("-", False), ("-1.5", False), ("=a", True), ("@a", True), ("+A1", True)]
    + [("-a b", True), (" +ve", True), ("+f()", True), ("\tx", True)],
)
def test_only_a_cell_that_could_run_is_guarded(cell, is_guarded):
    assert inert(cell) == "'" * is_guarded + cell


def test_rules_merge_bounds_into_intervals():
    table = fit({"size": [1, 2, 3] * 20}, list("aba") * 20)
    assert export(table, "rules").splitlines()[1] == "if 1 < size <= 2 then class = b (20)"
    assert export(WEATHER, "tree").splitlines()[:3] == [
        "outlook = overcast: yes (4)",
        "outlook = rainy",
        "|   windy = FALSE: yes (3)",
    ]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.add(data)


@pytest.mark.parametrize("subject", [fit(**ODD), explain(**ODD)], ids=["table", "explanation"])
def test_odd_names_stay_text_in_markdown_and_html(subject):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(export(subject, "markdown"))
    for html in (markdown, subject._repr_html_(), export(subject, "html")):
        assert set(NAMES) <= Page(html).texts and not Page(html).tags & {"b", "a", "em", "code"}
    assert export(subject, "html").count("</script>") == 2


def test_odd_names_are_inert_in_csv_and_mermaid():
    _, *rows = csv.reader(io.StringIO(export(fit(**ODD), "csv")))
    assert {row[2] for row in rows} == {f"'{name}" if name[0] in "=-" else name for name in NAMES}
    labels = re.findall(r'-->\|"([^"|<>&`*]*)"\|', export(fit(**ODD), "mermaid"))
    assert {re.sub(r"#(\d+);", lambda found: chr(int(found[1])), label) for label in labels} == set(NAMES)


def test_control_characters_cannot_break_a_line_or_steer_a_terminal():
    table = fit(["a\nb", "\x1b[31m"], [0, 1], "id3")
    for format in ("text", "tree", "rules", "markdown", "dot"):
        assert "a\nb" not in export(table, format) and "\x1b" not in export(table, format)


@needs(shutil.which("dot"), "Graphviz")
def test_graphviz_draws_the_odd_names_as_they_are():
    svg = subprocess.run(
        ["dot", "-Tsvg"], input=export(fit(**ODD), "dot").encode(), capture_output=True, check=True
    ).stdout
    assert set(NAMES) <= Page(svg.decode()).texts


@needs(shutil.which("pdflatex") and shutil.which("pdftotext"), "LaTeX and pdftotext")
@pytest.mark.parametrize(
    "subject",
    [
        fit(**ODD),
        explain(**ODD),
        explain(NAMES, NAMES, "construct_tree"),
        fit(NAMES + list(map(str, range(90))), NAMES + ["a"] * 90, "id3"),
    ],
    ids=["table", "explanation", "coursework", "long"],
)
def test_latex_compiles_and_keeps_the_odd_names(tmp_path, subject):
    (tmp_path / "out.tex").write_text(export(subject, "latex"), "utf-8")
    subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "out.tex"], cwd=tmp_path, check=True, capture_output=True
    )
    text = subprocess.run(["pdftotext", "out.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert all(name in text for name in ("R&D<5", "50%", "a|b", "=1+1", "back\\slash", "$x$", "[U+65E5]"))


def test_the_explanation_as_json_is_standard():
    content = json.loads(
        export(explain([[1, 5], [1, 6]], [0, 1], "construct_tree", categorical=[0]), "json"), parse_constant=pytest.fail
    )
    assert content["steps"][0]["candidates"][0]["ratio"] == "nan"


@pytest.mark.parametrize("format", TABLE_FORMATS)
def test_a_single_leaf_and_an_empty_table_export(format):
    assert "only" in export(fit([1], ["only"]), format)
    assert export(pathtree.matlab.table_from_fv([], [1], [], []), format)


def test_an_unknown_format_lists_the_known():
    with pytest.raises(InputError, match="markdown"):
        export(WEATHER, "word")
