"""Run a folder's construct_tree.m or tree_fit.m under GNU Octave, on many data sets at once.

This runs the folder's code with the user's own rights. It works on a copy of the .m files in a temporary
directory, and neither paths nor data ever become part of a command.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import InputError
from ..matlab.coding import Arguments

PREDICTOR_OF = {"construct_tree": "classifier", "tree_fit": "tree_predict"}
_DRIVER = "pathtree_driver"


def programs_in(folder: Path) -> list[str]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    return [program for program in PREDICTOR_OF if (folder / f"{program}.m").is_file()]


def queries_for(case: Arguments) -> Array:
    """The rows to classify: the training rows, and mixtures of them with values that are unseen or in between."""
    rows = case.ds[:200]
    mixed = np.column_stack([np.roll(column, shift) for shift, column in enumerate(rows.T)])
    return np.vstack((rows, mixed, rows[:3] + 0.5))


def run_octave(folder: Path, program: str, cases: Sequence[Arguments], seconds: float) -> list[dict[str, Any]]:
    """For each case: fv, c and thresholds, or tree; predictions, if the folder can make them; and any error."""
    octave = shutil.which("octave-cli") or shutil.which("octave")
    if octave is None:
        raise InputError("GNU Octave is needed to run .m files, but neither octave-cli nor octave is on the PATH.")
    with tempfile.TemporaryDirectory() as temporary:
        home, code = Path(temporary), Path(temporary, "code")
        for source in [*folder.glob("*.m"), *folder.glob("private/*.m")]:
            (code / source.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, code / source.relative_to(folder))
        (code / f"{_DRIVER}.m").write_bytes(files(__package__).joinpath(f"{_DRIVER}.m").read_bytes())
        (home / "cases.bin").write_bytes(b"".join(map(_case_bytes, cases)))
        (home / "answers.jsonl").touch()
        call = f"{_DRIVER}('{program}', {int((code / f'{PREDICTOR_OF[program]}.m').exists())})"
        in_time = _run(
            [octave, "--norc", "--quiet", "--no-history", "--no-window-system", "--eval", call], code, seconds
        )
        lines = (home / "answers.jsonl").read_text().split("\n")[:-1]
    if len(lines) < len(cases):
        how = f"ran past the time limit of {seconds:g} seconds (--timeout)" if not in_time else "made Octave exit"
        raise InputError(f"{folder / program}.m {how}, after {len(lines)} of {len(cases)} data sets.")
    answers = [json.loads(line) for line in lines]
    for answer in answers:
        message = bytes(answer["error"]).decode(errors="replace").replace(str(code), str(folder))
        answer["error"] = " ".join(message.split())
    return answers


def _case_bytes(case: Arguments) -> bytes:
    queries = queries_for(case)
    sizes = [*case.ds.shape, len(queries), len(case.numerical_cols)]
    parts = [sizes, case.ds, case.labels, case.numerical_cols, queries]
    return b"".join(np.asarray(part, "<f8").tobytes("F") for part in parts)


def _run(command: list[str], directory: Path, seconds: float) -> bool:
    """False if time ran out. Whatever the code started is ended with it."""
    silent = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=directory, stdin=silent, stdout=silent, stderr=silent, start_new_session=True
    )
    try:
        process.wait(seconds)
        return True
    except subprocess.TimeoutExpired:
        return False
    finally:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
        process.wait()
