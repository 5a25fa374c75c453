"""What R prints for an rpart tree. Node k has the children 2k and 2k + 1."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...teach.check.answer import Rounding
from .written import Branch, Counts, Outcome, Test, Word, WrittenTree, error_at, paths_of, unexpected

_NUMBER = r"\d{1,18}(?:\.\d+)?(?:e[-+]?\d{1,3})?"
# knitr puts "##" before what R prints.
_NODE = re.compile(r"[#> ]*(\d{1,12})\) (.*)")
_SHARES = re.compile(rf"\(( *{_NUMBER}(?: +{_NUMBER})*)\)(?: +\*)?$")
_ROWS_AND_LOSS = re.compile(rf"(?<=\S)(?=( +({_NUMBER}) +({_NUMBER}) +)\S)")
_CUT = re.compile(rf"(.+)(< |>=) *(-?(?:{_NUMBER}|Inf))")
_EXPECTED = "a node of rpart, such as '2) size< 2.5 50 0 yes (1.0 0.0) *'"
# With five classes or more, the shares have two digits.
_SHARE_ERROR = 0.011


class _Node(NamedTuple):
    line: int
    split: str
    outcome: Outcome
    is_leaf: bool


def read_rpart(texts: Sequence[str]) -> WrittenTree:
    numbered = [index for index, text in enumerate(texts) if _NODE.match(text)]
    first = next(index for index in numbered if "1) root " in texts[index])
    last = max(index for index in numbered if index == first or texts[index].rstrip().endswith((")", "*")))
    nodes: dict[int, _Node] = {}
    for line, text in enumerate(texts[first : last + 1], first + 1):
        found = _NODE.match(text)
        if found and int(found[1]) not in nodes and (line == first + 1 or int(found[1]) // 2 in nodes):
            nodes[int(found[1])] = _node(line, found[2].strip())
        elif text.strip("#> "):
            raise unexpected(line, f"{_EXPECTED}, numbered as a new child of one above", text)
    return WrittenTree(paths_of(_branches(nodes)), Rounding(significant=7))


def _node(line: int, text: str) -> _Node:
    """The split and the label may both hold numbers, so the counts are the pair that agrees with the shares."""
    shares = _SHARES.search(text)
    pairs = list(_ROWS_AND_LOSS.finditer(text, 0, shares.start()))[::-1] if shares else []
    if shares is None or not pairs:
        raise unexpected(line, f'{_EXPECTED}, grown with method = "class"', text)
    parts = tuple(map(float, shares[1].split()))

    def agrees(pair: re.Match[str]) -> bool:
        return abs(float(pair[3]) - float(pair[2]) * (1 - max(parts))) <= _SHARE_ERROR * float(pair[2])

    pair = next(filter(agrees, pairs), pairs[0])
    rows = float(pair[2])
    # With weights or priors the loss is not a count of rows, so the shares say what part is wrong.
    counts = Counts(rows, float(pair[3]) if agrees(pair) else rows * max(0, 1 - max(parts)), parts)
    label = Word(text[pair.end(1) : shares.start()].strip())
    return _Node(line, text[: pair.start()], Outcome(line, label, counts), text.endswith("*"))


def _branches(nodes: dict[int, _Node]) -> Iterator[Branch]:
    pending: list[tuple[int, tuple[Test, ...]]] = [(1, ())]
    while pending:
        number, tests = pending.pop()
        node, children = nodes[number], [child for child in (2 * number, 2 * number + 1) if child in nodes]
        if len(children) != (0 if node.is_leaf else 2):
            expected = "no nodes" if node.is_leaf else f"nodes {2 * number} and {2 * number + 1}"
            raise error_at(node.line, f"expected {expected} below node {number}, since '*' marks the leaves.")
        yield number.bit_length() - 1, tests, node.outcome if node.is_leaf else None
        if children:
            left, right = _tests(*(nodes[child] for child in children))
            pending += [(children[1], (right,)), (children[0], (left,))]


def _tests(left: _Node, right: _Node) -> list[Test]:
    """Names and categories may hold "<" and "=", so a split is read from its two sides together."""
    cuts = [cut for node in (left, right) if (cut := _CUT.fullmatch(node.split))]
    if len(cuts) == 2 and cuts[0].group(1, 3) == cuts[1].group(1, 3):
        return [
            Test(node.line, cut[1], cut[2].strip(), (Word(cut[3]),), node.split)
            for node, cut in zip((left, right), cuts)
        ]
    equals = re.search(r"(?<=[^<>!])=", os.path.commonprefix([left.split, right.split]))
    if equals is None:
        raise unexpected(right.line, f"the other side of the split on line {left.line}", right.split)
    name = left.split[: equals.start()]
    return [
        Test(node.line, name, "in", tuple(map(Word, node.split[equals.end() :].split(","))), node.split, ",")
        for node in (left, right)
    ]
