"""Rows in time: their order within each series, their lags, their calendar, and errors that linger."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from .bases import Terms
from .calendar import calendar_followed, calendar_terms
from .groups import lagged_rows

_LONGEST_LAG, _LONGEST_LAG_IN_DAYS = 4, 7
_LEAST_KEPT = 0.7
"""Looking back costs the rows that have no past. This share must remain."""
_MOST_AUTOCORRELATION = 0.98


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each array has an entry for each row. A row without a time has NaN."""

    times: np.ndarray
    """Days since 1970 if `dated`, or else step numbers."""
    dated: bool
    periods: np.ndarray
    """Counts up by one from each row of a series to the next, but for gaps."""
    series: np.ndarray
    spacing: Literal["regular", "irregular", "events"]
    """Events, such as orders, share their times, so none of them comes just before another."""
    unit: str
    """The name of a period: "row" where the times are irregular."""

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, times=self.times[rows], periods=self.periods[rows], series=self.series[rows])

    @property
    def longest_lag(self) -> int:
        """How far back a cause is sought, unless the user says."""
        return _LONGEST_LAG_IN_DAYS if self.unit == "day" else _LONGEST_LAG

    def lags(self, known: np.ndarray, usable: np.ndarray, longest: int) -> np.ndarray:
        """[lag - 1, row]: the position of each row's earlier row, or -1 if that is not `known`.

        Gaps and short series give fewer lags, so that most of the `usable` rows have them all.
        """
        found = []
        whole = usable.copy()
        for lag in range(1, 1 if self.spacing == "events" else longest + 1):
            before = lagged_rows(self.periods, self.series, lag)
            before[~known[before]] = -1
            whole &= before >= 0
            if whole.sum() < _LEAST_KEPT * usable.sum():
                break
            found.append(before)
        return np.array(found, int).reshape(len(found), len(usable))

    def calendar(self, values: np.ndarray, groups: np.ndarray) -> tuple[Terms, np.ndarray]:
        """The trend and seasons that the columns of `values` follow within `groups`, and which columns do."""
        times = np.nan_to_num(self.times, nan=np.nanmedian(self.times))
        return calendar_followed(calendar_terms(times, dated=self.dated), values, groups)

    @cached_property
    def _previous(self) -> np.ndarray:
        return lagged_rows(self.periods, self.series, 1)

    def autocorrelation(self, errors: np.ndarray) -> float:
        """That of each error with the one before it."""
        follows = self._previous >= 0
        before = errors[self._previous[follows]]
        return min(float(errors[follows] @ before / (before @ before + 1e-300)), _MOST_AUTOCORRELATION)

    def whitened(self, columns: np.ndarray, rho: float) -> np.ndarray:
        """Each row less what it keeps of the one before (Prais and Winsten 1954)."""
        follows = (self._previous >= 0)[:, None]
        return np.where(follows, columns - rho * columns[self._previous], np.sqrt(1 - rho**2) * columns)
