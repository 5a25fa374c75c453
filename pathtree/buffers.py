"""Working memory for the hot loops, which index it as C does: from 0, and unchecked once compiled."""

from __future__ import annotations

from array import array
from typing import Any, TypeAlias

import numpy as np

from . import native

# An address in C, and a memoryview when uncompiled.
Ints: TypeAlias = Any
Floats: TypeAlias = Any

# A small table needs a hundred buffers, and the standard library makes one in a fifth of NumPy's time.
_ONE_INT, _ONE_FLOAT = array("q", [0]), array("d", [0])


class Buffers:
    """Owns buffers of zeros by name. Asking for a name again gives a longer one that begins with the same items."""

    def __init__(self) -> None:
        self.owned: dict[str, Any] = {}

    def ints(self, name: str, size: int) -> Ints:
        return native.ints(self._allocated(name, size, _ONE_INT))

    def floats(self, name: str, size: int) -> Floats:
        return native.floats(self._allocated(name, size, _ONE_FLOAT))

    def ints_from(self, name: str, values: Any) -> Ints:
        """A copy, so that nothing can change what has been checked."""
        self.owned[name] = array("q", values) if isinstance(values, list) else np.array(values, np.int64)
        return native.ints(self.owned[name])

    def floats_from(self, name: str, values: Any) -> Floats:
        self.owned[name] = np.array(values, np.float64)
        return native.floats(self.owned[name])

    def _allocated(self, name: str, size: int, one_item: Any) -> Any:
        before = self.owned.get(name)
        self.owned[name] = one_item * size if before is None else before + one_item * (size - len(before))
        return self.owned[name]

    def array(self, name: str) -> Any:
        """A buffer as NumPy sees it."""
        return np.asarray(self.owned[name])
