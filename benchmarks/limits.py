"""Each default analysis at a usual size, ten times that, its limit and beyond, under a memory cap (Linux).

Each runs in a fresh process, whose peak memory includes the table and the libraries.
"""

import multiprocessing
import resource
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from core import (
    InputError,
    Roles,
    best_setting,
    discover,
    estimate_effect,
    explain_change,
    find_drivers,
    fit_curve,
    forecast,
    impact,
)
from core.questions.causes.simulation import random_problem

from .common import parser, peak_megabytes, print_table, timed
from .forecast_speed import simulated


def curve(rows: int, columns: int) -> Callable[[], object]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(size=(rows, columns)))
    frame["y"] = np.sin(6 * frame[0]) + rng.normal(size=rows)
    return partial(fit_curve, frame, "y", range(columns), size=10)


def causes(rows: int, columns: int) -> Callable[[], object]:
    return partial(discover, random_problem(columns, rows)[0])


def series(rows: int, columns: int) -> Callable[[], object]:
    return partial(forecast, simulated(rows, columns), 24)


def _business(rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=np.sin(frame["x0"]) + frame["x1"] + rng.normal(size=rows))


def drivers(rows: int, columns: int) -> Callable[[], object]:
    return partial(find_drivers, _business(rows, columns), roles=Roles("y"))


def best(rows: int, columns: int) -> Callable[[], object]:
    frame = _business(rows, columns)
    return partial(best_setting, fit_curve(frame, "y", frame.columns[:-1], basis="auto"))


def effect(rows: int, columns: int) -> Callable[[], object]:
    return partial(estimate_effect, _business(rows, columns), "x0", "y", [f"x{k}" for k in range(1, columns)])


def change(rows: int, columns: int) -> Callable[[], object]:
    rng = np.random.default_rng(0)
    orders = pd.DataFrame(rng.choice(list("abcdefgh"), (rows, columns))).add_prefix("label ")
    dates = pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(1096, size=rows), "D")
    return partial(explain_change, orders.assign(date=dates, sales=rng.gamma(2, 9, rows)), "sales", "date")


def event(rows: int, columns: int) -> Callable[[], object]:
    panel = simulated(rows, columns)
    return partial(impact, panel, panel.index[-24], panel.columns[0])


SIZES = {
    curve: [(10_000, 5), (100_000, 5), (798_000, 50), (800_000, 50)],
    causes: [(2_000, 12), (20_000, 12), (150_000, 200), (151_000, 200)],
    series: [(1_000, 50), (1_000, 500), (1_000, 20_000), (1_001, 20_000)],
    drivers: [(10_000, 10), (100_000, 10), (200_000, 200), (200_001, 200)],
    best: [(10_000, 10), (100_000, 10)],
    effect: [(10_000, 10), (100_000, 10), (100_000, 101), (100_000, 102)],
    change: [(100_000, 3), (1_000_000, 3)],
    event: [(500, 100), (500, 1_000), (500, 20_001)],
}


def measure(make: Callable[[int, int], Callable[[], object]], size: tuple[int, int], cap: float) -> dict:
    resource.setrlimit(resource.RLIMIT_DATA, (int(cap * 2**30),) * 2)
    make(400, 4)()  # Loading and compiling are not timed.
    analysis = make(*size)

    def attempt() -> str:
        try:
            analysis()
        except (InputError, MemoryError) as problem:
            return "refused" if isinstance(problem, InputError) else "out of memory"
        return "done"

    run = timed(attempt)
    return {
        "Analysis": analysis.func.__name__,
        "Rows x columns": f"{size[0]:,} x {size[1]:,}",
        "Outcome": run.result,
        "Seconds": round(run.wall, 2),
        "Peak MB": round(peak_megabytes()),
    }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--gigabytes", type=float, default=4)
    options.add_argument("--quick", action="store_true", help="only the usual size and ten times that")
    given = options.parse_args()
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        for make, sizes in SIZES.items():
            print_table(
                [
                    fresh.apply(measure, (make, size, given.gigabytes))
                    for size in sizes[: 2 if given.quick else None]
                ]
            )
