"""The columns of a table that can be drivers, and those that its future rows say are."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ....tables.roles import Roles
from ....tables.schema import Table
from ....tables.time.panels.panel import Panel
from ....tables.time.settings import PanelSettings
from ....tables.time.timeline import as_stamps
from ....tables.time.times import part_of, row_times
from .settings import MAX_DRIVERS
from .table_drivers import panel_rows

_MOST_COLUMNS = 200
"""A wider table holds series."""
_MOSTLY_FILLED = 0.8


def driver_columns(table: Table, layout: PanelSettings, roles: Roles) -> tuple[str, ...]:
    """Those that change over time within a series, and are neither its keys nor a part of the date."""
    if layout.across or layout.time is None:
        return ()
    frame = table.frame
    only_value = layout.value if len(layout.value) == 1 else ()
    taken = {*layout.time, *layout.series, *only_value, *roles.ignored}
    names = [name for name in frame.columns if name not in taken][:_MOST_COLUMNS]
    usable = [name for name in names if table.schema[name].kind not in ("text", "date")]
    keys = [frame[name] for name in layout.series] or np.zeros(len(frame))
    varies = frame[usable].groupby(keys, dropna=False).nunique(dropna=False).max() > 1
    return tuple(name for name in usable if varies[name] and not part_of(frame[name]))


def filled_ahead(
    table: Table, layout: PanelSettings, roles: Roles, outcomes: Sequence[str]
) -> tuple[str, ...]:
    """The columns with values in the rows after the outcomes' last: plans, or a weather forecast."""
    if layout.across or layout.time is None or not outcomes:
        return ()
    frame = table.frame
    times = as_stamps(row_times(frame, layout.time)[0])
    recorded = frame[list(outcomes)].notna().any(axis="columns").to_numpy()
    ahead = np.asarray(times > times[recorded].max())
    if not ahead.any():
        return ()
    never = {*outcomes, *roles.consequences}
    names = (name for name in driver_columns(table, layout, roles) if name not in never)
    return tuple(name for name in names if frame[name][ahead].notna().any())[:MAX_DRIVERS]


def planned_periods(frame: pd.DataFrame, layout: PanelSettings, panel: Panel, drivers: Sequence[str]) -> int:
    """How far past the panel's end the table's plans reach. A driver that has none does not count."""
    ahead = panel_rows(panel, row_times(frame, layout.time or ())[0]) + 1 - len(panel.frame)
    reaches = []
    for name in drivers:
        filled = frame[name].notna().to_numpy()
        # A column such as Promotion is left blank when there is none.
        known = filled if filled[ahead <= 0].mean() > _MOSTLY_FILLED else slice(None)
        reaches.append(int(ahead[known].max(initial=0)))
    return min(filter(None, reaches), default=0)
