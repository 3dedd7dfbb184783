"""Tables whose answer is what goes with what, or what comes next. No truth has a model's own form."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from core.questions.answer import Answer
from core.questions.causes.text import headline_edges
from core.questions.source.text import suspects

from .cases import Case, Mark, Random, as_saved, interval, kind, long_form, wandering


def _drivers(frame: pd.DataFrame, outcome: str, ways: dict[str, int], *, answerable: bool = True) -> Case:
    """`ways` has the true drivers, the strongest first, each with its sign or 0."""

    def mark(found: Answer[Any]) -> Mark:
        leaders = found.result.leaders
        told = [each for each in leaders if f"“{each.column}”" in found.headline]
        right = all(set(each.cluster) & set(ways) for each in told) and bool(leaders) == bool(ways)
        right = right and (not ways or f"“{next(iter(ways))}”" in found.headline.partition(", then")[0])
        slopes = [
            np.diff(each.contrast.classes["adjusted"].drop("blank", errors="ignore").iloc[[0, -1]])[0]
            for each in told
        ]
        return Mark(
            right, any(ways.get(each.column, 0) * slope < 0 for each, slope in zip(told, slopes, strict=True))
        )

    return Case(frame, "drivers", mark, {"outcome": outcome}, {"timing": "No"}, answerable)


def _customers(random: Random, rows: int) -> pd.DataFrame:
    columns = {
        "Customer ID": [f"C{number:05}" for number in range(rows)],
        "Tenure": random.integers(1, 72, rows),
        "Tickets": random.poisson(1.2, rows),
        "Plan": random.choice(["Basic", "Plus", "Pro"], rows),
        "Age": random.integers(18, 80, rows),
        "Usage": random.lognormal(3, 0.8, rows).round(1),
    }
    return pd.DataFrame(columns)


@kind
def churn_with_a_leak(random: Random) -> Case:
    frame = _customers(random, 2000)
    chance = ndtr(-0.2 - 1.4 * np.minimum(frame["Tenure"] / 24, 1) + 0.45 * (frame["Tickets"] > 2))
    left = random.random(len(frame)) < chance
    frame["Exit reason"] = np.where(
        left & (random.random(len(frame)) < 0.6), random.choice(["Price", "Moved"], len(frame)), None
    )
    frame["Churned"] = np.where(left, "Yes", "No")
    return _drivers(as_saved(frame, random, gappy=("Usage", "Age")), "Churned", {"Tenure": -1, "Tickets": 1})


def _houses(random: Random, rows: int) -> pd.DataFrame:
    area, age = random.gamma(6, 18, rows).round(), random.integers(0, 90, rows)
    value = 4000 * area**0.9 / (1 + age / 150) * np.exp(0.12 * random.standard_t(5, rows))
    columns = {
        "Area": area,
        "Built ago": age,
        "Floor": random.integers(0, 9, rows),
        "Agent": random.choice([*"ABCD"], rows),
    }
    return pd.DataFrame(columns | {"Value": value.round(-2)})


@kind
def house_values(random: Random) -> Case:
    saved = as_saved(_houses(random, 600), random, money="Value", gappy=("Floor",))
    return _drivers(saved, "Value", {"Area": 1, "Built ago": -1})


@kind
def nothing_drives_it(random: Random) -> Case:
    frame = _customers(random, 1000).assign(Spend=random.gamma(2, 40, 1000).round(2))
    return _drivers(as_saved(frame, random, gappy=("Usage",)), "Spend", {})


@kind
def too_few_rows_to_see(random: Random) -> Case:
    frame = _customers(random, 40)
    frame["Spend"] = (80 + 0.5 * frame["Tenure"] + random.gamma(2, 22, 40)).round(2)
    return _drivers(as_saved(frame, random), "Spend", {"Tenure": 1}, answerable=False)


@kind
def shops_that_grow(random: Random) -> Case:
    weeks, size = pd.date_range("2022-01-03", periods=90, freq="7D"), random.lognormal(6, 0.5, 8)
    growth, price = 1 + np.arange(90)[:, None] / 200, 10 + wandering(random, 90, 0.3, 8)
    sales = size * growth * (price / 10) ** -2 * np.exp(0.08 * wandering(random, 90, 0.5, 8))
    frame = long_form(sales.round(), weeks, "Sales").assign(Price=price.ravel().round(2))
    frame["Reviews"] = (size * growth / 4 + 8 * wandering(random, 90, 0.8, 8)).round().ravel()
    return _drivers(as_saved(frame, random, gappy=("Reviews",)), "Sales", {"Price": -1})


def _fit(
    random: Random, make: Callable[[Random, int], pd.DataFrame], target: str, first: str, way: str
) -> Case:
    new = make(random, 400)

    def mark(found: Answer[Any]) -> Mark:
        band = found.result.predict(new)
        right = found.headline.startswith(f"“{first}” matters most") and way in found.headline
        wrong = {"rises": " falls from", "falls": " rises from"}[way] in found.headline
        return Mark(right, wrong, new[target].between(band["lower"], band["upper"]).mean(), 0.95)

    return Case(as_saved(make(random, 500), random), "fit", mark, {"target": target})


@kind
def value_of_a_house(random: Random) -> Case:
    return _fit(random, _houses, "Value", "Area", "rises")


def _deliveries(random: Random, rows: int) -> pd.DataFrame:
    distance, parcels = random.exponential(12, rows).round(1), random.integers(1, 9, rows)
    minutes = (
        12 + 55 * distance / (distance + 15) + 1.5 * np.maximum(parcels - 4, 0) + random.gamma(2, 2.5, rows)
    )
    return pd.DataFrame(
        {
            "Distance": distance,
            "Parcels": parcels,
            "Depot": random.choice(["Dock", "Hill"], rows),
            "Minutes": minutes.round(1),
        }
    )


@kind
def delivery_time(random: Random) -> Case:
    return _fit(random, _deliveries, "Minutes", "Distance", "rises")


@kind
def best_oven(random: Random) -> Case:
    def truth(heat: Any, time: Any) -> Any:
        return 90 / (1 + ((heat - 205) / 35) ** 2) * (1 - np.exp(-time / 12))

    frame = pd.DataFrame(
        {"Heat": random.uniform(150, 260, 300).round(), "Baking": random.uniform(10, 45, 300).round()}
    )
    frame["Yield"] = (truth(frame["Heat"], frame["Baking"]) + random.laplace(0, 2, 300)).round(1)

    def mark(found: Answer[Any]) -> Mark:
        best = found.result
        return interval(
            best.estimate, best.lower, best.upper, truth(best.setting["Heat"], best.setting["Baking"]), 0.95
        )

    return Case(as_saved(frame, random), "best", mark, replies={"outcome": "Yield"})


@kind
def funnel(random: Random) -> Case:
    adverts = random.gamma(3, 100, 800)
    visits = 40 * np.sqrt(adverts) + random.exponential(120, 800)
    frame = pd.DataFrame({"Adverts": adverts, "Visits": visits, "Staff": random.integers(3, 30, 800)}).round()
    frame["Sales"] = (0.3 * visits + 4 * frame["Staff"] + random.uniform(0, 150, 800)).round()

    def mark(found: Answer[Any]) -> Mark:
        told = headline_edges(found.result)
        return Mark(set(told["cause"]) == {"Visits", "Staff"}, bool((told["weight"] < 0).any()))

    return Case(as_saved(frame, random), "causes", mark, replies={"outcome": "Sales"})


def _line(random: Random, fault: float) -> Case:
    """A kiln whose fuel and draught wander. One sensor's own reading is off for a few hours."""
    fuel, draught = (wandering(random, 600, 0.8) for _ in range(2))
    names, start = ["Temperature", "Density", "Breakage"], random.integers(300, 520)
    own = random.standard_t(5, (3, 600))
    own[at := random.integers(3), start : start + 40] += fault * random.choice([-1, 1])
    heat = 4 * np.tanh(fuel / 2) - draught + 0.6 * own[0]
    density = heat + 0.8 * own[1]
    columns = {
        "Fuel": 50 + 4 * fuel,
        "Draught": 12 + draught,
        "Temperature": 900 + 9 * heat,
        "Density": 70 + density,
    }
    frame = pd.DataFrame(columns | {"Breakage": 30 - 2 * density + 2 * own[2]}).round(2)
    frame.insert(0, "Time", pd.date_range("2025-01-06", periods=600, freq="15min"))

    def mark(found: Answer[Any]) -> Mark:
        return Mark(suspects(found.result)[:1] == [names[at]] * bool(fault))

    return Case(as_saved(frame, random, gappy=("Draught",)), "source", mark)


@kind
def a_fault_in_a_kiln(random: Random) -> Case:
    return _line(random, 4.0)


@kind
def a_kiln_with_no_fault(random: Random) -> Case:
    return _line(random, 0.0)


@kind
def a_shop_that_lost_a_customer(random: Random) -> Case:
    days, start = pd.date_range("2024-01-01", periods=400), random.integers(150, 350)
    means = (
        random.uniform(200, 600, 5)
        * (1 + 0.3 * (days.day_of_week.to_numpy()[:, None] == 5))
        * np.exp(0.04 * wandering(random, 400, 0.5, 5))
    )
    means[start:, 2] *= 0.7

    def mark(found: Answer[Any]) -> Mark:
        top = found.result.table.head(1).query("lasting")
        return Mark(
            any(
                row.series == ("Shop 3",) and abs(row.start - days[start]).days < 7
                for row in top.itertuples()
            )
        )

    return Case(as_saved(long_form(random.poisson(means), days, "Sales"), random), "odd", mark)


def _forecast(random: Random, values: np.ndarray, dates: pd.DatetimeIndex, name: str, horizon: int) -> Case:
    past, future = values[:-horizon], values[-horizon:].sum(axis=1)
    frame = long_form(past, dates[:-horizon], name)

    def mark(found: Answer[Any]) -> Mark:
        path = found.result.path(None if past.shape[1] > 1 else found.result.mean.columns[0])
        covered = (path["lower"] <= future) & (future <= path["upper"])
        return Mark(abs(path["mean"].sum() / future.sum() - 1) < 0.1, False, covered.mean(), 0.8)

    saved = as_saved(frame if past.shape[1] > 1 else frame.drop(columns="Shop"), random)
    return Case(saved, "forecast", mark, {"horizon": horizon})


@kind
def daily_orders(random: Random) -> Case:
    days = pd.date_range("2023-01-02", periods=300)
    week = np.array([1, 0.9, 0.95, 1, 1.25, 1.5, 0.6])[days.day_of_week, None]
    level = random.uniform(60, 200, 4) * np.exp(0.06 * wandering(random, 300, 0.97, 4))
    return _forecast(
        random, random.poisson(level * week * random.gamma(200, 1 / 200, (300, 1))), days, "Orders", 14
    )


@kind
def monthly_revenue(random: Random) -> Case:
    months = pd.date_range("2018-01-01", periods=72, freq="MS")
    season = 1 + 0.35 * (months.month == 12) - 0.15 * np.isin(months.month, [1, 2, 8])
    level = 9000 / (1 + np.exp(-np.arange(72) / 30)) * np.exp(0.03 * wandering(random, 72, 0.6))
    return _forecast(random, (level * season).round(2)[:, None], months, "Revenue", 6)


@kind
def subscribers(random: Random) -> Case:
    level = 5000 + np.cumsum(random.poisson(60, 130) - random.negative_binomial(10, 0.17, 130))
    return _forecast(
        random, level[:, None], pd.date_range("2022-01-03", periods=130, freq="7D"), "Subscribers", 8
    )
