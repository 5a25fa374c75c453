"""pathtree exercise"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..exercising.exercise import SUFFIX_OF_FORMAT, write_exercises
from ..exercising.making import exercises, with_columns
from ..files.new_folder import refuse_unless_empty
from ..phrases import counted, printable
from ..teach.exercise_sources import whole_rows
from .inputs import training_data
from .learning_flags import underscored
from .output import emit_lines, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, add_reading


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", nargs="?", help=f"{DATA_HELP} (default: made-up rows)")
    add("--count", type=int, required=True, metavar="N", help="the number of students")
    add("-o", "--output", required=True, metavar="DIR", help="a new or empty folder, for questions/ and solutions/")
    add("--seed", type=int, default=0, metavar="S", help="the same seed gives the same files (default: 0)")
    add("--rows", type=int, default=12, metavar="N", help="in each exercise (default: 12)")
    add("--columns", metavar="NAMES", action="append", help="use only these columns of DATA")
    add("--algorithm", type=str.lower, choices=["id3", "cart"], default="id3", help="never pruned (default: id3)")
    defaults = "default: gain for id3, gini for cart"
    add("--criterion", type=underscored, choices=["gain", "gain_ratio", "gini"], help=defaults)
    sheets = "of the sheets and the worked solutions (default: markdown)"
    add("--format", type=str.lower, choices=list(SUFFIX_OF_FORMAT), default="markdown", help=sheets)
    add_reading(command)
    command.epilog = examples(
        "exercise --count 30 --seed 2718 -o week3",
        "exercise --count 30 --algorithm cart --format latex -o week4",
        "exercise credit.csv --columns age,job,housing,savings --count 30 -o week5",
    )


def run(arguments: Namespace) -> int:
    refuse_unless_empty(arguments.output)
    data = None
    if arguments.data is not None:
        data, _, summary = training_data(arguments)
        data = with_columns(data, arguments.columns)
        left_out = len(data) - len(whole_rows(data))
        note(summary + (f"; left out {counted(left_out, 'row')} with a missing value" if left_out else ""))
    elif given := [name for name in ("columns", "target", "ignore", "categorical") if getattr(arguments, name)]:
        raise InputError(f"--{given[0]} needs DATA; without it the rows are made up.")
    settings = {name: getattr(arguments, name) for name in ("count", "seed", "rows", "algorithm", "criterion")}
    with progress("searching") as update:
        made = exercises(data, progress=update, **settings)
    write_exercises(made, arguments.output, arguments.format)
    trees = len({frozenset(map(str, exercise.solution.paths)) for exercise in made})
    emit_lines(
        f"Wrote {counted(len(made), 'exercise')}, with {counted(trees, 'different tree')}, "
        f"to {printable(arguments.output)}. Hand out questions/ and keep solutions/.",
        f"With the answers saved as answers/{made[0].name}.txt and so on, this marks them:",
        f"  {printable(made[0].check_command(arguments.output))}",
    )
    return 0
