"""Tables that trip forecasting tools up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import fill_gaps, forecast
from core.questions.forecast.engine.running import LEADERBOARD

from .panels import dated, miss, monthly, noisy, waves

pytestmark = pytest.mark.filterwarnings("error")
TRUTH = waves(72, 4)


def menagerie():
    panel, step = monthly(), np.arange(60)
    return panel.assign(
        late=panel["s0"].where(step >= 57),
        ended=panel["s1"].where(step < 40),
        blank=np.nan,
        zero=0.0,
        constant=7.5,
        sporadic=np.random.default_rng(0).poisson(0.2, 60),
        twin=panel["s2"],
        giant=panel["s3"] * 1e9,
        falling=np.maximum(180 - 3.0 * step, 0),
        negative=-panel["s0"],
    )


@pytest.mark.parametrize("method", LEADERBOARD)
def test_every_kind_of_series_gets_a_sane_forecast(method):
    result = forecast(menagerie(), 12, method)
    mean, lower, upper = (each.drop(columns="blank") for each in (result.mean, result.lower, result.upper))
    assert all(each["blank"].isna().all() for each in (result.mean, result.lower, result.upper))
    assert ((lower <= mean) & (mean <= upper) & np.isfinite(upper)).all(axis=None)
    assert (lower.drop(columns="negative") >= 0).all(axis=None)
    assert (upper["negative"] < 0).all()
    assert (upper["zero"] == 0).all() and (mean["constant"] == 7.5).all()
    assert mean[["late", "ended"]].stack().between(60, 140).all()
    assert (upper["late"] > lower["late"]).all()
    assert mean["sporadic"].max() <= 2
    np.testing.assert_allclose(mean["twin"], mean["s2"], rtol=0.01)
    np.testing.assert_allclose(mean["giant"], mean["s3"] * 1e9, rtol=0.01)
    for name in ("late", "ended", "blank", "zero", "constant", "sporadic"):
        assert any(f"“{name}”" in note for note in result.notes)


def test_bad_series_do_not_sink_the_rest():
    assert miss(forecast(menagerie()).mean.iloc[:, :4], TRUTH[60:]) < 1.5


def test_rows_newest_first_or_missing():
    panel = monthly()
    pd.testing.assert_frame_equal(forecast(panel[::-1]).mean, forecast(panel).mean)
    result = forecast(panel.drop(panel.index[[10, 11, 30, 55]]))
    assert miss(result.mean, TRUTH[60:]) < 1.5
    assert any("no row" in note for note in result.notes)


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2019-01-31", periods=66, freq="ME"),
        pd.bdate_range("2024-01-01", periods=66),
        pd.date_range("2024-03-28 12:00", periods=66, freq="h", tz="Europe/Berlin"),
        pd.RangeIndex(100, 430, 5),
    ],
)
def test_future_periods_continue_the_calendar(index):
    assert list(forecast(monthly().set_axis(index[:60]), 6).mean.index) == list(index[60:])


def test_a_history_shorter_than_two_seasons():
    result = forecast(dated(noisy(TRUTH[:18], 1)))
    assert miss(result.mean, TRUTH[18:30]) < 4
    assert any("shorter than two seasons" in note for note in result.notes)


def test_a_series_that_ended_long_ago_keeps_its_last_value():
    values = noisy(np.full((1300, 2), 50.0))
    values[100:, 1] = np.nan
    result = forecast(pd.DataFrame(values), 3)
    assert (result.mean[1] == values[99, 1]).all()
    assert (result.upper[1] - result.lower[1] > result.upper[0] - result.lower[0]).all()


def test_one_late_sale_starts_no_boom():
    result = forecast(dated(np.r_[np.zeros(59), 4.0]))
    assert result.mean.max(axis=None) < 2
    assert (result.lower == 0).all(axis=None)


@given(
    st.integers(0, 10**6),
    st.integers(6, 40),
    st.integers(1, 4),
    st.integers(1, 30),
    st.sampled_from(LEADERBOARD),
)
def test_any_small_table_gives_ordered_finite_bounds(seed, steps, series, horizon, method):
    rng = np.random.default_rng(seed)
    values = np.round(rng.lognormal(0, 1.5, (steps, series)) * rng.choice([0.3, 1e4], series))
    values[rng.random(values.shape) < rng.choice([0, 0.3, 0.8], series)] = np.nan
    values[rng.choice(steps, 4, replace=False), 0] = rng.integers(0, 3, 4)
    panel = dated(values, rng.choice(["MS", "QS", "D"]))
    result, seen = forecast(panel, horizon, method), panel.columns[panel.notna().any()]
    mean, lower, upper = result.mean[seen], result.lower[seen], result.upper[seen]
    assert ((lower >= 0) & (lower <= mean) & (mean <= upper) & np.isfinite(upper)).all(axis=None)
    assert np.isfinite(result.total).all(axis=None)
    assert (fill_gaps(panel)[seen] >= 0).all(axis=None)
