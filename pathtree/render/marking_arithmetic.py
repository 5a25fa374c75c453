"""The calculation behind a finding, as a student would do it by hand."""

from __future__ import annotations

from collections.abc import Iterator

from ..data.columns import value_text
from ..learn.measures import entropy_of, gini_of
from ..phrases import amount, bits, first_few
from ..teach.check.report import SCORE_NAMES, Arithmetic, WorkedSplit
from ..teach.working import entropy_formula, gini_formula
from .document import Block, Heading, Lines
from .grid import Grid

_MOST_TERMS = 12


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
    rows = [
        [name, *(amount(tally[code]) for code in present), amount(sum(tally)), bits(impurity(tally))]
        for name, tally in split.branches[:_MOST_TERMS]
    ]
    classes = [value_text(arithmetic.classes[code]) for code in present]
    yield Grid(["branch", *classes, "rows", measure], rows, "l" + "r" * (len(present) + 2))
    known = [sum(column) for column in zip(*tallies)]
    total, missing = sum(arithmetic.class_weights), sum(arithmetic.class_weights) - sum(known)
    terms = [f"{amount(sum(tally))}/{amount(sum(known))} × {bits(impurity(tally))}" for tally in tallies]
    decrease = f"{bits(impurity(known))} - ({first_few(terms, _MOST_TERMS, ' + ')})"
    before = f"{measure} before"
    if amount(missing).lstrip("-") != "0":
        before += ", of the rows with a known value"
        decrease = f"{amount(sum(known))}/{amount(total)} × ({decrease})"
    gain = SCORE_NAMES["gini" if is_gini else "gain"]
    lines = [f"{before} = {formula(known)} = {bits(impurity(known))}", f"{gain} = {decrease} = {bits(scores.gain)}"]
    net = scores.gain - scores.penalty
    if scores.penalty:
        lines.append(f"less the penalty for trying cuts = {bits(scores.gain)} - {bits(scores.penalty)} = {bits(net)}")
    if arithmetic.criterion == "gain_ratio":
        sizes = [*map(sum, tallies), round(missing, 9)]
        lines.append(f"split information = {entropy_formula(sizes)} = {bits(scores.split_info)}")
        lines.append(f"gain ratio = {bits(net)} / {bits(scores.split_info)} = {bits(scores.ratio)}")
    yield Lines(lines)
