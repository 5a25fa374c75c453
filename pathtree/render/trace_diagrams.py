"""The two drawings of an explanation, whose nodes carry the numbers that its text uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..data.columns import value_text
from ..table.table import PathTable
from ..teach.trace import Pruning, Step, Trace
from .diagram import PRUNED, QUIRK, DiagramNode, more_tag, table_diagram, tags


class Removals:
    """What pruning did to the nodes of `steps`, as positions in `decisions`.

    `made_leaf` is the decision that made a node a leaf, and `removed` the one that took it out of the tree.
    """

    def __init__(self, steps: Sequence[Step], decisions: Sequence[Pruning]) -> None:
        self.made_leaf: dict[int, int] = {}
        self.removed: dict[int, int] = {}
        children: dict[int | None, list[int]] = {}
        for step in steps:
            children.setdefault(step.parent, []).append(step.node)
        for index, decision in enumerate(decisions):
            if decision.action == "keep":
                continue
            if decision.action == "raise":
                lost = [decision.node]
            else:
                self.made_leaf[decision.node] = index
                lost = list(children.get(decision.node, ()))
            for node in lost:
                if node != decision.raised:
                    self.removed.setdefault(node, index)
                    lost += children.get(node, ())


def grown_diagram(trace: Trace, steps: Sequence[Step], removals: Removals) -> list[DiagramNode]:
    """The tree before pruning. Keys are the nodes' numbers."""
    quirks, child_count = _nodes_with_quirks(trace), Counter(step.parent for step in steps)
    diagram = []
    for step in steps:
        title = f"{step.winner}?" if step.winner else "stops" if step.label is None else value_text(step.label)
        hidden = 0 if child_count[step.node] else trace.nodes_below(step.node)
        node = DiagramNode(
            key=step.node,
            parent=None if step is steps[0] else step.parent,
            condition=trace.short.condition(step.conditions[-1]) if step.conditions else None,
            title=title,
            weights=step.weights,
            is_leaf=not step.winner,
            number=step.node,
            tag=tags(PRUNED * (step.node in removals.made_leaf), QUIRK * (step.node in quirks), more_tag(hidden)),
            is_removed=step.node in removals.removed,
        )
        diagram.append(node)
    return diagram


def final_diagram(trace: Trace, table: PathTable, most: int) -> list[DiagramNode]:
    """The result, drawn from `table`, which is the trace's with short thresholds. Keys are its tree's nodes."""
    behind, quirks = trace.nodes_behind_table(), _nodes_with_quirks(trace)

    def marked(node: DiagramNode) -> DiagramNode:
        number = behind[node.key]
        is_pruned = node.is_leaf and number is not None and trace.findings is None and trace.nodes_below(number) > 0
        return replace(node, number=number, tag=tags(PRUNED * is_pruned, QUIRK * (number in quirks), node.tag))

    return [marked(node) for node in table_diagram(table, most=most)]


def _nodes_with_quirks(trace: Trace) -> set[int]:
    return {finding.node for finding in trace.findings or ()}
