"""Simulated weeks of spending and sales, with what any other split would have brought."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

LEVERS = ["TV", "Search", "Social", "Radio"]
KINDS = {
    "own": "The model's own shapes",
    "other": "Other shapes: roots, logs, ceilings and S-curves, with boxed or late carry-over",
    "multiplied": "Other shapes, times the season, with errors that linger",
    "together": "Other shapes, and two channels that move together",
    "idle": "Other shapes, and one channel that does nothing",
}
_BENDS: list[Callable[[np.ndarray], np.ndarray]] = [
    np.sqrt,
    lambda a: np.log1p(2 * a),
    lambda a: 1 - np.exp(-a),
    lambda a: np.tanh(0.6 * a),
    lambda a: scipy.special.expit(3 * (a - 0.9)) - scipy.special.expit(-2.7),
]


@dataclass(frozen=True)
class Market:
    frame: pd.DataFrame
    paybacks: np.ndarray
    brought: Callable[[np.ndarray], float]
    """In an average week, had each channel's spending been scaled to these averages."""
    together: bool

    @property
    def spends(self) -> np.ndarray:
        return self.frame[LEVERS].mean().to_numpy()

    def gain(self, spends: np.ndarray) -> float:
        return self.brought(spends) - self.brought(self.spends)

    def possible(self, today: np.ndarray) -> float:
        """The most that any split gains, within half to twice each spend. Twins keep their proportions."""
        unit = today.sum()
        rules = [scipy.optimize.LinearConstraint(np.ones(len(today)), 1, 1)]
        if self.together:
            rules.append(scipy.optimize.LinearConstraint([0, 1, -today[1] / today[2], 0], 0, 0))
        searches = (
            scipy.optimize.minimize(
                lambda shares: -100 * self.gain(shares * unit) / unit,
                start,
                bounds=[(each / 2 / unit, each * 2 / unit) for each in today],
                constraints=rules,
            )
            for start in (today / unit, *np.random.default_rng(0).dirichlet(np.ones(len(today)), 3))
        )
        return max(self.gain(each.x * unit) for each in searches if each.success) - self.gain(today)


def market(kind: str, seed: int, weeks: int = 156, noise_share: float = 0.02) -> Market:
    """Two channels come in bursts and two are always on. All follow the season, which moves sales too."""
    random = np.random.default_rng([seed, list(KINDS).index(kind)])
    warm = 20
    t = np.arange(-warm, weeks)
    season = np.sin(2 * np.pi * t / 52.18 + random.uniform(0, 6))
    spends = (
        random.uniform(3000, 12000, 4) * random.lognormal(0, 0.45, (len(t), 4)) * (1 + 0.3 * season[:, None])
    )
    for bursts in (0, 3):
        spends[:, bursts] *= 1.8 * (random.random(len(t) // 2 + 1) < 0.55).repeat(2)[: len(t)]
    if kind == "together":
        spends[:, 2] = 0.7 * spends[:, 1] * random.lognormal(0, 0.03, len(t))
    spends = spends.round()
    today = spends[warm:].mean(axis=0)
    paybacks = random.uniform(0.5, 4, 4)
    if kind == "idle":
        paybacks[random.integers(4)] = 0
    responses = [_response(kind, random) for _ in LEVERS]
    lift = 1 + 0.15 * season[warm:] * (kind == "multiplied")

    def shapes(averages: np.ndarray) -> np.ndarray:
        scaled = (spends * averages / today**2).T
        return np.array([each(x)[warm:] * lift for each, x in zip(responses, scaled, strict=True)])

    weights = paybacks * today / shapes(today).mean(axis=1)
    noise = random.normal(0, 200_000 * noise_share, weeks)
    if kind == "multiplied":
        noise = scipy.signal.lfilter([0.87], [1, -0.5], noise)
    price = random.normal(10, 0.5, weeks).round(2)
    base = 200_000 * (1 + 0.15 * season[warm:]) * (1 + random.uniform(-0.05, 0.15) * t[warm:] / weeks)
    frame = pd.DataFrame(spends[warm:], columns=LEVERS).assign(
        Week=pd.date_range("2022-01-03", periods=weeks, freq="7D"),
        Price=price,
        Revenue=(base - 8000 * (price - 10) + weights @ shapes(today) + noise).round(),
    )
    return Market(
        frame, paybacks, lambda averages: float(weights @ shapes(averages).mean(axis=1)), kind == "together"
    )


def _response(kind: str, random: np.random.Generator) -> Callable[[np.ndarray], np.ndarray]:
    lags = np.arange(20)
    if kind == "own":
        kernel, half = random.uniform(0, 0.75) ** lags, random.uniform(0.5, 2)
        bend = lambda a: a / (a + half)  # noqa: E731
    else:
        kernels = [lags < random.integers(1, 5), random.uniform(0.3, 0.8) ** (lags - random.integers(3)) ** 2]
        kernel, bend = kernels[random.integers(2)], _BENDS[random.integers(len(_BENDS))]
    return lambda x: bend(np.convolve(x, kernel / kernel.sum())[: len(x)])
