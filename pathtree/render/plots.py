"""Pictures, through Matplotlib. Each function draws on `ax`, or on a new figure, and returns the axes."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

from ..data.columns import Column, column_position, date_text, value_text
from ..errors import InputError, require
from ..phrases import counted, printable
from ..table.table import PathTable
from .diagram import BAR, LIT_COLOUR, LIT_FILL, class_colour, table_diagram

if TYPE_CHECKING:
    from ..explanation import Explanation

_FONT_POINTS = 10
_MOST_IN_LEGEND = 26
_MOST_PIXELS = 30_000


def new_axes(width: float, height: float, **options: Any) -> Any:
    """Through pyplot, so that Jupyter and `show` display the figure."""
    return require("matplotlib.pyplot", "matplotlib", "Drawing").subplots(figsize=(width, height), **options)[1]


def picture_bytes(ax: Any, format: str) -> bytes:
    """The figure as "png", "svg" or "pdf"."""
    buffer, figure = io.BytesIO(), ax.figure
    figure.savefig(
        buffer, format=format, bbox_inches="tight", dpi=min(150, _MOST_PIXELS / max(figure.get_size_inches()))
    )
    return buffer.getvalue()


def plain(text: str) -> str:
    """Between dollar signs, Matplotlib would read mathematics."""
    return printable(text).replace("$", r"\$")


def add_legend(ax: Any, table: PathTable, **placing: Any) -> None:
    from matplotlib.patches import Patch

    classes = table.classes[:_MOST_IN_LEGEND]
    handles = [Patch(color=class_colour(code)) for code in range(len(classes))]
    labels = [" " + plain(value_text(label)) for label in classes]  # a leading underscore would hide the entry
    ax.legend(handles, labels, title=plain(table.target), frameon=False, handletextpad=0.3, alignment="left", **placing)


def plot_tree(table: PathTable, row: Any = None, *, depth: int | None = None, ax: Any = None) -> Any:
    """The tree with a class bar in each node, and the path of `row` lit if one is given.

    Without a `depth`, as many levels are drawn as fit in 250 nodes.
    """
    diagram = table_diagram(table, depth)
    lit: set[int] = set()
    if row is not None:
        rows, nodes, _ = table.resting_places(row)
        if not len(rows) or rows[-1]:
            raise InputError("row must be a single row.")
        lit = {0}.union(*(table.tree.lineage(node) for node in nodes.tolist()))
    # A layout engine may still shrink axes that were given, and text would not shrink with them.
    slack = 1 if ax is None else 0.88
    if ax is None:
        ax = new_axes(diagram.width * _FONT_POINTS / 72, diagram.height * _FONT_POINTS / 72)
        ax.set_position((0, 0, 1, 1))
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.patches import FancyBboxPatch

    ax.set(xlim=(0, diagram.width), ylim=(diagram.height, 0), aspect="equal")
    ax.set_axis_off()
    ax.apply_aspect()
    points = slack * ax.get_window_extent().width * 72 / ax.figure.dpi / diagram.width
    for is_lit, colour, width in ((False, "#555555", 0.09), (True, LIT_COLOUR, 0.25)):
        links = [box.link for box in diagram.boxes[1:] if (box.node in lit) == is_lit]
        ax.add_collection(LineCollection(links, colors=colour, linewidths=width * points, zorder=1), autolim=False)
    bars = [part for box in diagram.boxes for part in box.bar()]
    corners = [[(x, y), (x + width, y), (x + width, y + BAR), (x, y + BAR)] for _, x, y, width in bars]
    colours = [class_colour(code) for code, *_ in bars]
    ax.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0, zorder=3), autolim=False)
    for box in diagram.boxes:
        is_lit, shape = box.node in lit, "square,pad=0" if box.is_leaf else "round,pad=0,rounding_size=0.5"
        frame = FancyBboxPatch((box.x, box.y), box.width, box.height, boxstyle=shape, zorder=2, clip_on=False)
        fill = LIT_FILL if is_lit else "white" if box.is_leaf else "#eef2f7"
        frame.set(
            facecolor=fill, edgecolor=LIT_COLOUR if is_lit else "#444444", linewidth=(0.2 if is_lit else 0.09) * points
        )
        ax.add_artist(frame)
        for index, line in enumerate(box.lines):
            font = {"family": "monospace", "size": points, "weight": "bold" if box.is_title(index) else "normal"}
            ax.text(
                box.x + box.width / 2, box.line_middle(index), plain(line), ha="center", va="center", zorder=4, **font
            )
    if bars:
        add_legend(ax, table, loc="upper left", bbox_to_anchor=(1, 1), fontsize=points, title_fontsize=points)
    if diagram.left_out:
        ax.set_title(f"Not drawn: {counted(diagram.left_out, 'deeper node')}", fontsize=points, loc="left")
    return ax


def plot_thresholds(explanation: Explanation, column: str | int, node: int = 1, *, ax: Any = None) -> Any:
    """The score of every threshold that was tried on a numeric column, at one node of an explanation."""
    trace = explanation.trace
    index = column_position(column, trace.data.names)
    known = trace.data.columns[index]
    candidate = next((c for c in trace.step(node).candidates if c.column == known.name), None)
    if candidate is None or candidate.threshold is None:
        raise InputError(f"No threshold was tried on {known.name!r} at node {node}.")
    thresholds, gains, ratios = trace.cut_scores(node, index)
    ax = new_axes(6.5, 3.8, layout="constrained") if ax is None else ax
    curves = {"gain": gains, "gain ratio": ratios} if trace.findings is None else {"the program's score": ratios}
    for code, (name, scores) in enumerate(curves.items()):
        marker = "os"[code] if len(thresholds) <= 60 else ""
        ax.plot(thresholds, scores, marker=marker, markersize=4, color=class_colour(code), label=name)
    ax.axvline(
        candidate.threshold, color=LIT_COLOUR, linestyle="--", label=f"chosen: {known.text(candidate.threshold)}"
    )
    ax.set(ylabel="score", title=f"Thresholds tried at node {node}")
    label_axis(ax.xaxis, known)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def label_axis(axis: Any, column: Column) -> None:
    axis.set_label_text(plain(column.name))
    if column.is_categorical:
        shown = range(0, len(column.categories), 1 + len(column.categories) // 25)
        axis.set_ticks(shown, [plain(value_text(column.categories[code])) for code in shown])
    elif column.kind == "date":
        axis.set_major_formatter(lambda seconds, _: date_text(round(seconds))[:16])
    if axis.axis_name == "x" and (column.kind == "date" or sum(len(value_text(v)) for v in column.categories) > 40):
        axis.set_tick_params(labelrotation=90)
