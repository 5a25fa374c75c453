"""pathtree predict"""

from __future__ import annotations

from argparse import Namespace

from ..errors import InputError
from ..files.disk import suffix_of
from ..files.models import load
from ..render.predictions import predictions_csv, unseen_notes
from .inputs import rows_for
from .output import check_output, emit, note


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
