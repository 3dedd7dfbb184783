"""The world's calendars: regions, weekends, clocks, closed days and Ramadan."""

import holidays
import numpy as np
import pandas as pd
import pytest

from core import Calculation, answer, forecast, prepare, to_panel


def sales(days, factor, seed=0):
    noise = np.random.default_rng(seed).normal(1, 0.03, len(days))
    return pd.DataFrame({"Sales": 1_000 * noise * factor}, days.rename("Date"))


def halved(place, last):
    country, region = place.split("-")
    days = pd.date_range("2022-01-01", last)
    kept = holidays.country_holidays(country, subdiv=region)
    return sales(days, np.where([day in kept for day in days], 0.5, 1))


@pytest.mark.parametrize(
    ("place", "holiday"), [("GB-ENG", "2025-08-25"), ("CA-ON", "2025-07-01"), ("CH-ZH", "2025-06-09")]
)
def test_a_regions_holidays_are_found(place, holiday):
    result = forecast(halved(place, pd.Timestamp(holiday) - pd.Timedelta(days=5)), 7)
    assert result.holidays.startswith(place[:3])
    assert result.mean.loc[holiday, "Sales"] == pytest.approx(500, rel=0.1)


def test_the_region_is_asked_for_where_the_country_leaves_holidays_to_it():
    table = halved("CA-ON", "2025-06-20").reset_index()
    (ask,) = answer(table, "forecast", holidays="CA").asks
    assert ask.kind == "region"
    told = answer(table, "forecast", holidays="CA", roles=ask.reply("Ontario"))
    assert (told.asks, told.result.holidays) == ((), "CA-ON")
    assert not answer(table, "forecast", holidays="CA", roles=ask.reply(len(ask.options) - 1)).asks
    assert not answer(halved("US-NY", "2025-06-20").reset_index(), "forecast", holidays="US").asks


def test_a_weekend_that_is_worked_is_a_working_day():
    days = pd.date_range("2021-01-01", "2024-09-25")
    china = holidays.country_holidays("CN", years=range(2021, 2025))
    history = sales(days, np.where([china.is_working_day(day) for day in days], 1, 0.3))
    mean = forecast(history, 7, holidays="CN").mean["Sales"]
    assert mean[["2024-09-28", "2024-09-29"]].tolist() == pytest.approx([300, 1_000], rel=0.12)


def test_a_payday_moves_by_the_places_own_weekend():
    """25 April 2025 is a Friday, and 25 May a Sunday, which is worked."""
    days = pd.date_range("2021-01-01", "2025-04-20")
    months = pd.date_range("2021-01-01", "2025-05-01", freq="MS") + pd.Timedelta(days=24)
    paydays = np.busday_offset(months.to_numpy("datetime64[D]"), 0, "backward", weekmask="1111001")
    mean = forecast(sales(days, 1 + days.isin(paydays)), 40, holidays="SA").mean["Sales"]
    assert mean.index[mean > 1_500].strftime("%d %b").tolist() == ["24 Apr", "25 May"]


def test_ramadan_moves_with_the_moon():
    days = pd.date_range("2021-01-01", "2025-02-25")
    firsts = pd.to_datetime(["2021-04-13", "2022-04-02", "2023-03-23", "2024-03-11"])
    fasting = np.any([(days >= first) & (days < first + pd.Timedelta(days=30)) for first in firsts], axis=0)
    mean = forecast(sales(days, np.where(fasting, 0.6, 1)), 14).mean["Sales"]
    assert [mean[:"2025-02-28"].mean(), mean["2025-03-01":].mean()] == pytest.approx([1_000, 600], rel=0.05)


def test_a_holiday_that_never_has_a_row_is_closed():
    days = pd.date_range("2022-01-01", "2024-12-15")
    table = sales(days, 1)[~days.strftime("%m-%d").isin(["12-25", "01-01", "07-04"])].reset_index()
    mean = forecast(to_panel(table), 14).mean["Sales"]
    assert mean[["2024-12-24", "2024-12-25"]].tolist() == pytest.approx([1_000, 0], rel=0.05)


def test_days_that_are_missing_by_chance_are_not():
    days = pd.date_range("2022-01-01", "2024-12-15")
    table = sales(days, 1)[np.random.default_rng(0).random(len(days)) > 0.05].reset_index()
    assert forecast(to_panel(table), 365).mean["Sales"].min() > 900


@pytest.mark.parametrize("last", ["2025-03-29", "2025-04-01", "2025-10-25", "2025-10-28"])
def test_people_keep_local_time(last):
    hours = pd.date_range(end=f"{last} 23:00", periods=900, freq="h", tz="Europe/Berlin")
    mean = forecast(sales(hours, np.where((hours.hour >= 9) & (hours.hour <= 16), 1.5, 1)), 72).mean["Sales"]
    expected = np.where((mean.index.hour >= 9) & (mean.index.hour <= 16), 1_500, 1_000)
    np.testing.assert_allclose(mean, expected, rtol=0.08)


def test_a_year_beside_a_week_number_is_that_weeks():
    table = pd.DataFrame({"Date": pd.to_datetime(["2024-12-30", "2021-01-03", "2024-06-01"])})

    def years(*parts):
        return (
            prepare(table, calculated=[Calculation(each, "Date", each) for each in parts])
            .frame["year"]
            .tolist()
        )

    assert years("year", "week") == [2025, 2020, 2024]
    assert years("year", "month") == [2024, 2021, 2024]
