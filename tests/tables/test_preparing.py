import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.questions.summary.table_text import correlation_story, profile_table
from core.tables.preparing import prepare
from core.tables.profile import correlations, profile
from core.tables.schema import as_table
from core.tables.settings import Filter, Preparation
from tests.tables.columns import variable_of

MONTH = pd.DateOffset(months=1)


def shops(seed=0, share=1.0):
    grid = pd.MultiIndex.from_product([pd.date_range("2023-01-01", periods=18, freq="MS"), list("ABC")])
    frame = grid.to_frame(index=False, name=["date", "shop"])
    return frame.assign(sales=np.random.default_rng(seed).uniform(1, 9, 54)).sample(
        frac=share, random_state=seed
    )


@given(st.integers(0, 1000), st.integers(1, 4))
def test_differences_and_lags_follow_the_calendar_within_groups(seed, lag):
    frame = shops(seed, 0.8)
    untouched = frame.copy()
    steps = {"logs": ["sales"], "differences": ["sales"], "lagged": ["sales"], "lags": [lag]}
    result = prepare(frame, **steps, time="date", groups="shop").frame
    logs = {(row.shop, row.date): np.log(row.sales) for row in frame.itertuples()}

    def change(shop, date):
        return logs.get((shop, date), np.nan) - logs.get((shop, date - MONTH), np.nan)

    ((copy, source),) = Preparation(**steps).copies.items()
    assert source == ("change in log of sales", lag)
    made = variable_of(result[copy])
    assert (made.source, made.transforms, made.delay) == ("sales", ("log", "difference"), lag)
    assert variable_of(result[source[0]]).delay == 0
    np.testing.assert_allclose(result[source[0]], [change(row.shop, row.date) for row in frame.itertuples()])
    np.testing.assert_allclose(
        result[copy], [change(row.shop, row.date - lag * MONTH) for row in frame.itertuples()]
    )
    assert result.index.equals(frame.index) and frame.equals(untouched)


def test_without_a_time_the_rows_are_taken_as_they_stand():
    frame = pd.DataFrame({"g": list("abab"), "v": [1, 10, 4, 30]})
    np.testing.assert_array_equal(
        prepare(frame, differences="v", groups="g").frame["change in v"], [np.nan, np.nan, 3, 20]
    )
    assert prepare(frame, centre="v", groups="g", leave_out="g").frame.to_dict("list") == {
        "v": [-1.5, -10, 1.5, 10]
    }


def test_a_log_says_what_it_loses():
    prepared = prepare(pd.DataFrame({"v": [np.e, 0, -1]}), logs=["v"])
    np.testing.assert_array_equal(prepared.frame["log of v"], [1, np.nan, np.nan])
    assert "2 values became missing" in prepared.notes[0]


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        (Filter("k", ("a", "")), [0, 2]),
        (Filter("k", ("a",), exclude=True), [1, 2, 3]),
        (Filter("v", low=2, high=3), [1, 2]),
        (Filter("v", low=2, exclude=True), [0, 3]),
        ({"column": "v", "values": [3]}, [2]),
        (Filter("t", low="2024-01-02", high="2024-01-03"), [1, 2]),
    ],
)
def test_filters(rule, kept):
    times = pd.date_range("2024-01-01 18:00", periods=4, tz="Asia/Tokyo")
    prepared = prepare(
        pd.DataFrame({"k": ["a", "b", None, "b"], "v": [1, 2, 3, None], "t": times}), filters=[rule]
    )
    assert list(prepared.frame.index) == kept
    assert "of 4 rows" in prepared.notes[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"logs": ["shop"]}, "need numbers"),
        ({"centre": ["cost"]}, "no column “cost”"),
        ({"differences": ["sales"], "time": "date"}, "Several rows have the time"),
        ({"lagged": ["sales"], "lags": [0]}, "lags"),
        ({"filters": [Filter("sales", low=99)]}, "No row is left"),
        ({"filters": [Filter("shop", low=1)]}, "cannot be compared"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(InputError, match=words):
        prepare(shops(), **options)


def test_profile_and_correlations():
    frame = pd.DataFrame(
        {"id": [1, 2, 3, 4], "x": [0, 1, None, 10], "y": [0, -2, 5, -20], "k": list("aaba"), "c": 7}
    )
    columns = profile(as_table(frame))
    assert columns[1].histogram == (2, 0, 1) and columns[3].histogram == (3, 1)
    shown = profile_table(columns, [""] * len(columns))
    assert list(shown["Kind"]) == ["Number", "Number", "Number", "Yes or no", "Number"]
    assert list(shown["Values"]) == ["1 to 4", "0 to 10", "−20 to 5", "a, b", "always 7"]
    assert list(shown["Blanks"]) == [0, 1, 0, 0, 0]
    found = correlations(as_table(frame))
    np.testing.assert_allclose(found.matrix, [[1, -1], [-1, 1]])
    assert "“x” and “y”" in correlation_story(found, 4).answer
