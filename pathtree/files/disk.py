"""Read and write whole files, so that a failure names the file and never leaves half of one."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import InputError

FilePath = str | os.PathLike[str]
STANDARD_INPUT = "-"


def suffix_of(path: FilePath) -> str:
    return os.path.splitext(path)[1].lower()


def name_of(path: FilePath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any complaint about its content."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name_of(path)}: {error}") from None


def read_bytes(path: FilePath) -> bytes:
    if path == STANDARD_INPUT:
        return sys.stdin.buffer.read()
    with open(path, "rb") as file:
        return file.read()


def write_atomically(path: FilePath, content: bytes) -> None:
    """Write beside the target and rename, so that it holds either its old content or all of the new."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
        with open(path, "wb") as file:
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
