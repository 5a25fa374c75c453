"""Predictions as CSV, and how good they were as text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..data.cells import as_categories
from ..data.columns import Array, value_text
from ..data.frames import Frame
from ..phrases import counted, listing, share_text
from ..table.table import PathTable
from .spreadsheet import csv_line

_MOST_PATHS_NAMED = 3


def predictions_csv(table: PathTable, frame: Frame, with_proba: bool, with_why: bool) -> str:
    """A header, then a line for each row. Each distinct cell is written once and then repeated."""
    header = ["prediction"]
    labels = [csv_line([value_text(label)]) for label in (*table.classes, -1)]
    columns = [[labels[code] for code in table.predict_codes(frame).tolist()]]
    if with_proba:
        header += [f"p({value_text(label)})" for label in table.classes]
        for proba in _rounded(table.predict_proba(frame)).T:
            distinct, positions = np.unique(proba, return_inverse=True)
            texts = [repr(value) for value in distinct.tolist()]
            columns.append([texts[position] for position in positions.tolist()])
    if with_why:
        header.append("why")
        columns.append(_reasons(table, frame))
    return "\n".join([csv_line(header), *map(",".join, zip(*columns))]) + "\n"


def _rounded(proba: Array) -> Array:
    """To 12 decimals, which hides the noise of adding. Only a class that is certain gets 1, and an impossible one 0."""
    is_possible = proba > 0
    is_certain = is_possible & (np.count_nonzero(is_possible, axis=1) == 1)[:, None]
    return np.where(is_certain, 1.0, proba.round(12).clip(1e-12, 1 - 1e-12) * is_possible)


def _reasons(table: PathTable, frame: Frame) -> list[str]:
    # One piece more than is named tells whether there are others.
    rows, nodes, weights = table.resting_places(frame, _MOST_PATHS_NAMED + 1)
    starts = np.searchsorted(rows, np.arange(frame.rows + 1))
    named = np.arange(len(rows)) - starts[rows] < _MOST_PATHS_NAMED
    rule = {node: str(table.match_at(node)) for node in set(nodes[named].tolist())}
    cell = {node: csv_line([text]) for node, text in rule.items()}
    reasons = [cell[node] for node in nodes[starts[:-1]].tolist()]
    for row in np.flatnonzero(np.diff(starts) > 1).tolist():
        pieces = slice(starts[row], starts[row + 1])
        shares = weights[pieces][:_MOST_PATHS_NAMED].tolist()
        parts = [f"{share_text(share)} of {rule[node]}" for share, node in zip(shares, nodes[pieces].tolist())]
        if pieces.stop - pieces.start > len(parts):
            parts.append(f"{share_text(1 - sum(shares))} of other paths")
        reasons[row] = csv_line([f"shared by a missing value: {'; '.join(parts)}"])
    return reasons


def unseen_notes(table: PathTable, frame: Frame) -> Iterator[str]:
    """A line for each column with values that training did not have. `frame` has the table's own columns."""
    for index, column in enumerate(table.columns):
        if column.is_categorical and column.categories:
            cells = as_categories(frame.cells(index))
            counts = np.bincount(cells.values + 1, minlength=len(cells.distinct) + 1)[1:].tolist()
            unseen = {v: n for v, n in zip(cells.distinct, counts) if n and column.code_of(v) == len(column.categories)}
            if unseen:
                effect = "the answer of that node" if table.fallback else "-1"
                yield (
                    f"{counted(sum(unseen.values()), 'unseen value')} in {column.name!r} ({listing(unseen, 5)}); "
                    f"a row that is tested on one gets {effect}"
                )
