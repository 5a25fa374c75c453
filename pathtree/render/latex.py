"""A document as a complete LaTeX file, which needs only standard packages, and TikZ if it draws a tree."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ..phrases import printable
from .document import Block, Code, Drawing, Heading, Lines, Paragraph
from .grid import Grid

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,graphicx,longtable,iftex}
% pdfLaTeX has no glyph for most scripts, so it prints their code points.
\ifPDFTeX\newcommand\codepoint[1]{[U+#1]}\else\newcommand\codepoint[1]{\symbol{"#1}}\fi
\setlength\parindent{0pt}\setlength\parskip{1ex}\setlength\LTleft{0pt}\setlength\LTpre{1ex}\setlength\LTpost{0pt}
\raggedright
"""
_REPLACEMENTS = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<=": r"$\le$",
    ">=": r"$\ge$",
    "…": r"\ldots{}",
    "²": "$^2$",
    "½": r"$\frac12$",
    "α": r"$\alpha$",
    "√": r"$\surd$",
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
_SPECIAL = re.compile(r"[<>]=(?= )|log2\(|[#$%&_{}\\~^<>|\"`\[*]|[-'](?=[-'])|[^\x00-\x7f]")
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))
_TYPEWRITER = {char: rf"\char{ord(char)}{{}}" for char in '<>_{}\\"|^~$'} | {
    "'": r"\char13{}",
    "`": r"\char18{}",
    " ": "\\ ",
}
_BUILT_IN = "ßæÆøØœŒłŁ£€°±µ–—‘’“”"
_CHARACTERS_ON_A_LINE, _NARROWEST_WRAPPED, _LINES_IN_ONE_PIECE = 88, 24, 35
# In points: the room for a drawing on a page, and the least and the greatest size of its type.
_PAGE, _SMALL_TYPE, _LARGE_TYPE = (480, 640), 7, 10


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
    parts, packages = [], ""
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(rf"\{'sub' * (block.level - 1)}section*{{{latex_text(block.text)}}}")
        elif isinstance(block, Paragraph):
            parts.append(rf"\textbf{{{latex_text(block.text)}}}" if block.strong else latex_text(block.text))
        elif isinstance(block, Lines):
            parts.append("\\\\\n".join(map(latex_text, block.items)))
        elif isinstance(block, Code):
            lines = map(_as_typed, block.lines)
            parts.append("{\\ttfamily " + "\\\\\n".join(lines) + "\\par}")
        elif isinstance(block, Drawing):
            parts += [r"\nopagebreak", *_pictures(block)]
            packages = "\\usepackage{tikz}\n"
        else:
            parts += _tables(block)
    # The standard fonts come only in a few sizes unless this package is loaded first.
    preamble = ("\\RequirePackage{fix-cm}\n" if packages else "") + _PREAMBLE + packages
    return preamble + "\\begin{document}\n" + "\n\n".join(parts) + "\n\\end{document}\n"


def _as_typed(line: str) -> str:
    """Each sign is the typewriter font's own, so that a reader can copy it. A long line wraps at its spaces."""
    text = printable(line).lstrip(" ")
    signs = (_TYPEWRITER.get(char) or latex_text(char) for char in text)
    return r"\mbox{}" + "~" * (len(line) - len(line.lstrip(" "))) + "".join(signs)


def _pictures(drawing: Drawing) -> Iterator[str]:
    from .layout import in_parts
    from .tikz import tikz_picture, tikz_swatch

    legend = " \\quad\n".join(f"{tikz_swatch(code)}~{latex_text(name)}" for code, name in enumerate(drawing.classes))
    for caption, layout in in_parts(drawing.diagram, *(side / _SMALL_TYPE for side in _PAGE)):
        picture = tikz_picture(layout, min(_LARGE_TYPE, layout.scale_within(*_PAGE)), latex_text)
        yield f"{latex_text(caption) or 'Rows by class:~ ' + legend}\\\\*[1ex]\n\\makebox[\\linewidth]{{{picture}}}"


def _printed_length(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len("[U+0000]") * latex_text(text).count(r"\codepoint")


def _widths(grid: Grid) -> list[int]:
    """In characters, with the gaps between columns."""
    rows = grid.rows if _has_upright_header(grid) else [grid.header, *grid.rows]
    return [max(map(_printed_length, cells)) + 3 for cells in zip(*rows)]


def _has_upright_header(grid: Grid) -> bool:
    return bool(grid.rows) and sum(len(name) + 3 for name in grid.header) > 1.5 * _CHARACTERS_ON_A_LINE


def _tables(grid: Grid) -> Iterator[str]:
    """A table that wrapping cannot bring onto the page becomes several, which share the first column."""
    widths, groups = _widths(grid), [[0]]
    is_too_wide = _widest_allowed(widths) < _NARROWEST_WRAPPED
    for column in range(1, len(widths)):
        is_full = sum(widths[index] for index in groups[-1]) + widths[column] > _CHARACTERS_ON_A_LINE
        if is_too_wide and is_full and column > 1:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        header, *rows = ([cells[index] for index in group] for cells in [grid.header, *grid.rows])
        part = Grid(header, rows, "".join(grid.align[index] for index in group))
        yield _table(part, [widths[index] for index in group], _has_upright_header(grid))


def _widest_allowed(widths: list[int]) -> int:
    """The width at which the widest columns must wrap for the table to fit the page."""
    limits = range(_CHARACTERS_ON_A_LINE, 0, -1)
    return next((most for most in limits if sum(min(width, most) for width in widths) <= _CHARACTERS_ON_A_LINE), 1)


def _table(grid: Grid, widths: list[int], has_upright_header: bool) -> str:
    most = _widest_allowed(widths)
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{(most - 3) / _CHARACTERS_ON_A_LINE:.2f}\linewidth}}"
    columns = [wrapped if width > most else side for width, side in zip(widths, grid.align)]
    names = [rf"\rotatebox{{90}}{{{name}}}" if has_upright_header else name for name in map(latex_text, grid.header)]
    header, *rows = (" & ".join(cells) + r" \\" for cells in [names, *(map(latex_text, cells) for cells in grid.rows)])
    # A longtable breaks across pages, but lines up with its header only from the second run of LaTeX.
    is_long = sum(1 + max(map(_printed_length, cells)) // (most - 2) for cells in grid.rows) > _LINES_IN_ONE_PIECE
    kind, rule = ("longtable", r"\hline\endhead") if is_long else ("tabular", r"\hline")
    return "\n".join([rf"\begin{{{kind}}}{{{''.join(columns)}}}", f"{header} {rule}", *rows, rf"\end{{{kind}}}"])
