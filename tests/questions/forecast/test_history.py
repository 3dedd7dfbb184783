"""Histories that mislead a model: steps, plateaus, stock-outs, young series and changing timetables."""

import numpy as np
import pandas as pd
import pytest

from core import forecast, to_panel
from core.methods.forecaster import Task
from core.questions.forecast.history.breaks import level_shifts, odd_limit, outages, plateaus
from core.stats.anomalies import ODD

from .panels import dated

MONTHS = np.arange(108)
YEAR = 1 + 0.2 * np.sin(2 * np.pi * MONTHS / 12)
DAYS = np.arange(262)
WEEK = np.where(DAYS % 7 > 4, 130.0, 80.0)


def shaken(truth, share=0.01, seed=0):
    return truth * (1 + share * np.random.default_rng(seed).normal(size=truth.shape))


@pytest.mark.parametrize(
    "truth",
    [
        100 + 60 * (MONTHS >= 63),
        100 - 40 * (MONTHS >= 50),
        YEAR * (100 + 60 * (MONTHS >= 62)),
        1000 / (1 + np.exp((45 - MONTHS) / 5)),
        300 + 700 / (1 + np.exp((MONTHS - 40) / 5)),
        np.minimum(200 + 16 * MONTHS, 1000),
        100 + 5 * MONTHS,
    ],
    ids=["step", "step down", "seasonal step", "levelling off", "bottoming out", "ceiling", "steady growth"],
)
def test_only_a_trend_that_goes_on_is_carried_on(truth):
    np.testing.assert_allclose(forecast(dated(shaken(truth)[:72]), 36).mean["s0"], truth[72:], rtol=0.06)


def test_random_walks_seldom_have_steps_or_plateaus():
    walks = np.random.default_rng(0).normal(size=(100, 500)).cumsum(axis=0) + 100
    assert len(level_shifts(walks, Task(12))) <= 5
    assert len(plateaus(walks, Task(12))) <= 25


def test_the_top_of_a_season_is_no_plateau():
    for start in range(12):
        assert not any(plateaus(shaken(YEAR)[start:stop, None], Task(12, (12,))) for stop in range(36, 60))


def test_a_stock_out_that_is_over_is_not_carried_on():
    values = shaken(WEEK, 0.04)[:220]
    values[190:211] = 0
    np.testing.assert_allclose(forecast(dated(values, "D"), 42).mean["s0"], WEEK[220:], rtol=0.12)


def test_zeros_that_go_on_recur_or_come_by_chance_are_kept():
    values = np.c_[
        100 * (MONTHS < 100), 100 * (MONTHS % 12 > 2), np.random.default_rng(0).poisson(1.0, len(MONTHS))
    ]
    assert not outages(values.astype(float), Task(12, (12,))).any()


def test_a_young_series_borrows_its_season_and_widens_the_totals_band():
    truth = YEAR[:69, None] * np.array([1000, 800, 600, 1200])
    values = shaken(truth)[:57]
    values[:49, 3] = np.nan
    result = forecast(dated(values))
    np.testing.assert_allclose(result.mean["s3"], truth[57:, 3], rtol=0.04)
    assert "young" in [note.kind for note in result.notes]
    assert (result.total["upper"] - result.total["lower"] > (result.upper - result.lower)["s3"]).all()


def test_a_young_series_without_the_season_is_not_given_it():
    values = shaken(np.c_[YEAR[:58, None] * [1000, 800], np.full(58, 500)])
    values[:48, 2] = np.nan
    np.testing.assert_allclose(forecast(dated(values)).mean["s2"], 500, rtol=0.04)


def test_retail_months_go_on_in_fours_and_fives():
    weeks = np.array([4, 4, 5] * 14)
    ends = pd.Timestamp("2021-01-30") + pd.to_timedelta(7 * weeks.cumsum(), unit="D")
    result = forecast(to_panel(pd.DataFrame({"end": ends, "sales": shaken(250.0 * weeks)})[:36]), 6)
    assert list(result.mean.index) == list(ends[36:])
    np.testing.assert_allclose(result.mean["sales"], 250 * weeks[36:], rtol=0.03)


def test_a_pause_in_slow_growth_is_no_plateau():
    assert not plateaus(shaken(np.minimum(1000 + 4 * MONTHS, 1200.0), 0.002)[:72, None], Task(12))
    assert plateaus(shaken(np.minimum(100 + 22 * MONTHS, 1200.0), 0.002)[:72, None], Task(12))


def test_a_timetable_that_has_just_changed_is_not_set_aside():
    rng = np.random.default_rng(0)
    editions = (rng.random((len(DAYS), 20)) < 0.015).cumsum(axis=0)
    timetables = rng.lognormal(5, 0.25, (editions.max() + 1, 7, 20))
    values = shaken(timetables[editions, DAYS[:, None] % 7, np.arange(20)])
    spiky = shaken(np.tile(WEEK[:, None], 20)) * np.where(rng.random(values.shape) < 0.01, 2, 1)
    assert odd_limit(values, Task(7, (7,))) > 3 * ODD
    assert odd_limit(spiky, Task(7, (7,))) == ODD
