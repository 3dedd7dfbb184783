import numpy as np
import pandas as pd
import pytest

from core import InputError, forecast, to_panel
from core.tables.time.panels.frames import as_panel
from core.tables.time.panels.subtotals import levels


def shops(values):
    keys = [(region, f"{region} {number}") for region in ("Together", "Apart") for number in range(9)]
    columns = pd.MultiIndex.from_tuples(keys, names=["Region", "Shop"])
    wide = pd.DataFrame(
        values, pd.date_range("2020-01-06", periods=len(values), freq="W-MON", name="Week"), columns
    )
    return to_panel(wide.stack(columns.names).reset_index(name="Sales"), "Week", ["Region", "Shop"], "Sales")


def test_levels_add_up_and_each_band_follows_how_its_series_move_together():
    noise = np.random.default_rng(0).normal(0, 5, (150, 18))
    noise[:, :9] = noise[:, :1]
    panel = shops(100 + noise)
    result = forecast(panel, 8, "exponential_smoothing")
    regions = result.subtotals("Region")
    np.testing.assert_allclose(regions["mean"].groupby(level=1).sum(), result.total["mean"])
    reach = ((regions["upper"] - regions["lower"]) / 2).groupby("Region").mean()
    assert reach["Together"] == pytest.approx(1.28 * 5 * 9, rel=0.25)
    assert reach["Apart"] == pytest.approx(1.28 * 5 * 3, rel=0.25)
    assert list(levels(as_panel(panel))) == [("Region",)]
    with pytest.raises(InputError, match="no subtotals by “Town”"):
        result.subtotals("Town")
