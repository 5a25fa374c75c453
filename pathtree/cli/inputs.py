"""From flags to data, settings and models."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import fields, replace

from ..data.dataset import Dataset
from ..errors import InputError
from ..files.datasets import Rows, TrainingFile, read_rows, read_training_file
from ..files.disk import name_of
from ..files.sheet import ReadOptions
from ..table.table import PathTable
from .output import note

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def read_options(arguments: Namespace) -> ReadOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(ReadOptions) if field.name in arguments}
    given["delimiter"] = _DELIMITER_NAMES.get(arguments.delimiter, arguments.delimiter)
    return ReadOptions(**given)


def training_file(arguments: Namespace, path: str | None = None, count_from_one: bool = False) -> TrainingFile:
    path = arguments.data if path is None else path
    file = read_training_file(path, arguments.target, read_options(arguments), count_from_one)
    if arguments.target is not None or arguments.categorical or arguments.ignore:
        file.sheet.numerical_cols = None  # the file's own list no longer describes the columns
    return replace(file, summary=f"read {name_of(path)}: {file.summary}")


def training_data(arguments: Namespace, path: str | None = None) -> tuple[Dataset, list[int] | None, str]:
    """The data in `path` or DATA, the numerical columns that its file lists, and the line that says what was read."""
    file = training_file(arguments, path)
    return file.data, file.sheet.numerical_cols, file.summary


def rows_for(table: PathTable, path: str, arguments: Namespace) -> Rows:
    rows = read_rows(path, table, read_options(arguments), arguments.target)
    note(f"read {name_of(path)}: {rows.summary}")
    return rows


def labelled_rows(table: PathTable, path: str, arguments: Namespace) -> Rows:
    """As `rows_for`, for a file that must hold labels."""
    rows = rows_for(table, path, arguments)
    if rows.labels is None:
        raise InputError(f"{name_of(path)} has no column {table.target!r}. Name its labels with --target.")
    return rows
