"""Work that has no peer: its time and memory at one size and at ten times that."""

from __future__ import annotations

import gc
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import pathtree
from pathtree.render.export import TABLE_FORMATS

from .shapes import numeric
from .timing import duration, heading, row, side_by_side


def _measured(job: Callable[[], Any]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    gc.freeze()  # or a large job would pay for the collector's walk through all of scikit-learn and pandas
    seconds = side_by_side(job)[0][0]
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def _table(paths: int, seed: int = 0) -> pathtree.PathTable:
    data = numeric(20 * paths, seed, columns=8)
    return pathtree.from_sklearn(DecisionTreeClassifier(max_leaf_nodes=paths, random_state=0).fit(data.X, data.y))


def _jobs(paths: int, folder: Path) -> dict[str, Callable[[], Any]]:
    """Each job gets a fresh copy of the table, so that nothing it needs is already cached."""
    table, data, model = _table(paths), numeric(20 * paths), folder / f"{paths}.json"
    jobs: dict[str, Callable[[], Any]] = {
        f"export {format}": partial(lambda format: pathtree.export(replace(table), format), format)
        for format in TABLE_FORMATS
    }
    jobs["save"], jobs["load"] = lambda: pathtree.save(replace(table), model), partial(pathtree.load, model)
    jobs["diff with itself"] = lambda: pathtree.diff(replace(table), replace(table)).verdict
    jobs["explain, to text"] = lambda: str(pathtree.explain(data.X, data.y))
    jobs["explain, as a lesson"] = lambda: pathtree.explain(data.X, data.y).render("html")
    few = numeric(6 * paths, columns=8)
    jobs["fit cart"] = partial(pathtree.fit, few.X, few.y, "cart")
    jobs["pruning_curve"] = partial(pathtree.pruning_curve, few.X, few.y)
    jobs["fit with max_paths=50"] = partial(pathtree.fit, data.X, data.y, max_paths=50)
    text = pathtree.export(pathtree.fit(few.X, few.y, "cart", prune=False), "tree")
    jobs["check, from text"] = lambda: pathtree.check(text, few.X, few.y, "cart").right
    jobs["exercises (20 and 200)"] = partial(pathtree.exercises, count=paths // 25)
    X = np.abs(data.X[:, :8])
    jobs["explain construct_tree, to text"] = lambda: str(
        pathtree.explain(X, (X > 0.6).sum(axis=1) > 4, "construct_tree")
    )
    return jobs


def scaling() -> None:
    title = "At 1x and 10x: 500 and 5,000 paths. explain has 10,000 and 100,000 rows; cart and check 3,000 and 30,000"
    heading(title, "job", "1x", "10x", "growth", "memory at 10x", "growth")
    warnings.filterwarnings("ignore", "Mermaid draws")
    with tempfile.TemporaryDirectory() as folder:
        small, large = _jobs(500, Path(folder)), _jobs(5_000, Path(folder))
        for name in small:
            (seconds, memory), (more_seconds, more_memory) = _measured(small[name]), _measured(large[name])
            growths = f"{more_seconds / seconds:.0f}x", f"{more_memory:.1f} MB", f"{more_memory / memory:.0f}x"
            row(name, duration(seconds), duration(more_seconds), *growths)


def _overlapping_pairs(a: pathtree.PathTable, b: pathtree.PathTable) -> int:
    """By intersecting every box of one table with every box of the other."""

    def corners(table: pathtree.PathTable) -> Any:
        boxes = np.tile([[-np.inf], [np.inf]], (len(table), 1, len(table.columns)))
        for box, path in zip(boxes, table):
            for bounds in path.bounds:
                limits = [
                    -np.inf if bounds.above is None else bounds.above,
                    np.inf if bounds.at_most is None else bounds.at_most,
                ]
                box[:, int(bounds.column[1:])] = limits
        return boxes

    others = corners(b)
    return sum(int(((low < others[:, 1]) & (others[:, 0] < high)).all(axis=1).sum()) for low, high in corners(a))


def diffs() -> None:
    columns = [
        "paths in each",
        "overlapping pairs",
        "regions",
        "verdict alone",
        "all regions found",
        "per pair",
        "memory",
    ]
    heading("diff of two trees that were learnt on different samples", *columns)
    for paths in (500, 5_000):
        a, b = _table(paths, 1), _table(paths, 2)
        pairs, regions = _overlapping_pairs(a, b), len(pathtree.diff(a, b).regions)
        verdict, _ = _measured(lambda a=a, b=b: pathtree.diff(a, b).verdict)
        seconds, memory = _measured(lambda a=a, b=b: str(pathtree.diff(a, b)))
        times = map(duration, (verdict, seconds, seconds / pairs))
        row(f"{paths:,}", f"{pairs:,}", f"{regions:,}", *times, f"{memory:.1f} MB")
