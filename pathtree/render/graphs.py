"""A table's tree in the languages of Graphviz and Mermaid."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator

from ..data.columns import value_text
from ..phrases import amount, counted, printable
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER, depth_within

# Past either of these, Mermaid shows an error instead of the drawing, and a diagram cannot raise them itself.
_MOST_MERMAID_EDGES = 500
_MOST_MERMAID_CHARACTERS = 50_000


def _nodes(table: PathTable, deepest: int) -> Iterator[tuple[int, int, str, str, bool]]:
    """Each node, its parent, the text of the edge between them, its own text, and whether it is a leaf."""
    tree = table.tree
    paths_below = tree.summed_from_leaves(tree.label != NO_ANSWER)
    for node, depth in table.walk():
        if depth > deepest:
            continue
        is_leaf, total = tree.column[node] == LEAF, tree.totals[node]
        if is_leaf:
            text = "no paths" if tree.label[node] == NO_ANSWER else value_text(table.classes[tree.label[node]])
            text += f" ({amount(total)})" if total else ""
        else:
            text = table.columns[tree.column[node]].name
            text += f" ({counted(int(paths_below[node]), 'path')} not shown)" if depth == deepest else ""
        yield node, tree.parent[node], table.condition(node).edge_text if depth else "", text, is_leaf


def as_dot(table: PathTable) -> str:
    def quoted(text: str) -> str:
        # Graphviz reads backslash escapes and HTML entities inside labels.
        return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

    lines = ["digraph tree {", "  nodesep=0.7;", '  node [fontname="Helvetica"];', '  edge [fontname="Helvetica"];']
    for node, parent, edge, text, is_leaf in _nodes(table, table.depth):
        lines.append(f"  n{node} [label={quoted(text)}, shape={'box' if is_leaf else 'ellipse'}];")
        if parent >= 0:
            lines.append(f"  n{parent} -> n{node} [label={quoted(edge)}];")
    return "\n".join([*lines, "}"]) + "\n"


def as_mermaid(table: PathTable) -> str:
    """As many whole levels as Mermaid will draw, with a warning if that is not all."""
    for depth in range(depth_within(table.tree.depth, _MOST_MERMAID_EDGES + 1, None), -1, -1):
        text = _flowchart(table, depth)
        if len(text.encode("utf-16-le")) // 2 <= _MOST_MERMAID_CHARACTERS:  # as JavaScript counts them
            break
    if depth < table.depth:
        warnings.warn(
            f"Mermaid draws at most {_MOST_MERMAID_EDGES} edges and {_MOST_MERMAID_CHARACTERS:,} characters, so the "
            f"tree is cut at depth {depth} of {table.depth}. The dot format holds all of it.",
            stacklevel=3,
        )
    return text


def _flowchart(table: PathTable, deepest: int) -> str:
    lines = ["flowchart TD"]
    for node, parent, edge, text, is_leaf in _nodes(table, deepest):
        lines.append(f"  n{node}[{_mermaid_label(text)}]" if is_leaf else f"  n{node}([{_mermaid_label(text)}])")
        if parent >= 0:
            lines.append(f"  n{parent} -->|{_mermaid_label(edge)}| n{node}")
    return "\n".join(lines) + "\n"


def _mermaid_label(text: str) -> str:
    """Mermaid reads HTML, Markdown and even the statement "direction TB" in labels. Entity codes get past them."""
    special = r"[^\w ().,=/]|_|(?<=\d)[.)](?= )|(?<=direction) |(?<=www)\."
    escaped = re.sub(special, lambda found: f"#{ord(found[0])};", printable(text))
    return f'"{escaped if escaped.strip() else "#32;"}"'
