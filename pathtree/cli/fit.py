"""pathtree fit"""

from __future__ import annotations

from argparse import Namespace

from ..learn.fit import fit
from ..phrases import counted
from .inputs import settings, training_data
from .output import check_output, emit_lines, note, progress

# With -o the table is in the file, so the terminal needs only its beginning.
_PATHS_BESIDE_A_FILE = 30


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
    shown = _PATHS_BESIDE_A_FILE if arguments.output else len(table)
    emit_lines(table.grid(shown).text())
    if len(table) > shown:
        emit_lines(f"... and {counted(len(table) - shown, 'more path')}; pathtree show prints them all.")
    return 0
