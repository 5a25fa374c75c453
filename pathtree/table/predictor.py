"""What each node answers, and a user's rows as blocks of numbers for the router."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ..data.cells import Cells, values_for
from ..data.columns import Array, Column
from ..data.frames import Frame
from ..speed import count_steps
from ..threads import run_all
from .passes import majorities
from .route import Block, Router
from .tree import LEAF, NO_ANSWER, Tree, shares

# A block is long enough to be worth a thread's while, and short enough to stay in the cache.
_BLOCK_ROWS = 16_384
_BLOCK_CELLS = 1 << 19
_STEPS_OF_A_ROW = 15
_FLOATS = np.dtype(np.float64), np.dtype(np.float32)


class Predictor:
    """Holds no state between calls, so several threads can share one.

    With `fallback`, unseen values get the answer of the node where they stop and missing values are shared
    among the branches. Without it, both get no answer.
    """

    def __init__(self, tree: Tree, columns: Sequence[Column], fallback: bool) -> None:
        self._tree, self._columns, self._fallback = tree, columns, fallback
        self.tested = np.flatnonzero(np.bincount(tree.column[tree.column != LEAF])).tolist()
        self._only_numbers = bool(columns) and all(columns[index].kind == "numeric" for index in self.tested)
        self._in_order = range(len(columns))
        self._routers: dict[object, Router] = {}
        self.node_label = np.where(tree.column == LEAF, tree.label, majorities(self._votes)) if fallback else tree.label

    @cached_property
    def _votes(self) -> Array:
        """The class weights that each node answers with. Where there are none, each leaf has a vote for its label."""
        tree = self._tree
        unweighted = (tree.totals == 0) | (not self._fallback)
        if not unweighted.any():
            return tree.weights
        votes = np.zeros(tree.weights.shape)
        votes[tree.label != NO_ANSWER, tree.label[tree.label != NO_ANSWER]] = 1
        return np.where(unweighted[:, None], tree.summed_from_leaves(votes), tree.weights) if self._fallback else votes

    @cached_property
    def node_proba(self) -> Array:
        return shares(self._votes)

    def labels(self, frame: Frame, positions: Sequence[int]) -> Array:
        block_at, starts = self._blocks(frame, positions)
        if len(starts) == 1:
            return block_at(0).labels()
        labels = np.empty(frame.rows, np.intp)

        def answer(start: int) -> None:
            labels[start : start + starts.step] = block_at(start).labels()

        run_all(answer, starts, frame.rows * _STEPS_OF_A_ROW)
        return labels

    def probabilities(self, frame: Frame, positions: Sequence[int]) -> Array:
        block_at, starts = self._blocks(frame, positions)
        by_node, answers = self.node_proba, np.empty((frame.rows, self._votes.shape[1]))

        def answer(start: int) -> None:
            block_at(start).probabilities(by_node, answers[start : start + starts.step])

        run_all(answer, starts, frame.rows * _STEPS_OF_A_ROW)
        return answers

    def resting_places(self, frame: Frame, positions: Sequence[int], most: int | None) -> tuple[Array, Array, Array]:
        """Rows, nodes and shares, sorted by row and then heaviest first."""
        block_at, starts = self._blocks(frame, positions)
        found = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for start in starts:
            block = block_at(start)
            for first in range(0, min(starts.step, frame.rows - start), block.together):
                rows, nodes, weights = block.pieces(first)
                order = np.lexsort((nodes, -weights, rows))
                if most is not None:
                    order = order[np.arange(len(rows)) - rows[order].searchsorted(rows[order]) < most]
                found.append((rows[order] + start, nodes[order], weights[order]))
        rows, nodes, weights = map(np.concatenate, zip(*found))
        return rows, nodes, weights

    def _blocks(self, frame: Frame, positions: Sequence[int]) -> tuple[Callable[[int], Block], range]:
        """A function that makes the block that starts at a row, and those rows."""
        count_steps(frame.rows * _STEPS_OF_A_ROW)
        matrix = frame.matrix
        is_ready = self._only_numbers and positions == self._in_order
        if is_ready and matrix is not None and _can_be_read_in_place(matrix):
            dtype = matrix.dtype
            router = self._routers.get(dtype) or self._router(dtype, [dtype] * len(self.tested), self._in_order)
            return lambda start: Block(router, matrix[start : start + _BLOCK_ROWS]), range(0, frame.rows, _BLOCK_ROWS)

        columns = [(self._columns[index], frame.cells(positions[index])) for index in self.tested]
        # Categories are looked up once, and numbers a block at a time.
        codes = [values_for(column, cells) if cells.kind == "categorical" else None for column, cells in columns]
        dtypes = tuple(cells.values.dtype for _, cells in columns)
        router = self._routers.get(dtypes) or self._router(dtypes, dtypes, np.searchsorted(self.tested, self._in_order))
        size = max(1, min(_BLOCK_ROWS, _BLOCK_CELLS // max(1, len(columns))))

        def copied(start: int) -> Block:
            rows = slice(start, start + size)
            block = np.empty((max(1, len(columns)), min(size, frame.rows - start)))
            for values, (column, cells), known in zip(block, columns, codes):
                values[:] = values_for(column, Cells(cells.kind, cells.values[rows])) if known is None else known[rows]
            return Block(router, block.T)

        return copied, range(0, frame.rows, size)

    def _router(self, key: object, dtypes: Sequence[np.dtype], places: Sequence[int] | Array) -> Router:
        """`dtypes` are those of the tested columns. Short floats are compared as short floats."""
        tree, cuts = self._tree, self._tree.cut
        for dtype in (np.float32, np.float16):
            short = [index for index, found in zip(self.tested, dtypes) if found.type is dtype]
            if short:
                cuts = np.where(np.isin(tree.column, short), tree.cut_in(dtype), cuts)
        is_categorical = np.array([column.is_categorical for column in self._columns], bool)
        votes = self._votes if self._fallback else None
        router = Router(tree, cuts, is_categorical, np.array(places, np.intp), self.node_label, votes)
        self._routers[key] = router
        return router


def _can_be_read_in_place(matrix: Array) -> bool:
    flags = matrix.flags
    return matrix.dtype in _FLOATS and flags.c_contiguous and flags.aligned
