"""What scikit-learn's export_text prints."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...teach.check.answer import Rounding
from .written import Branch, Counts, Outcome, Test, Word, WrittenTree, error_at, paths_of, unexpected

_LINE = re.compile(r"([| ]*\|-+) (.*)")
_TEST = re.compile(r"(.+) (<=|> ) (-?\d+(?:\.(\d+))?|inf)")
_LEAF = re.compile(r"(?:weights: \[(\d{1,18}(?:\.\d+)?(?:, \d{1,18}(?:\.\d+)?)*)\] )?class: (.+)")
_EXPECTED = "a line of export_text, such as '|--- size <= 2.50' or '|--- class: yes'"


def read_export_text(texts: Sequence[str]) -> WrittenTree:
    marked = [index for index, text in enumerate(texts) if text.lstrip().startswith("|")]
    lines = []
    for index in range(marked[0], marked[-1] + 1):
        if found := _LINE.fullmatch(texts[index].strip()):
            lines.append((index + 1, found[1].count("|") - 1, found[2]))
        elif texts[index].strip():
            raise unexpected(index + 1, _EXPECTED, texts[index])
    paths = paths_of(_branches(lines))
    decimals = max((len(found[4] or "") for *_, text in lines if (found := _TEST.fullmatch(text))), default=0)
    return WrittenTree(paths, Rounding(decimals=decimals), ("feature_", 0))


def _branches(lines: Sequence[tuple[int, int, str]]) -> Iterator[Branch]:
    deepest, must_descend = 0, True
    for number, depth, text in lines:
        if text.startswith("truncated branch"):
            raise error_at(number, "export_text left this branch out. Print the tree again with a larger max_depth.")
        if text.startswith("value: ["):
            raise error_at(number, "this is a regression tree. Expected a leaf such as 'class: yes'.")
        leaf, test = _LEAF.fullmatch(text), _TEST.fullmatch(text)
        if not (depth == deepest if must_descend else depth < deepest and test):
            raise unexpected(number, "a line one level below the last test, or another branch of a test above", text)
        if test and not leaf:
            yield depth, (Test(number, test[1], test[2].strip(), (Word(test[3]),), text),), None
            deepest, must_descend = depth + 1, True
        elif leaf:
            yield depth, (), Outcome(number, Word(leaf[2]), _counts(leaf[1]))
            must_descend = False
        else:
            raise unexpected(number, _EXPECTED, text)
    if must_descend:
        raise unexpected(lines[-1][0], "a leaf or more tests below this line", lines[-1][2])


def _counts(weights: str | None) -> Counts | None:
    if weights is None:
        return None
    parts = tuple(map(float, weights.split(", ")))
    return Counts(sum(parts), sum(parts) - max(parts), parts)
