"""What a drawing of a tree says: the words at each node and on each branch. `layout` decides where they go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..data.columns import value_text
from ..table.paths import Condition
from ..table.table import PathTable
from ..table.tree import LEAF, NO_ANSWER, depth_within

MOST_NODES_DRAWN = 250
# Okabe and Ito's colours, which readers with colour blindness can tell apart, then some of Paul Tol's.
_COLOURS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#332288",
    "#999933",
    "#882255",
)
LIT_COLOUR, LIT_FILL = "#b00020", "#fff3c4"
LINE_COLOUR, TEST_FILL, FADED_COLOUR = "#4a5160", "#eef1f6", "#858b96"
PRUNED, QUIRK = "pruned", "quirk"


def class_colour(code: int) -> str:
    if code < len(_COLOURS):
        return _COLOURS[code]
    import colorsys

    hue, lightness = code * 0.381966 % 1, (0.3, 0.75, 0.45, 0.6)[code % 4]
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, 0.55)).hex()


@dataclass(frozen=True)
class DiagramNode:
    """One node of a diagram, which is a list of these in depth-first order.

    `parent` is the parent's `key`, and `condition` leads here from it. `number` is what the text beside
    the drawing calls the node, and `tag` a word or two to hang below it. Pruning removed a node that `is_removed`.
    """

    key: int
    parent: int | None
    condition: Condition | None
    title: str
    weights: Sequence[float]
    is_leaf: bool
    number: int | None = None
    tag: str = ""
    is_removed: bool = False

    @property
    def branch(self) -> str:
        return self.condition.edge_text if self.condition else ""


Diagram = Sequence[DiagramNode]


def tags(*words: str) -> str:
    return ", ".join(filter(None, words))


def more_tag(hidden: int) -> str:
    return f"+{hidden:,} more" if hidden else ""


def table_diagram(table: PathTable, depth: int | None = None, most: int = MOST_NODES_DRAWN) -> list[DiagramNode]:
    """The table's tree down to `depth`, or else the whole levels that fit in `most` nodes. Keys are `tree`'s nodes."""
    tree = table.tree
    depth = depth_within(tree.depth, most, depth)

    def drawn(node: int) -> DiagramNode:
        is_leaf = bool(tree.column[node] == LEAF)
        if is_leaf:
            title = "no paths" if tree.label[node] == NO_ANSWER else value_text(table.classes[tree.label[node]])
        else:
            title = f"{table.columns[tree.column[node]].name}?"
        parent, condition = (int(tree.parent[node]), table.condition(node)) if node else (None, None)
        tag = more_tag(int(tree.size[node]) - 1) if tree.depth[node] == depth else ""
        return DiagramNode(node, parent, condition, title, tree.weights[node].tolist(), is_leaf, tag=tag)

    return [drawn(node) for node in tree.depth_first[tree.depth[tree.depth_first] <= depth].tolist()]


def children_of(diagram: Diagram) -> dict[int, list[DiagramNode]]:
    """By the parent's key."""
    children: dict[int, list[DiagramNode]] = {node.key: [] for node in diagram}
    for node in diagram[1:]:
        if node.parent is not None:
            children[node.parent].append(node)
    return children
