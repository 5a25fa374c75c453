"""C4.5's collapsing, and its pruning with subtree raising.

A verdict depends on those below it, but raising is rare. So each round judges several levels at once, on the
guess that nothing is raised, and keeps every verdict that has no raising below it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..data.columns import Array
from ..table.tree import EPSILON, LEAF, Tree
from .draft import Draft, finished, is_outermost
from .estimate import estimated_errors
from .grow import Grown
from .measures import weight_and_errors
from .placement import Moves, Placement
from .problem import Problem
from .runs import places_of
from .settings import Settings
from .shelf import renumber

COLLAPSE_ALLOWANCE = 0.001
PRUNE_ALLOWANCE = 0.1
_NEAR = PRUNE_ALLOWANCE + EPSILON
# Moving this many entries costs about as much as one more round, which bounds what a wrong guess can waste.
_ENTRIES_PER_ROUND = 10_000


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
    by_round: list[Verdict] = []
    _Pruner(draft, grown, settings.confidence, None if verdicts is None else by_round).prune()
    if verdicts is not None:
        verdicts += _in_order_by_hand(by_round, tree)
    return draft.tree()


def _collapsed(tree: Tree, verdicts: list[Verdict] | None) -> Array:
    """The highest nodes whose leaves make no fewer training errors than the node would alone."""
    as_leaf = weight_and_errors(tree.weights)[1]
    as_tree = tree.summed_from_leaves(as_leaf)
    nodes = places_of((tree.column != LEAF) & (as_tree >= as_leaf - COLLAPSE_ALLOWANCE))
    nodes = nodes[tree.position[nodes].argsort()]
    nodes = nodes[is_outermost(tree.position[nodes] + tree.size[nodes])]
    if verdicts is not None:
        for node in nodes.tolist():
            weights = tuple(tree.weights[node].tolist())
            verdicts.append(Verdict(node, node, "collapse", weights, float(as_leaf[node]), float(as_tree[node])))
    return nodes


def _in_order_by_hand(verdicts: list[Verdict], tree: Tree) -> list[Verdict]:
    """From left to right with children first, and a raised subtree judged again straight after its raising."""
    keys: list[tuple[int, ...]] = [()]
    last_raising = np.zeros(len(tree), np.intp)  # by place, as an index into `keys`
    for verdict in verdicts:
        place = int(tree.position[verdict.node])
        end = place + int(tree.size[verdict.node])
        keys.append((*keys[last_raising[place]], end, -place))
        if verdict.action == "raise":
            last_raising[place:end] = len(keys) - 1
    return [verdict for _, verdict in sorted(zip(keys[1:], verdicts))]


class _Pruner:
    def __init__(self, draft: Draft, grown: Grown, confidence: float, verdicts: list[Verdict] | None) -> None:
        self.draft, self.confidence, self.verdicts = draft, confidence, verdicts
        self.placement, self.node_at = Placement(draft, grown), grown.tree.depth_first
        self.is_waiting = np.zeros(draft.count, bool)  # by place
        self.heaviest, self.effort = np.zeros((2, draft.count), np.intp)
        self.as_leaf, self.settled_as_leaf = np.zeros((2, draft.count))

    def prune(self) -> None:
        draft = self.draft
        self._enlist(places_of(draft.alive))
        while len(places := places_of(self.is_waiting)):
            nodes = self.node_at.take(places)
            # A node is judged with all that wait in its subtree: take the smallest subtrees, as many as are cheap.
            waiting_within = places.searchsorted(draft.end.take(nodes)) - np.arange(len(nodes))
            efforts = np.bincount(waiting_within, self.effort.take(nodes)).cumsum()
            chosen = places_of(waiting_within <= max(1, int(efforts.searchsorted(_ENTRIES_PER_ROUND)) - 1))
            self._judge(nodes.take(chosen), waiting_within.take(chosen))

    def _enlist(self, nodes: Array) -> None:
        """Cost these nodes as leaves, and make the inner ones wait for a verdict."""
        draft, inner = self.draft, nodes[self.draft.column[nodes] != LEAF]
        draft.cost[nodes] = estimated_errors(draft.weights[nodes], self.confidence)
        self.as_leaf[inner] = draft.cost[inner]
        if self.placement.has_holes:
            draft.settled_cost[nodes] = estimated_errors(draft.settled[nodes], self.confidence)
            self.settled_as_leaf[inner] = draft.settled_cost[inner]
        children, counts = draft.children(inner)
        starts, totals = counts.cumsum() - counts, draft.weights[children].sum(axis=1)
        is_heaviest = np.maximum.reduceat(totals, starts).repeat(counts) - totals < EPSILON
        heaviest = self.heaviest[inner] = children[np.maximum.reduceat(np.arange(len(children)) * is_heaviest, starts)]
        self.effort[inner] = self.placement.entries_to_move(inner, heaviest)
        self.is_waiting[draft.place[inner]] = True

    def _judge(self, nodes: Array, waiting_within: Array) -> None:
        """`nodes` are in depth-first order, so that each is followed by the others of its subtree."""
        draft, as_leaf, heaviest = self.draft, self.as_leaf[nodes], self.heaviest[nodes]
        as_tree, is_guessed_leaf = self._guess(nodes, as_leaf)
        as_branch = as_leaf.copy()
        with draft.resting_at(nodes[is_guessed_leaf]):
            # Where the heaviest child is a leaf, sending all rows down it is the same as becoming a leaf.
            tried = places_of(draft.column[heaviest] != LEAF)
            moves = self.placement.moves(nodes[tried], heaviest[tried])
        as_branch[tried] = self._cost_after(moves, heaviest[tried])

        to_leaf = _is_near(as_leaf, np.minimum(as_tree, as_branch))
        to_raise = ~to_leaf & _is_near(as_branch, as_tree)
        raised_so_far = to_raise.cumsum()
        stands = raised_so_far.take(np.arange(len(nodes)) + waiting_within - 1) == raised_so_far
        if self.verdicts is not None:
            actions = np.where(to_leaf, "leaf", np.where(to_raise, "raise", "keep"))
            facts = (nodes, draft.test[nodes], actions, draft.weights[nodes], as_leaf, as_tree, as_branch)
            children_first = places_of(stands)[::-1]
            columns = (fact[children_first].tolist() for fact in (*facts, draft.test[heaviest]))
            for node, test, action, weights, *rest in zip(*columns):
                self.verdicts.append(Verdict(node, test, action, tuple(weights), *rest))
        self.is_waiting[draft.place[nodes[stands]]] = False
        draft.make_leaves(nodes[to_leaf & stands])
        to_raise &= stands
        if to_raise.any():
            moves = moves.only(places_of(to_raise[tried].take(moves.owner)))
            self._enlist(self.placement.raise_into(nodes[to_raise], heaviest[to_raise], moves))

    def _guess(self, nodes: Array, as_leaf: Array) -> tuple[Array, Array]:
        """Each node's cost as a tree, and whether it would become a leaf, if no subtree were raised."""
        draft = self.draft
        children, counts = draft.children(nodes)
        starts = counts.cumsum() - counts
        index_of = np.empty(draft.count, np.intp)
        index_of[draft.parent[nodes]] = len(nodes)  # the root's parent, -1, falls on a leaf and so on none of `nodes`
        index_of[nodes] = np.arange(len(nodes))
        parents = index_of[draft.parent[nodes]].tolist()

        def roll_up(cost: Array, alone: Array, limit: Array) -> tuple[Array, Array]:
            """Children first: a node whose subtree costs more than its `limit` counts as a leaf."""
            cost[nodes] = 0
            totals = [*np.add.reduceat(cost[children], starts).tolist(), 0.0]
            for index, parent, own, most in [*zip(range(len(nodes)), parents, alone.tolist(), limit.tolist())][::-1]:
                totals[parent] += own if totals[index] > most else totals[index]
            as_tree = np.array(totals[:-1])
            is_leaf = as_tree > limit
            cost[nodes] = np.where(is_leaf, alone, as_tree)
            return as_tree, is_leaf

        as_tree, is_leaf = roll_up(draft.cost, as_leaf, as_leaf - _NEAR)
        if self.placement.has_holes:
            roll_up(draft.settled_cost, self.settled_as_leaf[nodes], np.where(is_leaf, -np.inf, np.inf))
        return as_tree, is_leaf

    def _cost_after(self, moves: Moves, heaviest: Array) -> Array:
        """The cost of each subtree with the rows that stay in it, corrected at the leaves that others reach."""
        draft, owners = self.draft, max(len(heaviest), 1)
        pairs, pair_of = renumber(moves.leaf * owners + moves.owner, draft.count * owners)
        leaves, owner = np.divmod(pairs, owners)
        weights = draft.settled[leaves] + draft.problem.class_weights(pair_of, len(pairs), moves.row, moves.weight)
        before = draft.settled_cost if self.placement.has_holes else draft.cost
        added = estimated_errors(weights, self.confidence) - before[leaves]
        return before[heaviest] + np.bincount(owner, added, len(heaviest))


def _is_near(cost: Array, other: Array) -> Array:
    return other > cost - _NEAR
