import os
import threading

import pytest

from pathtree import threads
from pathtree.threads import Team, run_all, thread_count


@pytest.mark.parametrize(("cores", "cap", "count"), [(3, "", 3), (16, "", 4), (3, "2", 2), (3, "0", 1), (3, "2,1", 3)])
def test_the_number_of_threads(monkeypatch, cores, cap, count):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", cap)
    assert thread_count() == count


def test_a_team_starts_a_thread_only_while_a_core_is_free(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    release, done = threading.Event(), []

    def work():
        done.append(release.wait(30))

    with Team() as team:
        started = [team.start(lambda: work), team.start(lambda: work)]
        release.set()
    assert started == [True, False] and done == [True]


def test_a_failure_in_another_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 2)
    with pytest.raises(ZeroDivisionError), Team() as team:
        team.start(lambda: lambda: 1 / 0)


@pytest.mark.parametrize(("cores", "steps", "used"), [(1, 200_000, 1), (4, 199_999, 1), (4, 200_000, 4)])
def test_each_job_is_done_once_and_only_large_work_is_shared(monkeypatch, cores, steps, used):
    monkeypatch.setattr(threads, "thread_count", lambda: cores)
    all_at_work, done = threading.Barrier(used, timeout=30), []

    def work(job):
        all_at_work.wait()
        done.append((job, threading.get_ident()))

    run_all(work, range(8), steps)
    assert sorted(job for job, _ in done) == list(range(8))
    assert len({thread for _, thread in done}) == used
