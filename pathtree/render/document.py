"""A document as a few kinds of block, written as text, Markdown or HTML. All text in a block is inert."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..phrases import printable
from .grid import Grid, html_text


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


Block = Heading | Paragraph | Lines | Grid

_MARKDOWN_SPECIAL = re.compile(
    r"[\\`*\[\]|~$]|<(?![= ])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[-+](?= |-)|#$|(?<=^\d)[.)](?= )"
)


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
        else:
            lines = block.text().split("\n") if isinstance(block, Grid) else [printable(item) for item in block.items]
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
        else:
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
        else:
            parts.append(block.html())
    return "\n".join(parts)
