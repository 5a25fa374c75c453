"""Guard a model in your own test suite."""

from __future__ import annotations

from os import PathLike
from typing import Any

from .compare.difference import diff
from .files.disk import FilePath
from .files.models import load
from .render.difference import text_of
from .table.table import PathTable


def assert_equivalent(
    table: PathTable | FilePath, baseline: PathTable | FilePath, data: Any = None, y: Any = None
) -> None:
    """Fail, with the readable diff, unless the two answer alike. Each is a table or a model file.

    That covers every row without missing or unseen values, and all rows of `data`. Answers for missing and unseen
    values follow the training counts, so give `data` to guard them. `y` adds the rows fixed and broken to the message.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    models = {"table": table, "baseline": baseline}
    # Rows are fixed or broken on the way from the baseline, so with data it comes first.
    names = ["table", "baseline"] if data is None else ["baseline", "table"]
    a, b = (load(model) if isinstance(model, str | PathLike) else model for model in map(models.__getitem__, names))
    difference = diff(a, b, data, y)
    if not difference.equivalent:
        raise AssertionError(text_of(difference, names))
