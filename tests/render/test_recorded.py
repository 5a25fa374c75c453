"""Small drawings and documents, to the last character. After a deliberate change, look at the new one and copy it."""

import argparse
import importlib
import re
from pathlib import Path

import pytest

from pathtree import check, exercises, explain, export, fit, load, read_data
from pathtree.cli.parser import _COMMANDS
from pathtree.matlab.reproduction import example_data
from pathtree.render.layout import left_to_right, top_down
from pathtree.render.svg import svg_figure
from pathtree.render.tikz import tikz_picture

from ..support import EXAMPLES
from .conftest import WEATHER
from .test_layout import STUMP

RECORDED = Path(__file__).parent / "recorded"
HOLES = {"x": [1, 2, 4, 8, None, 9], "c": [*"ppqqr", None]}, list("aabbab")


def body(page):
    """Without the style sheet and the scripts, which are files of their own."""
    return re.sub(r"<(style|script)>.*?</\1>", "", page, flags=re.DOTALL)


def report(answer, format):
    return check(load(EXAMPLES / "answers" / answer), read_data(EXAMPLES / "weather.csv")).render(
        format, arithmetic=True
    )


def flags():
    """Argparse's own layout differs between versions of Python."""
    lines = {}
    for name in _COMMANDS:
        command = argparse.ArgumentParser(add_help=False)
        importlib.import_module(f"pathtree.cli.{name}").add_flags(command)
        for flag in command._actions:
            words = [*(flag.option_strings or [flag.dest]), flag.metavar, flag.nargs, *(flag.choices or ())]
            text = flag.help.removesuffix(" (default: %(default)s)")
            lines[f"{' '.join(str(word) for word in words if word)}: {text}"] = None
    return "\n".join(lines)


MAKERS = {
    "flags.txt": flags,
    "lesson.html": lambda: body(explain(*HOLES, min_leaf=1).render("html")),
    "model.html": lambda: body(export(fit(WEATHER), "html")),
    "c45.json": lambda: explain(*HOLES, min_leaf=1, depth=0).render("json"),
    "cart.md": lambda: explain(*HOLES, "cart").render("markdown"),
    "report-02.txt": lambda: report("02.txt", "text"),
    "report-03.html": lambda: body(report("03.txt", "html")),
    "sheet.md": lambda: exercises(seed=1, algorithm="cart")[0].sheet(),
    "top-down.svg": lambda: svg_figure(top_down(STUMP), "A stump"),
    "left-to-right.svg": lambda: svg_figure(left_to_right(STUMP), "A stump"),
    "top-down.tex": lambda: tikz_picture(top_down(STUMP), 10, str),
    "construct_tree.txt": lambda: explain(example_data(), algorithm="construct_tree").render("text"),
    "tree_fit.txt": lambda: explain(example_data(), algorithm="tree_fit", depth=0).render("text"),
    "weather.tex": lambda: explain(WEATHER, node=3, depth=0).render("latex"),
}


def made_now(name):
    """The last digits of a logarithm differ between machines."""
    return re.sub(r"\d\.\d{9,}(e-\d+)?", lambda number: str(round(float(number[0]), 8)), MAKERS[name]())


@pytest.mark.parametrize("name", MAKERS)
def test_it_is_as_recorded(tmp_path, name):
    made = made_now(name)
    (tmp_path / name).write_text(made, "utf-8")
    assert made.splitlines() == (RECORDED / name).read_text("utf-8").splitlines(), f"The new one is {tmp_path / name}"
