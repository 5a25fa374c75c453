"""The judge agrees with a plain one on trees that are grown at random, spoilt at one node, or grown by a mistake."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathtree

from . import plain

pytestmark = pytest.mark.parametrize("examples", [60, pytest.param(500, marks=pytest.mark.slow)])


def exercise(rng):
    """Small data with many ties, and rules for it."""
    count, holes = rng.randint(5, 16), rng.choice([0, 0, 0, 0.15])
    columns = {}
    for name in "abcd"[: rng.randint(2, 4)]:
        values = rng.choice([[*"pq"], [*"pqr"], [*"pqrs"], [1, 2, 3, 4, 6, 9], [1, 2, 3, 4, 6, 9], [-1.5, 0, 2]])
        columns[name] = [values[0]] + [None if rng.random() < holes else rng.choice(values) for _ in range(count - 1)]
    labels = rng.choices(["no", "yes", "maybe"][: rng.choice([2, 2, 3])], k=count)
    algorithm, criterion = rng.choice(["id3", "id3", "cart"]), rng.choice([*plain.CRITERIA, "gain_ratio"])
    rules = plain.Rules(algorithm, criterion, rng.choice([0, 0, 0, 2]), rng.choice([None, None, None, 2]))
    return columns, labels, rng.choice(plain.readings(rules))


def checked(tree, columns, labels, rules):
    """Our report, which must have the plain judge's findings and causes."""
    rules, rows = replace(rules, reuse=False, cuts_by_gain=False), plain.rows_of(columns, labels)
    stated = {"criterion": rules.criterion, "min_leaf": rules.min_leaf or None, "max_depth": rules.max_depth}
    report = pathtree.check(plain.text(tree), columns, labels, rules.algorithm, **stated)
    expected = [(list(map(plain.condition_text, path)), kind) for path, kind in plain.findings(tree, rows, rules)]
    case = f"{columns}\n{labels}\n{rules}\n{plain.text(tree)}\n{report}"
    assert [(list(map(str, found.conditions)), found.kind) for found in report.findings] == expected, case
    assert [cause for cause in report.causes if cause != "coursework"] == plain.causes(tree, rows, rules), case
    return report


def for_many_seeds(case, examples):
    """Count what the case reaches on fixed seeds, since those that Hypothesis draws change with the source."""

    @settings(max_examples=examples // 3)
    @given(st.integers(0, 2**32))
    def run(seed):
        list(case(random.Random(seed)))

    run()
    return Counter(what for seed in range(examples) for what in case(random.Random(seed)))


def test_any_tree_grown_with_random_ties_and_thresholds_is_right(examples):
    def case(rng):
        columns, labels, rules = exercise(rng)
        rows = plain.rows_of(columns, labels)
        tree = plain.grow(rows, rules, rng)
        assert checked(tree, columns, labels, rules).right
        yield rules.algorithm
        yield from {sign for path, _, _ in plain.nodes(tree, rows) for _, sign, _ in path}
        if any(len(plain.choices(part, path, rules, rows)) > 1 for path, _, part in plain.nodes(tree, rows)):
            yield "tie"
        if plain.findings(tree, rows, rules) != plain.findings_under(tree, rows, plain.readings(rules)[0]):
            yield "another reading"

    reached = for_many_seeds(case, examples)
    assert min(reached[what] for what in ("id3", "cart", "<", "<=", "in", "tie", "another reading")) >= 3, reached


def spoilt_nodes(node, part, path, rules, rows, rng):
    """Ways to change one node, each with the kind of finding that it must give. What hangs below is grown anew."""
    labels = sorted({label for _, label, _ in rows})
    is_pure, may_split = len(plain.by_class(part)) == 1, not plain.must_stop(part, path, rules)
    if not isinstance(node, plain.Fork):
        yield from (("label", label) for label in labels if label not in plain.majorities(part))
    elif not plain.gains_nothing(part, path, rules):
        yield "stops-early", plain.majorities(part)[0]
    if isinstance(node, plain.Fork) and all(None not in values.values() for values, _, _ in part):
        yield "missing-branch", plain.Fork(node.branches[1:])
    right = plain.choices(part, path, rules, rows) if may_split else []
    for column in plain.free_columns(part, path, rules):
        for split in plain.splits(part, column, rules):
            if split not in right:
                kind = "splits-pure" if is_pure else "threshold" if column in [s.column for s in right] else "split"
                yield kind, split.tests


def test_one_node_made_worse_is_found_there(examples):
    def case(rng):
        columns, labels, rules = exercise(rng)
        rows = plain.rows_of(columns, labels)
        tree, ways = plain.grow(rows, rules, rng), {}
        for path, node, part in plain.nodes(tree, rows):
            for kind, change in spoilt_nodes(node, part, path, rules, rows, rng):
                ways.setdefault(kind, []).append((path, part, change))
        for kind in rng.sample(sorted(ways), min(2, len(ways))):
            path, part, change = rng.choice(ways[kind])
            subtree = plain.fork(part, change, rules, rng, path, rows) if isinstance(change, list) else change
            spoilt = plain.replaced(tree, path, subtree)
            assert plain.findings_under(spoilt, rows, rules) == [(path, kind)]
            # Another reading of id3 may excuse the change, and then the plain judge says so too.
            found = checked(spoilt, columns, labels, rules).findings
            where = list(map(plain.condition_text, path))
            assert [list(map(str, each.conditions)) for each in found] == [where] or len(plain.readings(rules)) > 1
            yield from (each.kind for each in found)

    reached = for_many_seeds(case, examples)
    assert len(reached) == 6 and min(reached.values()) >= 5, reached


def test_a_tree_grown_with_a_known_mistake_is_right_or_gets_that_cause(examples):
    def case(rng):
        columns, labels, rules = exercise(rng)
        for mistake in [rng.choice(plain.MISTAKES), *(name for name in plain.CRITERIA if name != rules.criterion)]:
            made = replace(rules, mistake=mistake) if mistake in plain.MISTAKES else replace(rules, criterion=mistake)
            made = replace(made, cuts_by_gain=made.cuts_by_gain and made.criterion == "gain_ratio")
            report = checked(plain.grow(plain.rows_of(columns, labels), made, rng), columns, labels, rules)
            assert report.right or mistake in report.causes
            yield from [] if report.right else [mistake]

    reached = for_many_seeds(case, examples)
    assert len(reached) == 7 and min(reached.values()) >= 2, reached
