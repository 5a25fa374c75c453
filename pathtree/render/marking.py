"""Reports on trees: as feedback for one student, and as a class's overview, gradebook or JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import InputError
from ..learn.algorithms import ALGORITHMS
from ..phrases import amount, counted, printable, share_text
from ..teach.check.remarks import place_text
from ..teach.check.report import Report, Submission
from .document import Block, Heading, Lines, Paragraph, as_html, as_markdown, as_text
from .grid import Grid

_WRITERS = {"text": as_text, "markdown": as_markdown, "html": as_html}
_CRITERIA = {"gain": "information gain", "gain_ratio": "gain ratio", "gini": "Gini impurity"}
_MISTAKES = {
    **{criterion: f"splits were chosen by {name}" for criterion, name in _CRITERIA.items()},
    "unweighted": "the branches' impurities were averaged without their sizes",
    "lowest": "the lowest score won, instead of the highest",
    "whole-data": "the columns were ranked once, on all the rows, instead of at each node",
    "column-order": "the first column that divides the rows was taken, whatever its score",
    "coursework": "the tree is the one that an original coursework program gives",
}
_KINDS = {
    "split": "a wrong split",
    "threshold": "a worse cut",
    "label": "a wrong label",
    "stops-early": "an early stop",
    "splits-pure": "a needless test",
    "missing-branch": "a missing branch",
}
# Feedback lists this many findings; JSON has them all.
_MOST_FINDINGS = 50
_COMMONEST = 5


def report_text(report: Report, format: str = "text", arithmetic: bool = False) -> str:
    if format not in _WRITERS:
        raise InputError(f"There is no format {format!r}. Choose from: {', '.join(_WRITERS)}.")
    return _WRITERS[format](_feedback(report, arithmetic))


def text_of(report: Report) -> str:
    return report_text(report).removesuffix("\n")


def html_of(report: Report) -> str:
    # The classes stop Jupyter from reading dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{report_text(report, "html")}</div>'


def submissions_text(submissions: Sequence[Submission], format: str, arithmetic: bool = False) -> str:
    """As text, a class gets a line each, unless the arithmetic is wanted."""
    if format == "json":
        from .json_values import json_text

        return json_text([_json_object(submission) for submission in submissions])
    if format == "csv":
        from .spreadsheet import csv_text

        return csv_text([_GRADEBOOK_HEADER, *map(_gradebook_row, submissions)])
    blocks: list[Block] = []
    if format == "text" and len(submissions) == 1:
        blocks += _submission_blocks(submissions[0], arithmetic, f"{submissions[0].file}: ")
    elif format == "text" and not arithmetic:
        blocks.append(Lines([f"{submission.file}: {_summary(submission)}" for submission in submissions]))
    else:
        for submission in submissions:
            blocks += [Heading(2, submission.file), *_submission_blocks(submission, arithmetic)]
    if len(submissions) > 1:
        blocks += [] if format == "text" and not arithmetic else [Heading(2, "The class")]
        blocks += _overview(submissions)
    return _WRITERS[format](blocks)


def _submission_blocks(submission: Submission, arithmetic: bool, name: str = "") -> Iterator[Block]:
    if submission.report is None:
        yield Paragraph(f"{name}{'error' if name else 'This could not be marked'}: {submission.error}", strong=True)
    else:
        yield from _feedback(submission.report, arithmetic, name)


def _feedback(report: Report, arithmetic: bool, name: str = "") -> Iterator[Block]:
    verdict = f"{_verdict(report)}, by {_rules(report)}{_size(report)}."
    yield Paragraph(name + verdict if name else verdict[0].upper() + verdict[1:], strong=True)
    shown = report.findings[:_MOST_FINDINGS]
    if arithmetic:
        from .marking_arithmetic import arithmetic_blocks

        for finding in shown:
            yield Paragraph(finding.message, strong=True)
            yield from arithmetic_blocks(finding.arithmetic) if finding.arithmetic else ()
    elif shown:
        yield Lines([finding.message for finding in shown])
    if len(report.findings) > len(shown):
        yield Paragraph(f"And {counted(len(report.findings) - len(shown), 'more finding')}.", strong=True)
    if report.causes:
        opening = "Likely cause" if len(report.causes) == 1 else "Likely causes, each of which explains every node"
        yield Paragraph(f"{opening}: {'; or '.join(_cause(report, cause) for cause in report.causes)}.", strong=True)
    elif report.findings and report.algorithm.name == "cart" and {f.kind for f in report.findings} == {"stops-early"}:
        yield Paragraph("The tree only stops early. If it was meant to be pruned, judge it as pruned.", strong=True)


def _verdict(report: Report) -> str:
    if report.nodes == 1:
        return f"{'right' if report.right else 'wrong'} at its one node"
    which = "right at all" if report.right else f"wrong at {len(report.findings):,} of"
    return f"{which} {report.nodes:,} nodes"


def _rules(report: Report) -> str:
    algorithm = report.algorithm
    usual = ALGORITHMS[algorithm.name]
    remarks = {
        "cuts by gain": algorithm.name == "id3" and algorithm.cut_criterion != algorithm.criterion,
        f"numeric columns used {'again' if algorithm.reuse_numeric else 'once'}": (
            algorithm.reuse_numeric != usual.reuse_numeric
        ),
        f"at least {amount(algorithm.min_leaf)} rows in a branch": algorithm.min_leaf != usual.min_leaf,
        f"depth at most {algorithm.max_depth}": algorithm.max_depth is not None,
        "pruned": report.pruned,
    }
    listed = ", ".join(remark for remark, applies in remarks.items() if applies)
    return f"{algorithm.title} with {_CRITERIA[algorithm.criterion]}" + (f" ({listed})" if listed else "")


def _size(report: Report) -> str:
    """Where any leaf is allowed, a lone leaf is right, so the verdict alone says too little."""
    return (
        f"; {counted(report.paths, 'path')}, training accuracy {share_text(report.accuracy)}" if report.pruned else ""
    )


def _cause(report: Report, cause: str) -> str:
    if cause != "coursework":
        return f"{_MISTAKES[cause]} ({cause})"
    quirks = f"quirk{'s' * (len(report.quirks) > 1)} {', '.join(report.quirks)}"
    return f"the tree is the one that the original {report.program}.m gives, through the {quirks} ({cause})"


def _summary(submission: Submission) -> str:
    report = submission.report
    if report is None:
        return f"error: {submission.error}"
    if report.right:
        return f"right{_size(report)}"
    first = report.findings[0]
    line = f"{_verdict(report)}{_size(report)}; first {_KINDS[first.kind]} at {place_text(first.conditions)}"
    quirks = f" ({', '.join(report.quirks)})" if report.quirks else ""
    return f"{line}; likely cause: {' or '.join(report.causes)}{quirks}" if report.causes else line


def _overview(submissions: Sequence[Submission]) -> Iterator[Block]:
    verdicts = Counter(submission.verdict for submission in submissions)
    errors = f", {counted(verdicts['error'], 'error')}" if verdicts["error"] else ""
    total = counted(len(submissions), "tree")
    yield Paragraph(f"{total}: {verdicts['right']:,} right, {verdicts['wrong']:,} wrong{errors}.", strong=True)
    mistakes: Counter[str] = Counter()
    for report in (submission.report for submission in submissions if submission.report):
        mistakes.update(f"{_MISTAKES[cause]} ({cause})" for cause in report.causes)
        mistakes.update(f"{_KINDS[first.kind]} at {place_text(first.conditions)}" for first in report.findings[:1])
    if mistakes:
        rows = [[f"{count:,}", mistake] for mistake, count in mistakes.most_common(_COMMONEST)]
        yield Grid(["trees", "commonest mistakes"], rows, "rl")


_GRADEBOOK_HEADER = ["file", "verdict", "nodes", "wrong_nodes", "causes", "paths", "accuracy", "message"]


def _gradebook_row(submission: Submission) -> list[str]:
    report = submission.report
    if report is None:
        return [submission.file, "error", "", "", "", "", "", printable(submission.error)]
    counts = [str(report.nodes), str(len(report.findings))]
    size = [str(report.paths), share_text(report.accuracy)]
    message = printable(report.findings[0].message) if report.findings else ""
    return [submission.file, submission.verdict, *counts, " ".join(report.causes), *size, message]


def _json_object(submission: Submission) -> dict[str, Any]:
    report, opening = submission.report, {"file": submission.file, "verdict": submission.verdict}
    if report is None:
        return {**opening, "message": submission.error}
    return {
        **opening,
        "nodes": report.nodes,
        "wrong_nodes": len(report.findings),
        **({"paths": report.paths, "accuracy": report.accuracy} if report.pruned else {}),
        "causes": report.causes,
        **({"quirks": report.quirks} if report.program else {}),
        "findings": [
            {"conditions": list(map(str, finding.conditions)), "kind": finding.kind, "message": finding.message}
            for finding in report.findings
        ],
    }
