"""Small tables in which the true effect is known."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from core import Roles

WEEKLY = Roles(outcome="sales", time="week", groups=["shop"])


def staff(rows=800, effect=5.0, seed=0):
    """The middle-aged are trained most and paid most. Training adds `effect`."""
    rng = np.random.default_rng(seed)
    age = rng.uniform(20, 60, rows)
    prime = 1 - ((age - 40) / 20) ** 2
    trained = rng.random(rows) < expit(3 * prime - 2)
    pay = 30 + 20 * prime + effect * trained + 3 * rng.normal(size=rows)
    return pd.DataFrame(
        {"Age": age, "Noise": rng.normal(size=rows), "Trained": np.where(trained, "Yes", "No"), "Pay": pay}
    )


def doses(curve, rows=800, seed=0):
    """`x` moves both `dose` and `y`, along curves."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, rows)
    dose = np.sin(2 * x) + 0.5 * x + rng.normal(size=rows)
    return pd.DataFrame(
        {"x": x, "dose": dose, "y": curve(dose) + 3 * np.sin(2 * x) + x + rng.normal(size=rows)}
    )


def shops(delay=1, count=6, weeks=100, seed=0):
    """Sales are twice the earlier ads, less 25 times the price. Big shops charge more and sell more."""
    rng = np.random.default_rng(seed)
    size = np.linspace(0, 1, count)[:, None]
    ads = 300 + lfilter([1], [1, -0.5], rng.uniform(-60, 60, (count, weeks + delay)))
    price = 9 + 3 * size + rng.uniform(-1.5, 1.5, (count, weeks))
    sales = 2 * ads[:, :weeks] - 25 * price + 600 * size + rng.uniform(-40, 40, (count, weeks))
    return pd.DataFrame(
        {
            "week": np.tile(pd.date_range("2022-01-03", periods=weeks, freq="7D"), count),
            "shop": np.repeat([f"Shop {letter}" for letter in "ABCDEFGH"[:count]], weeks),
            "ads": ads[:, delay:].ravel(),
            "price": price.ravel(),
            "sales": sales.ravel(),
        }
    )


def chain(rows=800, direct=-1.0, noise="uniform", seed=0):
    """Ads bring visits, which add 3 to sales for each ad. Their own arrow to sales is `direct`."""
    draw = getattr(np.random.default_rng(seed), noise)
    ads, visits, sales = draw(size=(3, rows))
    visits += 1.5 * ads
    return pd.DataFrame({"ads": ads, "visits": visits, "sales": sales + 2 * visits + direct * ads})


def emails(rows=9000, lift=0.6, seed=0):
    """An offer at random brings visits, and only visitors spend. It adds `lift` times 4, the usual spend."""
    rng = np.random.default_rng(seed)
    arm, channel = rng.choice(["No email", "Offer", "Reminder"], rows), rng.choice(["Web", "Phone"], rows)
    visited = rng.random(rows) < 0.2 * (1 + lift * (arm == "Offer"))
    spend = visited * (rng.random(rows) < 0.5) * rng.gamma(4, 10, rows)
    return pd.DataFrame(
        {
            "Age": rng.integers(18, 80, rows),
            "Channel": channel,
            "Email": arm,
            "Visited": visited,
            "Spend": spend.round(2),
        }
    )


def rollout(starts, count=12, weeks=40, gain=lambda since: 30 + 0 * since, drift=0.0, seed=0):
    """The first shops start in the weeks `starts`, and then gain this much. Those may also `drift` apart."""
    rng = np.random.default_rng(seed)
    since = np.arange(weeks)[:, None] - np.pad(starts, (0, count - len(starts)), constant_values=10**6)
    sales = rng.uniform(300, 900, count) + 40 * rng.normal(size=(weeks, 1)) + 4 * rng.normal(size=since.shape)
    sales += np.where(since >= 0, gain(since), 0) + drift * np.arange(weeks)[:, None] * (
        np.arange(count) < len(starts)
    )
    keys = [pd.date_range("2023-01-02", periods=weeks, freq="7D"), [f"Shop {k}" for k in range(count)]]
    index = pd.MultiIndex.from_product(keys, names=["Week", "Shop"])
    return pd.DataFrame(
        {"Scheme": (since >= 0).ravel(), "Sales": sales.ravel().round(1)}, index
    ).reset_index()
