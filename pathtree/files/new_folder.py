"""Fill a new or empty folder with files: all of them or, if anything fails, none."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from ..errors import InputError
from .disk import FilePath


def refuse_unless_empty(folder: FilePath) -> None:
    if not os.fspath(folder):
        raise InputError("The folder's name is empty.")
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise InputError(f"{os.fspath(folder)} is not a folder. Name a new or empty folder.")
    if os.path.isdir(folder) and os.listdir(folder):
        raise InputError(f"{os.fspath(folder)} is not empty. Name a new or empty folder.")


def fill_folder(folder: FilePath, texts: Mapping[str, str]) -> None:
    """`texts` maps each file's path within the folder to its content. Files come into view once all are written."""
    refuse_unless_empty(folder)
    target = Path(folder)
    draft = target / f".pathtree-{os.urandom(6).hex()}.tmp"
    try:
        with ExitStack() as undo:
            for place in reversed([target, *target.parents]):
                if not place.exists():
                    place.mkdir()
                    undo.callback(_remove_if_empty, place)
            undo.callback(shutil.rmtree, draft, ignore_errors=True)
            draft.mkdir()
            for name, text in texts.items():
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(text.encode("utf-8", "backslashreplace"))
            for part in sorted(draft.iterdir()):
                undo.callback(part.rename(target / part.name).rename, part)
            draft.rmdir()
            undo.pop_all()
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(folder)) from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
