"""What the hot loops use in place of C where they run uncompiled. native.pxd has the C.

A memoryview gives Python numbers, which are quicker to compute with than NumPy's, and checks each index.
"""

from contextlib import nullcontext
from typing import Any

ints: Any = memoryview
floats: Any = memoryview
singles: Any = memoryview
as_int = int

# This module also stands in for `cython`, which is needed only to build.
nogil = nullcontext()
