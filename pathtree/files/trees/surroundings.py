"""Find an indented tree among other text, and tell a misspelt line of it from a remark beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from .grammar import read_branch, read_label_alone, read_outcome, without_counts
from .written import Outcome, Test, unexpected

A_BRANCH = "a branch such as 'outlook = sunny' or 'outlook = sunny: yes'"
_BARS = r"[|│┃¦├└╰┣┗┬─━]|[+`\\]?--+(?![->])|(?<=\|)[-_]+(?![->])"
_BULLETS = r"[-*•+.](?=\s+\S)|\.\.+|-(?=[^\W\d])"
_INDENT = re.compile(rf"(?:\s|{_BARS}|{_BULLETS})*")
# Far down, the tree format stops indenting and gives the depth as a number.
_DEPTH = re.compile(r"\[(\d{1,9})\] ")
_ARROW = re.compile(r"(?:[-=]>|→|then)(?: ?\w+ ?=)?$")
# A branch that lost its operator, and has no label or a misspelt one: "outlook overcast: yse".
_VALUE_ALONE = re.compile(r"[^\w:]* (?!(?:id|name|no|number)\b)(?:[^\W\d][^\s:]*|[^:]+: ?\S+)")
_WORD = re.compile(r"\W*\w+")
_LEAST_LIKENESS = 0.75


@dataclass
class Line:
    """A line that is not blank. `text` is without the indent. A line of other text has no tests."""

    number: int
    last_number: int
    indent: int
    text: str
    tests: tuple[Test, ...] = ()
    outcome: Outcome | None = None


def lines_of(texts: Sequence[str]) -> list[Line]:
    """A label on a line of its own goes to its branch, and asides are dropped."""
    parts = [(number, *_without_indent(text)) for number, text in enumerate(texts, 1)]
    lines = [Line(number, number, indent, text) for number, indent, text in parts if text]
    next_indents = [line.indent for line in lines[1:]] + [-1]
    for line, next_indent in zip(lines, next_indents):
        line.tests, line.outcome = read_branch(line.number, line.text, next_indent > line.indent) or ((), None)
    # Only a line without a label, which has no branches below it, can be a label itself.
    loose = [
        (above, line, above.indent < line.indent > next_indent)
        for above, line, next_indent in zip(lines, lines[1:], next_indents[1:])
        if not line.outcome and next_indent <= line.indent and above.tests and not above.outcome
    ]
    targets = Counter(line.tests[0].column for _, line, is_only_child in loose if is_only_child and line.tests)
    if any(line.outcome for line in lines):
        targets.clear()
    for above, line, is_only_child in loose:
        label = read_label_alone(line.number, line.text)
        if label is None and is_only_child and ":" not in line.text:
            is_label = not line.tests or targets[line.tests[0].column] > 1
            label = read_outcome(line.number, line.text) if is_label else None
        if label is not None and above.text:
            above.outcome, above.last_number, line.text = label, line.number, ""
    return [
        line
        for index, line in enumerate(lines)
        if line.text and (line.tests or not _is_aside(line, lines[index + 1 : index + 2]))
    ]


@lru_cache(maxsize=4096)
def _without_indent(text: str) -> tuple[int, str]:
    start = _INDENT.match(text).end()  # type: ignore[union-attr]
    indent = len(text[:start].expandtabs(4))
    if "|" in text[:start] and (depth := _DEPTH.match(text, start)):
        start, indent = depth.end(), indent + int(depth[1])
    return indent, text[start:].rstrip()


def _is_aside(line: Line, following: Sequence[Line]) -> bool:
    """A comment, or a line that only names the column which is tested next."""
    if line.text.startswith(("# ", "// ", "% ")) and following:
        return True
    name = line.text.strip("[]()?: ").casefold()
    return any(other.tests and other.tests[0].column.casefold() == name for other in following)


def tree_among(lines: Sequence[Line]) -> list[Line]:
    """The longest run of branches that holds a label; nothing if there is none."""
    runs = [list(run) for is_branch, run in groupby(lines, lambda line: bool(line.tests)) if is_branch]
    runs = [run for run in runs if any(line.outcome for line in run)]
    if not runs:
        return []
    run, core = max(((run, _core(run)) for run in runs), key=lambda pair: len(pair[1]))
    words, place = _Words(core), {line.number: index for index, line in enumerate(lines)}
    for other in (other for other in runs if other is not run):
        earlier, later = (run, other) if run[0].number < other[0].number else (other, run)
        between = lines[place[earlier[-1].number] + 1]
        is_its_parent = earlier[-1].last_number + 2 == later[0].number and later[0].indent > between.indent
        if is_its_parent or any(map(words.are_in, other)):
            raise unexpected(between.number, f"{A_BRANCH}, since branches follow", between.text)
    # A branch at the edge that tests another column is kept, to be refused later, unless it is clearly a remark.
    first, last = place[core[0].number], place[core[-1].number]
    for index in range(first - 1, place[run[0].number] - 1, -1):
        first = index if words.fit(lines[index], _touch(lines[index], lines[first])) else first
    for index in range(last + 1, place[run[-1].number] + 1):
        last = index if words.fit(lines[index], _touch(lines[last], lines[index])) else last
    for line in lines[max(first - 1, 0) : first]:
        if words.fit(line, _touch(line, lines[first])) or lines[first].indent > words.margin:
            raise unexpected(line.number, A_BRANCH, line.text)
    for line in lines[last + 1 : last + 2]:
        is_adjacent, is_indented = _touch(lines[last], line), line.indent > words.margin
        if is_adjacent and is_indented or words.fit(line, is_adjacent or is_indented):
            raise unexpected(line.number, A_BRANCH, line.text)
    return list(lines[first : last + 1])


def _touch(above: Line, below: Line) -> bool:
    return above.last_number + 1 == below.number


def _core(run: Sequence[Line]) -> Sequence[Line]:
    """The run without remarks at its ends, such as "gain = 0.247", that only look like branches."""
    margin = min(line.indent for line in run)
    is_flat = all(line.indent == margin for line in run)
    is_sure = [
        line.indent > margin or next_line.indent > margin or is_flat and len(line.tests) > 1 and bool(line.outcome)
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
        self.margin = min(line.indent for line in tree)
        self._begins_with_if = tree[0].text.lower().startswith("if ")

    def are_in(self, line: Line) -> bool:
        """Whether a branch elsewhere tests one of the columns, or is an indented leaf with one of the labels."""
        return line.tests[0].column.casefold() in self.names or line.indent > self.margin and self._has_label(line)

    def _has_label(self, line: Line) -> bool:
        return line.outcome is not None and str(line.outcome.label).casefold() in self.labels

    def fit(self, line: Line, is_adjacent: bool) -> bool:
        """Whether a line beside the tree was meant as a part of it. Beyond a blank line it takes more."""
        text = without_counts(line.text)[0].casefold().removeprefix("if ").rstrip(".")
        heads = (text.removesuffix(label) for label in self.labels if text.endswith(label))
        before_label = next((head.rstrip() for head in heads if not head[-1:].isalnum()), None)
        if before_label is not None and (_ARROW.search(before_label) or text.startswith(("else", "otherwise"))):
            return True
        if line.tests and (is_adjacent or line.outcome) and self.are_in(line):
            return True
        if is_adjacent and (self._has_label(line) or self._begins_with_if and line.text.lower().startswith("if ")):
            return True
        if before_label is None:
            rest = self._after_name(text) if is_adjacent else None
            return rest is not None and (bool(line.tests) or "->" in rest or _VALUE_ALONE.fullmatch(rest) is not None)
        # "Student: 1" is a heading, even where a column is named student and 1 is a class.
        if (rest := self._after_name(before_label)) is not None:
            return bool(rest.strip(": #")) or not text[-1].isdigit()
        return is_adjacent and before_label.endswith(":") and not text[-1].isdigit()

    def _after_name(self, text: str) -> str | None:
        """What follows the name of a column, if the text begins with one, spelt nearly right."""
        words = _WORD.findall(text[:200])
        for name in self.names:
            opening = "".join(words[: len(_WORD.findall(name))])
            if _are_near(opening, name):
                return text[len(opening) :]
        return None


@lru_cache(maxsize=4096)
def _are_near(first: str, second: str) -> bool:
    if first[:1] != second[:1] and first[-1:] != second[-1:]:
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, first, second).ratio() >= _LEAST_LIKENESS
