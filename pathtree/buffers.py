"""Working memory for the hot loops, which index it as C does: from 0, and unchecked once compiled."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from . import native

# An address in C, and a memoryview when uncompiled.
Ints: TypeAlias = Any
Floats: TypeAlias = Any

_INT, _FLOAT, _empty = np.dtype(np.int64), np.dtype(np.float64), np.empty


class Buffers:
    """Owns arrays by name. Asking for a name again gives a longer array that begins with the same items."""

    def __init__(self) -> None:
        self.arrays: dict[str, Any] = {}

    def ints(self, name: str, size: int) -> Ints:
        return native.ints(self._allocated(name, size, _INT))

    def floats(self, name: str, size: int) -> Floats:
        return native.floats(self._allocated(name, size, _FLOAT))

    def ints_from(self, name: str, values: Any) -> Ints:
        """A copy, so that nothing can change what has been checked."""
        self.arrays[name] = np.array(values, _INT)
        return native.ints(self.arrays[name])

    def floats_from(self, name: str, values: Any) -> Floats:
        self.arrays[name] = np.array(values, _FLOAT)
        return native.floats(self.arrays[name])

    def _allocated(self, name: str, size: int, dtype: Any) -> Any:
        array, before = _empty(size, dtype), self.arrays.get(name)
        if before is not None:
            array[: len(before)] = before
        self.arrays[name] = array
        return array
