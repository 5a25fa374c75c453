"""Send the entries of a batch down the tests that their nodes chose."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..data.columns import Array
from ..errors import InputError
from ..table.tree import EPSILON
from .batch import Batch
from .problem import Problem
from .runs import places_of, ranges
from .shelf import renumber

MOST_PIECES = 100_000_000


@dataclass(frozen=True, eq=False)
class Division:
    """Children, by `parent` (counted within the batch) and `branch`, and the entries that `child` assigns to them.

    A node that is not divided has itself as its only child. `above` is, by node, the lowest code past its cut.
    """

    parent: Array
    branch: Array
    child: Array
    rows: Array
    weights: Array | None
    above: Array


def divide(problem: Problem, batch: Batch, column: Array, cut: Array) -> Division:
    """`column` is each node's test, or negative for none; `cut` the highest code that goes left."""
    sizes, nodes = batch.sizes, len(batch.nodes)
    divides = column >= 0
    is_categorical, sizes_of_columns = problem.is_categorical[column] & divides, problem.sizes[column]
    codes = problem.codes(problem.slot[column].repeat(sizes), batch.rows)
    lowest_right = (np.where(divides, cut, sizes_of_columns) + 1).astype(codes.dtype).repeat(sizes)
    branch = codes >= lowest_right
    # Codes are unsigned, so those on the left wrap around, and are then too large to be the minimum.
    above = cut + 1 + np.minimum.reduceat(codes - lowest_right, batch.starts).astype(np.intp)
    widths = 1 + divides
    if is_categorical.any():
        widths = np.where(is_categorical, sizes_of_columns, widths)
        branch = branch + (codes.astype(np.intp) - branch) * is_categorical.repeat(sizes)
    offsets = widths.cumsum() - widths
    places, rows, weights = offsets.repeat(sizes) + branch, batch.rows, batch.weights
    holes = np.zeros(0, np.intp)
    if problem.any_holes:
        is_hole = codes == np.where(divides, sizes_of_columns, -1).repeat(sizes)
        holes, known = places_of(is_hole), places_of(~is_hole)
    if len(holes):
        all_weights = np.ones(len(rows)) if weights is None else weights
        places, rows, weights = places.take(known), rows.take(known), all_weights.take(known)
    taken, child = renumber(places, int(widths.sum()))
    parent = offsets.searchsorted(taken, "right") - 1
    if len(holes):
        piece_of, piece_child, share = share_out(batch.owner.take(holes), parent, np.bincount(child, weights), nodes)
        pieces = holes.take(piece_of)
        child, rows = np.concatenate((child, piece_child)), np.concatenate((rows, batch.rows.take(pieces)))
        weights = np.concatenate((all_weights.take(known), all_weights.take(pieces) * share))
    return Division(parent, taken - offsets[parent], child, rows, weights, above)


def share_out(at: Array, parent: Array, known: Array, parents: int) -> tuple[Array, Array, Array]:
    """Divide entries whose value is missing among the children of the parents that they are `at`.

    Children are sorted by `parent`, and have the `known` weights. Returns each piece's entry, child and share.
    """
    share = known / np.maximum(np.bincount(parent, known, parents), 1e-300)[parent]
    children = places_of(share > EPSILON)
    counts = np.bincount(parent[children], minlength=parents)
    pieces = counts.take(at)
    refuse_too_many_pieces(int(pieces.sum()))
    child = children.take(ranges((counts.cumsum() - counts).take(at), pieces))
    return np.arange(len(at)).repeat(pieces), child, share.take(child)


def refuse_too_many_pieces(pieces: int) -> None:
    if pieces > MOST_PIECES:
        raise InputError(
            f"Missing values divide the rows into more than {MOST_PIECES:,} pieces, which is the limit. "
            "Leave out the columns that are mostly missing, or limit the depth."
        )
