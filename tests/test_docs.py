"""The examples in the docs give the output that they show. "..." stands for any text.

A command must exit with 0, unless a comment after it says "# exit status N".
"""

import doctest
import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

import pathtree

from .support import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "matlab_reference" / "README.md"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"^```(pycon|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def outcome_of(command):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": {**os.environ, "PATH": path}}
    return subprocess.run(command, shell=True, encoding="utf-8", **options)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples"))
    names = {}
    for language, text in blocks(page):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            done, status = outcome_of(command), re.search(r"# exit status (\d)$", command)
            assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), f"{command}\n{done.stdout}"
            assert done.returncode == (int(status[1]) if status else 0), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        assert (page.parent / file).exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages(pathtree.__path__, "pathtree.")]
    results = [doctest.testmod(importlib.import_module(name)) for name in names if name != "pathtree.__main__"]
    assert sum(result.attempted for result in results) > 20
    assert not any(result.failed for result in results)


def test_ci_ends_with_the_readmes_test_command():
    assert (ROOT / ".ci" / "run").read_text().splitlines()[-1] in (ROOT / "README.md").read_text("utf-8").splitlines()
