"""Find an indented tree among other text, and tell a misspelt line of it from a remark beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from .grammar import read_branch, read_label_alone, read_outcome, without_counts
from .written import Outcome, Test, error_at, quotation, unexpected

A_BRANCH = "a branch such as 'outlook = sunny' or 'outlook = sunny: yes'"
_INDENT = re.compile(r"(?:\s|[|│┃¦├└╰┣┗┬─━]|[+`\\]?--+(?![->])|(?<=\|)[-_]+(?![->])|[-*•+](?=\s+\S))*")
# Far down, the tree format stops indenting and gives the depth as a number.
_DEPTH = re.compile(r"\[(\d{1,9})\] ")
_ARROW = re.compile(r"(?:[-=]>|→|then)\s*$")
_LEAST_LIKENESS = 0.75


@dataclass
class Line:
    """A line that is not blank. `text` is without the indent. A line of other text has no tests."""

    number: int
    indent: int
    text: str
    tests: tuple[Test, ...] = ()
    outcome: Outcome | None = None
    last_number: int = 0


def lines_of(texts: Sequence[str]) -> list[Line]:
    """A label on a line of its own goes to its branch, and a line that only names the next test is dropped."""
    lines = []
    for number, text in enumerate(texts, 1):
        start = _INDENT.match(text).end()  # type: ignore[union-attr]
        indent = len(text[:start].expandtabs(4))
        if "|" in text[:start] and (depth := _DEPTH.match(text, start)):
            start, indent = depth.end(), indent + int(depth[1])
        if text[start:].strip():
            lines.append(Line(number, indent, text[start:].rstrip(), last_number=number))
    indents = [line.indent for line in lines[1:]] + [-1]
    for line, next_indent in zip(lines, indents):
        line.tests, line.outcome = read_branch(line.number, line.text, next_indent > line.indent) or ((), None)
    could_be_label = [
        above is not None and bool(above.tests) and not above.outcome and not line.outcome
        for above, line in zip([None, *lines], lines)
    ]
    is_only_child = [
        fits and lines[index - 1].indent < line.indent > indents[index]
        for index, (fits, line) in enumerate(zip(could_be_label, lines))
    ]
    targets = Counter(line.tests[0].column for line, only in zip(lines, is_only_child) if only and line.tests)
    has_labels_in_line = any(line.outcome for line in lines)
    kept: list[Line] = []
    for index, line in enumerate(lines):
        label = read_label_alone(line.number, line.text) if could_be_label[index] else None
        if label is None and is_only_child[index]:
            is_label = targets[line.tests[0].column] > 1 and not has_labels_in_line if line.tests else True
            label = read_outcome(line.number, line.text) if is_label and ":" not in line.text else None
        if label is not None and kept[-1] is lines[index - 1]:
            kept[-1].outcome, kept[-1].last_number = label, line.number
        elif line.tests or not _names_the_test(line, lines[index + 1 : index + 2]):
            kept.append(line)
    return kept


def _names_the_test(line: Line, following: Sequence[Line]) -> bool:
    name = line.text.strip("[]()?: ").casefold()
    return any(other.tests and other.tests[0].column.casefold() == name for other in following)


def tree_among(lines: Sequence[Line]) -> list[Line]:
    """The longest run of branches that holds a label; nothing if there is none."""
    runs = [list(run) for is_branch, run in groupby(lines, lambda line: bool(line.tests)) if is_branch]
    runs = [run for run in runs if any(line.outcome for line in run)]
    if not runs:
        return []
    run = max(runs, key=_size)
    core = _core(run)
    words = _Words(core)
    place = {line.number: index for index, line in enumerate(lines)}
    first, last = place[core[0].number], place[core[-1].number]
    # A branch at the edge that tests another column is kept, to be refused later, unless it is clearly a remark.
    for index in range(first - 1, place[run[0].number] - 1, -1):
        first = index if words.fit(lines[index], lines[index].last_number + 1 == lines[first].number) else first
    for index in range(last + 1, place[run[-1].number] + 1):
        last = index if words.fit(lines[index], lines[last].last_number + 1 == lines[index].number) else last
    for other in runs:
        if other is not run and any(line.outcome and words.has_column_of(line) for line in other):
            between = lines[place[min(run[-1].number, other[-1].number)] + 1]
            raise error_at(
                between.number, f"expected {A_BRANCH}, since branches follow, but found {quotation(between.text)}."
            )
    tree = list(lines[first : last + 1])
    for line in lines[max(first - 1, 0) : first]:
        is_adjacent = line.last_number + 1 == tree[0].number
        if words.fit(line, is_adjacent) or tree[0].indent > min(branch.indent for branch in tree):
            raise unexpected(line.number, A_BRANCH, line.text)
    for line in lines[last + 1 : last + 2]:
        is_adjacent = tree[-1].last_number + 1 == line.number
        if words.fit(line, is_adjacent) or is_adjacent and line.indent > min(branch.indent for branch in tree):
            raise unexpected(line.number, A_BRANCH, line.text)
    return tree


def _size(run: Sequence[Line]) -> int:
    return len(_core(run))


def _core(run: Sequence[Line]) -> Sequence[Line]:
    """The run without remarks at its ends, such as "gain = 0.247", that only look like branches."""
    margin = min(line.indent for line in run)
    is_sure = [
        line.indent > margin or len(line.tests) > 1 and bool(line.outcome) or next_line.indent > margin
        for line, next_line in zip(run, [*run[1:], run[-1]])
    ]
    votes: Counter[str] = Counter()
    for line, sure in zip(run, is_sure):
        if line.indent == margin and (sure or line.outcome):
            votes[line.tests[0].column.casefold()] += len(run) if sure else 1
    root = votes.most_common(1)[0][0] if votes else None
    inside = [
        index
        for index, line in enumerate(run)
        if is_sure[index] or line.outcome and line.tests[0].column.casefold() == root
    ]
    return run[inside[0] : inside[-1] + 1]


class _Words:
    """The column names and labels of a tree."""

    def __init__(self, tree: Sequence[Line]) -> None:
        self.names = {test.column.casefold() for line in tree for test in line.tests}
        self.labels = {str(line.outcome.label).casefold() for line in tree if line.outcome}

    def has_column_of(self, line: Line) -> bool:
        return line.tests[0].column.casefold() in self.names

    def fit(self, line: Line, is_adjacent: bool) -> bool:
        """Whether a line beside the tree was meant as a part of it. Beyond a blank line it takes more."""
        from difflib import SequenceMatcher

        text = without_counts(line.text)[0].casefold().removeprefix("if ").rstrip(".")
        before_label = next(
            (rest for label in self.labels if (rest := text.removesuffix(label)) != text and not rest[-1:].isalnum()),
            None,
        )
        name = next(
            (name for name in self.names if SequenceMatcher(None, name, text[: len(name)]).ratio() >= _LEAST_LIKENESS),
            None,
        )
        if name is not None and len(name) < 4 and text[len(name) : len(name) + 1].isalpha():
            name = None  # a short name begins too many words
        if before_label is not None and (name is not None or _ARROW.search(before_label)):
            return True
        if not is_adjacent:
            return bool(line.tests) and self.has_column_of(line) and line.outcome is not None
        if before_label is not None and before_label.rstrip().endswith(":") and not text[-1:].isdigit():
            return True
        return name is not None and (bool(line.tests) or ":" in text or ">" in text or len(text.split()) <= 3)
