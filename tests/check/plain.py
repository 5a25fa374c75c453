"""A slow, plain judge and grower for id3 and cart, which share no code with the package.

A row is (values, label, weight), where `values` maps each column's name to a number, a word or None.
A tree is a label or a Fork. A test is (column, operator, value), and "in" takes a frozenset.

>>> rows = rows_of({"sky": ["sun", "sun", "fog"], "wind": ["low", "high", "low"]}, ["yes", "yes", "no"])
>>> print(text(grow(rows, Rules(), random.Random(0))))
sky = fog: no
sky = sun: yes
>>> findings("yes", rows, Rules())
[((), 'stops-early')]
"""

import math
import operator
import random  # noqa: F401
from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

TIE = 1e-10
CRITERIA = ("gain", "gain_ratio", "gini")
MISTAKES = ("unweighted", "lowest", "whole-data", "column-order")
HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "in": lambda x, values: x in values}


@dataclass(frozen=True)
class Rules:
    """`reuse` and `cuts_by_gain` are the readings of id3. `mistake` is one of MISTAKES."""

    algorithm: str = "id3"
    criterion: str = "gain"
    min_leaf: float = 0
    max_depth: int | None = None
    pruned: bool = False
    reuse: bool = False
    cuts_by_gain: bool = False
    mistake: str | None = None


class Fork(NamedTuple):
    """`branches` is a list of (test, subtree)."""

    branches: list


class Split(NamedTuple):
    column: str
    tests: list
    score: float
    cut_score: float


def rows_of(columns, labels):
    return [(dict(zip(columns, values)), label, 1.0) for *values, label in zip(*columns.values(), labels)]


def weight(rows):
    return sum(w for _, _, w in rows)


def by_class(rows):
    counts = Counter()
    for _, label, w in rows:
        counts[label] += w
    return counts


def majorities(rows):
    counts = by_class(rows)
    return sorted(label for label in counts if max(counts.values()) - counts[label] < 1e-6)


def entropy(weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights if w > 1e-9)


def gini(weights):
    return 1 - sum((w / sum(weights)) ** 2 for w in weights)


def taken(rows, test):
    column, sign, value = test
    return [row for row in rows if row[0][column] is not None and HOLDS[sign](row[0][column], value)]


def parts(rows, tests):
    """The rows of each branch. A row with a missing value goes down all of them, in shares."""
    missing = [row for row in rows if row[0][tests[0][0]] is None]
    known = weight(rows) - weight(missing)
    found = [taken(rows, test) for test in tests]
    return [part and part + [(x, label, w * weight(part) / known) for x, label, w in missing] for part in found]


def score(rows, tests, criterion, unweighted=False):
    impurity = gini if criterion == "gini" else entropy
    branches = [part for part in (taken(rows, test) for test in tests) if part]
    known = [row for part in branches for row in part]
    if not known:
        return 0.0
    shares = [1 / len(branches) if unweighted else weight(part) / weight(known) for part in branches]
    after = sum(share * impurity(by_class(part).values()) for share, part in zip(shares, branches))
    gain = (impurity(by_class(known).values()) - after) * weight(known) / weight(rows)
    split_info = entropy([*map(weight, branches), weight(rows) - weight(known)])
    return gain if criterion != "gain_ratio" else gain / split_info if split_info > 1e-9 else 0.0


def values_of(rows, column):
    return sorted({x[column] for x, _, _ in rows} - {None})


def is_numeric(rows, column):
    return not any(isinstance(value, str) for value in values_of(rows, column))


def splits(rows, column, rules):
    """Every way that the rules allow to divide the rows by the column."""
    values = values_of(rows, column)
    if is_numeric(rows, column):
        ways = [[(column, "<=", value), (column, ">", value)] for value in values[:-1]]
    elif rules.algorithm == "id3":
        ways = [[(column, "in", frozenset([value])) for value in values]]
    else:
        sets = [frozenset(some) for size in range(1, len(values)) for some in combinations(values[1:], size)]
        ways = [[(column, "in", frozenset(values) - some), (column, "in", some)] for some in sets]
    least = rules.min_leaf or (1 if rules.algorithm == "cart" else 0)
    ways = [tests for tests in ways if sum(weight(taken(rows, test)) > least - 1e-6 for test in tests) >= 2]
    by_cut, unweighted = "gain" if rules.cuts_by_gain else rules.criterion, rules.mistake == "unweighted"
    return [
        Split(column, t, score(rows, t, rules.criterion, unweighted), score(rows, t, by_cut, unweighted)) for t in ways
    ]


def best_of(rows, column, rules):
    """The column's best splits, with all that tie."""
    found = splits(rows, column, rules)
    return [split for split in found if split.cut_score > max(other.cut_score for other in found) - TIE]


def free_columns(rows, path, rules):
    """`path` is the tests that lead to the node."""
    used = {column for column, sign, _ in path if rules.algorithm == "id3" and not (rules.reuse and sign != "in")}
    return [column for column in rows[0][0] if column not in used]


def choices(rows, path, rules, everything):
    """Every split that could be chosen at a node, however ties are broken. `everything` is the rows at the root."""
    offers = [best for column in free_columns(rows, path, rules) if (best := best_of(rows, column, rules))]
    if rules.mistake == "column-order":
        return offers[0] if offers else []
    if rules.mistake == "whole-data":
        offers = [
            [split._replace(score=top.score) for top in best_of(everything, best[0].column, rules) for split in best]
            for best in offers
        ]
    sign = -1 if rules.mistake == "lowest" else 1
    bar = max((min(sign * split.score for split in best) for best in offers if best), default=0)
    return [split for best in offers if any(sign * tied.score > bar - TIE for tied in best) for split in best]


def must_stop(rows, path, rules):
    is_light = weight(rows) < max(2 * rules.min_leaf, 1) - 1e-6
    return is_light or len(by_class(rows)) == 1 or rules.max_depth is not None and len(path) >= rules.max_depth


def gains_nothing(rows, path, rules):
    return all(split.score < TIE for column in free_columns(rows, path, rules) for split in splits(rows, column, rules))


def grow(rows, rules, rng, path=(), everything=None):
    """A tree that keeps to the rules, with every free choice made at random."""
    everything = everything or rows
    options = [] if must_stop(rows, path, rules) else choices(rows, path, rules, everything)
    if not options or gains_nothing(rows, path, replace(rules, mistake=None)) and rng.random() < 0.5:
        return rng.choice(majorities(rows))
    return fork(rows, rng.choice(options).tests, rules, rng, path, everything)


def fork(rows, tests, rules, rng, path, everything):
    """A node with the given tests, its threshold moved at random within its gap, and all below it grown."""
    column, sign, low = tests[0]
    if sign == "<=":
        high = min(value for value in values_of(rows, column) if value > low)
        signs, threshold = rng.choice(
            [("<= >", low), ("<= >", (low + high) / 2), ("< >=", (low + high) / 2), ("< >=", high)]
        )
        tests = [(column, sign, threshold) for sign in signs.split()]
    below = zip(tests, parts(rows, tests))
    return Fork([(test, grow(part, rules, rng, (*path, test), everything)) for test, part in below])


def nodes(tree, rows, path=()):
    """Each node that rows reach, as (path, subtree, rows)."""
    if rows:
        yield path, tree, rows
        if isinstance(tree, Fork):
            for (test, child), part in zip(tree.branches, parts(rows, [test for test, _ in tree.branches])):
                yield from nodes(child, part, (*path, test))


def division(rows, tests):
    return {frozenset(map(id, part)) for test in tests if (part := taken(rows, test))}


def fault(tree, rows, path, rules, everything):
    """The kind of finding at one node, or None."""
    if not isinstance(tree, Fork):
        if not (rules.pruned or must_stop(rows, path, rules) or gains_nothing(rows, path, rules)):
            return "stops-early"
        return None if tree in majorities(rows) else "label"
    tests = [test for test, _ in tree.branches]
    column = tests[0][0]
    if len(by_class(rows)) == 1:
        return "splits-pure"
    options = [] if must_stop(rows, path, rules) else choices(rows, path, rules, everything)
    options = [split for split in options if split.column == column]
    if not options:
        return "split"
    if sum(len(taken(rows, test)) for test in tests) < sum(x[column] is not None for x, _, _ in rows):
        return "missing-branch"
    if any(division(rows, split.tests) == division(rows, tests) for split in options):
        return None
    is_allowed = any(division(rows, split.tests) == division(rows, tests) for split in splits(rows, column, rules))
    return "threshold" if is_allowed else "split"


def readings(rules):
    if rules.algorithm != "id3":
        return [rules]
    by_gain = [False, True] if rules.criterion == "gain_ratio" else [False]
    return [replace(rules, reuse=reuse, cuts_by_gain=cuts) for cuts in by_gain for reuse in (False, True)]


def findings_under(tree, rows, reading):
    """(path, kind) for each wrong node."""
    faults = [(path, fault(node, part, path, reading, rows)) for path, node, part in nodes(tree, rows)]
    return [(path, kind) for path, kind in faults if kind]


def findings(tree, rows, rules):
    """By the reading that has the fewest."""
    return min((findings_under(tree, rows, reading) for reading in readings(rules)), key=len)


def causes(tree, rows, rules):
    """The known mistakes under which every node of a wrong tree is right."""
    if not findings(tree, rows, rules):
        return []
    others = {name: replace(rules, criterion=name) for name in CRITERIA if name != rules.criterion}
    others |= {name: replace(rules, mistake=name) for name in MISTAKES}
    return [name for name, mistaken in others.items() if not findings(tree, rows, mistaken)]


def replaced(tree, path, subtree):
    if not path:
        return subtree
    return Fork(
        [(test, replaced(child, path[1:], subtree) if test == path[0] else child) for test, child in tree.branches]
    )


def condition_text(test):
    column, sign, value = test
    if sign != "in":
        return f"{column} {sign} {value:g}"
    return f"{column} = {min(value)}" if len(value) == 1 else f"{column} in {{{', '.join(sorted(value))}}}"


def text(tree, indent=""):
    """The tree as indented text."""
    if not isinstance(tree, Fork):
        return f"always: {tree}"
    return "\n".join(
        indent + condition_text(test) + (f"\n{text(child, indent + '  ')}" if isinstance(child, Fork) else f": {child}")
        for test, child in tree.branches
    )
