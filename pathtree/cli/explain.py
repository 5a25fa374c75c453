"""pathtree explain"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..explanation import explain
from ..matlab.reproduction import PROGRAMS
from .coursework_input import coursework_data
from .learning_flags import add_learning, settings
from .output import check_output, emit, format_for, note, progress
from .parser import examples
from .reading_flags import DATA_HELP, add_numerical_cols, add_reading


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", nargs="?", help=f"{DATA_HELP} (default: the coursework's own example)")
    formats = ["text", "markdown", "latex", "html", "json"]
    add("--format", type=str.lower, choices=formats, help="html is an interactive lesson (default: from FILE, or text)")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--node", type=int, default=1, help="start at this node (default: 1, the root)")
    add("--depth", type=int, help="the levels below it to explain (default: as many as fit in 200 nodes)")
    add_numerical_cols(command)
    add_learning(command, *PROGRAMS)
    add_reading(command)
    command.epilog = examples(
        "explain weather.csv --algorithm id3 --depth 0",
        "explain weather.csv -o lesson.html",
        "explain weather.csv --algorithm construct_tree",
    )


def run(arguments: Namespace) -> int:
    check_output(arguments.output, arguments.data)
    data, numerical_cols, summary = coursework_data(arguments)
    if arguments.numerical_cols is None and arguments.algorithm not in PROGRAMS:
        numerical_cols = None
    options = {
        "numerical_cols": numerical_cols,
        "node": arguments.node,
        "depth": arguments.depth,
        **settings(arguments),
    }
    with progress("growing") as update:
        explanation = explain(data, progress=update, **options)
    emit(explanation.render(format_for(arguments.format, arguments.output)), arguments.output)
    note(summary or "no DATA was given, so this is the coursework's example")
    return 0
