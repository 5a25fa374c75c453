"""The words and tables of one node's arithmetic. The handout and the lesson each put them in an order of their own."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ..data.columns import value_text
from ..learn.measures import entropy_of, gini_of
from ..matlab.audit import Finding
from ..phrases import amount, bits, counted, first_few
from ..table.paths import merged
from ..teach.trace import MEASURES, MOST_CUTS_LISTED, Candidate, Step, Trace, entropy_formula
from ..teach.working import gini_formula
from .document import Block, Lines, Paragraph
from .grid import Grid

_MOST_CLASS_COLUMNS = 8
_SAME_SCORE = 1e-10
# For each criterion: the overview's columns, and the fields of Candidate that fill them.
_OVERVIEW = {
    "gain": {"gain": "gain", "penalty": "penalty"},
    "gain_ratio": {"gain": "gain", "penalty": "penalty", "split info": "split_info", "gain ratio": "ratio"},
    "gini": {"Gini after": "gini", "decrease": "gain"},
    "program": {"gain": "gain", "split info": "split_info", "its score": "ratio", "true best ratio": "right_ratio"},
}


class NodeText:
    def __init__(self, trace: Trace, most_tried: int) -> None:
        """Of the thresholds or subsets tried for a column, the best `most_tried` are listed."""
        self._trace, self._most_tried = trace, min(most_tried, MOST_CUTS_LISTED)
        self._column_of = {name: index for index, name in enumerate(trace.data.names)}
        is_gini = trace.criterion == "gini"
        self._impurity_name, self._impurity = ("Gini", gini_of) if is_gini else ("entropy", entropy_of)
        self._formula = gini_formula if is_gini else entropy_formula
        self._findings: dict[int, list[Finding]] = {}
        for finding in trace.findings or ():
            self._findings.setdefault(finding.node, []).append(finding)

    def place(self, step: Step) -> str:
        return " and ".join(map(str, merged(map(self._trace.short.condition, step.conditions)))) or "all rows"

    def decision(self, step: Step) -> tuple[str, str]:
        """What became of the node, and why."""
        why = step.reason.removeprefix(f"{step.decision}: ")
        return step.decision[0].lower() + step.decision[1:], why[0].upper() + why[1:]

    def size(self, step: Step) -> str:
        total = amount(sum(step.weights))
        return counted(step.row_count, "row") + ("" if total == str(step.row_count) else f", weighing {total}")

    def impurity(self, step: Step) -> list[str]:
        if not step.row_count:
            return []
        formula = f"{self._impurity_name} = {self._formula(step.weights)} = {bits(self._impurity(step.weights))}"
        return [f"classes: {self._class_counts(step.weights)}", formula]

    def findings(self, step: Step) -> list[str]:
        return [f"Audit, {found.quirk}: {found.computed} {found.right}" for found in self._findings.get(step.node, ())]

    def harmless_errors(self, step: Step) -> str:
        """About a node where the coursework scored wrongly, yet chose as it should."""
        if not step.misscored or step.node in self._findings:
            return ""
        scores = "score of" if len(step.misscored) == 1 else "scores of"
        return f"Audit: the program got the {scores} {first_few(step.misscored, 6)} wrong here, but no choice changed."

    def split_name(self, candidate: Candidate) -> str:
        if candidate.threshold is not None:
            return f"{candidate.column} at {self._trace.short.text(candidate.column, candidate.threshold)}"
        return candidate.column

    def ranked(self, step: Step) -> list[Candidate]:
        """The winner, and then the others from the best down."""

        def rank(candidate: Candidate) -> tuple[bool, bool, float]:
            score = candidate.score if candidate.score == candidate.score else None
            return candidate.column != step.winner, score is None, -round(score or 0, 10)

        return sorted(step.candidates, key=rank)

    def overview(self, candidates: Sequence[Candidate]) -> Grid:
        numbers = dict(_OVERVIEW[self._trace.criterion])
        if not any(candidate.penalty for candidate in candidates):
            numbers.pop("penalty", None)
        rows = [
            [self.split_name(c), *(bits(getattr(c, name)) for name in numbers.values()), c.verdict] for c in candidates
        ]
        return Grid(["candidate", *numbers, ""], rows, f"l{'r' * len(numbers)}l")

    def has_arithmetic(self, candidate: Candidate) -> bool:
        """One branch has none worth showing, except in the coursework, where it can win."""
        return len(candidate.branches) > (self._trace.findings is None)

    def arithmetic(self, step: Step, candidate: Candidate) -> Iterator[Block]:
        yield self._branches(step, candidate)
        yield Lines(candidate.working)
        if candidate.origin:
            yield Paragraph(candidate.origin)
        if candidate.cut_count > 1:
            yield from self._subsets(candidate) if candidate.subsets else self._cuts(step, candidate)

    def _class_counts(self, weights: Sequence[float]) -> str:
        pairs = zip(self._trace.data.classes, weights)
        return ", ".join(
            f"{value_text(name)}: {amount(weight)}" for name, weight in pairs if weight or len(weights) < 4
        )

    def _branches(self, step: Step, candidate: Candidate) -> Grid:
        trace, present = self._trace, [code for code, weight in enumerate(step.weights) if weight]
        as_columns = len(present) <= _MOST_CLASS_COLUMNS
        header = [value_text(trace.data.classes[code]) for code in present] if as_columns else ["classes"]
        rows = []
        for branch in candidate.branches:
            weights, name = branch.weights, trace.short.condition(branch.condition).edge_text
            cells = [amount(weights[code]) for code in present] if as_columns else [self._class_counts(weights)]
            rows.append([name, *cells, amount(sum(weights)), bits(self._impurity(weights))])
        if (more := candidate.branch_count - len(rows)) > 0:
            rows.append([f"({more:,} more)", *[""] * (len(header) + 2)])
        if candidate.missing:
            rows.append(["(missing)", *[""] * len(header), amount(candidate.missing), ""])
        align = f"l{'r' * len(header) if as_columns else 'l'}rr"
        return Grid(["branch", *header, "rows", self._impurity_name], rows, align)

    def _cuts(self, step: Step, candidate: Candidate) -> Iterator[Block]:
        found = self._trace.cut_scores(step.node, self._column_of[candidate.column], self._most_tried)
        scores = dict(zip(*(figures.tolist() for figures in found)))
        rows = []
        for threshold, score in scores.items():
            is_tie = abs(score - scores.get(candidate.threshold, math.nan)) < _SAME_SCORE
            remark = "chosen" if threshold == candidate.threshold else "ties" if is_tie else ""
            rows.append([self._trace.short.text(candidate.column, threshold), *self._figures(candidate, score), remark])
        yield _tried(candidate, "threshold", len(rows))
        yield self._tried_grid("threshold", "r", rows)

    def _subsets(self, candidate: Candidate) -> Iterator[Block]:
        best, chosen = candidate.subsets[: self._most_tried], {branch.condition for branch in candidate.branches}
        rows = []
        for subset in best:
            remark = "ties" if abs(subset.score - best[0].score) < _SAME_SCORE else ""
            sets = " against ".join(
                c.value_text if c.operator == "in" else f"{{{c.value_text}}}" for c in subset.conditions
            )
            rows.append(
                [
                    sets,
                    *self._figures(candidate, subset.score),
                    "chosen" if set(subset.conditions) == chosen else remark,
                ]
            )
        yield _tried(candidate, "division", len(best))
        yield self._tried_grid("subsets", "l", rows)

    def _figures(self, candidate: Candidate, score: float) -> list[str]:
        return [bits(score)] if candidate.gini is None else [bits(candidate.gini_after(score)), bits(score)]

    def _tried_grid(self, name: str, side: str, rows: list[list[str]]) -> Grid:
        criterion = self._trace.cut_criterion
        figures = [*_OVERVIEW["gini"]] if criterion == "gini" else [MEASURES[criterion]]
        return Grid([name, *figures, ""], rows, f"{side}{'r' * len(figures)}l")


def _tried(candidate: Candidate, what: str, listed: int) -> Paragraph:
    some = "" if candidate.cut_count == listed else f"; the best {listed}"
    return Paragraph(f"{counted(candidate.cut_count, what)} tried{some}:")
