"""The simulated sample `factory`."""

import numpy as np
import pandas as pd


def table(rows: int = 1200) -> pd.DataFrame:
    """Independent batches from a linear model with non-Gaussian noise. `samples.toml` lists its arrows."""
    random = np.random.default_rng(11)
    humidity = random.uniform(30, 70, rows)
    speed = random.uniform(20, 40, rows)
    power = 40 + random.gamma(2, 3, rows)
    oven = 130 + 1.5 * power - 0.8 * speed + random.uniform(-8, 8, rows)
    moisture = 16 + 0.06 * humidity - 0.08 * oven + random.exponential(0.6, rows)
    vibration = 0.1 * speed + random.laplace(0, 0.3, rows)
    defects = -6 + 3 * moisture + 4 * vibration + random.exponential(3, rows)
    energy = 5 + 0.9 * power + 0.4 * speed + random.uniform(-5, 5, rows)
    columns = {
        "Batch": np.arange(1, rows + 1),
        "Humidity (%)": humidity,
        "Line speed (m/min)": speed,
        "Heater power (kW)": power,
        "Oven temperature (°C)": oven,
        "Moisture (%)": moisture,
        "Vibration (mm/s)": vibration,
        "Defects per 1,000": defects,
        "Energy (kWh)": energy,
    }
    return pd.DataFrame(columns).round(2)
