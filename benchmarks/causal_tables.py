"""Tables like a business's, from a known graph: mixed columns, and panels with delayed causes."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import expit

from core.questions.causes.knowledge import Arrow
from core.questions.causes.simulation import NOISES
from core.stats.arrays import zscores

_KINDS = {"number": 0.4, "amount": 0.25, "yes_no": 0.15, "category": 0.1, "scale": 0.1}
_CURVES: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    lambda x: np.tanh(1.5 * x),
    lambda x: np.minimum(x**2, 6),
    lambda x: np.maximum(x, 0),
)
_CURVED_SHARE = 0.3


def _pull(column: np.ndarray, kind: str, rng: np.random.Generator) -> np.ndarray:
    """What one cause adds to an effect. An amount acts by its value or by its log, at random."""
    if kind == "category":
        shape = rng.permutation(4)[column]
    elif kind in ("yes_no", "scale"):
        shape = column
    else:
        shape = zscores(np.log(column) if kind == "amount" and rng.random() < 0.5 else column)
        if rng.random() < _CURVED_SHARE:
            shape = _CURVES[rng.integers(len(_CURVES))](shape)
    return rng.uniform(0.4, 1.0) * rng.choice([-1, 1]) * zscores(shape)


def _draw(kind: str, pulls: list[np.ndarray], rows: int, rng: np.random.Generator) -> np.ndarray:
    signal = sum(pulls, np.zeros(rows))
    if kind == "yes_no":
        return (rng.random(rows) < expit(1.5 * signal - rng.uniform(0, 1.2))).astype(int)
    if kind == "category":
        loadings = [rng.permutation([-1.2, -0.4, 0.4, 1.2]) for _ in pulls]
        return (rng.gumbel(size=(rows, 4)) + sum(map(np.outer, pulls, loadings))).argmax(axis=1)
    latent = zscores(signal + rng.uniform(0.6, 1.0) * NOISES[rng.choice(list(NOISES))](rng, rows))
    if kind == "scale":
        return np.digitize(latent, [-1.2, -0.4, 0.4, 1.2]) + 1
    return np.exp(4 + 0.7 * latent) if kind == "amount" else 50 + 10 * latent


def mixed_problem(count: int = 10, rows: int = 1500, *, seed: int = 0) -> tuple[pd.DataFrame, list[Arrow]]:
    """A table of numbers, skewed amounts, yes/no columns, categories and scales, and its true arrows.

    Three in ten of the numbers' links curve. The column "outcome" is yes/no, and has three causes.
    """
    rng = np.random.default_rng([seed, count])
    kinds = [*rng.choice(list(_KINDS), count - 1, p=list(_KINDS.values())).tolist(), "yes_no"]
    numbers = rng.permutation(count - 1)
    names = [*(f"{kind} {number}" for kind, number in zip(kinds, numbers, strict=False)), "outcome"]
    columns: list[np.ndarray] = []
    truth = []
    for place, kind in enumerate(kinds):
        causes = np.flatnonzero(rng.random(place) < 3.4 / (count - 1))
        if place == count - 1:
            causes = rng.choice(place, min(3, place), replace=False)
        pulls = [_pull(columns[cause], kinds[cause], rng) for cause in causes]
        columns.append(_draw(kind, pulls, rows, rng))
        truth += [(names[cause], names[place]) for cause in causes]
    words = {"yes_no": np.array(["No", "Yes"]), "category": np.array(["North", "East", "South", "West"])}
    table = {
        name: words[kind][column] if kind in words else column.round(2)
        for name, kind, column in zip(names, kinds, columns, strict=True)
    }
    return pd.DataFrame(table)[sorted(names)], truth


def panel_problem(
    delay: int, *, memory: float = 0.0, echo: float = 0.0, shops: int = 8, weeks: int = 150, seed: int = 0
) -> pd.DataFrame:
    """sales = 2 x the ads of `delay` weeks before - 25 x price + the shop's level + noise. Rain does nothing.

    Big shops have more of everything. `memory` is the share of the ads, the price and the rain that lasts
    from one week to the next, and `echo` that of the noise in sales.
    """
    from scipy.signal import lfilter

    rng = np.random.default_rng(seed)
    size = rng.uniform(0, 1, (shops, 1))

    def wander(lasting: float) -> np.ndarray:
        shocks = NOISES[rng.choice(list(NOISES))](rng, shops * (weeks + 50)).reshape(shops, -1)
        return lfilter([np.sqrt(1 - lasting**2)], [1, -lasting], shocks)

    ads = 200 + 200 * size + 40 * wander(memory)
    price = 9 + 3 * size + wander(memory)
    rain = 30 + 10 * size + 5 * wander(memory)
    sales = 400 + 600 * size + 2 * np.roll(ads, delay, axis=1) - 25 * price + 40 * wander(echo)
    keys = [
        [f"Shop {shop + 1}" for shop in range(shops)],
        pd.date_range("2022-01-03", periods=weeks, freq="7D"),
    ]
    columns = {"ads": ads, "price": price, "rain": rain, "sales": sales}
    values = {name: column[:, -weeks:].ravel().round(2) for name, column in columns.items()}
    return pd.DataFrame(values, pd.MultiIndex.from_product(keys, names=["shop", "week"])).reset_index()
