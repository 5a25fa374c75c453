"""The trace of id3 and c45, from the offers and verdicts that were recorded while the tree was made."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import Array, value_text
from ..data.dataset import Dataset
from ..learn.batch import Batch
from ..learn.divide import divide
from ..learn.fit import learnt_table
from ..learn.grow import Progress, cut_at_midpoint, grow, is_too_light, root_batch
from ..learn.measures import TIE, entropy_of, gain_ratio, least_on_a_side, split_of_holes, weight_and_errors
from ..learn.offers import Offers, cut_scorer
from ..learn.problem import Problem
from ..learn.prune import PRUNE_ALLOWANCE, Verdict, simplify
from ..learn.runs import pick
from ..learn.settings import Settings
from ..phrases import amount, bits, counted
from ..table.paths import branch_condition
from ..table.tree import EPSILON, LEAF, shares
from .trace import (
    MOST_ROWS_LISTED,
    Branch,
    Candidate,
    Pruning,
    Step,
    Trace,
    best_cuts,
    count_table,
    entropy_formula,
)


class LearnerTrace(Trace):
    def __init__(self, data: Dataset, settings: Settings, sample_weight: Any, progress: Progress | None) -> None:
        self.data, self._settings = data, settings
        self._problem = Problem(data, sample_weight)
        self._offers: dict[int, tuple[Offers, int]] = {}
        self._verdicts: list[Verdict] = []
        self._grown = grow(self._problem, settings, self._record, progress)
        self._tree = self._grown.tree
        final, self._behind = simplify(self._problem, self._grown, settings, self._verdicts)
        self.table, self.algorithm = learnt_table(data, final, settings), settings.algorithm
        self._measure = settings.criterion.replace("_", " ")
        self.title = f"{'C4.5' if settings.is_c45 else 'ID3'} by {self._measure}"
        self.depths = self._tree.depth[self._tree.depth_first]
        self._distinct: dict[int, Array] = {}
        self._lineage = {0: root_batch(self._problem, settings)}
        self._divided: set[int] = set()

    def _record(self, nodes: Array, offers: Offers) -> None:
        self._offers.update((node, (offers, row)) for row, node in enumerate(nodes.tolist()))

    def _number(self, node: int) -> int:
        return int(self._tree.position[node]) + 1

    def nodes_behind_table(self) -> list[int | None]:
        return [self._number(node) if node < len(self._tree) else None for node in self._behind.tolist()]

    def _batch(self, node: int) -> Batch:
        """The node's entries, found by dividing its ancestors again. Those of its own line are kept for the next."""
        tree, line = self._tree, [*self._tree.lineage(node)][::-1]
        for divided in self._divided - {0, *line}:
            self._divided.remove(divided)
            for child in tree.children(divided):
                del self._lineage[child]
        for step in line:
            if step not in self._lineage:
                parent = tree.parent[step : step + 1]
                batch = self._lineage[int(parent[0])]
                self._divided.add(int(parent[0]))
                division = divide(self._problem, batch, tree.column[parent], self._grown.cut[parent])
                order = np.argsort(division.child, kind="stable")
                parts = np.split(order, np.cumsum(np.bincount(division.child))[:-1])
                for child, entries in zip(tree.children(int(parent[0])), parts):
                    weights = None if division.weights is None else division.weights[entries]
                    nodes, sizes = np.array([child]), np.array([len(entries)])
                    self._lineage[child] = Batch(nodes, tree.weights[nodes], sizes, division.rows[entries], weights)
        return self._lineage[node]

    def step(self, node: int) -> Step:
        tree, index = self._tree, int(self._tree.depth_first[self.checked(node) - 1])
        batch, weights = self._batch(index), tree.weights[index]
        steps = [(tree.parent[step], tree.branch[step]) for step in tree.lineage(index)][::-1]
        conditions = tuple(
            branch_condition(self.data.columns[tree.column[above]], float(tree.threshold[above]), [int(branch)])
            for above, branch in steps
        )
        winner = int(tree.column[index])
        candidates: tuple[Candidate, ...] = ()
        tied: tuple[str, ...] = ()
        if index in self._offers:
            used = set() if self._settings.is_c45 else {tree.column[above] for above, _ in steps}
            columns = [column for column in range(len(self.data.columns)) if column not in used]
            candidates = tuple(self._candidate(batch, column) for column in columns)
            tied = tuple(self.data.columns[column].name for column in self._tied(index))
        label = self.data.classes[pick(shares(weights))]
        return Step(
            node=node,
            parent=self._number(tree.parent[index]) if index else None,
            depth=len(steps),
            conditions=conditions,
            rows=tuple((np.sort(self._problem.source[batch.rows])[:MOST_ROWS_LISTED] + 1).tolist()),
            row_count=len(batch.rows),
            weights=tuple(weights.tolist()),
            entropy=entropy_of(weights.tolist()),
            candidates=candidates,
            winner=None if winner == LEAF else self.data.columns[winner].name,
            tied=tied,
            label=label if winner == LEAF else None,
            reason=self._why_leaf(index, label) if winner == LEAF else self._why_winner(index, tied),
        )

    def _tied(self, node: int) -> list[int]:
        """The columns that scored as high as the winner, and lost by standing later."""
        offers, row = self._offers[node]
        winner, score = offers.winner[row], offers.score[row]
        close = offers.eligible[row] & (np.abs(score - score[winner]) <= (EPSILON if self._settings.is_c45 else TIE))
        return [column for column in np.flatnonzero(close).tolist() if winner not in (column, LEAF)]

    def _why_winner(self, node: int, tied: tuple[str, ...]) -> str:
        offers, row = self._offers[node]
        winner = offers.winner[row]
        column = self.data.columns[winner]
        at = "" if column.is_categorical else f" at {column.text(float(self._tree.threshold[node]))}"
        reason = f"Split on {column.name}{at}: its {self._measure}, {bits(offers.score[row, winner])}, is the highest"
        if self._settings.is_c45:
            reason += f" among the offers whose gain reaches the average, {bits(offers.average[row])}"
        return reason + (f". It ties with {', '.join(tied)}; the first column wins a tie." if tied else ".")

    def _why_leaf(self, node: int, label: Any) -> str:
        weights, settings = self._tree.weights[node : node + 1], self._settings
        weight, errors = weight_and_errors(weights)
        if errors[0] < EPSILON:
            return f"Leaf {value_text(label)}: all its rows have one class."
        if is_too_light(weight, settings)[0]:
            cause = f"{amount(weights.sum())} rows cannot fill two branches of {amount(settings.min_leaf)}"
        elif node not in self._offers:
            cause = f"it is at the greatest depth allowed, {settings.max_depth}"
        elif not settings.is_c45:
            cause = "no unused column can divide its rows"
        else:
            offers, row = self._offers[node]
            cause = (
                f"no offer has a {self._measure} above zero"
                if offers.offered[row].any()
                else "no column makes an offer"
            )
        tie = ", the first class of a tie" if np.count_nonzero(weights.max() - weights < EPSILON) > 1 else ""
        return f"Leaf {value_text(label)}: {cause}. It takes the majority{tie}."

    def cut_scores(self, node: int, column: int) -> tuple[Array, Array, Array]:
        return self._cuts(self._batch(int(self._tree.depth_first[self.checked(node) - 1])), column)[1:]

    def _cuts(self, batch: Batch, column: int) -> tuple[Array, Array, Array, Array]:
        """The grower's own scorer, run again on one node: each cut's lower code, threshold, gain and ratio."""
        problem, slot = self._problem, self._problem.slot[column]
        scorer = cut_scorer(problem, batch, self._settings, column)
        cuts = scorer.cuts(slice(slot, slot + 1))
        places, codes = np.flatnonzero(cuts.is_cut), scorer.sorter.codes(cuts.keys[0]).astype(np.intp)
        if column not in self._distinct:
            self._distinct[column] = problem.distinct_values(column)
        values, below = self._distinct[column], codes[places]
        thresholds = values[cut_at_midpoint(values, below, codes[places + 1]) if self._settings.is_c45 else below]
        information = cuts.information[0, places] * scorer.unit
        split = cuts.terms.split[0, places] * scorer.unit + split_of_holes(batch.totals, cuts.terms.known[0])
        return below, thresholds, information / batch.totals, gain_ratio(information, split)

    def _candidate(self, batch: Batch, index: int) -> Candidate:
        offers, row = self._offers[batch.nodes[0]]
        problem, column = self._problem, self.data.columns[index]
        candidate = Candidate(column.name, self._verdict(offers, row, index))
        codes = problem.codes(problem.slot[index], batch.rows).astype(np.intp)
        known = np.flatnonzero(codes != problem.sizes[index])
        if not len(known) or not column.is_categorical and not offers.count[row, index]:
            return candidate
        branch, threshold = codes[known], 0.0
        if not column.is_categorical:
            below, thresholds, gains, ratios = self._cuts(batch, index)
            threshold = float(thresholds[np.searchsorted(below, offers.cut[row, index])])
            cuts = best_cuts(thresholds, gains, ratios, ratios if self._settings.cuts_by_ratio else gains)
            candidate = replace(candidate, threshold=threshold, cuts=cuts, cut_count=len(below))
            branch = (branch > offers.cut[row, index]).astype(np.intp)
        labels, weights = problem.labels[batch.rows[known]], None if batch.weights is None else batch.weights[known]
        branches, count = count_table(column, threshold, branch, labels, weights, problem.classes)
        known_weights = np.bincount(labels, weights).tolist()
        gain, penalty, split_info, ratio = (
            float(array[row, index]) for array in (offers.gain, offers.penalty, offers.split_info, offers.ratio)
        )
        missing = float(batch.totals[0] - sum(known_weights)) if len(known) < len(codes) else 0.0
        candidate = replace(candidate, branches=branches, branch_count=count, missing=missing)
        candidate = replace(candidate, gain=gain, penalty=penalty, split_info=split_info, ratio=ratio)
        return replace(candidate, working=_working(candidate, known_weights, np.bincount(branch, weights).tolist()))

    def _verdict(self, offers: Offers, row: int, index: int) -> str:
        settings, is_categorical = self._settings, self.data.columns[index].is_categorical
        if offers.winner[row] == index:
            return "wins"
        if offers.eligible[row, index]:
            return "many-valued, so not in the average" if settings.is_c45 and self._problem.many_valued[index] else ""
        if offers.offered[row, index]:
            return "gain below the average"
        if not is_categorical and offers.count[row, index]:
            return "no offer: the penalty takes all its gain"
        if not settings.min_leaf:
            return "cannot divide these rows"
        if is_categorical:
            return f"no offer: fewer than two branches hold {amount(settings.min_leaf)} rows"
        least = least_on_a_side(offers.known[row, index], self._problem.class_count, settings)
        return f"no offer: no cut leaves {amount(float(least))} rows on each side"

    def pruning(self, nodes: Iterable[int]) -> list[Pruning]:
        wanted = set(nodes)
        return [self._pruning(verdict) for verdict in self._verdicts if self._number(verdict.test) in wanted]

    def _pruning(self, verdict: Verdict) -> Pruning:
        label = value_text(self.data.classes[pick(shares(np.array(verdict.weights)))])
        moved = "" if verdict.test == verdict.node else f"Now in the place of node {self._number(verdict.node)}. "
        raised = None
        if verdict.action == "collapse":
            reason = f"Its leaves make no fewer training errors than it does alone, so it becomes the leaf {label}."
        elif verdict.action == "leaf":
            reason = f"A leaf is within {PRUNE_ALLOWANCE} of the best, so it becomes the leaf {label}."
        elif verdict.action == "raise" and verdict.heaviest_test is not None:
            raised = self._number(verdict.heaviest_test)
            reason = (
                f"Its heaviest branch, node {raised}, is within {PRUNE_ALLOWANCE} of the "
                "subtree, so it is raised into this place and pruned again."
            )
        else:
            reason = f"The subtree is better by more than {PRUNE_ALLOWANCE}, so it stays."
        numbers = verdict.as_leaf, verdict.as_tree, verdict.as_branch
        return Pruning(self._number(verdict.test), verdict.action, *numbers, moved + reason, raised)


def _working(candidate: Candidate, known_weights: list[float], branch_weights: list[float]) -> tuple[str, ...]:
    """The arithmetic of one candidate, with its numbers filled in."""
    known = sum(known_weights)
    total = known + candidate.missing

    def term(branch: Branch) -> str:
        return f"{amount(sum(branch.weights))}/{amount(known)} × {bits(entropy_of(branch.weights))}"

    remainder = " + ".join(map(term, candidate.branches))
    if candidate.branch_count > len(candidate.branches):
        remainder += " + ..."
    gain = f"{bits(entropy_of(known_weights))} - ({remainder})"
    lines = []
    if candidate.missing:
        lines.append(
            f"entropy of the known rows = {entropy_formula(known_weights)} = {bits(entropy_of(known_weights))}"
        )
        gain = f"{amount(known)}/{amount(total)} × ({gain})"
    lines.append(f"gain = {gain} = {bits(candidate.gain)}")
    numerator = bits(candidate.gain)
    if candidate.penalty:
        tried = counted(candidate.cut_count, "threshold")
        lines.append(
            f"penalty for trying {tried} = log2({candidate.cut_count})/{amount(total)} = {bits(candidate.penalty)}"
        )
        numerator = f"({numerator} - {bits(candidate.penalty)})"
    lines.append(
        f"split information = {entropy_formula([*branch_weights, candidate.missing])} = {bits(candidate.split_info)}"
    )
    if (candidate.split_info or 0) > EPSILON / total:
        lines.append(f"gain ratio = {numerator} / {bits(candidate.split_info)} = {bits(candidate.ratio)}")
    return tuple(lines)
