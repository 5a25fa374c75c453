"""pathtree reproduce"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..data.frames import Frame, frame_of
from ..errors import InputError
from ..files.disk import STANDARD_INPUT
from ..matlab.reproduction import EXAMPLE_QUERY, reproduce
from ..matlab.review import review_of
from ..render.coursework import reproduction_text
from ..table.table import PathTable
from .coursework_input import coursework_data
from .output import check_output, emit, note
from .parser import examples
from .reading_flags import DATA_HELP, add_numerical_cols, add_reading


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", nargs="?", help=f"{DATA_HELP} (default: the coursework's own example)")
    add_numerical_cols(command)
    add("--nested", action="store_true", help="run tree_fit instead of construct_tree")
    add(
        "--classify", metavar="ROW|FILE", action="append", default=[], help='a row such as "90,1,10", or a file of rows'
    )
    add("-o", "--output", metavar="MODEL", help="save as .json, or as a .mat that the MATLAB code can use")
    add = command.add_argument_group("checking your own .m files").add_argument
    against = "compare with the folder's .m files; may be repeated. This RUNS THE FOLDER'S CODE under Octave"
    add("--against", metavar="DIR", action="append", help=against)
    add(
        "--random", type=int, metavar="N", help="compare on N small random data sets, and shrink the first disagreement"
    )
    add("--seed", type=int, default=0, help="for --random (default: 0)")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="the time limit for Octave (default: 120)")
    add_reading(command)
    command.epilog = examples(
        "reproduce",
        'reproduce iris.csv --classify "5.1,3.5,1.4,0.2" -o iris.mat',
        "reproduce marks.csv --nested --numerical-cols 1,3",
        "reproduce --against my_solution --random 200",
    )


def run(arguments: Namespace) -> int:
    if arguments.against is not None:
        from .against import run_against

        return run_against(arguments)
    if arguments.random is not None:
        raise InputError("--random needs --against DIR, the folder of .m files to check.")
    if arguments.output:
        from ..files.models import model_suffix, save

        model_suffix(arguments.output)
        check_output(arguments.output, arguments.data, *arguments.classify)
    data, numerical_cols, summary = coursework_data(arguments)
    run = reproduce(data, "tree_fit" if arguments.nested else "construct_tree", numerical_cols)
    queries = [_rows_to_classify(wanted, run.table, arguments) for wanted in arguments.classify]
    if not queries and arguments.data is None:
        queries = [frame_of([EXAMPLE_QUERY])]
    text = reproduction_text(run, review_of(run), queries, arguments.numerical_cols is not None)
    if arguments.output:
        save(run.table, arguments.output, run.data)
    if summary:
        note(summary)
    emit(text)
    return 0


def _rows_to_classify(wanted: str, table: PathTable, arguments: Namespace) -> Frame:
    from ..files.datasets import read_rows, typed_row
    from .inputs import read_options

    is_file_name = os.path.splitext(wanted)[1].lower() in (".csv", ".tsv", ".txt", ".xlsx", ".arff", ".mat")
    if wanted == STANDARD_INPUT or is_file_name or os.path.exists(wanted):
        return read_rows(wanted, table, read_options(arguments).for_another_file()).frame
    return typed_row(wanted, table)
