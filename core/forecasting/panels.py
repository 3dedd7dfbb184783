"""From a user's panel to arrays that the methods can take, with a note on whatever needed care."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..tables.time.timeline import Timeline, regularise
from ..words import counted, named, quoted
from .arrays import last_seen, mostly_zero
from .history.past import FEWEST_VALUES
from .history.seasons import find_seasons
from .models.task import Task, TrmfSettings
from .settings import MAX_CELLS, MAX_FORECAST_CELLS, MAX_SERIES, ForecastSettings

FEWEST_STEPS = 4


def read_panel(panel: pd.DataFrame | pd.Series, fewest: int = FEWEST_STEPS) -> tuple[Timeline, np.ndarray]:
    """The panel on its calendar, and its values."""
    panel = panel.to_frame() if isinstance(panel, pd.Series) else panel
    if not isinstance(panel, pd.DataFrame):
        raise InputError("A panel is a DataFrame with a row for each period. Make one with to_panel.")
    _require_size(*panel.shape)
    if panel.columns.has_duplicates:
        repeated = panel.columns[panel.columns.duplicated()].unique()
        raise InputError(f"More than one series is called {named(repeated)}. Give each its own name.")
    timeline = regularise(panel)
    _require_size(*timeline.frame.shape)
    values = np.ascontiguousarray(timeline.frame.to_numpy(float))
    periods = int((~np.isnan(values)).any(axis=1).sum())
    if periods < fewest:
        raise InputError(
            f"The table has values for only {counted(periods, timeline.unit)}. Add rows: at least "
            f"{fewest} are needed, and two whole seasons are far better."
        )
    if (huge := (np.abs(values) > 1e100).any(axis=0)).any():
        raise InputError(f"{named(panel.columns[huge])} has values too large to work with. Use larger units.")
    return timeline, values


def _require_size(steps: int, series: int) -> None:
    if series > MAX_SERIES:
        raise InputError(
            f"There are {series:,} series, and the limit is {MAX_SERIES:,}. Choose fewer series."
        )
    if steps * series > MAX_CELLS:
        raise InputError(
            f"{series:,} series of {steps:,} periods are more than the limit of {MAX_CELLS:,} values. "
            "Choose fewer series, a longer period or only the recent rows."
        )


def task_for(values: np.ndarray, calendar: tuple[int, ...], settings: ForecastSettings) -> Task:
    """What the settings ask of a method, with the seasons found in `values` unless they are given."""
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
    if settings.seasons is not None:
        return Task(settings.horizon, settings.seasons, settings.seed, (), trmf)
    return Task(settings.horizon, find_seasons(values, calendar), settings.seed, calendar, trmf)


def series_notes(frame: pd.DataFrame, unit: str) -> list[str]:
    """What is peculiar about some of the series, and what is done about it."""
    values = frame.to_numpy()
    counts = (~np.isnan(values)).sum(axis=0)
    idle = len(values) - 1 - last_seen(values)[-1]
    flat = (np.fmin.reduce(values) == np.fmax.reduce(values)) & (counts >= FEWEST_VALUES)
    kinds = [
        (counts == 0, "No values at all in", "The forecast is left blank."),
        (
            (counts > 0) & (counts < FEWEST_VALUES),
            f"Fewer than {FEWEST_VALUES} values in",
            "The forecast repeats the last one, with a wide band.",
        ),
        (flat, "Always the same value in", "The forecast repeats it."),
        (
            (counts > 0) & (idle >= 2),
            f"No value for the last 2 or more {unit}s in",
            "The forecast assumes that the series went on unrecorded. If it has ended, leave it out.",
        ),
        (
            mostly_zero(values) & ~flat,
            "Mostly zeros in",
            f"Read the forecast as an average rate, not as what any one {unit} will bring.",
        ),
    ]
    names = frame.columns
    return [
        f"{what} {named(names[members], most=3)}. {consequence}"
        for members, what, consequence in kinds
        if members.any()
    ]
