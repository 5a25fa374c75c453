"""pathtree evaluate"""

from __future__ import annotations

from argparse import Namespace

from ..errors import InputError
from ..files.models import load
from ..learn.evaluation import cross_validate, evaluate
from ..render.predictions import evaluation_text, unseen_notes
from .inputs import rows_for, settings, training_data
from .output import emit, note, progress

_FOLDS = 10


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
