"""Read a tree from the text that a person typed or a program printed. Nothing in it is ever run."""

from __future__ import annotations

import re

from ...data.columns import Column
from .written import Outcome, WrittenTree, error_at, leaf_tree

_RPART = re.compile(r"^[#> ]*1\) root \d", re.MULTILINE)
_FITCTREE = re.compile(r"^ *\d+ +if .* then node \d|^ *1  +class = ", re.MULTILINE)
_EXPORT_TEXT = re.compile(r"^[| ]*\|-+ (?:.* >  -?\d|weights: \[|truncated branch|value: \[)", re.MULTILINE)
_DICTIONARY = re.compile(
    r"""\{\s*(?:[\w.]+\()?(?:["'“‘][^\n{]*?["'”’]|[\w-]+)\)?\s*:\s*(?:\w+\((?:<[^\n,]*>,|None,)?\s*)?\{|\A\s*\{"""
)


def text_of(content: bytes) -> str:
    try:
        text, bad_byte = content.decode("utf-8-sig"), content.find(0)
    except UnicodeDecodeError as error:
        text, bad_byte = "", error.start
    if bad_byte >= 0:
        line = content.count(b"\n", 0, bad_byte) + 1
        raise error_at(line, "expected a model, or a tree as UTF-8 text. Save it as plain text in UTF-8.")
    return text


def read_tree(text: str, target: Column | None = None) -> WrittenTree:
    """Tell the form from the content, and pass over the text around the tree.

    A word alone could be any file at all, so it is a leaf only if it is one of the classes of `target`.
    """
    if target is not None and target.code_of_spelling(text.strip()) < len(target.categories):
        return leaf_tree(Outcome(1, text.strip()))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if _RPART.search(text):
        from .rpart import read_rpart

        return read_rpart(lines)
    if _FITCTREE.search(text):
        from .fitctree import read_fitctree

        return read_fitctree(lines)
    if _EXPORT_TEXT.search(text):
        from .scikit import read_export_text

        return read_export_text(lines)
    if found := _DICTIONARY.search(text):
        from .dictionaries import read_dictionary_text

        return read_dictionary_text(text, text.index("{", found.start()))
    from .indented import read_indented

    return read_indented(lines)
