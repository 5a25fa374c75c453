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
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import InputError
from ..matlab.coding import Arguments, CodedData
from ..matlab.tables import nested_result, paths_result, table_of
from ..table.table import PathTable

PREDICTOR_OF = {"construct_tree": "classifier", "tree_fit": "tree_predict"}
_DRIVER = "pathtree_driver"


def programs_in(folder: Path) -> list[str]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    return [program for program in PREDICTOR_OF if (folder / f"{program}.m").is_file()]


def folder_table(folder: Path, program: str, data: CodedData, seconds: float) -> PathTable:
    """The tree that the folder's own program grows on the data, under the data's names. It need not be the port's."""
    (answer,) = run_octave(folder, program, [data], seconds, predict=False)
    if answer["error"]:
        raise InputError(f"{folder / program}.m stops: {answer['error']}")
    try:
        if program == "tree_fit":
            table = table_of(nested_result(answer["tree"], data.X_type))
        else:
            result = paths_result(answer["fv"], answer["c"], data.numerical_cols, answer["thresholds"])
            table = table_of(result, data.ds.shape[1])
        return data.coding.restore(table).counting(data.dataset, data.dataset.labels)
    except InputError as error:
        raise InputError(f"{folder / program}.m does not give a tree for this data: {error}") from None


def queries_for(case: Arguments) -> Array:
    """The rows to classify: the training rows, and mixtures of them with values that are unseen or in between."""
    rows = case.ds[:200]
    mixed = np.column_stack([np.roll(column, shift) for shift, column in enumerate(rows.T)])
    return np.vstack((rows, mixed, rows[:3] + 0.5))


def run_octave(
    folder: Path, program: str, cases: Sequence[Arguments], seconds: float, predict: bool = True
) -> list[dict[str, Any]]:
    """For each case: fv, c and thresholds, or tree; predictions, if the folder can make them; and any error."""
    octave = shutil.which("octave-cli") or shutil.which("octave")
    if octave is None:
        raise InputError("GNU Octave is needed to run .m files, but neither octave-cli nor octave is on the PATH.")
    with _cleaning_up_when_terminated(), tempfile.TemporaryDirectory() as temporary:
        home, code = Path(temporary), Path(temporary, "code")
        for source in [*folder.glob("*.m"), *folder.glob("private/*.m")]:
            (code / source.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, code / source.relative_to(folder))
        (code / f"{_DRIVER}.m").write_bytes(files(__package__).joinpath(f"{_DRIVER}.m").read_bytes())
        (home / "cases.bin").write_bytes(b"".join(map(_case_bytes, cases)))
        (home / "answers.jsonl").touch()
        call = f"{_DRIVER}('{program}', {int(predict and (code / f'{PREDICTOR_OF[program]}.m').exists())})"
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
        if "fv" in answer:
            answer["fv"] = [tuple(zip(numbers[::2], numbers[1::2])) for numbers in answer["fv"]]
    return answers


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    """SIGTERM and SIGHUP end Python without unwinding, which would leave Octave running and its folder behind."""

    def unwind(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    may_handle = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if may_handle and hasattr(signal, name)]
    unhandled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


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
