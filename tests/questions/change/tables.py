"""Small simulated tables with a known story."""

import numpy as np
import pandas as pd


def daily(seed=0, first="2023-01-01", last="2024-06-12"):
    """Four shops in two regions, each selling two products every day."""
    random = np.random.default_rng(seed)
    keys = [pd.date_range(first, last), ["Arcade", "Beach", "Castle", "Dock"], ["Bread", "Cake"]]
    rows = pd.MultiIndex.from_product(keys, names=["Date", "Shop", "Product"]).to_frame(index=False)
    rows["Region"] = np.where(rows["Shop"] < "C", "North", "South")
    rows["Sales"] = random.poisson(np.where(rows["Product"] == "Bread", 200, 80)).astype(float)
    return rows


def two_months(before, after, columns):
    rows = [("2024-01-01", *row) for row in before] + [("2024-02-01", *row) for row in after]
    return pd.DataFrame(rows, columns=["Month", *columns]).astype({"Month": "datetime64[us]"})
