"""Save and load a PathTable. Loading never runs code."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

from ..errors import InputError
from ..table.table import PathTable
from .disk import FilePath, naming, read_bytes, suffix_of, write_atomically
from .json_model import table_from_json, table_json

if TYPE_CHECKING:
    from ..matlab.coding import Arguments


def model_suffix(path: FilePath) -> str:
    if suffix_of(path) not in (".json", ".mat"):
        raise InputError(f"{path}: a model's name must end in .json or .mat.")
    return suffix_of(path)


def save(table: PathTable, path: FilePath, data: Arguments | None = None) -> None:
    """Write a .json or a .mat file, atomically. Only JSON keeps a learnt table whole.

    `data`, the coded training data of a coursework run, is stored beside the tree in a .mat file.
    """
    if model_suffix(path) == ".json":
        write_atomically(path, table_json(table).encode("utf-8", "backslashreplace"))
        return
    from .mat_model import workspace_bytes

    try:
        content = workspace_bytes(table, data)
    except InputError as error:
        raise InputError(f"{path} was not written: {error} JSON keeps any learnt table.") from None
    write_atomically(path, content)
    if table.fallback:
        warnings.warn(
            "A .mat file has no fallback for unseen or missing values, which will get -1; "
            "only JSON keeps a learnt table whole.",
            stacklevel=2,
        )


def load(path: FilePath, variable: str | None = None) -> PathTable:
    """Read a .json model, or a MATLAB workspace. `variable` names the tree where it is not the only `fv` or `tree`."""
    content = read_bytes(path)
    with naming(path):
        if suffix_of(path) != ".mat" and not content.startswith(b"MATLAB"):
            return table_from_json(content)
        from .mat_file import Workspace
        from .mat_model import table_from_workspace

        return table_from_workspace(Workspace(content), variable)
