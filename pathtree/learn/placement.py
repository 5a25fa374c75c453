"""Where the training rows lie in a draft, and where they would lie if a subtree were raised."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..data.columns import Array
from ..table.tree import LEAF
from .draft import Draft
from .grow import Grown
from .runs import places_of, run_starts
from .shelf import Shelf


class Moves(NamedTuple):
    """Entries that were sent down the heaviest child of their `owner`. `weight` is None if each weighs 1."""

    owner: Array
    leaf: Array
    row: Array
    weight: Array | None

    def only(self, chosen: Array) -> Moves:
        weight = None if self.weight is None else self.weight.take(chosen)
        return Moves(self.owner.take(chosen), self.leaf.take(chosen), self.row.take(chosen), weight)


class Placement:
    """A row without holes stays where it is unless it lay in a lighter sibling; only the others are sent again."""

    def __init__(self, draft: Draft, grown: Grown) -> None:
        self._draft, problem, tree = draft, draft.problem, grown.tree
        leaves, rows = (np.concatenate([entries[part] for entries in grown.resting]) for part in (0, 1))
        self._is_holey = np.zeros(problem.rows, bool)
        for column in places_of(problem.has_holes):
            if column in tree.column:
                self._is_holey |= problem.keys[problem.slot[column]] >> problem.label_bits == problem.sizes[column]
        self.has_holes = bool(self._is_holey.any())
        if self.has_holes:
            weights = np.concatenate([np.ones(len(at)) if part is None else part for at, _, part in grown.resting])
            holey = self._is_holey.take(rows)
            self._holey = Shelf(tree.position[leaves[holey]], rows[holey], weights[holey])
            leaves, rows = leaves[~holey], rows[~holey]
            draft.settled = tree.summed_from_leaves(problem.class_weights(leaves, len(tree), rows, weights[~holey]))
        self._whole = Shelf(tree.position[leaves], rows)
        grown.resting.clear()

    def entries_to_move(self, nodes: Array, heaviest: Array) -> Array:
        """How many entries `moves` would send for each node."""
        place, end = self._draft.place, self._draft.end
        count = self._whole.count(place[nodes], end[nodes]) - self._whole.count(place[heaviest], end[heaviest])
        return count + self._holey.count(place[nodes], end[nodes]) if self.has_holes else count

    def moves(self, nodes: Array, heaviest: Array) -> Moves:
        """What raising each of these children would move. The nodes may lie within one another."""
        draft, problem = self._draft, self._draft.problem
        firsts = np.concatenate((draft.place[nodes], draft.end[heaviest]))
        owner, rows = self._whole.between(firsts, np.concatenate((draft.place[heaviest], draft.end[nodes])))
        owner -= (owner >= len(nodes)) * len(nodes)
        weights = None if problem.weights is None else problem.weights.take(rows)
        has_holes = False
        if self.has_holes:
            holey_owner, holey_rows, holey_weights = self._holey_rows(nodes)
            has_holes = len(holey_rows) > 0
            weights = np.concatenate((np.ones(len(rows)) if weights is None else weights, holey_weights))
            owner, rows = np.concatenate((owner, holey_owner)), np.concatenate((rows, holey_rows))
        leaves, entries, weights = draft.route(heaviest.take(owner), rows, weights, has_holes)
        return Moves(owner.take(entries), leaves, rows.take(entries), weights)

    def _holey_rows(self, nodes: Array) -> tuple[Array, Array, Array]:
        """Each node's rows with holes, their pieces put together again."""
        draft = self._draft
        owner, rows, weights = self._holey.between(draft.place[nodes], draft.end[nodes])
        by_row = Shelf(owner * draft.problem.rows + rows, weights)
        starts = run_starts(by_row.places)
        owner, rows = np.divmod(by_row.places.take(starts), draft.problem.rows)
        return owner, rows, np.add.reduceat(by_row.fields[0], starts)

    def raise_into(self, nodes: Array, heaviest: Array, moves: Moves) -> Array:
        """Raise these children, whose subtrees are apart. Returns the nodes whose rows or tests changed."""
        draft, whole = self._draft, moves
        firsts, ends = draft.place[nodes], draft.end[nodes]
        if self.has_holes:
            is_holey = self._is_holey.take(moves.row)
            holey, whole = moves.only(places_of(is_holey)), moves.only(places_of(~is_holey))
            assert holey.weight is not None
            self._holey.replace(firsts, ends, draft.place.take(holey.leaf), holey.row, holey.weight)
        _, places, rows = self._whole.between(draft.place[heaviest], draft.end[heaviest], with_places=True)
        places, rows = np.concatenate((places, draft.place.take(whole.leaf))), np.concatenate((rows, whole.row))
        self._whole.replace(firsts, ends, places, rows)
        draft.raise_into(nodes, heaviest)
        return self._reweigh(nodes, moves, whole)

    def _reweigh(self, nodes: Array, moves: Moves, whole: Moves) -> Array:
        """Add the moves to the subtrees of these nodes, and return what changed. `whole` are those without holes."""
        draft = self._draft
        members = draft.within(nodes)
        index_of = np.empty(draft.count, np.intp)
        index_of[members] = np.arange(len(members))
        staying = draft.settled.take(members, axis=0) * (draft.column.take(members) == LEAF)[:, None]

        def weights_with(added: Moves) -> Array:
            arriving = draft.problem.class_weights(index_of.take(added.leaf), len(members), added.row, added.weight)
            return draft.summed(members, staying + arriving)

        weights = weights_with(moves)
        has_changed = np.zeros(len(members), np.intp)
        has_changed[index_of.take(moves.leaf)] = has_changed[index_of.take(nodes)] = 1
        if self.has_holes:  # a leaf may also have lost pieces of rows
            has_changed |= (weights != draft.weights[members]).any(axis=1)
        draft.weights[members], draft.settled[members] = weights, weights_with(whole) if self.has_holes else weights
        return members[draft.summed(members, has_changed) > 0]
