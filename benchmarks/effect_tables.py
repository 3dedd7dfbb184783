"""Simulated tables whose true effect is known. In each, the same columns drive both lever and outcome."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from core import Roles

HELD = ["a", "b", "c", "d", "e"]


@dataclass(frozen=True)
class Simulated:
    frame: pd.DataFrame
    truth: float
    move: tuple[float, float] | None = None
    """The move of the lever that `truth` is about. None stands for the estimate itself."""
    options: dict[str, Any] = field(default_factory=lambda: {"adjust_for": HELD})


def _background(rng: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Five columns, with their curved push on the lever and on the outcome."""
    a, b, c = rng.normal(size=(3, rows))
    d = rng.exponential(size=rows)
    e = rng.integers(3, size=rows)
    push = 0.6 * np.abs(a) + 0.6 * np.sin(2 * b) + 0.4 * np.tanh(a * c) + 0.5 * (d > 1) - 0.3 * e - 0.4
    base = a**2 + 1.5 * np.sin(2 * b) + a * c + np.sqrt(d) + (d > 1) - 0.5 * e
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "e": np.array(["x", "y", "z"])[e]})
    return frame, push, base


def yes_no(rng: np.random.Generator, rows: int, effect: float = 2, shift: float = 0) -> Simulated:
    """The effect differs from row to row. A negative `shift` makes the lever rare."""
    frame, push, base = _background(rng, rows)
    lever = rng.random(rows) < expit(push + shift)
    outcome = base + lever * effect * (1 + 0.5 * frame["c"]) + rng.normal(size=rows)
    return Simulated(frame.assign(lever=lever, outcome=outcome), effect)


def number(
    rng: np.random.Generator, rows: int, curve: Callable[[Any], Any], move: tuple[float, float] | None = None
) -> Simulated:
    frame, push, base = _background(rng, rows)
    lever = 1.5 * push + rng.normal(size=rows)
    start, end = move or (0, 1)
    outcome = base + curve(lever) + rng.normal(size=rows)
    return Simulated(frame.assign(lever=lever, outcome=outcome), curve(end) - curve(start), move)


def chance(rng: np.random.Generator, rows: int) -> Simulated:
    frame, push, base = _background(rng, rows)
    lever = rng.random(rows) < expit(push)
    odds = 0.6 * base - 1.5
    outcome = rng.random(rows) < expit(odds + 0.7 * lever)
    return Simulated(frame.assign(lever=lever, outcome=outcome), np.mean(expit(odds + 0.7) - expit(odds)))


def whole_groups(rng: np.random.Generator, rows: int, groups: int = 16) -> Simulated:
    """Half of the groups get the lever, and each group has a level of its own."""
    frame, _, base = _background(rng, rows)
    group = np.arange(rows) % groups
    lever = group % 2 == 1
    outcome = base + 2 * lever + rng.normal(size=groups)[group] + rng.normal(size=rows)
    options = {"adjust_for": HELD, "roles": Roles(groups=["group"])}
    return Simulated(frame.assign(group=group, lever=lever, outcome=outcome), 2, options=options)


def weekly(
    rng: np.random.Generator, rows: int, shops: int = 6, memory: float = 0.6, effect: float = 1
) -> Simulated:
    """Each shop has a level, all share a trend, and the lever acts now and twice as much a week later."""
    weeks = rows // shops
    drift, errors = lfilter([1], [1, -memory], rng.normal(size=(2, shops, weeks + 1)))
    shared = 2 * rng.normal(size=(shops, 1)) + np.linspace(0, 4, weeks + 1)
    lever = shared + drift
    outcome = (3 * shared + errors)[:, 1:] + effect * (lever[:, 1:] + 2 * lever[:, :-1])
    frame = pd.DataFrame(
        {
            "week": np.tile(pd.date_range("2021-01-04", periods=weeks, freq="7D"), shops),
            "shop": np.repeat([f"Shop {number}" for number in range(shops)], weeks),
            "lever": lever[:, 1:].ravel(),
            "outcome": outcome.ravel(),
        }
    )
    return Simulated(frame, 3 * effect, options={"roles": Roles(time="week", groups=["shop"])})


KINDS: dict[str, Callable[[np.random.Generator, int], Simulated]] = {
    "Yes/no lever": yes_no,
    "Yes/no lever, no effect": lambda rng, rows: yes_no(rng, rows, effect=0),
    "Number, straight": lambda rng, rows: number(rng, rows, lambda lever: 2 * lever),
    "Number, no effect": lambda rng, rows: number(rng, rows, lambda lever: 0 * lever),
    "Number, U shape, from 0 to 2": lambda rng, rows: number(rng, rows, np.square, (0, 2)),
    "Number, levelling off, from -1 to 1": lambda rng, rows: number(
        rng, rows, lambda lever: 2 * np.tanh(lever), (-1, 1)
    ),
    "Yes/no outcome": chance,
    "Rare lever (4%)": lambda rng, rows: yes_no(rng, rows, shift=-3.4),
    "40 rows": lambda rng, rows: yes_no(rng, 40),
    "Lever set for 16 whole groups": whole_groups,
    "Six shops, delayed effect": weekly,
    "Two random walks, no effect": lambda rng, rows: weekly(rng, 150, shops=1, memory=1, effect=0),
}
