"""A table's decision regions over two columns."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..data.cells import Cells, values_for
from ..data.columns import Array, Column, column_position, value_text
from ..data.dataset import Dataset, as_frame, labels_of
from ..data.frames import Frame, cells_of
from ..errors import InputError
from ..phrases import first_few
from ..table.table import PathTable
from .diagram import class_colour
from .plots import add_legend, label_axis, new_axes, plain, size_in_points

_MOST_CELLS_A_SIDE = 400
_MOST_POINTS = 5_000


def plot_regions(
    table: PathTable,
    columns: Iterable[str | int],
    X: Any = None,
    y: Any = None,
    *,
    fixed: Mapping[str, Any] | None = None,
    ax: Any = None,
) -> Any:
    """What the table predicts over two columns, with the rows of `X` on top. White is no answer.

    Other columns that the table tests take their value from `fixed`, or else their median or commonest value
    in `X`, or else count as missing. The title says which values were used.
    """
    names = [column.name for column in table.columns]
    pair = [column_position(column, names) for column in columns]
    if len(set(pair)) != 2 or len(pair) != 2:
        raise InputError("columns must name two different columns.")
    rows: dict[int, Array] = {}
    if X is not None:
        frame = as_frame(X)
        positions = frame.positions_of(table.columns, table.named, table.open_ended)
        rows = {i: values_for(table.columns[i], frame.cells(positions[i])) for i in {*pair, *table.predictor.tested}}
    held = {
        index: _typical(table.columns[index], rows.get(index)) for index in table.predictor.tested if index not in pair
    }
    for name, value in (fixed or {}).items():
        index = column_position(name, names)
        held[index] = values_for(table.columns[index], cells_of([value], name))[0]
    edges = [_edges(table, index, rows.get(index)) for index in pair]
    # A cell's upper edge belongs to it, as a cut belongs to the low branch.
    inside = [np.floor(e[1:]) if table.columns[index].is_categorical else e[1:] for index, e in zip(pair, edges)]
    grid = dict(zip(pair, np.meshgrid(*inside)))
    codes = table.predict_codes(_frame_of_values(table, {**held, **grid}, grid[pair[0]].size)).reshape(
        grid[pair[0]].shape
    )

    ax = new_axes(6.5, 5, layout="constrained") if ax is None else ax
    from matplotlib.colors import to_rgba_array

    colours = to_rgba_array([*map(class_colour, range(len(table.classes))), "white"])
    ax.pcolormesh(*edges, 1 - 0.3 * (1 - colours[codes]), rasterized=codes.size > 2_500)
    is_faint = np.zeros(0, bool)
    if rows:
        shown = slice(None, None, 1 + len(rows[pair[0]]) // _MOST_POINTS)
        point_colours = "#333333"
        if y is not None or isinstance(X, Dataset):
            target, labels = labels_of(X, y, len(rows[pair[0]]))
            known = np.array([*map(table.target_column.code_of, target.categories), -1])
            point_colours = colours[known[labels[shown]]]
        spots = [_jittered(table.columns[index], rows[index][shown], seed) for seed, index in enumerate(pair)]
        own = {index: values[shown] for index, values in rows.items()}
        here = held | {index: own[index] for index in pair}
        answers = [table.predict_codes(_frame_of_values(table, values, len(spots[0]))) for values in (own, here)]
        is_faint = answers[0] != answers[1]
        ax.scatter(*spots, c=point_colours, s=22, edgecolors="black", linewidths=0.4, alpha=np.where(is_faint, 0.25, 1))
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    for axis, index in zip((ax.xaxis, ax.yaxis), pair):
        label_axis(axis, table.columns[index])
    settings = [f"{names[index]} = {_held_text(table.columns[index], value)}" for index, value in held.items()]
    if settings:
        faint = "; faint rows get another answer at their own values" if is_faint.any() else ""
        title = textwrap.wrap(
            plain(f"at {first_few(settings, 6)}{faint}"), max(20, int(size_in_points(ax, ax)[0] / 5.6))
        )
        ax.set_title("\n".join(title), fontsize=10)
    _make_room_for_legend(ax, table)
    return ax


def _make_room_for_legend(ax: Any, table: PathTable) -> None:
    """A strip is added above the regions, so that the legend is inside the axes and hides no row."""
    height, (low, high) = size_in_points(ax, ax)[1], ax.get_ylim()
    legend = add_legend(ax, table, height / 3, loc="upper left", frameon=False)
    share = min(0.5, (size_in_points(ax, legend)[1] + 6) / height)
    ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
    ax.set_ylim(low, low + (high - low) / (1 - share))
    ax.axhline(high, color="black", linewidth=0.8)


def _typical(column: Column, values: Array | None) -> float:
    known = np.zeros(0) if values is None else np.sort(values[~np.isnan(values)])
    if not len(known):
        return np.nan
    return float(np.bincount(known.astype(int)).argmax() if column.is_categorical else known[len(known) // 2])


def _held_text(column: Column, value: float) -> str:
    if value != value:
        return "missing"
    if column.is_categorical:
        return value_text([*column.categories, "unseen"][int(value)])
    return column.text(value) if column.kind == "date" else f"{value:g}"


def _edges(table: PathTable, index: int, values: Array | None) -> Array:
    """The borders of the cells along one axis: the table's own thresholds, so that the regions are exact."""
    if table.columns[index].is_categorical:
        return np.arange(max(1, len(table.columns[index].categories)) + 1) - 0.5
    cuts = np.unique(table.tree.cut[table.tree.column == index])
    span = np.concatenate((cuts, [] if values is None else values))
    span = span[np.isfinite(span)] if np.isfinite(span).any() else np.zeros(1)
    margin = np.ptp(span) * (0.25 if values is None else 0.05) or abs(span[0]) / 2 or 1
    low, high = span.min() - margin, span.max() + margin
    if len(cuts) > _MOST_CELLS_A_SIDE:
        return np.linspace(low, high, _MOST_CELLS_A_SIDE + 1)
    return np.concatenate(([low], cuts[np.isfinite(cuts)], [high]))


def _frame_of_values(table: PathTable, values: Mapping[int, Any], rows: int) -> Frame:
    def cells(index: int) -> Cells:
        column, numbers = table.columns[index], np.broadcast_to(np.ravel(values[index]), rows)
        if column.is_categorical:
            return Cells("categorical", np.nan_to_num(numbers, nan=-1).astype(np.int32), [*column.categories, object()])
        return Cells(column.kind, numbers)

    return Frame(rows, len(table.columns), None, cells)


def _jittered(column: Column, values: Array, seed: int) -> Array:
    """Rows in one category would hide each other."""
    return values + np.random.default_rng(seed).uniform(-0.3, 0.3, len(values)) if column.is_categorical else values
