"""Results go to standard output or a file; notes and progress go to standard error."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..errors import InputError
from ..files.disk import refuse_unwritable, suffix_of, write_atomically
from ..phrases import printable

_FORMAT_OF_SUFFIX = {
    ".md": "markdown",
    ".tex": "latex",
    ".htm": "html",
    ".gv": "dot",
    ".mmd": "mermaid",
    ".txt": "text",
}
_SECONDS_BEFORE_PROGRESS = 0.5


def note(text: str) -> None:
    """Where standard error is closed or full, the note is lost and the work goes on."""
    if sys.stderr is not None:  # print would take None for standard output
        with suppress(OSError):
            print(f"pathtree: {printable(text)}", file=sys.stderr)


def error_text(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "There is not enough memory for this input." if isinstance(error, MemoryError) else str(error)


def emit(content: str | bytes, path: str | None = None) -> None:
    """Text is always UTF-8, whatever the terminal's locale, since that is what the readers expect."""
    data = content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")
    if path is not None and path != "-":
        write_atomically(path, data)
        return
    if sys.stdout is None:
        raise InputError("Standard output is closed, so the result has nowhere to go.")
    # A single large write can end early without an error, so the rest is written until a closed pipe says so.
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def emit_lines(*lines: str) -> None:
    emit("".join(f"{line}\n" for line in lines))


def format_for(chosen: str | None, path: str | None) -> str:
    suffix = suffix_of(path or "")
    return chosen or _FORMAT_OF_SUFFIX.get(suffix, suffix[1:] or "text")


def check_output(path: str | None, *inputs: str | None) -> None:
    """Before any long work: the file can be made, and is not one that the command reads."""
    if path is None or path == "-":
        return
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError(f"{path} cannot be written: there is no folder {os.path.dirname(path)}.")
    if os.path.isfile(path) and any(name and os.path.exists(name) and os.path.samefile(name, path) for name in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Choose another name for the output.")
    refuse_unwritable(path)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None] | None]:
    """A function that takes the share done. It shows only on a terminal, and only for long work."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    began = time.monotonic()
    bar: Any = None

    def update(done: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - began > _SECONDS_BEFORE_PROGRESS:
            try:
                from tqdm import tqdm

                bar = tqdm(total=1, desc=doing, leave=False, bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}")
            except ImportError:
                note(f"{doing}; for a progress bar: pip install tqdm")
                bar = False
        if bar:
            bar.update(max(0.0, min(done, 1.0) - bar.n))

    try:
        yield update
    finally:
        if bar:
            bar.close()
