import threading
import time

import msgspec
import numpy as np
import pandas as pd
import pytest

from core import Cancelled, InputError, Step
from core.runtime.jobs import Runner, call_key
from core.tables.time.settings import PanelSettings


def finish(job):
    while not job.watch(0.05):
        pass
    return job.future.result()


def until(condition, *jobs):
    """Watch the jobs until the condition holds."""
    for _ in range(3000):
        if condition():
            return True
        for job in jobs:
            job.watch(0)
        time.sleep(0.01)
    return False


def endless(release):
    def work(name, progress):
        while not release.wait(0.005):
            progress(Step(0.5, name))
        return name

    return work


def test_a_result_is_known_by_its_call_in_every_runner():
    def keys(rows):
        table = finish(Runner().submit(pd.DataFrame, rows))
        return call_key(len, [table], {}), call_key(len, [table.copy()], {})

    (passed_on, by_content), (again, _), (other, _) = keys([1]), keys([1]), keys([2])
    assert passed_on == again != other
    assert passed_on != by_content


def test_equal_settings_are_one_call_however_they_were_made():
    built = PanelSettings(time=("Week",), value=("Sales",))
    loaded = msgspec.convert({"time": ["Week"], "value": ["Sales"]}, PanelSettings)
    other = PanelSettings(time=("Week",), series=("Sales",))
    assert call_key(len, [built], {}) == call_key(len, [loaded], {}) != call_key(len, [other], {})


def test_one_changed_cell_of_a_large_table_is_another_call():
    frame = pd.DataFrame(np.zeros((60_000, 3)))
    edited = frame.copy()
    edited.iloc[31_415, 1] = 1e-9
    assert call_key(len, [frame], {}) == call_key(len, [frame.copy()], {})
    assert call_key(len, [frame], {}) != call_key(len, [edited], {})
    assert call_key(len, [frame], {}) != call_key(len, [frame.rename(columns={0: "a"})], {})


def test_the_same_call_is_computed_once_for_everyone():
    calls = []

    def work(value):
        calls.append(value)
        return value * 2

    runner = Runner()
    jobs = [runner.submit(work, value) for value in (1, 1, 2, 1)]
    assert [finish(job) for job in jobs] == [2, 2, 4, 2]
    assert finish(runner.submit(work, 1)) == 2
    assert sorted(calls) == [1, 2]


def test_the_cache_is_bounded():
    runner = Runner(cache_bytes=2**20)
    first = runner.submit(np.ones, 50_000)
    finish(first)
    assert runner.submit(np.ones, 50_000) is first
    for size in (50_001, 50_002, 500_000):
        assert len(finish(runner.submit(np.ones, size))) == size
    assert runner.submit(np.ones, 50_000) is not first


def test_a_result_is_forgotten_once_all_who_asked_for_it_have_said_so():
    runner = Runner()
    finish(job := runner.submit(abs, -1))
    job.askers |= {"one", "another"}
    runner.forget("one")
    assert runner.submit(abs, -1) is job
    runner.forget("another")
    assert runner.submit(abs, -1) is not job


def test_an_error_reaches_the_watcher():
    def work():
        raise InputError("no rows")

    with pytest.raises(InputError, match="no rows"):
        finish(Runner().submit(work))


def test_a_job_that_nobody_watches_stops():
    job = Runner(patience_seconds=0.05).submit(endless(threading.Event()), "left")
    assert isinstance(job.future.exception(30), Cancelled)


def test_a_job_that_is_wanted_outlasts_a_pause_of_its_watcher():
    release = threading.Event()
    job = Runner(patience_seconds=0.5).submit(endless(release), "kept")
    with job.wanted():
        time.sleep(1)
        release.set()
        assert job.future.result(30) == "kept"


def test_heavy_jobs_take_turns_while_quick_ones_pass():
    release = threading.Event()
    runner, work = Runner(turns=1, turn_seconds=0.2, patience_seconds=60), endless(release)
    first, second = runner.submit(work, "first"), runner.submit(work, "second")
    try:
        assert until(lambda: first.step.message and second.step.message)
        assert until(lambda: first.waiting and not second.waiting, first, second)
        assert until(lambda: second.waiting and not first.waiting, first, second)
        assert finish(runner.submit(abs, -3)) == 3
    finally:
        release.set()
    assert (finish(first), finish(second)) == ("first", "second")


def test_a_heavy_job_gives_way_to_a_quick_one_but_is_not_starved():
    reports, release = [], threading.Event()
    runner = Runner(turn_seconds=1.0, patience_seconds=60)

    def heavy(progress):
        while not release.wait(0.001):
            progress(Step(0.5, ""))
            reports.append(time.monotonic())

    def quick():
        release.wait()

    job = runner.submit(heavy)
    first_turn_ends = time.monotonic() + 3.5
    try:
        assert until(lambda: job.turn_ends_at > first_turn_ends)
        runner.submit(quick)
        next_turn_ends = job.turn_ends_at + 1.5
        assert until(lambda: job.turn_ends_at > next_turn_ends)
    finally:
        release.set()
    finish(job)
    assert np.diff(reports).max() > 0.5
