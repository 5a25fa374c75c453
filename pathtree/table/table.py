"""A decision tree as a flat table of root-to-leaf paths."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.columns import Array, Column
from ..data.dataset import as_frame
from ..data.frames import Frame
from ..data.reading import Reading
from ..display import Displayed
from ..phrases import counted, printable
from .builder import TreeBuilder
from .nested import Fork, Leaf, flatten
from .paths import Bounds, Condition, Match, Path, branch_condition, narrow
from .predictor import Predictor
from .tree import LEAF, NO_ANSWER, Tree, shares


@dataclass(frozen=True, repr=False)
class PathTable(Displayed):
    """An immutable classifier that holds no training rows, and compares by value.

    `named` is false where the column names were made up, and then data is matched by position. Without
    `fallback`, as in the coursework, a row that matches no path gets -1. `origin` is the coursework result
    that the table was made from, kept so that a .mat file can hold it unchanged. `reading` says how its
    training file was read, so that other files are read alike.

    >>> import pathtree
    >>> table = pathtree.fit([["red"], ["red"], ["blue"]], ["a", "a", "b"], algorithm="id3", feature_names=["colour"])
    >>> print(table)
    path  conditions     class  rows  confidence
       1  colour = blue  b         1       1.000
       2  colour = red   a         2       1.000
    >>> print(table.match([["green"]])[0][0])
    fallback at the root: no branch for this colour
    """

    columns: tuple[Column, ...]
    classes: tuple[Any, ...]
    tree: Tree
    target: str = "class"
    named: bool = True
    fallback: bool = True
    algorithm: str = ""
    origin: Any = field(default=None, compare=False)
    reading: Reading | None = field(default=None, compare=False)

    displayed_by = "render.paths"

    @classmethod
    def from_paths(
        cls, paths: Iterable[Path], columns: Sequence[Column], classes: Sequence[Any], **details: Any
    ) -> PathTable:
        """Build a table from paths in any order. They must form a tree. `details` are the other fields."""
        builder = TreeBuilder(columns, classes)
        for path in paths:
            builder.add(
                [(test.column, test.operator, test.value) for test in path.conditions], path.label, path.weights
            )
        return cls(tuple(columns), tuple(classes), builder.tree(), **details)

    @classmethod
    def from_nested(
        cls, root: Fork | Leaf, columns: Sequence[Column], classes: Sequence[Any], **details: Any
    ) -> PathTable:
        """The inverse of `to_nested`."""
        builder = TreeBuilder(columns, classes)
        for steps, leaf, shared in flatten(root):
            builder.add(steps, leaf.label, leaf.weights, shared)
        return cls(tuple(columns), tuple(classes), builder.tree(), **details)

    def to_nested(self) -> Fork | Leaf:
        tree = self.tree
        nodes: dict[int, Fork | Leaf] = {}
        for node in reversed(range(len(tree))):
            if tree.label[node] != NO_ANSWER:
                nodes[node] = Leaf(self.classes[tree.label[node]], tuple(tree.weights[node].tolist()))
            else:
                nodes[node] = Fork(tuple((self.condition(child), nodes.pop(child)) for child in tree.children(node)))
        return nodes[0]

    def __len__(self) -> int:
        return int(np.count_nonzero(self.tree.label != NO_ANSWER))

    def __iter__(self) -> Iterator[Path]:
        trail: list[Condition] = []
        for node, depth in self.walk():
            if depth:
                trail[depth - 1 :] = [self.condition(node)]
            label = self.tree.label[node]
            if label != NO_ANSWER:
                weights = tuple(self.tree.weights[node].tolist())
                yield Path(tuple(trail), self.classes[label], weights, weights[label])

    def __getstate__(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        return tuple(self)

    @property
    def depth(self) -> int:
        return int(self.tree.depth[-1])

    @cached_property
    def target_column(self) -> Column:
        return Column(self.target, "categorical", self.classes)

    @property
    def partial(self) -> bool:
        """A tree that was read from text knows only the columns that it mentions."""
        return self.algorithm == "text"

    @property
    def open_ended(self) -> bool:
        """Such a tree, like a coursework result, does not record how many columns its data had."""
        return not self.named and (self.partial or not self.fallback)

    @property
    def importances(self) -> dict[str, float]:
        """Each column's share of the decrease in Gini impurity, weighted by rows. All zero without a decrease."""
        tree = self.tree
        squares = np.einsum("ij,ij->i", tree.weights, tree.weights)
        impurity = tree.totals - squares / np.where(tree.totals > 0, tree.totals, 1)
        decrease = impurity - np.bincount(tree.parent[1:], impurity[1:], len(tree))
        counts = (tree.column != LEAF) & (decrease > 1e-12 * tree.totals)
        by_column = np.bincount(tree.column[counts], decrease[counts], len(self.columns))
        return dict(zip((column.name for column in self.columns), shares(by_column).tolist()))

    def predict(self, X: Any) -> Array:
        """A label per row. Frames and dicts are matched by column name, arrays and lists by position."""
        return self.label_values.take(self.predict_codes(X))

    def predict_codes(self, X: Any) -> Array:
        """Each row's label as a position in `classes`, or -1 for no answer."""
        return self.predictor.labels(*self._locate(X))

    def predict_proba(self, X: Any) -> Array:
        """Rows x classes. A coursework table gives 1 to its label, and all zeros where no path matches."""
        return self.predictor.probabilities(*self._locate(X))

    def resting_places(self, X: Any, most: int | None = None) -> tuple[Array, Array, Array]:
        """`match` as three arrays: the row, the node of `tree` where it rests, and the share that rests there.

        With `most`, a row that missing values divide keeps only that many of its heaviest pieces.
        """
        return self.predictor.resting_places(*self._locate(X), most)

    def match(self, X: Any) -> list[tuple[Match, ...]]:
        """For each row the path it matched; for a row with missing values, several, heaviest first."""
        rows, nodes, weights = (array.tolist() for array in self.resting_places(X))
        whole = {node: self.match_at(node) for node in set(nodes)}
        matches: list[list[Match]] = [[] for _ in range(rows[-1] + 1 if rows else 0)]
        for row, node, weight in zip(rows, nodes, weights):
            found = whole[node]
            if weight != 1:
                found = Match(found.path, found.conditions, found.label, weight, found.stopped_at)
            matches[row].append(found)
        return [tuple(found) for found in matches]

    def counting(self, X: Any, labels: Array) -> PathTable:
        """The same table, each path weighted by the rows that match it. `labels` are positions in `classes`."""
        rows, nodes, shares = self.resting_places(X)
        weights = np.zeros(self.tree.weights.shape)
        np.add.at(weights, (nodes, labels[rows]), shares * (self.tree.label[nodes] != NO_ANSWER))
        return replace(self, tree=replace(self.tree, weights=self.tree.summed_from_leaves(weights)))

    def match_at(self, node: int) -> Match:
        """The match of a whole row that rests at a node of `tree`."""
        conditions = tuple(self.condition(step) for step in self.tree.lineage(node))[::-1]
        path, column = int(self.tree.path_of[node]), self.tree.column[node]
        stopped_at = None if column == LEAF else self.columns[column].name
        return Match(None if path < 0 else path, conditions, self.answer_at(node), 1.0, stopped_at)

    def answer_at(self, node: int) -> Any:
        """The label of a row that rests at a node of `tree`."""
        code = self.predictor.node_label[node]
        return -1 if code == NO_ANSWER else self.classes[code]

    def condition(self, node: int) -> Condition:
        """The condition that leads from its parent to a node of `tree`."""
        return self._conditions[node - 1]

    def walk(self) -> Iterator[tuple[int, int]]:
        """Each node of `tree` and its depth, parents before children and paths in order."""
        order = self.tree.depth_first
        return zip(order.tolist(), self.tree.depth[order].tolist())

    def boxes(self, describe: Callable[[Bounds], Any] = lambda bounds: bounds) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """As `walk`, each node with the merged bounds that lead to it. Each is described once for all its paths."""
        trail: list[tuple[dict[str, Bounds], dict[str, Any]]] = [({}, {})]
        for node, depth in self.walk():
            if depth:
                condition, (box, described) = self.condition(node), trail[depth - 1]
                trail[depth:] = [(box := box.copy(), described := described.copy())]
                narrow(box, condition)
                described[condition.column] = describe(box[condition.column])
            yield node, tuple(trail[depth][1].values())

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'path')}, depth {self.depth}, {counted(len(self.columns), 'column')}"
        return f"<PathTable for {printable(self.target)}: {size}>"

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.tree, self.columns, self.fallback)

    def _locate(self, X: Any) -> tuple[Frame, Sequence[int]]:
        frame = as_frame(X, one_row_if_flat=len(self.columns) > 1)
        if frame.rows == 0:
            return as_frame(np.zeros((0, len(self.columns)))), range(len(self.columns))
        if self.partial:
            positions = frame.positions_of(self.columns, self.named, self.open_ended, partial=True)
            return frame.spelt_as(self.columns, positions), range(len(self.columns))
        return frame, frame.positions_of(self.columns, self.named, self.open_ended)

    @cached_property
    def _conditions(self) -> list[Condition]:
        tree = self.tree
        tests = zip(*(array[tree.parent[1:]].tolist() for array in (tree.column, tree.threshold, tree.strict)))
        branches, has_sets = tree.branch.tolist(), len(tree.also)
        return [
            branch_condition(self.columns[index], threshold, tree.codes(node) if has_sets else [branches[node]], strict)
            for node, (index, threshold, strict) in enumerate(tests, 1)
        ]

    @cached_property
    def label_values(self) -> Array:
        """Labels by code, in an array of their own type. The code -1 reaches the last entry."""
        values = [*self.classes] if self.fallback and len(self) else [*self.classes, -1]
        types = set(map(type, values))
        if types == {bool} or types <= {int, float}:
            return np.array(values)
        return np.fromiter(values, object, len(values))
