"""The variables of a MATLAB .mat file, through SciPy.

SciPy's compiled reader trusts the sizes and type codes that it finds, and a damaged file can crash the
interpreter. So each variable's structure is checked here first, and only sound ones are handed over.
The layout is that of MathWorks' "MAT-File Format", level 5.
"""

from __future__ import annotations

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..data.columns import Array
from ..errors import InputError, require
from ..phrases import listing

MOST_NESTING = 250
_HEADER_BYTES, _MATRIX, _COMPRESSED = 128, 14, 15
_MOST_VARIABLE_BYTES = 2**31
_ITEM_BYTES = {1: 1, 2: 1, 3: 2, 4: 2, 5: 4, 6: 4, 7: 4, 9: 8, 12: 8, 13: 8, 16: 1, 17: 2, 18: 4}
_CELL, _STRUCT, _CHAR, _NUMERIC, _OPAQUE = 1, 2, 4, range(6, 16), 17


class _Unsupported(Exception):
    """A sound value of a class that holds neither data nor a tree here: sparse, complex, an object, a function."""


class Workspace:
    """Variables by name, each parsed when it is asked for."""

    def __init__(self, content: bytes) -> None:
        self._scipy = require("scipy.io", "scipy", "Reading .mat files")
        if content[124:_HEADER_BYTES] not in (b"\x00\x01IM", b"\x01\x00MI") or 0 in content[:4]:
            raise InputError(
                "This is not a MAT-file of version 5 to 7. If it is v7.3, text or Octave's own format, "
                "write it again with: save -v7 FILE.mat"
            )
        self._header, self._order = content[:_HEADER_BYTES], "<" if content[126:128] == b"IM" else ">"
        self._bodies: dict[str, memoryview] = {}
        self.shapes: dict[str, list[int]] = {}
        try:
            for kind, body in self._elements(memoryview(content)[_HEADER_BYTES:]):
                if kind == _COMPRESSED:
                    inflater = zlib.decompressobj()
                    whole = memoryview(inflater.decompress(body, _MOST_VARIABLE_BYTES))
                    kind, body = struct.unpack_from(self._order + "I", whole)[0], whole[8:]
                    _expect(inflater.eof)
                _expect(kind == _MATRIX)
                parts = self._elements(body)
                is_opaque = self._flags(next(parts)) & 0xFF == _OPAQUE  # such a value has no dimensions
                shape = [] if is_opaque else np.frombuffer(next(parts)[1], self._order + "i4").tolist()
                name = bytes(next(parts)[1]).decode("latin-1")
                self._bodies[name], self.shapes[name] = body, shape
        except (ValueError, StopIteration, struct.error, zlib.error):
            raise InputError("This .mat file is damaged or cut short.") from None

    def __contains__(self, name: str) -> bool:
        return name in self._bodies

    def __getitem__(self, name: str) -> Array:
        if name not in self:
            raise InputError(f"There is no variable {name!r}. The file has: {self.names()}.")
        body = self._bodies[name]
        try:
            self._check(body, 0)
            alone = b"".join([self._header, struct.pack(self._order + "II", _MATRIX, len(body)), body])
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                return self._scipy.loadmat(io.BytesIO(alone), mat_dtype=True)[name]
        except _Unsupported as error:
            raise InputError(f"The variable {name!r} {error}.") from None
        except Exception:  # SciPy has no error type of its own for damaged content
            raise InputError(f"The variable {name!r} is damaged.") from None

    def optional(self, name: str) -> Array:
        """The variable, or an empty array."""
        return self[name] if name in self else np.zeros(0)

    def names(self) -> str:
        return listing(name for name in self._bodies if name) or "no variables"

    def _elements(self, data: memoryview) -> Iterator[tuple[int, memoryview]]:
        position = 0
        while position < len(data):
            kind, size = struct.unpack_from(self._order + "II", data, position)
            if kind >> 16:  # the small form keeps up to four bytes inside its tag
                _expect(kind >> 16 <= 4)
                yield kind & 0xFFFF, data[position + 4 : position + 4 + (kind >> 16)]
                position += 8
            else:
                size -= 4 * (kind == _MATRIX and size % 8 == 4)  # Octave overstates a matrix of 3 or 4 characters
                _expect(position + 8 + size <= len(data))
                yield kind, data[position + 8 : position + 8 + size]
                position += 8 + size + (0 if kind == _COMPRESSED else -size % 8)

    def _flags(self, element: tuple[int, memoryview]) -> int:
        _expect(element[0] == 6)
        return struct.unpack(self._order + "II", element[1])[0]

    def _check(self, body: memoryview, depth: int) -> None:
        if not body:
            return
        if depth > MOST_NESTING:
            raise _Unsupported(f"is nested more than {MOST_NESTING} deep, which is the limit")
        first, *parts = self._elements(body)
        flags = self._flags(first)
        kind = flags & 0xFF
        if flags & 0x800 or kind not in (_CELL, _STRUCT, _CHAR, *_NUMERIC):
            raise _Unsupported("is not a plain array of real numbers, text, cells or structs")
        (_, dimensions), _, *contents = parts
        shape = np.frombuffer(dimensions, self._order + "i4").tolist()
        count = math.prod(shape)
        _expect(min(shape) >= 0 and count <= len(body))
        if kind == _STRUCT:
            (_, name_length), (_, names), *contents = contents
            count *= len(names) // struct.unpack(self._order + "i", name_length)[0]
        if kind in (_CELL, _STRUCT):
            _expect(len(contents) == count)
            for item_kind, item in contents:
                _expect(item_kind == _MATRIX)
                self._check(item, depth + 1)
        else:
            ((item_kind, items),) = contents
            needed = count * _ITEM_BYTES[item_kind]
            _expect(len(items) >= needed if kind == _CHAR else len(items) == needed and item_kind < _MATRIX)


def _expect(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError("damaged")


def mat_bytes(variables: dict[str, Any]) -> bytes:
    scipy_io = require("scipy.io", "scipy", "Writing .mat files")
    buffer = io.BytesIO()
    scipy_io.savemat(buffer, variables, do_compression=True)
    # SciPy puts the time in the header's free text; without it, the same model gives the same bytes.
    return b"MATLAB 5.0 MAT-file, written by pathtree".ljust(116) + buffer.getvalue()[116:]
