"""The simulated sample `dairy`."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

FAULT = slice(620, 700)


def table(rows: int = 864) -> pd.DataFrame:
    """Six days of a milk dryer. For some hours a clogged filter takes from the air that its fan gives."""
    random = np.random.default_rng(5)

    def wander(memory: float, size: float) -> np.ndarray:
        return lfilter([size], [1, -memory], random.laplace(0, 0.7, rows))

    fan, steam, feed = 70 + wander(0.8, 2), 8 + wander(0.7, 0.2), 500 + wander(0.8, 9)
    air = 20 + 0.5 * fan + random.uniform(-1.5, 1.5, rows)
    air[FAULT] -= 4
    inlet = 125 + 8 * steam + random.uniform(-2, 2, rows)
    outlet = 20 + 0.3 * inlet + 0.9 * air - 0.08 * feed + random.laplace(0, 0.5, rows)
    moisture = 14 - 0.12 * np.r_[outlet[0], outlet[:-1]] + random.exponential(0.12, rows)
    columns = {
        "Fan speed (%)": fan,
        "Steam pressure (bar)": steam,
        "Milk feed (l/h)": feed,
        "Air flow (m³/min)": air,
        "Inlet temperature (°C)": inlet,
        "Outlet temperature (°C)": outlet,
        "Powder moisture (%)": moisture,
        "Lumps per kg": 6 * moisture - 12 + random.gamma(2, 0.8, rows),
    }
    times = pd.date_range("2025-03-03", periods=rows, freq="10min", name="Time")
    return pd.DataFrame(columns, times).round(2).reset_index()
