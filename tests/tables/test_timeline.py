import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.tables.schema import as_table
from core.tables.time.panels.building import build_panel
from core.tables.time.panels.frames import as_panel
from core.tables.time.settings import PanelSettings
from core.tables.time.timeline import when


def hours(keep, freq="h", zone=None):
    index = pd.date_range("2024-03-04", "2024-05-20", freq=freq, tz=zone)
    return index[keep(index)]


def dates(freq, periods=120, start="2015-01-01", zone=None):
    return pd.date_range(start, periods=periods, freq=freq, tz=zone)


def retail(weeks):
    return pd.Timestamp("2020-02-01") + pd.to_timedelta(7 * np.cumsum(weeks), unit="D").as_unit("us")


CALENDARS = {
    "hourly": (dates("h", 900), "hour", (24, 168)),
    "quarter-hourly": (dates("15min", 900), "15-minute period", (96, 672)),
    "autumn clock change": (dates("h", 400, "2024-10-11", "Europe/Berlin"), "hour", (24, 168)),
    "spring clock change": (dates("h", 400, "2024-03-15", "Europe/Berlin"), "hour", (24, 168)),
    "half-hour zone": (dates("h", 400, "2024-03-15", "Asia/Kolkata"), "hour", (24, 168)),
    "zoned days": (dates("D", 95, "2024-01-01", "Europe/Berlin"), "day", (7, 364)),
    "daily": (dates("D"), "day", (7, 364)),
    "weekdays": (dates("B"), "working day", (5,)),
    "closed on Sundays": (hours(lambda i: i.day_of_week < 6, "D"), "working day", (6,)),
    "opening hours": (hours(lambda i: (i.hour >= 8) & (i.hour < 17), "30min"), "half-hour", (18, 126)),
    "zoned office hours": (
        hours(lambda i: (i.hour >= 9) & (i.hour < 17) & (i.day_of_week < 5), zone="Europe/London"),
        "hour",
        (8, 40),
    ),
    "short Saturdays": (
        hours(
            lambda i: (i.hour >= 9) & (i.hour < np.where(i.day_of_week == 5, 13, 17)) & (i.day_of_week < 6)
        ),
        "hour",
        (44,),
    ),
    "three readings a day": (hours(lambda i: i.hour.isin([7, 12, 18])), "reading", (3, 21)),
    "weekly": (dates("W-SAT"), "week", (52,)),
    "four-weekly": (dates("28D"), "4-week period", (13,)),
    "retail months": (retail([4, 4, 5] * 20), "retail month", (3, 12)),
    "retail months, with a week 53": (
        retail([4, 5, 4] * 7 + [4, 5, 5] + [4, 5, 4] * 12),
        "retail month",
        (3, 12),
    ),
    "month starts": (dates("MS"), "month", (12,)),
    "month ends": (dates("ME"), "month", (12,)),
    "mid-month": (dates("MS") + pd.Timedelta(days=14), "month", (12,)),
    "last weekdays": (dates("BME"), "month", (12,)),
    "half-months": (dates("SMS"), "half-month", (24,)),
    "quarter ends": (dates("QE"), "quarter", (4,)),
    "fiscal quarters": (dates("QS-FEB"), "quarter", (4,)),
    "years": (dates("YS", start="1650-01-01"), "year", ()),
    "steps": (pd.Index(np.arange(5, 605, 5)), "step", ()),
}


def counting(index):
    return pd.DataFrame({"y": np.arange(len(index), dtype=float)}, index)


@pytest.mark.parametrize("name", CALENDARS)
@pytest.mark.parametrize("seed", range(3))
def test_a_shuffled_calendar_with_gaps_is_restored_and_continued(name, seed):
    index, unit, seasons = CALENDARS[name]
    whole, rng = counting(index[:-20]), np.random.default_rng(seed)
    absent = rng.random(len(whole)) < 0.08 * seed / 2
    absent[[0, -1]] = False
    panel = as_panel(whole[~absent].sample(frac=1, random_state=seed))
    assert list(panel.frame.index) == list(whole.index)
    np.testing.assert_array_equal(panel.frame["y"], whole["y"].mask(absent))
    assert list(panel.future(20)) == list(index[-20:])
    assert (panel.unit, panel.calendar.seasons) == (unit, seasons)
    again = as_panel(pickle.loads(pickle.dumps(panel)).frame)
    assert list(again.future(20)) == list(index[-20:])


@given(st.integers(0, 10_000), st.floats(0.05, 0.5))
def test_random_gaps_are_not_taken_for_closing_times(seed, share):
    index = dates("h", 24 * 28)
    kept = index[np.random.default_rng(seed).random(len(index)) > share]
    assert list(as_panel(counting(kept)).frame.index) == list(pd.date_range(kept[0], kept[-1], freq="h"))


def test_periods_become_dates_and_repeats_are_averaged():
    index = pd.PeriodIndex(["2024-01", "2024-01", "2024-02", "2024-04"], freq="M")
    panel = as_panel(pd.DataFrame({0: [1, 3, 5, 7]}, index))
    np.testing.assert_array_equal(panel.frame[0], [2, 5, np.nan, 7])
    assert panel.future(1)[0] == pd.Timestamp("2024-05-01")
    assert list(panel.rows(index)) == [0, 0, 1, 3]
    assert "mean" in panel.notes[0] and "1 Mar 2024" in panel.notes[1]


@pytest.mark.parametrize(("freq", "jitter"), [("h", 90), ("10min", 20), ("W-MON", 3600)])
def test_readings_a_little_early_or_late_keep_their_rhythm(freq, jitter):
    index = dates(freq, 200)
    noise = pd.to_timedelta(
        np.random.default_rng(0).integers(-jitter * (freq != "W-MON"), jitter, 200), unit="s"
    )
    panel = as_panel(counting(index + noise))
    assert list(panel.frame.index) == list(index)
    assert list(panel.frame["y"]) == list(range(200))


def test_irregular_events_are_gathered_and_nothing_is_lost():
    seconds = np.random.default_rng(0).integers(0, 90 * 86_400, 700)
    events = pd.Series(1.0, pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, unit="s"))
    panel = build_panel(as_table(events.to_frame("y")), PanelSettings(absent="zero"))
    assert panel.frame["y"].to_dict() == events.resample("D").sum().to_dict()
    assert "irregular" in " ".join(panel.notes)


def test_totals_leave_out_a_period_that_is_only_partly_covered():
    days = counting(pd.date_range("2024-01-20", "2024-05-10"))
    panel = build_panel(as_table(days), PanelSettings(value=("y",), period="month"))
    assert panel.frame["y"].to_dict() == days["y"].resample("MS").sum().iloc[1:-1].to_dict()
    assert sum("only part" in note for note in panel.notes) == 2
    means = build_panel(as_table(days), PanelSettings(value=("y",), combine="mean", period="month"))
    assert means.frame["y"].to_dict() == days["y"].resample("MS").mean().iloc[1:-1].to_dict()


def test_totals_with_missing_days_say_so():
    days = counting(pd.date_range("2024-01-01", "2024-03-31")).drop(pd.Timestamp("2024-02-10"))
    assert "too low" in " ".join(
        build_panel(as_table(days), PanelSettings(value=("y",), period="month")).notes
    )


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (counting(pd.Index(["a", "b"])), "neither dates nor step"),
        (counting(dates("D", 0)), "no row"),
        (pd.DataFrame({"shop": ["a", "b"]}), "shop"),
        (counting(dates("min", 50).append(dates("min", 50, "2204-01-01"))), "2204"),
    ],
)
def test_unusable_panels_are_refused(frame, words):
    with pytest.raises(InputError, match=words):
        as_panel(frame)


@pytest.mark.parametrize(
    ("freq", "days"), [("W-FRI", [0, 0, 0, -1]), ("MS", [-2, 0, 1, 3]), ("ME", [-3, 0, 0, 2])]
)
def test_dates_that_slip_by_a_day_or_two_keep_their_calendar(freq, days):
    index = dates(freq, 60)
    slips = pd.to_timedelta(np.random.default_rng(0).choice(days, 60), unit="D")
    assert as_panel(counting(index + slips)).frame["y"].to_dict() == counting(index)["y"].to_dict()


def test_times_under_a_minute_apart_are_told_apart():
    assert [when(stamp) for stamp in dates("20s", 2, "2024-01-01 09:00")] == [
        "1 Jan 2024 09:00",
        "1 Jan 2024 09:00:20",
    ]
    assert when(pd.Timestamp("2024-01-01 09:00:10.25")) == "1 Jan 2024 09:00:10.25"
