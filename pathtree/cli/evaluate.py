"""pathtree evaluate"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..files.disk import name_of
from ..learn.evaluation import NoKnownLabel, cross_validate, evaluate
from ..learn.fit import fit
from ..render.evaluation import importances_text, text_of
from .inputs import labelled_rows, training_data
from .learning_flags import add_learning, note_if_not_pruned, settings
from .output import check_output, emit, emit_lines, format_for, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, MODEL_HELP, add_model_variable, add_reading

_FOLDS = 10


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("data", metavar="DATA", help=DATA_HELP)
    add = command.add_mutually_exclusive_group().add_argument
    add("--model", help=f"{MODEL_HELP}, to test on DATA")
    add("--folds", type=int, help="cross-validate with this many stratified folds (default: 10)")
    add("--curve", action="store_true", help="accuracy against the number of paths (default algorithm: cart)")
    command.add_argument("--seed", type=int, help="for dealing out the folds (default: 0)")
    command.add_argument("-o", "--output", metavar="PICTURE", help="draw the curve as .png, .svg or .pdf")
    add_model_variable(command)
    add_learning(command)
    add_reading(command)
    command.epilog = examples(
        "evaluate iris.csv --folds 10", "evaluate test.csv --model iris.json", "evaluate iris.csv --curve -o curve.png"
    )


def run(arguments: Namespace) -> int:
    if arguments.output and not arguments.curve:
        raise InputError("-o is for the picture of --curve. To keep the text, redirect it with >.")
    (_curve if arguments.curve else _cross_validation if arguments.model is None else _given_model)(arguments)
    return 0


def _cross_validation(arguments: Namespace) -> None:
    data, _, summary = training_data(arguments)
    folds = min(_FOLDS, max(2, int((data.labels >= 0).sum()))) if arguments.folds is None else arguments.folds
    seed, given = arguments.seed or 0, settings(arguments)
    with progress("cross-validating") as update:
        evaluation = cross_validate(data, None, folds, seed, update, **given)
        importances = importances_text(fit(data, **given), "the tree of all the rows")
    note(summary)
    note_if_not_pruned(data, given)
    emit_lines(text_of(evaluation, f"{folds} stratified folds, seed {seed}") + importances)


def _given_model(arguments: Namespace) -> None:
    from ..files.models import load
    from ..render.predictions import unseen_notes

    if given := settings(arguments):
        raise InputError(f"--{next(iter(given)).replace('_', '-')} is for learning, and --model is already learnt.")
    table = load(arguments.model, arguments.model_variable)
    rows = labelled_rows(table, arguments.data, arguments)
    try:
        evaluation = evaluate(table, rows.frame, rows.labels)
    except NoKnownLabel as error:
        advice = "If they are in another column, name it with --target."
        raise InputError(f"{name_of(arguments.data)}: {error} {advice}") from None
    for line in unseen_notes(table, rows.frame):
        note(line)
    emit_lines(text_of(evaluation, "the given model") + importances_text(table, "the model's own training rows"))


def _curve(arguments: Namespace) -> None:
    from ..learn.curve import pruning_curve
    from ..render.export import PICTURE_FORMATS

    if arguments.seed is not None:
        raise InputError("--curve takes no --seed: its folds are those that cart prunes by, which the rows decide.")
    format = format_for(None, arguments.output)
    if arguments.output and format not in PICTURE_FORMATS:
        raise InputError(f"{arguments.output} is no picture. End its name in .{', .'.join(PICTURE_FORMATS)}.")
    check_output(arguments.output, arguments.data)
    data, _, summary = training_data(arguments)
    given = {"algorithm": "cart", **settings(arguments)}
    with progress("cross-validating") as update:
        curve = pruning_curve(data, progress=update, **given)
    if arguments.output:
        os.environ["MPLBACKEND"] = "agg"  # no window is wanted
        from ..render.plots import picture_bytes
        from ..render.pruning_plot import plot_pruning

        emit(picture_bytes(plot_pruning(curve), format), arguments.output)
    note(summary)
    note_if_not_pruned(data, given)
    emit_lines(str(curve))
