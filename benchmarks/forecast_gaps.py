"""fill_gaps with 40% of a panel hidden, beside linear interpolation and the better seasonal mean."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from core import fill_gaps
from core.stats.series import relative_error

from .common import parser, print_table, timed
from .forecast_sets import Split

PANELS = {
    "electricity": Split("electricity_321_hourly_35d", 0, 0),
    "electricity, first 648 rows": Split("electricity_321_hourly_35d", 0, 0, 648),
    "birmingham_parking": Split("birmingham_parking", 0, 0, complete=False),
}
HIDDEN = 0.4


def masks(panel: pd.DataFrame) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    day, days = panel.index.normalize().factorize()
    return {
        "cells": rng.random(panel.shape) < HIDDEN,
        "days of each series": (rng.random((len(days), panel.shape[1])) < HIDDEN)[day],
        "days of all series at once": (rng.random((len(days), 1)) < HIDDEN)[day].repeat(
            panel.shape[1], axis=1
        ),
    }


def measure(panel: pd.DataFrame, mask: np.ndarray) -> dict[str, object]:
    seen, truth = panel.mask(mask), panel.where(mask).to_numpy()

    def error(estimate: pd.DataFrame) -> float:
        return float(relative_error(estimate.to_numpy() - truth, truth))

    daily = seen.groupby(seen.index.time).transform("mean").fillna(seen.mean())
    weekly = seen.groupby([seen.index.day_of_week, seen.index.time]).transform("mean").fillna(daily)
    filled = timed(fill_gaps, seen)
    own, line = error(filled.result), error(seen.interpolate(limit_direction="both"))
    seasonal = min(error(daily), error(weekly))
    return {
        "fill_gaps": own,
        "interpolation": line,
        "seasonal mean": seasonal,
        "below the better": f"{1 - own / min(line, seasonal):.0%}",
        "CPU s": round(filled.cpu, 1),
    }


def main() -> None:
    data = parser(__doc__).parse_args().data
    panels = {name: split.panel(data) for name, split in PANELS.items()}
    print_table(
        [
            {"set": name, "hidden": kind} | measure(panel, mask)
            for name, panel in panels.items()
            for kind, mask in masks(panel).items()
        ]
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
