"""Cups sold each day in four cafés. The table is simulated, so the effects are known."""

import holidays
import numpy as np
import pandas as pd

FIRST, LAST, PLANNED_UNTIL = "2023-06-01", "2025-12-07", "2026-01-04"
REFIT = ("2025-03-03", "2025-03-16")
"""Station was closed."""
ELASTICITY = -0.8
PROMOTION = 1.25
CAFES = {
    # The region, the cups on a weekday, the share of that on a day of rest, and the first price.
    "Station": ("City", 520, 0.55, 3.6),
    "Market Street": ("City", 380, 0.75, 3.8),
    "Harbor": ("Coast", 240, 1.45, 4.0),
    "Lighthouse": ("Coast", 150, 1.7, 3.9),
}


def table() -> pd.DataFrame:
    """US holidays are like Sundays, and Christmas Day is closed. The last four weeks are only planned."""
    random = np.random.default_rng(18)
    days = pd.date_range(FIRST, PLANNED_UNTIL)
    days_off = pd.to_datetime(list(holidays.country_holidays("US", years=set(days.year))))
    resting = (days.day_of_week >= 5) | days.isin(days_off)
    summer = np.cos(2 * np.pi * (days.day_of_year.to_numpy() - 200) / 365.25)
    between_the_years = (days.month == 12) & (days.day >= 24)
    weeks = (days - days[0]).days.to_numpy() // 7
    shared = random.normal(0, 0.03, len(days))
    tables = []
    for name, (region, cups, at_rest, first_price) in CAFES.items():
        offsets = random.choice([-0.3, 0, 0, 0.2, 0.4], weeks[-1] // 4 + 1)[weeks // 4]
        price = (first_price + offsets + 0.1 * (days.year.to_numpy() - 2023)).round(2)
        promoted = (random.random(weeks[-1] + 1) < 0.12)[weeks] | ((days > LAST) & (days <= "2025-12-14"))
        on_coast = region == "Coast"
        mean = cups * np.where(resting, at_rest, 1) * np.where(promoted, PROMOTION, 1)
        mean *= (price / first_price) ** ELASTICITY * np.where(between_the_years, 1.1 if on_coast else 0.7, 1)
        mean *= np.exp((0.25 if on_coast else -0.06) * summer + 0.0012 * weeks + shared)
        sold = pd.Series(random.poisson(mean), days, "Int64")
        sold[(days.month == 12) & (days.day == 25)] = 0
        if name == "Station":
            sold[REFIT[0] : REFIT[1]] = 0
        columns = {
            "Date": days.strftime("%Y-%m-%d"),
            "Region": region,
            "Café": name,
            "Cups sold": sold.where(days <= LAST).array,
            "Price": [f"${each:.2f}" for each in price],
            "Promotion": np.where(promoted, "Yes", "No"),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables).sort_values("Date", kind="stable", ignore_index=True)
