"""The one routine that sends rows down a tree. Compiled."""

from __future__ import annotations

import numpy as np

from .. import native
from ..buffers import Buffers, Floats
from ..data.columns import Array
from . import passes
from .constants import EPSILON
from .tree import LEAF, Tree

try:
    import cython
except ImportError:
    from .. import native as cython

# This many rows take each step together, so that the processor need not wait for one row's next node.
ROWS_IN_STEP = 256
# Missing values can send a row to every node, so fewer rows go together down a very large tree.
MOST_PIECES = 4_000_000


class Router(Buffers):
    """A tree, ready for blocks of rows that hold its column j at `places[j]`.

    Each node answers with its label, or with `votes`, its class weights. Without those a row stops at a missing value.
    """

    def __init__(
        self, tree: Tree, cuts: Array, is_categorical: Array, places: Array, labels: Array, votes: Array | None
    ) -> None:
        Buffers.__init__(self)
        nodes, parents = np.arange(len(tree)), tree.parent[1:]
        is_inner = tree.column != LEAF
        tests_category = np.append(is_categorical, False)[tree.column]
        shapes = {array.shape for array in (cuts, tree.parent, tree.branch, tree.column)}
        shapes |= {array.shape[:-1] for array in (tree.weights, votes) if array is not None}
        is_in_order = (np.diff(parents) >= 0).all() and ((parents >= 0) & (parents < nodes[1:])).all()
        if shapes != {nodes.shape} or tree.parent[0] != -1 or not is_in_order:
            raise ValueError("These nodes are not a tree in breadth-first order.")
        self.place = self.ints_from("place", np.append(places, 0)[tree.column].clip(0))
        self.width, self.nodes = self.array("place").max() + 1, len(tree)
        self.cut, self.is_categorical = self.floats_from("cut", cuts), self.ints_from("categorical", tests_category)
        self.label = self.ints_from("label", labels.reshape(len(tree)))
        self.first_child = self.ints_from("first_child", parents.searchsorted(np.arange(len(tree) + 1)) + 1)

        # A numeric test leads on by [missing, low, high]. Where there is no branch, a node leads to itself.
        following, sides = nodes.repeat(3), nodes[1:][is_inner[parents] & ~tests_category[parents]]
        following[3 * nodes[tree.parent[sides]] + 1 + (tree.branch[sides] != 0)] = sides
        self.following = self.ints_from("following", following)

        # A categorical test has its codes in ascending order, each beside the child that it leads to.
        children, codes = np.append(nodes[1:], tree.also[:, 0]), np.append(tree.branch[1:], tree.also[:, 1])
        order = np.lexsort((codes, tree.parent[children]))
        self.code, self.child = self.floats_from("code", codes[order]), self.ints_from("child", nodes[children[order]])
        owners = tree.parent[children[order]]
        self.first_code = self.ints_from("first_code", owners.searchsorted(np.arange(len(tree) + 1)))

        self.divides, self.classes = votes is not None, 0
        if votes is not None:
            # A table that was written without weights shares a row equally.
            weights = np.where(tree.totals[parents] > 0, tree.totals[1:], 1.0)
            self.share = self.floats_from("share", np.append(1, weights / np.bincount(parents, weights)[parents]))
            self.owned["votes"], self.classes = np.ascontiguousarray(votes, float).ravel(), votes.shape[1]
            self.votes, self.all_votes = native.floats(self.owned["votes"]), self.floats_from("all", votes.sum(axis=1))

    def child_for_category(self, node: int, code: float) -> int:
        low, high = self.first_code[node], self.first_code[node + 1]
        # Most tests have a branch for every code, so look first where the code would then be.
        if 0 <= code < high - low and self.code[low + native.as_int(code)] == code:
            return self.child[low + native.as_int(code)]
        while high - low > 1:
            middle = (low + high) >> 1
            if self.code[middle] <= code:
                low = middle
            else:
                high = middle
        return self.child[low] if low < high and self.code[low] == code else node


class Block(Buffers):
    """Some rows on their way down. A piece is a row, or the share of it that a missing value sent one way."""

    def __init__(self, router: Router, matrix: Array) -> None:
        Buffers.__init__(self)
        self.router, self.rows, width = router, len(matrix), matrix.shape[1]
        if width < router.width:
            raise ValueError("The rows lack a column that the tree tests.")
        by_rows = matrix.flags.c_contiguous
        self.row_step, self.column_step = width if by_rows else 1, 1 if by_rows else self.rows
        self.owned["cells"] = matrix.ravel("C" if by_rows else "F").view(matrix.dtype.type)
        self.is_single = matrix.itemsize == 4
        if self.is_single:
            self.singles = native.singles(self.owned["cells"])
        else:
            self.doubles = native.floats(self.owned["cells"])
        self.together = max(1, min(self.rows, ROWS_IN_STEP, MOST_PIECES // self.router.nodes))
        self._make_room(self.together)

    def _make_room(self, pieces: int) -> int:
        self.room, self.row, self.node = pieces, self.ints("row", pieces), self.ints("node", pieces)
        self.share, self.moving = self.floats("share", pieces), self.ints("moving", pieces)
        self.values = self.floats("values", pieces)
        return 0

    def _value(self, row: int, node: int) -> float:
        cell = row * self.row_step + self.router.place[node] * self.column_step
        return self.singles[cell] if self.is_single else self.doubles[cell]

    def _send(self, first_row: int, rows: int) -> int:
        """Send some rows down, and count the pieces. The rows themselves come first; a divided one has share 0."""
        for piece in range(rows):
            self.row[piece], self.node[piece], self.share[piece] = first_row + piece, 0, 1.0
        done, pieces = 0, rows
        while done < pieces:
            self._descend(done, pieces)
            done, pieces = pieces, self._divide(done, pieces)
        return pieces

    def _descend(self, first: int, end: int) -> None:
        """Move each piece down until it meets a leaf, a value that has no branch, or a missing value."""
        row, at, moving, values = self.row, self.node, self.moving, self.values
        cut, following, is_categorical = self.router.cut, self.router.following, self.router.is_categorical
        count = end - first
        for index in range(count):
            moving[index] = first + index
        while count:
            still_moving = 0
            for index in range(count):  # apart from the step, so that many reads of memory are under way at once
                values[index] = self._value(row[moving[index]], at[moving[index]])
            for index in range(count):
                piece, value = moving[index], values[index]
                node = at[piece]
                if is_categorical[node]:
                    child = self.router.child_for_category(node, value)
                else:
                    child = following[3 * node + (value <= cut[node]) + 2 * (value > cut[node])]
                at[piece], moving[still_moving] = child, piece
                still_moving += child != node
            count = still_moving

    def _divide(self, first: int, end: int) -> int:
        """Replace each piece that met a missing value by one for each branch, and count the pieces."""
        first_child, pieces = self.router.first_child, end
        for piece in range(first, end if self.router.divides else first):
            node, row = self.node[piece], self.row[piece]
            if first_child[node] < first_child[node + 1] and self._value(row, node) != self._value(row, node):
                for child in range(first_child[node], first_child[node + 1]):
                    if pieces == self.room:
                        self._make_room(2 * pieces)
                    self.row[pieces], self.node[pieces] = row, child
                    self.share[pieces] = self.share[piece] * self.router.share[child]
                    if self.share[pieces] > 0:
                        pieces += 1
                self.share[piece] = 0.0
        return pieces

    def _blend(self, first_row: int, rows: int, pieces: int, blends: Floats) -> None:
        """Each row's probabilities: the answers of the nodes where its pieces rest, by their shares."""
        classes, votes = self.router.classes, self.router.votes
        for index in range(rows):
            for label in range(0 if self.share[index] else classes):
                blends[index * classes + label] = 0.0
        for piece in range(rows, pieces):
            node, start = self.node[piece], (self.row[piece] - first_row) * classes
            if self.share[piece] and self.router.all_votes[node]:
                share = self.share[piece] / self.router.all_votes[node]
                for label in range(classes):
                    blends[start + label] += share * votes[node * classes + label]

    def labels(self) -> Array:
        """For each row, the label of the node where it rests or, if it is divided, the most probable class."""
        found = np.empty(self.rows, np.int64)
        label_of, labels, classes = self.router.label, native.ints(found), self.router.classes
        blends, first = self.floats("blends", self.together * classes), 0
        with cython.nogil:
            while first < self.rows:
                rows = self._answer(first, blends)
                for index in range(rows):
                    if self.share[index]:
                        labels[first + index] = label_of[self.node[index]]
                    else:
                        labels[first + index] = passes.pick(blends, index * classes, classes, EPSILON)
                first += rows
        return found

    def probabilities(self, node_probabilities: Array, out: Array) -> None:
        """Fill `out`, which is rows x classes."""
        classes = out.shape[1]
        if classes < self.router.classes or not out.flags.c_contiguous:
            raise ValueError("Expected a column for each class.")
        own_answers = np.ascontiguousarray(node_probabilities, float).reshape(self.router.nodes * classes)
        answer_of, answers = native.floats(own_answers), native.floats(out.reshape(self.rows * classes))
        blends, first = self.floats("blends", self.together * classes), 0
        with cython.nogil:
            while first < self.rows:
                rows = self._answer(first, blends)
                for index in range(rows):
                    source = answer_of if self.share[index] else blends
                    start = self.node[index] if self.share[index] else index
                    for label in range(classes):
                        answers[(first + index) * classes + label] = source[start * classes + label]
                first += rows

    def _answer(self, first_row: int, blends: Floats) -> int:
        """Send the next rows down, blend those that are divided, and say how many rows that was."""
        rows = min(self.together, self.rows - first_row)
        pieces = self._send(first_row, rows)
        if pieces > rows:
            self._blend(first_row, rows, pieces, blends)
        return rows

    def pieces(self, first_row: int) -> tuple[Array, Array, Array]:
        """The row, node and share of each piece of the `together` rows from this one."""
        count = self._send(first_row, min(self.together, self.rows - first_row)) if 0 <= first_row < self.rows else 0
        kept = np.flatnonzero(self.array("share")[:count])
        return self.array("row")[kept], self.array("node")[kept], self.array("share")[kept]
