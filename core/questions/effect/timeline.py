"""What dates add to the estimate of an effect: a trend, seasons, earlier rows, and errors that linger."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.doubly_robust.terms import Terms, bends, indicators, standardised
from ...stats.groups import lagged_rows
from ...tables.lags import row_groups, row_periods
from ...tables.roles import Roles
from ...tables.time.calendar_inference import named_calendar
from ...tables.time.times import row_times

_MOST_DELAY, _MOST_DAYS = 4, 7
_LEAST_KEPT = 0.8  # Looking back costs the rows that have no past. This share must remain.
_PERIODS_A_KNOT, _MOST_KNOTS = 20, 10
_YEAR_DAYS = 365.25
_FEWEST_YEARS = 1.5
_HARMONICS = 4
_MOST_MEMORY = 0.98
_MOST_TRENDS = 60


@dataclass(frozen=True, eq=False)
class Timeline:
    """Rows that form one series, or one for each group."""

    times: pd.Index
    periods: np.ndarray
    series: np.ndarray
    unit: str
    """The name of a period: "row" where the times are irregular."""

    @classmethod
    def of(cls, frame: pd.DataFrame, roles: Roles) -> Self | None:
        """None for a table with no time, or one of events, which share their times."""
        if not roles.time:
            return None
        series = row_groups(frame, roles.groups)
        times = row_times(frame, roles.time_columns)[0]
        try:
            periods, unit = row_periods(frame, roles.time_columns, series)
        except InputError:
            return None
        return cls(times, periods, series, unit)

    @property
    def noun(self) -> str:
        """`unit`, for a sentence: numbered weeks are weeks, though they have no season."""
        if self.unit != "step":
            return self.unit
        return named_calendar(self.times.dropna().unique().sort_values()).unit

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, times=self.times[rows], periods=self.periods[rows], series=self.series[rows])

    def pasts(self, known: np.ndarray, usable: np.ndarray) -> list[np.ndarray]:
        """For each delay from 1 up, the position of each row's earlier row: -1 if that is not `known`."""
        most = {"row": 0, "day": _MOST_DAYS}.get(self.unit, _MOST_DELAY)
        found: list[np.ndarray] = []
        whole = usable.copy()
        for delay in range(1, most + 1):
            before = lagged_rows(self.periods, self.series, delay)
            before[~known[before]] = -1
            whole &= before >= 0
            if whole.sum() < _LEAST_KEPT * usable.sum():
                break
            found.append(before)
        return found

    def calendar(self) -> Terms:
        """A smooth trend and, as far as the dates show them, the time of year, the weekday and the hour."""
        knots = np.clip(len(np.unique(self.periods)) // _PERIODS_A_KNOT, 2, _MOST_KNOTS)
        terms: Terms = {
            "trend": standardised(self.periods[:, None]),
            "trend bends": bends(self.periods, knots),
        }
        if isinstance(self.times, pd.DatetimeIndex):
            if (self.times.max() - self.times.min()).days >= _FEWEST_YEARS * _YEAR_DAYS:
                terms["year"] = self._time_of_year(self.times)
            if self.unit not in ("week", "month", "quarter", "year"):
                terms["weekday"] = standardised(indicators(self.times.day_of_week.to_numpy()))
                terms["hour"] = standardised(indicators(self.times.hour.to_numpy()))
        return terms

    def _time_of_year(self, dates: pd.DatetimeIndex) -> np.ndarray:
        if self.unit in ("month", "quarter", "year"):
            return standardised(indicators(dates.month.to_numpy()))
        orders = np.arange(1, _HARMONICS + 1)
        angles = 2 * np.pi * np.outer(dates.day_of_year, orders) / _YEAR_DAYS
        return np.hstack([np.sin(angles) / orders, np.cos(angles) / orders])

    def own_trends(self) -> Terms:
        """A slope in time for each of a few series."""
        if not 1 < len(np.unique(self.series)) <= _MOST_TRENDS:
            return {}
        centred = (self.periods - self.periods.mean()) / (self.periods.std() or 1)
        return {"own trends": indicators(self.series) * centred[:, None]}

    def blocks(self) -> np.ndarray:
        """Runs of periods, across all series. Errors are taken as independent only between runs."""
        order = np.unique(self.periods, return_inverse=True)[1]
        return order // round((order.max() + 1) ** (1 / 3))

    @cached_property
    def _previous(self) -> np.ndarray:
        return lagged_rows(self.periods, self.series, 1)

    def memory(self, errors: np.ndarray) -> float:
        """The correlation of each error with the one before it."""
        follows = self._previous >= 0
        before = errors[self._previous[follows]]
        return min(float(errors[follows] @ before / (before @ before + 1e-300)), _MOST_MEMORY)

    def whitened(self, columns: np.ndarray, memory: float) -> np.ndarray:
        """Each row less what it remembers of the one before."""
        follows = (self._previous >= 0)[:, None]
        return np.where(follows, columns - memory * columns[self._previous], np.sqrt(1 - memory**2) * columns)
