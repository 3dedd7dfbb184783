import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.tables.bands import banded, round_edges
from core.tables.preparing import prepare
from core.tables.settings import Calculation, Filter, Preparation
from tests.tables.columns import declare_units, variable_of

FRAME = declare_units(
    pd.DataFrame(
        {
            "sales": [10.0, 0.0, 40.0, None],
            "cost": [4.0, 3.0, 50.0, 1.0],
            "day": pd.to_datetime(["2024-02-29 18:00", "2023-01-01 00:00", None, "2024-12-30 00:00"]),
            "due": pd.to_datetime(["2024-03-02 06:00"] * 4),
            "shop": ["A", "B", None, "C"],
        }
    ),
    {"sales": "$", "cost": "$"},
)


def calculated(*arguments, **keywords):
    return prepare(FRAME, calculated=[Calculation("new", *arguments, **keywords)]).frame["new"]


@pytest.mark.parametrize(
    ("step", "expected", "unit"),
    [
        (("sales", "minus", "cost"), [6, -3, -10, None], "$"),
        (("cost", "divided_by", "sales"), [0.4, None, 1.25, None], ""),
        (("cost", "percent_of", "sales"), [40, None, 125, None], "%"),
        (("cost", "times", None, [2]), [8, 6, 100, 2], ""),
        (("due", "minus", "day"), [1.5, 426.25, None, -302.75], "days"),
        (("day", "year"), [2024, 2023, None, 2024], ""),
        (("day", "week"), [9, 52, None, 1], ""),
        (("day", "weekday"), ["Thursday", "Sunday", None, "Monday"], ""),
        (("day", "quarter"), ["Q1", "Q1", None, "Q4"], ""),
        (("sales", "above", "cost"), ["Yes", "No", "No", None], ""),
        (("sales", "at_least", None, [10]), ["Yes", "No", "Yes", None], ""),
        (("day", "at_most", None, ["2024-02-29"]), ["Yes", "Yes", None, "No"], ""),
        (("shop", "equals", None, ["A", "C"]), ["Yes", "No", None, "Yes"], ""),
        (("shop", "is_blank"), ["No", "No", "Yes", "No"], ""),
        (("sales", "bands", None, [10, 40]), ["$10 to $39", "under $10", "$40 or more", None], ""),
    ],
)
def test_each_operation(step, expected, unit):
    new = calculated(*step)
    assert [None if pd.isna(value) else value for value in new] == pytest.approx(expected)
    assert variable_of(new).unit == unit


def test_bands_are_a_scale_and_weekdays_a_category_in_their_order():
    assert variable_of(calculated("cost", "bands", values=[3, 10])).kind == "scale"
    weekdays = variable_of(calculated("day", "weekday"))
    assert (weekdays.kind, weekdays.levels) == ("category", ("Monday", "Thursday", "Sunday"))


@settings(max_examples=60)
@given(st.lists(st.integers(-(10**6), 10**6), min_size=2, max_size=40, unique=True), st.integers(-6, 3))
def test_bands_keep_the_order_and_never_hold_everything(numbers, power):
    values = np.sort(numbers) * 10.0**power
    codes = banded(values, round_edges(values)).codes
    assert codes[0] == 0 < codes[-1] and (np.diff(codes) >= 0).all()


def test_later_steps_use_a_calculated_column_and_go_with_it():
    steps = {
        "calculated": (
            Calculation("p", "sales", "minus", "cost"),
            Calculation("m", "p", "percent_of", "sales"),
        ),
        "filters": (Filter("p", low=0),),
        "blank_means_none": ("sales",),
    }
    assert list(prepare(FRAME, **steps).frame["m"]) == [60]
    assert Preparation(**steps).columns_used == ("sales", "cost")
    assert Preparation(**steps).within(["sales"]) == Preparation(blank_means_none=("sales",))


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (("sales", "plus", "1 + 1"), "no column “1 \\+ 1”"),
        (("sales", "plus", None, ["1 + 1"]), "needs numbers"),
        (("sales", "eval"), "cannot be “eval”"),
        (("sales", "plus"), "either another column or a value"),
        (("sales", "times", "shop"), "“shop” does not hold numbers"),
        (("sales", "month"), "does not hold dates"),
    ],
)
def test_refusals(step, words):
    with pytest.raises(InputError, match=words):
        calculated(*step)


@pytest.mark.parametrize("value", [1, 1.0, "1", "1.0", np.int64(1)])
def test_a_filter_finds_a_number_however_it_is_written(value):
    for values in ([1.0, 2.5, None], [1, 2, 3], pd.array([1, None, 3], "Int64")):
        assert list(prepare(pd.DataFrame({"x": values}), filters=[Filter("x", [value])]).frame.index) == [0]


@pytest.mark.parametrize(
    ("start", "step"), [(1e15, 1), (-1e15, 0.5), (1e17, 16), (1, 1e-15), (0, 1e300), (0, 1e-300)]
)
def test_bands_of_extreme_numbers_are_told_apart(start, step):
    values = start + step * np.arange(50.0)
    edges = round_edges(values)
    assert len(edges) == 4
    assert list(banded(values, edges).codes) == [sum(value >= edge for edge in edges) for value in values]
