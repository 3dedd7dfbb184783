"""The networks as ordinary methods of `forecast` and `backtest`."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, backtest, forecast

pytestmark = [pytest.mark.usefixtures("brief"), pytest.mark.parametrize("method", ["deepglo", "lstnet"])]


def monthly(steps=96, series=4):
    random = np.random.default_rng(0)
    values = 50 + 10 * np.sin(np.arange(steps)[:, None] * np.pi / 6) + random.normal(size=(steps, series))
    return pd.DataFrame(values, pd.date_range("2015-01-01", periods=steps, freq="MS")).add_prefix("shop ")


def test_awkward_series_get_forecasts_and_bands(method):
    panel = monthly().assign(constant=7.0, blank=np.nan, new=np.nan)
    panel.iloc[::5, 0] = panel.iloc[:40, 1] = panel.iloc[-9:, 2] = np.nan
    panel.iloc[-3:, -1] = [4, 5, 6]
    result = forecast(panel, 6, method)
    assert result.mean["blank"].isna().all()
    assert (result.mean["constant"] == 7).all()
    # The new series borrows the others' season, so it stays the share of them that it has been.
    season = 50 + 10 * np.sin(np.arange(93, 102) * np.pi / 6)
    shares = np.array([4, 5, 6]) / season[:3]
    assert (result.mean["new"] / season[3:]).between(shares.min(), shares.max()).all()
    assert (
        ((result.lower <= result.mean) & (result.mean <= result.upper)).drop(columns="blank").all(axis=None)
    )
    assert (result.lower < result.upper).filter(like="shop").all(axis=None)
    assert (result.patterns is not None) == (method == "deepglo")


def test_a_network_gets_the_drivers_effects(method):
    promotion = pd.Series(np.random.default_rng(1).random(102) < 0.3, monthly(102).index, float)
    promotion.iloc[-6:] = [0, 1, 0, 0, 1, 0]
    panel = monthly().add(20 * promotion.iloc[:96], axis="index")
    planned, none = (
        forecast(panel, 6, method, drivers={"Promotion": each}, holidays=None).mean
        for each in (promotion, promotion.mask(promotion.index > panel.index[-1], 0))
    )
    assert list((planned - none).mean(axis=1)) == pytest.approx([0, 20, 0, 0, 20, 0], abs=4)


def test_a_single_series_with_the_least_history(method):
    result = forecast(monthly(36, 1), 12, method)
    assert result.mean.shape == (12, 1)
    assert (result.lower < result.upper).all(axis=None)
    with pytest.raises(InputError, match="at least 36 steps"):
        forecast(monthly(35, 1), 12, method)


def test_the_future_changes_no_backtest_forecast(method):
    panel = monthly()
    changed = panel.copy()
    changed.iloc[-6:] *= 3
    first, second = (backtest(each, 6, method, windows=1) for each in (panel, changed))
    pd.testing.assert_frame_equal(first.forecasts[method], second.forecasts[method], check_exact=True)
    pd.testing.assert_frame_equal(first.upper, second.upper, check_exact=True)
    assert first.leaderboard[method] < second.leaderboard[method]
