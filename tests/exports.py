"""Simulated files of the kinds that shops, ad platforms and ledgers export. Each has its truth in its
rows."""

import numpy as np
import pandas as pd

from core import read_table

DAYS = pd.date_range("2025-01-01", "2025-04-30")


def uploaded(frame):
    return read_table(frame.to_csv(index=False).encode()).frame


def april(frame, time):
    return frame[frame[time].dt.month == 4]


def grid(**keys):
    return pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)


def campaigns(seed=0):
    """Each campaign's click rate rises in April, and the overall one falls."""
    random, rows = np.random.default_rng(seed), grid(Day=DAYS, Campaign=["Brand", "Display"])
    late, brand = rows["Day"].dt.month == 4, rows["Campaign"] == "Brand"
    rows["Impressions"] = random.poisson(np.where(brand, 900, np.where(late, 60_000, 20_000)))
    rows["Clicks"] = random.binomial(rows["Impressions"], np.where(brand, 0.1, 0.004) * (1 + 0.2 * late))
    return rows.assign(CTR=(100 * rows["Clicks"] / rows["Impressions"]).map("{:.2f}%".format))


def headcount(seed=0):
    rows = grid(Date=DAYS, Site=["Hull", "York", "Bath"])
    moves = pd.Series(np.random.default_rng(seed).integers(-2, 4, len(rows)))
    return rows.assign(Headcount=200 + moves.groupby(rows["Site"]).cumsum())


def order_lines(seed=0, orders=400):
    random = np.random.default_rng(seed)
    times = DAYS[0] + pd.to_timedelta(np.sort(random.integers(0, 120 * 86_400, orders)), "s")
    order = np.arange(orders).repeat(random.integers(1, 4, orders))
    item = random.integers(0, 4, len(order))
    rows = pd.DataFrame({"Order": [f"#{1000 + each}" for each in order], "Created": times[order]})
    rows["Item"], rows["Price"] = (
        np.array(["Cap", "Mug", "Pin", "Tee"])[item],
        np.array([18, 12, 3, 25])[item],
    )
    rows["Quantity"] = random.integers(1, 4, len(rows))
    rows["Subtotal"] = (rows["Price"] * rows["Quantity"]).groupby(order).transform("sum")
    return rows.assign(Total=(1.08 * rows["Subtotal"]).round(2))


def payments(seed=0, count=900):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"id": [f"ch_{each}" for each in range(count)]})
    rows["Created"] = DAYS[0] + pd.to_timedelta(np.sort(random.integers(0, 120 * 86_400, count)), "s")
    dollars, currency = random.gamma(4, 12, count).round(2), random.choice(["usd", "eur", "jpy"], count)
    rows["Amount"] = (dollars * pd.Series(currency).map({"usd": 1, "eur": 0.9, "jpy": 150})).round(2)
    return rows.assign(Currency=currency, **{"Converted Amount": dollars, "Converted Currency": "usd"})


def sales_list(seed=0, count=3000, days=1095):
    """Single sales, with no ID, until 30 December."""
    random = np.random.default_rng(seed)
    dates = pd.Timestamp("2024-12-30") - pd.to_timedelta(
        np.sort(np.r_[0, random.integers(0, days, count - 1)])[::-1], "D"
    )
    rows = pd.DataFrame({"Date": dates, "Product code": random.choice([f"P-{n}" for n in range(8)], count)})
    rows["Category"] = random.choice(["Chairs", "Lamps", "Tables"], count)
    return rows.assign(Sales=random.gamma(3, 40, count).round(2))


def customers(seed=0, count=3000):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {"Plan": random.choice(["Basic", "Plus", "Pro"], count), "Tenure": random.integers(1, 70, count)}
    )
    rows["Call"] = np.where(random.random(count) < np.where(rows["Plan"] == "Pro", 0.7, 0.3), "Yes", "No")
    chance = 0.5 - 0.12 * (rows["Call"] == "Yes") - 0.1 * (rows["Plan"] == "Pro") - rows["Tenure"] / 300
    return rows.assign(Churned=np.where(random.random(count) < chance, "Yes", "No"))


def weekly_shops(seed=0):
    rows = grid(Week=pd.date_range("2023-01-02", periods=110, freq="7D"), Shop=list("ABCD"))
    return rows.assign(Sales=np.random.default_rng(seed).normal(800, 30, len(rows)).round())
