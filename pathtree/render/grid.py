"""Rows of text under a header, as aligned text or as HTML."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ..phrases import printable

# One very long cell should not pad every other row.
_WIDEST_PADDING = 100


def html_text(text: str) -> str:
    import html

    return html.escape(printable(text))


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


@dataclass(frozen=True)
class Grid:
    """`align` has an "l" or an "r" for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str

    def text(self) -> str:
        lines = [[printable(cell) for cell in row] for row in [self.header, *self.rows]]
        widths = [min(_WIDEST_PADDING, max(map(display_width, cells))) for cells in zip(*lines)]

        def padded(cell: str, width: int, side: str) -> str:
            padding = " " * (width - display_width(cell))
            return padding + cell if side == "r" else cell + padding

        return "\n".join("  ".join(map(padded, line, widths, self.align)).rstrip() for line in lines)

    def html(self) -> str:
        # Jupyter aligns cells to the right unless told otherwise, and so does the lesson.
        styles = ["" if side == "r" else ' style="text-align:left"' for side in self.align]

        def row(tag: str, cells: Sequence[str]) -> str:
            return (
                f"<tr>{''.join(f'<{tag}{style}>{html_text(cell)}</{tag}>' for cell, style in zip(cells, styles))}</tr>"
            )

        body = "\n".join(row("td", cells) for cells in self.rows)
        # The classes stop Jupyter from reading dollar signs as mathematics.
        opening = '<table class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}<thead>{row('th', self.header)}</thead><tbody>\n{body}\n</tbody></table>"
