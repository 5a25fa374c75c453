"""Awkward inputs, each in a process of its own with a cap on memory and on processor time."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

PRELUDE = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
import pickle, numpy as np, pytest
from pathtree import *
from pathtree.render.export import TABLE_FORMATS
rng = np.random.default_rng(0)

def use_in_every_way(table, X):
    save(table, "model.json")
    assert load("model.json") == pickle.loads(pickle.dumps(table)) == table
    assert diff(table, table).identical
    assert all(export(table, format) for format in TABLE_FORMATS)
    return table.predict(X)
"""

CASES = {
    "an ID column": """
        X = {"id": [f"row {i}" for i in range(100_000)], "x": rng.normal(size=100_000)}
        y = (X["x"] > 0) ^ (rng.random(100_000) < 0.1)
        assert len(fit(X, y)) < 100
        table = fit(X, y, "id3")
        assert len(table) == 100_000 and (use_in_every_way(table, X) == y).all()
        assert "Not shown" in str(explain(X, y, "id3"))
    """,
    "a category with many values, tested at many nodes": """
        X = np.column_stack((rng.integers(0, 3000, 200_000), rng.integers(0, 50_000, 200_000)))
        y = rng.integers(0, 2, 200_000)
        first = fit(X, y, "id3", [0, 1], criterion="gain_ratio", max_depth=2)
        assert (first.predict(X) == y).mean() > 0.9
    """,
    "a thousand classes": """
        X = rng.normal(size=(20_000, 4))
        y = X[:, 0].argsort().argsort() // 20
        assert (use_in_every_way(fit(X, y), X) == y).all()
    """,
    "thousands of classes": """
        with pytest.raises(InputError, match="5,000 classes, past the limit of 1,000"):
            fit(rng.normal(size=(200_000, 4)), np.arange(200_000) % 5000)
    """,
    "an ID column and a thousand classes": """
        with pytest.raises(InputError, match="limit of 100,000,000 class weights"):
            fit(np.arange(200_000), np.arange(200_000) % 1000, "id3", [0])
    """,
    "a continuous target": """
        with pytest.raises(InputError, match="looks continuous"):
            fit(rng.normal(size=(150, 4)), rng.normal(size=150).round(1))
    """,
    "a tree thousands of levels deep": """
        X, y = np.arange(3000.0), np.arange(3000) % 2
        table = fit(X, y, min_leaf=1, sample_weight=np.full(3000, 30))
        assert table.depth == 2999 and (use_in_every_way(table, X) == y).all()
        assert table.predict_proba([np.nan]).tolist() == [pytest.approx([0.5, 0.5])]
        assert PathTable.from_nested(table.to_nested(), table.columns, table.classes).tree == table.tree
        assert table.to_nested() == table.to_nested() and hash(table.to_nested()) and repr(table.to_nested())
        assert len(open("model.json").read()) < 1_000_000
        assert explain(X, y, min_leaf=1, sample_weight=np.full(3000, 30), node=5000, depth=1).steps[0].depth > 2000
    """,
    "infinities": """
        X = rng.choice([-np.inf, -1e308, 0, 1e308, np.inf, np.nan], (2000, 3))
        y = (X[:, 0] > 1e308) | (X[:, 1] < -1e308)
        complete = ~np.isnan(X).any(axis=1)
        assert (use_in_every_way(fit(X, y), X) == y)[complete].all()
        assert str(explain(X, y))
    """,
    "rows that are all holes": """
        X = rng.normal(size=(5000, 12))
        table = fit(X, rng.integers(0, 2, 5000), "id3")
        proba = table.predict_proba(np.full((50_000, 12), np.nan))
        assert len(table) > 50 and np.allclose(proba, table.tree.weights[0] / 5000)
    """,
    "missing values among many categories": """
        for algorithm, rows, share in [("c45", 200_000, 0.1), ("id3", 2_000, 0.3), ("cart", 2_000, 0.3)]:
            X = rng.integers(0, 50, (rows, 8)).astype(float)
            y = X[:, 0] + X[:, 1] + rng.integers(0, 30, rows) > 64
            X[rng.random(X.shape) < share] = np.nan
            table = fit(X, y, algorithm, range(8))
            assert (table.predict(X) == y).mean() > 0.7
            assert np.bincount(table.resting_places(X[:2000], most=3)[0]).max() == 3
    """,
    "a thousand classes at random": """
        import tracemalloc
        tracemalloc.start()
        table = fit(rng.integers(0, 10, (20_000, 5)), rng.integers(0, 1000, 20_000))
        assert len(table) > 5000 and tracemalloc.get_traced_memory()[1] < 1.3 * table.tree.weights.nbytes
    """,
    "a deeply nested model file": """
        open("deep.json", "w").write('{"format": "pathtree", "paths": ' + "[" * 1_000_000 + "]" * 1_000_000 + "}")
        with pytest.raises(InputError, match="nested too deeply"):
            load("deep.json")
    """,
    "a deeply nested workspace": """
        import struct
        def cell(name, content):
            body = struct.pack("<8I", 6, 8, 1, 0, 5, 8, 1, 1) + struct.pack("<2H4s", 1, 4, name) + content
            return struct.pack("<2I", 14, len(body)) + body
        value = struct.pack("<2I", 14, 0)
        for _ in range(20_000):
            value = cell(b"tree", value)
        open("deep.mat", "wb").write(b"MATLAB 5.0 MAT-file".ljust(124) + b"\\0\\1IM" + value)
        with pytest.raises(InputError, match="nested more than 250 deep"):
            load("deep.mat")
    """,
}


QUICK = ["thousands of classes", "a continuous target", "infinities", "an ID column and a thousand classes"]


@pytest.mark.parametrize(
    "case", [pytest.param(case, marks=() if case in QUICK else pytest.mark.slow) for case in CASES]
)
def test_it_works_or_is_refused_within_the_caps(tmp_path, case):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", PRELUDE + textwrap.dedent(CASES[case])]
    done = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "OMP_NUM_THREADS": "2"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
