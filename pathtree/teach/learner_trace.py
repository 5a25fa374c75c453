"""The trace of id3, c45 and cart. Each step is scored again, when it is asked for, by the grower's own scorer."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import Array, value_text
from ..learn.algorithms import Algorithm
from ..learn.fit import learn, learnt_table
from ..learn.grow import Progress
from ..learn.history import History
from ..learn.measures import entropy_of, gini_of
from ..learn.scoring import Scores, Split, reason_to_stop, score_cuts, score_node, score_subsets
from ..learn.thresholds import thresholds_between
from ..learn.training import Node, TrainingSet
from ..phrases import amount, bits, first_few
from ..table.passes import majorities
from ..table.paths import branch_condition
from ..table.tree import EPSILON, LEAF
from .pruning_trace import cutting_back, pruning_of
from .trace import (
    MEASURES,
    MOST_CUTS_LISTED,
    MOST_ROWS_LISTED,
    Candidate,
    Cut,
    Pruning,
    Step,
    Subset,
    Trace,
    best_few,
    count_table,
    cuts_of,
)
from .working import entropy_working, gini_working, threshold_origin


class LearnerTrace(Trace):
    def __init__(self, training: TrainingSet, rules: Algorithm, progress: Progress | None = None) -> None:
        self.data, self._training, self._rules, self._history = training.data, training, rules, History()
        self.table = learnt_table(
            self.data, learn(training.root, rules, progress=progress, history=self._history), rules
        )
        self._tree = self._history.grown
        self._grown = learnt_table(self.data, self._tree, rules)
        self.algorithm, self.criterion, self._measure = rules.name, rules.criterion, MEASURES[rules.criterion]
        self.cut_criterion = rules.cut_criterion
        self.method = f"{rules.title} by {'Gini impurity' if rules.criterion == 'gini' else self._measure}"
        self.depths = self._tree.depth[self._tree.depth_first]
        self.cutting_back = cutting_back(self._history, rules, len(training.root.rows), self.data.classes)
        self._children_on_the_way: dict[int, dict[int, Node]] = {}

    def _index(self, node: int) -> int:
        return int(self._tree.depth_first[self.checked(node) - 1])

    def _number(self, index: int) -> int:
        return int(self._tree.position[index]) + 1

    def nodes_behind_table(self) -> list[int | None]:
        return [self._number(index) if index >= 0 else None for index in self._history.behind.tolist()]

    def rows_at(self, node: int) -> tuple[Array, Array]:
        found = self._node(self._index(node))
        return found.rows, found.weights

    def _node(self, index: int) -> Node:
        """Found by distributing its ancestors' rows again. Those on the way to it are kept for the next."""
        tree, node, known = self._tree, self._training.root, self._children_on_the_way
        self._children_on_the_way = {}
        for step in [*tree.lineage(index)][::-1]:
            parent = int(tree.parent[step])
            children = known.get(parent) or node.distribute(self._child_of_row(node, parent))
            self._children_on_the_way[parent], node = children, children[step]
        return node

    def _child_of_row(self, node: Node, index: int) -> Array:
        column, children = int(self._tree.column[index]), self._tree.children(index)
        values, known = node.values(column), self.data.columns[column]
        if not known.is_categorical:
            return np.where(np.isnan(values), -1, children[0] + (values.astype(float) > self._tree.threshold[index]))
        child_of_code = np.full(len(known.categories) + 1, -1)
        for child in children:
            child_of_code[self._tree.codes(child)] = child
        return child_of_code[values]

    def step(self, node: int, with_cuts: bool = True) -> Step:
        tree, index = self._tree, self._index(node)
        rows, weights, line = self._node(index), tree.weights[index], [*tree.lineage(index)][::-1]
        stop, scores = reason_to_stop(rows, self._rules, len(line)), Scores({}, None, (), None)
        if stop is None:
            tested = {int(tree.column[tree.parent[step]]) for step in line}
            used = {column for column in tested if self._rules.uses_up(self.data.columns[column].is_categorical)}
            scores = score_node(rows, self._rules, [j for j in range(len(self.data.columns)) if j not in used])
        label, is_leaf = self.data.classes[majorities(weights[None])[0]], tree.column[index] == LEAF
        tied = tuple(self.data.columns[column].name for column in scores.tied)
        if scores.winner:
            decision, why = self._split_text(scores.winner), self._why_winner(scores.winner, scores, tied)
        else:
            decision, why = f"Leaf {value_text(label)}", self._why_leaf(weights, stop, scores)
        return Step(
            node=node,
            parent=self._number(tree.parent[index]) if index else None,
            depth=len(line),
            conditions=tuple(map(self._grown.condition, line)),
            rows=tuple((rows.rows[:MOST_ROWS_LISTED] + 1).tolist()),
            row_count=len(rows.rows),
            weights=tuple(weights.tolist()),
            entropy=entropy_of(weights.tolist()),
            candidates=tuple(self._candidate(rows, split, scores, with_cuts) for split in scores.splits.values()),
            winner=None if is_leaf else self.data.columns[tree.column[index]].name,
            tied=tied,
            label=label if is_leaf else None,
            decision=decision,
            reason=f"{decision}: {why}",
        )

    def _split_text(self, split: Split) -> str:
        name = self.data.columns[split.column].name
        return f"Split on {name}" + ("" if split.threshold is None else f" at {self.short.text(name, split.threshold)}")

    def _why_winner(self, winner: Split, scores: Scores, tied: tuple[str, ...]) -> str:
        measure = "gain less its penalty" if self.criterion == "gain" and winner.penalty else self._measure
        reason = f"its {measure}, {bits(winner.score)}, is the highest"
        if scores.average_gain is not None and self.criterion != "gini":
            reason += f" among the offers whose gain reaches the average, {bits(scores.average_gain)}"
        reason += f". It ties with {first_few(tied, 5)}; the first column wins a tie." if tied else "."
        if winner.sets and winner.tried > 1:
            column = self.data.columns[winner.column]
            sets = (first_few([value_text(column.categories[code]) for code in codes], 5) for codes in winner.sets)
            reason += " Its best division is {{{}}} against {{{}}}.".format(*sets)
        return reason

    def _why_leaf(self, weights: Array, stop: str | None, scores: Scores) -> str:
        rules, rows = self._rules, amount(weights.sum())
        if stop == "pure":
            return "all its rows have one class."
        if stop == "min_leaf":
            cause = f"{rows} rows cannot fill two branches of {amount(rules.min_leaf)}"
        elif stop == "lighter than a row":
            cause = f"it holds only pieces of rows, which weigh {rows} in all"
        elif stop == "max_depth":
            cause = f"it is at the greatest depth allowed, {rules.max_depth}"
        elif any(split.is_offer for split in scores.splits.values()):
            cause = f"no offer has a {self._measure} above zero"
        elif rules.choice == "best":
            cause = f"no {'' if rules.reuse_numeric else 'unused '}column can divide its rows"
        else:
            cause = "no column makes an offer"
        tie = ", the first class of a tie" if np.count_nonzero(weights.max() - weights < EPSILON) > 1 else ""
        return f"{cause}. It takes the majority{tie}."

    def cut_scores(self, node: int, column: int, most: int | None = None) -> tuple[Array, Array]:
        below, above, scores = score_cuts(self._node(self._index(node)), self._rules, column)
        best = best_few(scores, most)
        return thresholds_between(self._training, self._rules, column, below[best], above[best]), scores[best]

    def _best_cuts(self, rows: Node, column: int) -> tuple[Cut, ...]:
        rules = self._rules
        below, above, scores = score_cuts(rows, rules, column)
        gains, ratios = (
            scores
            if rules.cut_criterion in (name, "gini")
            else score_cuts(rows, replace(rules, cut_criterion=name), column)[2]
            for name in ("gain", "gain_ratio")
        )
        best = best_few(scores)
        thresholds = thresholds_between(self._training, rules, column, below[best], above[best])
        return cuts_of(thresholds, gains[best], ratios[best])

    def _candidate(self, rows: Node, split: Split, scores: Scores, with_cuts: bool) -> Candidate:
        column, verdict = self.data.columns[split.column], self._verdict(split, scores)
        if not split.tried:
            return Candidate(column.name, verdict)
        branch = split.branch_of_row(rows)
        known = branch >= 0
        branch, labels, weights = branch[known], rows.labels[known], rows.weights[known]
        branches, count = count_table(
            column, split.threshold or 0.0, branch, labels, weights, len(self.data.classes), split.sets
        )
        missing, known_weights = float(rows.weights[~known].sum()), np.bincount(labels, weights).tolist()
        figures = {"gain": split.gain, "score": split.score, "missing": missing, **self._tried(rows, split, with_cuts)}
        if self.criterion == "gini":
            known_share = sum(known_weights) / (sum(known_weights) + missing)
            figures["gini"] = max(0.0, gini_of(known_weights) - split.gain / known_share)
        else:
            figures |= {"penalty": split.penalty, "split_info": split.split_info, "ratio": split.ratio}
        candidate = Candidate(column.name, verdict, branches=branches, branch_count=count, **figures)
        if self.criterion == "gini":
            return replace(candidate, working=gini_working(candidate, known_weights))
        sizes, by_ratio = np.bincount(branch, weights).tolist(), self.criterion == "gain_ratio"
        return replace(candidate, working=entropy_working(candidate, known_weights, sizes, by_ratio))

    def _tried(self, rows: Node, split: Split, with_cuts: bool) -> dict[str, Any]:
        """The fields of a Candidate that tell of the thresholds or subsets that were tried."""
        column = self.data.columns[split.column]
        if split.threshold is not None and split.below is not None and split.above is not None:
            short = self.short.value(column.name, split.threshold)
            origin = threshold_origin(column, self._rules.thresholds, split.below, split.above, split.threshold, short)
            cuts = self._best_cuts(rows, split.column) if with_cuts else ()
            return {"threshold": split.threshold, "origin": origin, "cuts": cuts, "cut_count": split.tried}
        if not split.sets:
            return {}
        subsets = tuple(
            Subset(tuple(branch_condition(column, 0, codes) for codes in sets), score)
            for sets, score in score_subsets(rows, self._rules, split.column, MOST_CUTS_LISTED)
        )
        return {"subsets": subsets, "cut_count": split.tried}

    def _verdict(self, split: Split, scores: Scores) -> str:
        is_categorical = self.data.columns[split.column].is_categorical
        if split is scores.winner:
            return "wins"
        if split.may_win:
            is_left_out = scores.average_gain is not None and self._training.is_many_valued[split.column]
            return "many-valued, so not in the average" if is_left_out else ""
        if split.is_offer:
            return "names, so it comes last" if scores.average_gain is None else "gain below the average"
        if split.tried and not is_categorical:
            return "no offer: the penalty takes all its gain"
        if self._rules.choice == "best" and self._rules.min_leaf <= self._training.lightest:
            return "cannot divide these rows"
        if is_categorical:
            return f"no offer: fewer than two branches hold {amount(split.least)} rows"
        return f"no offer: no cut leaves {amount(split.least)} rows on each side"

    def pruning(self, nodes: Iterable[int]) -> list[Pruning]:
        wanted = set(nodes)
        decisions = [decision for decision in self._history.decisions if self._number(decision.test) in wanted]
        first = [pruning_of(decision, self._number, self.data.classes) for decision in decisions]
        return first + [decision for cut in self.cutting_back for decision in cut.decisions if decision.node in wanted]
