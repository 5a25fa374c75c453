"""A layout as a TikZ picture."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .diagram import class_colour
from .layout import BADGE_SIZE, COUNTS_SIZE, Layout, PlacedNode, Rectangle, Words

_STYLES = (
    "every node/.style={inner sep=0pt, anchor=base}, line width=0.5pt, "
    "test/.style={draw, fill=black!6, rounded corners=4pt}, leaf/.style={draw, fill=white}, "
    "badge/.style={fill=black!70, rounded corners=3pt}, removed/.style={black!50, densely dashed}"
)


def tikz_picture(layout: Layout, points: float, escaped: Callable[[str], str]) -> str:
    """`points` is the size of the type, and `escaped` makes text safe for LaTeX."""

    def text(words: Words, size: float = 1, options: str = "", weight: str = "") -> str:
        x, y = words.area.middle
        font = rf"font=\fontsize{{{size * points:.1f}}}{{0}}\sffamily{weight}"
        return rf"\node[{options}{font}] at {_point(x, y + 0.33 * size)} {{{escaped(words.text)}}};"

    def node(placed: PlacedNode) -> Iterator[str]:
        removed = "removed, " if placed.node.is_removed else ""
        for line in placed.branch:
            yield rf"\fill[white] {_rectangle(line.area)};" + text(line, options=removed)
        yield rf"\path[{removed}{'leaf' if placed.node.is_leaf else 'test'}] {_rectangle(placed.frame)};"
        yield from (text(line, options=removed, weight=r"\bfseries") for line in placed.title)
        if placed.counts:
            yield text(placed.counts, COUNTS_SIZE, removed)
        for code, area in placed.bar:
            yield rf"\fill[class{code}{'!45' if removed else ''}] {_rectangle(area)};"
        for words in filter(None, (placed.number, placed.tag)):
            yield rf"\path[badge] {_rectangle(words.area)};" + text(words, BADGE_SIZE, "white, ")

    codes = sorted({code for placed in layout.nodes for code, _ in placed.bar})
    lines = [rf"\begin{{tikzpicture}}[x={points:.2f}pt, y=-{points:.2f}pt, {_STYLES}]", *map(_colour, codes)]
    for placed in layout.nodes[1:]:
        route = " -- ".join(_point(*point) for point in placed.edge)
        lines.append(rf"\draw{'[removed]' if placed.node.is_removed else ''} {route};")
    return "\n".join([*lines, *(line for placed in layout.nodes for line in node(placed)), r"\end{tikzpicture}"])


def tikz_swatch(code: int) -> str:
    return rf"{_colour(code)}\textcolor{{class{code}}}{{\rule{{1.3ex}}{{1.3ex}}}}"


def _colour(code: int) -> str:
    return rf"\definecolor{{class{code}}}{{HTML}}{{{class_colour(code)[1:].upper()}}}"


def _point(x: float, y: float) -> str:
    return f"({x:.2f},{y:.2f})"


def _rectangle(area: Rectangle) -> str:
    return f"{_point(area.x, area.y)} rectangle {_point(area.x + area.width, area.y + area.height)}"
