"""pathtree predict"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..files.disk import suffix_of
from ..files.models import load
from ..render.predictions import predictions_csv, unseen_notes
from .inputs import rows_for
from .output import check_output, emit, note
from .parser import examples
from .reading_flags import DATA_HELP, MODEL_HELP, add_model_variable, add_reading


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    add("data", metavar="DATA", help=DATA_HELP)
    add("--proba", action="store_true", help="add each class's probability")
    add("--why", action="store_true", help="add the rule that each row matched")
    add("-o", "--output", metavar="FILE", help="write the CSV here instead of to standard output")
    add_model_variable(command)
    add_reading(command, for_training=False)
    command.epilog = examples(
        "predict weather.json today.csv", "predict weather.json today.csv --proba --why -o answers.csv"
    )


def run(arguments: Namespace) -> int:
    if suffix_of(arguments.output or "") in (".xlsx", ".json", ".mat", ".arff"):
        raise InputError(f"predict writes CSV, so {arguments.output} would not open. End its name in .csv.")
    check_output(arguments.output, arguments.model, arguments.data)
    table = load(arguments.model, arguments.model_variable)
    frame = rows_for(table, arguments.data, arguments).frame
    for line in unseen_notes(table, frame):
        note(line)
    emit(predictions_csv(table, frame, arguments.proba, arguments.why), arguments.output)
    return 0
