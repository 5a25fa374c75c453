"""Indented text and one rule a line. A rule is a branch at the margin that has several conditions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...errors import InputError
from . import weka
from .grammar import has_operator, read_label_alone, word
from .surroundings import A_BRANCH, Line, lines_of, tree_among
from .written import (
    COMPARISONS,
    Branch,
    Outcome,
    Word,
    WrittenTree,
    error_at,
    leaf_tree,
    paths_of,
    quotation,
    unexpected,
)

_NO_FORM = (
    "This is not a pathtree model, nor a tree as indented text, one rule a line or nested dictionaries, "
    "nor one that Weka, scikit-learn, rpart or fitctree printed."
)
_PATH_TABLE = (
    "This is the table of paths that pathtree prints, whose merged bounds do not give the tree. "
    "Use the .json model, or pathtree show MODEL --format tree."
)


def read_indented(texts: Sequence[str]) -> WrittenTree:
    everything = lines_of(texts)
    lines = tree_among(everything)
    if not lines:
        return _without_tests(everything)
    if weka.printed(lines, texts):
        return WrittenTree(paths_of(_branches(weka.reread(lines))), weka.ROUNDING)
    is_typed = not any(line.outcome and line.outcome.counts for line in lines)
    _refuse_run_on_values(lines, is_typed)
    are_rules = any(len(line.tests) > 1 for line in lines) or _repeats_a_rule(lines)
    if are_rules and all(line.outcome for line in lines):
        paths = paths_of((0, line.tests, line.outcome) for line in lines)
    else:
        paths = paths_of(_branches(lines))
    return WrittenTree(paths, are_rules=are_rules, is_typed=is_typed)


def _repeats_a_rule(lines: Sequence[Line]) -> bool:
    return all(line.outcome and line.text.lower().startswith("if ") for line in lines)


def _branches(lines: Sequence[Line]) -> Iterator[Branch]:
    indents = [lines[0].indent]
    for line, following in zip(lines, [*lines[1:], None]):
        if line.indent > indents[-1]:
            indents.append(line.indent)
        while indents and line.indent < indents[-1]:
            indents.pop()
        if not indents or line.indent != indents[-1]:
            raise unexpected(line.number, "an indent that lines up with a branch above", line.text)
        if following is not None and following.indent > line.indent:
            if line.outcome:
                complaint = f"{quotation(following.text)} is indented under line {line.number}, which ends in a label."
                raise error_at(following.number, f"{complaint} Expected it to line up with a branch above.")
        elif not line.outcome:
            raise unexpected(
                line.number, "': LABEL' or '-> LABEL' after the test, or branches indented below it", line.text
            )
        yield len(indents) - 1, line.tests, line.outcome


def _refuse_run_on_values(lines: Sequence[Line], is_typed: bool) -> None:
    """A slip between two conditions would otherwise pass for one long value."""
    tests = [test for line in lines for test in line.tests]
    names = {test.column.casefold() for test in tests}
    for test in tests:
        value = test.values[0]
        if not isinstance(value, Word):
            continue
        if test.operator in COMPARISONS and test.column.lstrip("+-.")[:1].isdigit() and has_operator(value):
            raise error_at(
                test.line,
                f"{quotation(test.text)} merges two bounds, so the rules do not form a tree in this order. "
                "Expected each test by itself, from the root down, as in the tree format.",
            )
        folded = value.casefold()
        for name in names if " " in value else ():
            run_on = r"\sand {0}\b|\sor {0}\b|\s{0} ?[=<>]" if is_typed else r"\sand {0}\b"
            if name in folded and re.search(run_on.format(re.escape(name)), folded):
                raise unexpected(test.line, "conditions such as 'outlook = sunny', joined by 'and'", test.text)


def _without_tests(lines: Sequence[Line]) -> WrittenTree:
    """A tree that is one leaf, or an error."""
    if not lines:
        raise InputError("There is no tree here: it is empty.")
    if [line.text for line in lines] == ["no paths"]:
        return WrittenTree(())
    leaves = [(line, outcome) for line in lines if (outcome := read_label_alone(line.number, line.text))]
    if len(leaves) == 1 and (len(lines) == 1 or not leaves[0][0].indent and leaves[0][1].target is None):
        return leaf_tree(leaves[0][1])
    if len(leaves) == 1 and leaves[0][0].text.startswith("if always"):
        return leaf_tree(leaves[0][1])
    if len(lines) == 1 and not isinstance(label := word(lines[0].text), Word):
        return leaf_tree(Outcome(lines[0].number, label))
    if any(line.text.split()[:2] == ["path", "conditions"] for line in lines[:3]):
        raise InputError(_PATH_TABLE)
    parents = (line for line, following in zip(lines, lines[1:]) if following.indent > line.indent)
    line = next((line for line in lines if line.tests), None) or next(parents, lines[0])
    raise InputError(f"{unexpected(line.number, A_BRANCH, line.text)} {_NO_FORM}")
