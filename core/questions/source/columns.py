"""The table as arrays, with its time and its groups."""

import numpy as np
import pandas as pd

from ...stats.bases import Terms
from ...stats.calendar import TREND, calendar_followed, calendar_terms
from ...stats.groups import (
    group_codes,
    group_count,
    lagged_rows,
    values_at,
)
from ...stats.timeline import Timeline
from ...tables.lags import row_groups, timeline_of
from ...tables.roles import Roles
from ...tables.schema import Table
from ...tables.time.times import row_times


class Columns:
    def __init__(self, table: Table, roles: Roles, names: list[str]) -> None:
        frame = table.frame
        self.schema = table.schema
        self.values = pd.DataFrame({name: table.numbers(name) + table.schema[name].origin for name in names})
        self.timeline: Timeline | None = timeline_of(frame, roles)
        self.times = row_times(frame, roles.time_columns)[0] if self.timeline else None
        self.steps = group_codes(self.timeline.times) if self.timeline else np.arange(len(frame))
        self.groups = row_groups(frame, roles.groups)
        if 2 * group_count(self.groups) > len(frame):
            self.groups = 0 * self.groups

    def calendar(self, usual: np.ndarray) -> Terms:
        """The straight trend and the seasons that the columns follow in the `usual` rows."""
        if not self.timeline:
            return {}
        times = np.nan_to_num(self.timeline.times, nan=np.nanmedian(self.timeline.times))
        terms = calendar_terms(times, dated=self.timeline.dated)
        # A curved trend cannot be carried on, nor a season that the usual rows did not see twice.
        known = calendar_terms(times[usual], dated=self.timeline.dated)
        values = self.values[usual]
        seen = {key: block[usual] for key, block in terms.items() if key != (TREND, 1) and key in known}
        followed = calendar_followed(
            seen, values.fillna(values.mean()).fillna(0).to_numpy(), group_codes(self.groups[usual])
        )[0]
        return {key: terms[key] for key in followed}

    def is_clock(self, name: str) -> bool:
        """Whether it names the month, or only rises, as what the table is sorted by does. A switch is
        none."""
        if isinstance(self.times, pd.DatetimeIndex) and self.values[name].nunique() > 2:
            pairs = pd.DataFrame(
                {"own": self.values[name].to_numpy(), "month": self.times.month}
            ).drop_duplicates()
            if pairs["own"].is_unique and pairs["month"].is_unique:
                return True
        order = np.argsort(self.steps, kind="stable")
        values = self.values[name].iloc[order]
        return bool(values.nunique() > 2 and values.groupby(self.groups[order]).diff().min() >= 0)

    def earlier(self, name: str, delay: int) -> np.ndarray:
        values = self.values[name].to_numpy()
        if not delay or not self.timeline:
            return values
        return values_at(values, lagged_rows(self.timeline.periods, self.timeline.series, delay))
