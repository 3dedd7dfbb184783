"""Random small panels with gaps, zeros, closed series and odd drivers."""

import numpy as np
import pandas as pd
import pytest

from core import Change, Event, forecast, scenario
from core.questions.forecast.regressors.explaining import explain_history
from core.tables.time.panels.frames import as_panel

CALENDARS = ("h", "D", "B", "W-SAT", "SMS", "ME", "QS", "YS", None)


def awkward(seed):
    random = np.random.default_rng(seed)
    steps, count, horizon = random.choice([5, 12, 40, 230]), random.choice([1, 4]), random.choice([1, 6])
    frequency = CALENDARS[seed % len(CALENDARS)]
    zone = "Europe/Berlin" if frequency == "h" else None
    index = pd.date_range("1990-03-20", periods=steps + horizon, freq=frequency or "D", tz=zone)
    index = index if frequency else pd.RangeIndex(steps + horizon)
    price = pd.DataFrame(random.uniform(1, 2, (len(index), count)), index)
    offer = pd.Series(random.random(len(index)) < 0.3, index)
    truth = price.rdiv(random.choice([1, 1000])).mul(1 + offer, axis=0)
    panel = pd.DataFrame(random.poisson(truth) - random.choice([0, 0, 500]), index, dtype=float)[:steps]
    panel.iloc[2:-3] = panel.iloc[2:-3].mask(random.random(panel[2:-3].shape) < random.choice([0, 0.3]))
    if count > 1:
        panel.iloc[steps // 2 :, 1], panel[2], panel.iloc[: steps - 2, 3] = np.nan, 7.0, np.nan
    drivers = {"Price": price[: steps + random.choice([0, 1, 6])], "Offer": offer, "Flat": price[0] * 0}
    events = [Event("Once", index[1]), Event("Again", index[2]), Event("Again", index[-1])]
    return panel, int(horizon), {"drivers": drivers, "events": events, "holidays": frequency and "DE"}


@pytest.mark.parametrize("seed", range(len(CALENDARS) * 2))
def test_any_small_table_gives_ordered_bounds_and_parts_that_add_up(seed):
    panel, horizon, told = awkward(seed)
    result = forecast(panel, horizon, "autoregression", **told)
    assert ((result.lower <= result.mean) & (result.mean <= result.upper)).all(axis=None)
    assert (result.total["lower"] <= result.total["upper"]).all()
    assert (result.lower.loc[:, panel.min() >= 0] >= 0).all(axis=None)
    np.testing.assert_allclose(sum(result.parts.values()), result.mean, atol=1e-6)
    other = scenario(result, Change("", "Price", 10))
    assert other.lower <= other.difference <= other.upper
    assert np.isfinite(explain_history(as_panel(panel), **told).expected).all(axis=None)
