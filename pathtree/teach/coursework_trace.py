"""The trace of a coursework run: the numbers that the program computed, beside the right ones."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..data.columns import Array, value_text
from ..learn.measures import entropy_of
from ..matlab import nested_program, path_program
from ..matlab.arithmetic import x_log_x_up_to
from ..matlab.audit import audit
from ..matlab.nodes import Nodes
from ..matlab.reproduction import Reproduction
from ..matlab.rounding import is_same
from ..matlab.run import CourseworkError, Visit
from ..phrases import bits, first_few
from ..table.paths import Condition
from .trace import (
    MEASURES,
    MOST_BRANCHES_LISTED,
    MOST_CUTS_LISTED,
    MOST_ROWS_LISTED,
    Candidate,
    Step,
    Trace,
    best_few,
    count_table,
    cuts_of,
    entropy_formula,
)


def _is_misscored(candidate: Candidate) -> bool:
    """Only by enough to show, since the last bits are the audit's to judge."""
    return (
        candidate.right_ratio is not None
        and bits(candidate.ratio) != bits(candidate.right_ratio)
        and not is_same(candidate.ratio or 0.0, candidate.right_ratio)
    )


class CourseworkTrace(Trace):
    def __init__(self, run: Reproduction) -> None:
        self._run, self._nodes, self._is_nested = run, Nodes(run), run.program == "tree_fit"
        # construct_tree places a threshold by its true gain ratio, and only then scores the column in its own way.
        self.criterion, self.cut_criterion = "program", "program" if self._is_nested else "gain_ratio"
        self.algorithm, self.method = run.program, f"{run.program}, as it runs under GNU Octave"
        self.data = run.data.dataset
        self.stop = str(run.outcome) if isinstance(run.outcome, CourseworkError) else None
        self.table = None if self.stop else run.table
        self.depths = np.array([sum(1 for _ in visit.steps()) for visit in run.visits])
        self.notes = [f"Coded as numbers, {line}" for line in run.data.coding.legend()]
        self.findings = audit(self._nodes)

    def rows_at(self, node: int) -> tuple[Array, Array]:
        rows = self._run.visits[self.checked(node) - 1].rows
        return rows, np.ones(len(rows))

    def nodes_behind_table(self) -> list[int | None]:
        """Nodes are paired by their branches, since a shared threshold may have replaced a node's own."""
        table, behind = self._run.table, [1]

        def key(parent: int | None, condition: Condition) -> tuple[object, ...]:
            return parent, condition.column, condition.operator, condition.operator == "=" and condition.value

        number = self._nodes.number
        child = {key(number[v.parent], self._nodes.conditions(v)[-1]): number[v] for v in number if v.parent}
        for node in range(1, len(table.tree)):
            behind.append(child.get(key(behind[table.tree.parent[node]], table.condition(node)), 0))
        return [node or None for node in behind]

    def step(self, node: int, with_cuts: bool = True) -> Step:
        visit, nodes = self._run.visits[self.checked(node) - 1], self._nodes
        counts, chosen = nodes.class_counts(visit), visit.chosen
        columns = range(1, len(visit.scores) + 1)
        tied = [j for j in columns if chosen and j != chosen and is_same(visit.scores[j - 1], visit.scores[chosen - 1])]
        numbers = self._run.data.coding.class_numbers
        label = self.data.classes[numbers.index(visit.label)] if visit.label in numbers else None
        candidates = tuple(self._candidate(visit, column, with_cuts) for column in columns)
        decision, why = self._decision(visit, label, tied)
        return Step(
            node=node,
            parent=nodes.number[visit.parent] if visit.parent else None,
            depth=int(self.depths[node - 1]),
            conditions=nodes.conditions(visit),
            rows=tuple((visit.rows[:MOST_ROWS_LISTED] + 1).tolist()),
            row_count=len(visit.rows),
            weights=tuple(map(float, counts)),
            entropy=entropy_of(counts),
            candidates=candidates,
            winner=nodes.name(chosen) if chosen else None,
            tied=tuple(map(nodes.name, tied)),
            label=label,
            decision=decision,
            reason=f"{decision}: {why}",
            misscored=tuple(candidate.column for candidate in candidates if _is_misscored(candidate)),
        )

    def _decision(self, visit: Visit, label: object, tied: list[int]) -> tuple[str, str]:
        """What became of the node, and why."""
        if isinstance(self._run.outcome, CourseworkError) and visit is self._run.visits[-1]:
            return "The program has no result here", f"{self._run.outcome.reason}."
        if not len(visit.rows):
            return "No label", "no row comes here."
        if visit.chosen is None:
            if np.count_nonzero(self._nodes.class_counts(visit)) == 1:
                return f"Leaf {value_text(label)}", "all its rows have one class."
            source = "the majority" if self._is_nested else "its first row's label"
            return f"Leaf {value_text(label)}", f"no column is left. It takes {source}."
        score, name = visit.scores[visit.chosen - 1], self._nodes.name(visit.chosen)
        threshold = visit.thresholds.get(visit.chosen)
        split = f"Split on {name}" + ("" if threshold is None else f" at {self.short.text(name, threshold)}")
        if score != score:
            return split, "every score is NaN, so the first column is taken."
        tie = f" It ties with {first_few([*map(self._nodes.name, tied)], 5)}." if tied else ""
        return split, f"its score, {bits(score)}, is the first maximum.{tie}"

    def _candidate(self, visit: Visit, column: int, with_cuts: bool) -> Candidate:
        nodes, known, threshold = self._nodes, self.data.columns[column - 1], visit.thresholds.get(column)
        verdict = "wins" if column == visit.chosen else ""
        if column in visit.used:
            verdict = "used up, yet wins" if verdict else "used up"
        candidate = Candidate(known.name, verdict, ratio=visit.scores[column - 1], score=visit.scores[column - 1])
        if column in visit.used or not len(visit.rows):
            return candidate
        branch = self.data.values[column - 1][visit.rows] if threshold is None else nodes.branch_values(visit, column)
        labels, classes = self.data.labels[visit.rows], len(self.data.classes)
        branches, count = count_table(known, threshold or 0.0, branch.astype(np.intp), labels, None, classes)
        gain, split_info, working = (self._nested_working if self._is_nested else self._path_working)(visit, column)
        working.append(f"score = {bits(gain)} / {bits(split_info)} = {bits(candidate.ratio)}")
        candidate = replace(candidate, gain=gain, split_info=split_info, threshold=threshold, working=tuple(working))
        if threshold is not None:
            thresholds, gains, ratios = self._cuts(visit, column - 1)
            best = best_few(ratios, MOST_CUTS_LISTED * with_cuts)
            cuts = cuts_of(thresholds[best], gains[best], ratios[best])
            origin = f"Each value here is tried as the threshold, and the best {MEASURES[self.cut_criterion]} wins."
            candidate = replace(candidate, cuts=cuts, cut_count=len(thresholds), origin=origin)
        right_ratio = nodes.intended[visit].ratios.get(column)
        return replace(candidate, branches=branches, branch_count=count, right_ratio=right_ratio)

    def _path_working(self, visit: Visit, column: int) -> tuple[float, float, list[str]]:
        by_value, H_c = self._nodes.counts(visit, column), path_program.H(self._nodes.class_counts(visit))
        gain, split = path_program.gain_and_split(H_c, by_value)
        sizes = [sum(counts) for counts in by_value.values()]
        entropies = [entropy for _, entropy in path_program.conditional_terms(by_value)]
        terms = [f"{size}/{len(visit.rows)} × {bits(entropy)}" for size, entropy in zip(sizes, entropies)]
        lines = [f"gain = {bits(H_c)} - ({first_few(terms, MOST_BRANCHES_LISTED, ' + ')}) = {bits(gain)}"]
        if list(by_value) != list(range(1, len(sizes) + 1)):
            found = first_few([value_text(float(value)) for value in by_value], MOST_BRANCHES_LISTED)
            lines.insert(
                0, f"value-as-index: share i meets the entropy of the rows coded i, but the codes here are {found}"
            )
        return gain, split, [*lines, f"split information = {entropy_formula(sizes)} = {bits(split)}"]

    def _nested_working(self, visit: Visit, column: int) -> tuple[float, float, list[str]]:
        values, y = self._nodes.values(visit, column), self._run.data.labels[visit.rows]
        if column not in visit.thresholds:
            gain, split = nested_program.gain_and_split(nested_program.joint_shares(values, y))
            tallies = self._nodes.counts(visit, column).values()
            terms = [f"{sum(tally)}/{len(y)} × {bits(entropy_of(tally))}" for tally in tallies]
            before = bits(entropy_of(self._nodes.class_counts(visit)))
            lines = [f"gain = {before} - ({first_few(terms, MOST_BRANCHES_LISTED, ' + ')}) = {bits(gain)}"]
            return gain, split, [*lines, f"split information = {entropy_formula(map(sum, tallies))} = {bits(split)}"]
        n, left = len(y), int(np.count_nonzero(values <= visit.thresholds[column]))
        n_0, n_1 = nested_program.zeros_and_ones(y)
        gain, split = nested_program.blind_gain_and_split(left, n - left, n_0, n_1)

        def x_log_x(*counts: int) -> str:
            return " + ".join(f"{count} log2({count})" for count in counts if count) or "0"

        lines = [
            "label-blind-threshold: the entropies are taken of raw counts, and the labels on each side play no part",
            f"gain = -({x_log_x(n * n_0, n * n_1)}) = {bits(gain)}",
            f"split information = -{n_0 + n_1} × ({x_log_x(left, n - left)}) = {bits(split)}",
        ]
        return gain, split, lines

    def cut_scores(self, node: int, column: int, most: int | None = None) -> tuple[Array, Array]:
        thresholds, _, ratios = self._cuts(self._run.visits[self.checked(node) - 1], column)
        best = best_few(ratios, most)
        return thresholds[best], ratios[best]

    def _cuts(self, visit: Visit, column: int) -> tuple[Array, Array, Array]:
        """To nine decimals or so. The last bits, which the programs decide by, are in each candidate's ratio."""
        values, n = self._nodes.values(visit, column + 1), len(visit.rows)
        thresholds, repeats = np.unique(values, return_counts=True)
        lefts, x_log_x = repeats.cumsum(), x_log_x_up_to(n)
        both_sides = x_log_x[lefts] + x_log_x[n - lefts]
        if self._is_nested:
            n_0, n_1 = nested_program.zeros_and_ones(self._run.data.labels[visit.rows])
            gains = np.full(len(lefts), nested_program.blind_gain_and_split(n, 0, n_0, n_1)[0])
            with np.errstate(divide="ignore", invalid="ignore"):
                return thresholds, gains, gains / -((n_0 + n_1) * both_sides)
        classes = self.data.labels[visit.rows][values.argsort()]
        rough = np.append(path_program.rough_scores(classes[None], np.bincount(classes), x_log_x), np.nan)
        ratios = np.where(thresholds < 0, np.nan, rough[lefts - 1])
        return thresholds, ratios * (x_log_x[n] - both_sides) / n, ratios
