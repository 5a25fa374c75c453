"""Find the choices that rounding alone decided, where real MATLAB could differ from Octave.

A tie between scores that come from the same counts is safe: the same operations give the same bits
anywhere, and the first wins. A tie between different counts is settled by the last bits of log2 and sum.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from .nodes import Nodes
from .run import Visit

_SAME = 1e-9


def rounding_rival(nodes: Nodes, visit: Visit) -> str | None:
    """What another program's last bits could have chosen at this node instead."""
    if visit.chosen is None or not len(visit.rows):
        return None
    return _rival_column(nodes, visit, visit.chosen) or rival_threshold(nodes, visit, visit.chosen)


def is_same(a: float, b: float) -> bool:
    return abs(a - b) <= _SAME


def _rival_column(nodes: Nodes, visit: Visit, chosen: int) -> str | None:
    is_nested, best = nodes.run.program == "tree_fit", visit.scores[chosen - 1]
    for column, score in enumerate(visit.scores, 1):
        is_constant = is_nested and not abs(score) < float("inf") and column not in visit.thresholds
        if is_constant and len(counts := nodes.counts(visit, column)) == 1 and not _is_exact(counts.values()):
            return f"{nodes.name(column)} holds one value, so its score is a rounding error over zero"
        if (
            column != chosen
            and is_same(score, best)
            and _operands(nodes, visit, column) != _operands(nodes, visit, chosen)
        ):
            return f"{nodes.name(chosen)} and {nodes.name(column)} score {best!r} and {score!r} from different counts"
    return None


def rival_threshold(nodes: Nodes, visit: Visit, column: int) -> str | None:
    calls = visit.close_calls.get(column, [])
    for threshold, best, counts in (call for call in calls if call[0] == visit.thresholds[column]):
        for other, score, other_counts in calls:
            if is_same(score, best) and _cut_operands(counts) != _cut_operands(other_counts):
                text = partial(nodes.short.text, nodes.name(column))
                return f"{nodes.name(column)} at {text(threshold)} and at {text(other)} score {best!r} and {score!r}"
    return None


def _cut_operands(counts: Any) -> Any:
    """tree_fit's cuts are known by their size. construct_tree adds two sides, and a + b equals b + a."""
    if isinstance(counts, int):
        return counts
    return "exact" if _is_exact(counts) else sorted(map(_unordered, counts))


def _operands(nodes: Nodes, visit: Visit, column: int) -> Any:
    if column in visit.used:
        return "exact"
    counts = nodes.counts(visit, column)
    sizes = [sum(tally) for tally in counts.values()]
    if nodes.run.program == "tree_fit" and column in visit.thresholds:
        return sizes
    if _is_exact(counts.values()):
        return "exact"
    if nodes.run.program == "tree_fit":
        return list(counts.values())
    terms = [(size, _unordered(counts.get(i, ()))) for i, size in enumerate(sizes, 1)]
    return sorted(terms) if len(terms) <= 2 else terms


def _unordered(tally: Sequence[int]) -> list[int]:
    """The counts as an entropy sees them: two can be swapped, and one alone gives zero whatever its size."""
    present = [count for count in tally if count]
    return [] if len(present) < 2 else sorted(present) if len(present) == 2 else present


def _is_exact(tallies: Iterable[Sequence[int]]) -> bool:
    """Where every share is a power of two, no step rounds at all."""
    rows = [list(tally) for tally in tallies]
    total = sum(map(sum, rows))
    counts = [count for row in rows for count in row] + [*map(sum, rows), *map(sum, zip(*rows))]
    return all(not count or total % count == 0 and (total // count).bit_count() == 1 for count in counts)
