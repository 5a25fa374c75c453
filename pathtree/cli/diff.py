"""pathtree diff"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from ..compare.alignment import align
from ..compare.difference import Difference, coverage, diff
from ..compare.many import Survey, survey
from ..errors import InputError
from ..files.datasets import Rows, rows_of
from ..files.disk import expand_patterns, name_of, naming, read_bytes, suffix_of
from ..files.models import load
from ..phrases import printable
from ..render.difference import content_of, line_of, text_of
from ..render.json_values import json_text
from ..table.table import PathTable
from . import DIFFERENT, MISTAKE
from .inputs import read_options
from .output import emit, emit_lines, error_text, note
from .parser import examples
from .reading_flags import MODEL_HELP, add_model_variable, add_reading


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("first", metavar="A", help=MODEL_HELP)
    add("others", metavar="B", nargs="+", help="models to compare with A; several get a line each, and are grouped")
    add(
        "--data", action="append", default=[], help="say which of this file's rows change, and rank the regions by them"
    )
    add("--format", type=str.lower, choices=["text", "json"], default="text", help="default: text")
    add("--regions", type=int, metavar="N", help="the most regions to list (default: 5 in text, 100 in JSON)")
    add_model_variable(command)
    add_reading(command, for_training=False)
    command.epilog = examples("diff old.json new.json --data test.csv", "diff solution.mat submissions/*.mat")
    command.epilog += "\n\nExit status: 0 if all are equivalent to A; 1 if any differs; 2 if any cannot be compared."


def run(arguments: Namespace) -> int:
    if (arguments.regions or 0) < 0:
        raise InputError("--regions cannot be negative.")
    if len(arguments.data) > 1:
        raise InputError("--data takes one file. Join them, or run diff once for each.")
    first, *others = names = expand_patterns([arguments.first, *arguments.others])
    load_model = partial(load, variable=arguments.model_variable)
    compare = _DataFile(arguments.data[0], arguments).compare if arguments.data else diff
    if len(others) > 1:
        return _report_many(survey(first, others, load_model, compare), arguments)
    difference = compare(load_model(first), load_model(others[0]))
    if arguments.format == "json":
        emit(json_text({"a": first, "b": others[0], **content_of(difference, arguments.regions)}))
    else:
        emit_lines(*(printable(f"{side}: {name}") for side, name in zip("AB", names)))
        emit_lines(text_of(difference, most=arguments.regions))
    return 0 if difference.equivalent else DIFFERENT


class _DataFile:
    """The file of --data, read once for all the models that read it alike."""

    def __init__(self, path: str, arguments: Namespace) -> None:
        self._path, self._arguments, self._content = path, arguments, read_bytes(path)
        self._rows: dict[Any, Rows] = {}

    def compare(self, a: PathTable, b: PathTable) -> Difference:
        alignment = align(a, b)
        rows = self._rows_for(alignment.outline)
        # A model that can find its own columns answers as it would in predict. The others go by the shared columns.
        own = [self._rows_for(table).frame if table.named and table.reading else None for table in alignment.tables]
        with naming(self._path):
            return Difference(alignment, rows.frame, rows.labels, own)

    def _rows_for(self, table: PathTable) -> Rows:
        key = table.columns, table.target_column, table.named, table.open_ended, table.partial, table.reading
        if key not in self._rows:
            path, options = self._path, read_options(self._arguments)
            with naming(path):
                self._rows[key] = rows_of(self._content, suffix_of(path), table, options, self._arguments.target)
            if len(self._rows) == 1:
                note(f"read {name_of(path)}: {self._rows[key].summary}")
        return self._rows[key]


def _report_many(found: Survey, arguments: Namespace) -> int:
    def error_of(name: str, error: Exception) -> str:
        return error_text(error).removeprefix(f"{name}: ")

    if arguments.format == "json":
        results = [
            {"b": name, "error": error_of(name, result)}
            if isinstance(result, Exception)
            else {"b": name, **content_of(result, arguments.regions)}
            for name, result in found.differences.items()
        ]
        emit(json_text({"a": found.first, "results": results, "groups": found.groups}))
    else:
        lines = [f"Compared with A, {found.first}:"]
        for name, result in found.differences.items():
            lines.append(
                f"  {name}: {f'error: {error_of(name, result)}' if isinstance(result, Exception) else line_of(result)}"
            )
        lines += [f"Each verdict covers {coverage(bool(arguments.data))}.", "", "Groups of equivalent models:"]
        lines += [f"  {number}. {', '.join(group)}" for number, group in enumerate(found.groups, 1)]
        emit_lines(*map(printable, lines))
    if found.failed:
        note(f"error: could not compare {', '.join(found.failed)}")
        return MISTAKE
    return 0 if found.all_equivalent else DIFFERENT
