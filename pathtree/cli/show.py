"""pathtree show"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from ..errors import InputError
from ..files.datasets import typed_row
from ..files.models import load
from ..render.export import PICTURE_FORMATS, TABLE_FORMATS, export
from .output import check_output, emit, format_for
from .parser import examples
from .reading_flags import MODEL_HELP, add_model_variable


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("model", metavar="MODEL", help=MODEL_HELP)
    formats = "text, tree, rules, markdown, latex, csv, sql, dot, mermaid, html, or the pictures png, svg, pdf"
    add("--format", type=str.lower, help=f"{formats} (default: from the name of FILE, or text)")
    add("-o", "--output", metavar="FILE", help="write here instead of to standard output")
    add("--row", help='in a picture, light the path of this row, such as "sunny,hot,high,FALSE"')
    add("--depth", type=int, help="in a picture, the levels to draw (default: as many as fit in 250 nodes)")
    add_model_variable(command)
    command.epilog = examples(
        "show weather.json --format rules", 'show weather.json -o tree.png --row "sunny,hot,high,FALSE"'
    )


def run(arguments: Namespace) -> int:
    format = format_for(arguments.format, arguments.output)
    if format not in TABLE_FORMATS + PICTURE_FORMATS:
        raise InputError(f"There is no format {format!r}. Give --format: {', '.join(TABLE_FORMATS + PICTURE_FORMATS)}.")
    check_output(arguments.output, arguments.model)
    table = load(arguments.model, arguments.model_variable)
    if format in TABLE_FORMATS:
        if arguments.row is not None or arguments.depth is not None:
            raise InputError(f"--row and --depth are for pictures: {', '.join(PICTURE_FORMATS)}.")
        emit(export(table, format), arguments.output)
        return 0
    if arguments.output is None and format != "svg" and sys.stdout and sys.stdout.isatty():
        raise InputError(f"A picture needs a file: add -o tree.{format}")
    os.environ["MPLBACKEND"] = "agg"  # no window is wanted
    from ..render.plots import picture_bytes, plot_tree

    row = None if arguments.row is None else typed_row(arguments.row, table)
    emit(picture_bytes(plot_tree(table, row, depth=arguments.depth), format), arguments.output)
    return 0
