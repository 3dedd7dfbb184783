import numpy as np
import pandas as pd
import pytest

from core import InputError, backtest, forecast
from core.methods.forecaster import Prediction
from core.questions.forecast.engine.running import LEADERBOARD, METHODS, Method

from .panels import monthly


@pytest.fixture(scope="module")
def done():
    return backtest(monthly(72), 6, windows=3)


def test_changing_the_future_changes_no_forecast(done):
    panel = monthly(72)
    panel.iloc[-12:] = np.random.default_rng(5).normal(-1e4, 1e4, (12, 4))
    panel.iloc[-9] = np.nan
    changed = backtest(panel, 6, windows=3)
    pairs = [(changed.lower, done.lower), (changed.upper, done.upper)]
    for after, before in [*pairs, *((changed.forecasts[name], done.forecasts[name]) for name in LEADERBOARD)]:
        pd.testing.assert_frame_equal(after[:12], before[:12], check_exact=True)
    assert not changed.forecasts["auto"][12:].equals(done.forecasts["auto"][12:])


@pytest.mark.parametrize("method", LEADERBOARD)
def test_a_window_is_the_forecast_that_a_user_would_have_had(done, method):
    np.testing.assert_allclose(done.forecasts[method][-6:], forecast(monthly(72)[:-6], 6, method).mean)


def test_errors_match_a_plain_calculation(done):
    panel = monthly(72)
    misses = (panel - panel.shift(12))[-18:].abs()
    assert done.leaderboard["seasonal_naive"] == pytest.approx(
        misses.sum(axis=None) / panel[-18:].sum(axis=None)
    )
    np.testing.assert_allclose(done.by_series["seasonal_naive"], misses.sum() / panel[-18:].sum())
    assert done.by_horizon["seasonal_naive"][1] == pytest.approx(
        misses[::6].sum(axis=None) / panel[-18::6].sum(axis=None)
    )
    rows = done.errors.set_index(["method", "window", "series"])
    assert len(rows) == 6 * 3 * 4
    assert rows.loc[("seasonal_naive", 3, "s1"), "absolute_error"] == pytest.approx(misses["s1"][-6:].sum())
    assert done.coverage == ((done.lower <= panel[-18:]) & (panel[-18:] <= done.upper)).mean(axis=None)


def test_a_slow_method_joins_when_chosen_and_may_refuse_short_trials(monkeypatch):
    def average(history, task, progress):
        if len(history) < 52:
            raise InputError("Too short.")
        return Prediction(np.tile(np.nanmean(history, axis=0), (task.horizon, 1)))

    monkeypatch.setitem(METHODS, "lstnet", Method({"lstnet": average}, windows=2, slow=True))
    result = forecast(monthly(), 12, "lstnet")
    assert result.trials.windows == 1
    assert (result.upper > result.lower).all(axis=None)
    assert set(backtest(monthly(), 3, "lstnet").leaderboard.index) == {*LEADERBOARD, "lstnet"}
    with pytest.raises(InputError, match="Too short"):
        forecast(monthly(40), 12, "lstnet")


def test_too_little_history_is_named():
    with pytest.raises(InputError, match="too short to hold back 12 months"):
        backtest(monthly(14), 12)
