"""c45 against Weka's J48: its recorded results, and a live run."""

import json
import subprocess

import numpy as np
import pytest

import pathtree

from ..generators import random_rows
from ..support import SHARED, WEKA, needs_shared, needs_weka

RECORDINGS = sorted((SHARED / "c45").glob("*.json"))


@needs_shared
def test_there_are_fourteen_recordings():
    assert len(RECORDINGS) == 14


@needs_shared
@pytest.mark.parametrize("setting", ["default", "unpruned"])
@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
def test_recorded_j48(recording, setting):
    recorded = json.loads(recording.read_text())
    data = pathtree.read_data(SHARED / "data" / f"{recording.stem}.arff")
    table = pathtree.fit(data, prune=setting == "default")
    assert list(table.classes) == recorded["classes"]
    assert len(table) == recorded[setting]["paths"]
    assert table.predict(data).tolist() == recorded[setting]["predictions"]
    np.testing.assert_allclose(table.predict_proba(data), recorded[setting]["probabilities"], atol=1e-9)


def arff_text(X, y, kinds):
    lines = ["@relation random"]
    for index, kind in enumerate(kinds):
        lines.append(f"@attribute x{index} " + ("{v0,v1,v2,v3,v4,v5}" if kind == "c" else "numeric"))
    lines += [f"@attribute class {{{','.join(map(str, sorted(set(y))))}}}", "@data"]
    return "\n".join(lines + [",".join("?" if v is None else str(v) for v in [*row, c]) for row, c in zip(X, y)])


@needs_weka
@pytest.mark.parametrize("seed", range(12))
def test_live_j48(tmp_path, seed):
    """The data keeps clear of the faults that c45 does not follow: close values and many-valued columns."""
    rng = np.random.default_rng(seed)
    kinds, path = rng.choice(list("cif"), 6), tmp_path / "random.arff"
    path.write_text(arff_text(*random_rows(rng, kinds, 500, 2 + seed % 3, holes=0.1 * (seed % 2)), kinds))
    flags, settings = [
        ([], {}),
        (["-U"], {"prune": False}),
        (["-C", "0.1", "-M", "4"], {"confidence": 0.1, "min_leaf": 4}),
    ][seed // 4]
    command = [
        "java",
        "-cp",
        WEKA,
        "weka.classifiers.trees.J48",
        *flags,
        "-t",
        path,
        "-T",
        path,
        "-p",
        "0",
        "-distribution",
    ]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    expected = [[float(p) for p in line.split()[-1].replace("*", "").split(",")] for line in lines if "*" in line]
    data = pathtree.read_data(path)
    table = pathtree.fit(data, **settings)
    assert len(table) > 3
    np.testing.assert_allclose(table.predict_proba(data), expected, atol=0.00051)  # Weka prints three decimals
