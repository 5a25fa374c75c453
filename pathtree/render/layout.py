"""Where a diagram's nodes, edges and words go. Plots, pages and LaTeX all draw from this.

Lengths are in font sizes, with y growing downwards. From one level to the next, first the edges fan out, then come
the branches' words, then the nodes, each in a strip of its own. So nothing can cross or cover anything else.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from ..data.columns import value_text
from ..phrases import amount, printable
from .diagram import Diagram, DiagramNode, children_of, tags
from .grid import display_width

Point = tuple[float, float]

# The sizes of the smaller words, beside 1 for a node's title and a branch.
COUNTS_SIZE, BADGE_SIZE = 0.85, 0.75
_LINE, _PADDING, _BAR, _BADGE, _MARGIN = 1.25, 0.45, 0.35, 1.1, 0.8
_COUSIN_GAP = 0.8
_LONGEST_TEXT, _LONGEST_LINE, _MOST_LINES, _MOST_COUNTS = 32, 17, 6, 4
# Textbooks draw from the top down, so where neither way fits, the other must allow much larger type.
_TOP_DOWN_ADVANTAGE = 1.25
# Upper bounds for DejaVu Sans, the widest of the fonts that draw these words.
_WIDTHS = {
    char: width
    for chars, width in (("ijlI.,:;'|! /\\", 0.35), ("frt()-[]", 0.43), ("mwMW@%…", 1.0), ("<>=+#&~^", 0.84))
    for char in chars
}


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class Words(NamedTuple):
    """One line of text, in the middle of `area`."""

    text: str
    area: Rectangle


@dataclass(frozen=True)
class PlacedNode:
    """`edge` runs from the parent to `frame`, behind `branch`. `bar` has a class code for each of its parts."""

    node: DiagramNode
    frame: Rectangle
    title: list[Words]
    counts: Words | None
    bar: list[tuple[int, Rectangle]]
    number: Words | None
    tag: Words | None
    branch: list[Words]
    edge: list[Point]


@dataclass(frozen=True)
class Layout:
    nodes: list[PlacedNode]
    width: float
    height: float
    is_top_down: bool

    def scale_within(self, width: float, height: float) -> float:
        return min(width / self.width, height / self.height)


@lru_cache(8192)
def text_width(text: str, size: float = 1) -> float:
    """Estimated, since no font is at hand."""
    return size * sum(_WIDTHS.get(char) or (0.79 if char.isupper() else 0.64) * display_width(char) for char in text)


def lay_out(diagram: Diagram, width: float, height: float) -> Layout:
    """From the top down while that fits a room of this size; otherwise from left to right, if that fits better."""
    down = top_down(diagram)
    if down.scale_within(width, height) >= 1:
        return down
    across = left_to_right(diagram)
    is_better = across.scale_within(width, height) >= min(1, _TOP_DOWN_ADVANTAGE * down.scale_within(width, height))
    return across if is_better else down


def top_down(diagram: Diagram) -> Layout:
    return _arranged(diagram, is_top_down=True)


def left_to_right(diagram: Diagram) -> Layout:
    return _arranged(diagram, is_top_down=False)


def in_parts(diagram: Diagram, width: float, height: float) -> Iterator[tuple[str, Layout]]:
    """For paper: the tree in parts that each fit the room, and their captions. A node cut short starts a later part."""
    children, place = children_of(diagram), {node.key: index for index, node in enumerate(diagram)}

    def part_of(root: DiagramNode, opened: list[DiagramNode]) -> list[DiagramNode]:
        below = sorted((child for node in opened for child in children[node.key]), key=lambda node: place[node.key])
        continued = {node.key for node in below if children[node.key]} - {node.key for node in opened}
        tagged = (replace(node, tag=tags(node.tag, "see below")) if node.key in continued else node for node in below)
        return [replace(root, parent=None), *tagged]

    roots = [diagram[0]]
    while roots:
        root = roots.pop()
        opened: list[DiagramNode] = []
        waiting, cut_short = [root], []
        for node in waiting:
            if node is root or top_down(part_of(root, [*opened, node])).scale_within(width, height) >= 1:
                opened.append(node)
                waiting += [child for child in children[node.key] if children[child.key]]
            else:
                cut_short.append(node)
        name = f"node {root.number}" if root.number else str(root.condition)
        yield "" if root is diagram[0] else f"Below {name}:", lay_out(part_of(root, opened), width, height)
        roots += sorted(cut_short, key=lambda member: -place[member.key])


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 9]}…{text[-8:]}"


def _title_lines(title: str, is_top_down: bool) -> list[str]:
    """From the top down, width is what runs out, so a long name is broken at the joint nearest its middle."""
    title = printable(title)
    joints = [found.end() for found in re.finditer(r"[-_ /](?=..)", title)]
    if not is_top_down or len(title) <= _LONGEST_LINE or not joints:
        return [shortened(title)]
    joint = min(joints, key=lambda place: abs(place - len(title) / 2))
    return [shortened(title[:joint].rstrip()), shortened(title[joint:])]


def _branch_lines(node: DiagramNode, is_top_down: bool) -> list[str]:
    """A set of categories breaks between its members, and a long category between its words."""
    longest = _LONGEST_LINE if is_top_down else _LONGEST_TEXT
    if node.condition and node.condition.operator == "in":
        rows: list[list[str]] = [[]]
        for member in (shortened(printable(value_text(value))) for value in node.condition.value):
            if rows[-1] and len(", ".join([*rows[-1], member])) > longest:
                rows.append([])
            rows[-1].append(member)
        if len(rows) > _MOST_LINES:
            rows[_MOST_LINES - 1 :] = [[f"… {sum(map(len, rows[_MOST_LINES - 1 :])):,} more"]]
        return ("{" + ",\n".join(map(", ".join, rows)) + "}").split("\n")
    branch = printable(node.branch)
    is_category = node.condition is not None and node.condition.operator == "="
    lines = textwrap.wrap(branch, longest, break_long_words=False) if is_category else []
    return [shortened(line) for line in (lines if 1 < len(lines) <= _MOST_LINES else [branch])]


def _counts_text(weights: Sequence[float], is_top_down: bool) -> str:
    if not any(weights):
        return ""
    shown = weights if len(weights) <= _MOST_COUNTS and is_top_down else [sum(weights)]
    return " : ".join(amount(round(weight, 1)) for weight in shown)


class _Sized:
    """A node's words, and the room that they need: `breadth` beside its siblings, `length` away from its parent."""

    def __init__(self, node: DiagramNode, is_top_down: bool) -> None:
        self.node, self.is_top_down = node, is_top_down
        self.title = _title_lines(node.title, is_top_down)
        self.counts = _counts_text(node.weights, is_top_down)
        self.lines = [] if node.parent is None else _branch_lines(node, is_top_down)
        self.title_width = max(text_width(line, 1.14) for line in self.title)  # it is bold
        self.counts_width = text_width(self.counts, COUNTS_SIZE)
        self.number_width = 0 if node.number is None else max(_BADGE, text_width(str(node.number), BADGE_SIZE) + 0.5)
        self.tag_width = text_width(node.tag, BADGE_SIZE) + 0.6 if node.tag else 0
        branch_width, branch_height = max(map(text_width, self.lines), default=0) + 0.3, len(self.lines) * _LINE
        bar = (_BAR + 0.1) * bool(self.counts)
        if is_top_down:
            self.width = max(2.2, self.title_width, self.counts_width) + 2 * _PADDING
            self.height = _LINE * (len(self.title) + COUNTS_SIZE * bool(self.counts)) + bar + 1.6 * _PADDING
            self.breadth = max(self.width + bool(self.number_width), branch_width, self.tag_width) + 0.6
            self.length, self.branch_length = self.height + _BADGE * bool(node.tag), branch_height
        else:
            self.width = self.number_width / 2 + self.title_width + self.counts_width + 3 * _PADDING
            self.height = _LINE + bar + 0.15
            self.breadth = max(self.height, branch_height) + 0.3
            self.length, self.branch_length = self.width + self.tag_width, branch_width + self.number_width / 2

    def placed(self, middle: float, start: float, edge: list[Point], branch_start: float) -> PlacedNode:
        width, height, number_width = self.width, self.height, self.number_width
        if self.is_top_down:
            x, y = middle - width / 2, start
            title = Rectangle(x, y + 0.7 * _PADDING, width, _LINE)
            counts = Rectangle(x, title.y + len(self.title) * _LINE, width, _LINE * COUNTS_SIZE)
            number = Rectangle(x - 0.5, y - 0.65, number_width, _BADGE)
            tag = Rectangle(middle - self.tag_width / 2, y + height, self.tag_width, _BADGE)
            bar = Rectangle(x + _PADDING, y + height - 0.9 * _PADDING - _BAR, width - 2 * _PADDING, _BAR)
            branch_x, branch_y = middle, branch_start
        else:
            x, y = start, middle - height / 2
            title = Rectangle(x + number_width / 2 + _PADDING, y + 0.05, self.title_width, _LINE)
            counts = Rectangle(title.x + title.width + _PADDING, title.y, self.counts_width, _LINE)
            number = Rectangle(x - number_width / 2, middle - _BADGE / 2, number_width, _BADGE)
            tag = Rectangle(x + width, middle - _BADGE / 2, self.tag_width, _BADGE)
            bar = Rectangle(title.x, y + height - 0.2 - _BAR, x + width - _PADDING - title.x, _BAR)
            branch_x = branch_start + (self.branch_length - number_width / 2) / 2
            branch_y = middle - len(self.lines) * _LINE / 2
        branch = []
        for index, line in enumerate(self.lines):
            line_width = text_width(line) + 0.3
            branch.append(
                Words(line, Rectangle(branch_x - line_width / 2, branch_y + index * _LINE, line_width, _LINE))
            )
        return PlacedNode(
            self.node,
            Rectangle(x, y, width, height),
            [Words(line, title._replace(y=title.y + index * _LINE)) for index, line in enumerate(self.title)],
            Words(self.counts, counts) if self.counts else None,
            _divided(bar, self.node.weights),
            Words(str(self.node.number), number) if number_width else None,
            Words(self.node.tag, tag) if self.node.tag else None,
            branch,
            edge,
        )


def _divided(bar: Rectangle, weights: Sequence[float]) -> list[tuple[int, Rectangle]]:
    parts, left, total = [], bar.x, sum(weights)
    for code, weight in enumerate(weights):
        if weight:
            parts.append((code, Rectangle(left, bar.y, bar.width * weight / total, bar.height)))
            left += bar.width * weight / total
    return parts


def _arranged(diagram: Diagram, is_top_down: bool) -> Layout:
    sized = {node.key: _Sized(node, is_top_down) for node in diagram}
    children = children_of(diagram)
    middles = _middles(diagram, children, {key: size.breadth for key, size in sized.items()}, is_top_down)

    def point(side: float, away: float) -> Point:
        return (side, away) if is_top_down else (away, side)

    root = diagram[0].key
    placed = {root: sized[root].placed(middles[root], _MARGIN, [], 0)}
    rows, length = [([root], _MARGIN)], 0.0
    for row, start in rows:
        fan_start = start + max(sized[key].length for key in row)
        length = max(length, fan_start + _MARGIN)
        below = [(key, child.key) for key in row for child in children[key]]
        if not below:
            continue
        # The farther an edge reaches sideways, the more room it needs to slope.
        reach = max(abs(middles[child] - middles[key]) for key, child in below)
        words_start = fan_start + (min(6, 1.1 + 0.1 * reach) if is_top_down else 1.2)
        words_end = words_start + max(sized[child].branch_length for _, child in below)
        next_start = words_end + (0.8 if is_top_down else 0.5)
        for key, child in below:
            source, target = middles[key], middles[child]
            turns = (fan_start, words_start) if is_top_down else (fan_start + 0.6, fan_start + 0.6)
            leaves_at = start + (sized[key].height if is_top_down else sized[key].width)
            edge = [point(source, leaves_at), point(source, turns[0]), point(target, turns[1])]
            edge.append(point(target, next_start))
            placed[child] = sized[child].placed(target, next_start, edge, words_end - sized[child].branch_length)
        # From the top down a whole level lines up. Sideways that would waste the width, so only siblings do.
        keys = [child for _, child in below]
        rows += [(keys, next_start)] if is_top_down else [([key], next_start) for key in keys]
    breadth = max(middles[key] + size.breadth / 2 for key, size in sized.items()) + _MARGIN / 2
    return Layout([placed[node.key] for node in diagram], *point(breadth, length), is_top_down)


# For each level of a subtree, from its root down, how far it reaches to either side of that root.
_Outline = list[tuple[float, float]]


def _middles(
    diagram: Diagram, children: dict[int, list[DiagramNode]], breadths: dict[int, float], is_top_down: bool
) -> dict[int, float]:
    """Reingold and Tilford's method: subtrees move together until their outlines touch, with the parent between."""
    outlines: dict[int, _Outline] = {}
    offsets: dict[int, float] = {}
    for node in reversed(diagram):
        keys = [child.key for child in children[node.key]]
        below = [outlines.pop(key) for key in keys]
        # Packing from one side alone would push a small subtree against its neighbour on that side.
        mirrored = _packed([[(-right, -left) for left, right in outline] for outline in reversed(below)])
        shifts = [(forward - backward) / 2 for forward, backward in zip(_packed(below), reversed(mirrored))]
        joined: _Outline = []
        for key, outline, shift in zip(keys, below, shifts):
            offset = offsets[key] = shift - (shifts[0] + shifts[-1]) / 2
            moved = [(left + offset, right + offset) for left, right in outline]
            joined[: len(moved)] = [(old[0], new[1]) for old, new in zip(joined, moved)] + moved[len(joined) :]
        outlines[node.key] = [(-breadths[node.key] / 2, breadths[node.key] / 2), *joined]
        if not is_top_down:  # its levels do not line up, so no subtree may reach in under another
            lefts, rights = zip(*outlines[node.key])
            outlines[node.key] = [(min(lefts), max(rights))]
    middles = {diagram[0].key: _MARGIN / 2 - min(left for left, _ in outlines[diagram[0].key])}
    for node in diagram:
        middles.update((child.key, middles[node.key] + offsets[child.key]) for child in children[node.key])
    return middles


def _packed(outlines: list[_Outline]) -> list[float]:
    """Where each subtree's root goes, if each stands as close as it can to those before it."""
    shifts: list[float] = []
    reached: list[float] = []
    for outline in outlines:
        # Cousins stand a little farther apart than siblings, so that each family reads as one.
        pairs = enumerate(zip(reached, outline))
        shifts.append(max((right - left + _COUSIN_GAP * (level > 0) for level, (right, (left, _)) in pairs), default=0))
        reached[: len(outline)] = [right + shifts[-1] for _, right in outline]
    return shifts
