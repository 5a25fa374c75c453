"""A candidate's arithmetic, with its numbers filled in."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ..data.columns import Column
from ..learn.measures import entropy_of, gini_of
from ..phrases import amount, bits, counted, first_few
from ..table.tree import EPSILON
from .trace import MOST_BRANCHES_LISTED, Candidate, entropy_formula


def gini_formula(weights: Iterable[float]) -> str:
    """Such as "1 - (9/14)² - (5/14)²"."""
    present = [weight for weight in weights if weight > 0]
    terms = [f"({amount(weight)}/{amount(sum(present))})²" for weight in present[: MOST_BRANCHES_LISTED + 1]]
    return "1 - " + first_few(terms, MOST_BRANCHES_LISTED, " - ") if terms else "0"


_PLACINGS = {
    "node value": "the lower of them",
    "midpoint": "their midpoint",
    "training value": "the largest value in the training data that is not above their midpoint",
}


def threshold_origin(column: Column, placing: str, below: float, above: float, threshold: float, short: float) -> str:
    """How a threshold came of the two values that the best cut lies between."""
    about = ""
    if column.kind != "date":
        roundings = ((float(f"{below:.{digits}g}"), float(f"{above:.{digits}g}")) for digits in range(7, 17))
        rounded = next((pair for pair in roundings if pair[0] <= short < pair[1]), (below, above))
        about, (below, above) = "" if rounded == (below, above) else "about ", rounded
    ending = f": {column.text(short)}." if short == threshold else f"; {column.text(short)} divides the data alike."
    return (
        f"With the rows in order of {column.name}, the best cut lies between {about}{column.text(below)} and "
        f"{column.text(above)}. The threshold is {_PLACINGS[placing]}{ending}"
    )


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


def entropy_working(
    candidate: Candidate, known_weights: list[float], branch_weights: list[float], by_ratio: bool = True
) -> tuple[str, ...]:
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
    if not by_ratio:
        if candidate.penalty:
            lines.append(f"gain less the penalty = {numerator[1:-1]} = {bits(candidate.score)}")
        return tuple(lines)
    lines.append(
        f"split information = {entropy_formula([*branch_weights, candidate.missing])} = {bits(candidate.split_info)}"
    )
    if (candidate.split_info or 0) > EPSILON / total:
        lines.append(f"gain ratio = {numerator} / {bits(candidate.split_info)} = {bits(candidate.ratio)}")
    return tuple(lines)
