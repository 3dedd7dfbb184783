from collections import defaultdict
from statistics import mean, median

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from core.errors import InputError
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.summary.analysis import summarise
from core.questions.summary.answer import summary_answer
from core.questions.summary.settings import SummarySettings
from core.tables.reading.reader import Reading
from tests.tables.columns import declare_units

STAFF = declare_units(
    pd.DataFrame(
        {
            "team": [*"AAAAA", *"BBBBB"],
            "pay": [10, 20, 30, 40, 50, 100, 100, 100, 100, 1100],
            "left": ["Yes", *["No"] * 4, "Yes", "Yes", "Yes", "No", "No"],
        }
    ),
    {"pay": "$"},
)


def answer(frame, *settings):
    choices = Choices(summary=SummarySettings(*settings) if settings else None)
    found = summary_answer(Project(Dataset("t.csv", Reading(frame, ())), choices), directly)
    if found.chart:
        go.Figure(found.chart.figure.to_dict())
    return found


@pytest.mark.parametrize(("how", "plain"), [("sum", sum), ("mean", mean), ("median", median), ("count", len)])
def test_it_agrees_with_a_plain_loop(how, plain):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 24 * 200, 500), "h")
    frame = pd.DataFrame({"day": days.tz_localize("Asia/Tokyo"), "k": rng.choice(["a", "b", None], 500)})
    frame["v"] = np.where(rng.random(500) < 0.05, np.nan, rng.normal(size=500))
    groups = defaultdict(list)
    for day, label, value in frame.dropna(subset="v").itertuples(index=False):
        groups[pd.Timestamp(day.year, day.month, 1), "(blank)" if pd.isna(label) else label].append(value)
    found = summarise(frame, "v", ["day", "k"], how=how, period="month")
    assert found.values.to_dict() == pytest.approx({key: plain(values) for key, values in groups.items()})
    assert found.overall == pytest.approx(plain(frame["v"].dropna().tolist()))


def test_headlines_are_in_the_users_names_and_units():
    assert answer(STAFF, "pay", "team").headline == (
        "By “team”, the average “pay” is highest for B ($300) and lowest for A ($30). Overall it is $165."
    )
    assert (
        "“left” is Yes is highest for B (60%) and lowest for A (20%)"
        in answer(STAFF, "left", "team").headline
    )
    assert answer(STAFF, None, ["team", "left"], "share").headline == (
        "By “team”, the share of rows where “left” is Yes ranges from 20% for A to 60% for B."
    )
    assert answer(STAFF, "pay", (), "sum").headline == "Overall, the total “pay” is $1,650."
    assert summarise(STAFF, "pay", "team", how="share").table.to_numpy().tolist() == [
        ["A", pytest.approx(100 / 11), 5],
        ["B", pytest.approx(1000 / 11), 5],
    ]


def test_a_partial_month_is_not_called_the_lowest():
    frame = pd.DataFrame({"day": pd.date_range("2023-01-01", "2023-04-10"), "sales": 1.0})
    partial = answer(frame, "sales", "day", "sum", "month")
    assert "lowest in February 2023 (28)" in partial.headline and "April 2023" in partial.context[0]
    assert not answer(frame.head(59), "sales", "day", "sum", "month").context
    closed = answer(frame.head(90).query("day.dt.month != 2"), "sales", "day", "sum", "month")
    assert [(note.kind, note.split()[0]) for note in closed.context] == [("empty_groups", "1")]
    month_ends = pd.DataFrame({"day": pd.date_range("2023-01-31", periods=11, freq="ME"), "sales": 1.0})
    assert summarise(month_ends, "sales", "day", period="quarter").keys[0].partial == (
        pd.Timestamp("2023-10"),
    )


def test_an_average_of_a_few_rows_is_flagged():
    assert answer(STAFF, "pay", "team").grade == "good"
    few = answer(STAFF.head(7), "pay", "team")
    assert few.grade == "fair" and few.caveats[0].kind == "few_rows"
    assert " B " in few.caveats[0] and " 2 rows" in few.caveats[0]


def test_measurements_are_banded_and_codes_are_not():
    frame = pd.DataFrame({"shop": np.arange(800) % 100, "x": np.random.default_rng(0).uniform(0, 100, 800)})
    assert len(summarise(frame, "x", "shop").values) == 100
    bands = summarise(frame, by="x")
    assert len(bands.values) == 5 and bands.values.sum() == 800 and bands.values.index[0] == "under 20"


def test_every_pair_of_kinds_is_drawn():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"many": [f"<b>{n % 40}" for n in range(200)], "Rows": rng.random(200) < 0.5})
    frame = frame.assign(day=pd.date_range("2024", periods=200), x=rng.random(200))
    for by in (["many", "Rows"], ["Rows", "day"], ["day", "many"], ["x", "many"], ["day"], ["x"]):
        found = answer(frame, "x", by)
        assert found.chart.figure.data and found.result.table.iloc[:, -1].sum() == 200
    assert answer(frame).settings["summary"].by == ("day",)


def test_refusals():
    with pytest.raises(InputError, match="Count the rows by it"):
        summarise(STAFF.assign(team=np.resize(list("abc"), len(STAFF))), "team")
    with pytest.raises(InputError, match="Shares need amounts above zero"):
        summarise(STAFF.assign(pay=STAFF["pay"] - 99), "pay", "team", how="share")
    with pytest.raises(InputError, match="one column or two"):
        summarise(STAFF, by=list(STAFF))
