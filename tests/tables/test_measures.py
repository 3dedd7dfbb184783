"""Every sum and average follows the column's measure. The truths are taken from the rows with plain
pandas."""

import numpy as np
import pandas as pd
import pytest

from core import (
    InputError,
    OncePer,
    Ratio,
    Roles,
    answer,
    explain_change,
    forecast,
    read_table,
    summarise,
    to_panel,
)
from core.tables.clues.measures import measure_of
from core.tables.schema import as_table

from ..exports import (
    DAYS,
    april,
    campaigns,
    grid,
    headcount,
    order_lines,
    payments,
    sales_list,
    uploaded,
    weekly_shops,
)


def changed(frame, **settings):
    found = answer(frame, "change", **settings)
    assert not found.asks
    return found


@pytest.mark.parametrize(
    ("names", "measure"),
    [
        ("Sales|Umsatz|売上|Discount amount|Total price|Sales per day|New subscribers|Sales North", "amount"),
        (
            "Price|Preis|Einkaufspreis|単価|Sales price|Precio de venta|Revenue per user|Avg sales|Margin %",
            "average",
        ),
        ("Headcount|Lagerbestand|Number of employees|在庫", "level"),
        ("Cumulative signups|Sales YTD", "running"),
        ("Discount|Profit margin|Value|Year sold|Cost index|Zahl", None),
    ],
)
def test_a_name_settles_a_measure_only_if_it_has_one_meaning(names, measure):
    names = names.split("|")
    table = as_table(pd.DataFrame(np.random.default_rng(0).uniform(5, 90, (40, len(names))), columns=names))
    found = {name: None if (each := measure_of(table, name)).is_open else each.measure for name in names}
    assert found == dict.fromkeys(names, measure) | ({"Cost index": "average"} if measure is None else {})


@pytest.mark.parametrize("names", [{}, {"Impressions": "a", "Clicks": "b", "CTR": "c"}])
def test_a_ratio_is_a_sum_over_a_sum_and_splits_into_rate_and_mix(names):
    rows = campaigns()
    frame, value = uploaded(rows.rename(columns=names)), names.get("CTR", "CTR")
    late = april(rows, "Day")
    truth = late["Clicks"].sum() / late["Impressions"].sum()
    change = changed(frame, value=value, by="Campaign").result
    assert change.after == pytest.approx(truth) and change.total < 0 < change.effects["rate"]
    assert change.effects["rate"] + change.effects["mix"] == pytest.approx(change.total)
    assert to_panel(frame, "Day", value=value, period="month").iloc[-1, 0] == pytest.approx(truth)
    for how in ("sum", "mean"):
        assert summarise(frame, value, "Day", how=how, period="month").values.iloc[-1] == pytest.approx(
            100 * truth
        )
    total = forecast(to_panel(frame, "Day", "Campaign", value), 3, "naive").total["mean"]
    assert total.mean() == pytest.approx(truth, rel=0.1)


def test_a_margin_is_weighted_by_its_sales():
    rows = sales_list(count=400, days=200)
    rows["Cost"] = (rows["Sales"] * np.random.default_rng(0).uniform(0.3, 0.9, 400)).round(2)
    rows["Margin"] = (100 - 100 * rows["Cost"] / rows["Sales"]).round(1)
    assert summarise(rows, "Margin").overall == pytest.approx(
        100 - 100 * rows["Cost"].sum() / rows["Sales"].sum()
    )


def test_cells_with_a_percent_sign_are_averaged():
    rows = grid(Date=DAYS, Shop=list("AB"))
    shares = np.random.default_rng(0).normal(30, 2, len(rows)).round(1)
    frame = uploaded(rows.assign(Spanne=[f"{each}%" for each in shares]))
    assert changed(frame).result.after == pytest.approx(shares[-60:].mean() / 100)


def test_a_level_is_added_over_sites_and_not_over_time():
    rows = headcount()
    daily = april(rows, "Date").groupby("Date")["Headcount"].sum()
    assert changed(rows).result.after == daily.iloc[-1]
    assert changed(rows, combine="mean").result.after == pytest.approx(daily.mean())
    assert to_panel(rows, "Date", value="Headcount", period="month").iloc[-1, 0] == daily.iloc[-1]
    assert summarise(rows, "Headcount", "Date", how="sum", period="month").values.iloc[-1] == daily.iloc[-1]
    assert "in all" not in answer(rows, "forecast", method="naive").headline


def test_a_site_that_closed_is_no_part_of_a_closing_level():
    rows = headcount()
    rows = rows[(rows["Site"] != "Bath") | (rows["Date"] < "2025-04-10")]
    assert explain_change(rows).after == rows["Headcount"][rows["Date"] == DAYS[-1]].sum()


@pytest.mark.parametrize("name", ["Cumulative signups", "Signups", "k"])
def test_a_running_total_gives_its_rise(name):
    new = np.random.default_rng(0).poisson(30, len(DAYS))
    frame = pd.DataFrame({"Date": DAYS, name: new.cumsum()})
    assert changed(frame).result.after == new[-30:].sum()
    assert to_panel(frame)[name].tolist() == new.tolist()


def test_a_total_for_the_year_to_date_starts_again():
    months, new = pd.date_range("2022", periods=36, freq="MS"), np.random.default_rng(0).integers(50, 90, 36)
    frame = pd.DataFrame({"Month": months, "Sales YTD": pd.Series(new).groupby(months.year).cumsum()})
    assert to_panel(frame).iloc[:, 0].tolist() == new.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_sales_that_only_grow_are_no_running_total(seed):
    sales = 10 * np.arange(1, 61) + np.random.default_rng(seed).normal(0, 1.5, 60)
    frame = pd.DataFrame({"Month": pd.date_range("2020", periods=60, freq="MS"), "Sales": sales})
    assert to_panel(frame)["Sales"].tolist() == sales.tolist()


def test_a_ledger_opens_on_its_amounts_and_not_on_their_balance():
    rows = sales_list(count=400, days=200).rename(columns={"Sales": "Amount", "Category": "Customer"})
    rows = rows.sort_values(["Customer", "Date"], ignore_index=True)
    rows["Balance"] = rows.groupby("Customer")["Amount"].cumsum().round(2)
    truth = rows["Amount"][rows["Date"] >= "2024-12-01"].sum()
    change = changed(rows).result
    assert (change.subject.name, change.after) == ("Amount", pytest.approx(truth))
    assert changed(rows, value="Balance").result.after == pytest.approx(truth)


@pytest.mark.parametrize("first_line_only", [False, True])
def test_an_orders_total_counts_once_and_each_item_gets_its_own_sales(first_line_only):
    rows = order_lines()
    late = april(rows, "Created")
    orders = late.drop_duplicates("Order")
    if first_line_only:
        rows.loc[rows.duplicated("Order"), ["Subtotal", "Total"]] = np.nan
    change = changed(uploaded(rows), by="Item").result
    assert change.after == pytest.approx(orders["Total"].sum())
    by_item = (late["Price"] * late["Quantity"]).groupby(late["Item"]).sum()
    assert change.parts["after"][by_item.index].tolist() == pytest.approx(by_item.tolist())
    assert explain_change(rows, "Subtotal").after == pytest.approx(orders["Subtotal"].sum())
    assert summarise(late, "Total").overall == pytest.approx(orders["Total"].mean())


def test_an_orders_total_is_given_to_no_item_if_the_lines_have_no_amounts():
    rows = order_lines().drop(columns=["Price", "Subtotal"])
    totals = summarise(rows, "Total", "Item", how="sum").values
    assert totals.to_dict() == {"(whole order)": pytest.approx(rows.drop_duplicates("Order")["Total"].sum())}


def test_a_customers_fee_counts_each_time_it_is_paid():
    rows = grid(Date=pd.date_range("2024", periods=12, freq="MS"), Customer=[f"c{n}" for n in range(40)])
    rows["Amount"] = np.tile(np.arange(10, 50), 12)
    assert summarise(rows, "Amount", how="sum").overall == rows["Amount"].sum()


@pytest.mark.parametrize("in_cells", [False, True])
def test_currencies_are_never_added(in_cells):
    rows = payments().iloc[:, :4]
    truth = april(rows, "Created").groupby("Currency")["Amount"].sum()
    if in_cells:
        signs = {"usd": "$", "eur": "€", "jpy": "¥"}
        rows, truth = (
            rows.assign(Amount=rows.pop("Currency").map(signs) + rows["Amount"].astype(str)),
            truth.rename(signs),
        )
    frame = uploaded(rows)
    change = changed(frame).result
    assert change.parts["after"].to_dict() == pytest.approx(truth.to_dict()) and np.isnan(change.after)
    assert np.isnan(summarise(frame, "Amount", how="sum").overall)
    result = forecast(to_panel(frame, "Created", value="Amount", period="week"), 2, "naive")
    assert set(result.mean) == set(truth.index) and result.total.isna().all(axis=None)


def test_a_converted_amount_is_taken_by_itself():
    rows = payments()
    assert changed(rows).result.after == pytest.approx(april(rows, "Created")["Converted Amount"].sum())


def test_codes_for_no_answer_are_no_ratings():
    ratings = np.random.default_rng(0).integers(1, 6, 300)
    frame = uploaded(pd.DataFrame({"Rating": np.r_[ratings, [98] * 9, [99] * 5], "Row": range(314)}))
    found = answer(frame, "summary", value="Rating")
    assert (found.result.overall, found.grade) == (pytest.approx(ratings.mean()), "good")


def test_a_total_row_shows_that_a_column_adds_up():
    table = read_table(b"Shop,Zahl,Wert\nA,3,8\nB,4,1\nC,9,5\nTotal,16,\n").frame
    assert [measure_of(as_table(table), name).is_open for name in ("Zahl", "Wert")] == [False, True]


def test_stated_measures_overrule_the_table():
    rows = order_lines()
    late = april(rows, "Created")
    assert explain_change(rows, "Total", roles=Roles(measures={"Total": "amount"})).after == pytest.approx(
        late["Total"].sum()
    )
    stated = Roles(measures={"Quantity": OncePer("Order"), "Price": Ratio("Subtotal", "Nothing")})
    assert (
        summarise(rows, "Quantity", how="sum", roles=stated).overall
        == rows.drop_duplicates("Order")["Quantity"].sum()
    )
    with pytest.raises(InputError, match="no column “Nothing”"):
        summarise(rows, "Price", roles=stated)
    with pytest.raises(InputError, match="measure of “Price”"):
        Roles(measures={"Price": "sum"})


def test_a_function_says_which_reading_it_took_of_an_open_measure():
    rows = weekly_shops().rename(columns={"Sales": "Zahl"})
    assert [(note.kind, note.columns) for note in explain_change(rows).notes if note.weight == 2] == [
        ("open", ("Zahl",))
    ]
    assert not [note for note in explain_change(rows[rows["Shop"] == "A"]).notes if note.weight == 2]
