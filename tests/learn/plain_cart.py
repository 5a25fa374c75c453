"""cart by brute force: every split, and every pruning. A row is (values, label, weight), as in the twin."""

from collections import Counter
from itertools import combinations, product

from pathtree import Fork, Leaf

from .twin import EPS, phi, weight


def by_class(rows):
    counts = Counter()
    for _, label, w in rows:
        counts[label] += w
    return list(counts.values())


def score(rows, sides, criterion="gini"):
    def impurity(part):
        if criterion == "gini":
            return weight(part) - sum(w * w for w in by_class(part)) / weight(part)
        return phi(weight(part)) - sum(map(phi, by_class(part)))

    known = sides[0] + sides[1]
    decrease = impurity(known) - impurity(sides[0]) - impurity(sides[1])
    split = phi(weight(rows)) - phi(weight(sides[0])) - phi(weight(sides[1])) - phi(weight(rows) - weight(known))
    return decrease / weight(rows) if criterion != "gain_ratio" else decrease / split if split >= EPS else 0


def sides_of(rows, column, is_low):
    known = [row for row in rows if row[0][column] is not None]
    return [row for row in known if is_low(row[0][column])], [row for row in known if not is_low(row[0][column])]


def all_splits(rows, min_leaf=1):
    """Each column, with its known rows on two sides."""
    for column in range(len(rows[0][0])):
        values = sorted({x[column] for x, _, _ in rows} - {None})
        lows = [values[:count] for count in range(1, len(values))]
        if values and isinstance(values[0], str):
            lows = [low for count in range(1, len(values)) for low in combinations(values[:-1], count)]
        for low in lows:
            sides = sides_of(rows, column, set(low).__contains__)
            if all(min_leaf - weight(side) < EPS for side in sides):
                yield column, sides


def holds(condition, value):
    if condition.operator in ("=", "in"):
        return value in condition.value if condition.operator == "in" else value == condition.value
    return value <= condition.value


def nodes_with_rows(node, rows):
    """Each node of a two-way nested tree with its rows and, for a fork, its column and the known rows on each side."""
    if isinstance(node, Leaf):
        yield node, rows, None, None
        return
    first = node.branches[0][0]
    column = int(first.column[1:])
    sides = sides_of(rows, column, lambda value: holds(first, value))
    yield node, rows, column, sides
    for (_, child), side in zip(node.branches, sides, strict=True):
        share = weight(side) / weight(sides[0] + sides[1])
        yield from nodes_with_rows(child, side + [(x, c, w * share) for x, c, w in rows if x[column] is None])


def class_weights(node):
    return (
        node.weights if isinstance(node, Leaf) else tuple(map(sum, zip(*(class_weights(c) for _, c in node.branches))))
    )


def prunings(node):
    """The fewest training errors for each number of paths."""
    fewest = {1: sum(class_weights(node)) - max(class_weights(node))}
    if isinstance(node, Fork):
        for parts in product(*(prunings(child).items() for _, child in node.branches)):
            paths, errors = map(sum, zip(*parts))
            fewest[paths] = min(errors, fewest.get(paths, errors))
    return fewest


def cheapest(node, cost_of_a_leaf):
    """The smallest of the prunings with the least errors plus cost of leaves, and that least."""
    weights = class_weights(node)
    majority = next(code for code, w in enumerate(weights) if max(weights) - w < EPS * sum(weights))
    leaf = Leaf(majority, weights), sum(weights) - max(weights) + cost_of_a_leaf
    if isinstance(node, Leaf):
        return leaf
    children, costs = zip(*(cheapest(child, cost_of_a_leaf) for _, child in node.branches))
    fork = Fork(tuple(zip((condition for condition, _ in node.branches), children)))
    return leaf if leaf[1] <= sum(costs) + 1e-9 else (fork, sum(costs))


def training_errors(table):
    return sum(path.coverage - max(path.weights) for path in table.paths)
