"""Get the most from the machine: NumPy releases the interpreter lock, so its heavy jobs can run side by side."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

Job = TypeVar("Job")
Result = TypeVar("Result")

# Beyond this the interpreter lock, taken between NumPy calls, eats the gain.
_MOST_THREADS = 4
# Starting threads costs about as much as working through this many array elements.
_WORTH_THREADS = 200_000


@cache
def keep_freed_memory() -> None:
    """Stop glibc from handing each temporary array back to the system, only to fault it in again.

    It keeps blocks up to the size of the largest that was ever freed (mallopt(3), M_MMAP_THRESHOLD). This
    block is never touched, so it costs no memory, and elsewhere it has no effect.
    """
    np.empty(30 << 20, np.uint8)


def thread_count() -> int:
    """Usable cores, capped by OMP_NUM_THREADS, which joblib sets in its workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cap = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, _MOST_THREADS, int(cap) if cap.isdecimal() else cores))


def run_all(work: Callable[[Job], Result], jobs: Sequence[Job], elements: int) -> list[Result]:
    """Results in the order of `jobs`. `elements` is the size of the whole work."""
    if len(jobs) < 2 or elements < _WORTH_THREADS or thread_count() == 1:
        return [work(job) for job in jobs]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(work, jobs))
