"""pathtree diff"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from ..compare.alignment import align
from ..compare.difference import Difference, diff, group_equivalent
from ..compare.report import REGIONS_SHOWN, data_line, difference_content, difference_text, headline
from ..errors import InputError, MissingLibrary
from ..files.datasets import rows_of
from ..files.disk import naming, read_bytes, suffix_of
from ..files.models import load
from ..phrases import printable
from ..render.json_values import json_text
from ..table.table import PathTable
from . import DIFFERENT, MISTAKE
from .inputs import read_options
from .output import emit, emit_lines, error_text, note
from .parser import examples
from .reading_flags import MODEL_HELP, add_model_variable, add_reading

_REGIONS_IN_JSON = 100
_FAILURES = (ValueError, OSError, MissingLibrary)


def add_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("first", metavar="A", help=MODEL_HELP)
    add("others", metavar="B", nargs="+", help="models to compare with A; several get a line each, and are grouped")
    add("--data", help="count and rank the regions by this file's rows, and give both accuracies")
    add("--format", type=str.lower, choices=["text", "json"], default="text", help="default: text")
    add("--regions", type=int, metavar="N", help="the most regions to list (default: 5 in text, 100 in JSON)")
    add_model_variable(command)
    add_reading(command, for_training=False)
    command.epilog = examples("diff old.json new.json --data test.csv", "diff solution.mat submissions/*.mat")
    command.epilog += "\n\nExit status: 0 if all are equivalent to A; 1 if any differs; 2 if any cannot be compared."


def run(arguments: Namespace) -> int:
    if arguments.regions is None:
        arguments.regions = _REGIONS_IN_JSON if arguments.format == "json" else REGIONS_SHOWN
    if arguments.regions < 0:
        raise InputError("--regions cannot be negative.")
    comparer = _Comparer(arguments)
    if len(arguments.others) > 1:
        return _many(arguments, comparer)
    names = [arguments.first, *arguments.others]
    difference = comparer.compare(*(load(name, arguments.model_variable) for name in names))
    if arguments.format == "json":
        emit(json_text({"a": names[0], "b": names[1], **difference_content(difference, arguments.regions)}))
    else:
        emit_lines(*(printable(f"{side}: {name}") for side, name in zip("AB", names)))
        emit_lines(difference_text(difference, most=arguments.regions))
    return 0 if difference.equivalent else DIFFERENT


class _Comparer:
    """Reads the data once for all the pairs that have the same columns."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._content = None if arguments.data is None else read_bytes(arguments.data)
        self._rows: dict[Any, Any] = {}

    def compare(self, a: PathTable, b: PathTable) -> Difference:
        if self._content is None:
            return diff(a, b)
        alignment, path = align(a, b), self._arguments.data
        shape = replace(max(alignment.tables, key=lambda table: table.named), columns=alignment.columns)
        if shape.columns not in self._rows:
            with naming(path):
                options = read_options(self._arguments)
                self._rows[shape.columns] = rows_of(
                    self._content, suffix_of(path), shape, options, self._arguments.target
                )
            if len(self._rows) == 1:
                note(f"read {path}: {self._rows[shape.columns].summary}")
        rows = self._rows[shape.columns]
        return diff(a, b, rows.frame, rows.labels)


def _many(arguments: Namespace, comparer: _Comparer) -> int:
    first, tables = arguments.first, {}
    outcomes: dict[str, Difference | str] = {}
    for name in dict.fromkeys([first, *arguments.others]):
        try:
            tables[name] = load(name, arguments.model_variable)
            if first not in tables:
                raise InputError(f"not compared, since {first} is unreadable")
            if name in arguments.others:
                outcomes[name] = comparer.compare(tables[first], tables[name])
        except _FAILURES as error:
            outcomes[name] = error_text(error).removeprefix(f"{name}: ")
    names = list(tables)
    groups = [[names[position] for position in group] for group in group_equivalent(list(tables.values()))]
    if arguments.format == "json":
        results = [
            {
                "b": name,
                **({"error": outcome} if isinstance(outcome, str) else difference_content(outcome, arguments.regions)),
            }
            for name, outcome in outcomes.items()
        ]
        emit(json_text({"a": first, "results": results, "groups": groups}))
    else:
        lines = [f"Compared with A, {first}:", *(f"  {name}: {_line(outcome)}" for name, outcome in outcomes.items())]
        lines += [
            "",
            "Groups of equivalent models:",
            *(f"  {i}. {', '.join(group)}" for i, group in enumerate(groups, 1)),
        ]
        emit_lines(*map(printable, lines))
    failed = [name for name, outcome in outcomes.items() if isinstance(outcome, str)]
    if failed:
        note(f"error: could not compare {', '.join(failed)}")
        return MISTAKE
    return 0 if all(outcome.equivalent for outcome in outcomes.values() if not isinstance(outcome, str)) else DIFFERENT


def _line(outcome: Difference | str) -> str:
    if isinstance(outcome, str):
        return f"error: {outcome}"
    return "; ".join(filter(None, [headline(outcome), data_line(outcome)]))
