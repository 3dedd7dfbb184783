"""Lesson 8: one shop of twelve runs a campaign. What would it have sold without it?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..charts import BLUE, GREEN, GREY, ORANGE, faded, line, vertical_line
from ..questions.impact.analysis import impact
from ..questions.impact.result import Impact
from ..words import number
from .charts import board, lines

SHOPS, WEEKS, START = 12, 72, 60
TREATED = "Shop 1"
_NOISE = 1.5
_DATES = pd.date_range("2024-01-01", periods=WEEKS, freq="W-MON", name="Week")

_WEEK = np.arange(1, WEEKS + 1)


@dataclass(frozen=True, eq=False)
class Campaign:
    lift: float
    spillover: float
    sales: pd.DataFrame
    without: pd.Series
    """What the shop would really have sold, which only a simulation knows."""
    found: Impact

    @property
    def before_and_after(self) -> float:
        """The campaign's weeks against as many weeks before it."""
        own = self.sales[TREATED].to_numpy()
        return float(own[START:].mean() - own[2 * START - WEEKS : START].mean())

    @property
    def summary(self) -> str:
        naive, estimate, lower, upper = (
            number(round(each, 1))
            for each in (self.before_and_after, self.found.estimate, self.found.lower, self.found.upper)
        )
        touched = (
            " The campaign reached them too, so that falls short." if self.spillover and self.lift else ""
        )
        return (
            f"The campaign truly adds {number(self.lift)} a week. After against before says {naive}. "
            f"Comparing with the other shops says {estimate} (90% interval: {lower} to {upper}).{touched}"
        )


def campaign(lift: float, market: float, spillover: float, seed: int) -> Campaign:
    """As it starts, all sales move by `market`, and the other shops get the share `spillover` of `lift`."""
    rng, week = np.random.default_rng(seed), np.arange(WEEKS)
    running = week >= START
    shared = 4 * np.sin(2 * np.pi * week / 12) + market * running
    levels = np.r_[100, rng.uniform(85, 115, SHOPS - 1)]
    without = levels + shared[:, None] + rng.normal(0, _NOISE, (WEEKS, SHOPS))
    exposure = np.r_[1, np.full(SHOPS - 1, spillover)]
    names = [f"Shop {count + 1}" for count in range(SHOPS)]
    sales = pd.DataFrame(without + lift * np.outer(running, exposure), _DATES, names)
    return Campaign(
        lift, spillover, sales, pd.Series(without[:, 0], _DATES), impact(sales, _DATES[START], TREATED)
    )


def campaign_figures(result: Campaign) -> list[go.Figure]:
    own = line(_WEEK, result.sales[TREATED].to_numpy(), TREATED, BLUE)
    others = lines(
        _WEEK, result.sales.drop(columns=TREATED).to_numpy().T, "The other shops", faded(GREY, 0.5)
    )
    expected = line(_WEEK, result.found.path["expected"].to_numpy(), "Estimate without it", ORANGE, 2)
    truth = line(_WEEK[START:], result.without.to_numpy()[START:], "Truth without it", GREEN, 2, "dash")
    mark = [vertical_line(START + 0.5)]
    return [
        board([others, own], ("Week", (0, WEEKS)), ("Sales", (60, 150)), shapes=mark),
        board([own, expected, truth], ("Week", (WEEKS / 2, WEEKS)), ("Sales", (75, 135)), shapes=mark),
    ]
