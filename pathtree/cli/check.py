"""pathtree check"""

from __future__ import annotations

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable

from ..errors import InputError, MissingLibrary
from ..files.class_folders import DataFolder, feedback_paths
from ..files.disk import expand_patterns
from ..learn.algorithms import algorithm_for
from ..marking import Marker
from ..phrases import first_few
from ..render.marking import submissions_text
from ..teach.check.report import Submission
from . import DIFFERENT, MISTAKE
from .coursework_input import coursework_data
from .learning_flags import settings, underscored
from .output import check_output, emit, error_text, format_for, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, add_model_variable, add_numerical_cols, add_reading

_FORMATS = ["text", "markdown", "csv", "json"]


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", help=f"{DATA_HELP}. Or a folder, with a file of the same stem for each tree")
    add("trees", metavar="TREE", nargs="+", help="a tree as text, typed or printed by a program; a .json; or a .mat")
    add("--format", type=str.lower, choices=_FORMATS, help="csv is a gradebook (default: from FILE, or text)")
    add("--arithmetic", action="store_true", help="show the calculation behind each finding")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--feedback", metavar="DIR", help="also write a Markdown file for each tree, to hand back")
    add = command.add_argument_group("the exercise's rules").add_argument
    add("--algorithm", type=str.lower, choices=["id3", "c45", "cart"], default="id3", help="default: id3")
    defaults = "default: gain for id3, but gain_ratio for the coursework's forms and c45; gini for cart"
    add("--criterion", type=underscored, choices=["gain", "gain_ratio", "gini"], help=defaults)
    add("--min-leaf", type=float, metavar="ROWS", help="the rows that two of a split's branches must each hold")
    add("--max-depth", type=int, metavar="N", help="the most conditions on a path")
    add("--pruned", action="store_true", help="let a tree stop anywhere, and give its paths and training accuracy")
    add("--no-prune", dest="prune", action="store_const", const=False, help="for c45: the tree must not be pruned")
    add("--confidence", type=float, help="for c45's pruning (default: 0.25)")
    add(
        "--reuse-numeric", action=BooleanOptionalAction, help="test a column of numbers again (default for id3: either)"
    )
    add("--thresholds", type=str.lower, choices=["value", "midpoint"], help="how remarks give the best cut")
    group = command.add_argument_group("the coursework's forms")
    group.add_argument(
        "--run", action="store_true", help="RUN the .m files of each TREE that is a folder, under Octave"
    )
    group.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each run (default: 120)")
    add_numerical_cols(group)  # type: ignore[arg-type]
    add_model_variable(group)  # type: ignore[arg-type]
    add_reading(command)
    command.epilog = examples(
        "check weather.csv answer.txt --arithmetic",
        "check iris.arff rpart.txt --algorithm cart --pruned",
        "check week3/questions answers/*.txt -o grades.csv --feedback returned",
    )
    command.epilog += "\n\nExit status: 0 if every tree is right; 1 if any is wrong; 2 if any cannot be marked."


def run(arguments: Namespace) -> int:
    files, format = expand_patterns(arguments.trees), format_for(arguments.format, arguments.output)
    if format not in _FORMATS:
        raise InputError(f"There is no format {format!r}. Give --format: {', '.join(_FORMATS)}.")
    if not 0 < arguments.timeout < 1e6:
        raise InputError("--timeout must be a number of seconds above 0.")
    algorithm_for(**settings(arguments))
    folder = DataFolder(arguments.data) if os.path.isdir(arguments.data) else None
    inputs = [arguments.data, *files, *(folder.paths if folder else ())]
    check_output(arguments.output, *inputs)
    returned = feedback_paths(arguments.feedback, files, inputs) if arguments.feedback else []
    submissions = _marked(arguments, files, _markers(arguments, folder))
    for path, submission in zip(returned, submissions):
        os.makedirs(arguments.feedback, exist_ok=True)
        emit(submissions_text([submission], "markdown", arguments.arithmetic), path)
    failed = [submission for submission in submissions if submission.report is None]
    if failed and len(files) == 1 and format == "text" and not arguments.output:
        raise InputError(f"{files[0]}: {failed[0].error}")
    emit(submissions_text(submissions, format, arguments.arithmetic), arguments.output)
    if folder and len(files) > 1 and (absent := folder.without_trees(files)):
        note(f"no tree was given for {first_few(absent, 30)}")
    if failed:
        note(f"error: could not mark {first_few([submission.file for submission in failed], 10)}")
        return MISTAKE
    return DIFFERENT if any(submission.verdict == "wrong" for submission in submissions) else 0


def _markers(arguments: Namespace, folder: DataFolder | None) -> Callable[[str], Marker]:
    """A function that gives the marker for a tree's file."""

    def marker_for(path: str) -> tuple[Marker, str]:
        data, numerical_cols, summary = coursework_data(Namespace(**vars(arguments) | {"data": path}))
        given = None if arguments.numerical_cols is None else numerical_cols
        return Marker(data, given, pruned=arguments.pruned, **settings(arguments)), summary

    if folder:
        return lambda file: marker_for(folder.path_for(file))[0]
    marker, summary = marker_for(arguments.data)
    note(summary)
    return lambda _: marker


def _marked(arguments: Namespace, files: list[str], marker_for: Callable[[str], Marker]) -> list[Submission]:
    submissions = []
    with progress("marking") as update:
        for done, file in enumerate(files):
            try:
                if arguments.run and os.path.isdir(file):
                    report = marker_for(file).mark_code(file, arguments.timeout)
                else:
                    report = marker_for(file).mark_file(file, arguments.model_variable)
                submissions.append(Submission(file, report))
            except (ValueError, OSError, MissingLibrary, MemoryError) as error:
                submissions.append(Submission(file, error=error_text(error).removeprefix(f"{file}: ")))
            if update:
                update((done + 1) / len(files))
    return submissions
