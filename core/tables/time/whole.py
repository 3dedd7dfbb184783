"""Which periods a table covers from end to end. Every page judges that here."""

import numpy as np
import pandas as pd

from .calendar_inference import infer_calendar, period_calendar
from .calendars import period_days

_GRACE_SHARE, _GRACE_DAYS = 0.05, 3
_USUAL_SILENCE = 0.95


def is_covered(stamps: pd.DatetimeIndex, firsts: pd.DatetimeIndex, lasts: pd.DatetimeIndex) -> np.ndarray:
    """For each period, from its first moment to its last: whether the table's `stamps` reach over it.

    An end may lack as much as the table is usually silent for, and a day of a month beyond that: no order on
    31 December leaves the month and the year whole. All times are those of the local clock.
    """
    distinct = stamps.dropna().unique().sort_values()
    calendar = infer_calendar(distinct)
    length = (lasts - firsts) / pd.Timedelta(days=1)
    if calendar.floor or (period_days(calendar) < 1 and np.median(np.diff(calendar.positions(distinct))) > 1):
        calendar = period_calendar("day" if length.min() > 0.5 else "hour", distinct)
    filled = np.unique(calendar.positions(distinct))
    silence = int(np.quantile(np.diff(filled), _USUAL_SILENCE)) - 1 if len(filled) > 1 else 0
    grace = (np.minimum(_GRACE_SHARE * length, _GRACE_DAYS) / period_days(calendar)).to_numpy().astype(int)
    before, after = (
        calendar.stamps(filled[0] - silence - grace - 1),
        calendar.stamps(filled[-1] + silence + grace + 1),
    )
    return np.asarray((before < firsts) & (after > lasts))
