"""Use the machine's cores. The hot loops release the interpreter lock, so they can run side by side."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence

_MOST_THREADS = 4
# Starting a thread costs about as much as this many steps of a hot loop, several times over.
_WORTH_THREADS = 200_000


def thread_count() -> int:
    """Usable cores, capped by OMP_NUM_THREADS, which joblib sets in its workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cap = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, _MOST_THREADS, int(cap) if cap.isdecimal() else cores))


class Team:
    """The calling thread, and others that it starts while cores are free. Leaving the `with` waits for them."""

    def __init__(self) -> None:
        self._lock, self._busy = threading.Lock(), 1
        self._threads: list[threading.Thread] = []
        self._failure: BaseException | None = None

    def start(self, prepare: Callable[[], Callable[[], None]]) -> bool:
        """If a core is free, call `prepare`, and run what it returns on that core."""
        with self._lock:
            if self._busy >= thread_count():
                return False
            self._busy += 1
        thread = threading.Thread(target=self._run, args=(prepare(),))
        thread.start()
        self._threads.append(thread)
        return True

    def _run(self, work: Callable[[], None]) -> None:
        try:
            work()
        except BaseException as error:
            self._failure = self._failure or error
        self._free_a_core()

    def _free_a_core(self) -> None:
        with self._lock:
            self._busy -= 1

    def check(self) -> None:
        """Long work calls this now and then, so that a failure or Ctrl-C in one thread ends them all."""
        if self._failure:
            raise self._failure

    def wait(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        self._free_a_core()
        for thread in self._threads:  # which grows, as threads start others
            while thread.is_alive():
                thread.join(0.05)
                meanwhile()
        self.check()

    def __enter__(self) -> Team:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._failure = self._failure or error
        self.wait()


def run_all(work: Callable[[int], None], jobs: Sequence[int], steps: int) -> None:
    """Do each job, in any order. `steps` is the size of the whole work."""
    waiting = iter(jobs)
    if len(jobs) < 2 or steps < _WORTH_THREADS:
        for job in waiting:
            work(job)
        return

    def take_jobs() -> None:
        for job in waiting:
            team.check()
            work(job)

    with Team() as team:
        for _ in range(_MOST_THREADS - 1):
            team.start(lambda: take_jobs)
        take_jobs()
