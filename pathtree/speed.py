"""Whether the hot loops are compiled, and a word to the user who is kept waiting because they are not."""

from __future__ import annotations

import warnings

from . import buffers

COMPILED = not buffers.__file__.endswith(".py")
# Uncompiled, this many steps of a hot loop take two or three seconds.
_MANY_STEPS = 4_000_000

_steps_so_far = 0


def count_steps(steps: int) -> None:
    """Warn once, as the uncompiled work that has been begun passes a few seconds."""
    global _steps_so_far
    if COMPILED or _steps_so_far > _MANY_STEPS:
        return
    _steps_so_far += steps
    if _steps_so_far > _MANY_STEPS:
        warnings.warn(
            "This copy of pathtree is uncompiled, which is some 60 times slower. For the compiled build, install it "
            "again with a C compiler or with access to PyPI, and without PATHTREE_UNCOMPILED.",
            stacklevel=2,
        )
