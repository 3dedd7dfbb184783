import numpy as np
import pandas as pd
import pytest

from core import Event, InputError, odd_periods, to_panel


def panel(series=6, days=1100):
    random = np.random.default_rng(0)
    dates = pd.date_range("2021-01-01", periods=days)
    usual = (1 + 0.4 * (dates.day_of_week == 5)) * np.where((dates.month == 12) & (dates.day == 25), 0.2, 1)
    values = usual[:, None] * np.geomspace(100, 5000, series) * random.normal(1, 0.03, (days, series))
    return pd.DataFrame(values, dates).add_prefix("Shop ")


def test_christmas_is_not_odd_even_without_holidays():
    assert odd_periods(panel(), holidays=None).count == 0


def test_many_series_raise_no_more_alarms():
    assert odd_periods(panel(150, 200), holidays=None).count <= 1


def test_odd_stretches_are_merged_ranked_in_real_units_and_become_events():
    values = panel()
    values.loc["2022-03-08":"2022-03-10", "Shop 0"] *= 3
    values.loc["2023-06-14"] *= 0.6
    found = odd_periods(values, holidays=None)
    assert found.table["when"].tolist() == ["14 Jun 2023", "the 3 days from 8 Mar 2022"]
    assert [len(series) for series in found.table["series"]] == [6, 1]
    assert found.table["actual"][0] == pytest.approx(values.loc["2023-06-14"].sum())
    assert found.table["difference"][1] == pytest.approx(600, rel=0.05)
    left = odd_periods(values, holidays=None, events=[found.event(0)])
    assert left.table["when"].tolist() == ["the 3 days from 8 Mar 2022"]


def test_a_spike_in_a_short_series_does_not_hide_itself():
    values = panel(1, 40)
    values.iloc[22] *= 1.6
    assert odd_periods(values).table["start"].tolist() == [values.index[22]]


def test_too_short_a_history_is_refused():
    with pytest.raises(InputError, match="at least 12"):
        odd_periods(panel(days=8))


def test_an_event_may_name_a_key_that_several_series_share():
    rows = panel(4, 120).rename_axis("Day").reset_index().melt("Day", var_name="Shop", value_name="Sales")
    rows["Region"] = np.where(rows["Shop"] < "Shop 2", "North", "South")
    rows.loc[(rows["Region"] == "North") & (rows["Day"] == "2021-03-03"), "Sales"] *= 3
    shops = to_panel(rows, "Day", ["Region", "Shop"], "Sales")
    fair = Event("Fair", "2021-03-03", series=("North",))
    assert [odd_periods(shops, holidays=None, events=each).count for each in ([], [fair])] == [1, 0]
