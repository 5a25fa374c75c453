"""pathtree explain"""

from __future__ import annotations

from argparse import Namespace

from ..render.explanation import explain
from .coursework_input import coursework_data
from .inputs import settings
from .output import check_output, emit, format_for, note, progress


def run(arguments: Namespace) -> int:
    check_output(arguments.output, arguments.data)
    data, numerical_cols, summary = coursework_data(arguments)
    if arguments.numerical_cols is None and arguments.algorithm in (None, "c45", "id3"):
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
