"""The simulated sample `shops`."""

import numpy as np
import pandas as pd


def table(weeks: int = 182) -> pd.DataFrame:
    """Big shops charge more and sell more, which hides that a higher price loses sales in every shop."""
    random = np.random.default_rng(12)
    dates = pd.date_range("2022-01-03", periods=weeks, freq="W-MON")
    summer = -np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 20) / 365.25)
    names = ["Arcade", "Campus", "Harbour", "High Street", "Market", "Old Town", "Riverside", "Station"]
    parts = []
    for name, size in zip(names, random.permutation(np.linspace(0, 1, len(names))), strict=True):
        temperature = 12 + 8 * summer + random.uniform(-4, 4, weeks)
        price = 3.5 + 1.2 * size + random.uniform(-0.4, 0.4, weeks)
        adverts = 100 * size + random.exponential(120, weeks + 1)
        visitors = 900 + 1500 * size + 22 * temperature + 0.3 * adverts[1:] + 0.7 * adverts[:-1]
        visitors += random.uniform(-120, 120, weeks)
        sales = 700 + 0.4 * visitors - 190 * price + random.laplace(0, 22, weeks)
        columns = {
            "Week": dates,
            "Shop": name,
            "Sales": sales.round().astype(int),
            "Visitors": visitors.round().astype(int),
            "Price": price.round(2),
            "Advertising": adverts[1:].round().astype(int),
            "Temperature": temperature.round(1),
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts).sort_values(["Week", "Shop"])
