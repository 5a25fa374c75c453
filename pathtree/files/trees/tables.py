"""A written tree as a PathTable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from ...data.columns import Column
from ...errors import InputError
from ...table.builder import RawCondition, TreeBuilder, refuse_too_many_weights
from ...table.table import PathTable
from ...teach.check.answer import AnswerNode
from .assembly import assemble
from .own_words import OwnWords
from .written import Counts, WrittenTree

# Counts say how many rows a leaf gets wrong, even where no leaf names the class of those rows.
_UNNAMED_CLASS = "(other)"


def table_of_written(written: WrittenTree) -> PathTable:
    """The table has a fallback only if the leaves have counts. Its `origin` is the written tree."""
    words = OwnWords(written, any_case=written.is_typed)
    try:
        root, outcomes = assemble(written, words)
    except InputError:
        if not written.is_typed:
            raise
        words = OwnWords(written, any_case=False)  # values such as AA and Aa may be two branches of one test
        root, outcomes = assemble(written, words)
    leaves = {leaf: outcome for leaf, outcome in outcomes.items() if leaf.label is not None}
    counts = {leaf: outcome.counts for leaf, outcome in leaves.items() if outcome.counts}
    # The tree format leaves out the counts of a leaf that holds no rows.
    has_counts = bool(counts) and 2 * len(counts) >= len(leaves)
    places = _places_of_classes(counts)
    classes = _classes(leaves, places)
    if has_counts and len(classes) == 1 and any(found.wrong for found in counts.values()):
        classes.append(_UNNAMED_CLASS)
    refuse_too_many_weights(len(leaves), len(classes))
    columns = _columns(root, words, written)
    builder = TreeBuilder(columns, classes)
    for shared, steps, leaf in _paths(root):
        weights = _weights(leaf.label, counts[leaf], classes, places) if has_counts and leaf in counts else ()
        builder.add(steps, leaf.label, weights, shared)
    target = next((outcome.target for outcome in leaves.values() if outcome.target), "class")
    is_named = not written.positions()
    return PathTable(tuple(columns), tuple(classes), builder.tree(), target, is_named, has_counts, "text", written)


def _paths(root: AnswerNode) -> Iterator[tuple[int, list[RawCondition], AnswerNode]]:
    trail: list[RawCondition] = []
    shared = 0
    pending: list[tuple[int, list[RawCondition], AnswerNode]] = [(0, [], root)]
    while pending:
        above, step, node = pending.pop()
        trail[above:], shared = step, min(shared, above)
        if node.label is not None:
            yield shared, trail[shared:], node
            shared = len(trail)
        for test, child in reversed(node.branches.items()):
            pending.append((len(trail), [(test.column, test.operator, test.value)], child))


def _columns(root: AnswerNode, words: OwnWords, written: WrittenTree) -> list[Column]:
    lists: dict[str, list[Sequence[Any]]] = {name: [] for name in words.kinds}
    for node in root.nodes():
        groups = [test.value if test.operator == "in" else (test.value,) for test in node.branches]
        if groups:
            lists[next(iter(node.branches)).column] += [[group[0] for group in groups], *groups]
    columns = {
        name: Column(name, kind, _one_order(lists[name]) if kind == "categorical" else ())
        for name, kind in words.kinds.items()
    }
    positions = written.positions()
    if not positions or written.numbering is None:
        return list(columns.values())
    prefix, first = written.numbering
    names = [f"{prefix}{first + position}" for position in range(max(positions.values()) + 1)]
    return [columns.get(name, Column(name)) for name in names]


def _one_order(lists: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    """An order of the categories that agrees with each list, if any does, so that branches print as they were read."""
    order: TopologicalSorter[Any] = TopologicalSorter({value: () for values in lists for value in values})
    for values in lists:
        for earlier, later in pairwise(values):
            order.add(later, earlier)
    with suppress(CycleError):
        return tuple(order.static_order())
    return tuple(dict.fromkeys(value for values in lists for value in values))


def _places_of_classes(counts: Mapping[AnswerNode, Counts]) -> dict[Any, int]:
    """A program lists each class's part without its name, but a leaf's label is that of its largest part."""
    parts = ((leaf.label, found.parts) for leaf, found in counts.items() if found.parts)
    by_lead = sorted(parts, key=lambda pair: pair[1].count(max(pair[1])), reverse=True)  # ties are overruled
    return {label: shares.index(max(shares)) for label, shares in by_lead}


def _classes(leaves: Iterable[AnswerNode], places: Mapping[Any, int]) -> list[Any]:
    labels = dict.fromkeys(leaf.label for leaf in leaves)
    return sorted(labels, key=lambda label: (places.get(label, 0), isinstance(label, str), label))


def _weights(label: Any, counts: Counts, classes: Sequence[Any], places: Mapping[Any, int]) -> list[float]:
    """The wrong rows go to the other classes by their parts, or evenly where the text does not give those."""
    parts = dict(enumerate(counts.parts))
    others = [0.0 if other == label else parts.get(places.get(other, -1), 0.0) for other in classes]
    if not any(others):
        others = [float(other != label) for other in classes]
    each = counts.wrong / (sum(others) or 1)
    return [counts.rows - counts.wrong if other == label else part * each for other, part in zip(classes, others)]
