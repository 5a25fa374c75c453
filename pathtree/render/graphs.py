"""A table's tree in the languages of Graphviz and Mermaid."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..data.columns import value_text
from ..phrases import amount, printable
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER


def _nodes(table: PathTable) -> Iterator[tuple[int, int, str, str, bool]]:
    """Each node, its parent, the text of the edge between them, its own text, and whether it is a leaf."""
    tree = table.tree
    for node, depth in table.walk():
        is_leaf, total = tree.column[node] == LEAF, tree.weights[node].sum()
        if is_leaf:
            text = "no paths" if tree.label[node] == NO_ANSWER else value_text(table.classes[tree.label[node]])
            text += f" ({amount(total)})" if total else ""
        else:
            text = table.columns[tree.column[node]].name
        yield node, tree.parent[node], table.condition(node).edge_text if depth else "", text, is_leaf


def as_dot(table: PathTable) -> str:
    def quoted(text: str) -> str:
        # Graphviz reads backslash escapes and HTML entities inside labels.
        return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    lines = ["digraph tree {", "  nodesep=0.7;", '  node [fontname="Helvetica"];', '  edge [fontname="Helvetica"];']
    for node, parent, edge, text, is_leaf in _nodes(table):
        lines.append(f"  n{node} [label={quoted(text)}, shape={'box' if is_leaf else 'ellipse'}];")
        if parent >= 0:
            lines.append(f"  n{parent} -> n{node} [label={quoted(edge)}];")
    return "\n".join([*lines, "}"]) + "\n"


def as_mermaid(table: PathTable) -> str:
    def quoted(text: str) -> str:
        # Mermaid reads HTML and Markdown in labels; its entity codes are the way past both.
        escaped = re.sub(r"[^\w ().,=/]|_|(?<=^\d)[.)](?= )", lambda found: f"#{ord(found[0])};", printable(text))
        return f'"{escaped or " "}"'

    lines = ["flowchart TD"]
    for node, parent, edge, text, is_leaf in _nodes(table):
        lines.append(f"  n{node}[{quoted(text)}]" if is_leaf else f"  n{node}([{quoted(text)}])")
        if parent >= 0:
            lines.append(f"  n{parent} -->|{quoted(edge)}| n{node}")
    return "\n".join(lines) + "\n"
