"""Three years of a shop's weekly advertising, with paybacks that are known."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

CHANNELS = {
    # The usual weekly spend, the share of weeks with any, the share that carries over, and the payback.
    "TV spend": (24_000, 0.45, 0.6, 1.2),
    "Search spend": (5_000, 1.0, 0.1, 4.0),
    "Social spend": (7_000, 0.75, 0.3, 2.6),
    "Print spend": (9_000, 0.5, 0.2, 0.5),
}


def table() -> pd.DataFrame:
    """More is spent in the busy season, and search acts through its clicks."""
    random = np.random.default_rng(0)
    weeks = pd.date_range("2022-07-04", "2025-06-23", freq="W-MON")
    season = np.cos(2 * np.pi * (weeks.day_of_year.to_numpy() - 335) / 365.25)
    sale = random.random(len(weeks)) < 0.12
    revenue = 180_000 * (1 + 0.18 * season + np.linspace(0, 0.1, len(weeks))) + 22_000 * sale
    columns = {}
    for name, (usual, share, kept, payback) in CHANNELS.items():
        running = (random.random(len(weeks) // 2) < share).repeat(2)
        spend = (usual * running * (1 + 0.3 * season) * random.lognormal(-0.1, 0.45, len(weeks))).round(-1)
        lasting = lfilter([1 - kept], [1, -kept], spend - spend.mean()) + spend.mean()
        response = lasting / (lasting + 1.5 * usual)
        revenue += payback * spend.sum() * response / response.sum()
        columns[name] = spend.astype(int)
    clicks = columns["Search spend"] / 0.8 * random.lognormal(0, 0.08, len(weeks))
    revenue += random.normal(0, 3000, len(weeks))
    rest = {"Search clicks": clicks.astype(int), "Sale on": np.where(sale, "Yes", "No")}
    return pd.DataFrame({"Week": weeks, **columns, **rest, "Revenue": revenue.astype(int)})
