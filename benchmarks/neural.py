"""DeepGLO and LSTNet beside the baselines: the error (ND), and the CPU seconds of one training.

    python -m benchmarks.neural --data FOLDER [--sets electricity ...] [--bands]

The test is the last windows x horizon rows of the complete series. Each window is trained afresh on the rows
before it, on one thread.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from core.forecasting.arrays import relative_error
from core.forecasting.engine import outcomes, run
from core.forecasting.methods import METHODS
from core.forecasting.neural.training import best_device
from core.forecasting.panels import read_panel, task_for
from core.forecasting.settings import ForecastSettings
from core.progress import silent

from .common import parser, print_table, timed

SETS = {
    "electricity": ("electricity_321_hourly_35d", 648, 7, 24),
    "tourism": ("tourism_304_monthly", None, 3, 12),
    "hospital": ("hospital", None, 2, 12),
    "aus_retail": ("aus_retail", None, 3, 12),
}
"""File, rows used, windows and horizon."""


def measure(data: Path, name: str, method: str, seed: int, bands: bool) -> dict[str, object]:
    file, rows, windows, horizon = SETS[name]
    panel = pd.read_csv(data / "forecast" / f"{file}.csv", index_col=0, parse_dates=True, nrows=rows)
    timeline, values = read_panel(panel.dropna(axis=1))
    settings = ForecastSettings(horizon, method, seed=seed)
    origins = range(len(values) - windows * horizon, len(values), horizon)
    actual, means, seconds, inside = outcomes(values, origins, horizon), [], [], []
    for origin, happened in zip(origins, actual, strict=True):
        known = values[:origin]
        task = task_for(known, timeline.seasons, settings)
        done = timed(run, known, task, METHODS[method], silent, tried=bands)
        means.append(done.result.mean)
        seconds.append(done.cpu)
        if bands:
            lower, upper = done.result.band(known, settings.level)
            inside.append((lower <= happened) & (happened <= upper))
    row = {"set": name, "method": method, "ND": float(relative_error(np.array(means) - actual, actual))}
    row |= {"mean CPU s a window": float(np.mean(seconds)), "most": max(seconds)}
    return row | ({"inside the 80% band": float(np.mean(inside))} if bands else {})


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    methods = ["seasonal_naive", "auto", "deepglo", "lstnet"]
    options.add_argument("--methods", nargs="+", choices=METHODS, default=methods)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--bands", action="store_true", help="also size the bands: three trainings a window")
    chosen = options.parse_args()
    if chosen.data is None:
        options.error("--data is needed")
    torch.set_num_threads(1)
    print(f"Training on: {best_device()}\n")
    with threadpool_limits(1):
        for name in chosen.sets:
            print_table(
                [measure(chosen.data, name, each, chosen.seed, chosen.bands) for each in chosen.methods]
            )


if __name__ == "__main__":
    main()
