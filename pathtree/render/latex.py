"""A document as a complete LaTeX file, which needs only packages that come with every installation."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from ..phrases import printable
from .document import Block, Heading, Lines, Paragraph
from .grid import Grid

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable,iftex}
% pdfLaTeX has no glyph for most scripts, so it prints their code points.
\ifPDFTeX\newcommand\codepoint[1]{[U+#1]}\else\newcommand\codepoint[1]{\symbol{"#1}}\fi
\setlength\parindent{0pt}\setlength\parskip{1ex}\setlength\LTleft{0pt}\setlength\LTpre{1ex}\setlength\LTpost{0pt}
\raggedright
\begin{document}
"""
_REPLACEMENTS = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<=": r"$\le$",
    "<": "$<$",
    ">": "$>$",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "[": "{[}",
    "*": "{*}",
    "×": r"$\times$",
    "log2(": r"$\log_2$(",
}
_SPECIAL = re.compile(r"<=(?= )|log2\(|[#$%&_{}\\~^<>|\"`\[*]|[-'](?=[-'])|[^\x00-\x7f]")
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))
_BUILT_IN = "ßæÆøØœŒłŁ£€°±µ–—‘’“”"
_CHARACTERS_ON_A_LINE, _LINES_IN_ONE_PIECE = 88, 35


def latex_text(text: str) -> str:
    return _SPECIAL.sub(_replacement, printable(text))


def _replacement(found: re.Match[str]) -> str:
    char = found[0]
    if char in _REPLACEMENTS:
        return _REPLACEMENTS[char]
    if char in "-'":
        return char + "{}"  # two in a row would become one dash or quotation mark
    letter, *accents = list(unicodedata.normalize("NFD", char))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    return char if char in _BUILT_IN else rf"\codepoint{{{ord(char):04X}}}"


def as_latex(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(rf"\{'sub' * (block.level - 1)}section*{{{latex_text(block.text)}}}")
        elif isinstance(block, Paragraph):
            parts.append(rf"\textbf{{{latex_text(block.text)}}}" if block.strong else latex_text(block.text))
        elif isinstance(block, Lines):
            parts.append("\\\\\n".join(map(latex_text, block.items)))
        else:
            parts.append(_table(block))
    return _PREAMBLE + "\n\n".join(parts) + "\n\\end{document}\n"


def _table(grid: Grid) -> str:
    """Where the table is too wide for the page, its widest column wraps."""
    widths = [max(map(len, cells)) + 3 for cells in zip(grid.header, *grid.rows)]
    columns = list(grid.align)
    if sum(widths) > _CHARACTERS_ON_A_LINE:
        share = max(0.25, 1 - (sum(widths) - max(widths) + 3) / _CHARACTERS_ON_A_LINE)
        columns[widths.index(max(widths))] = rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
    header, *rows = (" & ".join(map(latex_text, cells)) + r" \\" for cells in [grid.header, *grid.rows])
    # A longtable breaks across pages, but lines up with its header only from the second run of LaTeX.
    is_long = sum(1 + sum(map(len, cells)) // _CHARACTERS_ON_A_LINE for cells in grid.rows) > _LINES_IN_ONE_PIECE
    kind, rule = ("longtable", r"\hline\endhead") if is_long else ("tabular", r"\hline")
    return "\n".join([rf"\begin{{{kind}}}{{{''.join(columns)}}}", f"{header} {rule}", *rows, rf"\end{{{kind}}}"])
