"""Which rows are odd, and which they are held against."""

from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...runtime.progress import Progress, silent
from ...stats.arrays import joined, orthonormal, zscores
from ...stats.bases import Terms
from ...stats.calendar import TREND
from ...stats.groups import demeaned, group_codes
from ...stats.series import interpolated
from ...stats.shifts import lasting_shifts
from ...tables.filters import matching
from ...tables.settings import Filter
from ...tables.tidy import require_columns
from ...words import quoted
from .settings import SourceSettings

FEWEST_USUAL, _PLENTY = 20, 400
_FALSE_ALARMS = 0.05
_BEYOND_DOUBT = 1e-6
_STILL_ODD = 3.0
"""So many standard deviations, or times the usual one, show that a column has not come back."""


def named_rows(
    frame: pd.DataFrame, times: pd.Index | None, settings: SourceSettings, *, labels: bool
) -> np.ndarray:
    """A mask. With `labels`, even two items are rows, and not the ends of a span."""
    if settings.batch:
        require_columns(frame, [settings.batch.column])
        odd = matching(frame[settings.batch.column], settings.batch)[0].to_numpy() != settings.batch.exclude
    else:
        items: Any = settings.odd
        numbered = not any(isinstance(each, str) for each in items)
        if len(items) == 2 and not labels and not (numbered and isinstance(times, pd.DatetimeIndex)):
            column = pd.Series(
                frame.index if times is None else times, name="the rows" if times is None else times.name
            )
            low, high = (
                each.removesuffix(" 00:00:00") if isinstance(each, str) and _is_daily(times) else each
                for each in items
            )
            odd = matching(column, Filter("", None, low, high))[0].to_numpy()
        else:
            own = frame.index.astype(str) if not numbered else frame.index
            if missing := pd.Index(items).difference(own).tolist():
                raise InputError(f"The table has no row {quoted(missing[0])}.")
            odd = own.isin(items)
    if not odd.any():
        raise InputError("No row is among the odd ones. Choose another span or batch.")
    return odd


def _is_daily(times: pd.Index | None) -> bool:
    return isinstance(times, pd.DatetimeIndex) and bool((times == times.normalize()).all())


def odd_span(
    values: np.ndarray, steps: np.ndarray, groups: np.ndarray, calendar: Terms, progress: Progress = silent
) -> np.ndarray:
    """A mask of the rows in the clearest shift: of a column, of what the others leave of it, or of their
    jitter."""
    own = pd.DataFrame(values).groupby(groups).transform("mean").to_numpy()
    series = pd.DataFrame(values - own).groupby(steps).mean().to_numpy()
    gaps = np.isnan(series)
    series = zscores(np.nan_to_num(interpolated(series)))
    seasons = [block for key, block in calendar.items() if TREND not in np.array(key, str)]
    axes = orthonormal(
        demeaned(
            joined(seasons, len(steps))[np.unique(steps, return_index=True)[1]], 0 * group_codes(series[:, 0])
        )
    )
    series -= axes @ (axes.T @ series)
    views = [series]
    if len(series) > 5 * series.shape[1] > 5:
        views.append(
            series @ np.linalg.pinv(series.T @ series / len(series) + 1e-4 * np.eye(series.shape[1]))
        )
    views += [np.abs(np.diff(view, axis=0, prepend=view[1:2])) for view in views]
    scanned = np.hstack([np.where(gaps, np.nan, view) for view in views])
    shifts = [
        each for each in lasting_shifts(scanned, progress) if each.chance * scanned.shape[1] < _FALSE_ALARMS
    ]
    if not shifts:
        return np.zeros(len(steps), bool)
    best = shifts[0]
    # Another column may have moved sooner, or for longer.
    earliest = best.start - (best.stop - best.start) // 2
    near = [
        best,
        *(
            each
            for each in shifts
            if each.chance < _BEYOND_DOUBT and earliest <= each.start < best.stop and each.stop > best.start
        ),
    ]
    stop = len(series) if len(series) - best.stop < (best.stop - best.start) / 10 else best.stop
    return (steps >= min(each.start for each in near)) & (steps < stop)


def usual_rows(values: np.ndarray, steps: np.ndarray, odd: np.ndarray, *, dated: bool) -> np.ndarray:
    """All the others, but for later ones if the trouble went on, or if the earlier ones are plenty."""
    before, later = steps < steps[odd].min(), (steps > steps[odd].min()) & ~odd
    if before.sum() < max(FEWEST_USUAL, 2 * values.shape[1]) or later.sum() < 2:
        return ~odd
    then, since = pd.DataFrame(values[before]), pd.DataFrame(values[later])
    away = np.maximum((since.mean() - then.mean()).abs(), since.std()) > _STILL_ODD * then.std()
    return ~odd & ~later if away.any() or (dated and before.sum() >= _PLENTY) else ~odd
