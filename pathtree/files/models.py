"""Save and load a PathTable. Loading never runs code."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..table.table import PathTable
from .disk import FilePath, naming, read_bytes, suffix_of, write_atomically

if TYPE_CHECKING:
    from ..data.columns import Column
    from ..matlab.coding import Arguments
    from .trees.written import WrittenTree

# Either member tells a model, even a damaged one, from nested dictionaries that are written as JSON.
_MODEL_MEMBER = re.compile(rb'"format"\s*:\s*"pathtree"|"path_count"\s*:\s*\d')


def model_suffix(path: FilePath) -> str:
    if suffix_of(path) not in (".json", ".mat"):
        raise InputError(f"{path}: a model's name must end in .json or .mat.")
    return suffix_of(path)


def save(table: PathTable, path: FilePath, data: Arguments | None = None) -> None:
    """Write a .json or a .mat file, atomically. Only JSON keeps a learnt table whole.

    `data`, the coded training data of a coursework run, is stored beside the tree in a .mat file.
    """
    if model_suffix(path) == ".json":
        from .json_model import table_json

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


def load(path: FilePath | Mapping[Any, Any], variable: str | None = None) -> PathTable:
    """Read a .json model, a MATLAB workspace, or a tree as text, in any form that docs/marking.md lists.

    `variable` names a workspace's tree where it is not the only `fv` or `tree`. Nested dictionaries may stand for
    the path.

    >>> print(load({"windy": {"no": "play", "yes": "stay"}}))
    path  conditions   class
       1  windy = no   play
       2  windy = yes  stay
    """
    if isinstance(path, Mapping):
        from .trees.dictionaries import read_mapping

        return _as_table(read_mapping(path))
    content = read_bytes(path)
    with naming(path):
        return _as_table(read_model(content, suffix_of(path), variable))


def read_model(
    content: bytes, suffix: str, variable: str | None = None, target: Column | None = None
) -> PathTable | WrittenTree:
    """The table that a file holds, or the tree that its text gives. A class of `target` alone is a tree too."""
    if suffix == ".mat" or content.startswith((b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")):
        from .mat_file import Workspace
        from .mat_model import table_from_workspace

        return table_from_workspace(Workspace(content), variable)
    if _MODEL_MEMBER.search(content):
        from .json_model import table_from_json

        return table_from_json(content)
    from .trees import read_tree, text_of

    return read_tree(text_of(content), target)


def _as_table(model: PathTable | WrittenTree) -> PathTable:
    if isinstance(model, PathTable):
        return model
    from .trees.tables import table_of_written

    return table_of_written(model)
