"""Tables whose answer is a sum, and must be exact."""

import numpy as np
import pandas as pd

from .cases import Case, Random, as_saved, exact, kind, long_form

REGIONS = ["North", "South", "East", "West"]
MONTHS = {"before": ("2024-05-01", "2024-05-31"), "after": ("2024-06-01", "2024-06-30")}
DAYS = pd.date_range("2024-01-01", "2024-06-30")


def _orders(random: Random, rows: int = 1500) -> pd.DataFrame:
    columns = {
        "Order": [f"A-{number:05}" for number in range(rows)],
        "Date": np.sort(random.choice(DAYS, rows)),
        "Region": random.choice(REGIONS, rows, p=[0.4, 0.3, 0.2, 0.1]),
        "Revenue": (20 * random.pareto(3, rows) + 5).round(2),
    }
    return pd.DataFrame(columns)


def _by_month(frame: pd.DataFrame, column: str) -> np.ndarray:
    return frame.groupby(frame["Date"].dt.month)[column].sum().loc[[5, 6]].to_numpy()


def _change(frame: pd.DataFrame, value: str, truth: np.ndarray, **replies: str) -> Case:
    return Case(
        frame,
        "change",
        lambda a: exact([a.result.before, a.result.after], truth),
        {"value": value, **MONTHS},
        replies,
    )


def _summary(frame: pd.DataFrame, truth: pd.Series, how: str, **replies: str) -> Case:
    settings = {"value": truth.name, "by": truth.index.name, "how": how}
    return Case(
        frame, "summary", lambda a: exact(a.result.values.reindex(truth.index), truth), settings, replies
    )


def _adverts(random: Random) -> pd.DataFrame:
    frame = pd.DataFrame(
        index=pd.MultiIndex.from_product([DAYS, ["Brand", "Search", "Video"]], names=["Date", "Campaign"])
    )
    frame["Impressions"] = (random.gamma(2, 400, len(frame)) * np.tile([1, 6, 20], len(DAYS))).astype(
        int
    ) + 50
    frame["Clicks"] = random.binomial(frame["Impressions"], np.tile([0.09, 0.03, 0.004], len(DAYS)))
    return frame.assign(CTR=(frame["Clicks"] / frame["Impressions"]).round(5)).reset_index()


@kind
def revenue_by_region(random: Random) -> Case:
    orders = _orders(random)
    saved = as_saved(orders, random, money="Revenue", total="Revenue")
    return _summary(saved, orders.groupby("Region")["Revenue"].sum(), "sum")


@kind
def click_rate_by_campaign(random: Random) -> Case:
    adverts = _adverts(random)
    sums = adverts.groupby("Campaign")[["Clicks", "Impressions"]].sum()
    return _summary(as_saved(adverts, random), (sums["Clicks"] / sums["Impressions"]).rename("CTR"), "mean")


@kind
def order_total_on_each_line(random: Random) -> Case:
    orders = _orders(random, 500).rename(columns={"Revenue": "Order total"})
    lines = orders.loc[orders.index.repeat(random.integers(1, 5, len(orders)))]
    lines = lines.assign(Item=[f"P{k}" for k in lines.groupby("Order").cumcount()])
    return _summary(as_saved(lines, random), orders.groupby("Region")["Order total"].sum(), "sum")


@kind
def counted_ratings(random: Random) -> Case:
    index = pd.MultiIndex.from_product(
        [REGIONS, ["Web", "Shop"], range(1, 6)], names=["Region", "Channel", "Rating"]
    )
    frame = pd.DataFrame({"Count": random.negative_binomial(2, 0.05, len(index)) + 1}, index).reset_index()
    cases = frame.loc[frame.index.repeat(frame["Count"])]
    return _summary(as_saved(frame, random), cases.groupby("Region")["Rating"].mean(), "mean", count="Yes")


@kind
def orders_by_month(random: Random) -> Case:
    orders = _orders(random)
    return _change(
        as_saved(orders, random, money="Revenue", gappy=("Region",)), "Revenue", _by_month(orders, "Revenue")
    )


@kind
def pasted_twice(random: Random) -> Case:
    orders = _orders(random)
    twice = pd.concat([orders, orders[orders["Date"] >= "2024-06-10"]])
    return _change(as_saved(twice, random), "Revenue", _by_month(orders, "Revenue"), repeats="Copies")


@kind
def click_rate_by_month(random: Random) -> Case:
    adverts = _adverts(random)
    return _change(
        as_saved(adverts, random), "CTR", _by_month(adverts, "Clicks") / _by_month(adverts, "Impressions")
    )


@kind
def headcount(random: Random) -> Case:
    staff = 80 + np.cumsum(random.poisson(0.3, (len(DAYS), 5)) - random.poisson(0.25, (len(DAYS), 5)), axis=0)
    name = str(random.choice(["Headcount", "HC", "Belegschaft"]))
    ends = staff[DAYS.isin(pd.to_datetime(["2024-05-31", "2024-06-30"]))].sum(axis=1)
    return _change(as_saved(long_form(staff, DAYS, name), random), name, ends, measure="as it stood")


@kind
def signups_to_date(random: Random) -> Case:
    new = pd.DataFrame({"Date": DAYS, "New": random.negative_binomial(5, 0.2, len(DAYS))})
    name = str(random.choice(["Signups to date", "Members"]))
    frame = pd.DataFrame({"Date": DAYS, name: new["New"].cumsum()})
    return _change(as_saved(frame, random), name, _by_month(new, "New"), measure="the rise")


@kind
def amount_with_a_house_name(random: Random) -> Case:
    frame = long_form(random.gamma(4, 120, (len(DAYS), 4)).round(2), DAYS, "NetVal")
    return _change(as_saved(frame, random), "NetVal", _by_month(frame, "NetVal"), measure="added up")
