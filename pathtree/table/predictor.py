"""Send a user's rows through a table's index, a block at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ..data.cells import Cells, values_for
from ..data.columns import Array, Column
from ..data.frames import Frame
from ..threads import keep_freed_memory, run_all
from .index import Block, Index
from .tree import LEAF, NO_ANSWER, Tree, pick, shares

# Long enough for threads to run free of the interpreter lock, short enough to stay in the cache.
_BLOCK_ROWS = 32_768
_BLOCK_CELLS = 1 << 21
_FEW_ROWS = 16

Rows = slice | Array


class Predictor:
    """Holds no state between calls, so several threads can share one.

    With `fallback`, unseen values get the answer of the node where they stop and missing values are shared
    among the branches. Without it, both get no answer.
    """

    def __init__(self, tree: Tree, columns: Sequence[Column], fallback: bool) -> None:
        self._columns, self._fallback = columns, fallback
        self._index = Index(tree, np.array([column.is_categorical for column in columns], bool))
        self.tested = np.flatnonzero(np.bincount(tree.column[tree.column != LEAF])).tolist()
        self._only_numbers = all(columns[index].kind == "numeric" for index in self.tested)
        self._slots = np.searchsorted(self.tested, self._index.column)
        self.node_label = tree.label
        self.node_proba = shares(tree.weights) if fallback else np.zeros(tree.weights.shape)
        unweighted = np.flatnonzero(~self.node_proba.any(axis=1) & (tree.label != NO_ANSWER))
        self.node_proba[unweighted, tree.label[unweighted]] = 1
        if fallback:
            unweighted = np.flatnonzero(~self.node_proba.any(axis=1))
            if len(unweighted):
                self.node_proba[unweighted] = shares(tree.summed_from_leaves(self.node_proba))[unweighted]
            self.node_label = np.where(tree.column == LEAF, tree.label, pick(self.node_proba))

    def labels(self, frame: Frame, positions: Sequence[int]) -> Array:
        return self._answers(frame, positions, self.node_label, pick)

    def probabilities(self, frame: Frame, positions: Sequence[int]) -> Array:
        return self._answers(frame, positions, self.node_proba, lambda blended: blended)

    def resting_places(self, frame: Frame, positions: Sequence[int]) -> tuple[Array, Array, Array]:
        """Rows, nodes and shares, sorted by row."""
        block_of, size = self._blocks(frame, positions)
        pieces = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for start in range(0, frame.rows, size):
            for rows, nodes, weights in self._index.spread(block_of(slice(start, start + size)), self._fallback):
                pieces.append((rows + start, nodes, weights))
        rows, nodes, weights = map(np.concatenate, zip(*pieces))
        order = np.lexsort((nodes, -weights, rows))
        return rows[order], nodes[order], weights[order]

    def _answers(
        self, frame: Frame, positions: Sequence[int], by_node: Array, from_blend: Callable[[Array], Array]
    ) -> Array:
        if frame.rows <= _FEW_ROWS:
            nodes = [self._index.descend_one(row) for row in self._few_rows(frame, positions)]
            if None not in nodes:
                return by_node.take(np.array(nodes, np.intp), axis=0)
        answers = np.empty((frame.rows, *by_node.shape[1:]), by_node.dtype)
        block_of, size = self._blocks(frame, positions)

        def share(rows: Rows, block: Block) -> None:
            answers[rows] = self._shared_answers(block, by_node, from_blend)

        def answer(start: int) -> Array:
            """Returns the rows that are put off: a few with holes cost less together with those of other blocks."""
            rows = slice(start, start + size)
            block = block_of(rows)
            holey = block.rows_with_holes()
            if len(holey) == len(block.starts):
                share(rows, block)
                return holey[:0]
            by_node.take(self._index.descend(block), axis=0, out=answers[rows], mode="wrap")
            return holey + start

        keep_freed_memory()
        put_off = np.concatenate(run_all(answer, range(0, frame.rows, size), frame.rows * 4))
        parts = [put_off[start : start + size] for start in range(0, len(put_off), size)]
        run_all(lambda rows: share(rows, block_of(rows)), parts, len(put_off) * 4)
        return answers

    def _shared_answers(self, block: Block, by_node: Array, from_blend: Callable[[Array], Array]) -> Array:
        count = len(block.starts)
        blended = np.zeros((len(self._proba_by_class), count))
        only_node = np.full(count, -1)
        for rows, nodes, weights in self._index.spread(block, self._fallback):
            whole = np.flatnonzero(weights == 1)
            only_node[rows.take(whole)] = nodes.take(whole)
            for total, proba in zip(blended, self._proba_by_class):
                total += np.bincount(rows, weights * proba.take(nodes, mode="wrap"), count)
        answers, whole = from_blend(blended.T), np.flatnonzero(only_node >= 0)
        answers[whole] = by_node.take(only_node.take(whole), axis=0)
        return answers

    @cached_property
    def _proba_by_class(self) -> Array:
        return np.ascontiguousarray(self.node_proba.T)

    def _readers(self, frame: Frame, positions: Sequence[int]) -> list[Callable[[Rows], Array]]:
        """For each tested column, a function that gives the values of some rows."""

        def reader(column: Column, cells: Cells) -> Callable[[Rows], Array]:
            if cells.kind == "categorical":
                return values_for(column, cells).__getitem__
            return lambda rows: values_for(column, Cells(cells.kind, cells.values[rows]))

        return [reader(self._columns[index], frame.cells(positions[index])) for index in self.tested]

    def _few_rows(self, frame: Frame, positions: Sequence[int]) -> Iterator[list[float]]:
        if frame.matrix is not None and self._only_numbers:
            yield from frame.matrix.astype(float, copy=False).tolist()
            return
        values = [read(slice(None)).astype(float).tolist() for read in self._readers(frame, positions)]
        for row in range(frame.rows):
            cells = [0.0] * len(self._columns)
            for index, column in zip(self.tested, values):
                cells[index] = column[row]
            yield cells

    def _blocks(self, frame: Frame, positions: Sequence[int]) -> tuple[Callable[[Rows], Block], int]:
        """A function that makes a block of some rows, and the most rows that it takes."""
        size = max(1, min(frame.rows, _BLOCK_ROWS, _BLOCK_CELLS // max(len(self.tested), self.node_proba.shape[1], 1)))
        matrix = frame.matrix
        if matrix is not None and self._only_numbers and matrix.flags.c_contiguous and matrix.dtype.kind == "f":

            def view(rows: Rows) -> Block:
                if isinstance(rows, slice):
                    return Block(matrix[rows], np.arange(len(matrix[rows])) * frame.width, self._index.column)
                return Block(matrix, rows * frame.width, self._index.column)

            return view, size
        readers, offsets = self._readers(frame, positions), self._slots * size

        def copy(rows: Rows) -> Block:
            count = len(range(frame.rows)[rows] if isinstance(rows, slice) else rows)
            buffer = np.zeros((len(readers), size))
            for slot, read in enumerate(readers):
                buffer[slot, :count] = read(rows)
            return Block(buffer.T, np.arange(count), offsets)

        return copy, size
