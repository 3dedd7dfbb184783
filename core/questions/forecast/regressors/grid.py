"""The drivers' future as a grid to type in, and what was typed as settings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ....tables.time.panels.panel import Panel
from .plan import Plan
from .settings import Planned, as_moment


def future_grid(plan: Plan, panel: Panel, series: str | None) -> pd.DataFrame:
    """Periods ahead x drivers, for one series or, with None, where all that still run agree."""
    steps = len(panel.frame)
    chosen = panel.running if series is None else panel.frame.columns.map(str) == series
    columns = {}
    for driver in plan.drivers:
        values = np.broadcast_to(driver.values[steps:], (len(plan.index) - steps, len(chosen)))[:, chosen]
        column = pd.Series(np.where((values == values[:, :1]).all(axis=1), values[:, 0], np.nan))
        levels = dict(enumerate(map(str, driver.variable.levels)))
        columns[driver.name] = column.map(levels).astype("str") if levels else column
    return pd.DataFrame(columns).set_axis(plan.index[steps:])


def with_edits(
    planned: Sequence[Planned], before: pd.DataFrame, after: pd.DataFrame, series: str | None
) -> tuple[Planned, ...]:
    """A cell that was emptied goes back to the table's value."""
    edited = (before != after) & (before.notna() | after.notna())
    cells = {(each.driver, each.time, each.series): each for each in planned}
    for row, column in np.argwhere(edited.to_numpy()):
        stamp, driver, value = before.index[row], before.columns[column], after.iat[row, column]
        time = as_moment(stamp) if isinstance(stamp, pd.Timestamp) else float(stamp)
        # A value for all series replaces those for single ones.
        cells = {
            key: each
            for key, each in cells.items()
            if key[:2] != (driver, time) or series not in (None, key[2])
        }
        if not pd.isna(value):
            cells[driver, time, series] = Planned(
                driver, time, value if isinstance(value, str) else float(value), series
            )
    return tuple(cells.values())
