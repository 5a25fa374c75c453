"""pathtree show"""

from __future__ import annotations

import os
import sys
from argparse import Namespace

from ..errors import InputError
from ..files.datasets import typed_row
from ..files.models import load
from ..render.export import PICTURE_FORMATS, TABLE_FORMATS, export
from .output import check_output, emit, format_for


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
    if arguments.output is None and format != "svg" and sys.stdout.isatty():
        raise InputError(f"A picture needs a file: add -o tree.{format}")
    os.environ["MPLBACKEND"] = "agg"  # no window is wanted
    from ..render.plots import picture_bytes, plot_tree

    row = None if arguments.row is None else typed_row(arguments.row, table)
    emit(picture_bytes(plot_tree(table, row, depth=arguments.depth), format), arguments.output)
    return 0
