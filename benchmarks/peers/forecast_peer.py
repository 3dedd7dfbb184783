"""statsforecast on each window of a panel: MSTL where there are several seasons, otherwise AutoETS."""

import json
import sys
import time
import warnings

import numpy as np
from statsforecast.models import MSTL, AutoETS


def main() -> None:
    warnings.simplefilter("ignore")
    values, options = np.load(sys.argv[1])["values"], json.loads(sys.argv[2])
    seasons, horizon = options["seasons"], options["horizon"]
    model = MSTL(seasons) if len(seasons) > 1 else AutoETS(season_length=seasons[0])
    model.forecast(values[: options["origins"][0], 0], horizon)  # Loading and compiling are not timed.
    start = time.process_time()
    means = [
        [model.forecast(series[:origin], horizon)["mean"].tolist() for series in values.T]
        for origin in options["origins"]
    ]
    print(json.dumps({"cpu": time.process_time() - start, "means": means}))


if __name__ == "__main__":
    main()
