"""Prophet or Chronos-2 on each window of a panel, told the holidays and the drivers' real future values."""

import json
import logging
import os
import sys
import time
from collections.abc import Callable

import holidays
import numpy as np
import pandas as pd

Forecaster = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
"""From the past (steps x series), the drivers (steps and horizon x series x drivers) and the horizon."""


def prophet(dates: pd.DatetimeIndex, days_off: dict) -> Forecaster:
    from prophet import Prophet

    logging.getLogger("cmdstanpy").disabled = True
    table = pd.DataFrame({"ds": pd.to_datetime(list(days_off)), "holiday": list(days_off.values())})

    def one(values: np.ndarray, drivers: np.ndarray) -> np.ndarray:
        rows = pd.DataFrame(drivers).add_prefix("driver").assign(ds=dates[: len(drivers)])
        model = Prophet(holidays=table if len(table) else None, uncertainty_samples=0)
        for name in rows.columns[:-1]:
            model.add_regressor(name)
        model.fit(rows[: len(values)].assign(y=values))
        return model.predict(rows[len(values) :])["yhat"].to_numpy()

    return lambda past, drivers, _: np.column_stack(
        [one(past[:, series], drivers[:, series]) for series in range(past.shape[1])]
    )


def chronos(dates: pd.DatetimeIndex, days_off: dict) -> Forecaster:
    import torch
    from chronos import Chronos2Pipeline

    torch.set_num_threads(1)
    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
    is_holiday = [dates.isin(pd.to_datetime(list(days_off))).astype(float)] if days_off else []

    def every(past: np.ndarray, drivers: np.ndarray, horizon: int) -> np.ndarray:
        steps = len(past)
        inputs = []
        for series in range(past.shape[1]):
            known = {str(number): each for number, each in enumerate([*drivers[:, series].T, *is_holiday])}
            inputs.append(
                {
                    "target": past[:, series],
                    "past_covariates": {name: each[:steps] for name, each in known.items()},
                    "future_covariates": {
                        name: each[steps : steps + horizon] for name, each in known.items()
                    },
                }
            )
        medians, _ = pipeline.predict_quantiles(inputs, horizon, quantile_levels=[0.5])
        return np.column_stack([each[0, :, 0].numpy() for each in medians])

    return every


def cpu_seconds() -> float:
    """Prophet fits in a process of its own."""
    return time.process_time() + os.times().children_user + os.times().children_system


def main() -> None:
    arrays, options = np.load(sys.argv[1]), json.loads(sys.argv[2])
    values, drivers, dates = arrays["values"], arrays["drivers"], pd.DatetimeIndex(arrays["dates"])
    days_off = {}
    if options["holidays"]:
        country, _, region = options["holidays"].partition("-")
        days_off = dict(holidays.country_holidays(country, region or None, years=set(dates.year)))
    forecaster = {"Prophet": prophet, "Chronos-2": chronos}[options["peer"]](dates, days_off)
    horizon = options["horizon"]
    start = cpu_seconds()
    means = [forecaster(values[:at], drivers[: at + horizon], horizon) for at in options["origins"]]
    print(json.dumps({"cpu": cpu_seconds() - start, "means": np.vstack(means).tolist()}))


if __name__ == "__main__":
    main()
