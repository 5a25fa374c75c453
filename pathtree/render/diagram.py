"""A tree as labelled boxes, and where to put them. Plots and the lesson both draw from this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..data.columns import value_text
from ..phrases import amount, printable
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER, depth_within
from ..teach.trace import Step
from .grid import display_width

MOST_BOXES = 250
# Okabe and Ito's colours, which readers with colour blindness can tell apart, then some of Paul Tol's.
_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#332288",
    "#999933",
    "#882255",
)
LIT_COLOUR, LIT_FILL = "#b00020", "#fff3c4"

# Lengths are in font sizes. The text is monospaced, so that its width is known without measuring it.
CHARACTER, LINE, PADDING, BAR = 0.61, 1.25, 0.4, 0.45
_LONGEST_TEXT = 30
_WIDEST_TOP_DOWN = 56


def class_colour(code: int) -> str:
    if code < len(_COLOURS):
        return _COLOURS[code]
    import colorsys

    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(code * 0.381966 % 1, 0.55, 0.55)).hex()


@dataclass
class Box:
    """`parent` indexes the list of boxes, in which parents come first. `lines[0]` is the branch, except at the top."""

    node: int
    parent: int | None
    lines: list[str]
    weights: Sequence[float]
    is_leaf: bool
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    link: list[tuple[float, float]] = field(default_factory=list)

    def line_middle(self, index: int) -> float:
        return self.y + PADDING + (index + 0.5) * LINE

    def is_title(self, index: int) -> bool:
        return index == (self.parent is not None)

    def bar(self) -> list[tuple[int, float, float, float]]:
        """The class, left edge, top and width of each part of the class bar."""
        left, scale = self.x + PADDING, (self.width - 2 * PADDING) / (sum(self.weights) or 1)
        parts = []
        for code, weight in enumerate(self.weights):
            if weight:
                parts.append((code, left, self.y + self.height - PADDING - BAR, weight * scale))
                left += weight * scale
        return parts


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    width: float
    height: float
    left_out: int = 0


def _box(node: int, parent: int | None, edge: str, title: str, weights: Sequence[float], is_leaf: bool) -> Box:
    def short(text: str) -> str:
        text = printable(text)
        return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 9]}…{text[-8:]}"

    lines = [short(title)] if parent is None else [short(edge), short(title)]
    if any(weights):
        lines.append(
            " : ".join(amount(round(weight, 1)) for weight in (weights if len(weights) <= 3 else [sum(weights)]))
        )
    return Box(node, parent, lines, weights, is_leaf)


def table_diagram(table: PathTable, depth: int | None = None) -> Diagram:
    """The table's tree down to `depth`, or as deep as stays legible."""
    tree = table.tree
    depth = depth_within(tree.depth, MOST_BOXES, depth)
    shown = tree.depth_first[tree.depth[tree.depth_first] <= depth].tolist()
    position = {node: index for index, node in enumerate(shown)}
    boxes = []
    for node in shown:
        is_leaf = tree.column[node] == LEAF
        if is_leaf:
            title = "no paths" if tree.label[node] == NO_ANSWER else value_text(table.classes[tree.label[node]])
        else:
            title = table.columns[tree.column[node]].name + ("? …" if tree.depth[node] == depth else "?")
        edge = table.condition(node).edge_text if node else ""
        boxes.append(_box(node, position.get(tree.parent[node]), edge, title, tree.weights[node].tolist(), is_leaf))
    return _laid_out(boxes, len(tree) - len(shown))


def steps_diagram(steps: Sequence[Step]) -> Diagram:
    position = {step.node: index for index, step in enumerate(steps)}
    boxes = []
    for step in steps:
        title = f"{step.winner}?" if step.winner else "stops" if step.label is None else value_text(step.label)
        edge = step.conditions[-1].edge_text if step.conditions else ""
        boxes.append(_box(step.node, position.get(step.parent or 0), edge, title, step.weights, not step.winner))
    return _laid_out(boxes, 0)


def _laid_out(boxes: list[Box], left_out: int) -> Diagram:
    """Top down, as in the textbooks, while that fits a page; otherwise left to right, a leaf to a line."""
    width, height = _place(boxes, top_down=True)
    if width > _WIDEST_TOP_DOWN:
        for box in boxes:
            del box.lines[1 + (box.parent is not None) :]
            if box.is_leaf and any(box.weights):
                box.lines[-1] += f" ({amount(round(sum(box.weights), 1))})"
        width, height = _place(boxes, top_down=False)
    return Diagram(boxes, width, height, left_out)


def _place(boxes: list[Box], top_down: bool) -> tuple[float, float]:
    """Each subtree gets a band of its own, so that no two boxes or links can cross."""
    for box in boxes:
        box.width = max(3, *map(display_width, box.lines)) * CHARACTER + 2 * PADDING
        box.height = len(box.lines) * LINE + 2 * PADDING + BAR * any(box.weights)
    across, along = np.array([(box.width, box.height) if top_down else (box.height, box.width) for box in boxes]).T
    gap, drop = (1.0, 2.2) if top_down else (0.35, 1.6)
    children: list[list[int]] = [[] for _ in boxes]
    for index, box in enumerate(boxes):
        if box.parent is not None:
            children[box.parent].append(index)
    band = across + gap
    for index in reversed(range(len(boxes))):
        band[index] = max(band[index], band[children[index]].sum())
    start, level = np.zeros(len(boxes)), np.full(len(boxes), gap / 2)
    for index, below in enumerate(children):
        start[below] = start[index] + (band[index] - band[below].sum()) / 2 + np.cumsum(band[below]) - band[below]
        level[below] = level[index] + along[index] + drop
    middle = start + band / 2
    for index in reversed(range(len(boxes))):
        if below := children[index]:
            margin = (across[index] + gap) / 2
            centred = (middle[below[0]] + middle[below[-1]]) / 2
            middle[index] = np.clip(centred, start[index] + margin, start[index] + band[index] - margin)

    def point(side: float, depth: float) -> tuple[float, float]:
        return (float(side), float(depth)) if top_down else (float(depth), float(side))

    for index, box in enumerate(boxes):
        box.x, box.y = point(middle[index] - across[index] / 2, level[index])
        if box.parent is not None:
            source, target, turn = middle[box.parent], middle[index], level[index] - drop / 2
            box.link = [
                point(source, level[index] - drop),
                point(source, turn),
                point(target, turn),
                point(target, level[index]),
            ]
    return point(band[0], (level + along).max() + gap / 2)
