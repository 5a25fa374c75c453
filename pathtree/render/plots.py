"""Pictures, through Matplotlib. Each function draws on `ax`, or on a new figure, and returns the axes."""

from __future__ import annotations

import io
import math
from typing import TYPE_CHECKING, Any

from ..data.columns import Column, column_position, date_text, value_text
from ..errors import InputError, require
from ..phrases import counted, printable
from ..table.table import PathTable
from .diagram import LINE_COLOUR, LIT_COLOUR, LIT_FILL, TEST_FILL, class_colour, table_diagram
from .layout import BADGE_SIZE, COUNTS_SIZE, Layout, Rectangle, Words, lay_out, shortened, text_width

if TYPE_CHECKING:
    from ..explanation import Explanation

_FONT_POINTS, _SMALLEST_POINTS, _LARGEST_POINTS = 10, 7, 14
# In font sizes: a new figure of this size can be read whole on a large screen.
_ROOM, _NARROWEST = (130, 150), 16
_MOST_IN_LEGEND = 40
_LEGEND_LOOKS = {
    "alignment": "left",
    "handlelength": 1,
    "handletextpad": 0.1,
    "columnspacing": 1,
    "labelspacing": 0.25,
    "borderaxespad": 0.2,
}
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


def add_legend(ax: Any, table: PathTable, most_height: float, **placing: Any) -> Any:
    """The classes, inside the axes: in as many columns as fit, and in smaller type if over `most_height` points."""
    from matplotlib.patches import Patch

    handles = [Patch(color=class_colour(code)) for code in range(len(table.classes))[:_MOST_IN_LEGEND]]
    labels = [plain(shortened(value_text(label))) for label in table.classes[:_MOST_IN_LEGEND]]
    if len(table.classes) > _MOST_IN_LEGEND:
        handles[-1], labels[-1] = Patch(color="none"), f"and {len(table.classes) - _MOST_IN_LEGEND + 1:,} more"
    width, points = size_in_points(ax, ax)[0], float(_FONT_POINTS)
    while True:
        legend = ax.legend(
            handles,
            [f" {label}" for label in labels],  # a leading underscore would hide the entry
            title=plain(shortened(table.target)),
            ncols=max(1, int(width / points / (max(map(text_width, labels), default=0) + 2.4))),
            fontsize=points,
            title_fontsize=points,
            **_LEGEND_LOOKS,
            **placing,
        )
        legend.set_in_layout(False)
        legend_width, legend_height = size_in_points(ax, legend)
        if legend_width + points < width and legend_height <= most_height or points < 2:
            return legend
        points *= 0.9


def size_in_points(ax: Any, artist: Any) -> tuple[float, float]:
    width, height = artist.get_window_extent().size * 72 / ax.figure.dpi
    return width, height


def plot_tree(table: PathTable, row: Any = None, *, depth: int | None = None, ax: Any = None) -> Any:
    """The tree with a class bar in each node, and the path of `row` lit if one is given.

    Without a `depth`, as many levels are drawn as fit in 250 nodes.
    """
    diagram, lit = table_diagram(table, depth), _nodes_passed(table, row)
    is_own_figure = ax is None
    if is_own_figure:
        layout = lay_out(diagram, *_ROOM)
        ax = new_axes(max(layout.width, _NARROWEST) * _FONT_POINTS / 72, layout.height * _FONT_POINTS / 72)
        ax.set_position((0, 0, 1, 1))
    ax.set_axis_off()
    width, height = size_in_points(ax, ax)
    # The legend and the note take the foot of the axes, and the tree the rest.
    note_height = foot = 0.0
    if left_out := len(table.tree) - len(diagram):
        note = f"Not drawn: {counted(left_out, 'deeper node')}. Give a greater --depth."
        size = min(0.9 * _FONT_POINTS, 0.85 * width / text_width(note))
        ax.annotate(note, (0, 0), (4, 4), xycoords="axes fraction", textcoords="offset points", fontsize=size)
        note_height = foot = 1.5 * size
    if any(diagram[0].weights):
        legend = add_legend(ax, table, math.inf if is_own_figure else height / 4, loc="lower left", frameon=False)
        foot += size_in_points(ax, legend)[1] + 3
    if is_own_figure:
        height += foot
        ax.figure.set_size_inches(width / 72, height / 72)
    else:
        layout = lay_out(diagram, width / _SMALLEST_POINTS, (height - foot) / _SMALLEST_POINTS)
    if any(diagram[0].weights):
        legend.set_bbox_to_anchor((0, note_height / height))
    points = min(layout.scale_within(width, height - foot), _LARGEST_POINTS)
    left = (layout.width - width / points) / 2
    ax.set(xlim=(left, left + width / points), ylim=(height / points, 0))
    # A layout engine may still shrink axes that were given, and text would not shrink with them.
    _draw(ax, layout, lit, points if is_own_figure else 0.92 * points)
    return ax


def _nodes_passed(table: PathTable, row: Any) -> set[int]:
    if row is None:
        return set()
    rows, nodes, _ = table.resting_places(row)
    if not len(rows) or rows[-1]:
        raise InputError("row must be a single row.")
    return {0}.union(*(table.tree.lineage(node) for node in nodes.tolist()))


def _draw(ax: Any, layout: Layout, lit: set[int], points: float) -> None:
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.patches import FancyBboxPatch

    def fill(areas: list[Rectangle], colours: Any, zorder: float) -> None:
        corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in areas]
        ax.add_collection(PolyCollection(corners, facecolors=colours, linewidths=0, zorder=zorder), autolim=False)

    def write(words: Words | None, size: float = 1, **looks: Any) -> None:
        if words:
            x, y = words.area.middle
            text = ax.text(x, y + 0.35 * size, plain(words.text), ha="center", size=size * points, zorder=4, **looks)
            text.set_in_layout(False)

    for is_lit, colour, width in ((False, LINE_COLOUR, 0.09), (True, LIT_COLOUR, 0.22)):
        edges = [placed.edge for placed in layout.nodes[1:] if (placed.node.key in lit) == is_lit]
        ax.add_collection(LineCollection(edges, colors=colour, linewidths=width * points, zorder=1), autolim=False)
    fill([line.area for placed in layout.nodes for line in placed.branch], "white", 1.5)
    bars = [part for placed in layout.nodes for part in placed.bar]
    fill([area for _, area in bars], [class_colour(code) for code, _ in bars], 3)
    fill([placed.tag.area for placed in layout.nodes if placed.tag], LINE_COLOUR, 3)
    for placed in layout.nodes:
        is_lit, is_leaf, (x, y, width, height) = placed.node.key in lit, placed.node.is_leaf, placed.frame
        frame = FancyBboxPatch((x, y), width, height, "square,pad=0" if is_leaf else "round,pad=0,rounding_size=0.7")
        frame.set(
            facecolor=LIT_FILL if is_lit else "white" if is_leaf else TEST_FILL,
            edgecolor=LIT_COLOUR if is_lit else LINE_COLOUR,
            linewidth=(0.2 if is_lit else 0.09) * points,
            zorder=2,
        )
        ax.add_artist(frame)
        for line in placed.title:
            write(line, weight="bold")
        write(placed.counts, COUNTS_SIZE)
        write(placed.tag, BADGE_SIZE, color="white")
        for line in placed.branch:
            write(line, color=LIT_COLOUR if is_lit else "black")


def plot_thresholds(explanation: Explanation, column: str | int, node: int = 1, *, ax: Any = None) -> Any:
    """The score of every threshold that was tried on a numeric column, at one node of an explanation."""
    from ..teach.trace import MEASURES

    trace = explanation.trace
    index = column_position(column, trace.data.names)
    known = trace.data.columns[index]
    candidate = next((c for c in trace.step(node).candidates if c.column == known.name), None)
    if candidate is None or candidate.threshold is None:
        raise InputError(f"No threshold was tried on {known.name!r} at node {node}.")
    thresholds, scores = trace.cut_scores(node, index)
    ax = new_axes(6.5, 3.8, layout="constrained") if ax is None else ax
    marker = "o" if len(thresholds) <= 60 else ""
    ax.plot(thresholds, scores, marker=marker, markersize=4, color=class_colour(0), label="each threshold tried")
    chosen = f"chosen: {trace.short.text(known.name, candidate.threshold)}"
    ax.axvline(candidate.threshold, color=LIT_COLOUR, linestyle="--", label=chosen)
    ax.set(ylabel=MEASURES[trace.cut_criterion], title=f"Thresholds tried at node {node}")
    label_axis(ax.xaxis, known)
    ax.legend(loc="best")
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
