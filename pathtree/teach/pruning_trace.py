"""Why a grown tree was cut back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..data.columns import Array, value_text
from ..learn.algorithms import Algorithm
from ..learn.cross_validation import CrossValidation
from ..learn.history import History
from ..learn.prune import PRUNING_ALLOWANCE, Decision
from ..learn.weakest_link import WeakestLinks, errors_as_leaves
from ..phrases import amount, counted
from ..table.passes import majorities
from ..table.tree import LEAF, Tree
from .trace import CuttingBack, NestedTree, Pruning


def pruning_of(decision: Decision, number: Callable[[int], int], classes: Sequence[Any]) -> Pruning:
    label, raised = value_text(classes[decision.label]), None
    moved = "" if decision.test == decision.node else f"Now in the place of node {number(decision.node)}. "
    if decision.action == "collapse":
        reason = f"Its leaves make no fewer training errors than it does alone, so it becomes the leaf {label}."
    elif decision.action == "leaf":
        reason = f"A leaf is within {PRUNING_ALLOWANCE} of the best, so it becomes the leaf {label}."
    elif decision.action == "raise" and decision.heaviest_test is not None:
        raised = number(decision.heaviest_test)
        reason = (
            f"Its heaviest branch, node {raised}, is within {PRUNING_ALLOWANCE} of the "
            "subtree, so it is raised into this place and pruned again."
        )
    else:
        reason = f"The subtree is better by more than {PRUNING_ALLOWANCE}, so it stays."
    costs = decision.as_leaf, decision.as_subtree, decision.as_heaviest_branch
    return Pruning(number(decision.test), decision.action, *costs, moved + reason, raised)


def cutting_back(history: History, rules: Algorithm, rows: int, classes: Sequence[Any]) -> list[CuttingBack]:
    found = []
    if reason := rules.why_not_pruned(rows):
        found.append(CuttingBack("No pruning", reason))
    if history.cross_validation:
        found.append(_by_cross_validation(history.cross_validation, classes))
    if history.before_limit:
        found.append(_to_max_paths(history, *history.before_limit, rules, classes))
    return found


def _becomes_leaf(tree: Tree, node: int, classes: Sequence[Any]) -> str:
    return f"so it becomes the leaf {value_text(classes[majorities(tree.weights[[node]])[0]])}."


def _by_cross_validation(validation: CrossValidation, classes: Sequence[Any]) -> CuttingBack:
    sequence, tree = validation.sequence, validation.sequence.tree
    tests = tree.depth_first[tree.column[tree.depth_first] != LEAF]
    tests = tests[sequence.leaf_from[tests] < sequence.gone_from[tests]]
    cut: list[list[int]] = [[] for _ in range(len(sequence))]
    for index, node in zip(sequence.leaf_from[tests].tolist(), (tree.position[tests] + 1).tolist()):
        cut[index].append(node)
    figures = sequence.alphas, sequence.summed_over_leaves(), sequence.summed_over_leaves(errors_as_leaves(tree))
    trees = tuple(
        NestedTree(alpha, paths, round(errors, 9) + 0.0, held_out, tuple(cut[index]), index == validation.chosen)
        for index, (alpha, paths, errors, held_out) in enumerate(
            zip(*(a.tolist() for a in (*figures, validation.errors)))
        )
    )
    chosen, fewest, rows = trees[validation.chosen], amount(validation.errors.min()), amount(tree.totals[0])
    reason = (
        f"Over {validation.folds} folds, the fewest errors on held-out rows are {fewest}. Half a standard error "
        f"more is {fewest} + ½ × √({fewest} × (1 - {fewest}/{rows})) = {amount(validation.allowed)}. The smallest "
        f"tree within that has {counted(chosen.paths, 'path')} and {amount(chosen.held_out_errors)} errors."
    )
    leaves = tests[(sequence.leaf_from[tests] <= validation.chosen) & (validation.chosen < sequence.gone_from[tests])]
    in_turn = leaves[np.argsort(sequence.leaf_from[leaves], kind="stable")].tolist()
    decisions = tuple(_weakest_link(sequence, node, chosen.alpha, classes) for node in in_turn)
    return CuttingBack(f"Cross-validation chooses {counted(chosen.paths, 'path')}", reason, trees, decisions)


def _weakest_link(sequence: WeakestLinks, node: int, chosen_alpha: float, classes: Sequence[Any]) -> Pruning:
    """A node's link is reckoned on what is left of its subtree when its turn comes."""
    tree, turn = sequence.tree, sequence.leaf_from[node]
    below = tree.depth_first[tree.position[node] + 1 : tree.position[node] + tree.size[node]]
    is_leaf = (sequence.leaf_from[below] < turn) | (tree.column[below] == LEAF)
    weights = tree.weights[[node, *below[is_leaf & (sequence.gone_from[below] >= turn)]]]
    as_leaf, *of_leaves = (weights.sum(axis=1) - weights.max(axis=1)).tolist()
    saved, rows = f"({amount(as_leaf)} - {amount(sum(of_leaves))})", amount(tree.totals[0])
    link = f"By its turn it has {len(of_leaves)} leaves, so its link is {saved} / ({len(of_leaves)} - 1) / {rows} rows"
    link += f" = {sequence.alphas[turn]:.3g}."
    reason = (
        f"Its link is no stronger than the chosen tree's α, {chosen_alpha:.3g}, {_becomes_leaf(tree, node, classes)}"
    )
    return Pruning(int(tree.position[node]) + 1, "leaf", as_leaf, sum(of_leaves), None, reason, working=(link,))


def _to_max_paths(
    history: History, before: Tree, behind_before: Array, rules: Algorithm, classes: Sequence[Any]
) -> CuttingBack:
    is_kept = np.isin(behind_before, history.behind)
    has_children = np.bincount(before.parent[1:], is_kept[1:] & (behind_before[1:] >= 0), len(before)) > 0
    cut = before.depth_first[(is_kept & (before.column != LEAF) & ~has_children)[before.depth_first]]
    as_leaf, limit = errors_as_leaves(before), counted(rules.max_paths or 0, "path")
    as_subtree = before.summed_from_leaves(as_leaf)
    decisions = []
    for node in cut.tolist():
        number = int(history.grown.position[behind_before[node]]) + 1
        why = f"The best tree of at most {limit} does without its subtree, {_becomes_leaf(before, node, classes)}"
        decisions.append(Pruning(number, "leaf", float(as_leaf[node]), float(as_subtree[node]), None, why))
    reason = f"Of the prunings with at most {limit}, "
    reason += "the one with the fewest training errors is taken, and the smallest of equals."
    return CuttingBack(f"At most {limit}", reason, decisions=tuple(decisions))
