"""Whycast's `forecast` from another checkout, on each window of a panel."""

import json
import sys
import time

import numpy as np
import pandas as pd


def main() -> None:
    arrays, options = np.load(sys.argv[1]), json.loads(sys.argv[2])
    sys.path.insert(0, options["checkout"])
    from core import forecast

    panel = pd.DataFrame(arrays["values"], arrays["index"])
    if options["zone"]:
        panel = panel.tz_localize("UTC").tz_convert(options["zone"])
    forecast(panel.iloc[-200:, :3], 4)  # Compiling is not timed.
    start = time.process_time()
    means = [
        forecast(panel.iloc[first:origin], options["horizon"]).mean for first, origin in options["spans"]
    ]
    print(json.dumps({"cpu": time.process_time() - start, "means": np.vstack(means).tolist()}))


if __name__ == "__main__":
    main()
