import numpy as np
import pandas as pd
import pytest

from core import InputError, Roles, answer, explain_change
from core.questions.change.charts import effect_bars, explained_bars, part_bars
from core.questions.change.text import gap, headline, spans_check
from core.words import number, significant

from .tables import daily, two_months

MONTHS = {"time": "Month", "before": "2024-01", "after": "2024-02"}


def change_of(rows, value="Sales", **options):
    return explain_change(rows, value, "Date", holidays=None, **options)


def kinds(change):
    return {note.kind for note in change.notes if note.weight}


@pytest.mark.parametrize("seed", range(8))
def test_parts_add_up_and_the_headline_is_that_of_the_rows(seed):
    random = np.random.default_rng(seed)
    rows = daily(seed, "2024-01-01", "2024-04-30").sample(frac=random.uniform(0.6, 1), random_state=seed)
    opens, closes = pd.Timestamp("2024-01-10") + pd.to_timedelta(random.integers(90, size=2), "D")
    rows = rows[~((rows["Shop"] == "Dock") & (rows["Date"] < opens))]
    rows = rows[~((rows["Shop"] == "Beach") & (rows["Date"] > closes))]
    rows["Date"] += pd.to_timedelta(random.integers(24, size=len(rows)) * (seed % 2), "h")
    rows["Sales"] = rows["Sales"].mask(random.random(len(rows)) < 0.02)
    rows["Units"] = random.integers(1, 9, len(rows))
    rows["Paid by"] = random.choice(["Card", "Cash", None], len(rows))
    ends = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.sort(random.choice(121, 4, replace=False)), "D")
    combine = ("sum", "mean", "sum")[seed % 3]
    by = [["Shop"], ["Paid by"], ["Region", "Product"], None][seed % 4]
    change = change_of(rows, before=ends[:2], after=ends[2:], by=by, combine=combine)

    spans = [rows[rows["Date"].dt.normalize().between(*pair)] for pair in (ends[:2], ends[2:])]
    before, after = (span["Sales"].agg(combine) for span in spans)
    assert (change.before, change.after, change.total) == pytest.approx((before, after, after - before))
    assert change.parts["contribution"].sum() == pytest.approx(change.total)
    assert change.effects.sum() == pytest.approx(change.total)
    for bars in (part_bars, effect_bars, explained_bars):
        assert sum(bar.amount for bar in bars(change)) == pytest.approx(change.total)
    text = headline(change)
    assert f"{'up' if after > before else 'down'} {number(abs(after - before))} " in text
    assert f"({number(100 * abs(after / before - 1), 2)}%)" in text
    assert float(text.split(" was ")[1].split()[0].replace(",", "")) == pytest.approx(after, rel=5e-3)
    if combine == "sum":
        first, second = (
            span.fillna({"Paid by": "(blank)"}).groupby(list(change.by))["Sales"].sum() for span in spans
        )
        assert change.parts["contribution"].to_dict() == pytest.approx(
            second.sub(first, fill_value=0).to_dict()
        )


@pytest.mark.parametrize(
    ("first", "last", "options", "names"),
    [
        ("2023-01-01", "2024-06-12", {}, ("May 2023", "May 2024")),
        ("2024-01-01", "2024-06-30", {}, ("May 2024", "June 2024")),
        ("2024-05-20", "2024-06-12", {}, ("the 7 days from 27 May 2024", "the 7 days from 3 Jun 2024")),
        ("2023-01-01", "2024-06-12", {"period": "quarter", "against": "previous"}, ("Q4 2023", "Q1 2024")),
        (
            "2023-01-01",
            "2024-06-12",
            {"period": "year_to_date"},
            ("January to May 2023", "January to May 2024"),
        ),
    ],
)
def test_it_opens_on_the_latest_whole_period(first, last, options, names):
    assert change_of(daily(0, first, last), **options).names == names


def test_a_month_for_which_a_shop_is_still_to_report_is_passed_over():
    rows = daily(last="2024-05-31")
    change = change_of(rows[(rows["Shop"] != "Dock") | (rows["Date"] < "2024-05-27")])
    assert change.names[1] == "April 2024"
    assert not change.closed


def test_unequal_part_and_gappy_spans_are_said_and_graded():
    rows = daily()
    part = change_of(rows, before="2023-06", after="2024-06")
    assert {"part_span", "unequal_spans"} <= kinds(part)
    assert spans_check(part).status == "failed"
    outage = change_of(rows[~rows["Date"].between("2024-05-10", "2024-05-17")])
    assert outage.coverage.from_gaps == pytest.approx(-8 * 1120, rel=0.03)
    assert outage.coverage.from_gaps / outage.total > 0.5
    assert gap(outage, significant(outage.coverage.from_gaps, 2)) in headline(outage).partition(". ")[2]
    assert spans_check(outage).status == "failed"
    assert spans_check(change_of(rows)).status == "passed"


@pytest.mark.parametrize(("column", "label"), [("Shop", "Castle"), ("Region", "South"), ("Product", "Cake")])
def test_the_column_that_isolates_the_change_is_picked(column, label):
    rows = daily()
    rows.loc[(rows[column] == label) & (rows["Date"] >= "2024-05-01"), "Sales"] *= 0.7
    change = change_of(rows)
    assert (change.by, change.parts["part"].iloc[0]) == ((column,), label)
    assert change.usual.beyond
    inside = change_of(rows, within={column: label})
    assert inside.total == pytest.approx(change.parts["contribution"].iloc[0])
    assert column not in inside.by


def test_new_and_closed_series_stand_apart_whatever_the_split():
    rows = daily()
    rows = rows[(rows["Shop"] != "Dock") | (rows["Date"] >= "2023-05-20")]
    rows = rows[(rows["Shop"] != "Beach") | (rows["Date"] < "2024-02-01")]
    by_shop, by_product = (change_of(rows, by=by) for by in ("Shop", "Product"))
    assert by_shop.parts["status"][["Dock", "Beach", "Arcade"]].tolist() == ["new", "closed", "continuing"]
    steady = change_of(rows[rows["Shop"].isin(["Arcade", "Castle"])])
    assert by_product.like_for_like == pytest.approx(steady.total)
    assert "“Dock” opening" in headline(by_shop)


def test_zeros_or_a_short_table_also_show_what_opened_and_closed():
    rows = daily()
    rows.loc[(rows["Shop"] == "Dock") & (rows["Date"] > "2024-01-31"), "Sales"] = 0
    assert change_of(rows).closed == ("Dock | Bread", "Dock | Cake")
    short = two_months([("A", 1), ("B", 2)], [("A", 3), ("C", 5)], ["Shop", "Sales"])
    change = explain_change(short, "Sales", by="Shop", **MONTHS)
    assert (change.new, change.closed, change.like_for_like) == (("C",), ("B",), 2)


def test_every_group_can_rise_while_their_average_falls():
    before, after = [("Web", 0.10, 100), ("Shop", 0.50, 900)], [("Web", 0.12, 700), ("Shop", 0.54, 300)]
    rows = two_months(before, after, ["Channel", "Rate", "Visits"])
    change = explain_change(rows, "Rate", weight="Visits", **MONTHS)
    assert (change.before, change.after) == pytest.approx((0.46, 0.246))
    assert change.effects["rate"] == pytest.approx(0.4 * 0.02 + 0.6 * 0.04)
    assert change.effects["mix"] == pytest.approx(0.6 * 0.11 - 0.6 * 0.52)
    assert "Yet it rose in every “Channel”" in headline(change)


def test_price_volume_and_mix():
    before, after = [("Tea", 2, 100), ("Cake", 6, 100)], [("Tea", 2, 200), ("Cake", 7, 50)]
    rows = two_months(before, after, ["Product", "Price", "Units"])
    given = explain_change(rows, price="Price", quantity="Units", **MONTHS)
    found = explain_change(rows.assign(Revenue=rows["Price"] * rows["Units"]), "Revenue", **MONTHS)
    for change in (given, found):
        assert change.effects[["price", "volume", "mix"]].tolist() == pytest.approx([50, 200, -300])
    assert explain_change(rows, "Price", **MONTHS).after == 4.5


def test_a_yes_no_column_gives_a_share():
    rows = two_months([["Yes"]] * 2 + [["No"]] * 8, [["Yes"]] * 3 + [["No"]] * 7, ["Left"])
    assert "was 30% in February 2024, up 10 percentage points on" in headline(
        explain_change(rows, "Left", **MONTHS)
    )


def test_a_total_is_never_added_to_its_parts_in_any_layout():
    wide = daily().pivot_table("Sales", pd.Grouper(key="Date", freq="MS"), "Shop", "sum").iloc[:-1]
    truth = wide.iloc[-1].sum() - wide.iloc[-13].sum()
    wide["All"] = wide.sum(axis=1)
    long = wide.reset_index().melt("Date", value_name="Sales")
    across = wide.T.rename(columns=lambda month: f"{month:%Y-%m}").reset_index()
    for table in (wide, long, across):
        assert explain_change(table).total == pytest.approx(truth)


def test_the_calendar_and_a_driver_get_their_share():
    random = np.random.default_rng(0)
    days = pd.date_range("2023-01-02", "2024-06-30")
    adverts = random.uniform(0, 10, len(days)) + 5 * (days >= "2024-06-01")
    sales = 500 + 300 * (days.day_of_week >= 5) + 10 * adverts + random.normal(0, 5, len(days))
    rows = pd.DataFrame({"Date": days, "Sales": sales, "Adverts": adverts})
    change = change_of(rows, drivers=["Adverts"])
    months = rows.groupby(days.to_period("M"))["Adverts"].sum()
    assert change.context.drivers["Adverts"] == pytest.approx(
        10 * (months.iloc[-1] - months.iloc[-13]), rel=0.2
    )
    # June 2024 has ten weekend days, and June 2023 has eight.
    assert sum(change.context.calendar.values()) == pytest.approx(600, rel=0.25)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"before": "2020", "after": "2024"}, "runs from 1 Jan 2023 to 12 Jun 2024"),
        ({"before": "2023-05", "after": ("2024-05-31", "2024-05-01")}, "Swap"),
        ({"after": "soon"}, "not a date"),
        ({"period": "year"}, "too few"),
        ({"by": "Town"}, "no column “Town”"),
        ({"within": {"Shop": "Zoo"}}, "No row has “Zoo”"),
        ({"value": "Shop"}, "chosen twice|must hold numbers"),
    ],
)
def test_what_is_needed_is_said(options, message):
    with pytest.raises(InputError, match=message):
        change_of(daily(), **options)


def test_a_table_without_dates_is_refused():
    with pytest.raises(InputError, match="needs a column of dates"):
        explain_change(daily().drop(columns="Date"), "Sales")


def test_numbered_weeks_are_compared_with_those_a_year_before():
    table = pd.DataFrame({"Week": np.arange(1, 121), "Sales": np.random.default_rng(0).integers(50, 99, 120)})
    change = explain_change(table, "Sales", "Week", period="quarter")
    assert change.names == ("weeks 56 to 68", "weeks 108 to 120")
    assert change.courses[0].tolist() == table["Sales"][55:68].tolist()
    assert change.after == table["Sales"][107:].sum()
    assert change.usual is None


def test_a_change_is_not_explained_by_what_follows_from_it():
    random = np.random.default_rng(0)
    sales = random.normal(1000, 20, 96) * np.r_[np.ones(95), 0.8]
    table = pd.DataFrame({"Month": pd.date_range("2016-01-01", periods=96, freq="MS"), "Sales": sales})
    table["Volume"] = sales * random.normal(200, 2, 96)
    found = answer(table, "change", roles=Roles("Sales", "Month"), period="month")
    assert "beyond the usual" in found.reason
    assert "Volume" not in " ".join([found.reason, *found.context])


def test_a_lists_change_is_told_as_more_rows_and_larger_ones():
    random = np.random.default_rng(0)
    days = np.r_[random.integers(0, 365, 1000), random.integers(365, 730, 1500)]
    table = pd.DataFrame({"Date": pd.Timestamp("2022-01-01") + pd.to_timedelta(days, "D")})
    table["Profit"] = np.repeat([30.0, 20.0], [1000, 1500]) + np.tile([-5, 5, -2, 2], 625) * np.linspace(
        1, 2, 2500
    )
    found = answer(table, "change", roles=Roles("Profit", "Date"), period="year")
    assert "rows went from 1,000 to 1,500 (+50%), and the average of one from 30" in " ".join(found.context)


def test_prices_that_never_moved_have_no_part_in_a_change():
    random = np.random.default_rng(0)
    item, units = random.integers(0, 9, 3000), random.integers(1, 9, 3000)
    sales = pd.DataFrame({"Date": random.choice(pd.date_range("2024-01-01", "2024-06-30"), 3000)})
    sales = sales.assign(
        Product=[f"P{each}" for each in item], Quantity=units, Revenue=units * (1.1 + item / 7)
    )
    assert explain_change(sales, "Revenue", "Date", quantity="Quantity").effects["price"] == 0
