"""Whether the hot loops are compiled, and a word to the user who is kept waiting because they are not."""

from __future__ import annotations

import os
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
            "This copy of pathtree is uncompiled, and so some 100 times slower. To compile it, go online, unset "
            f"PATHTREE_UNCOMPILED if it is set, and run {_install_command()}",
            stacklevel=2,
        )


def _install_command() -> str:
    folder = os.path.dirname(os.path.dirname(__file__))
    if os.path.exists(os.path.join(folder, "docs", "installing.md")):
        # Python started in a clone imports the clone, and only an editable install puts binaries there.
        return f'this: pip install -v -e "{folder}"'
    # Without these options pip could keep this copy, or take the same uncompiled wheel from its cache.
    return "this with the clone's folder or git URL: pip install -v --force-reinstall --no-cache-dir --no-deps SOURCE"
