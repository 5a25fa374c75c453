"""pathtree reproduce --against"""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..compare.against import AGREE, BOTH_STOP, DIFFER, PADDING, Check, check, random_cases
from ..compare.octave import programs_in
from ..data.columns import default_names, value_text
from ..errors import InputError
from ..matlab.coding import Arguments, code_dataset
from ..phrases import counted
from ..render.spreadsheet import csv_text
from ..table.grid import printable
from .coursework_input import coursework_data
from .output import check_output, emit, emit_lines, note

_PADDING = "stops on the quirk padding, as the original does; that is not a disagreement"


def run_against(arguments: Namespace) -> int:
    folder, is_random = Path(arguments.against), arguments.random is not None
    programs = [program for program in programs_in(folder) if program == "tree_fit" or not arguments.nested]
    _refuse_mistakes(arguments, programs)
    if is_random:
        cases = random_cases(arguments.random, arguments.seed)
    else:
        data, numerical_cols, summary = coursework_data(arguments)
        cases, programs = [code_dataset(data, numerical_cols)], programs[:1]
    checks = [check(folder, program, cases, arguments.timeout, shrink=is_random) for program in programs]
    if not is_random and summary:
        note(summary)
    for result in checks:
        emit_lines(*map(printable, _counted_lines(result) if is_random else [_single_line(result)]))
        if result.smallest:
            emit(_case_csv(result.smallest[0]))
    smallest = next((result.smallest[0] for result in checks if result.smallest), None)
    if smallest and arguments.output:
        emit(_case_csv(smallest), arguments.output)
    return int(any(result.first for result in checks))


def _refuse_mistakes(arguments: Namespace, programs: list[str]) -> None:
    if not programs:
        raise InputError(f"{arguments.against} has no {'' if arguments.nested else 'construct_tree.m or '}tree_fit.m.")
    if not 0 < arguments.timeout < 1e6:
        raise InputError("--timeout must be a number of seconds above 0.")
    if arguments.random is not None and arguments.data is not None:
        raise InputError("--random makes its own data; leave out DATA or --random.")
    if arguments.classify is not None:
        raise InputError("--classify cannot be combined with --against.")
    if arguments.output and (arguments.random is None or not arguments.output.lower().endswith(".csv")):
        raise InputError("With --against, -o saves the shrunk disagreement of --random, and must end in .csv.")
    check_output(arguments.output)


def _single_line(result: Check) -> str:
    kind, detail = result.verdicts[0]
    outcome = {
        AGREE: "agrees with the port",
        BOTH_STOP: f"has no result, and neither has the port: {detail}",
        PADDING: f"{_PADDING} ({detail})",
        DIFFER: f"differs from the port: {detail}",
    }[kind]
    return f"{result.program}.m, under GNU Octave, {outcome}."


def _counted_lines(result: Check) -> list[str]:
    counts = result.counts
    lines = [
        f"{result.program}.m, under GNU Octave, on {counted(len(result.verdicts), 'data set')}: {counts[AGREE]} agree, "
        f"{counts[BOTH_STOP]} have no result in either, {counts[DIFFER]} differ."
    ]
    if counts[PADDING]:
        lines.append(f"On {counts[PADDING]} it {_PADDING}.")
    if result.smallest:
        case, verdict = result.smallest
        flags = f"--numerical-cols {','.join(map(str, case.numerical_cols)) or 'none'}"
        if result.program == "tree_fit":
            flags += " --nested"
        lines.append(f"Data set {result.first} is the first that differs. Shrunk, {verdict.detail}.")
        lines.append(f"To repeat it, give this CSV as DATA with {flags}:")
    return lines


def _case_csv(case: Arguments) -> str:
    rows = ([*map(value_text, row), value_text(label)] for row, label in zip(case.ds.tolist(), case.labels.tolist()))
    return csv_text([[*default_names(case.ds.shape[1], first=1), "label"], *rows])
