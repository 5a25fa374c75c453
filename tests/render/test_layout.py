import re
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

from pathtree import Condition, fit
from pathtree.render.diagram import DiagramNode, class_colour, table_diagram
from pathtree.render.layout import in_parts, lay_out, left_to_right, text_width, top_down
from pathtree.render.svg import svg_figure
from pathtree.render.tikz import tikz_picture

from .conftest import WEATHER

WORDS = ["a", "wide WMW", "a-very-long-name-with-joints", "x" * 60, "{one, two, three, four, five, six}", "日本語"]
STUMP = [
    DiagramNode(0, None, None, "age?", [3, 1], False, 1),
    DiagramNode(1, 0, Condition("age", "<=", 30), "no", [3, 0], True, 2, "pruned"),
    DiagramNode(2, 0, Condition("age", ">", 30), "yes", [0, 1], True, 3, is_removed=True),
]


def random_diagram(rng, size):
    diagram, line = [DiagramNode(0, None, None, "root?", [1, 2], False, 1)], [0]
    for key in range(1, size):
        del line[max(1, len(line) - rng.integers(3)) :]
        title, value = rng.choice(WORDS, 2).tolist()
        tag = "pruned" * (rng.random() < 0.2)
        weights = rng.integers(0, 200, 2).tolist()
        diagram.append(DiagramNode(key, line[-1], Condition("c", "=", value), title, weights, False, key + 1, tag))
        line.append(key)
    return diagram


def overlap(a, b):
    return (
        min(a.x + a.width, b.x + b.width) - max(a.x, b.x) > 1e-9 < min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
    )


def holds(outer, inner):
    x, y, width, height = outer
    return x - 1e-9 <= inner.x <= x + width - inner.width + 1e-9 and y <= inner.y <= y + height - inner.height


def chain(count):
    steps = [DiagramNode(key, key - 1, Condition("c", "=", "v"), "c?", [1], False) for key in range(1, count)]
    return [DiagramNode(0, None, None, "c?", [1], False), *steps]


def fan(count):
    return chain(1) + [DiagramNode(key, 0, Condition("c", "=", "v"), "leaf", [1], True) for key in range(1, count + 1)]


@pytest.mark.parametrize("arrange", [top_down, left_to_right])
@pytest.mark.parametrize("seed", range(6))
def test_nothing_covers_anything_and_each_condition_is_on_its_edge(arrange, seed):
    layout = arrange(random_diagram(np.random.default_rng(seed), 30))
    frames = {placed.node.key: placed.frame for placed in layout.nodes}
    areas = [*frames.values(), *(w.area for placed in layout.nodes for w in [*placed.branch, placed.tag] if w)]
    assert not any(overlap(a, b) for a, b in combinations(areas, 2))
    assert all(holds((0, 0, layout.width, layout.height), area) for area in areas)
    along = int(layout.is_top_down)
    for placed in layout.nodes[1:]:
        inside = [*(words.area for words in [*placed.title, placed.counts]), *(area for _, area in placed.bar)]
        assert all(holds(placed.frame, area) for area in inside)
        assert not any(overlap(a, b) for a, b in combinations(inside, 2))
        parent, (*_, turn, end) = frames[placed.node.parent], placed.edge
        assert placed.edge[0][along] == pytest.approx(parent[along] + parent[2 + along])
        assert end[along] == placed.frame[along] and end[1 - along] == pytest.approx(placed.frame.middle[1 - along])
        assert np.mean([line.area.middle[1 - along] for line in placed.branch]) == pytest.approx(end[1 - along])
        assert all(turn[along] <= line.area[along] + 1e-9 < end[along] for line in placed.branch)
        others = [frame for key, frame in frames.items() if key not in (placed.node.key, placed.node.parent)]
        points = [point for a, b in pairwise(placed.edge) for point in np.linspace(a, b, 5).tolist()]
        assert not any(x < px < x + w and y < py < y + h for px, py in points for x, y, w, h in others)


def test_a_parent_stands_midway_and_a_small_subtree_is_not_pushed_aside():
    wide = [(0, None), (1, 0), (2, 1), (3, 1), (4, 1), (5, 1), (6, 0), (7, 0), (8, 7), (9, 7), (10, 7), (11, 7)]
    layout = top_down([DiagramNode(key, parent, None, "a", [1], False) for key, parent in wide])
    middle = [placed.frame.middle[0] for placed in layout.nodes]
    assert middle[0] == pytest.approx(middle[6]) == pytest.approx((middle[1] + middle[7]) / 2)
    assert middle[0] == pytest.approx(layout.width / 2)


def test_from_the_top_down_while_it_fits():
    assert lay_out(fan(10), 60, 60).is_top_down
    assert not lay_out(fan(30), 60, 60).is_top_down
    assert lay_out(fan(30), 60, 10).is_top_down  # neither way fits, and sideways is no better


def test_depth_is_no_limit():
    assert len(top_down(chain(1100)).nodes) == 1100


def test_long_words_are_broken_or_shortened():
    def lines(title, value, arrange=top_down):
        placed = arrange([STUMP[0], replace(STUMP[1], title=title, condition=value)]).nodes[1]
        return [[words.text for words in part] for part in (placed.title, placed.branch)]

    colours = Condition("c", "in", ("red", "green", "blue", "yellow"))
    assert lines("physician-fee-freeze?", colours) == [["physician-", "fee-freeze?"], ["{red, green, blue,", "yellow}"]]
    assert lines("physician-fee-freeze?", colours, left_to_right) == [["physician-fee-freeze?"], [colours.edge_text]]
    assert lines("an-adoption-of-the-budget", colours)[0] == ["an-adoption-", "of-the-budget"]
    assert lines("x" * 40, Condition("c", "=", "y" * 40)) == [[f"{'x' * 23}…{'x' * 8}"], [f"{'y' * 23}…{'y' * 8}"]]
    assert lines("a", Condition("c", ">=", 86401, "date"))[1] == [">= 1970-01-02 00:00:01"]
    assert lines("a", Condition("c", "in", tuple(range(100))))[1][4:] == ["19, 20, 21, 22,", "… 77 more}"]
    assert text_width("iM日x", 2) == pytest.approx(2 * (0.35 + 1 + 1.28 + 0.64))


def test_counts_and_bar_follow_the_weights():
    root = top_down([replace(STUMP[0], weights=[3, 0, 1.26])]).nodes[0]
    assert root.counts.text == "3 : 0 : 1.3"
    (first, a), (last, b) = root.bar
    assert (first, last) == (0, 2) and a.width / b.width == pytest.approx(3 / 1.26) and b.x == a.x + a.width
    assert top_down([replace(STUMP[0], weights=[1] * 5)]).nodes[0].counts.text == "5"
    assert top_down([replace(STUMP[0], weights=[0, 0])]).nodes[0].counts is None
    assert len({class_colour(code) for code in range(40)}) == 40


def test_a_table_cut_to_a_depth_says_what_is_below():
    shown = [(node.branch, node.title, node.tag) for node in table_diagram(fit(WEATHER), depth=1)]
    assert shown == [
        ("", "outlook?", ""),
        ("overcast", "yes", ""),
        ("rainy", "windy?", "+2 more"),
        ("sunny", "humidity?", "+2 more"),
    ]


def test_the_parts_of_a_large_tree_fit_and_hold_every_branch_once():
    diagram = random_diagram(np.random.default_rng(1), 60)
    captions, parts = zip(*in_parts(diagram, 90, 60))
    # One node and its children cannot be parted, however large they are.
    parted = [part for part in parts if len({placed.node.parent for placed in part.nodes}) > 2]
    assert len(parted) > 3 and all(part.scale_within(90, 60) >= 1 and part.is_top_down for part in parted)
    assert sorted(placed.node.key for part in parts for placed in part.nodes[1:]) == list(range(1, 60))
    continued = sorted(p.node.number for part in parts for p in part.nodes if p.node.tag.endswith("see below"))
    assert captions == ("", *(f"Below node {number}:" for number in continued))


@pytest.mark.parametrize("arrange", [top_down, left_to_right])
def test_a_node_is_laid_out_evenly(arrange):
    layout = arrange(STUMP)
    placed = layout.nodes[1]
    (title,), (_, bar), frame = placed.title, placed.bar[0], placed.frame
    assert overlap(placed.number.area, frame) and not overlap(placed.number.area, bar)
    assert frame.x + frame.width - bar.x - bar.width == pytest.approx(0.45)
    if layout.is_top_down:
        assert title.area.middle[0] == placed.counts.area.middle[0] == pytest.approx(placed.tag.area.middle[0])
        assert bar.middle[0] == pytest.approx(frame.middle[0]) and placed.tag.area.y == frame.y + frame.height
    else:
        assert title.area.x == bar.x == pytest.approx(placed.number.area.x + placed.number.area.width + 0.45)
        assert placed.tag.area.middle[1] == placed.number.area.middle[1] == pytest.approx(frame.middle[1])


def test_svg_and_tikz_draw_what_the_layout_says():
    layout = top_down(STUMP)
    placed, svg, tikz = layout.nodes[1], svg_figure(layout, "a"), tikz_picture(layout, 10, str)
    (x, y, width, height), (middle, line) = placed.frame, placed.counts.area.middle
    group = re.search(r'class="node" data-node="1".*', svg)[0]
    frame = re.search(r'x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)" class="frame" fill="#fff"', group).groups()
    assert [*map(int, frame)] == pytest.approx([16 * length for length in placed.frame], abs=1)
    assert f'<text x="{16 * middle:.0f}" y="{16 * (line + 0.35 * 0.85):.0f}" font-size="14">3 : 0</text>' in group
    assert 'font-weight="bold">no<' in group and "dasharray" not in group and svg.count("dasharray") == 2
    assert f'viewBox="0 0 {16 * layout.width:.0f} {16 * layout.height:.0f}"' in svg
    assert rf"\path[leaf] ({x:.2f},{y:.2f}) rectangle ({x + width:.2f},{y + height:.2f});" in tikz
    assert rf"\fontsize{{8.5}}{{0}}\sffamily] at ({middle:.2f},{line + 0.33 * 0.85:.2f}) {{3 : 0}};" in tikz
    assert tikz.count(r"\draw[removed]") == tikz.count(r"\path[removed, leaf]") == tikz.count("class1!45") == 1


def test_cousins_stand_farther_apart_than_siblings_and_the_margins_are_even():
    family = [(0, None), (1, 0), (2, 1), (3, 1), (4, 0), (5, 4), (6, 4)]
    layout = top_down([DiagramNode(key, parent, None, "a", [1], False) for key, parent in family])
    leaves = [layout.nodes[key].frame for key in (2, 3, 5, 6)]
    assert [b.x - a.x - a.width for a, b in pairwise(leaves)] == pytest.approx([0.6, 1.4, 0.6])
    assert leaves[0].x == pytest.approx(0.7) == layout.width - leaves[-1].x - leaves[-1].width
    assert layout.nodes[0].frame.y == 0.8 == pytest.approx(layout.height - leaves[0].y - leaves[0].height)


@pytest.mark.parametrize(
    ("arrange", "size", "frame", "edge", "branch"),
    [
        (
            top_down,
            [10.2, 13.05],
            [1.2, 7.67, 3.1, 3.48],
            [[5.1, 4.28], [5.1, 4.28], [2.75, 5.62], [2.75, 7.67]],
            [0.94, 5.62, 3.61, 1.25],
        ),
        (
            left_to_right,
            [20.05, 5.1],
            [12.02, 0.55, 3.9, 1.85],
            [[6.16, 2.55], [6.76, 2.55], [6.76, 1.48], [12.02, 1.48]],
            [7.36, 0.85, 3.61, 1.25],
        ),
    ],
)
def test_the_measures_of_a_stump(arrange, size, frame, edge, branch):
    layout = arrange(STUMP)
    low = layout.nodes[1]
    found = (layout.width, layout.height), low.frame, low.edge, low.branch[0].area
    assert [np.round(figures, 2).tolist() for figures in found] == [size, frame, edge, branch]
