"""False alarms and finds of `odd_periods` on simulated panels, and the speed of `explain_change`."""

import numpy as np
import pandas as pd

from core import explain_change, odd_periods

from .common import print_table, timed

REPEATS = 5
SEASONS = {"D": 7, "W": 52, "MS": 12}
PANELS = (
    ("normal", 36, 1, "MS"),
    ("normal", 156, 100, "W"),
    ("skewed", 60, 200, "MS"),
    ("counts", 400, 30, "D"),
)


def simulated(noise: str, periods: int, series: int, step: str, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A seasonal panel in which nothing is odd, and the standard deviation of each cell."""
    random = np.random.default_rng(seed)
    season = 1 + 0.2 * np.sin(2 * np.pi * np.arange(periods) / SEASONS[step])
    mean = season[:, None] * random.uniform(20, 100, series)
    shocks = random.normal(size=mean.shape)
    values, spread = {
        "normal": (mean * (1 + 0.05 * shocks), 0.05 * mean),
        "skewed": (mean * np.exp(0.25 * shocks), 0.25 * mean),
        "counts": (random.poisson(mean), np.sqrt(mean)),
    }[noise]
    return pd.DataFrame(values, pd.date_range("2020-01-01", periods=periods, freq=step), dtype=float), spread


def oddities(noise: str, periods: int, series: int, step: str) -> dict[str, object]:
    alarms = finds = 0
    for seed in range(REPEATS):
        panel, spread = simulated(noise, periods, series, step, seed)
        alarms += odd_periods(panel).count
        row = periods // 2 + seed
        panel.iloc[row, 0] += 12 * spread[row, 0]
        finds += (odd_periods(panel).table["start"] == panel.index[row]).any()
    shape = {"Noise": noise, "Periods": periods, "Series": series}
    return shape | {f"False alarms in {REPEATS} tables": alarms, f"Spikes found, of {REPEATS}": finds}


def speed(rows: int) -> dict[str, object]:
    random = np.random.default_rng(0)
    days = pd.date_range("2022-01-01", "2024-12-31")
    labels = {"Shop": 20, "Product": 15, "Channel": 3}
    orders = pd.DataFrame(
        {name: random.integers(count, size=rows).astype(str) for name, count in labels.items()}
    )
    orders = orders.assign(Date=random.choice(days, rows), Sales=random.gamma(2, 20, rows))
    return {"Rows": rows, "CPU seconds": round(timed(explain_change, orders, "Sales", "Date").cpu, 1)}


def main() -> None:
    print_table([oddities(*panel) for panel in PANELS])
    print_table([speed(rows) for rows in (10_000, 1_000_000)])


if __name__ == "__main__":
    main()
