"""Any tree at all: sets, strict cuts, absent branches, paths that no row can take, with or without fallback."""

from itertools import product

import numpy as np

from pathtree import Column, Condition, Fork, Leaf, PathTable
from pathtree.table.paths import one_of
from pathtree.table.tree import LEAF

NUMBERS = [-np.inf, -1, 0, 0.5, 1, 1.5, 2, 3, np.inf]


def random_table(rng, thresholds=(0, 1, 2, 0, 1, 2, -np.inf, np.inf), deepest=5):
    columns = [Column("u"), Column("v")]
    columns += [
        Column(name, "categorical", tuple(rng.permutation(list("pqrs"))[: rng.integers(1, 5)].tolist()))
        for name in "cd"
    ]
    columns = [columns[index] for index in rng.permutation(4)[: rng.integers(3, 5)]]

    def branches(column):
        if column.is_categorical:
            groups = rng.integers(0, rng.choice([2, 9]), len(column.categories))
            categories = np.array(column.categories)
            return [one_of(column.name, categories[groups == group].tolist()) for group in np.unique(groups)]
        threshold = float(rng.choice(thresholds))
        operators = ("<", ">=") if threshold > -np.inf and rng.random() < 0.5 else ("<=", ">")
        return [Condition(column.name, operator, threshold) for operator in operators]

    def grow(depth):
        if not depth or rng.random() < 0.15:
            weights = tuple(rng.integers(1, 5, 2).tolist())
            return Leaf(int(np.argmax(weights)), weights)
        conditions = branches(columns[rng.integers(len(columns))])
        return Fork(tuple((condition, grow(depth - 1)) for condition in conditions if rng.random() < 0.9))

    return PathTable.from_nested(grow(rng.integers(0, deepest + 1)), columns, [0, 1], fallback=bool(rng.random() < 0.6))


def traits(table):
    """Which of the awkward things a table has."""
    tested = [[test.column for test in path.conditions if test.kind == "categorical"] for path in table.paths]
    found = {
        "set": len(table.tree.also),
        "strict": table.tree.strict[table.tree.column != LEAF].any(),
        "tested again": any(len(set(names)) < len(names) for names in tested),
        "dead path": any(b.kind == "categorical" and not b.categories for path in table.paths for b in path.bounds),
    }
    return [name for name, is_there in found.items() if is_there]


def every_row(*tables):
    """Columns that hold a row from each cell of the tables' thresholds and categories."""
    known = [sorted({v for t in tables for c in t.columns if c.name == name for v in c.categories}) for name in "cd"]
    rows = product(NUMBERS, NUMBERS, *(categories or "p" for categories in known))
    return {name: np.array(values) for name, values in zip("uvcd", zip(*rows))}
