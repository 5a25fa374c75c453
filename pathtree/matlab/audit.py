"""Name each quirk that changed something in a coursework run.

Each node is compared with id3 (gain ratio) on the same rows and free columns. Where they agree at every node
there are no findings, and the two predict alike on the training rows. A wrong score that changed no choice
is not a finding.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..data.columns import value_text
from ..learn.measures import entropy_of
from ..learn.scoring import TIE
from ..phrases import bits, counted
from .nodes import Intended, Nodes
from .path_program import binarise, stops_on_padding
from .rounding import is_same, rival_threshold, rounding_rival
from .run import CourseworkError, Visit

ROUNDING = "rounding"
# (quirk, what the code did, what is right)
_Claim = tuple[str, str, str]


@dataclass(frozen=True)
class Finding:
    """A quirk of the coursework that changed something, or a choice that `rounding` alone decided."""

    quirk: str
    node: int
    place: str
    computed: str
    right: str

    def __str__(self) -> str:
        return f"{self.quirk} at node {self.node} ({self.place}): {self.computed} {self.right}"


def audit(nodes: Nodes) -> list[Finding]:
    """The findings, in the order of the nodes."""
    return _Audit(nodes).findings()


class _Audit:
    def __init__(self, nodes: Nodes) -> None:
        self.nodes, self.run = nodes, nodes.run
        self.is_nested = self.run.program == "tree_fit"
        self.stop = self.run.outcome if isinstance(self.run.outcome, CourseworkError) else None
        self.padding = None if self.is_nested else stops_on_padding(self.run.visits)
        self.last_to_score = {column: visit for visit in self.run.visits for column in visit.thresholds}
        self.tested = {visit.chosen for visit in self.run.visits}

    def findings(self) -> list[Finding]:
        found = []
        for visit, number in self.nodes.number.items():
            # A later claim about the same quirk knows more, and replaces the earlier.
            claims = {claim[0]: claim for claim in self._claims(visit)}
            found += [Finding(quirk, number, self.nodes.place(visit), *texts) for quirk, *texts in claims.values()]
        return found

    def _claims(self, visit: Visit) -> Iterator[_Claim]:
        if rival := rounding_rival(self.nodes, visit) or self._rival_of_shared_threshold(visit):
            yield ROUNDING, f"{rival}.", "The last bits decide, so MATLAB could choose otherwise than Octave."
        if visit in self.nodes.intended and visit.chosen:
            yield from self._choice(visit, visit.chosen, self.nodes.intended[visit])
            if not self.is_nested and not self.stop and visit.chosen in visit.thresholds:
                yield from self._shared_threshold(visit, visit.chosen)
        if visit.label is not None and not self.is_nested:
            yield from self._leaf(visit)
        if self.stop and visit is self.run.visits[-1]:
            yield self.stop.quirk, f"The program has no result: {self.stop.reason}.", self._right_at_stop(visit)
        elif not len(visit.rows):
            yield "empty-branch", "No row comes here, so the node has no label to give.", _NO_SUCH_SPLIT

    def _right_at_stop(self, visit: Visit) -> str:
        if not len(visit.rows):
            return _NO_SUCH_SPLIT
        if self.stop and self.stop.quirk == "two-classes":
            return "The gain ratio is defined for any number of classes."
        return self._right_choice(visit, self.nodes.intended.get(visit))

    def _right_choice(self, visit: Visit, right: Intended | None) -> str:
        counts = self.nodes.class_counts(visit)
        if right is None or right.winner is None or np.count_nonzero(counts) == 1:
            return f"The right node is the leaf {value_text(self.nodes.dataset.classes[np.argmax(counts)])}."
        split = self.nodes.split_text(right.winner, right.thresholds.get(right.winner))
        return f"The right split is {split}, with gain ratio {bits(right.ratios[right.winner])}."

    def _true_ratio(self, visit: Visit, column: int, right: Intended) -> float | None:
        """The gain ratio of the split as the program made it; None where that leaves all rows together."""
        threshold = visit.thresholds.get(column)
        if column not in right.ratios or threshold is None or threshold == right.thresholds[column] >= 0:
            return right.ratios.get(column)
        tallies = list(self.nodes.counts(visit, column).values())
        if len(tallies) < 2:
            return None
        remainder = sum(sum(tally) * entropy_of(tally) for tally in tallies) / len(visit.rows)
        return (entropy_of(self.nodes.class_counts(visit)) - remainder) / entropy_of(map(sum, tallies))

    def _scored(self, visit: Visit, column: int, right: Intended) -> str:
        true = self._true_ratio(visit, column, right)
        truth = "it divides nothing" if true is None else f"its true gain ratio is {bits(true)}"
        split = self.nodes.split_text(column, visit.thresholds.get(column))
        return f"{split} scored {bits(visit.scores[column - 1])} ({truth})"

    def _choice(self, visit: Visit, chosen: int, right: Intended) -> Iterator[_Claim]:
        winner = right.winner
        if visit.parent is None and np.count_nonzero(self.nodes.class_counts(visit)) == 1:
            yield "root-split", "The root is split although all rows have one class.", self._right_choice(visit, right)
            return
        if chosen in visit.used:
            computed = f"{self.nodes.name(chosen)} is used up, but its score of 0 won, and it branches on raw values."
            yield "used-column", computed, self._right_choice(visit, right)
        if winner is None:
            return
        wanted = right.thresholds.get(winner)
        is_uncuttable = not self.is_nested and wanted is not None and wanted < 0
        if chosen == winner and visit.thresholds.get(chosen) == wanted and not is_uncuttable:
            return
        causes = self._nested_causes if self.is_nested else self._path_causes
        for quirk, computed in causes(visit, chosen, winner, right):
            if quirk == ROUNDING:
                computed += " The scores are equal but for rounding, so MATLAB could choose otherwise than Octave."
            yield quirk, computed, self._right_choice(visit, right)

    def _nested_causes(self, visit: Visit, chosen: int, winner: int, right: Intended) -> Iterator[tuple[str, str]]:
        if chosen in visit.used:
            return
        won = f"{self._scored(visit, chosen, right)} and won"
        if chosen in visit.thresholds:
            left = int(np.count_nonzero(self.nodes.values(visit, chosen) <= visit.thresholds[chosen]))
            yield "label-blind-threshold", f"{won}, only for dividing the rows {left} : {len(visit.rows) - left}."
        elif chosen not in right.ratios:
            yield "constant-column", f"{won}: that score is a rounding error over minus zero."
        elif winner in visit.thresholds:
            yield "label-blind-threshold", f"{won}, while {self._scored(visit, winner, right)}."
        else:
            yield ROUNDING, f"{won}."

    def _path_causes(self, visit: Visit, chosen: int, winner: int, right: Intended) -> Iterator[tuple[str, str]]:
        """Repair one quirk at a time: first the scores, at the program's own thresholds; then the thresholds."""
        ratios = {column: self._true_ratio(visit, column, right) for column in right.ratios}
        true = {column: ratio for column, ratio in ratios.items() if ratio is not None}
        repaired = next((column for column in true if true[column] >= max(true.values()) - TIE), None)
        if repaired not in (None, chosen):
            wrong = [
                column
                for column in (chosen, repaired)
                if column
                and column not in visit.used
                and not is_same(visit.scores[column - 1], true.get(column, np.nan))
            ]
            scores = " and ".join(self._scored(visit, column, right) for column in wrong)
            if wrong:
                yield "value-as-index", f"{scores}, so {self.nodes.name(chosen)} won."
            elif chosen not in visit.used:
                yield ROUNDING, f"{self._scored(visit, chosen, right)} and won."
        if right.thresholds.get(winner, 0) < 0:
            yield "negative-threshold", f"No cut below zero is possible, so {self._scored(visit, winner, right)}."
        elif chosen == winner:
            yield ROUNDING, f"{self._scored(visit, chosen, right)} and won."

    def _shared_threshold(self, visit: Visit, column: int) -> Iterator[_Claim]:
        writer = self.last_to_score[column]
        own, stored = visit.thresholds[column], writer.thresholds[column]
        if own != stored and max(own, stored) >= 0:
            values, text = self.nodes.values(visit, column), partial(self.nodes.short.text, self.nodes.name(column))
            moved = int(np.count_nonzero(binarise(values, own) != binarise(values, stored)))
            effect = f"sends {moved} of its {counted(len(values), 'row')}" if moved else "can send new rows"
            computed = (
                f"The table cuts {self.nodes.name(column)} at {text(stored)}, which node {self.nodes.number[writer]} "
                f"stored later; that {effect} down the other branch."
            )
            yield "shared-threshold", computed, f"This node's own threshold is {text(own)}."

    def _rival_of_shared_threshold(self, visit: Visit) -> str | None:
        """A threshold that did not win here still matters if it is the one that the table keeps."""
        if self.is_nested:
            return None
        kept = [column for column in visit.close_calls if self.last_to_score[column] is visit and column in self.tested]
        return next(filter(None, (rival_threshold(self.nodes, visit, column) for column in kept)), None)

    def _leaf(self, visit: Visit) -> Iterator[_Claim]:
        counts, classes = self.nodes.class_counts(visit), self.nodes.dataset.classes
        first, majority = int(self.nodes.dataset.labels[visit.rows[0]]), int(np.argmax(counts))
        if visit.parent is None:
            yield (
                "root-leaf",
                "fv is empty, so every row gets -1.",
                f"Every row should get {value_text(classes[first])}.",
            )
        if first != majority:
            tie = ", the first class of a tie" if counts[first] == counts[majority] else ""
            share = f"{counts[majority]} of {len(visit.rows)}{tie}"
            computed = f"The leaf answers {value_text(classes[first])}, the label of its first row."
            yield "first-label", computed, f"The majority is {value_text(classes[majority])} ({share})."
        if visit is self.padding:
            computed = "The original stops here, since this path is the longest yet and two or more precede it."
            yield (
                "padding",
                computed,
                "Only storage is at fault: index the padding as fv(1, length(path)) for this result.",
            )


_NO_SUCH_SPLIT = "A column with one value cannot be split."
