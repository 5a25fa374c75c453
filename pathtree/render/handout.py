"""An explanation for paper: the data, the tree, every node's arithmetic, the pruning, the audit and the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..data.columns import value_text
from ..phrases import counted, first_few
from ..table.table import PathTable
from ..teach.trace import Step, Trace
from .coursework import audit_summary
from .data_table import data_blocks
from .diagram import MOST_NODES_DRAWN, Diagram
from .document import Block, Drawing, Heading, Lines, Paragraph
from .node_text import NodeText
from .paths import path_grid
from .pruning_text import cutting_back_blocks, decisions_blocks, rounds_of_pruning
from .trace_diagrams import Removals, final_diagram, grown_diagram

_MOST_PATHS = 150
# Of the thresholds and subsets tried: how many a handout lists in all, and the fewest for any column.
_MOST_TRIED, _FEWEST_TRIED = 3_000, 3


def handout(trace: Trace, steps: Sequence[Step], left_out: int) -> Iterator[Block]:
    decisions = trace.pruning(step.node for step in steps)
    removals, words = Removals(steps, decisions), NodeText(trace, _most_tried(steps))
    grown = grown_diagram(trace, steps, removals)
    yield Heading(1, trace.title)
    yield from introduction(trace)
    yield from data_blocks(trace.data, {step.winner for step in steps})
    if len(steps) > 1:
        is_pruned = bool(removals.made_leaf or removals.removed)
        yield Heading(2, "The tree before pruning" if is_pruned else "The tree")
        if is_pruned:
            yield Paragraph("A node marked pruned becomes a leaf. Where the tree is drawn, removed nodes are dashed.")
        yield _drawing(trace, grown)
    for step in steps:
        yield from _step_blocks(words, step)
    if left_out:
        yield Paragraph(left_out_text(left_out), strong=True)
    if decisions or trace.cutting_back:
        yield Heading(2, "Pruning")
    for cut, its_decisions in rounds_of_pruning(trace, decisions):
        yield from cutting_back_blocks(cut, its_decisions) if cut else decisions_blocks(its_decisions)
    if trace.findings is not None:
        yield Heading(2, "Audit")
        yield from audit_blocks(trace, steps)
    yield Heading(2, "Result")
    if trace.table is None:
        yield Paragraph(trace.stop or "")
    else:
        yield from _result_blocks(trace, trace.short.table(trace.table), grown if len(steps) > 1 else [])


def introduction(trace: Trace) -> Iterator[Block]:
    unit = "" if trace.criterion == "gini" else " Entropies are in bits."
    yield Paragraph(f"Data: {trace.data.summary()}.{unit}")
    if trace.notes:
        yield Lines(trace.notes)


def left_out_text(left_out: int) -> str:
    return (
        f"Not shown: {counted(left_out, 'deeper node')}. To see them, give a greater --depth, "
        "or a --node to start from (in Python, depth= and node=)."
    )


def audit_blocks(trace: Trace, steps: Sequence[Step]) -> Iterator[Block]:
    if trace.findings is None:
        return
    lines = [line.strip() for line in audit_summary(trace.findings)]
    found = {finding.node for finding in trace.findings}
    if harmless := [str(step.node) for step in steps if step.misscored and step.node not in found]:
        nodes = "node" if len(harmless) == 1 else "nodes"
        lines.append(f"At {nodes} {first_few(harmless, 12)} some scores were wrong, but no choice changed.")
    yield Lines(lines)


def _most_tried(steps: Sequence[Step]) -> int:
    lists = sum(candidate.cut_count > 1 for step in steps for candidate in step.candidates)
    return max(_FEWEST_TRIED, _MOST_TRIED // (lists or 1))


def _drawing(trace: Trace, diagram: Diagram) -> Drawing:
    return Drawing(diagram, [value_text(label) for label in trace.data.classes])


def _step_blocks(words: NodeText, step: Step) -> Iterator[Block]:
    yield Heading(2, f"Node {step.node}: {words.place(step)}")
    rows = ", ".join(map(str, step.rows)) + (", ..." if step.row_count > len(step.rows) else "")
    yield Lines([f"{words.size(step)}: {rows}".removesuffix(": "), *words.impurity(step)])
    if step.candidates:
        yield words.overview(step.candidates)
    yield Paragraph(step.reason, strong=True)
    yield from (Paragraph(text, strong=True) for text in words.findings(step))
    if harmless := words.harmless_errors(step):
        yield Paragraph(harmless)
    for candidate in filter(words.has_arithmetic, step.candidates):
        yield Heading(3, words.split_name(candidate))
        yield from words.arithmetic(step, candidate)


def _result_blocks(trace: Trace, table: PathTable, drawn_already: Diagram) -> Iterator[Block]:
    final = final_diagram(trace, table, MOST_NODES_DRAWN)
    if [(node.condition, node.title) for node in final] != [(node.condition, node.title) for node in drawn_already]:
        yield _drawing(trace, final)
    yield path_grid(table, _MOST_PATHS)
    if len(table) > _MOST_PATHS:
        yield Paragraph(f"The table has {counted(len(table) - _MOST_PATHS, 'more path')}.")
