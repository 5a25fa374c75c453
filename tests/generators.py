"""Random data for the property tests.

Hypothesis chooses the shape and a seed, and NumPy fills in the cells. Drawing cell by cell gives mostly
trivial trees; this way deep trees, ties and raised subtrees are common.
"""

import numpy as np
from hypothesis import strategies as st

import pathtree
from pathtree.data.dataset import as_dataset
from pathtree.matlab.coding import Arguments
from pathtree.matlab.reproduction import reproduce

seeds = st.integers(0, 2**32 - 1)
ODD_NAMES = [
    "o'clock",
    "x,y",
    "R&D<5",
    "50%_$",
    "a|b",
    "=1+1",
    'say "hi"',
    "back\\slash",
    "</script><b>",
    "{#}~^",
    "é 日本",
]


def random_rows(rng, kinds, rows, classes=2, holes=0.0, noise=0.2):
    """Rows and labels. Kinds: c categories, w many categories, i small integers, f floats."""
    columns, signal = [], np.zeros(rows)
    for kind in kinds:
        size = 16 if kind == "w" else int(rng.integers(2, 7))
        codes = rng.choice(size, rows, p=rng.dirichlet(np.full(size, 0.5 if kind == "w" else 2.0)))
        signal += rng.normal(size=size)[codes]
        numbers = codes - 2 + (np.round(rng.random(rows), 2) if kind == "f" else 0.0)
        column = [f"v{code}" for code in codes] if kind in "cw" else numbers.tolist()
        columns.append([None if rng.random() < holes else value for value in column])
    labels = np.searchsorted(np.quantile(signal, np.arange(1, classes) / classes), signal)
    labels = np.where(rng.random(rows) < noise, rng.integers(0, classes, rows), labels)
    return [list(row) for row in zip(*columns)], labels.tolist()


@st.composite
def datasets(draw, holes=(0.0, 0.0, 0.05, 0.3), rows=(1, 3, 8, 20, 40, 70, 100), kinds="cif"):
    rng = np.random.default_rng(draw(seeds))
    chosen = rng.choice(list(kinds), rng.integers(1, 6))
    return random_rows(rng, chosen, rng.choice(rows), rng.choice([2, 2, 3, 6]), rng.choice(holes), rng.random() / 2)


@st.composite
def tables(draw, **options):
    """A learnt table, and rows to try on it: its own, shuffled within each column, some unseen."""
    X, y = draw(datasets(**options))
    table = pathtree.fit(X, y, algorithm=draw(st.sampled_from(["id3", "c45", "cart"])))
    return table, X + shuffled(X, np.random.default_rng(draw(seeds)))


def shuffled(X, rng):
    columns = [[column[i] for i in rng.permutation(len(X))] for column in zip(*X)]
    return [["new" if isinstance(v, str) and rng.random() < 0.1 else v for v in row] for row in zip(*columns)]


def coursework_case(seed):
    """Arguments for either program, in families that between them reach every quirk."""
    rng = np.random.default_rng(seed)
    rows, width = rng.choice([1, 3, 6, 10, 16, 30]), rng.integers(1, 7)
    is_numerical = rng.random(width) < rng.choice([0, 0, 0.5, 1])
    lowest, first_code = rng.choice([0, 0, -6]), rng.choice([0, 1, 1])
    columns = [
        (lowest + rng.integers(0, rng.choice([1, 4, 20, 20]), rows)) / rng.choice([1, 10])
        if numerical
        else first_code + rng.integers(0, rng.choice([1, 2, 2, 3, 3, 5]), rows)
        for numerical in is_numerical
    ]
    labels = rng.integers(0, rng.choice([1, 2, 2, 2, 2, 2, 4]), rows).astype(float)
    return Arguments(np.column_stack(columns).astype(float), labels, tuple((np.flatnonzero(is_numerical) + 1).tolist()))


coursework_cases = seeds.map(coursework_case)


def run_case(case, program):
    return reproduce(as_dataset(case.ds, case.labels), program, case.numerical_cols)
