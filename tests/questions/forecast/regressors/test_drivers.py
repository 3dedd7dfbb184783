import numpy as np
import pandas as pd
import pytest

from core import Change, InputError, Planned, backtest, forecast, to_drivers, to_panel
from core.methods.forecaster import Prediction
from core.notes import Weight
from core.questions.forecast.engine.running import METHODS, Method
from core.questions.forecast.regressors.explaining import explain_history
from core.questions.forecast.scenarios import scenario
from core.tables.time.panels.frames import as_panel

from .tables import days, kept, note, priced, shaken, worst

WEEKS = pd.date_range("2022-01-03", periods=110, freq="W-MON")
TRUTH, PRICES = priced(WEEKS)
SALES = shaken(TRUTH)[:100]
QUICK = "exponential_smoothing"


@pytest.fixture(scope="module")
def result():
    return forecast(SALES, 10, drivers={"Price": PRICES})


def test_each_series_follows_its_own_price(result):
    assert worst(result.mean, TRUTH[100:]) < 0.04


def test_the_parts_add_up_and_the_price_has_its_own(result):
    np.testing.assert_allclose(sum(result.parts.values()), result.mean)
    np.testing.assert_allclose(result.parts["driver", "Price"], TRUTH[100:] - 200, atol=12)


def test_every_method_gets_the_adjustment(monkeypatch):
    def flat(history, task, progress):
        return Prediction(np.tile(np.nanmean(history, axis=0), (task.horizon, 1)))

    monkeypatch.setitem(METHODS, "lstnet", Method({"lstnet": flat}, windows=2, slow=True))
    for method in ("lstnet", "trmf", "autoregression", "naive"):
        assert worst(forecast(SALES, 10, method, drivers={"Price": PRICES}).mean, TRUTH[100:]) < 0.08


def test_a_curve_a_switch_and_a_category():
    index, random = days(400), np.random.default_rng(0)
    heat = pd.Series(random.uniform(0, 35, 400), index)
    offer = pd.Series(random.choice(["Yes", "No"], 400), index)
    display = pd.Series(random.choice(np.array([None, None, "Aisle", "Window"]), 400), index)
    truth = (
        (100 + 0.2 * (heat - 18) ** 2)
        * np.where(offer == "Yes", 1.3, 1)
        * np.where(display == "Window", 1.2, 1)
    )
    drivers = {"Heat": heat, "Offer": offer, "Display": display, "Noise": shaken(heat * 0 + 1, seed=3)}
    result = forecast(shaken(truth)[:-20], 20, QUICK, drivers=drivers)
    assert worst(result.mean.iloc[:, 0], truth[-20:]) < 0.05
    assert kept(result) == {"Heat", "Offer", "Display"}
    assert "“Noise”" in note(result, "effects_left_out")


def test_a_series_that_never_had_a_promotion_borrows_its_effect():
    random = np.random.default_rng(0)
    promoted = pd.DataFrame(random.random((24, 30)) < 0.1, WEEKS[:24])
    promoted[0] = np.arange(24) == 22
    truth = (1 + 0.5 * promoted) * random.uniform(20, 500, 30)
    result = forecast(shaken(truth, 0.05)[:20], 4, QUICK, drivers={"Promotion": promoted})
    assert result.mean[0].iloc[2] / result.mean[0].iloc[0] == pytest.approx(1.5, rel=0.06)


def test_an_unknown_future_is_forecast_and_widens_the_band(result):
    guessed = forecast(SALES, 10, drivers={"Price": PRICES[:100]})
    assert "“Price”" in note(guessed, "driver_forecast")
    assert ((guessed.upper - guessed.lower) > 1.5 * (result.upper - result.lower)).all(axis=None)
    assert guessed.trials.error > 3 * result.trials.error
    assert 0.65 <= ((guessed.lower <= TRUTH[100:]) & (TRUTH[100:] <= guessed.upper)).mean(axis=None) <= 0.97


def test_the_backtest_shows_the_gain_and_owns_up_to_its_foresight():
    test = backtest(SALES, 10, QUICK, windows=2, drivers={"Price": PRICES})
    plain = backtest(SALES, 10, QUICK, windows=2, holidays=None, calendar=False)
    assert test.unadjusted == plain.leaderboard[QUICK] > 3 * test.leaderboard[QUICK]
    assert note(test, "real_future_values").columns == ("Price",)
    assert 0.65 <= test.coverage <= 0.95


def test_nothing_given_changes_nothing():
    plain = forecast(SALES, 4, QUICK).mean
    pd.testing.assert_frame_equal(forecast(SALES, 4, QUICK, drivers={}, holidays=None, events={}).mean, plain)


def test_a_scenario_recovers_the_elasticity_where_and_when_it_applies(result):
    other = scenario(result, Change("Dearer", "Price", 5, start="2024-01-01", series="s1"), "s1")
    later = result.mean.index >= "2024-01-01"
    np.testing.assert_allclose(other.path["difference"][~later], 0, atol=1e-9)
    assert worst(other.mean["s1"][later] / result.mean["s1"][later], 1.05**-2) < 0.015
    assert worst(other.mean["s0"], result.mean["s0"]) < 0.01
    assert note(other, "association").columns == ("Price",)


def test_a_scenario_is_the_forecast_under_those_plans(result):
    cheaper = pd.concat([PRICES[:100], 0.95 * PRICES[100:]])
    again = forecast(SALES, 10, drivers={"Price": cheaper})
    np.testing.assert_allclose(scenario(result, Change("", "Price", -5)).mean, again.mean, rtol=1e-5)


def test_the_band_of_a_difference_holds_the_truth_about_as_often_as_it_says():
    held = []
    for seed in range(40):
        truth, prices = priced(WEEKS, (-1.5,), seed)
        result = forecast(
            shaken(truth, 0.08, 100 + seed)[:100], 10, "autoregression", drivers={"Price": prices}
        )
        other = scenario(result, Change("", "Price", 5))
        held.append(other.lower <= truth[100:].sum(axis=None) * (1.05**-1.5 - 1) <= other.upper)
    assert 26 <= sum(held) <= 38


def test_a_value_beyond_all_experience_is_a_caveat(result):
    assert note(scenario(result, Change("", "Price", 50, "set")), "new_driver_value").weight == Weight.CAVEAT


def test_the_past_is_explained_without_following_an_odd_value():
    odd = SALES.copy()
    odd.iloc[30, 0] *= 3
    explained = explain_history(as_panel(odd), drivers={"Price": PRICES})
    assert worst(explained.expected, TRUTH[:100]) < 0.08
    surprise = ((odd - explained.expected) / explained.spread).abs().stack()
    assert surprise[surprise > 5].index.tolist() == [(WEEKS[30], "s0")]


def test_drivers_come_from_the_rows_of_the_table_and_from_what_was_typed():
    table = (
        pd.DataFrame({"Sales": SALES.stack(), "Price": PRICES.stack()})
        .rename_axis(["Week", "Shop"])
        .reset_index()
    )
    panel = to_panel(table, "Week", "Shop", "Sales")
    typed = [Planned("Price", "2023-12-04", 9.0, "s1"), Planned("Price", "2022-01-03", 9.0)]
    expected = PRICES.copy()
    expected.loc["2023-12-04", "s1"] = 9.0
    found = to_drivers(table, "Price", panel, "Week", "Shop", planned=typed)["Price"]
    pd.testing.assert_frame_equal(found, expected, check_names=False, check_freq=False)


def test_days_are_averaged_into_the_months_that_hold_them():
    table = pd.DataFrame({"Day": days(365, "2023-01-01"), "Sales": 1.0, "Heat": np.arange(365.0)})
    found = to_drivers(table, "Heat", to_panel(table, "Day", value="Sales", period="month"), "Day")["Heat"]
    np.testing.assert_allclose(found, table.groupby(table["Day"].dt.month)["Heat"].mean())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holidays": "Atlantis"}, "“Atlantis”"),
        ({"holidays": "US-ZZ"}, "no region “ZZ”"),
        ({"drivers": {"Price": PRICES.shift(3, freq="D")}}, "“Price” has other dates"),
        ({"drivers": {"Price": PRICES.shift(500, freq="7D")}}, "“Price” has other dates"),
        ({"drivers": {"Price": PRICES.resample("D").ffill()}}, "“Price” has other dates"),
        ({"drivers": {"Price": PRICES.reset_index(drop=True)}}, "“Price” must have dates"),
        ({"drivers": {"Price": PRICES[:20]}}, "“Price” has values for only 20%"),
        ({"drivers": {"Price": PRICES.drop(columns="s2")}}, "“Price” has no column for “s2”"),
        ({"drivers": {"Price": [1, 2]}}, "“Price” must be a Series"),
        ({"drivers": {"Memo": pd.Series(WEEKS.astype(str), WEEKS) + " note"}}, "“Memo” holds free text"),
        ({"drivers": ["Price"]}, "Drivers are a dict"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        forecast(SALES, 10, **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (Change("A", "Ads", 5), "“A” changes “Ads”, which is no driver"),
        (Change("A", "Price", 5, start="2030-01-01"), "“A” lies outside the forecast"),
        (Change("A", "Price", "high", "set"), "“high”, but “Price” is a number"),
        (Change("A", "Price", 5, series="s9"), "“s9”, but there is no such series"),
    ],
)
def test_a_bad_scenario_is_named(result, change, message):
    with pytest.raises(InputError, match=message):
        scenario(result, change)


@pytest.mark.parametrize(
    ("stretch", "factor"), [(slice(200, 214), 0.0), (slice(207, None), 0.5)], ids=["closure", "new level"]
)
def test_a_jump_that_nobody_declared_is_not_put_down_to_the_price(stretch, factor):
    misses = []
    for seed in range(6):
        price = pd.Series(np.random.default_rng(seed).uniform(3.5, 4.5, 21).repeat(20), days(420))
        price.iloc[200:220] = 4.6
        sales = shaken(2000 / price, 0.03, seed)
        sales.iloc[stretch] *= factor
        result = forecast(sales[:400], 20, QUICK, drivers={"Price": price})
        dearer = scenario(result, Change("", "Price", 4.5, "set"))
        misses.append(worst(dearer.mean / result.mean, price.iloc[-1] / 4.5))
    assert max(misses) < 0.025
    assert np.mean(misses) < 0.015
