"""What a panel must be to be forecast, and what the settings ask of a method."""

import numpy as np

from ...errors import InputError
from ...methods.forecaster import Task, TrmfSettings
from ...tables.time.panels.panel import Panel
from ...words import counted, named, quoted
from .history.clock import clock_changes
from .history.seasons import find_seasons
from .settings import MAX_CELLS, MAX_FORECAST_CELLS, MAX_HORIZON, MAX_SERIES, ForecastSettings

FEWEST_STEPS = 4


def usable_values(panel: Panel, fewest: int = FEWEST_STEPS) -> np.ndarray:
    """The panel's values, if there are neither too many nor too few."""
    steps, series = panel.frame.shape
    if series > MAX_SERIES:
        raise InputError(
            f"There are {series:,} series, and the limit is {MAX_SERIES:,}. Choose fewer series."
        )
    if steps * series > MAX_CELLS:
        raise InputError(
            f"{series:,} series of {steps:,} periods are more than the limit of {MAX_CELLS:,} values. "
            "Choose fewer series, a longer period or only the recent rows."
        )
    values = panel.values
    periods = int((~np.isnan(values)).any(axis=1).sum())
    if periods < fewest:
        raise InputError(
            f"The table has values for only {counted(periods, panel.unit)}. Add rows: at least "
            f"{fewest} are needed, and two whole seasons are far better."
        )
    if (huge := (np.abs(values) > 1e100).any(axis=0)).any():
        names = named(panel.frame.columns[huge])
        raise InputError(f"{names} has values too large to work with. Use larger units.")
    return values


def propose_forecast(panel: Panel, planned: int = 0) -> ForecastSettings:
    """The `planned` periods, within half of the history; or the calendar's usual ones, within a quarter."""
    steps = len(panel.frame)
    horizon = min(planned, steps // 2) if planned else min(panel.calendar.horizon, steps // 4)
    return ForecastSettings(horizon=_within_limits(horizon, panel))


def task_for(values: np.ndarray, panel: Panel, settings: ForecastSettings) -> Task:
    """What the settings ask of a method. `values` are the panel's first periods, less any effects."""
    steps, series = values.shape
    if settings.horizon * series > MAX_FORECAST_CELLS:
        raise InputError(
            f"{settings.horizon:,} periods ahead for {series:,} series are more than the limit of "
            f"{MAX_FORECAST_CELLS:,} forecasts. Look less far ahead, or choose fewer series."
        )
    for name, periods in (("seasons", settings.seasons), ("lags", settings.lags)):
        if periods and periods[-1] >= steps - 1:
            raise InputError(
                f"The setting {quoted(name)} reaches back {periods[-1]:,} periods, but there are only "
                f"{steps:,} to learn from. Choose shorter {name}."
            )
    trmf = TrmfSettings(settings.rank, settings.lags, settings.lambda_f, settings.lambda_x, settings.lambda_w)
    calendar = panel.calendar.seasons if settings.seasons is None else ()
    seasons = find_seasons(values, calendar) if settings.seasons is None else settings.seasons
    reach = _within_limits(min(panel.calendar.horizon, steps // 4), panel)
    clock = clock_changes(values, panel, settings.horizon)
    return Task(settings.horizon, seasons, settings.seed, calendar, trmf, reach, clock)


def _within_limits(horizon: int, panel: Panel) -> int:
    return max(1, min(horizon, MAX_HORIZON, MAX_FORECAST_CELLS // len(panel.keys)))
