"""The command line: arguments, printing and exit codes."""

from __future__ import annotations

import importlib
import os
import sys
import warnings
from collections.abc import Sequence

from ..errors import MissingLibrary
from .parser import parse

DIFFERENT, MISTAKE = 1, 2
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _abandon_output()
        return _BROKEN_PIPE
    except (ValueError, OSError, MissingLibrary, MemoryError) as error:
        from .output import error_text, note

        note(f"error: {error_text(error)}")
        try:
            _flush()
        except OSError:
            _abandon_output()
        return MISTAKE


def _run(argv: Sequence[str] | None) -> int:
    arguments = parse(argv)
    # Only the chosen command is imported, which keeps each one's start close to that of NumPy alone.
    command = importlib.import_module(f".{arguments.command}", __name__)
    from .output import note

    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        status: int = command.run(arguments)
    _flush()
    return status


def _flush() -> None:
    if sys.stdout is not None:
        sys.stdout.flush()


def _abandon_output() -> None:
    """Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
