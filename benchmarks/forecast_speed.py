"""Time and memory: TRMF in its authors' configuration and as it grows, and a forecast of a large panel."""

import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from core import forecast
from core.methods.trmf.factorisation import Penalties, fit_trmf

from .common import parser, peak_megabytes, print_table, timed
from .forecast_sets import SPLITS

AUTHORS_LAGS = [*range(1, 25), *range(168, 192)]


def simulated(steps: int, series: int) -> pd.DataFrame:
    """Hourly series with daily and weekly cycles, a wandering level, noise and 2% gaps."""
    rng = np.random.default_rng(0)
    turns = 2 * np.pi * np.arange(steps)[:, None] / np.array([12, 24, 168])
    patterns = np.hstack([np.sin(turns), np.cos(turns), 0.05 * rng.normal(size=(steps, 2)).cumsum(axis=0)])
    values = 20 + patterns @ rng.normal(size=(8, series)) + rng.normal(size=(steps, series))
    values[rng.random(values.shape) < 0.02] = np.nan
    return pd.DataFrame(values, pd.date_range("2024-01-01", periods=steps, freq="h"))


def trmf_seconds(values: np.ndarray, rank: int, iterations: int) -> float:
    penalties = Penalties(0.5, 125, 2, eta=0.004)
    return min(
        timed(fit_trmf, values, rank, AUTHORS_LAGS, penalties, iterations=iterations).cpu for _ in range(3)
    )


def whole_forecast(steps: int, series: int) -> dict[str, object]:
    panel, reports = simulated(steps, series), [time.perf_counter()]
    done = timed(forecast, panel, 24, progress=lambda step: reports.append(time.perf_counter()))
    return {
        "series x steps": f"{series:,} x {steps:,}",
        "seconds": done.wall,
        "CPU s": done.cpu,
        "peak MB": round(peak_megabytes()),
        "longest wait for progress, s": float(np.diff([*sorted(reports), time.perf_counter()]).max()),
    }


def main() -> None:
    data = parser(__doc__).parse_args().data
    forecast(simulated(400, 5))  # Compiling is not timed.
    if data:
        seconds = trmf_seconds(SPLITS["electricity"].panel(data).to_numpy(), 60, 40)
        print(f"TRMF on electricity, rank 60, 48 lags, 40 iterations: {seconds:.2f} CPU s\n")
    sizes = [(1000, 200), (1000, 2000), (10_000, 200)]
    print_table(
        [
            {
                "series x steps": f"{series:,} x {steps:,}",
                "TRMF CPU s": trmf_seconds(simulated(steps, series).to_numpy(), 16, 5),
            }
            for steps, series in sizes
        ]
    )
    print_table([whole_forecast(1000, 5000)])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
