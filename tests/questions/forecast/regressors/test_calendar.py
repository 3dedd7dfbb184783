import numpy as np
import pandas as pd
import pytest
from dateutil.easter import easter

from core import backtest, forecast
from core.questions.forecast.regressors.adjustment import adjust
from core.questions.forecast.regressors.plan import read_plan
from core.tables.time.panels.frames import as_panel

from .tables import days, is_holiday, kept, note, office, shaken, worst


def adjusted(frame, horizon=14, **options):
    panel = as_panel(frame)
    return adjust(panel.values, read_plan(panel, horizon, **options), horizon, panel.calendar.seasons)


def test_a_peak_follows_its_date_into_week_53():
    weeks = pd.date_range("2012-01-02", "2019-03-04", freq="W-MON")
    holds_eve = [
        any((day.month, day.day) == (12, 24) for day in pd.date_range(at, periods=7)) for at in weeks
    ]
    truth = pd.Series(np.where(holds_eve, 900.0, 500.0), weeks)
    assert worst(forecast(shaken(truth)[:-20], 20).mean.iloc[:, 0], truth[-20:]) < 0.05


def test_a_day_of_the_month_is_not_put_down_to_a_country():
    index = days(830, "2021-01-01")
    truth = pd.Series(100.0 + 15 * (index.day_of_week < 5) + 150 * (index.day == 25), index)
    result = forecast(shaken(truth)[:-70], 70)
    assert worst(result.mean.iloc[:, 0], truth[-70:]) < 0.05
    assert (kept(result), result.holidays) == ({"Day of the month"}, None)


def test_a_moving_feast_needs_no_country():
    index = pd.date_range("2017-01-01", "2021-04-29")
    good_fridays = pd.to_datetime([easter(year) for year in range(2017, 2022)]) - pd.Timedelta(days=2)
    truth = pd.Series(np.where(index.isin(good_fridays), 1000.0, 400 + 60 * (index.day_of_week < 5)), index)
    result = forecast(shaken(truth)[:-60], 60)
    assert worst(result.mean.iloc[:, 0], truth[-60:]) < 0.06
    assert (kept(result), result.holidays) == ({"Easter"}, None)


@pytest.mark.parametrize("place", ["US", "JP", "FR", "AU-VIC"])
def test_the_country_is_found(place):
    assert adjusted(shaken(office(days(730), *place.split("-")), 0.04)).place == place


def test_none_means_no_holidays():
    truth = office(pd.date_range("2021-03-01", "2023-07-10"))
    told, untold = (forecast(shaken(truth)[:-14], 14, holidays=each) for each in ("us", None))
    assert worst(told.mean, truth[-14:]) < 0.05
    assert untold.mean.loc["2023-07-04", "office"] > 90
    assert "public holidays (United States)" in note(told, "effects")


def test_a_bridge_day_is_learnt_from_other_holidays():
    index = pd.date_range("2018-01-01", "2023-10-08")
    truth = office(index, "DE")
    holiday = is_holiday(index, "DE")
    truth[
        (np.roll(holiday, 1) & (index.day_of_week == 4)) | (np.roll(holiday, -1) & (index.day_of_week == 0))
    ] *= 0.8
    result = forecast(shaken(truth)[:-14], 14, holidays="DE")
    assert result.mean.loc["2023-10-02", "office"] == pytest.approx(80, rel=0.06)


def test_a_holiday_takes_the_hours_of_a_sunday():
    hours = pd.date_range("2022-06-01", "2023-07-04 23:00", freq="h")
    resting = (hours.day_of_week >= 5) | is_holiday(hours.normalize(), "US")
    truth = pd.Series(
        100 + 200 * np.where(resting, hours.hour == 14, np.isin(hours.hour, (8, 17))), hours, float
    )
    result = forecast(shaken(truth)[:-24], 24, "exponential_smoothing", holidays="US")
    assert worst(result.mean.iloc[:, 0], truth[-24:]) < 0.1


@pytest.mark.parametrize(("period", "horizon"), [("W", 26), ("MS", 12)])
def test_longer_periods_count_their_working_days(period, horizon):
    daily = office(pd.date_range("2016-01-01", "2023-12-31"), "DE")
    truth = (daily - 55).resample(period).sum()[1:]
    told, untold = (
        forecast(shaken(truth, 0.01)[:-horizon], horizon, **options).mean
        for options in ({"holidays": "DE"}, {"holidays": None, "calendar": False})
    )
    assert worst(told, truth[-horizon:]) < min(0.04, worst(untold, truth[-horizon:]) / 2)


@pytest.mark.parametrize(("frequency", "steps"), [("D", 500), ("W-MON", 150), ("MS", 60), ("YS", 40)])
def test_noise_seldom_earns_an_effect(frequency, steps):
    index = pd.date_range("1980-01-01", periods=steps, freq=frequency)
    fooled = 0
    for seed in range(8):
        random = np.random.default_rng(seed)
        values = 100 + random.standard_t(4, steps) * 3 + random.normal(size=steps).cumsum()
        noise = {"noise": pd.Series(random.normal(size=steps), index)}
        fooled += adjusted(pd.Series(values, index), drivers=noise).effects is not None
    assert fooled <= 1


def test_nothing_after_a_cut_off_reaches_its_forecast_or_its_country():
    index = days(700)
    first, second = shaken(office(index)), shaken(office(index))
    second[-100:] = shaken(office(index, "JP"), seed=5)[-100:] * 3
    one, other = (backtest(each, 100, "naive", windows=1) for each in (first, second))
    pd.testing.assert_frame_equal(one.forecasts["auto"], other.forecasts["auto"])
    pd.testing.assert_frame_equal(one.forecasts["auto"], forecast(first[:-100], 100).mean, check_freq=False)
    assert "Public holidays" in kept(other)


def test_a_baseline_stays_plain_unless_it_is_told():
    truth = office(pd.date_range("2021-03-01", "2023-07-09"))
    plain, told = (
        forecast(truth[:-7], 7, "seasonal_naive", seasons=(7,), holidays=each).mean for each in ("auto", "US")
    )
    np.testing.assert_array_equal(plain, truth[-14:-7])
    assert worst(told, truth[-7:]) < 0.02


def test_a_payday_that_adds_a_fixed_amount_is_not_scaled_down_at_weekends():
    index = days(830, "2021-01-01")
    truth = pd.DataFrame({"paid": 100 + 40 * (index.day_of_week < 5) + 150.0 * (index.day == 25)}, index)
    assert worst(forecast(shaken(truth, 0.01)[:760], 70, holidays=None).mean, truth[760:]) < 0.03
