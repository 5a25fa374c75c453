"""Where the tests find their material, and what they skip without."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "matlab_reference"
SHARED = ROOT.parent / "shared"
WEKA = Path("/usr/share/java/weka.jar")
EXAMPLES = ROOT / "docs" / "examples"


def needs(present, what):
    """Skip where something is absent, except under .ci/run, where it is then a failure."""
    return pytest.mark.skipif(not present and not os.environ.get("PATHTREE_NO_SKIPS"), reason=f"needs {what}")


needs_shared = needs(SHARED.is_dir(), "the folder ../shared")
needs_octave = needs(shutil.which("octave-cli"), "GNU Octave")
needs_weka = needs(WEKA.exists() and shutil.which("java"), "Weka")


def recorded_cases():
    files = [REFERENCE / "recorded.jsonl", SHARED / "coursework" / "recorded-real.jsonl"]
    return [json.loads(line) for file in files if file.exists() for line in file.read_text().splitlines()]


RECORDED = {case["id"]: case for case in recorded_cases()}


def numerical_cols(X_type):
    return [column for column, kind in enumerate(X_type, 1) if kind == 2]


def unpadded(fv):
    return [[[f, v] for f, v in row if f] for row in fv.tolist()]
