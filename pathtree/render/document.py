"""A document as a few kinds of block, written as text, Markdown or HTML. All text in a block is inert."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..phrases import amount, printable
from .grid import Grid, html_text

if TYPE_CHECKING:
    from .diagram import Diagram


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    strong: bool = False


@dataclass(frozen=True)
class Lines:
    """Short items, such as the steps of a calculation."""

    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    """Lines whose spacing matters."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Drawing:
    """A tree. Text and Markdown, which hold no pictures, give it as an outline."""

    diagram: Diagram
    classes: Sequence[str]


Block = Heading | Paragraph | Lines | Code | Drawing | Grid

# In font sizes, for a page that may be printed.
_ROOM_IN_HTML = (66, 80)
_DEEPEST_INDENT = 40
_OFFLINE = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
_STYLE = """body { max-width: 52rem; margin: 1.5rem auto; padding: 0 1rem; font: 16px/1.4 system-ui, sans-serif; }
h2 { margin-top: 1.6em; border-bottom: 1px solid #ccd1d9; }
h2, h3 { break-after: avoid; }
ul { padding: 0; list-style: none; }
li { padding-left: 1.2em; text-indent: -1.2em; overflow-wrap: anywhere; }
table { display: block; overflow-x: auto; margin: .8em 0; border-collapse: collapse; }
th, td { padding: .1em .6em; border-bottom: 1px solid #e3e6eb; text-align: right; vertical-align: top; }
th { border-bottom-color: #565d6a; }
pre { padding: .6em; overflow-x: auto; background: #f3f5f8; }
figure { margin: 1em 0; break-inside: avoid; }
@media (max-width: 500px) { body { font-size: 14px; } th, td { padding-inline: .25em; font-size: 13px; } }"""

_MARKDOWN_SPECIAL = re.compile(
    r"[\\`*\[\]|~$]|<(?![= ])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[-+](?= |-)|#$|(?<=^\d)[.)](?= )"
)


def written(blocks: Iterable[Block], format: str) -> str:
    """A whole file, as "text", "markdown", "latex" or "html"."""
    if format == "latex":
        from .latex import as_latex

        return as_latex(blocks)
    if format == "html":
        blocks = list(blocks)
        title = next((block.text for block in blocks if isinstance(block, Heading)), "")
        return html_file(title, _STYLE, f"<body>\n{as_html(blocks)}\n</body>")
    return {"text": as_text, "markdown": as_markdown}[format](blocks)


def html_file(title: str, style: str, body: str) -> str:
    """Its policy forbids the browser to fetch anything."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_OFFLINE}">
<title>{html_text(title)}</title>
<style>{style}</style>
</head>
{body}
</html>
"""


def _outline(drawing: Drawing, indent: str) -> Grid:
    """Like the `tree` export, beside each node's number."""
    depths: dict[int | None, int] = {}
    rows = []
    for node in drawing.diagram:
        depth = depths[node.key] = depths.get(node.parent, -1) + 1
        text = indent * min(depth - 1, _DEEPEST_INDENT) + str(node.condition or "all rows")
        text += f": {node.title} ({amount(sum(node.weights))})" if node.is_leaf else ""
        rows.append([str(node.number or ""), text, "removed" if node.is_removed else node.tag])
    return Grid(["node", "branch", ""], rows, "rll")


def as_text(blocks: Iterable[Block]) -> str:
    parts, indent = [], ""
    for block in blocks:
        if isinstance(block, Heading):
            text, indent = printable(block.text), "    " if block.level > 2 else ""
            parts.append(f"  {text}" if block.level > 2 else f"{text}\n{'=-'[block.level - 1] * min(len(text), 100)}")
            continue
        if isinstance(block, Paragraph):
            indent = "" if block.strong else indent
            lines = [printable(block.text)]
        elif isinstance(block, Grid | Drawing):
            lines = (block if isinstance(block, Grid) else _outline(block, "|   ")).text().split("\n")
        else:
            lines = [printable(line) for line in (block.items if isinstance(block, Lines) else block.lines)]
        parts.append("\n".join(indent + line for line in lines))
    return "\n\n".join(parts) + "\n"


def markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))


def as_markdown(blocks: Iterable[Block]) -> str:
    def row(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {markdown_text(block.text)}")
        elif isinstance(block, Paragraph):
            parts.append(f"**{markdown_text(block.text)}**" if block.strong else markdown_text(block.text))
        elif isinstance(block, Lines):
            parts.append("\n".join(f"- {markdown_text(item)}" for item in block.items))
        elif isinstance(block, Code):
            text = "\n".join(map(printable, block.lines))
            fence = max(["``", *re.findall("`+", text)], key=len) + "`"
            parts.append(f"{fence}\n{text}\n{fence}")
        else:
            # A table would run plain spaces together.
            block = block if isinstance(block, Grid) else _outline(block, "│\u2003")
            lines = [row(map(markdown_text, cells)) for cells in [block.header, *block.rows]]
            lines.insert(1, row("---:" if side == "r" else "---" for side in block.align))
            parts.append("\n".join(lines))
    return "\n\n".join(parts) + "\n"


def as_html(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"<h{block.level}>{html_text(block.text)}</h{block.level}>")
        elif isinstance(block, Paragraph):
            text = html_text(block.text)
            parts.append(f"<p><strong>{text}</strong></p>" if block.strong else f"<p>{text}</p>")
        elif isinstance(block, Lines):
            parts.append(f"<ul>{''.join(f'<li>{html_text(item)}</li>' for item in block.items)}</ul>")
        elif isinstance(block, Code):
            parts.append("<pre>" + "\n".join(map(html_text, block.lines)) + "</pre>")
        elif isinstance(block, Drawing):
            parts.append(_figures(block))
        else:
            parts.append(block.html())
    return "\n".join(parts)


def _figures(drawing: Drawing) -> str:
    from .layout import in_parts
    from .svg import html_legend, svg_figure

    figures = [
        f"<figure>{f'<figcaption>{html_text(caption)}</figcaption>' if caption else ''}"
        f"{svg_figure(layout, caption or 'The tree')}</figure>"
        for caption, layout in in_parts(drawing.diagram, *_ROOM_IN_HTML)
    ]
    return "\n".join([f"<p>Rows by class: &ensp;{' &ensp;'.join(html_legend(drawing.classes))}</p>", *figures])
