"""pathtree fit"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..learn.fit import fit
from ..phrases import counted
from ..render.paths import path_grid
from .inputs import training_data
from .learning_flags import add_learning, note_if_not_pruned, settings
from .output import check_output, emit_lines, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, add_reading

# With -o the table is in the file, so the terminal needs only its beginning.
_PATHS_BESIDE_A_FILE = 30


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=DATA_HELP)
    command.add_argument("-o", "--output", metavar="MODEL", help="save as .json or .mat")
    add_learning(command)
    add_reading(command)
    command.epilog = examples(
        "fit weather.csv -o weather.json",
        "fit loans.csv --algorithm cart --max-paths 8",
        "fit marks.xlsx --target grade --ignore id --algorithm id3",
    )


def run(arguments: Namespace) -> int:
    if arguments.output:
        from ..files.models import model_suffix, save

        model_suffix(arguments.output)
        check_output(arguments.output, arguments.data)
    data, _, summary = training_data(arguments)
    with progress("growing") as update:
        table = fit(data, progress=update, **settings(arguments))
    if arguments.output:
        save(table, arguments.output)
    note(summary)
    note_if_not_pruned(data, settings(arguments))
    shown = _PATHS_BESIDE_A_FILE if arguments.output else len(table)
    emit_lines(path_grid(table, shown).text())
    if len(table) > shown:
        emit_lines(f"... and {counted(len(table) - shown, 'more path')}; pathtree show prints them all.")
    return 0
