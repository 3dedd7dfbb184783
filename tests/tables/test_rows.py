"""What a row is: a copy, a count of cases, one of a customer's, or a sale in a list."""

import numpy as np
import pandas as pd
import pytest

from core import (
    OncePer,
    Roles,
    answer,
    estimate_effect,
    explain_change,
    find_drivers,
    fit_curve,
    propose_roles,
    summarise,
    to_panel,
)
from core.tables.tidy import has_few_values, has_repeats

from ..exports import customers, grid, sales_list, weekly_shops


def test_rows_that_were_pasted_twice_into_a_series_count_once():
    rows = weekly_shops()
    pasted = pd.concat([rows, rows[-4:]], ignore_index=True)
    found = answer(pasted, "change")
    assert found.result.after == explain_change(pasted).after == rows["Sales"][-4:].sum()
    assert not found.asks and "441 to 444" in "".join(note for note in found.context if note.kind == "copies")
    pd.testing.assert_frame_equal(to_panel(pasted), to_panel(rows))


def test_in_a_list_of_sales_repeats_beyond_chance_are_asked_about():
    rows = sales_list()
    pasted = pd.concat([rows, rows[-30:]], ignore_index=True)
    (asked,) = answer(pasted, "change").asks
    truth = rows["Sales"][rows["Date"] >= "2024-12-01"].sum()
    real, copies = (answer(pasted, "change", roles=asked.reply(place)).result.after for place in (0, 1))
    assert (asked.kind, copies, real) == (
        "repeats",
        pytest.approx(truth),
        pytest.approx(truth + rows["Sales"][-30:].sum()),
    )
    # Long before the spans, they change nothing.
    assert not answer(pd.concat([rows[:30], rows], ignore_index=True), "change").asks


@pytest.mark.parametrize("seed", range(3))
def test_sales_that_are_alike_by_chance_are_all_counted(seed):
    rows = sales_list(seed, days=200).drop(columns="Product code")
    rows["Sales"] = rows["Category"].map({"Chairs": 40, "Lamps": 15, "Tables": 90})
    found = answer(rows, "change")
    assert not found.asks and found.result.after == rows["Sales"][rows["Date"] >= "2024-12-01"].sum()


def test_cases_of_a_few_kinds_are_no_copies():
    rows = customers().drop(columns="Tenure").sort_values(["Plan", "Call", "Churned"])
    found = answer(rows, "drivers")
    assert not found.asks and len(found.result.fit.observed) == len(rows)


@pytest.fixture(scope="module")
def counted():
    cases = customers(count=6000).drop(columns="Tenure")
    return cases, cases.groupby(list(cases)).size().rename("Count").reset_index()


def test_counts_are_weights_in_every_analysis(counted):
    cases, table = counted
    assert propose_roles(table).count == "Count"
    whole, weighted = (estimate_effect(each, "Call", "Churned") for each in counted)
    assert weighted.adjusted_for == ("Plan",)
    assert (weighted.estimate, weighted.lower) == pytest.approx((whole.estimate, whole.lower), abs=0.003)
    assert summarise(table, "Churned", "Plan").values.tolist() == pytest.approx(
        summarise(cases, "Churned", "Plan").values.tolist()
    )
    assert summarise(table, by="Plan", how="count").values.to_dict() == cases["Plan"].value_counts().to_dict()
    whole, weighted = (
        fit_curve(each, "Churned", ["Plan", "Call"], basis="auto").predict(table)["mean"] for each in counted
    )
    assert weighted.tolist() == pytest.approx(whole.tolist(), abs=0.01)
    assert find_drivers(table).table["column"].tolist() == find_drivers(cases).table["column"].tolist()
    edges = answer(table, "causes", resamples=30).result.edges
    assert ("Call", "Churned") in set(zip(edges["cause"], edges["effect"], strict=True))


def test_a_count_without_a_plain_name_is_asked_about(counted):
    table = counted[1].rename(columns={"Count": "Kundschaft"})
    (asked,) = answer(table, "effect", lever="Call").asks
    assert (asked.kind, asked.reply(0).count, asked.reply(1).count) == ("count", "Kundschaft", "")
    result = estimate_effect(table, "Call", "Churned")
    assert result.grade != "good" and "open" in {note.kind for note in result.notes}


def test_a_count_that_is_asked_about_weighs_nothing(counted):
    assert summarise(counted[1], "Count", how="sum").overall == len(counted[0])


def test_a_weighted_median_is_that_of_the_cases():
    table = pd.DataFrame({"Stars": [1, 2, 3, 4, 5], "Votes": [1, 0, 2, 3, 6]})
    assert summarise(table, "Stars", how="median", roles=Roles(count="Votes")).overall == 4.5


def test_a_customer_who_comes_back_is_a_group_and_no_driver():
    random = np.random.default_rng(0)
    user = random.integers(0, 150, 1200)
    rows = pd.DataFrame(
        {"time": pd.Timestamp("2025") + pd.to_timedelta(np.sort(random.integers(0, 10**6, 1200)), "s")}
    )
    rows["user_id"], rows["device"] = [f"u{each}" for each in user], random.choice(["app", "web"], 150)[user]
    rows["Postcode"] = random.integers(10_000, 10_060, 150)[user]
    rows["revenue"] = (
        100 + random.normal(0, 12, 150)[user] + 20 * (rows["device"] == "web") + random.normal(0, 9, 1200)
    )
    for roles in (None, Roles("revenue", "time")):
        found = find_drivers(rows, roles=roles)
        assert (found.roles.groups, found.table["column"].tolist()) == (("user_id",), ["device"])
        assert found.leaders


@pytest.mark.parametrize("gone", [0, 1])
def test_blank_labels_are_no_series(gone):
    rows = weekly_shops()
    spoilt = rows.assign(Shop=rows["Shop"].mask(rows.index.isin([50, 401]))).drop([51, 402][: 2 * gone])
    assert list(to_panel(spoilt)) == list("ABCD")
    ahead = [
        answer(each, "forecast", method="exponential_smoothing").result.total["mean"].sum()
        for each in (rows, spoilt)
    ]
    assert ahead[1] == pytest.approx(ahead[0], rel=0.005)
    week = str(rows["Week"][401].date())
    assert explain_change(spoilt, after=(week, week)).after == spoilt["Sales"][spoilt["Week"] == week].sum()


def test_a_years_dummy_explains_no_change():
    rows = grid(Year=range(2018, 2022), Route=[f"r{n}" for n in range(80)])
    rows = rows.assign(
        y21=1 * (rows["Year"] == 2021), Passengers=np.random.default_rng(0).poisson(300, len(rows))
    )
    change = answer(rows, "change").result
    assert change.by == ("Route",) and not change.context.drivers


@pytest.mark.parametrize("times_of_day", [False, True])
def test_a_list_of_orders_opens_on_months_by_category_and_every_page_has_its_december(times_of_day):
    rows = sales_list()
    rows["Date"] += pd.to_timedelta(
        times_of_day * np.random.default_rng(0).integers(500, 1100, len(rows)), "min"
    )
    december = rows["Sales"][rows["Date"] >= "2024-12-01"].sum()
    history = answer(rows, "forecast", method="naive").result.history
    assert (set(history), history.iloc[-1].sum()) == (set(rows["Category"]), pytest.approx(december))
    assert answer(rows, "change").result.after == pytest.approx(december)
    years = answer(rows, "change", period="year")
    totals = rows.groupby(rows["Date"].dt.year)["Sales"].sum()
    assert (years.result.before, years.result.after, years.grade) == (
        pytest.approx(totals[2023]),
        pytest.approx(totals[2024]),
        "good",
    )
    assert not summarise(rows, "Sales", "Date", how="sum", period="month").keys[0].partial


@pytest.mark.parametrize("last", pd.date_range("2024-12-24", "2024-12-31"))
def test_all_pages_agree_on_which_month_is_whole(last):
    rows = pd.DataFrame({"Date": pd.date_range("2023-01-01", last)})
    rows["Sales"] = np.random.default_rng(0).normal(100, 5, len(rows))
    whole = (
        to_panel(rows, period="month").index[-1].month == 12,
        explain_change(rows).spans[1].first.month == 12,
        not summarise(rows, "Sales", "Date", how="sum", period="month").keys[0].partial,
    )
    assert whole == (last.day >= 30,) * 3


@pytest.mark.parametrize("lift", [0, 8])
def test_the_cases_behind_a_groups_average_are_no_evidence_of_their_own(lift):
    random = np.random.default_rng(0)
    coached = np.arange(60) % 2 == 0
    scores = random.normal(60, 5, 60) + lift * coached
    table = pd.DataFrame({"Coached": coached, "Size": random.normal(10, 2, 60), "Average score": scores})
    table["Pupils"] = random.integers(20, 400, 60)
    roles = Roles("Average score", count="Pupils")
    found = find_drivers(table, roles=roles).table
    assert list(found["column"][found["clear"]]) == ["Coached"] * bool(lift)
    effect = estimate_effect(table, "Coached", "Average score", design="random", roles=roles)
    assert effect.lower < lift < effect.upper
    assert effect.upper - effect.lower == pytest.approx(2 * 2 * 5 * np.sqrt(2 / 30), rel=0.3)


def test_a_model_learns_from_one_currency():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"Seats": random.uniform(1, 50, 300), "Currency": np.repeat(["USD", "JPY"], [200, 100])}
    )
    table["Amount"] = (10 * table["Seats"] + random.normal(0, 5, 300)) * np.repeat([1, 150], [200, 100])
    fit = fit_curve(table, "Amount", ["Seats"], size=1)
    assert fit.weights.iloc[1] == pytest.approx(10, rel=0.02)
    assert any("only the 200 rows in “USD”" in note for note in fit.notes)


def test_a_model_counts_an_orders_total_once():
    random = np.random.default_rng(0)
    orders = pd.DataFrame({"Order": np.arange(200), "Distance": random.uniform(1, 50, 200)})
    orders["Shipping"] = 2 * orders["Distance"] + random.normal(0, 10, 200)
    lines = orders.loc[orders.index.repeat(random.integers(1, 9, 200))].reset_index(drop=True)
    lines["Line"] = lines.groupby("Order").cumcount()
    roles = Roles(measures={"Shipping": OncePer("Order")})
    once, plain = (fit_curve(each, "Shipping", ["Distance"], size=1, roles=roles) for each in (lines, orders))
    np.testing.assert_allclose(once.weights, plain.weights)


def test_a_long_lists_first_rows_never_settle_what_only_its_last_ones_show():
    late = pd.DataFrame({"key": [*range(9990), *range(10)], "kind": [0] * 9990 + [*range(10)]})
    assert has_repeats(late, ["key"], 9) and not has_repeats(late, ["key"], 10)
    assert has_few_values(late["kind"], 10) and not has_few_values(late["kind"], 9)
    assert has_repeats(late, ["kind"], 500) and not has_few_values(late["key"], 12)
