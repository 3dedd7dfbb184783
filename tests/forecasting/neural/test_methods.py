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
    assert result.mean["new"].between(4, 6).all()
    assert (
        ((result.lower <= result.mean) & (result.mean <= result.upper)).drop(columns="blank").all(axis=None)
    )
    assert (result.lower < result.upper).filter(like="shop").all(axis=None)
    assert (result.patterns is not None) == (method == "deepglo")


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
