import threading
import time

import pytest

from core import Cancelled
from core.runtime.parallel import spread
from core.runtime.threads import _libraries, one_blas_thread


def test_results_keep_the_order_of_the_items_and_progress_reaches_the_end():
    steps = []
    assert spread(pow, range(40), 2, progress=steps.append) == [item**2 for item in range(40)]
    assert sorted(step.fraction for step in steps) == [done / 40 for done in range(41)]


def test_a_spread_inside_another_stays_in_its_thread():
    def outer(_):
        return set(spread(lambda _: threading.get_ident(), range(5))) == {threading.get_ident()}

    assert all(spread(outer, range(4)))


@pytest.mark.parametrize("at_once", [0, 1, 2])
def test_large_items_use_fewer_threads_than_there_are_cores(monkeypatch, at_once):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    threads = spread(lambda _: time.sleep(0.01) or threading.get_ident(), range(8), at_once=at_once)
    assert len(threads) == 8
    assert len(set(threads)) <= max(at_once, 1)


def test_the_callback_stops_the_work():
    started = []

    def stop(step):
        if step.fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        spread(started.append, range(5000), progress=stop)
    assert len(started) < 1000


def test_the_last_analysis_to_end_gives_linear_algebra_its_threads_back():
    def threads():
        return {library["num_threads"] for library in _libraries().select(user_api="blas").info()}

    first, second = one_blas_thread(), one_blas_thread()
    with _libraries().limit(limits=2, user_api="blas"):
        before = threads()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
