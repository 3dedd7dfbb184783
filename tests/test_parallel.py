import threading

import pytest

from core import Cancelled
from core.parallel import spread


def test_results_keep_the_order_of_the_items_and_progress_reaches_the_end():
    steps = []
    assert spread(pow, range(40), 2, progress=steps.append) == [item**2 for item in range(40)]
    assert sorted(step.fraction for step in steps) == [done / 40 for done in range(41)]


def test_a_spread_inside_another_stays_in_its_thread():
    def outer(_):
        return set(spread(lambda _: threading.get_ident(), range(5))) == {threading.get_ident()}

    assert all(spread(outer, range(4)))


def test_the_callback_stops_the_work():
    started = []

    def stop(step):
        if step.fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        spread(started.append, range(5000), progress=stop)
    assert len(started) < 1000
