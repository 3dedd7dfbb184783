"""Tables whose answer is what a lever or an event did."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from core.questions.answer import Answer

from .cases import Case, Mark, Random, as_saved, interval, kind, long_form, wandering


def _effect(frame: pd.DataFrame, lever: str, outcome: str, truth: float, **settings: Any) -> Case:
    def mark(found: Answer[Any]) -> Mark:
        move = settings.get("move")
        return interval(*(found.result.between(*move) if move else found.result.change), truth, 0.95)

    return Case(frame, "effect", mark, {"lever": lever, "outcome": outcome, **settings})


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
