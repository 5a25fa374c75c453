"""pathtree reproduce --against"""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..compare.against import AGREE, BOTH_STOP, DIFFER, NAN_LEAF, PADDING, FolderReport, compare_folder, random_cases
from ..compare.octave import programs_in
from ..data.columns import default_names, value_text
from ..errors import InputError
from ..files.disk import expand_patterns
from ..matlab.coding import Arguments, code_dataset
from ..phrases import counted, printable
from ..render.spreadsheet import csv_text
from . import DIFFERENT, MISTAKE
from .coursework_input import coursework_data
from .output import check_output, emit, emit_lines, error_text, note

_EXCUSES = {
    PADDING: "stops on the quirk padding, as the original does; that is not a disagreement",
    NAN_LEAF: "gives a NaN leaf for an empty branch, as the original does under Octave 10; that is not a disagreement",
}


def run_against(arguments: Namespace) -> int:
    folders = list(dict.fromkeys(expand_patterns(arguments.against)))
    _refuse_mistakes(arguments, folders)
    summary = ""
    if arguments.random is None:
        data, numerical_cols, summary = coursework_data(arguments)
        cases: Sequence[Arguments] = [code_dataset(data, numerical_cols)]
    else:
        cases = random_cases(arguments.random, arguments.seed)
    if summary:
        note(summary)
    if len(folders) == 1:
        return _run_folder(arguments, folders[0], cases)
    statuses: list[int] = []
    for folder in folders:
        emit_lines(*[""] * bool(statuses), f"{printable(folder)}:")
        try:
            statuses.append(_run_folder(arguments, folder, cases))
        except (InputError, OSError) as error:
            emit_lines(printable(f"error: {error_text(error)}"))
            statuses.append(MISTAKE)
    if failed := [folder for folder, status in zip(folders, statuses) if status == MISTAKE]:
        note(f"error: could not compare {', '.join(failed)}")
    return max(statuses)


def _run_folder(arguments: Namespace, folder: str, cases: Sequence[Arguments]) -> int:
    is_random = arguments.random is not None
    programs = [program for program in programs_in(Path(folder)) if program == "tree_fit" or not arguments.nested]
    if not programs:
        raise InputError(f"{folder} has no {'' if arguments.nested else 'construct_tree.m or '}tree_fit.m.")
    reports = [
        compare_folder(Path(folder), program, cases, arguments.timeout, shrink=is_random)
        for program in (programs if is_random else programs[:1])
    ]
    for report in reports:
        emit_lines(*map(printable, _counted_lines(report) if is_random else [_single_line(report)]))
        if report.smallest:
            emit(_case_csv(report.smallest[0]))
    smallest = next((report.smallest[0] for report in reports if report.smallest), None)
    if smallest and arguments.output:
        emit(_case_csv(smallest), arguments.output)
    return DIFFERENT if any(report.first for report in reports) else 0


def _refuse_mistakes(arguments: Namespace, folders: list[str]) -> None:
    if not 0 < arguments.timeout < 1e6:
        raise InputError("--timeout must be a number of seconds above 0.")
    if arguments.random is not None and arguments.data is not None:
        if os.path.isdir(arguments.data):
            raise InputError(f"{arguments.data} is a folder. Give each folder its own --against, or quote a pattern.")
        raise InputError("--random makes its own data; leave out DATA or --random.")
    if arguments.classify:
        raise InputError("--classify cannot be combined with --against.")
    if arguments.output and (arguments.random is None or not arguments.output.lower().endswith(".csv")):
        raise InputError("With --against, -o saves the shrunk disagreement of --random, and must end in .csv.")
    if arguments.output and len(folders) > 1:
        raise InputError("-o saves one folder's disagreement, so it goes with one --against.")
    check_output(arguments.output)


def _single_line(report: FolderReport) -> str:
    kind, detail = report.agreements[0]
    ending = {
        AGREE: "agrees with the port",
        BOTH_STOP: f"has no result, and neither has the port: {detail}",
        PADDING: f"{_EXCUSES[PADDING]} ({detail})",
        NAN_LEAF: _EXCUSES[NAN_LEAF],
        DIFFER: f"differs from the port: {detail}",
    }[kind]
    return f"{report.program}.m, under GNU Octave, {ending}."


def _counted_lines(report: FolderReport) -> list[str]:
    counts = report.counts
    lines = [
        f"{report.program}.m, under GNU Octave, on {counted(len(report.agreements), 'data set')}: "
        f"{counts[AGREE]} agree, {counts[BOTH_STOP]} have no result in either, {counts[DIFFER]} differ."
    ]
    lines += [f"On {counts[kind]} it {excuse}." for kind, excuse in _EXCUSES.items() if counts[kind]]
    if report.smallest:
        case, agreement = report.smallest
        flags = f"--numerical-cols {','.join(map(str, case.numerical_cols)) or 'none'}"
        if report.program == "tree_fit":
            flags += " --nested"
        lines.append(f"Data set {report.first} is the first that differs. Shrunk, {agreement.detail}.")
        lines.append(f"To repeat it, give this CSV as DATA with {flags}:")
    return lines


def _case_csv(case: Arguments) -> str:
    rows = ([*map(value_text, row), value_text(label)] for row, label in zip(case.ds.tolist(), case.labels.tolist()))
    return csv_text([[*default_names(case.ds.shape[1], first=1), "label"], *rows])
