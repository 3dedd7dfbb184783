"""Chronos-2 or statsforecast on each window of several panels: the forecasts, and their 80% bands."""

import json
import sys
import time
import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd


@cache
def _pipeline() -> Any:
    import torch
    from chronos import Chronos2Pipeline

    torch.set_num_threads(1)
    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def chronos(past: np.ndarray, horizon: int, _: int) -> np.ndarray:
    """The series are given together, so that each can inform the others."""
    (quantiles,), _means = _pipeline().predict_quantiles([past.T], horizon, quantile_levels=[0.5, 0.1, 0.9])
    return quantiles.numpy().T


def auto_ets(past: np.ndarray, horizon: int, season: int) -> np.ndarray:
    from statsforecast.models import MSTL, AutoETS

    model = MSTL(season) if season > 24 else AutoETS(season_length=season)
    each = [
        model.forecast(column.interpolate().dropna().to_numpy(), horizon, level=[80])
        for _, column in pd.DataFrame(past).items()
    ]
    return np.array([[made[part] for part in ("mean", "lo-80", "hi-80")] for made in each]).transpose(1, 2, 0)


def main() -> None:
    warnings.simplefilter("ignore")
    panels, options = np.load(sys.argv[1]), json.loads(sys.argv[2])
    method = {"Chronos-2": chronos, "statsforecast": auto_ets}[options["peer"]]
    method(np.arange(1.0, 31)[:, None] % 7, 2, 1)  # Loading is not timed.
    found = {}
    for name, (origins, horizon, season) in options["splits"].items():
        start = time.process_time()
        paths = [method(panels[name][max(0, at - 2048) : at], horizon, season) for at in origins]
        found[name] = {"paths": np.hstack(paths).tolist(), "cpu": time.process_time() - start}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
