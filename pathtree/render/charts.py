"""The lesson's small charts, as SVG: how a threshold came about, and how a pruned tree was chosen."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data.columns import Array, Column
from ..phrases import counted
from ..teach.trace import NestedTree
from .diagram import LINE_COLOUR, LIT_COLOUR, class_colour
from .grid import html_text
from .layout import text_width

_WIDTH, _LEFT, _RIGHT, _TOP, _CURVE_HEIGHT, _ROWS_HEIGHT = 400, 52, 390, 20, 56, 30
_FONT, _MOST_CUTS, _MOST_DOTS = 13, 70, 80


def threshold_chart(
    column: Column,
    values: Array,
    labels: Array,
    thresholds: Array,
    scores: Array,
    chosen: float,
    chosen_text: str,
    measure: str,
) -> str:
    """The node's rows along the column, under the score of every cut. Empty where too little is finite to draw."""
    is_finite, is_scored = np.isfinite(values), np.isfinite(scores) & np.isfinite(thresholds)
    values, labels, thresholds, scores = values[is_finite], labels[is_finite], thresholds[is_scored], scores[is_scored]
    if not len(scores) or not len(values) or not 0 < float(values.max()) - float(values.min()) < np.inf:
        return ""
    low, high, least, most = float(values.min()), float(values.max()), min(0.0, scores.min()), scores.max()
    floor = _TOP + _CURVE_HEIGHT

    def across(value: Array | float) -> Array:
        return np.interp(value, (low, high), (_LEFT + 6, _RIGHT - 6)).round().astype(int)

    # Of many cuts, the best of each stretch is drawn, so that the peak is never lost.
    kept = [
        part[scores[part].argmax()] for part in np.array_split(np.arange(len(scores)), min(len(scores), _MOST_CUTS))
    ]
    heights = (floor - _CURVE_HEIGHT * (scores[kept] - least) / (most - least or 1)).round().astype(int)
    points = [f"{x},{y}" for x, y in zip(across(thresholds[kept]).tolist(), heights.tolist())]
    parts = [
        _axes(floor, f"{least:.2g}", f"{most:.2g}"),
        _curve(points, LINE_COLOUR),
    ]
    # Each class has a line of its own, so that no dot hides one of another colour.
    sample = slice(None, None, 1 + len(values) // _MOST_DOTS)
    places, labels = across(values[sample]), labels[sample]
    present = np.unique(labels).tolist()
    for line, code in enumerate(present):
        y = round(floor + 4 + _ROWS_HEIGHT * (line + 0.5) / len(present))
        parts.append(_dots([f"{x},{y}" for x in np.unique(places[labels == code]).tolist()], class_colour(code), 7))
    x, foot = int(across(chosen)), floor + _ROWS_HEIGHT + 18
    ends = [column.text(end if column.kind == "date" else float(f"{end:.6g}")) for end in (low, high)]
    parts += [
        _mark(x, foot - 12, f"highest {measure} at {chosen_text}"),
        _text(_LEFT - 4, floor + 8 + _ROWS_HEIGHT // 2, "end", "rows"),
        _text(_LEFT, foot, "start", ends[0]),
        _text(_RIGHT, foot, "end", ends[1]),
    ]
    return _chart(parts, foot + 4, f"The {measure} of each threshold on {column.name}")


def sequence_chart(sequence: Sequence[NestedTree]) -> str:
    """Errors against paths. The scale of paths is logarithmic, since the choice is mostly among small trees."""
    if len(sequence) < 2:
        return ""
    floor, paths = _TOP + 2 * _CURVE_HEIGHT, np.log([tree.paths for tree in sequence])
    places = np.interp(paths, (paths[-1], paths[0]), (_LEFT + 6, _RIGHT - 6)).round().astype(int).tolist()
    lines = {"training": [t.training_errors for t in sequence], "held-out": [t.held_out_errors for t in sequence]}
    most = max(map(max, lines.values()))
    parts = [_axes(floor, "0", f"{most:.0f}")]
    for code, (name, errors) in enumerate(lines.items()):
        heights = np.interp(errors, (0, most), (floor, _TOP)).round().astype(int).tolist()
        parts.append(_curve([f"{x},{y}" for x, y in zip(places, heights)], class_colour(code)))
        parts.append(_dots([f"{_LEFT + 30 + 150 * code},{floor + 30}"], class_colour(code), 9))
        parts.append(_text(_LEFT + 40 + 150 * code, floor + 34, "start", f"{name} errors"))
    chosen = next(index for index, tree in enumerate(sequence) if tree.chosen)
    parts += [
        _mark(places[chosen], floor, f"chosen: {counted(sequence[chosen].paths, 'path')}"),
        _text(_LEFT, floor + 16, "start", counted(sequence[-1].paths, "path")),
        _text(_RIGHT, floor + 16, "end", counted(sequence[0].paths, "path")),
    ]
    return _chart(parts, floor + 40, "Training and held-out errors against the number of paths")


def _chart(parts: list[str], height: int, description: str) -> str:
    label = f'role="img" aria-label="{html_text(description)}"'
    return f'<svg class="chart" viewBox="0 0 {_WIDTH} {height}" {label}>{"".join(parts)}</svg>'


def _axes(floor: int, least: str, most: str) -> str:
    lines = f'<path d="M{_LEFT},{_TOP}V{floor}H{_RIGHT}" fill="none" stroke="#8d95a3"/>'
    return lines + _text(_LEFT - 4, _TOP + 5, "end", most) + _text(_LEFT - 4, floor + 3, "end", least)


def _curve(points: list[str], colour: str) -> str:
    line = f'<polyline points="{" ".join(points)}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
    return line + (_dots(points, colour, 5) if len(points) < _MOST_CUTS / 2 else "")


def _mark(x: int, foot: int, text: str) -> str:
    line = f'<path d="M{x},{_TOP - 4}V{foot}" stroke="{LIT_COLOUR}" stroke-width="1.5" stroke-dasharray="4 3"/>'
    half = round(text_width(text, _FONT) / 2)
    return line + _text(max(half, min(x, _WIDTH - half)), 12, "middle", text, LIT_COLOUR)


def _dots(points: list[str], colour: str, size: int) -> str:
    """A line of no length with round ends is the shortest way to write a dot."""
    lines = "".join(f"M{point}h0" for point in points)
    return f'<path d="{lines}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>'


def _text(x: int, y: int, anchor: str, text: str, colour: str = LINE_COLOUR) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{html_text(text)}</text>'
