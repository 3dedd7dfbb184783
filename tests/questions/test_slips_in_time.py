"""One slip in a dated table misleads no question, and peaks that recur are left alone."""

import numpy as np
import pandas as pd
import pytest

from core import explain_change, forecast, impact, odd_periods, read_table, to_panel
from core.notes import Weight
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.asks import Unsettled
from core.questions.change.answer import change_answer
from core.questions.forecast import comparison
from core.questions.forecast.answer import forecast_answer
from core.questions.impact.text import impact_story
from core.tables.settings import Preparation
from core.words import number

SLIP = 123_456


def shops(slip_in="2024-12-01", shop="North", periods=48, freq="MS"):
    dates = pd.date_range("2021-01-01", periods=periods, freq=freq)
    rows = pd.MultiIndex.from_product([dates, ["North", "South", "East", "West"]], names=["Month", "Shop"])
    rows = rows.to_frame(index=False)
    rows["Sales"] = np.random.default_rng(0).normal(150, 5, len(rows)).round(1)
    rows.loc[(rows["Month"] == slip_in) & (rows["Shop"] == shop), "Sales"] = SLIP
    return rows


def ask(question, rows, **choices):
    dataset = Dataset("shops.csv", read_table(rows.to_csv(index=False).encode()))
    project = Project(dataset, Choices(**choices))
    try:
        return question(project, directly)
    except Unsettled as unsettled:  # No name says that a wide table's numbers are sales.
        return question(project.choose(roles=unsettled.ask.reply(0)), directly)


def wild(notes):
    return [note for note in notes if getattr(note, "kind", "") == "wild"]


@pytest.mark.parametrize("month", ["2024-12-01", "2024-03-01"])
def test_a_forecast_is_not_compared_with_the_slip(month):
    answer = ask(forecast_answer, shops(month))
    compared = comparison.compare(answer.result, answer.result.panel.members())
    assert compared.like_now == pytest.approx(compared.like_before, rel=0.02)
    assert compared.before == pytest.approx(600, rel=0.04)
    assert answer.grade == "fair"
    assert [note.columns for note in wild(answer.caveats)] == [("North",)]


def layouts(rows):
    wide = rows.pivot(index="Month", columns="Shop", values="Sales")
    across = wide.set_axis(wide.index.strftime("%b %Y")).T
    return {"long": rows, "wide": wide.reset_index(), "across": across.reset_index()}


@pytest.mark.parametrize("layout", ["long", "wide", "across"])
def test_a_change_leaves_it_out_and_gives_both_figures(layout):
    answer = ask(change_answer, layouts(shops())[layout])
    assert answer.result.after == pytest.approx(450, rel=0.05)
    assert answer.grade != "good"
    (note,) = wild(answer.caveats)
    assert number(answer.result.total + SLIP) in note


def test_a_slip_outside_both_spans_costs_no_grade():
    answer = ask(change_answer, shops("2022-03-01"))
    assert answer.grade == "good"
    assert wild(answer.notes) and not wild(answer.caveats)
    assert answer.result.usual.upper < 0.2


def test_one_order_among_many_is_screened_by_its_row():
    orders = pd.concat([shops(None)] * 900, ignore_index=True)
    orders["Sales"] += np.random.default_rng(0).random(len(orders))
    orders.loc[len(orders) - 1, "Sales"] = SLIP
    change = explain_change(orders, "Sales", "Month")
    assert change.after == pytest.approx(orders["Sales"][:-1][orders["Month"] == "2024-12-01"].sum())
    assert [note.kind for note in change.notes if note.weight == Weight.CAVEAT] == ["wild"]


@pytest.mark.parametrize(
    ("month", "shop"), [("2024-09-01", "North"), ("2024-03-01", "North"), ("2024-09-01", "East")]
)
def test_it_is_no_effect_of_an_event(month, shop):
    found = impact(to_panel(shops(month, shop)), "2024-07-01", "North")
    assert abs(found.relative) < 0.04
    assert found.interval.margin < 15
    assert wild(found.notes)
    assert (impact_story(found).verdict.grade == "good") == (shop != "North")


def test_a_far_value_that_fills_the_event_stays_but_is_not_relied_on():
    found = impact(to_panel(shops()), "2024-12-01", "North")
    assert found.estimate == pytest.approx(SLIP - 150, abs=20)
    assert impact_story(found).verdict.grade != "good"


def test_odd_periods_still_reports_it():
    odd = odd_periods(to_panel(shops("2024-03-01"))).table
    assert odd.loc[0, ["series", "actual"]].tolist() == [("North",), SLIP]


@pytest.mark.parametrize("years", [2, 4])
def test_a_peak_that_comes_every_year_is_no_slip(years):
    rows = shops(None, periods=12 * years)
    rows.loc[(rows["Month"].dt.month == 11) & (rows["Shop"] == "North"), "Sales"] *= 40
    result = forecast(to_panel(rows))
    change = explain_change(rows, "Sales", "Month", "2021", "2022")
    assert not wild((*result.notes, *change.notes))
    assert result.mean["North"].iloc[10] == pytest.approx(6000, rel=0.15)
    assert change.after == pytest.approx(rows["Sales"][rows["Month"].dt.year == 2022].sum())


def test_a_shop_that_dwarfs_the_rest_is_no_slip():
    months = pd.date_range("2023-01-01", periods=24, freq="MS")
    sales = np.random.default_rng(0).normal(150, 5, (24, 20)) * np.r_[1000, np.ones(19)]
    rows = pd.DataFrame({"Month": months.repeat(20), "Shop": list("ABCDEFGHIJKLMNOPQRST") * 24})
    change = explain_change(rows.assign(Sales=sales.ravel()), "Sales", "Month")
    assert change.after == pytest.approx(sales[-1].sum())


def test_nor_is_a_large_fixed_amount_in_a_series_of_its_own():
    rows = shops(None)
    rows.loc[rows["Shop"] == "North", "Sales"] = 50_000
    assert explain_change(rows, "Sales", "Month").after == pytest.approx(rows["Sales"][-4:].sum())


@pytest.mark.parametrize(("layout", "column"), [("long", "Sales"), ("wide", "North"), ("across", "Dec 2024")])
def test_a_far_value_that_the_user_keeps_counts(layout, column):
    kept = Preparation(keep_outliers=(column,))
    answer = ask(change_answer, layouts(shops())[layout], preparation=kept)
    assert answer.result.after > SLIP
    assert not wild(answer.notes)
