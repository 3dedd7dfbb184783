"""DeepGLO and LSTNet: the error (ND), and the CPU seconds of one training.

    python -m benchmarks.neural --data FOLDER [--sets electricity ...] [--bands]

The test is the last windows x horizon rows of the complete series. Each window is trained afresh on the rows
before it, on one thread.
"""

from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from core.methods.neural.training import best_device
from core.questions.forecast.engine.running import METHODS, run
from core.questions.forecast.inputs import task_for
from core.questions.forecast.settings import ForecastSettings
from core.runtime.progress import silent
from core.stats.folds import outcomes
from core.stats.series import relative_error
from core.tables.time.panels.frames import as_panel

from .common import parser, print_table, timed
from .forecast_sets import SPLITS


def measure(data: Path, name: str, method: str, seed: int, bands: bool) -> dict[str, object]:
    split = SPLITS[name]
    panel = as_panel(split.panel(data))
    values = panel.values
    origins, horizon = split.origins(len(values)), split.horizon
    settings = ForecastSettings(horizon, method, seed=seed)
    actual, means, seconds, inside = outcomes(values, origins, horizon), [], [], []
    for origin, happened in zip(origins, actual, strict=True):
        known = values[:origin]
        task = task_for(known, panel, settings)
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
    options.add_argument("--sets", nargs="+", choices=SPLITS, default=list(SPLITS))
    methods = ["deepglo", "lstnet"]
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
