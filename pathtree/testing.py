"""Guard a model in your own test suite."""

from __future__ import annotations

from typing import Any

from .compare.difference import diff
from .compare.report import difference_text
from .files.disk import FilePath
from .files.models import load
from .table.table import PathTable


def assert_equivalent(
    table: PathTable | FilePath, baseline: PathTable | FilePath, data: Any = None, y: Any = None
) -> None:
    """Fail, with the readable diff, unless the two answer alike on every input. Each is a table or a model file.

    `data` and `y` only add row counts and accuracies to the message.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    tables = [model if isinstance(model, PathTable) else load(model) for model in (table, baseline)]
    difference = diff(tables[0], tables[1], data, y)
    if not difference.equivalent:
        raise AssertionError(difference_text(difference, ("table", "baseline")))
