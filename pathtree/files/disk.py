"""Read and write whole files, so that a failure names the file and never leaves half of one."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ..errors import InputError

FilePath = str | os.PathLike[str]
STANDARD_INPUT = "-"


def suffix_of(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def name_of(path: FilePath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def expand_patterns(names: Iterable[str]) -> list[str]:
    """Replace each name that holds * or ? by its matches, in order, since Windows shells leave that to the program.

    A name that exists, or that matches nothing, stays as it is. Brackets are part of a name, as on Windows.
    """
    import glob

    expanded = []
    for name in names:
        matches = [] if os.path.lexists(name) else sorted(glob.glob(name.replace("[", "[[]")))
        expanded += matches or [name]
    return expanded


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None


def read_bytes(path: FilePath) -> bytes:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("Standard input is closed.")
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return file.read()


def refuse_unwritable(path: FilePath) -> None:
    """Renaming would replace a read-only file, so its own permissions are asked first."""
    if os.path.isdir(path):
        raise OSError(errno.EISDIR, "This is a folder; name a file in it", os.fspath(path))
    is_file = os.path.isfile(path) and _descriptor_named(path) is None
    if is_file and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        raise OSError(errno.EACCES, "This file is read-only", os.fspath(path))


def _descriptor_named(path: FilePath) -> int | None:
    """The open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    while os.path.exists(path):
        folder, name = os.path.split(os.path.abspath(path))
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.realpath(folder), os.readlink(path))
    return None


def write_atomically(path: FilePath, content: bytes) -> None:
    """Write beside the target and rename, so that it holds either its old content or all of the new."""
    refuse_unwritable(path)
    descriptor = _descriptor_named(path)
    # A device or a pipe must not be replaced, and nor must a file that the shell has opened, perhaps to append.
    if descriptor is not None or os.path.exists(path) and not os.path.isfile(path):
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
            file.write(content)
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".pathtree-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.unlink(temporary)
