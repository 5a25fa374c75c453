"""Where words and lists meet the limit of their room."""

import re
from types import SimpleNamespace

import pytest

from pathtree import Condition
from pathtree.render import charts, handout
from pathtree.render.diagram import DiagramNode
from pathtree.render.grid import Grid
from pathtree.render.layout import text_width, top_down


@pytest.mark.parametrize(("members", "last"), [(6, "category 5 of many}"), (7, "… 2 more}")])
def test_a_set_takes_at_most_six_lines(members, last):
    condition = Condition("c", "in", tuple(f"category {number} of many" for number in range(members)))
    layout = top_down([DiagramNode(0, None, None, "c?", [1], False), DiagramNode(1, 0, condition, "a", [1], True)])
    assert [line.text for line in layout.nodes[1].branch][5:] == [last]


def test_the_label_of_a_mark_stays_inside_its_chart():
    half = round(text_width("chosen", charts._FONT) / 2)
    places = [int(re.search(r'<text x="(\d+)"', charts._mark(x, 9, "chosen"))[1]) for x in (0, 100, charts._WIDTH)]
    assert places == [half, 100, charts._WIDTH - half]


def test_lists_of_two_or_more_thresholds_share_the_handouts_room():
    steps = [SimpleNamespace(candidates=[SimpleNamespace(cut_count=count) for count in (0, 1, 2, 3)])] * 2
    assert handout._most_tried(steps) == handout._MOST_TRIED // 4


def test_one_very_long_cell_pads_the_others_to_100_at_most():
    assert Grid(["a", "b"], [["x" * 150, "1"]], "ll").text().splitlines()[0] == "a".ljust(100) + "  b"
