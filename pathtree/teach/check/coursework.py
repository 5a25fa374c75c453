"""What the coursework explains of a wrong tree: an original program gives it, or fv cannot hold the right one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from .answer import Answer, AnswerNode, answer_node_of
from .places import Place
from .report import Report
from .rounded import best_within
from .rules import Rules
from .walk import Walk

if TYPE_CHECKING:
    from ...matlab.reproduction import Reproduction
    from ...matlab.tables import NestedResult, PathsResult

PROGRAMS = ("construct_tree", "tree_fit")
# The audit also reports these, but they do not make a tree wrong.
_HARMLESS = ("padding", "rounding")


def with_coursework_remarks(report: Report, answer: Answer, root: Place, readings: Sequence[Rules]) -> Report:
    if answer.program == "construct_tree":
        report = _with_remark_on_fv(report, answer, root, readings)
    original = _original_that_gives(answer, root)
    # Where no quirk changed it, an original's tree is simply that of id3 by gain ratio.
    if original and (quirks := root.once(("quirks", original), lambda: _quirks(original))):
        return replace(report, causes=(*report.causes, "coursework"), program=original.program, quirks=quirks)
    return report


def _original_that_gives(answer: Answer, root: Place) -> Reproduction | None:
    tests = [test for node in answer.root.nodes() for test in node.branches]
    if any(test.operator not in ("=", "<=", ">") for test in tests):
        return None
    if answer.result is None:
        listed = {test.column for test in tests if test.operator == "="}
        columns = enumerate(root.data.columns, 1)
        numerical = tuple(j for j, column in columns if not column.is_categorical and column.name not in listed)
    else:
        numerical = _numerical_cols(answer.result)
    for program in sorted(PROGRAMS, key=lambda program: program != answer.program):
        run = root.once(("original", program, numerical), lambda: _run(root, program, numerical))  # noqa: B023
        if run and (run[0].result == answer.result or _are_alike(answer.root, run[1])):
            return run[0]
    return None


def _numerical_cols(result: PathsResult | NestedResult) -> tuple[int, ...]:
    from ...matlab.inputs import NUMERICAL
    from ...matlab.tables import PathsResult

    if isinstance(result, PathsResult):
        return result.numerical_cols
    return tuple(j for j, kind in enumerate(result.X_type, 1) if kind == NUMERICAL)


def _run(root: Place, program: str, numerical: tuple[int, ...]) -> tuple[Reproduction, AnswerNode] | None:
    from ...matlab.reproduction import reproduce

    try:
        run = reproduce(replace(root.data, named=True), program, numerical)
        return run, answer_node_of(run.table)
    except InputError:  # the program stops on this data, or cannot take it
        return None


def _are_alike(first: AnswerNode, second: AnswerNode) -> bool:
    pending = [(first, second)]
    while pending:
        first, second = pending.pop()
        branches = {test: below for test, below in first.branches.items() if not below.is_empty}
        if first.label != second.label or branches.keys() != second.branches.keys():
            return False
        pending += [(below, second.branches[test]) for test, below in branches.items()]
    return True


def _quirks(run: Reproduction) -> tuple[str, ...]:
    from ...matlab.audit import audit
    from ...matlab.nodes import Nodes

    return tuple(dict.fromkeys(finding.quirk for finding in audit(Nodes(run)) if finding.quirk not in _HARMLESS))


def _with_remark_on_fv(report: Report, answer: Answer, root: Place, readings: Sequence[Rules]) -> Report:
    """Judge the tree again with every node free to have its own threshold."""
    for rules in readings:
        visits = list(Walk(rules, best_within(None, rules.algorithm)).visits(answer.root, root))
        if not any(visit.fault for visit in visits) or all(found.kind == "threshold" for found in report.findings):
            break
    else:
        return report
    lowest: dict[int, Any] = {}
    highest: dict[int, Any] = {}
    for visit in visits:
        division = visit.division
        if division and len(division.children) == 2 and not root.data.columns[division.column].is_categorical:
            sides = sorted((child.node.values(division.column) for child in division.children.values()), key=min)
            lowest[division.column] = max(lowest.get(division.column, -math.inf), sides[0].max())
            highest[division.column] = min(highest.get(division.column, math.inf), sides[1].min())
    torn = [root.data.names[column] for column in lowest if lowest[column] >= highest[column]]
    remark = " Only thresholds are at fault, and fv keeps one threshold for each column, " + (
        f"so this form cannot hold the right tree, which cuts {' and '.join(torn)} in more than one place."
        if torn
        else "so another node's may have replaced this one's."
    )
    findings = [
        replace(found, message=found.message + remark) if found.kind == "threshold" or not index else found
        for index, found in enumerate(report.findings)
    ]
    return replace(report, findings=tuple(findings))
