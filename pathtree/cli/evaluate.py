"""pathtree evaluate"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..files.models import load
from ..learn.evaluation import cross_validate, evaluate
from ..render.predictions import evaluation_text, unseen_notes
from .inputs import rows_for, training_data
from .learning_flags import add_learning, settings
from .output import emit, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, MODEL_HELP, add_model_variable, add_reading

_FOLDS = 10


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=DATA_HELP)
    either = command.add_mutually_exclusive_group()
    either.add_argument("--model", help=f"{MODEL_HELP}, to test on DATA")
    either.add_argument("--folds", type=int, help="cross-validate with this many stratified folds (default: 10)")
    command.add_argument("--seed", type=int, default=0, help="for dealing out the folds (default: 0)")
    add_model_variable(command)
    add_learning(command)
    add_reading(command)
    command.epilog = examples("evaluate iris.csv --folds 10", "evaluate test.csv --model iris.json")


def run(arguments: Namespace) -> int:
    if arguments.model is None:
        data, _, summary = training_data(arguments)
        folds = min(_FOLDS, max(2, int((data.labels >= 0).sum()))) if arguments.folds is None else arguments.folds
        with progress("cross-validating") as update:
            evaluation = cross_validate(data, None, folds, arguments.seed, update, **settings(arguments))
        note(summary)
        emit(evaluation_text(evaluation, f"{folds} stratified folds, seed {arguments.seed}"))
        return 0
    if given := settings(arguments):
        raise InputError(f"--{next(iter(given)).replace('_', '-')} is for learning, and --model is already learnt.")
    table = load(arguments.model, arguments.model_variable)
    rows = rows_for(table, arguments.data, arguments)
    if rows.labels is None:
        raise InputError(f"{arguments.data} has no column {table.target!r}. Name its labels with --target.")
    for line in unseen_notes(table, rows.frame):
        note(line)
    emit(evaluation_text(evaluate(table, rows.frame, rows.labels), "the given model"))
    return 0
