"""What the lesson's page holds, without a browser."""

import html
import json
import re

import numpy as np

import pathtree
from pathtree import explain
from pathtree.data.columns import Column
from pathtree.render.charts import sequence_chart, threshold_chart
from pathtree.teach.trace import NestedTree

from ..generators import random_rows
from .conftest import WEATHER, pruned_example


class Page:
    def __init__(self, subject):
        self.source = pathtree.export(subject, "html")
        data = json.loads(re.search(r'type="application/json">(.*?)</script>', self.source)[1])
        self.lesson, self.model = data["lesson"], data["model"]

    def section(self, name):
        return re.search(rf'<section id="{name}" hidden>(.*?)</section>', self.source, re.DOTALL)[1]

    def drawing(self, name):
        return re.search(rf'<svg[^>]* id="{name}".*?</svg>', self.source, re.DOTALL)[0]


def words(markup):
    return " ".join(html.unescape(re.sub(r"<svg.*?</svg>|<[^>]*>", " ", markup)).split())


def drawn(svg, kind):
    return re.findall(rf'class="{kind}".*?<text[^>]*>(.*?)<', svg)


def test_each_step_leads_with_its_decision_and_the_reason():
    page = Page(explain(WEATHER))
    assert "<title>weather-numeric.csv: C4.5 by gain ratio</title>" in page.source
    assert words(page.section("node-6")).startswith(
        "Node 6: split on humidity at 75 Its gain ratio, 0.794, is the highest among the offers whose gain reaches the "
        "average, 0.337. Where outlook = sunny: 5 rows see them classes: no: 3, yes: 2 "
        "entropy = -3/5 log2(3/5) - 2/5 log2(2/5) = 0.971 candidate gain penalty split info gain ratio "
        "humidity at 75 0.971 0.200 0.971 0.794 temperature at 75 0.420 0.200 0.971 0.227 gain below the average windy"
    )
    assert re.findall(r"<details( open)?><summary>(.*?)<", page.section("node-6")) == [
        (" open", "humidity at 75"),
        ("", "temperature at 75"),
        ("", "windy"),
    ]
    assert "<tr class=lit><td>humidity" in page.section("node-6") and page.section("node-6").count("<svg") == 2
    assert words(page.section("pruning-2")).startswith("Pruning node 1: keep its subtree The subtree is better by")
    kinds = [stage["kind"] for stage in page.lesson["stages"]]
    assert kinds == ["start", *["grow"] * 8, *["prune"] * 3, "result"]


def test_the_script_gets_the_data_and_each_nodes_rows():
    lesson = Page(explain({"x": [4, 2, 1, 8, None, 9]}, list("baabab"), min_leaf=1)).lesson
    assert lesson["data"]["rows"][4] == ["5", "?", "a"] and lesson["data"]["labels"] == [1, 0, 0, 1, 0, 1]
    assert [ranks[1] for ranks in lesson["data"]["ranks"]] == [2, 1, 0, 3, 5, 4]
    root, low, _ = lesson["nodes"].values()
    assert (root["winner"], root["scores"], root["shares"]) == ("x", ["0.326"], None)
    assert (low["parent"], low["rows"], low["shares"]) == (1, [1, 2, 4], [1, 1, 0.4])
    assert low["caption"] == "Lit: the 3 rows at node 2"


def test_pruned_nodes_are_marked_and_lead_to_their_arithmetic():
    page = Page(pruned_example())
    stages, nodes = page.lesson["stages"], page.lesson["nodes"]

    def fate(node):
        return [stage and stages[stage]["node"] for stage in (nodes[node]["prunedAt"], nodes[node]["removedAt"])]

    assert [fate(node) for node in ("3", "4", "7", "15", "16")] == [
        [None, 3],
        [None] * 2,
        [None, 3],
        [15, 11],
        [None, 15],
    ]
    assert 'makes this node a leaf: <button data-to="pruning-7">' in page.section("node-11")
    assert 'removes this node: <button data-to="pruning-2">' in page.section("node-3")
    assert words(page.section("pruning-2")).startswith("Pruning node 3: raise node 4 Its heaviest branch")
    assert "estimated errors as a leaf 4.638 as it is 5.386 its heaviest branch 4.638" in words(
        page.section("pruning-7")
    )
    assert "node 15 training errors as a leaf 1 as it is 1 How" in words(page.section("pruning-0"))
    assert drawn(page.drawing("final"), "number") == [str(node) for node in (1, 2, 4, 5, 6, 8, 9, 10, 11)]
    assert drawn(page.drawing("final"), "tag") == ["pruned"] and "dasharray" not in page.drawing("growth")


def test_carts_choice_comes_before_the_leaves_that_it_makes():
    page = Page(pruned_example("cart"))
    last = [(stage["panel"], stage.get("node")) for stage in page.lesson["stages"][-4:]]
    assert last == [("choice-1", None), ("pruning-0", 49), ("pruning-1", 2), ("result", None)]
    assert words(page.section("choice-1")).startswith("Cross-validation chooses 2 paths Over 10 folds")
    assert "(17 - 11) / (5 - 1) / 60 rows" in page.section("pruning-1") and "choice-1" in page.section("pruning-1")


def test_quirks_are_marked_in_both_drawings():
    page = Page(explain(WEATHER, algorithm="tree_fit"))
    assert drawn(page.drawing("growth"), "tag")[0] == drawn(page.drawing("final"), "tag")[0] == "quirk"
    assert '<p class="note quirk">Audit, label-blind-threshold' in page.section("node-1")
    assert "but no choice changed" in Page(explain(WEATHER, algorithm="construct_tree")).section("node-1")


def test_a_page_cut_to_a_depth_names_the_flag():
    page = Page(explain(WEATHER, node=3, depth=0))
    assert "explain with --node 3." in page.section("node-3") and drawn(page.drawing("growth"), "tag") == ["+2 more"]
    assert all(
        "Not shown: 2 deeper nodes. To see them, give a greater --depth" in page.section(name)
        for name in ("start", "result")
    )
    assert all("--node" not in Page(explain(WEATHER)).section(name) for name in ("node-1", "node-2", "node-3"))


def test_children_that_stand_far_apart_get_close_ups():
    def close_ups(count):
        names = [f"value {code}" for code in range(count)]
        return re.findall(r'<svg[^>]* data-close-up="(.*?)"', Page(explain({"x": names}, names, "id3")).source)

    assert 'data-close-up="node' not in Page(explain(WEATHER)).source
    assert (close_ups(2), close_ups(9)) == ([], ["node-1", "node-1"])


def test_the_page_of_large_data_holds_some_rows_of_every_node():
    X, y = random_rows(np.random.default_rng(0), "cccccccccc", 1100, noise=0.6)
    page = Page(explain(X, y, "id3", depth=1))
    rows, nodes = page.lesson["data"]["rows"], page.lesson["nodes"]
    assert page.lesson["data"]["caption"] == f"The data: {len(rows)} of its 1,100 rows" and len(rows) < 1000
    assert all(node["rows"] for node in nodes.values())
    assert len({rows[row][1 + int(nodes["1"]["winner"][1:])] for row in nodes["2"]["rows"]}) == 1
    assert "The scores of 4 more columns" in page.section("node-1")


def test_the_form_and_the_model_of_a_table():
    page = Page(pathtree.fit(WEATHER))
    assert re.findall(r'<span>(\w+)</span><(\w+) data-column="(\d)"', page.source) == [
        ("outlook", "select", "0"),
        ("humidity", "input", "2"),
        ("windy", "select", "3"),
    ]
    choices = re.findall(r'<option value="(.*?)">(.*?)<', page.source)[-4:]
    assert choices == [("", "(missing)"), ("0", "FALSE"), ("1", "TRUE"), ("-1", "(another value)")]
    assert "The tree ignores temperature." in page.source and page.lesson is None
    assert drawn(page.drawing("final"), "number") == list("12345")
    assert page.model["test"] == ["", "= overcast", "= rainy", "= sunny", "= FALSE", "= TRUE", "<= 75", "> 75"]
    assert page.model["proba"][3] == [[0, 0.6], [1, 0.4]] and page.model["shortened"] == {}


def test_a_date_has_a_time_only_where_a_threshold_does():
    days = {"day": np.array(["2024-01-01", "2024-01-02"], "datetime64[D]")}
    found = [
        re.findall(r'<input[^>]* type="(date|time)"', Page(pathtree.fit(days, [0, 1], a)).source)
        for a in ("id3", "cart")
    ]
    assert found == [["date"], ["date", "time"]]


def test_the_model_keeps_the_exact_threshold_beside_the_short_one():
    model = Page(explain({"x": [0.31415926, 0.9]}, ["a", "b"], "id3")).model
    assert (model["cut"][0], model["test"][1], model["shortened"]["1"]) == (
        0.31415926,
        "<= 0.4",
        [0.4, "<= 0.31415926"],
    )


def test_the_charts_put_each_point_in_its_place():
    values, labels = np.array([0, 5, 10, np.nan]), np.array([0, 0, 1, 1])
    chart = threshold_chart(Column("x"), values, labels, np.array([0.0, 5]), np.array([0.25, 1]), 5, "5", "gain")
    assert 'points="58,62 221,20"' in chart and "M221,16V" in chart and ">highest gain at 5<" in chart
    assert re.findall(r'd="([^"]*)" stroke="(#0072b2|#e69f00)"', chart) == [
        ("M58,88h0M221,88h0", "#0072b2"),
        ("M384,102h0", "#e69f00"),
    ]
    labels_drawn = re.findall(r'<text x="(\d+)" y="(\d+)"[^>]*>(.*?)<', chart)
    assert [" ".join(label) for label in labels_drawn] == [
        "48 25 1", "48 79 0", "221 12 highest gain at 5", "48 99 rows", "52 124 0", "390 124 10"
    ]  # fmt: skip
    assert threshold_chart(Column("x"), values[1:2], labels[:1], values[:1], values[:1], 0, "0", "gain") == ""
    sequence = [NestedTree(0, 4, 0, 6, (), False), NestedTree(1, 2, 2, 4, (), True), NestedTree(2, 1, 8, 8, (), False)]
    chart = sequence_chart(sequence)
    assert re.findall(r'points="(.*?)"', chart) == ["384,132 221,104 58,20", "384,48 221,76 58,20"]
    assert "M221,16V132" in chart and ">chosen: 2 paths<" in chart and sequence_chart(sequence[:1]) == ""


def test_a_run_without_a_result_has_no_form():
    page = Page(explain([[1, 1], [1, 1], [2, 1]], [0, 1, 1], "construct_tree", numerical_cols=[]))
    assert words(page.section("result")).startswith("There is no tree") and page.model is None


def test_columns_without_a_score_come_last():
    page = Page(explain({"same": [1] * 4, "weak": list("pqqq"), "x": [1, 1, 2, 2]}, list("aabb"), "id3"))
    assert "candidate gain x at 1 1.000 weak 0.311 same - cannot divide" in words(page.section("node-1"))


def test_a_large_table_says_what_its_page_and_its_handout_leave_out():
    explanation = explain({"x": np.arange(1001).astype(str)}, np.arange(1001) % 2, "id3")
    source = Page(explanation.table).source
    assert "Not drawn: 1,001 deeper nodes; pathtree show --depth" in source and "the first 1,000 are listed" in source
    assert str(explanation).endswith("The table has 851 more paths.\n") and "(971 more)" in str(explanation)
