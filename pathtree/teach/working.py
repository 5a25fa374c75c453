"""A candidate's arithmetic, with its numbers filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..learn.measures import entropy_of, gini_of
from ..phrases import amount, bits, counted, first_few
from ..table.tree import EPSILON
from .trace import MOST_BRANCHES_LISTED, Candidate, entropy_formula


def gini_formula(weights: Iterable[float]) -> str:
    """Such as "1 - (9/14)² - (5/14)²"."""
    present = [weight for weight in weights if weight > 0]
    terms = [f"({amount(weight)}/{amount(sum(present))})²" for weight in present[: MOST_BRANCHES_LISTED + 1]]
    return "1 - " + first_few(terms, MOST_BRANCHES_LISTED, " - ") if terms else "0"


def _weighted_mean(candidate: Candidate, known: float, impurity: Callable[[Iterable[float]], float]) -> str:
    terms = [f"{amount(sum(b.weights))}/{amount(known)} × {bits(impurity(b.weights))}" for b in candidate.branches]
    return " + ".join(terms) + (" + ..." if candidate.branch_count > len(terms) else "")


def gini_working(candidate: Candidate, known_weights: list[float]) -> tuple[str, ...]:
    known, before = sum(known_weights), bits(gini_of(known_weights))
    lines = [f"Gini after the split = {_weighted_mean(candidate, known, gini_of)} = {bits(candidate.gini)}"]
    decrease = f"{before} - {bits(candidate.gini)}"
    if candidate.missing:
        lines.insert(0, f"Gini of the known rows = {gini_formula(known_weights)} = {before}")
        decrease = f"{amount(known)}/{amount(known + candidate.missing)} × ({decrease})"
    return (*lines, f"decrease = {decrease} = {bits(candidate.gain)}")


def entropy_working(candidate: Candidate, known_weights: list[float], branch_weights: list[float]) -> tuple[str, ...]:
    known = sum(known_weights)
    total = known + candidate.missing
    remainder = _weighted_mean(candidate, known, entropy_of)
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
