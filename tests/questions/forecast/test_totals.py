"""Forecasts that add up, keep their bounds, and do not depend on how far one looks."""

import numpy as np
import pandas as pd
import pytest
import scipy

from core import Ratio, Roles, answer, forecast, to_panel

DAYS = pd.date_range("2023-01-02", periods=700, name="Date")


@pytest.mark.parametrize("seed", range(3))
def test_recurring_spikes_are_in_the_mean(seed):
    random = np.random.default_rng(seed)
    sales = random.normal(100, 5, len(DAYS)) + 500 * (random.random(len(DAYS)) < 0.05)
    result = forecast(pd.DataFrame({"Sales": sales}, DAYS), 28, holidays=None)
    assert result.mean["Sales"].mean() == pytest.approx(sales.mean(), rel=0.06)
    whole = result.overall("Sales")
    assert whole["lower"] < 28 * 125 < whole["upper"]


def test_one_spike_is_not():
    sales = np.random.default_rng(0).normal(100, 5, len(DAYS))
    sales[600] = 900
    result = forecast(pd.DataFrame({"Sales": sales}, DAYS), 14, holidays=None)
    assert result.mean["Sales"].mean() == pytest.approx(100, abs=1)


@pytest.mark.parametrize(("frequency", "steps", "season"), [("QS", 16, 4), ("MS", 70, 12), ("D", 400, 7)])
def test_the_first_periods_do_not_depend_on_the_horizon(frequency, steps, season):
    random = np.random.default_rng(steps)
    cycle = np.resize(random.normal(0, 0.2, season), steps)[:, None]
    values = 100 * np.exp(cycle + random.normal(0, 0.03, (steps, 3)).cumsum(axis=0))
    panel = pd.DataFrame(values, pd.date_range("2015-01-01", periods=steps, freq=frequency))
    near, *further = (forecast(panel, horizon) for horizon in (2, season, 3 * season))
    for far in further:
        for part in ("mean", "lower", "upper", "total"):
            np.testing.assert_allclose(getattr(far, part)[:2], getattr(near, part), rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "scale", "whole"),
    [("Full (%)", 1, 100), ("Market share", 0.01, 1), ("Full", 0.01, 1), ("Earnings per share", 0.01, None)],
)
def test_a_rising_share_stays_within_its_whole(name, scale, whole):
    months = pd.date_range("2021-01-01", periods=48, freq="MS")
    shares = np.linspace(60, 98, 48) + np.random.default_rng(0).normal(0, 0.5, 48)
    table = pd.DataFrame({"Month": months, name: scale * shares})
    if name == "Full":
        rooms = 1_000 + np.arange(48)
        table = table.assign(Rooms=rooms, Sold=(rooms * shares / 100).round())
        table[name] = table["Sold"] / table["Rooms"]
    result = forecast(to_panel(table, time="Month", value=name), 12)
    assert result.mean.iloc[-1, 0] > (98 if whole else 105) * scale
    assert max(result.upper.max().max(), result.overall(name)["upper"]) <= (whole or np.inf)


def test_a_ratio_of_several_series_weighs_them_as_they_will_be():
    weeks = pd.date_range("2023-01-02", periods=80, freq="7D")
    random = np.random.default_rng(0)
    views = np.r_[np.full(80, 10_000), np.linspace(1_000, 30_000, 80).round()]
    clicks = random.binomial(views.astype(int), np.repeat([0.1, 0.02], 80))
    table = pd.DataFrame(
        {"Week": np.tile(weeks, 2), "Site": np.repeat(["A", "B"], 80), "Clicks": clicks, "Views": views}
    ).assign(Rate=clicks / views)
    roles = Roles("Rate", "Week", ["Site"], measures={"Rate": Ratio("Clicks", "Views")})
    total = answer(table, "forecast", roles=roles, horizon=8).result.total["mean"]
    coming = 30_000 + 29_000 / 79 * np.arange(1, 9)
    np.testing.assert_allclose(total, (1_000 + 0.02 * coming) / (10_000 + coming), rtol=0.03)


@pytest.mark.parametrize("persistence", [0.0, 1.0])
def test_the_band_of_the_horizons_total_follows_how_errors_go_together(persistence):
    """Noise cancels over a horizon, and the steps of a walk pile up."""
    shocks = np.random.default_rng(1).normal(0, 1, (414, 40))
    values = 1_000 + scipy.signal.lfilter([1], [1, -persistence], shocks, axis=0)
    names = [f"Sales {number}" for number in range(40)]
    result = forecast(pd.DataFrame(values[:400], DAYS[:400], names), 14, holidays=None, calendar=False)
    wholes = pd.DataFrame([result.overall(name) for name in names])
    exact = 2 * scipy.stats.norm.ppf(0.9) * np.sqrt((np.arange(1, 15) ** (2 * persistence)).sum())
    assert 0.75 < (wholes["upper"] - wholes["lower"]).median() / exact < 1.5
    np.testing.assert_allclose(wholes["mean"], result.mean.sum())


def test_the_report_shows_each_subtotal_with_its_band():
    weeks = pd.date_range("2023-01-02", periods=60, freq="7D")
    table = pd.MultiIndex.from_product([weeks, ["East", "West"], ["Tea", "Coffee"]]).to_frame(index=False)
    table.columns = ["Week", "Region", "Product"]
    table["Sales"] = np.random.default_rng(0).normal(100, 5, len(table))
    found = answer(table, "forecast", roles=Roles("Sales", "Week", ["Region", "Product"]), horizon=10)
    brief = found.elaborate().tables["Whole horizon"]
    east = brief[brief.iloc[:, 0].str.contains("East") & ~brief.iloc[:, 0].str.contains("Tea|Coffee")]
    mean, lower, upper = east.iloc[0, 1:4]
    assert lower < mean < upper
    assert mean == pytest.approx(2_000, rel=0.02)
    assert "the 10 weeks to come to between" in found.advice
