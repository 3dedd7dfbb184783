"""Tables whose answer is what a lever or an event did."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from core.questions.answer import Answer
from core.tables.roles import DESIGN_WORDS, Design

from .cases import KINDS, Case, Mark, Random, as_saved, interval, kind, long_form, wandering


def _effect(
    frame: pd.DataFrame,
    lever: str,
    outcome: str,
    truth: float,
    design: Design = "observed",
    after: str = "",
    **settings: Any,
) -> Case:
    def mark(found: Answer[Any]) -> Mark:
        move = settings.get("move")
        return interval(*(found.result.between(*move) if move else found.result.change), truth, 0.95)

    replies = {"design": DESIGN_WORDS[design], "order": after}
    return Case(
        frame, "effect", mark, {"lever": lever, "outcome": outcome, **settings}, replies, design=design
    )


def _training(random: Random, gain: Callable[[np.ndarray], np.ndarray]) -> Case:
    rows = 1200
    tenure, grade = random.gamma(2, 3, rows).round(1), random.integers(1, 6, rows)
    trained = random.random(rows) < ndtr(-0.9 + 0.8 * (tenure < 4) + 0.2 * grade)
    usual = 40 + 9 * np.log1p(tenure) + 3 * grade + random.gamma(2, 4, rows)
    columns = {"Tenure": tenure, "Grade": grade, "Site": random.choice(["Dock", "Hill"], rows)}
    frame = pd.DataFrame(
        columns
        | {"Trained": np.where(trained, "Yes", "No"), "Output": (usual + trained * gain(usual)).round(1)}
    )
    return _effect(as_saved(frame, random, gappy=("Site",)), "Trained", "Output", gain(usual).mean())


@kind
def training_that_helps(random: Random) -> Case:
    return _training(random, lambda usual: 0.06 * usual)


@kind
def training_that_does_nothing(random: Random) -> Case:
    return _training(random, np.zeros_like)


@kind
def price_and_units(random: Random) -> Case:
    footfall = random.gamma(8, 50, 900)
    price = (6 + footfall / 200 + random.uniform(-1.5, 1.5, 900)).round(2)
    units = random.poisson(footfall * 0.6 * (price / 8) ** -1.5)
    frame = pd.DataFrame({"Footfall": footfall.round(), "Price": price, "Units": units})
    truth = 0.6 * footfall.mean() * ((8.5 / 8) ** -1.5 - (7.5 / 8) ** -1.5)
    return _effect(as_saved(frame, random, money="Price"), "Price", "Units", truth, move=(7.5, 8.5))


@kind
def a_chance_near_its_bounds(random: Random) -> Case:
    income = random.lognormal(0, 0.4, 1500)
    deposit = (10 * income + random.gamma(3, 3, 1500)).round(1)

    def chance(paid: Any) -> np.ndarray:
        return ndtr((paid - 19) / 3.5 + 0.8 * np.log(income))

    frame = pd.DataFrame({"Income": (40_000 * income).round(-2), "Deposit": deposit})
    frame["Approved"] = np.where(random.random(1500) < chance(deposit), "Yes", "No")
    return _effect(
        as_saved(frame, random), "Deposit", "Approved", (chance(26) - chance(13)).mean(), move=(13, 26)
    )


def _campaign(random: Random, lift: float) -> Case:
    weeks = pd.date_range("2023-01-02", periods=70, freq="7D")
    shared = 0.1 * wandering(random, 70, 0.8)[:, None] * random.uniform(0.5, 1.5, 16)
    usual = random.lognormal(7, 0.4, 16) * np.exp(shared + 0.05 * wandering(random, 70, 0.4, 16))
    gain = np.zeros_like(usual)
    gain[60:, :2] = lift * usual[60:, :2]
    frame = as_saved(long_form((usual + gain).round(2), weeks, "Sales"), random, money="Sales")

    def mark(found: Answer[Any]) -> Mark:
        return interval(*found.result.interval, gain[60:].sum(axis=1).mean(), found.result.level)

    return Case(frame, "impact", mark, {"start": str(weeks[60].date()), "treated": ["Shop 1", "Shop 2"]})


@kind
def campaign_that_works(random: Random) -> Case:
    return _campaign(random, 0.12)


@kind
def campaign_that_does_nothing(random: Random) -> Case:
    return _campaign(random, 0.0)


@kind
def discount_that_pleases(random: Random) -> Case:
    plan = random.choice(["Basic", "Plus", "Pro"], 3000)
    given = random.random(3000) < np.where(plan == "Pro", 0.6, 0.3)
    mood = random.normal(size=3000) + (plan == "Pro")

    def chance(discount: Any) -> np.ndarray:
        return ndtr(-0.3 - 0.5 * (mood + 0.8 * discount) - 0.15 * discount)

    frame = pd.DataFrame(
        {
            "Plan": plan,
            "Discount": np.where(given, "Yes", "No"),
            "Satisfaction": (5 + mood + 0.8 * given).round(1),
        }
    )
    frame["Churned"] = np.where(random.random(3000) < chance(given), "Yes", "No")
    return _effect(
        as_saved(frame, random), "Discount", "Churned", (chance(1) - chance(0)).mean(), after="After"
    )


@kind
def margins_that_grow_with_the_order(random: Random) -> Case:
    line, quantity = random.integers(0, 10, 2000), random.integers(1, 9, 2000)
    worth = 12 * quantity * 1.35**line
    discount = (0.1 + 0.015 * line + random.uniform(-0.1, 0.1, 2000) * (1 + line / 5)).clip(0, 0.6).round(2)
    frame = pd.DataFrame({"Line": [f"Line {k}" for k in line], "Quantity": quantity, "Discount": discount})
    frame["Profit"] = (worth * (0.25 - discount) * random.gamma(4, 0.25, 2000)).round(2)
    return _effect(as_saved(frame, random), "Discount", "Profit", -0.1 * worth.mean(), move=(0.1, 0.2))


def _adverts(random: Random, payback: float) -> Case:
    weeks = pd.date_range("2021-01-04", periods=156, freq="7D")
    spend = random.gamma(2, 1500, 256)
    # It builds for a week, and then fades more slowly than by a fixed share.
    course = np.r_[0.6, 1 / (1 + np.arange(40) / 6) ** 3]
    revenue = (
        40_000
        + payback * np.convolve(spend, course / course.sum())[100:256]
        + 500 * wandering(random, 156, 0.3)
    )
    frame = pd.DataFrame(
        {"Week": weeks, "TV": spend[100:].round(), "Revenue": (revenue + 3000 * (weeks.month == 12)).round()}
    )
    return _effect(as_saved(frame, random), "TV", "Revenue", payback)


@kind
def adverts_that_linger(random: Random) -> Case:
    return _adverts(random, 2.0)


@kind
def adverts_that_do_nothing(random: Random) -> Case:
    return _adverts(random, 0.0)


def _emails(random: Random, lift: float) -> Case:
    arm = random.choice(["No email", "Offer", "Reminder"], 30_000)
    recency = random.integers(1, 13, len(arm))
    usual = 0.2 - recency / 100
    visited = random.random(len(arm)) < usual * (1 + lift * (arm == "Offer"))
    spend = visited * (random.random(len(arm)) < 0.3) * random.lognormal(3.5, 1, len(arm))
    frame = pd.DataFrame(
        {"Recency": recency, "Email": arm, "Visited": visited.astype(int), "Spend": spend.round(2)}
    )
    truth = lift * usual.mean() * 0.3 * np.exp(4)
    return _effect(
        as_saved(frame, random, gappy=("Recency",)),
        "Email",
        "Spend",
        truth,
        "random",
        move=("No email", "Offer"),
    )


def _sessions(random: Random, lift: float) -> Case:
    users = np.arange(1500).repeat(random.geometric(0.25, 1500))
    tested = (random.random(1500) < 0.5)[users]
    minutes = random.gamma(2, 3, 1500)[users] * random.gamma(3, 1 / 3, len(users)) * (1 + lift * tested)
    frame = pd.DataFrame(
        {
            "User": [f"u{user:05}" for user in users],
            "Variant": np.where(tested, "B", "A"),
            "Minutes": minutes.round(2),
        }
    )
    return _effect(as_saved(frame, random), "Variant", "Minutes", 6 * lift, "random")


def _daily_counts(random: Random, lift: float) -> Case:
    days = pd.date_range("2025-03-03", periods=21)
    visitors, usual = (
        random.poisson(6000 * (1 + 0.4 * (days.day_of_week > 4))),
        0.05 * np.exp(0.15 * random.normal(size=21)),
    )
    tested = random.binomial(visitors, 0.2)
    arms = (("Control", visitors - tested, usual), ("New checkout", tested, usual * (1 + lift)))
    frame = pd.concat(
        pd.DataFrame(
            {"Date": days, "Variant": name, "Visitors": count, "Orders": random.binomial(count, rate)}
        )
        for name, count, rate in arms
    )
    return _effect(
        as_saved(frame, random), "Variant", "Orders", lift * np.average(usual, weights=visitors), "random"
    )


def _rollout(random: Random, lift: float, shops: int, starts: list[int], periods: int) -> Case:
    weeks = pd.date_range("2023-01-02", periods=periods, freq="7D")
    shared = 0.1 * wandering(random, periods, 0.8)[:, None] + np.arange(periods)[:, None] / 300
    usual = random.lognormal(6, 0.4, shops) * np.exp(shared + 0.05 * wandering(random, periods, 0.6, shops))
    since = np.arange(periods)[:, None] - np.pad(starts, (0, shops - len(starts)), constant_values=periods)
    gain = usual * lift * np.where(since >= 0, 1 - 0.8 * 0.8 ** np.abs(since), 0)
    frame = long_form((usual + gain).round(2), weeks, "Sales", "Week").assign(
        Scheme=np.where(since >= 0, "Yes", "No").ravel()
    )
    return _effect(
        as_saved(frame, random, money="Sales"), "Scheme", "Sales", gain[since >= 0].mean(), "rollout"
    )


def _whole_shops(random: Random, lift: float) -> Case:
    days = pd.date_range("2024-09-02", periods=150)
    shops = np.exp(0.08 * wandering(random, 150, 0.95, 6) + 0.2 * (days.day_of_week > 4)[:, None])
    usual = shops[:, :, None] * random.lognormal(4.5, 0.4, (6, 8))
    lifted = np.zeros(usual.shape, bool)
    lifted[122:, :2] = True
    index = pd.MultiIndex.from_product(
        [days, [f"Shop {k}" for k in "ABCDEF"], [f"P{k}" for k in range(8)]],
        names=["Date", "Shop", "Product"],
    )
    frame = pd.DataFrame({"Sales": random.poisson(usual * (1 + lift * lifted)).ravel()}, index).reset_index()

    def mark(found: Answer[Any]) -> Mark:
        return interval(*found.result.interval, lift * usual[lifted].sum() / 28, found.result.level)

    return Case(
        as_saved(frame, random),
        "impact",
        mark,
        {"start": str(days[122].date()), "treated": ["Shop A", "Shop B"]},
    )


for _name, _make, _lift in (
    ("email_test", _emails, 0.5),
    ("many_sessions_a_user", _sessions, 0.2),
    ("daily_counts", _daily_counts, 0.15),
    ("staggered_rollout", partial(_rollout, shops=30, starts=[12, 22, 32] * 7, periods=50), 0.12),
    ("rollout_in_three_shops", partial(_rollout, shops=20, starts=[8, 12, 16], periods=24), 0.2),
    ("one_start_after_three_weeks", partial(_rollout, shops=25, starts=[3], periods=6), 0.4),
    ("one_start_after_a_year", partial(_rollout, shops=12, starts=[52, 52], periods=64), 0.2),
    ("campaign_in_whole_shops", _whole_shops, 0.3),
):
    KINDS[_name] = partial(_make, lift=_lift)
    KINDS[f"{_name}_without_effect"] = partial(_make, lift=0.0)
