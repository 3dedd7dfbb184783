import os
import time
import uuid

import pytest

from core import Cancelled, InputError
from core.runtime.parallel import SCHEDULER, spread

from ..browser.driver import free_port
from ..cluster import cluster


class Tagged:
    """Data that gets a new tag each time it arrives somewhere."""

    def __init__(self):
        self.tag = uuid.uuid4()

    def __reduce__(self):
        return Tagged, ()


def visit(item, data):
    time.sleep(0.05)
    return item, os.getpid(), data.tag


def refuse(item):
    raise InputError(f"not {item}")


@pytest.fixture(scope="module")
def running():
    with cluster() as started:
        yield started


@pytest.fixture
def workers(running, monkeypatch):
    monkeypatch.setenv(SCHEDULER, running[0])
    return running[1]


def test_data_reaches_each_worker_once(workers):
    items, pids, tags = zip(*spread(visit, range(40), Tagged()), strict=True)
    assert items == tuple(range(40))
    assert set(pids) == {worker.pid for worker in workers}
    assert len(set(tags)) == 2


def test_errors_and_cancellation_cross_the_cluster(workers):
    def stop(step):
        if step.fraction > 0:
            raise Cancelled

    with pytest.raises(InputError, match="not 0"):
        spread(refuse, range(3))
    with pytest.raises(Cancelled):
        spread(visit, range(10_000), Tagged(), progress=stop)


def test_a_worker_killed_midway_loses_nothing():
    with cluster() as (address, workers), pytest.MonkeyPatch.context() as patch:
        patch.setenv(SCHEDULER, address)
        results = spread(
            visit, range(60), Tagged(), progress=lambda step: step.fraction == 0.5 and workers[0].kill()
        )
        assert workers[0].poll() is not None
    assert [item for item, _, _ in results] == list(range(60))
    assert results[-1][1] == workers[1].pid


def test_an_unreachable_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    address = f"tcp://127.0.0.1:{free_port()}"
    monkeypatch.setenv(SCHEDULER, address)
    monkeypatch.setattr("core.runtime.cluster._CONNECT_SECONDS", 0.5)
    with pytest.raises(InputError, match=f"{address} cannot be reached"):
        spread(abs, range(3))
