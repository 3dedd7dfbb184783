"""Weekly takings of twelve shops, with events whose size is known."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2025-04-07")
LIFT = 0.08
"""The campaign raises the units sold in the northern shops by this share, from `START` on."""
FLOOD = ("Riverside", pd.Timestamp("2024-10-14"), pd.Timestamp("2024-10-21"))
OPENING = ("Airport", pd.Timestamp("2025-02-03"))
SHOPS = {
    "North": ("Castle", "Hillside", "Lakeside"),
    "South": ("Harbour", "Beach", "Old Town"),
    "East": ("Market", "Riverside", "Station"),
    "West": ("Arcade", "Campus", "Airport"),
}


def table() -> pd.DataFrame:
    """All shops share a season and good and bad spells, which is what lets them stand in for each other."""
    random = np.random.default_rng(19)
    weeks = pd.date_range("2022-07-04", "2025-06-23", freq="W-MON")
    summer = -np.cos(2 * np.pi * (weeks.day_of_year.to_numpy() - 20) / 365.25)
    christmas = (weeks.month == 12) & (weeks.day >= 9) & (weeks.day < 23)
    spells = pd.Series(random.normal(0, 0.04, len(weeks))).ewm(halflife=3).mean().to_numpy()
    rise = 1.03 ** (weeks.year.to_numpy() - 2022)
    parts = []
    for region, shops in SHOPS.items():
        for shop in shops:
            pattern = (
                random.uniform(0.08, 0.16) * summer + random.uniform(0.7, 1.3) * spells + 0.2 * christmas
            )
            units = random.uniform(900, 2200) * np.exp(pattern + random.normal(0, 0.022, len(weeks)))
            units *= np.where((region == "North") & (weeks >= START), 1 + LIFT, 1)
            units *= np.where((shop == FLOOD[0]) & weeks.isin(FLOOD[1:]), 0.35, 1)
            units = (units / 3 if shop == OPENING[0] else units).round().astype(int)
            price = (random.uniform(3.8, 4.8) * rise).round(2)
            columns = {"Week": weeks, "Region": region, "Shop": shop, "Units": units, "Price": price}
            part = pd.DataFrame(columns | {"Sales": (units * price).round(2)})
            parts.append(part[weeks >= OPENING[1]] if shop == OPENING[0] else part)
    return pd.concat(parts).sort_values(["Week", "Region", "Shop"])
