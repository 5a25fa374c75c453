"""The errors that pathtree raises on purpose."""

from __future__ import annotations

import importlib
from typing import Any


class InputError(ValueError):
    """Data, a file or a setting that cannot be used. The message names the cause and the place."""


class MissingLibrary(ImportError):
    """An optional library is needed and not installed."""


def require(module: str, package: str, purpose: str) -> Any:
    """Import an optional library, or say in one line how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingLibrary(f"{purpose} needs {package}: pip install {package}") from error
