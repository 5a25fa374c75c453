"""What MATLAB's view prints for a tree from fitctree: numbered nodes that point to each other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...teach.check.answer import Rounding
from .written import Branch, Outcome, Test, Word, WrittenTree, error_at, paths_of, unexpected

_NODE = re.compile(r"(\d{1,9}) +(\S.*)")
_JUMP = re.compile(r" then node (\d{1,9}) else(?:if)? ")
_CUT = re.compile(r"(.+?)(<|>=)(-?(?:[\d.]+(?:e[-+]?\d+)?|Inf))")
_SET = re.compile(r"(.+?) in \{(.+)\}")
_EXPECTED = "a node such as '1  if x1<2.5 then node 2 elseif x1>=2.5 then node 3 else yes' or '2  class = yes'"

_Node = Outcome | list[tuple[Test, int]]


def read_fitctree(texts: Sequence[str]) -> WrittenTree:
    found = [_NODE.fullmatch(text.strip()) for text in texts]
    inside = [index for index, node in enumerate(found) if node and node[2].startswith(("if ", "class ", "fit "))]
    nodes: dict[int, tuple[int, _Node]] = {}
    for index in range(inside[0], inside[-1] + 1):
        node = found[index]
        if node and int(node[1]) not in nodes:
            nodes[int(node[1])] = index + 1, _node(index + 1, node[2])
        elif texts[index].strip():
            raise unexpected(index + 1, f"{_EXPECTED}, with a new number", texts[index])
    for index in range(inside[-1] + 1, min(inside[-1] + 2, len(texts))):
        if found[index]:
            raise unexpected(index + 1, _EXPECTED, texts[index])
    return WrittenTree(paths_of(_branches(nodes, inside[0] + 1)), Rounding(significant=6), ("x", 1))


def _node(line: int, text: str) -> _Node:
    if text.startswith("class = "):
        return Outcome(line, Word(text.removeprefix("class = ")))
    if text.startswith("fit = "):
        raise error_at(line, "this is a regression tree. Expected a leaf such as 'class = yes'.")
    parts = _JUMP.split(text.removeprefix("if "))
    if len(parts) != 5 or not text.startswith("if "):
        raise unexpected(line, _EXPECTED, text)
    sides, children = parts[0:3:2], map(int, parts[1::2])
    cuts = [cut for cut in map(_CUT.fullmatch, sides) if cut]
    if len(cuts) == 2 and cuts[0][1] == cuts[1][1]:
        return list(zip((Test(line, cut[1], cut[2], (Word(cut[3]),), cut[0]) for cut in cuts), children))
    return list(zip((_categorical(line, side) for side in sides), children))


def _categorical(line: int, text: str) -> Test:
    if found := _SET.fullmatch(text):
        return Test(line, found[1], "in", tuple(map(Word, found[2].split(" "))), text, " ")
    name, _, value = text.partition("=")
    if not name or not value:
        raise unexpected(line, "a test such as 'x1<2.5', 'x1=a' or 'x1 in {a b}'", text)
    return Test(line, name, "in", (Word(value),), text)


def _branches(nodes: dict[int, tuple[int, _Node]], first_line: int) -> Iterator[Branch]:
    pending: list[tuple[int, int, int, tuple[Test, ...]]] = [(1, first_line, 0, ())]
    while pending:
        number, from_line, depth, tests = pending.pop()
        if number not in nodes:
            raise error_at(from_line, f"expected a node {number} that no other branch leads to, but there is none.")
        line, node = nodes.pop(number)
        if isinstance(node, Outcome):
            yield depth, tests, node
        else:
            yield depth, tests, None
            pending += [(child, line, depth + 1, (test,)) for test, child in reversed(node)]
    for number, (line, _) in nodes.items():
        raise error_at(line, f"expected a branch above that leads to node {number}, but there is none.")
