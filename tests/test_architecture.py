"""Imports point one way."""

import ast
import re

from .support import ROOT

LAYERS = [
    {"errors", "phrases", "threads", "display", "native"},
    {"buffers"},
    {"speed"},
    {"data"},
    {"table"},
    {"learn"},
    {"matlab"},
    {"teach"},
    {"files", "render", "compare"},
    {"explanation", "marking", "exercising"},
    {"cli", "estimator", "testing"},
    {"__init__", "__main__"},
]
LAYER_OF = {part: number for number, parts in enumerate(LAYERS) for part in parts}


def imports():
    """Each part of the package with each other part that it imports, inside functions too."""
    for path in (ROOT / "pathtree").rglob("*.py"):
        location = path.relative_to(ROOT / "pathtree").with_suffix("").parts
        source = re.sub(r"^if TYPE_CHECKING:\n(    .*\n|\n)*", "", path.read_text("utf-8"), flags=re.MULTILINE)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                assert not (node.module or "").startswith("pathtree"), f"{path} should use a relative import"
                if node.level == len(location) and node.module:
                    yield location[0], node.module.split(".")[0]


def test_each_part_imports_only_from_lower_layers():
    found = set(imports())
    assert ("learn", "table") in found
    assert not {
        (part, imported) for part, imported in found if LAYER_OF[imported] >= LAYER_OF[part] and imported != part
    }


def test_only_the_command_line_prints():
    for path in (ROOT / "pathtree").rglob("*.py"):
        calls = [node.func for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
        assert path.parent.name == "cli" or not any(getattr(call, "id", "") == "print" for call in calls), path
