"""pathtree reproduce"""

from __future__ import annotations

import os
from argparse import Namespace
from dataclasses import replace

from ..data.frames import Frame, frame_of
from ..errors import InputError
from ..files.disk import STANDARD_INPUT
from ..matlab.reproduction import EXAMPLE_QUERY, Reproduction, reproduce
from ..render.coursework import reproduction_text
from .coursework_input import coursework_data
from .output import check_output, emit, note


def run(arguments: Namespace) -> int:
    if arguments.against is not None:
        from .against import run_against

        return run_against(arguments)
    if arguments.random is not None:
        raise InputError("--random needs --against DIR, the folder of .m files to check.")
    if arguments.output:
        from ..files.models import model_suffix, save

        model_suffix(arguments.output)
        check_output(arguments.output, arguments.data, arguments.classify)
    data, numerical_cols, summary = coursework_data(arguments)
    run = reproduce(data, "tree_fit" if arguments.nested else "construct_tree", numerical_cols)
    text = reproduction_text(run, _queries(arguments, run), arguments.numerical_cols is not None)
    if arguments.output:
        save(run.table, arguments.output, run.data)
    if summary:
        note(summary)
    emit(text)
    return 0


def _queries(arguments: Namespace, run: Reproduction) -> Frame | None:
    wanted, table = arguments.classify, run.table
    if wanted is None:
        return frame_of([EXAMPLE_QUERY]) if arguments.data is None else None
    from ..files.datasets import read_rows, typed_row
    from .inputs import read_options

    is_file_name = os.path.splitext(wanted)[1].lower() in (".csv", ".tsv", ".txt", ".xlsx", ".arff", ".mat")
    if wanted == STANDARD_INPUT or is_file_name or os.path.exists(wanted):
        # The flags that describe the layout of DATA say nothing about this other file.
        options = replace(
            read_options(arguments), header=None, skip=0, sheet=None, variables=(), merge_case=(), keep_case=()
        )
        return read_rows(wanted, table, options).frame
    return typed_row(wanted, table)
