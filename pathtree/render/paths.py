"""A table's paths as numbered rows of text."""

from __future__ import annotations

from itertools import islice

from ..data.columns import value_text
from ..phrases import amount, counted, share_text
from ..table.paths import conjunction
from ..table.table import PathTable
from ..table.tree import NO_ANSWER
from .grid import Grid

_PATHS_IN_A_NOTEBOOK = 60


def path_grid(table: PathTable, most: int | None = None) -> Grid:
    tree = table.tree
    totals = tree.totals.tolist()
    rows = []
    leaves = ((node, box) for node, box in table.boxes(str) if tree.label[node] != NO_ANSWER)
    for number, (node, box) in enumerate(islice(leaves, most), 1):
        label, total = tree.label[node], totals[node]
        confidence = share_text(float(tree.weights[node, label]) / total) if total else "-"
        rows.append([str(number), conjunction(box), value_text(table.classes[label]), amount(total), confidence])
    # A table loaded without its data has no counts to show.
    width = 5 if totals[0] else 3
    header = ["path", "conditions", table.target, "rows", "confidence"]
    return Grid(header[:width], [row[:width] for row in rows], "rllrr"[:width])


def text_of(table: PathTable) -> str:
    return path_grid(table).text()


def html_of(table: PathTable) -> str:
    more = len(table) - _PATHS_IN_A_NOTEBOOK
    rest = f"<p>and {counted(more, 'more path')}</p>" if more > 0 else ""
    return path_grid(table, _PATHS_IN_A_NOTEBOOK).html() + rest
