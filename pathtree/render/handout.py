"""The blocks of an explanation: every node's arithmetic, the pruning, the audit and the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..data.columns import Column, value_text
from ..learn.measures import entropy_of
from ..matlab.audit import Finding
from ..phrases import amount, bits, counted
from ..teach.trace import Candidate, Cut, Pruning, Step, Trace, entropy_formula
from .coursework import audit_summary
from .document import Block, Heading, Lines, Paragraph
from .grid import Grid
from .paths import path_grid

_MOST_PATHS = 150
_MOST_CLASS_COLUMNS = 8


def handout(trace: Trace, steps: Sequence[Step], left_out: int) -> Iterator[Block]:
    yield Heading(1, trace.title)
    yield from introduction(trace)
    by_node = findings_by_node(trace)
    for step in steps:
        yield from step_blocks(trace, step, by_node.get(step.node, []))
    if left_out:
        yield Paragraph(left_out_text(left_out), strong=True)
    if pruning := trace.pruning(step.node for step in steps):
        yield from pruning_blocks(pruning)
    yield from result_blocks(trace)
    if trace.table is not None:
        yield path_grid(trace.table, _MOST_PATHS)
        if len(trace.table) > _MOST_PATHS:
            yield Paragraph(f"The table has {counted(len(trace.table) - _MOST_PATHS, 'more path')}.")


def introduction(trace: Trace) -> Iterator[Block]:
    yield Paragraph(f"Data: {trace.data.summary()}. Entropies are in bits.")
    if trace.notes:
        yield Lines(trace.notes)


def left_out_text(left_out: int) -> str:
    return f"Not shown: {counted(left_out, 'deeper node')}. Choose a depth, or a node to start from, to see them."


def findings_by_node(trace: Trace) -> dict[int, list[Finding]]:
    return {node: list(found) for node, found in groupby(trace.findings or (), lambda finding: finding.node)}


def step_blocks(trace: Trace, step: Step, findings: Sequence[Finding]) -> Iterator[Block]:
    yield Heading(2, f"Node {step.node}: {' and '.join(map(str, step.conditions)) or 'all rows'}")
    total, more = sum(step.weights), ", ..." if step.row_count > len(step.rows) else ""
    weighing = "" if amount(total) == str(step.row_count) else f", weighing {amount(total)}"
    lines = [f"{counted(step.row_count, 'row')}{weighing}: {', '.join(map(str, step.rows))}{more}".removesuffix(": ")]
    if step.rows:
        lines.append(f"classes: {_class_counts(trace, step.weights)}")
        lines.append(f"entropy = {entropy_formula(step.weights)} = {bits(step.entropy)}")
    yield Lines(lines)
    columns = {column.name: column for column in trace.data.columns}
    if step.candidates:
        yield _overview(step.candidates, columns, is_coursework=trace.findings is not None)
    yield Paragraph(step.reason, strong=True)
    for finding in findings:
        yield Paragraph(f"Audit, {finding.quirk}: {finding.computed} {finding.right}", strong=True)
    for candidate in step.candidates:
        # One branch has no arithmetic worth showing, except in the coursework, where it can win.
        if len(candidate.branches) > 1 or candidate.branches and trace.findings is not None:
            yield from _candidate_blocks(trace, step, candidate, columns[candidate.column])


def _class_counts(trace: Trace, weights: Sequence[float]) -> str:
    pairs = zip(trace.data.classes, weights)
    return ", ".join(f"{value_text(label)}: {amount(weight)}" for label, weight in pairs if weight or len(weights) < 4)


def _split_name(candidate: Candidate, column: Column) -> str:
    return column.name + ("" if candidate.threshold is None else f" at {column.text(candidate.threshold)}")


def _overview(candidates: Sequence[Candidate], columns: dict[str, Column], is_coursework: bool) -> Grid:
    numbers = {"gain": "gain", "penalty": "penalty", "split info": "split_info", "gain ratio": "ratio"}
    if is_coursework:
        numbers = {"gain": "gain", "split info": "split_info", "its score": "ratio", "true best ratio": "right_ratio"}
    elif not any(candidate.penalty for candidate in candidates):
        del numbers["penalty"]
    rows = [
        [_split_name(c, columns[c.column]), *(bits(getattr(c, name)) for name in numbers.values()), c.verdict]
        for c in candidates
    ]
    return Grid(["candidate", *numbers, ""], rows, f"l{'r' * len(numbers)}l")


def _candidate_blocks(trace: Trace, step: Step, candidate: Candidate, column: Column) -> Iterator[Block]:
    yield Heading(3, _split_name(candidate, column))
    present = [code for code, weight in enumerate(step.weights) if weight]
    as_columns = len(present) <= _MOST_CLASS_COLUMNS
    header = [value_text(trace.data.classes[code]) for code in present] if as_columns else ["classes"]
    rows = []
    for branch in candidate.branches:
        cells = (
            [amount(branch.weights[code]) for code in present] if as_columns else [_class_counts(trace, branch.weights)]
        )
        rows.append([branch.condition.edge_text, *cells, amount(sum(branch.weights)), bits(entropy_of(branch.weights))])
    if (more := candidate.branch_count - len(rows)) > 0:
        rows.append([f"({more:,} more)", *[""] * (len(header) + 2)])
    if candidate.missing:
        rows.append(["(missing)", *[""] * len(header), amount(candidate.missing), ""])
    yield Grid(["branch", *header, "rows", "entropy"], rows, f"l{'r' * len(header) if as_columns else 'l'}rr")
    yield Lines(candidate.working)
    if candidate.cut_count > 1:
        some = "" if candidate.cut_count == len(candidate.cuts) else f"; the best {len(candidate.cuts)}"
        yield Paragraph(f"{counted(candidate.cut_count, 'threshold')} tried{some}:")
        chosen = next((cut for cut in candidate.cuts if cut.threshold == candidate.threshold), None)

        def remark(cut: Cut) -> str:
            is_tie = chosen is not None and abs(cut.gain - chosen.gain) + abs(cut.ratio - chosen.ratio) < 1e-10
            return "chosen" if cut is chosen else "ties" if is_tie else ""

        rows = [[column.text(cut.threshold), bits(cut.gain), bits(cut.ratio), remark(cut)] for cut in candidate.cuts]
        yield Grid(["threshold", "gain", "ratio", ""], rows, "rrrl")


def pruning_blocks(decisions: Sequence[Pruning]) -> Iterator[Block]:
    yield Heading(2, "Pruning")
    collapsed = [decision for decision in decisions if decision.action == "collapse"]
    if collapsed:
        yield Paragraph("Collapsing comes first, and compares training errors.")
        rows = [[str(d.node), bits(d.as_leaf), bits(d.as_subtree), d.reason] for d in collapsed]
        yield Grid(["node", "as a leaf", "as it is", "decision"], rows, "rrrl")
    if len(collapsed) < len(decisions):
        yield Paragraph("From the leaves up, each node's estimated errors are compared in three forms.")
        rows = [
            [str(d.node), bits(d.as_leaf), bits(d.as_subtree), bits(d.as_heaviest_branch), d.reason]
            for d in decisions
            if d.action != "collapse"
        ]
        yield Grid(["node", "as a leaf", "as it is", "heaviest branch", "decision"], rows, "rrrrl")


def result_blocks(trace: Trace) -> Iterator[Block]:
    if trace.findings is not None:
        yield Heading(2, "Audit")
        yield Lines([line.strip() for line in audit_summary(trace.findings)])
    yield Heading(2, "Result")
    if trace.stop:
        yield Paragraph(trace.stop)
