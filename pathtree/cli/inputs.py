"""From flags to data, settings and models."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import fields

from ..data.dataset import Dataset
from ..files.datasets import Rows, read_rows, read_training_file
from ..files.disk import name_of
from ..files.sheet import ReadOptions
from ..table.table import PathTable
from .output import note

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_options(arguments: Namespace) -> ReadOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(ReadOptions) if field.name in arguments}
    given["delimiter"] = _DELIMITER_NAMES.get(arguments.delimiter, arguments.delimiter)
    return ReadOptions(**given)


def training_data(arguments: Namespace) -> tuple[Dataset, list[int] | None, str]:
    """The data, the numerical columns that its file lists, and the line that says what was read."""
    choices = arguments.target, arguments.categorical, arguments.ignore
    data, sheet = read_training_file(arguments.data, *choices, read_options(arguments))
    is_as_filed = arguments.target is None and not arguments.categorical and not arguments.ignore
    summary = f"read {name_of(arguments.data)}: {'; '.join([data.summary(), *sheet.notes])}"
    return data, sheet.numerical_cols if is_as_filed else None, summary


def rows_for(table: PathTable, path: str, arguments: Namespace) -> Rows:
    rows = read_rows(path, table, read_options(arguments), arguments.target)
    note(f"read {name_of(path)}: {rows.summary}")
    return rows
