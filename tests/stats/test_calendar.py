import numpy as np
import pandas as pd
import pytest

from core.stats.calendar import DAY, WEEK, YEAR, calendar_followed, calendar_terms, months, seasons, weeks


def days_of(dates):
    return np.asarray((dates - pd.Timestamp(0)) / pd.Timedelta(days=1))


def test_months_and_weeks_are_those_of_pandas():
    dates = pd.date_range("1965-12-20 18:00", "2030-01-10", freq="3D")
    assert list(months(days_of(dates)).argmax(axis=1) + 1) == list(dates.month)
    assert list(weeks(days_of(dates)).argmax(axis=1) + 1) == list(dates.isocalendar().week)


@pytest.mark.parametrize(
    ("step", "count", "cycles"),
    [
        ("YS", 30, []),
        ("QS", 12, [YEAR]),
        ("MS", 14, []),
        ("7D", 104, [YEAR]),
        ("D", 90, [WEEK]),
        ("D", 800, [YEAR, WEEK]),
        ("h", 120, [DAY]),
    ],
)
def test_only_the_cycles_that_the_dates_can_show_are_offered(step, count, cycles):
    assert list(seasons(days_of(pd.date_range("2020", periods=count, freq=step)))) == cycles


def test_a_peak_in_one_month_is_taken_out_whole_and_noise_is_mostly_left_alone():
    dates = pd.date_range("2015", periods=96, freq="MS")
    terms, everyone = calendar_terms(days_of(dates), dated=True), np.zeros(96, int)
    noise = np.random.default_rng(0).normal(size=(200, 96, 2))
    peak = 6.0 * (dates.month == 12)
    held, follows = calendar_followed(terms, noise[0] + np.outer(peak, [1, 0]), everyone)
    design = np.column_stack([np.ones(96), *held.values()])
    assert design @ np.linalg.lstsq(design, peak)[0] == pytest.approx(peak, abs=1e-8)
    assert list(follows) == [True, False]
    false_alarms = np.mean([len(calendar_followed(terms, each, everyone)[0]) for each in noise]) / len(terms)
    assert false_alarms == pytest.approx(0.05, abs=0.02)
