"""Small drawings and documents, to the last character. After a deliberate change, look at the new one and copy it."""

from pathlib import Path

import pytest

from pathtree import explain
from pathtree.matlab.reproduction import example_data
from pathtree.render.layout import left_to_right, top_down
from pathtree.render.svg import svg_figure
from pathtree.render.tikz import tikz_picture

from .conftest import WEATHER
from .test_layout import STUMP

RECORDED = Path(__file__).parent / "recorded"
MAKERS = {
    "top-down.svg": lambda: svg_figure(top_down(STUMP), "A stump"),
    "left-to-right.svg": lambda: svg_figure(left_to_right(STUMP), "A stump"),
    "top-down.tex": lambda: tikz_picture(top_down(STUMP), 10, str),
    "construct_tree.txt": lambda: explain(example_data(), algorithm="construct_tree").render("text"),
    "tree_fit.txt": lambda: explain(example_data(), algorithm="tree_fit", depth=0).render("text"),
    "weather.tex": lambda: explain(WEATHER, node=3, depth=0).render("latex"),
}


@pytest.mark.parametrize("name", MAKERS)
def test_it_is_as_recorded(tmp_path, name):
    made = MAKERS[name]()
    (tmp_path / name).write_text(made, "utf-8")
    assert made.splitlines() == (RECORDED / name).read_text("utf-8").splitlines(), f"The new one is {tmp_path / name}"
