"""Each format, checked by the program that reads it."""

import csv
import io
import json
import re
import shutil
import sqlite3
import subprocess
from collections import Counter
from datetime import date
from html.parser import HTMLParser

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from markdown_it import MarkdownIt

import pathtree
from pathtree import InputError, explain, export, fit
from pathtree.matlab import CourseworkError
from pathtree.render.export import TABLE_FORMATS

from ..generators import ODD_NAMES, coursework_cases, run_case, tables
from ..support import EXAMPLES, needs

WEATHER = fit(pathtree.read_data(EXAMPLES / "weather-numeric.csv"))
NAMES = [*ODD_NAMES, "*a*_b_", "`x`", "[a](b)", "&amp;", "- x", "$x$"]
ODD = {"X": NAMES, "y": NAMES, "algorithm": "id3", "feature_names": ['the "odd"|<i>$']}


def run_sql(table, rows):
    """The expression's value for each row, from SQLite and from DuckDB."""

    def sql_type(column):
        example = column.categories[0] if column.categories else date.min if column.kind == "date" else 0.0
        return {bool: "BOOLEAN", str: "VARCHAR", date: "DATE"}.get(type(example), "DOUBLE")

    columns = ", ".join(f'"{column.name.replace(chr(34), chr(34) * 2)}" {sql_type(column)}' for column in table.columns)
    for database in (sqlite3.connect(":memory:"), duckdb.connect()):
        database.execute(f"CREATE TABLE data (position INTEGER, {columns})")
        marks = ", ".join(["(" + ", ".join("?" * (1 + len(table.columns))) + ")"] * len(rows))
        database.execute(f"INSERT INTO data VALUES {marks}", [v for i, row in enumerate(rows) for v in (i, *row)])
        yield [
            label
            for (label,) in database.execute(f"SELECT {export(table, 'sql')} FROM data ORDER BY position").fetchall()
        ]
        database.close()


def test_sql_equals_predict_and_gives_null_only_at_a_missing_value():
    seen = Counter()

    @settings(max_examples=60)
    @given(tables())
    def check(drawn):
        table, rows = drawn
        expected = []
        for label, matches in zip(table.predict(rows).tolist(), table.match(rows)):
            expected.append(label if len(matches) == 1 else None)
            seen["hole" if len(matches) > 1 else "unseen" if matches[0].fallback else "path"] += 1
        assert list(run_sql(table, rows)) == [expected, expected]

    check()
    assert min(seen["hole"], seen["unseen"], seen["path"]) > 20, seen


@settings(max_examples=30)
@given(coursework_cases)
def test_sql_of_a_coursework_table_gives_minus_one_too(case):
    for run in (run_case(case, "construct_tree"), run_case(case, "tree_fit")):
        if not isinstance(run.outcome, CourseworkError):
            rows = np.vstack((case.ds, case.ds[::-1] + 1)).tolist()
            assert list(run_sql(run.table, rows)) == [run.table.predict(rows).tolist()] * 2


def test_sql_keeps_every_value_on_its_side():
    values = np.sort(np.random.default_rng(0).random(1500) * 10.0 ** np.repeat([-9, 0, 20], 500))
    values = np.sort(np.concatenate((values, np.nextafter(values, np.inf), [2e-9, 16777216, 16777217, -np.inf])))
    database = sqlite3.connect(":memory:")
    for value in values.tolist():
        path = pathtree.Path((pathtree.Condition("x", "<=", value),), 0)
        table = pathtree.PathTable.from_paths([path], [pathtree.Column("x")], [0])
        literal = re.search(r"<= (\S+) THEN", export(table, "sql"))[1]
        assert database.execute(f"SELECT {literal}").fetchone() == (value,)
    table, rows = fit([1, 2, 4, 5], list("aabb"), "id3"), [[2.0], [3.0]]
    assert list(run_sql(table, rows)) == [["a", "b"]] * 2 == [[match.label for (match,) in table.match(rows)]] * 2


def test_sql_with_truth_values_dates_and_odd_names():
    rows = [[flag, day] for flag in (False, True) for day in ("2024-01-31", "2024-02-01")]
    table = fit([[flag, date.fromisoformat(day)] for flag, day in rows], [0, 0, 0, 1], "id3")
    assert list(run_sql(table, rows)) == [[0, 0, 0, 1]] * 2
    assert list(run_sql(fit(**ODD), [[name] for name in NAMES])) == [NAMES] * 2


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
