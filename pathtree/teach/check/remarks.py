"""A fault in a tutor's words: where it is, what was chosen and its score, and what was best and its score."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.columns import Array, value_text
from ...learn.scoring import Split, score_split
from ...phrases import amount, bits, first_few
from ...table.paths import Condition, branch_condition, one_of
from ...table.short_thresholds import ShortThresholds
from .choices import cut_score
from .places import Division, Place
from .report import SCORE_NAMES, Arithmetic, Finding, FindingKind, WorkedSplit
from .rules import Fault, Rules
from .walk import Visit

_KINDS: dict[Fault | None, FindingKind] = {
    Fault.NO_PATHS: "missing-branch",
    Fault.LABEL: "label",
    Fault.STOPS_EARLY: "stops-early",
    Fault.SPLITS_PURE: "splits-pure",
    Fault.MISSING_BRANCH: "missing-branch",
    Fault.WORSE_CUT: "threshold",
}
_MOST_LISTED = 8


def finding_at(visit: Visit, rules: Rules) -> Finding:
    place, conditions = visit.place, visit.conditions()
    if visit.division is None:
        key = "remark", rules, visit.fault, visit.node.label
        remark, arithmetic = place.once(key, lambda: _Remarks(visit, rules).on_leaf())
    else:
        key = "remark", rules, visit.fault, tuple(visit.node.branches)
        remark, arithmetic = visit.division.once(key, lambda: _Remarks(visit, rules).on_test())
    message = f"At {place_text(conditions)} ({place.once('tally', lambda: _tally(place))}), {remark}"
    return Finding(conditions, _KINDS.get(visit.fault, "split"), message, arithmetic)


def place_text(conditions: Sequence[Condition]) -> str:
    """A long path is given by its end."""
    opening = "... and " if len(conditions) > _MOST_LISTED else ""
    return opening + " and ".join(map(str, conditions[-_MOST_LISTED:])) or "the root"


def _tally(place: Place) -> str:
    joiner = " " if all(str(label)[:1].isalpha() for label in place.class_weights) else " of class "
    counts = [amount(weight) + joiner + value_text(label) for label, weight in place.class_weights.items()]
    return first_few(counts, _MOST_LISTED)


def _rows(weight: float) -> str:
    return f"{amount(weight)} {'row' if amount(weight) == '1' else 'rows'}"


def _either(labels: Sequence[Any]) -> str:
    return first_few([value_text(label) for label in labels], _MOST_LISTED, " or ")


def _told_apart(first: float, second: float) -> tuple[str, str]:
    """Two different scores, with enough digits to differ."""
    texts = bits(first), bits(second)
    for decimals in range(4, 12):
        if texts[0] != texts[1] or abs(first - second) < 1e-11:
            break
        texts = f"{first:.{decimals}f}", f"{second:.{decimals}f}"
    return texts


class _Remarks:
    def __init__(self, visit: Visit, rules: Rules) -> None:
        self._visit, self._rules, self._place, self._algorithm = visit, rules, visit.place, rules.algorithm
        self._measure = SCORE_NAMES[rules.algorithm.criterion]
        self._short = visit.place.root.once("short", lambda: ShortThresholds(visit.place.data))
        self._leaf = f"a leaf that answers {_either(visit.place.majorities)}"

    def on_leaf(self) -> tuple[str, Arithmetic | None]:
        label = self._visit.node.label
        if self._visit.fault is Fault.NO_PATHS:
            return "the tree has no paths, so no row gets an answer.", None
        unknown = "" if label in self._place.data.target.codes else ", which is not a class of the data"
        if self._visit.fault is Fault.LABEL:
            majority = _either(self._place.majorities)
            return f"the leaf answers {value_text(label)}{unknown}, but the majority is {majority}.", None
        best = self._place.scores(self._algorithm).winner
        assert best is not None
        kept = f", and {self._algorithm.title} does not prune that away" if self._rules.prunes_by_estimate else ""
        remark = (
            f"the tree stops and answers {value_text(label)}{unknown}, but it should go on: "
            f"{self._name(best)} has {self._measure} {bits(best.score)}{kept}."
        )
        return remark, self._arithmetic(None, best)

    def on_test(self) -> tuple[str, Arithmetic | None]:
        division, fault = self._visit.division, self._visit.fault
        assert division is not None
        tested = self._tested(division)
        if fault is Fault.SPLITS_PURE:
            return f"the tree tests {tested}, but the rows all have one class, so this should be {self._leaf}.", None
        if fault is Fault.MUST_STOP:
            return f"the tree tests {tested}, but {self._why_stop()}, so this should be {self._leaf}.", None
        if fault is Fault.MISSING_BRANCH:
            return f"{division.conditions[0].column} is a right choice, but {self._strays(division)}", None
        scores = self._place.scores(self._algorithm)
        own, best = scores.splits.get(division.column), scores.winner
        chosen = score_split(self._place.node, self._algorithm, division.column, division.branch_of_row)
        if own is not None and own.below is None and own.sets is None and fault is Fault.WORSE_COLUMN:
            chosen = own  # which has the branches that the tree may lack
        elif own is not None:
            chosen = replace(chosen, tried=own.tried)  # the penalty is for all the cuts that there are
        if fault is Fault.WORSE_CUT and own is not None:
            by = SCORE_NAMES[self._algorithm.cut_criterion]
            low, high = _told_apart(cut_score(chosen, self._algorithm), cut_score(own, self._algorithm))
            remark = (
                f"{division.conditions[0].column} is the right column, but {tested} has {by} {low}, "
                f"and {self._name(own)} is best, with {high}.{self._gap(own)}"
            )
            return remark, self._arithmetic(chosen, own)
        reason = self._why_forbidden(division, chosen, own)
        if reason or best is None:
            right = self._leaf if best is None else f"{self._name(best)}, with {self._measure} {bits(best.score)}"
            remark = f"the tree tests {tested}, but {reason or 'no split gains anything'}. The best choice is {right}."
            is_scored = fault is Fault.WORSE_COLUMN
            return remark, None if best is None else self._arithmetic(chosen if is_scored else None, best)
        low, high = _told_apart(chosen.score, best.score)
        remark = (
            f"the tree tests {tested}, which has {self._measure} {low}, but {self._name(best)} is best, with {high}."
        )
        if chosen.score > best.score:  # only gain ratio with cuts by gain allows this
            remark += " A column competes with the cut that gains most, and this is not that cut."
        if division.has_strays:
            remark += f" Also, {self._strays(division)}"
        return remark, self._arithmetic(chosen, best)

    def _why_stop(self) -> str:
        reason = self._rules.reason_to_stop(self._place)
        if reason == "max_depth":
            return f"the greatest depth allowed is {self._algorithm.max_depth}"
        if reason == "min_leaf":
            return f"there are too few rows for two branches of {amount(self._algorithm.min_leaf)}"
        return "only parts of rows come here, which weigh less than one row"

    def _why_forbidden(self, division: Division, chosen: Split, own: Split | None) -> str | None:
        fault, title = self._visit.fault, self._algorithm.title
        if own is None:
            return f"that column is tested above, and {title} uses it only once on a path"
        if fault is Fault.DIVIDES_NOTHING:
            return "that does not divide these rows"
        if fault is Fault.GROUPS_VALUES:
            return f"{title} gives each value a branch of its own"
        if fault is Fault.TOO_MANY_BRANCHES:
            return f"it has {len(division.children)} branches, and a {title} split has two"
        if fault is Fault.BRANCH_TOO_SMALL:
            return f"that does not leave two branches of at least {_rows(own.least)}"
        average = self._place.scores(self._algorithm).average_gain
        if average is not None and not own.is_offer and own.penalty:
            return f"its gain of {bits(chosen.gain)} does not cover the penalty of {bits(own.penalty)} for trying cuts"
        if own.is_offer and not own.may_win:
            if average is None:
                return f"nearly every row has its own value, so {title} takes that column only if no other will do"
            low, high = _told_apart(chosen.gain - chosen.penalty, average)
            score = f"{self._measure} {bits(chosen.score)}"
            return f"{title} passes it over ({score}), since its gain of {low} is below the average of {high}"
        return None

    def _tested(self, division: Division) -> str:
        """The tree's test as it was written: a column alone where it has a branch for each value."""
        first = min(self._visit.node.branches, key=lambda test: test.operator.startswith(">"))
        is_multiway = self._algorithm.categories == "each value" or len(self._visit.node.branches) > 2
        is_plain = all(condition.operator == "=" for condition in self._visit.node.branches)
        return first.column if is_multiway and is_plain else str(first)

    def _name(self, split: Split) -> str:
        if split.below is None and split.sets is None:
            return self._place.data.names[split.column]
        return str(self._conditions(split)[0])

    def _conditions(self, split: Split) -> list[Condition]:
        """Indexed by the branches of `Split.branch_of_row`."""
        column = self._place.data.columns[split.column]
        count = len(column.categories) if column.is_categorical else 2
        groups = split.sets or [(code,) for code in range(count)]
        threshold = 0.0 if split.threshold is None else self._short.value(column.name, split.threshold)
        return [branch_condition(column, threshold, codes) for codes in groups]

    def _gap(self, best: Split) -> str:
        if best.below is None:
            return ""
        text = self._place.data.columns[best.column].text
        return f" Any cut that separates {text(best.below)} from {text(best.above)} will do."

    def _strays(self, division: Division) -> str:
        node, column = self._place.node, self._place.data.columns[division.column]
        is_stray = division.branch_of_row == len(division.conditions)
        values = np.unique(node.values(division.column)[is_stray]).tolist()
        texts = [
            value_text(column.categories[value]) if column.is_categorical else column.text(value) for value in values
        ]
        lacking = one_of(column.name, texts if len(texts) <= _MOST_LISTED else [*texts[:_MOST_LISTED], "..."])
        remark = f"there is no branch for {lacking}, which leaves {_rows(node.weights[is_stray].sum())} nowhere to go."
        for test in division.conditions if column.is_categorical else ():
            if test.operator == "=" and test.value not in column.codes:
                return f"{remark} No row of the data has {test}; is that misspelt?"
        return remark

    def _arithmetic(self, chosen: Split | None, best: Split) -> Arithmetic:
        place, division = self._place, self._visit.division
        worked = [self._worked(self._name(best), best, self._conditions(best), best.branch_of_row(place.node))]
        if chosen is not None and division is not None:
            written = [test for test, below in self._visit.node.branches.items() if not below.is_empty]
            conditions, branch_of_row = (
                [*written, one_of(self._place.data.names[division.column], ["(other)"])],
                division.branch_of_row,
            )
            if chosen is place.scores(self._algorithm).splits[division.column]:
                conditions, branch_of_row = self._conditions(chosen), chosen.branch_of_row(place.node)
            worked.insert(0, self._worked(self._tested(division), chosen, conditions, branch_of_row))
        offers = [split for split in place.scores(self._algorithm).splits.values() if split.is_offer]
        offers.sort(key=lambda split: (not split.may_win, -round(split.score, 10)))
        ranking = tuple(
            (self._name(split) + ("" if split.may_win else " (passed over)"), split.score)
            for split in offers[:_MOST_LISTED]
        )
        weights = tuple(place.node.class_weights.tolist())
        return Arithmetic(self._algorithm.criterion, place.data.classes, weights, tuple(worked), ranking)

    def _worked(self, name: str, split: Split, conditions: Sequence[Condition], branch_of_row: Array) -> WorkedSplit:
        node, classes = self._place.node, len(self._place.data.classes)
        is_known = branch_of_row >= 0
        cells = (branch_of_row.astype(np.intp) * classes + node.labels)[is_known]
        tallies = np.bincount(cells, node.weights[is_known], len(conditions) * classes).reshape(-1, classes).tolist()
        branches = tuple((condition, tuple(tally)) for condition, tally in zip(conditions, tallies) if any(tally))
        return WorkedSplit(name, branches, split)
