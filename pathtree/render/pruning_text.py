"""The words and tables of pruning: C4.5's decisions, CART's weakest-link sequence, and a limit on the paths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..phrases import amount, bits, counted, first_few
from ..teach.trace import CuttingBack, NestedTree, Pruning, Trace
from .document import Block, Lines, Paragraph
from .grid import Grid

_MOST_TREES_LISTED, _MOST_NODES_NAMED = 40, 6
_ESTIMATES = (
    "From the leaves up, each node's estimated errors are compared in three forms. A leaf's estimate is its rows times "
    "an upper limit on its error rate, so a leaf with few rows pays most; a subtree's is the sum over its leaves."
)
_LINKS = (
    "A node's link, α, is the training errors that its subtree saves for each extra leaf, over the number of rows. "
    "The nodes with the weakest link become leaves, again and again, which gives ever smaller trees."
)


def rounds_of_pruning(trace: Trace, decisions: Sequence[Pruning]) -> Iterator[tuple[CuttingBack | None, list[Pruning]]]:
    """The decisions in their order: first those that stand alone, then those that follow from a choice of tree."""
    owners = {decision: cut.title for cut in trace.cutting_back for decision in cut.decisions}
    yield None, [decision for decision in decisions if decision not in owners]
    for cut in trace.cutting_back:
        yield cut, [decision for decision in decisions if owners.get(decision) == cut.title]


def pruning_decision(decision: Pruning) -> str:
    return {"keep": "keep its subtree", "raise": f"raise node {decision.raised}"}.get(decision.action, "make it a leaf")


def decision_blocks(decision: Pruning) -> Iterator[Block]:
    """The arithmetic of one decision."""
    is_estimated = decision.as_heaviest_branch is not None
    forms = [("as a leaf", decision.as_leaf), ("as it is", decision.as_subtree)]
    rows = [[form, bits(errors) if is_estimated else amount(errors)] for form, errors in forms]
    if is_estimated:
        rows.append(["its heaviest branch", bits(decision.as_heaviest_branch)])
    yield Grid([f"node {decision.node}", "estimated errors" if is_estimated else "training errors"], rows, "lr")
    if decision.working:
        yield Lines(decision.working)
    if is_estimated:
        yield Paragraph(_ESTIMATES)


def decisions_blocks(decisions: Sequence[Pruning]) -> Iterator[Block]:
    """Many decisions, a line to each."""
    if collapsed := [decision for decision in decisions if decision.action == "collapse"]:
        yield Paragraph("Collapsing comes first, and compares training errors.")
        yield _training_errors(collapsed)
    if estimated := [decision for decision in decisions if decision.as_heaviest_branch is not None]:
        yield Paragraph(_ESTIMATES)
        rows = [
            [str(d.node), bits(d.as_leaf), bits(d.as_subtree), bits(d.as_heaviest_branch), d.reason] for d in estimated
        ]
        yield Grid(["node", "as a leaf", "as it is", "heaviest branch", "decision"], rows, "rrrrl")


def cutting_back_blocks(cut: CuttingBack, shown: Sequence[Pruning]) -> Iterator[Block]:
    """`shown` are those of its decisions to give the training errors of."""
    if cut.sequence:
        yield from sequence_blocks(cut.sequence)
    yield Paragraph(cut.reason, strong=True)
    if shown:
        yield _training_errors(shown)


def sequence_blocks(sequence: Sequence[NestedTree]) -> Iterator[Block]:
    yield Paragraph(_LINKS)
    fewest = min(tree.held_out_errors for tree in sequence)
    chosen = next(index for index, tree in enumerate(sequence) if tree.chosen)
    best = max(index for index, tree in enumerate(sequence) if tree.held_out_errors == fewest)
    ends = {0, best, len(sequence) - 1}
    listed = sorted(range(len(sequence)), key=lambda index: (index not in ends, abs(index - chosen)))
    rows = []
    for index in sorted(listed[:_MOST_TREES_LISTED]):
        tree = sequence[index]
        figures = f"{tree.alpha:.3g}", f"{tree.paths:,}", amount(tree.training_errors), amount(tree.held_out_errors)
        remark = "chosen" if tree.chosen else "fewest" if index == best else ""
        rows.append([*figures, remark, first_few([*map(str, tree.nodes)], _MOST_NODES_NAMED)])
    yield Grid(["α", "paths", "training errors", "held-out errors", "", "nodes made leaves"], rows, "rrrrll")
    if len(rows) < len(sequence):
        yield Paragraph(f"The sequence has {counted(len(sequence) - len(rows), 'more tree')} among these.")


def _training_errors(decisions: Sequence[Pruning]) -> Grid:
    rows = [[str(d.node), amount(d.as_leaf), amount(d.as_subtree), " ".join([*d.working, d.reason])] for d in decisions]
    return Grid(["node", "as a leaf", "as it is", "decision"], rows, "rrrl")
