import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.settings import arguments
from core.tables.reading.reader import read_table
from core.tables.schema import as_table
from core.tables.tidy import is_identifier
from core.tables.time.panels.building import build_panel, to_panel
from core.tables.time.panels.panel import Cell
from core.tables.time.panels.proposal import propose_panel
from core.tables.time.settings import PanelSettings
from core.tables.time.structure import Structure, find_structure


def table(text):
    return read_table(text.encode()).frame


def days(panel):
    return [str(stamp.date()) for stamp in panel.index]


@given(st.integers(0, 1000), st.sampled_from(["D", "W-WED", "MS", "QE"]), st.sampled_from(["sum", "mean"]))
def test_a_long_table_agrees_with_a_pivot(seed, freq, combine):
    rng = np.random.default_rng(seed)
    dates = pd.date_range("2020-01-01", periods=30, freq=freq)
    long = pd.DataFrame(
        {"date": rng.choice(dates, 400), "shop": rng.choice(list("AB"), 400), "item": rng.choice([7, 9], 400)}
    ).assign(sales=rng.normal(size=400))
    panel = to_panel(long, time="date", series=["shop", "item"], value="sales", combine=combine)
    pivot = long.pivot_table("sales", "date", ["shop", "item"], aggfunc=combine).reindex(dates)
    for shop, item in pivot.columns:
        np.testing.assert_allclose(panel[f"{shop} | {item}"], pivot[shop, item])


@pytest.mark.parametrize(
    "text",
    [
        ",month,tea,rice\n0,2024-03-01,3,6\n1,2024-01-01,1,4\n2,2024-02-01,2,5\n",
        "month,item,sales\n"
        + "".join(f"2024-0{m},{k},{m + 3 * n}\n" for n, k in enumerate(["tea", "rice"]) for m in (1, 2, 3)),
        "item,unit,Jan 2024,Feb 2024,Mar 2024,Total\ntea,kg,1,2,3,6\nrice,kg,4,5,6,15\n",
        "Year,Month,tea,rice\n2024,Jan,1,4\n2024,February,2,5\n2024,Mar,3,6\n",
        "year,month,day,tea,rice\n2024,01,1,1,4\n2024,02,1,2,5\n2024,03,1,3,6\n",
        "item,Year,Jan,Feb,Mar,Apr\ntea,2024,1,2,3,\nrice,2024,4,5,6,\n",
    ],
)
def test_every_layout_is_proposed_and_gives_the_same_panel(text):
    frame = table(text)
    panel = to_panel(frame, **arguments(propose_panel(as_table(frame))))
    assert days(panel) == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert panel.to_dict("list") == {"tea": [1, 2, 3], "rice": [4, 5, 6]}
    assert to_panel(frame).equals(panel)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Year,Quarter,v\n2023,Q4,5\n2024,Q1,7\n", ["2023-10-01", "2024-01-01"]),
        ("year,v\n2022,5\n2023,7\n", ["2022-01-01", "2023-01-01"]),
        ("land,2022,2023\nPeru,5,6\n", ["2022-01-01", "2023-01-01"]),
        ("year,week,v\n2015,52,5\n2015,53,6\n2016,1,9\n", ["2015-12-21", "2015-12-28", "2016-01-04"]),
        ("year,week,v\n2014,52,5\n2014,53,6\n2015,1,9\n", ["2014-12-21", "2014-12-28", "2015-01-04"]),
        ("year,week,v\n2015,51,5\n2015,52,6\n2016,1,9\n", ["2015-12-20", "2015-12-27", "2016-01-03"]),
    ],
)
def test_dates_from_parts(text, expected):
    assert days(to_panel(table(text))) == expected


def test_a_date_and_an_hour():
    frame = table("date,time,v\n2024-01-05,22:00,1\n2024-01-05,23:00,5\n2024-01-06,00:00,2\n")
    assert list(to_panel(frame).index) == list(pd.date_range("2024-01-05 22:00", periods=3, freq="h"))


def test_repeats_are_combined_and_absent_periods_are_missing_unless_they_mean_zero():
    frame = table(
        "date,shop,sales\n2024-05-01,P,8\n2024-02-01,P,1\n2024-02-01,P,4\n2024-04-01,P,2\n2024-05-01,Q,6\n"
    )
    built = build_panel(as_table(frame), PanelSettings())
    np.testing.assert_array_equal(built.frame.T, [[5, np.nan, 2, 8], [np.nan, np.nan, np.nan, 6]])
    assert days(built.frame) == ["2024-02-01", "2024-03-01", "2024-04-01", "2024-05-01"]
    assert built.keys == (("P",), ("Q",))
    assert [Cell(state).name for state in built.states[1]] == ["MISSING", "UNOPENED"]
    repeats, gaps, _ = built.notes
    assert (repeats.kind, re.findall(r"\d+", repeats)) == ("combined", ["1", "1", "2024"])
    assert (gaps.kind, re.findall(r"\d+", gaps)) == ("gaps", ["1", "4", "1", "2024"])
    assert "sum" in repeats and "Feb" in repeats and "Mar" in gaps
    assert built.coarser == ("quarter", "year")
    np.testing.assert_array_equal(
        to_panel(frame, combine="mean", absent="zero").T, [[2.5, 0, 2, 8], [0, 0, 0, 6]]
    )


def test_days_gathered_across_a_clock_change_have_23_hours():
    hours = pd.date_range("2024-03-30", periods=71, freq="h", tz="Europe/Paris")
    assert list(to_panel(pd.DataFrame({"t": hours, "v": 1.0}), period="day")["v"]) == [24, 23, 24]


def test_frames_from_programs():
    dated = pd.DataFrame(np.arange(40.0).reshape(20, 2) / 2, pd.date_range("2024-01-01", periods=20))
    assert to_panel(dated).to_dict() == dated.to_dict()
    assert list(to_panel(dated.reset_index(drop=True), time=(), value=[0, 1]).index) == list(range(1, 21))
    assert days(to_panel(pd.DataFrame({"d": ["2024-01-02", "2024-01-01"], "v": [5, 3]}), "d")) == [
        "2024-01-01",
        "2024-01-02",
    ]


def test_proposals():
    rng = np.random.default_rng(0)
    grid = pd.MultiIndex.from_product(
        [pd.date_range("2024-01-01", periods=9), [4, 8, 15]], names=["date", "k"]
    )
    long = grid.to_frame(index=False).assign(kind="same", empty=np.nan, price=rng.random(27))
    assert propose_panel(as_table(long)) == PanelSettings(("date",), ("k",), ("price",))
    assert propose_panel(as_table(long.assign(sales=rng.random(27))), "price").value == ("price",)
    assert find_structure(as_table(long)) == Structure(("date",), ("k",))
    orders = pd.DataFrame({"date": rng.choice(grid.levels[0], 200), "qty": rng.integers(1, 4, 200)})
    assert propose_panel(as_table(orders)) == PanelSettings(("date",), value=("qty",))
    assert find_structure(as_table(orders)) == Structure(("date",))
    machines = long[["price"]].assign(speed=rng.random(27), machine=list("abcdefghi") * 3)
    assert find_structure(as_table(machines)) == Structure((), ("machine",))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"time": "shop"}, "neither dates nor step"),
        ({"time": "when"}, "no column “when”"),
        ({"time": "date", "value": "shop"}, "must hold numbers"),
        ({"time": "date", "series": "date"}, "twice"),
        ({"time": ["date", "shop"]}, "do not make a date"),
        ({"time": "date", "period": "day"}, "per month"),
        ({"across": True}, "named by a date"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(InputError, match=words):
        to_panel(table("date,shop,v\n2024-01-01,a,5\n2024-02-01,a,9\n"), **options)


def test_a_row_counter_is_not_a_time():
    with pytest.raises(InputError, match="no time column"):
        to_panel(table(",v\n0,5\n1,9\n2,4\n"))


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("n", range(1, 31), True),
        ("ticket", range(5001, 5031), True),
        ("Unnamed: 0", [0, 3, 4, 9], True),
        ("CustomerID", [52, 7, 52, 19], True),
        ("zip_code", [10115, 80331, 10115], True),
        ("built", range(1990, 2020), False),
        ("age", range(1, 31), False),
        ("paid", [52, 7, 19], False),
        ("price index", [100, 103, 107], False),
        ("NO", [12, 9, 30, 9], False),
        ("gdp", [1, 2, 3], False),
    ],
)
def test_identifiers(name, values, expected):
    assert is_identifier(pd.Series(values, name=name)) is expected


def test_a_list_of_orders_gives_its_amount_alone():
    orders = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=20).repeat(5)})
    orders = orders.assign(qty=2.0, **{"unit price": 1.5}, amount=3.0)
    assert to_panel(orders).drop_duplicates().to_dict("list") == {"amount": [15.0]}
