"""The same source without its binaries."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pathtree

from .coursework import ROOT
from .timing import duration, heading, row

_JOBS = """
import time, warnings, pathtree
from benchmarks.shapes import numeric
warnings.simplefilter("ignore")
small, large = numeric(1_000), numeric(20_000)
table = pathtree.fit(small.X, small.y)
for job, *data in [(pathtree.fit, small.X, small.y), (pathtree.fit, large.X, large.y), (table.predict, large.X)]:
    start = time.perf_counter()
    job(*data)
    print(time.perf_counter() - start)
"""


def uncompiled() -> None:
    heading("Uncompiled", "job", "compiled", "uncompiled")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(
            Path(pathtree.__file__).parent, f"{folder}/pathtree", ignore=shutil.ignore_patterns("*.so", "*.pyd")
        )
        shutil.copytree(ROOT / "benchmarks", f"{folder}/benchmarks")
        times = [subprocess.check_output([sys.executable, "-c", _JOBS], cwd=cwd).split() for cwd in (ROOT, folder)]
    for name, *seconds in zip(["fit, 1,000 x 20", "fit, 20,000 x 20", "predict, 20,000 rows"], *times):
        row(name, *(duration(float(text)) for text in seconds))
