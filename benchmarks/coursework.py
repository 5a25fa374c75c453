"""The ports beside the original under GNU Octave, and how they grow."""

from __future__ import annotations

import math
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import pathtree
from pathtree import matlab

from .timing import compared, duration, heading, row, side_by_side

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
_TIMED_IN_OCTAVE = """
data = dlmread('data.csv'); ds = data(:, 1:8); labels = data(:, 9); best = Inf;
for attempt = 1:3
  tic; [fv, c] = construct_tree(ds, labels, [], [], 1, [], mode(labels), [], 1:8, []); best = min(best, toc);
end
printf('%g %d', best, numel(c));
"""


def coursework() -> None:
    if SHARED.is_dir() and shutil.which("octave-cli"):
        _beside_the_original()
    else:
        print("\nThe comparison with the original needs ../shared and GNU Octave.")
    heading("Growth of the ports, per tree level", "program", "20,000 rows", "200,000 rows", "growth", "n log n allows")
    for program in ("construct_tree", "tree_fit"):
        per_level = _seconds_per_level(program, (20_000, 200_000))
        allowed = 10 * math.log(200_000) / math.log(20_000)
        row(program, *map(duration, per_level), f"**{per_level[1] / per_level[0]:.1f}x**", f"{allowed:.1f}x")


def _beside_the_original() -> None:
    data = pathtree.read_data(SHARED / "data" / "diabetes.arff")
    ds = np.column_stack(data.values)
    with tempfile.TemporaryDirectory() as folder:
        for source in (ROOT / "matlab_reference").glob("*.m"):
            shutil.copyfile(source, Path(folder, source.name))
        # The original stops on its padding here, so it is timed with that one index repaired.
        original = (SHARED / "coursework" / "construct_tree.m").read_text()
        Path(folder, "construct_tree.m").write_text(original.replace("fv(length(path))", "fv(1, length(path))"))
        np.savetxt(Path(folder, "data.csv"), np.column_stack((ds, data.labels)), delimiter=",")
        command = ["octave-cli", "--quiet", "--eval", _TIMED_IN_OCTAVE]
        seconds, paths = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.split()
    (ours,), ((_, c, _),) = side_by_side(partial(matlab.construct_tree, ds, data.labels, range(1, 9)))
    assert len(c) == int(paths)
    heading("construct_tree beside the original under GNU Octave", "data", "pathtree", "original", "ratio")
    row("diabetes, 768 x 8", *compared([ours, float(seconds)]))


def _seconds_per_level(program: str, sizes: tuple[int, ...]) -> list[float]:
    samples = [_evenly_divided(rows) for rows in sizes]
    if program == "tree_fit":
        times, trees = side_by_side(*(partial(matlab.tree_fit, X, [2] * 5, y) for X, y in samples))
        return [seconds / matlab.table_from_tree(tree, [2] * 5).depth for seconds, tree in zip(times, trees)]
    times, results = side_by_side(*(partial(matlab.construct_tree, X, y, range(1, 6)) for X, y in samples))
    return [seconds / fv.shape[1] for seconds, (fv, _, _) in zip(times, results)]


def _evenly_divided(rows: int) -> tuple[Any, Any]:
    """Each column takes either side of 0.5 equally often, and labels follow those sides, so both programs finish."""
    rng = np.random.default_rng(0)
    sides = np.unpackbits((np.arange(rows) % 32).astype(np.uint8)[:, None], axis=1)[:, 3:]
    return (sides + np.repeat(rng.random((rows // 32, 5)), 32, axis=0)) / 2, sides.sum(axis=1) >= 3
