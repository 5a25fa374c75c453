"""How a record prints itself, though it lives below the code that lays out text."""

from __future__ import annotations

import importlib
from typing import Any, ClassVar


class Displayed:
    """Gives `str()` and Jupyter display. `displayed_by` names a module that has `text_of` and `html_of`."""

    displayed_by: ClassVar[str]

    def __str__(self) -> str:
        return self._renderer().text_of(self)

    def _repr_html_(self) -> str:
        return self._renderer().html_of(self)

    def _renderer(self) -> Any:
        return importlib.import_module(f".{self.displayed_by}", __package__)
