"""The state of each cell, and how it reaches a forecast through a plain DataFrame."""

import io

import numpy as np
import pandas as pd
import pytest

from core import InputError, forecast, prepare, to_panel
from core.notes import Weight
from core.tables.schema import as_table
from core.tables.time.panels.building import build_panel
from core.tables.time.panels.frames import as_panel
from core.tables.time.panels.panel import Cell
from core.tables.time.panels.rows import Rows
from core.tables.time.panels.totals import has_total
from core.tables.time.settings import PanelSettings

DAYS = pd.date_range("2024-01-01", "2024-08-31")


def sales(**days_by_shop):
    """A row for each shop on each of its days, with 10 sold."""
    shops = [pd.DataFrame({"date": days, "shop": shop, "sales": 10.0}) for shop, days in days_by_shop.items()]
    return pd.concat(shops, ignore_index=True)


def built(frame, **options):
    return build_panel(as_table(frame), PanelSettings(**options))


def some_days(share, seed=0):
    return DAYS[np.random.default_rng(seed).random(len(DAYS)) < share]


def kinds(panel):
    return {note.kind: note for note in panel.notes}


def test_a_late_start_a_gap_a_delay_and_a_closure_are_told_apart():
    panel = built(sales(gap=DAYS.delete(slice(50, 58)), new=DAYS[100:], late=DAYS[:-10], shut=DAYS[:-30]))
    expected = np.full((len(DAYS), 4), Cell.OBSERVED)
    expected[50:58, 0] = expected[-10:, 2] = Cell.MISSING
    expected[:100, 1] = Cell.UNOPENED
    expected[-30:, 3] = Cell.CLOSED
    np.testing.assert_array_equal(panel.states, expected)
    assert panel.running.tolist() == [True, True, True, False]


def test_a_series_that_pauses_every_year_has_not_closed():
    months = pd.date_range("2020-01-01", "2024-03-01", freq="MS")
    assert built(sales(bread=months, ice=months[months.month.isin(range(4, 10))])).running.all()


def test_in_a_list_of_transactions_a_day_without_a_row_is_a_zero_but_an_outage_is_not():
    frame = sales(bread=DAYS, cake=some_days(0.2))
    frame = frame[~frame["date"].isin(DAYS[100:110])]
    panel = built(frame)
    cake = panel.frame["cake"][frame["date"][frame["shop"] == "cake"].min() :]
    assert list(cake.index[cake.isna()]) == list(DAYS[100:110])
    assert set(cake.dropna()) == {0, 10}
    assert kinds(panel)["zeros"].weight == Weight.CONTEXT
    assert not (built(frame, absent="missing").frame == 0).any(axis=None)
    assert built(frame, absent="zero").frame.notna().all(axis=None)


@pytest.mark.parametrize(
    "frame",
    [
        sales(a=some_days(0.8), b=some_days(0.8, 1)),
        sales(a=DAYS, b=some_days(0.2)).rename(columns={"sales": "temperature"}),
        sales(a=DAYS, b=some_days(0.2)).assign(sales=lambda frame: frame.index % 5),
    ],
    ids=["rows lost alike", "a level", "zeros are written"],
)
def test_elsewhere_it_is_a_gap(frame):
    assert not (built(frame).states == Cell.ZERO).any()


def test_part_months_are_judged_per_series():
    panel = built(
        sales(full=DAYS, late=DAYS[:-10], holed=DAYS.delete(slice(62, 88)), new=DAYS[80:], shut=DAYS[:140]),
        period="month",
    )
    frame = panel.frame
    assert frame["late"].iloc[-1] == pytest.approx(310)
    assert (panel.recorded[-1, 1], panel.states[-1, 1]) == (210, Cell.PARTIAL)
    assert frame.iloc[2].isna().tolist() == [False, False, True, True, False]
    assert panel.states[2, 2:4].tolist() == [Cell.PARTIAL, Cell.UNOPENED]
    assert panel.states[4:, 4].tolist() == [Cell.CLOSED] * 4
    assert np.nansum(panel.recorded, axis=0).tolist() == [2440, 2340, 2180, 1640, 1400]


def test_days_on_which_a_shop_never_opens_are_not_made_up_for():
    panel = built(sales(a=DAYS, b=DAYS[DAYS.day_of_week < 6]), period="month", absent="missing")
    assert panel.frame["b"].iloc[0] == 270


def test_the_last_part_quarter_of_a_till_roll_is_left_out():
    seconds = np.random.default_rng(0).integers(0, 230 * 86_400, 2000)
    till = pd.DataFrame({"time": DAYS[0] + pd.to_timedelta(seconds, unit="s"), "sales": 2.0})
    expected = till.resample("QS", on="time")["sales"].sum().iloc[:2]
    assert built(till, period="quarter").frame["sales"].to_dict() == expected.to_dict()


@pytest.mark.parametrize(("row", "typed"), [(240, "2025-08-28"), (3, "2014-01-04"), (300, "2204-02-26")])
def test_a_mistyped_year_is_named_and_set_aside(row, typed):
    frame = sales(a=DAYS, b=DAYS)
    frame.loc[row, "date"] = pd.Timestamp(typed)
    panel = built(frame)
    assert list(panel.frame.index) == list(DAYS)
    assert typed[:4] in kinds(panel)["stray_dates"]


def test_the_first_day_after_a_break_is_no_stray():
    days = DAYS.delete(slice(-12, -1))
    assert built(sales(a=days, b=days)).frame.index[-1] == DAYS[-1]


def wide(**columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: size * rng.integers(50, 99, 24) for name, size in columns.items()})
    return frame.assign(month=pd.date_range("2022-01-01", periods=24, freq="MS"))


def test_a_total_column_and_months_still_to_come_are_left_out():
    frame = wide(north=1.0, south=2.0).assign(all=lambda frame: frame["north"] + frame["south"])
    frame.loc[21:, ["north", "south", "all"]] = np.nan
    panel = built(frame)
    assert list(panel.frame) == ["north", "south"]
    assert panel.future(1)[0] == pd.Timestamp("2023-10-01")
    assert built(frame.rename(columns={"all": "revenue"})).members().tolist() == [True, True, False]
    assert built(frame, value=("north", "south", "all")).members().tolist() == [True, True, False]


def test_only_like_columns_have_a_total_and_each_combines_in_its_own_way():
    assert has_total(built(wide(north=1, south=2)))
    assert not has_total(built(wide(sales=2, staff=1)))
    frame = wide(sales=1, price=1)
    panel = built(frame, period="year")
    assert not has_total(panel)
    assert panel.frame.iloc[0].tolist() == pytest.approx(
        [frame["sales"][:12].sum(), frame["price"][:12].mean()]
    )
    assert built(frame, period="year", combine="sum").frame["price"].iloc[0] == frame["price"][:12].sum()


@pytest.mark.parametrize("options", [{}, {"undo_logs": True}])
def test_logs_are_undone_before_rows_are_added(options):
    logged = prepare(sales(a=DAYS), logs=["sales"]).frame
    assert to_panel(logged, period="month", **options)["sales"].iloc[0] == pytest.approx(310)


def test_keys_that_read_alike_stay_apart():
    frame = sales(**{"a | b": DAYS, "a": DAYS}).assign(item=["c"] * len(DAYS) + ["b | c"] * len(DAYS))
    assert as_panel(to_panel(frame, "date", ["shop", "item"])).keys == (("a | b", "c"), ("a", "b | c"))


UNTIDY = sales(bread=DAYS, cake=some_days(0.2), late=DAYS[:-10], new=DAYS[80:], shut=DAYS[:140])


@pytest.mark.parametrize("options", [{}, {"period": "month"}, {"period": "week", "absent": "zero"}])
def test_the_plain_frame_carries_the_whole_panel_also_through_a_file(options):
    panel = built(UNTIDY, **options)
    carried = as_panel(pd.read_parquet(io.BytesIO(to_panel(UNTIDY, **options).to_parquet())))
    for name in ("values", "recorded", "states", "ended"):
        np.testing.assert_array_equal(getattr(carried, name), getattr(panel, name))
    assert (carried.keys, carried.measures, carried.quantity) == (panel.keys, panel.measures, panel.quantity)
    assert [(note, note.weight) for note in carried.notes] == [(note, note.weight) for note in panel.notes]


def test_what_is_carried_follows_slices_and_cells_that_are_filled_or_emptied():
    frame = to_panel(UNTIDY)
    assert frame["cake"].isna().sum() == len(DAYS) - len(some_days(0.2))
    edited = frame[["shut", "cake"]].iloc[30:].copy()
    sold, unsold = edited["cake"].first_valid_index(), edited.index[edited["cake"].isna()][5]
    edited.loc[[sold, unsold], "cake"] = [np.nan, 7]
    panel = as_panel(edited.assign(own=1.0))
    assert panel.frame["cake"].fillna(-1).to_dict() == {**edited["cake"].fillna(0), sold: -1}
    assert panel.ended.tolist() == [True, False, False]
    assert as_panel(frame.iloc[:100]).running.all()
    assert as_panel(frame["cake"]).quantity.name == "sales"


@pytest.mark.parametrize("absent", [None, "zero"])
def test_a_ratio_of_two_panels_inherits_no_zeros(absent):
    rows = sales(a=DAYS, b=some_days(0.3), c=some_days(0.2, 1))
    rows["units"] = np.random.default_rng(0).integers(1, 4, len(rows))
    rows["sales"] = rows["units"] * rows["shop"].map({"a": 10, "b": 20, "c": 30})
    revenue, units = (to_panel(rows, "date", "shop", value, absent=absent) for value in ("sales", "units"))
    assert (as_panel(revenue).states == Cell.ZERO).any()
    price = revenue / units
    price.attrs = revenue.attrs  # Whichever of the two pandas keeps.
    for each in (price, revenue / units):
        result = forecast(each, 7, holidays=None)
        np.testing.assert_allclose(result.mean, np.tile([10, 20, 30], (7, 1)))
        assert result.quantity is None


@pytest.mark.parametrize("change", [pd.DataFrame.cumsum, np.exp, lambda frame: frame / 10])
def test_changed_values_are_judged_afresh_and_a_note_says_so(change):
    frame = to_panel(UNTIDY)
    frame[["cake"]] = change(frame[["cake"]])
    panel = as_panel(frame)
    assert panel.frame["cake"].isna().equals(frame["cake"].isna())
    assert [measure.name for measure in panel.measures[:2]] == ["bread", "cake"]
    assert panel.quantity is None
    assert kinds(panel)["changed_series"].columns == ("cake",)


@pytest.mark.parametrize(
    ("each", "reason"), [(1, "“order” would make 60,000 series"), (2, "about 2 rows each")]
)
def test_keys_that_hardly_recur_are_refused_before_any_cell_is_made(each, reason, monkeypatch):
    monkeypatch.delattr(Rows, "on")
    rows = np.arange(60_000)
    days = pd.date_range("2022-01-01", periods=300)[rows % 300]
    orders = pd.DataFrame({"day": days, "order": rows // each, "sales": 1.0})
    with pytest.raises(InputError, match=reason):
        build_panel(as_table(orders), PanelSettings(("day",), ("order",), ("sales",)))


@pytest.mark.parametrize(
    ("name", "step", "unit"), [("WeekNo", 1, "week"), ("week", 4, "step"), ("t", 1, "step")]
)
def test_numbered_periods_are_called_what_their_column_counts(name, step, unit):
    panel = build_panel(
        as_table(pd.DataFrame({name: step * np.arange(1, 90), "sales": 2.5})), PanelSettings((name,))
    )
    assert (panel.unit, panel.when(8)) == (unit, f"{unit} 8")


@pytest.mark.parametrize("factor", [1e-3, 1.1, 2])
def test_a_panel_in_another_unit_keeps_its_zeros(factor):
    frame = to_panel(sales(a=DAYS, b=some_days(0.3)), "date", "shop", "sales")
    before, after = as_panel(frame), as_panel(frame.iloc[10:] * factor)
    assert (before.states[10:] == Cell.ZERO).any()
    np.testing.assert_allclose(after.values, factor * before.values[10:])
    assert after.quantity == before.quantity
