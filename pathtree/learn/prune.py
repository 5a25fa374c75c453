"""C4.5's collapsing, and its pruning with subtree raising.

Pruning goes in waves: all nodes whose children are done are judged together.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON, LEAF, Tree, places_of
from .draft import Draft, finished
from .estimate import estimated_errors
from .grow import Grown, errors_of
from .problem import Problem
from .settings import Settings
from .shelf import Shelf

COLLAPSE_ALLOWANCE = 0.001
PRUNE_ALLOWANCE = 0.1


class Verdict(NamedTuple):
    """One decision. `action` is collapse, leaf, raise or keep; a collapse compares training errors, not estimates.

    `test` and `heaviest_test` are the grown nodes whose tests the node and its heaviest child hold by then.
    """

    node: int
    test: int
    action: str
    weights: tuple[float, ...]
    as_leaf: float
    as_tree: float
    as_branch: float | None = None
    heaviest_test: int | None = None


def simplify(
    problem: Problem, grown: Grown, settings: Settings, verdicts: list[Verdict] | None = None
) -> tuple[Tree, Array]:
    """The final tree, and the grown node behind each of its nodes. Decisions are added to `verdicts`, if given."""
    tree = grown.tree
    collapsed = _collapsed(tree, verdicts) if settings.is_c45 else np.zeros(0, np.intp)
    if not settings.prune or len(tree) == 1:
        column = tree.column.copy()
        column[collapsed] = LEAF
        return finished(tree.parent, tree.branch, column, tree.threshold, tree.weights)
    draft = Draft(problem, grown)
    draft.make_leaves(collapsed)
    _Pruner(draft, grown, settings.confidence, verdicts).prune()
    return draft.tree()


def _collapsed(tree: Tree, verdicts: list[Verdict] | None) -> Array:
    """The highest nodes whose leaves make no fewer training errors than the node would alone."""
    as_leaf = errors_of(tree.weights)
    as_tree = tree.summed_from_leaves(as_leaf)
    nodes = places_of((tree.column != LEAF) & (as_tree >= as_leaf - COLLAPSE_ALLOWANCE))
    nodes = nodes[tree.position[nodes].argsort()]
    covered_until = np.maximum.accumulate(np.concatenate(([0], (tree.position + tree.size)[nodes])))
    nodes = nodes[tree.position[nodes] >= covered_until[:-1]]
    if verdicts is not None:
        for node in nodes.tolist():
            weights = tuple(tree.weights[node].tolist())
            verdicts.append(Verdict(node, node, "collapse", weights, float(as_leaf[node]), float(as_tree[node])))
    return nodes


class _Trial(NamedTuple):
    """All rows of some nodes, sent down their heaviest children. `*_owner` index those nodes."""

    leaves: Array
    leaf_owner: Array
    weights: Array
    settled: Array
    piece_owner: Array
    piece_leaf: Array
    piece_row: Array
    piece_weight: Array


class _Pruner:
    """A row without holes stays where it is unless it lay in a lighter sibling; only the others are sent again."""

    def __init__(self, draft: Draft, grown: Grown, confidence: float, verdicts: list[Verdict] | None) -> None:
        problem, tree = draft.problem, grown.tree
        self.draft, self.problem, self.confidence, self.verdicts = draft, problem, confidence, verdicts
        leaves, rows = (np.concatenate([entries[part] for entries in grown.resting]) for part in (0, 1))
        self.is_holey = np.zeros(problem.rows, bool)
        for column in places_of(problem.has_holes):
            if column in tree.column:
                self.is_holey |= problem.keys[problem.slot[column]] >> problem.label_bits == problem.sizes[column]
        self.holey = Shelf(leaves[:0], rows[:0], np.zeros(0))
        if self.is_holey.any():
            weights = np.concatenate([np.ones(len(at)) if part is None else part for at, _, part in grown.resting])
            holey = self.is_holey.take(rows)
            self.holey = Shelf(tree.position[leaves[holey]], rows[holey], weights[holey])
            leaves, rows = leaves[~holey], rows[~holey]
            draft.settled = tree.summed_from_leaves(problem.class_weights(leaves, len(tree), rows, weights[~holey]))
        self.whole = Shelf(tree.position[leaves], rows)
        grown.resting.clear()
        # Leaves that are added later start empty, and cost nothing.
        self.cost = estimated_errors(draft.weights, confidence)
        self.waiting_for = np.zeros(len(tree), np.intp)

    def prune(self) -> None:
        draft = self.draft
        ready = self._schedule(places_of(draft.alive & (draft.column != LEAF)))
        while len(ready):
            done, again = self._judge(ready[draft.place[ready].argsort()])
            parents = draft.parent[done[done > 0]]
            np.subtract.at(self.waiting_for, parents, 1)
            parents = np.array([*{*parents[self.waiting_for[parents] == 0].tolist()}], np.intp)
            ready = np.concatenate((parents, again))

    def _schedule(self, nodes: Array, tops: Array | int = 0) -> Array:
        """Make these inner nodes wait for one another, up to `tops`, and return those that need not."""
        np.add.at(self.waiting_for, self.draft.parent[nodes[nodes != tops]], 1)
        return nodes[self.waiting_for[nodes] == 0]

    def _judge(self, nodes: Array) -> tuple[Array, Array]:
        """Returns the nodes that are now done, and those that are ready to be pruned again."""
        draft = self.draft
        children, counts = draft.children(nodes)
        starts = counts.cumsum() - counts
        child_weights = draft.weights[children]
        weights = draft.weights[nodes] = np.add.reduceat(child_weights, starts)
        draft.settled[nodes] = np.add.reduceat(draft.settled[children], starts)
        as_tree = np.add.reduceat(self.cost[children], starts)

        totals = child_weights.sum(axis=1)
        is_heaviest = np.maximum.reduceat(totals, starts).repeat(counts) - totals < EPSILON
        heaviest = children[np.maximum.reduceat(np.arange(len(children)) * is_heaviest, starts)]
        # Where the heaviest child is a leaf, sending all rows down it is the same as becoming a leaf.
        tried = places_of(draft.column[heaviest] != LEAF)
        trial = self._try(nodes[tried], heaviest[tried])
        costs = estimated_errors(np.concatenate((weights, trial.weights)), self.confidence)
        as_leaf, trial_costs = costs[: len(nodes)], costs[len(nodes) :]
        as_branch = as_leaf.copy()
        as_branch[tried] = np.bincount(trial.leaf_owner, trial_costs)

        to_leaf = as_leaf - np.minimum(as_tree, as_branch) - PRUNE_ALLOWANCE < EPSILON
        to_raise = ~to_leaf & (as_branch - as_tree - PRUNE_ALLOWANCE < EPSILON)
        if self.verdicts is not None:
            actions = np.where(to_leaf, "leaf", np.where(to_raise, "raise", "keep"))
            facts = (nodes, draft.test[nodes], actions, weights, as_leaf, as_tree, as_branch, draft.test[heaviest])
            for node, test, action, node_weights, *rest in zip(*(fact.tolist() for fact in facts)):
                self.verdicts.append(Verdict(node, test, action, tuple(node_weights), *rest))
        self.cost[nodes] = np.where(to_leaf, as_leaf, as_tree)
        if to_leaf.any():
            draft.make_leaves(nodes[to_leaf])
        again = nodes[:0]
        if to_raise.any():
            is_raised = to_raise[tried]
            chosen = is_raised[trial.leaf_owner]
            self.cost[trial.leaves[chosen]] = trial_costs[chosen]
            again = self._raise(nodes[to_raise], heaviest[to_raise], trial, is_raised)
        return nodes[~to_raise], again

    def _try(self, nodes: Array, heaviest: Array) -> _Trial:
        draft, problem = self.draft, self.problem
        firsts = np.concatenate((draft.place[nodes], draft.end[heaviest]))
        owner, rows = self.whole.between(firsts, np.concatenate((draft.place[heaviest], draft.end[nodes])))
        owner %= max(len(nodes), 1)
        weights = None if problem.weights is None else problem.weights.take(rows)
        has_holes = False
        if len(self.holey):
            holey_owner, holey_rows, holey_weights = self._holey_rows(nodes)
            has_holes = len(holey_rows) > 0
            weights = np.concatenate((np.ones(len(rows)) if weights is None else weights, holey_weights))
            owner, rows = np.concatenate((owner, holey_owner)), np.concatenate((rows, holey_rows))
        reached, entries, piece_weights = draft.route(heaviest.take(owner), rows, weights, has_holes)
        owner, rows = owner.take(entries), rows.take(entries)
        if len(self.cost) < len(draft.parent):
            self.cost = np.concatenate((self.cost, np.zeros(len(draft.parent) - len(self.cost))))

        leaf_owner, members = draft.within(heaviest)
        is_leaf = places_of(draft.column.take(members) == LEAF)
        leaf_owner, leaves = leaf_owner.take(is_leaf), members.take(is_leaf)
        index_of = np.empty(draft.count, np.intp)
        index_of[leaves] = np.arange(len(leaves))
        at, staying = index_of.take(reached), draft.settled[leaves]
        settled = all_weights = staying + problem.class_weights(
            at, len(leaves), rows, None if weights is None else piece_weights
        )
        if has_holes:
            settled = staying + problem.class_weights(at, len(leaves), rows, piece_weights * ~self.is_holey.take(rows))
        return _Trial(leaves, leaf_owner, all_weights, settled, owner, reached, rows, piece_weights)

    def _holey_rows(self, nodes: Array) -> tuple[Array, Array, Array]:
        """Each node's rows with holes, their pieces put together again."""
        owner, rows, weights = self.holey.between(self.draft.place[nodes], self.draft.end[nodes])
        by_row = Shelf(owner * self.problem.rows + rows, weights)
        starts = places_of(np.diff(by_row.places, prepend=-1))
        owner, rows = np.divmod(by_row.places.take(starts), self.problem.rows)
        return owner, rows, np.add.reduceat(by_row.fields[0], starts)

    def _raise(self, nodes: Array, heaviest: Array, trial: _Trial, is_raised: Array) -> Array:
        """Make the trial real for these nodes, and schedule the parts of their new subtrees that changed."""
        draft = self.draft
        chosen = is_raised[trial.leaf_owner]
        leaves = trial.leaves[chosen]
        reweighted = leaves[(draft.weights[leaves] != trial.weights[chosen]).any(axis=1)]
        draft.weights[leaves], draft.settled[leaves] = trial.weights[chosen], trial.settled[chosen]

        pieces = places_of(is_raised.take(trial.piece_owner))
        places, rows = draft.place.take(trial.piece_leaf.take(pieces)), trial.piece_row.take(pieces)
        changed = np.sort(np.concatenate((places, draft.place[reweighted])))
        firsts, ends = draft.place[nodes], draft.end[nodes]
        holey = self.is_holey.take(rows)
        if holey.any():
            self.holey.replace(firsts, ends, places[holey], rows[holey], trial.piece_weight.take(pieces)[holey])
        _, kept_places, kept_rows = self.whole.between(draft.place[heaviest], draft.end[heaviest], with_places=True)
        places, rows = np.concatenate((kept_places, places[~holey])), np.concatenate((kept_rows, rows[~holey]))
        self.whole.replace(firsts, ends, places, rows)

        draft.raise_into(nodes, heaviest)
        owner, members = draft.within(nodes)
        has_changed = changed.searchsorted(draft.end[members]) > changed.searchsorted(draft.place[members])
        again = (draft.column[members] != LEAF) & (has_changed | (members == nodes[owner]))
        return self._schedule(members[again], nodes[owner[again]])
