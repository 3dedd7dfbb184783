"""The public API gives the same numbers alone, beside other calls, and on a cluster."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd

import core
from core.runtime.parallel import SCHEDULER
from core.samples import FOLDER

from ..cluster import cluster


def frame(key):
    return core.read_table(FOLDER / f"{key}.csv").frame


def panel():
    return core.to_panel(frame("shops"), time="Week", series="Shop", value="Sales")


CALLS = [
    lambda: core.discover(frame("factory"), resamples=40, seed=1).edges,
    lambda: core.discover(frame("sachs"), method="ica", resamples=20).edges,
    lambda: core.discover(frame("factory"), method="pc", resamples=20).edges,
    lambda: core.fit_curve(
        frame("cars"), target="Miles per gallon", inputs=["Weight (lb)"]
    ).weights.to_frame(),
    lambda: core.forecast(panel(), horizon=6).upper,
    lambda: core.backtest(panel(), horizon=6).errors,
    lambda: core.fill_gaps(panel().mask(lambda values: values % 7 == 0)),
]


def test_concurrent_calls_match_serial_ones():
    serial = [call() for call in CALLS]
    with ThreadPoolExecutor(2 * len(CALLS)) as threads:
        together = list(threads.map(lambda call: call(), CALLS * 2))
    for alone, beside_others in zip(serial * 2, together, strict=True):
        pd.testing.assert_frame_equal(alone, beside_others, check_exact=True)


def test_a_cluster_matches_threads_also_when_a_worker_dies(monkeypatch):
    def resample(progress):
        return core.discover(frame("sachs"), resamples=400, progress=progress).edges

    local = [call() for call in CALLS], resample(lambda step: None)
    with cluster() as (address, workers):
        monkeypatch.setenv(SCHEDULER, address)
        for here, call in zip(local[0], CALLS, strict=True):
            pd.testing.assert_frame_equal(here, call(), rtol=1e-9)
        survived = resample(lambda step: step.fraction > 0.5 and workers[0].kill())
        assert workers[0].poll() is not None
    pd.testing.assert_frame_equal(local[1], survived, rtol=1e-9)
