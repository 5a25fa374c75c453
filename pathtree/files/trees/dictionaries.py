"""Nested dictionaries, {column: {value: subtree}}: given in Python, as JSON, or as Python prints them."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.cells import is_missing
from ...data.columns import meaning
from .grammar import read_test
from .written import Branch, Outcome, Test, Word, WrittenTree, error_at, paths_of, unexpected

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|“[^“”\n]*”|‘[^‘’\n]*’)"""
# Python prints some values inside a call, such as np.str_('a') and defaultdict(<class 'dict'>, {...}).
_CALL = r"(?:(?:np|numpy)\.\w+\(|OrderedDict\(|defaultdict\((?:<[^\n,]*>|None),)"
_BARE = r"""[^\s{}\[\]():,'"“‘#](?:[^\n{}\[\]():,'"#]*[^\s{}\[\]():,'"#])?"""
_TOKEN = re.compile(rf"(?:\s|\)|#.*|{_CALL})*(?:({_STRING})|({_BARE})|(.)|$)")
_CONSTANTS = {"None": None, "null": None, "nan": None, "NaN": None, "np.True_": True, "np.False_": False}
_SHAPE = "{column: {value: subtree, ...}}"


@dataclass
class _Dictionary:
    """Keys may repeat. Each item is its line, its key and its value."""

    items: list[tuple[int, Any, Any]]


def read_mapping(tree: Mapping[Any, Any]) -> WrittenTree:
    return WrittenTree(paths_of(_branches(tree)))


def read_dictionary_text(text: str, start: int) -> WrittenTree:
    """`start` is the place of the first brace."""
    return WrittenTree(paths_of(_branches(_parsed(text, start))))


def _items(node: Any) -> list[tuple[int, Any, Any]] | None:
    if isinstance(node, Mapping):
        return [(0, _plain(key), value) for key, value in node.items()]
    return node.items if isinstance(node, _Dictionary) else None


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _branches(root: Any) -> Iterator[Branch]:
    pending: list[tuple[int, int, tuple[Test, ...], Any]] = [(0, 0, (), root)]
    above: dict[int, None] = {}
    while pending:
        depth, line, tests, node = pending.pop()
        items = _items(node)
        if not items:
            yield depth, tests, Outcome(line, None if items == [] else _label(line, _plain(node)))
            continue
        while len(above) > depth:
            above.popitem()
        if id(node) in above:
            raise error_at(line, "the dictionary holds itself, so it is not a tree.")
        above[id(node)] = None
        line, column, below = items[0]
        if len(items) > 1:
            raise unexpected(items[1][0], f"one column in each node, as in {_SHAPE}", f"{column}, {items[1][1]}")
        branches = _items(below)
        if not branches:
            raise error_at(line, f"expected the branches of {column!r}, as in {_SHAPE}.")
        yield depth, tests, None
        pending += [(depth + 1, at, (_test(at, str(column), key),), child) for at, key, child in reversed(branches)]


def _label(line: int, value: Any) -> Any:
    if not isinstance(value, str | int | float | None):
        raise unexpected(line, "a label or a dictionary", repr(value))
    return None if is_missing(value) else value


def _test(line: int, column: str, key: Any) -> Test:
    if isinstance(key, tuple | frozenset) and key:
        return Test(line, column, "in", tuple(map(_plain, key)))
    if isinstance(key, str):
        rest = key.removeprefix(column).strip()
        found = (
            read_test(line, f"_ {rest}") if rest.startswith((*"<>≤≥", "= ", "== ", "!= ", "in {", "not in {")) else None
        )
        if found:
            return found._replace(column=column, text=key, is_key=True)
    return Test(line, column, "in", (key,))


def _parsed(text: str, start: int) -> _Dictionary:
    """Python's own parsers give no lines for JSON, hide repeated keys, and limit the depth."""
    tokens = _tokens(text, start + 1)
    open_ones = [root := _Dictionary([])]
    while open_ones:
        line, mark, key = next(tokens)
        if mark == "}":
            open_ones.pop()
        else:
            _expect(line, mark, key, ("",), "a key or '}'")
            _expect(*next(tokens), (":",), f"':' after {key!r}")
            value_line, mark, value = next(tokens)
            _expect(value_line, mark, value, ("", "{"), f"a label or a dictionary after {key!r}")
            open_ones[-1].items.append((line, key, _Dictionary([]) if mark else value))
            if mark:
                open_ones.append(open_ones[-1].items[-1][2])
                continue
        while open_ones and _expect(*next(tokens), (",", "}"), "',' or '}'") == "}":
            open_ones.pop()
    line, mark, found = next(tokens)
    if mark in (",", "}", "{"):
        raise unexpected(line, "nothing more after the brace that closes the tree", mark)
    return root


def _expect(line: int, mark: str, value: Any, marks: tuple[str, ...], expected: str) -> str:
    if mark == "end":
        raise error_at(line, f"expected {expected}, but the text ends.")
    if mark not in marks:
        raise unexpected(line, expected, mark or str(value))
    return mark


def _tokens(text: str, start: int) -> Iterator[tuple[int, str, Any]]:
    """The line, and a mark or else a value."""
    line = text.count("\n", 0, start) + 1
    for found in _TOKEN.finditer(text, start):
        if found.lastindex is None:
            break
        line += found[0].count("\n")
        string, bare, mark = found.groups()
        if string:
            yield line, "", _unquoted(string)
        else:
            yield line, mark or "", bare and _CONSTANTS.get(bare, meaning(Word(bare)))
    yield line, "end", None


def _unquoted(string: str) -> str:
    if "\\" in string:
        with suppress(ValueError):
            return str(json.loads(string))
        with suppress(ValueError, SyntaxError), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # an unknown escape stays as it is
            return str(ast.literal_eval(string))
    return string[1:-1]
