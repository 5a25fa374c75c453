"""The calculation behind a finding, as a student would do it by hand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..data.columns import value_text
from ..learn.measures import entropy_of, gini_of
from ..phrases import amount, bits
from ..teach.check.report import SCORE_NAMES, Arithmetic, WorkedSplit
from ..teach.trace import MOST_BRANCHES_LISTED, Branch, Candidate, entropy_formula
from ..teach.working import entropy_working, gini_formula, gini_working
from .document import Block, Heading, Lines
from .grid import Grid


def arithmetic_blocks(arithmetic: Arithmetic) -> Iterator[Block]:
    for split in arithmetic.splits:
        yield Heading(3, split.name)
        yield from _split_blocks(arithmetic, split)
    yield Heading(3, "Each column's best split")
    rows = [[name, bits(score)] for name, score in arithmetic.ranking]
    yield Grid(["split", SCORE_NAMES[arithmetic.criterion]], rows, "lr")


def _split_blocks(arithmetic: Arithmetic, split: WorkedSplit) -> Iterator[Block]:
    is_gini, scores = arithmetic.criterion == "gini", split.scores
    measure, impurity, formula = (
        ("Gini", gini_of, gini_formula) if is_gini else ("entropy", entropy_of, entropy_formula)
    )
    present = [code for code, weight in enumerate(arithmetic.class_weights) if weight]
    tallies = [tally for _, tally in split.branches]
    listed = tuple(Branch(*branch) for branch in split.branches[:MOST_BRANCHES_LISTED])
    rows = [
        [str(condition), *(amount(tally[code]) for code in present), amount(sum(tally)), bits(impurity(tally))]
        for condition, tally in split.branches[:MOST_BRANCHES_LISTED]
    ]
    classes = [value_text(arithmetic.classes[code]) for code in present]
    yield Grid(["branch", *classes, "rows", measure], rows, "l" + "r" * (len(present) + 2))
    known = [sum(column) for column in zip(*tallies)]
    missing = round(sum(arithmetic.class_weights) - sum(known), 9)
    candidate = Candidate(split.name, "", scores.gain, scores.split_info, scores.ratio, scores.penalty)
    candidate = replace(candidate, branches=listed, branch_count=len(tallies), missing=missing)
    candidate = replace(candidate, score=scores.score, cut_count=scores.tried)
    if is_gini:
        after = sum(sum(tally) * gini_of(tally) for tally in tallies) / sum(known)
        lines = gini_working(replace(candidate, gini=after), known)
    else:
        lines = entropy_working(candidate, known, list(map(sum, tallies)), arithmetic.criterion == "gain_ratio")
    yield Lines(lines if missing else [f"{measure} of the node = {formula(known)} = {bits(impurity(known))}", *lines])
