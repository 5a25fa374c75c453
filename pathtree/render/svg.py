"""A layout as SVG. Its looks are attributes, so that it needs no style sheet; the classes are for the lesson's."""

from __future__ import annotations

from collections.abc import Sequence

from .diagram import FADED_COLOUR, LINE_COLOUR, LIT_COLOUR, QUIRK, TEST_FILL, class_colour
from .grid import html_text
from .layout import BADGE_SIZE, COUNTS_SIZE, Layout, PlacedNode, Rectangle, Words

FONT_PIXELS = 16
_FONT = f'font-family="system-ui, sans-serif" font-size="{FONT_PIXELS}" text-anchor="middle"'


def svg_drawing(layout: Layout, attributes: str) -> str:
    """Each node has three groups, which carry its key: its edge, the words on that edge, and the node itself."""
    edges = "".join(map(_edge, layout.nodes[1:]))
    branches = "".join(map(_branch, layout.nodes[1:]))
    return (
        f'<svg viewBox="0 0 {_pixels(layout.width)} {_pixels(layout.height)}" {_FONT} fill="#14181f" {attributes}>'
        f'<g fill="none" stroke="{LINE_COLOUR}" stroke-width="1.5">{edges}</g>\n<g>{branches}</g>\n'
        + "\n".join(map(_node, layout.nodes))
        + "</svg>"
    )


def svg_figure(layout: Layout, description: str) -> str:
    """To stand among paragraphs."""
    style = f"width:{0.85 * _pixels(layout.width):.0f}px;max-width:100%;background:#fff"
    return svg_drawing(layout, f'style="{style}" role="img" aria-label="{html_text(description)}"')


def html_legend(classes: Sequence[str]) -> list[str]:
    """Each class after a square of its colour."""
    return [
        f'<span class="swatch" style="color:{class_colour(code)}">■</span>&nbsp;{html_text(name)}'
        for code, name in enumerate(classes)
    ]


def _pixels(length: float) -> int:
    return round(length * FONT_PIXELS)


def _rectangle(area: Rectangle, looks: str) -> str:
    x, y, right, bottom = map(_pixels, (area.x, area.y, area.x + area.width, area.y + area.height))
    return f'<rect x="{x}" y="{y}" width="{right - x}" height="{bottom - y}" {looks}/>' if right > x else ""


def _text(words: Words, size: float = 1, looks: str = "") -> str:
    x, y = words.area.middle
    looks += "" if size == 1 else f' font-size="{_pixels(size)}"'
    return f'<text x="{_pixels(x)}" y="{_pixels(y + 0.35 * size)}"{looks}>{html_text(words.text)}</text>'


def _faded(placed: PlacedNode) -> str:
    return ' opacity=".55" stroke-dasharray="4 3"' if placed.node.is_removed else ""


def _edge(placed: PlacedNode) -> str:
    points = " ".join(f"{_pixels(x)},{_pixels(y)}" for x, y in placed.edge)
    return f'<polyline class="edge" data-node="{placed.node.key}" points="{points}"{_faded(placed)}/>'


def _branch(placed: PlacedNode) -> str:
    lines = "".join(_rectangle(line.area, 'fill="#fff"') + _text(line) for line in placed.branch)
    tooltip = _in_full(placed.node.branch, placed.branch)
    colour = f' fill="{FADED_COLOUR}"' if placed.node.is_removed else ""
    return f'<g class="branch" data-node="{placed.node.key}"{colour}>{tooltip}{lines}</g>'


def _in_full(text: str, lines: list[Words]) -> str:
    """A tooltip for words that were shortened."""
    return f"<title>{html_text(text)}</title>" if any("…" in line.text for line in lines) else ""


def _node(placed: PlacedNode) -> str:
    node = placed.node
    shape = 'fill="#fff"' if node.is_leaf else f'rx="11" fill="{TEST_FILL}"'
    parts = [
        _in_full(node.title, placed.title),
        _rectangle(placed.frame, f'class="frame" {shape} stroke="{LINE_COLOUR}" stroke-width="1.5"'),
        *(_text(line, looks=' class="title" font-weight="bold"') for line in placed.title),
        *(_rectangle(area, f'fill="{class_colour(code)}"') for code, area in placed.bar),
    ]
    if placed.counts:
        parts.append(_text(placed.counts, COUNTS_SIZE))
    for kind, words in (("number", placed.number), ("tag", placed.tag)):
        if words:
            colour = LIT_COLOUR if QUIRK in words.text else LINE_COLOUR
            badge = _rectangle(words.area, f'rx="8" fill="{colour}"') + _text(words, BADGE_SIZE, ' fill="#fff"')
            parts.append(f'<g class="{kind}">{badge}</g>')
    return f'<g class="node" data-node="{node.key}"{_faded(placed)}>{"".join(parts)}</g>'
