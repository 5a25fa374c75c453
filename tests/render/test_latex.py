"""What LaTeX is given for each sign, and where a wide table is divided."""

import pytest

from pathtree.render.document import written
from pathtree.render.grid import Grid
from pathtree.render.latex import latex_text


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("#$%&_{}", r"\#\$\%\&\_\{\}"),
        ("\\~^|", r"\textbackslash{}\textasciitilde{}\textasciicircum{}\textbar{}"),
        ("a <= b >= c<=d>e", r"a $\le$ b $\ge$ c$<$=d$>$e"),
        ("…²½α√×", r"\ldots{}$^2$$\frac12$$\alpha$$\surd$$\times$"),
        ('"`[*]', r"\texttt{\char34}\texttt{\char18}{[}{*}]"),
        ("log2(3)", r"$\log_2$(3)"),
        ("a-b--c''", "a-b-{}-c'{}'"),
    ],
)
def test_signs(text, latex):
    assert latex_text(text) == latex


@pytest.mark.parametrize(("first", "tables"), [(13, 1), (14, 2)])
def test_a_table_is_divided_only_if_its_columns_would_wrap_below_24_characters(first, tables):
    # With gaps of 3, a first column of 13 leaves 24 of the line's 88 for each of the others.
    grid = Grid(list("abcd"), [["x" * first, *["y" * 30] * 3]], "llll")
    assert written([grid], "latex").count(r"\begin{tabular}") == tables
