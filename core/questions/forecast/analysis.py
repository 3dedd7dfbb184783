"""`forecast`: names, dates and notes around the engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...runtime.progress import Progress, Step, silent
from ...runtime.threads import one_blas_thread
from ...tables.time.panels.frames import as_panel
from ...tables.time.panels.panel import Panel
from .engine.methods import METHODS
from .engine.running import run
from .inputs import task_for, usable_values
from .notes import model_notes, series_notes
from .patterns import describe_patterns
from .regressors.adjusted_run import AdjustedRun, put_back
from .regressors.adjustment import adjust
from .regressors.events import Events
from .regressors.notes import adjustment_notes
from .regressors.plan import Drivers, Plan, read_plan
from .regressors.settings import AUTO
from .result import Forecast, is_over, total_path
from .settings import ForecastSettings
from .trials import measure_trials


def forecast(
    panel: pd.DataFrame,
    horizon: int = 12,
    method: str = "auto",
    level: float = 0.8,
    seed: int = 0,
    *,
    seasons: tuple[int, ...] | None = None,
    rank: int | None = None,
    lags: tuple[int, ...] | None = None,
    lambda_f: float | None = None,
    lambda_x: float | None = None,
    lambda_w: float | None = None,
    drivers: Drivers = None,
    holidays: str | None = AUTO,
    calendar: bool = True,
    events: Events = None,
    progress: Progress = silent,
) -> Forecast:
    """Forecast every column of `panel`, `horizon` periods ahead, with bands to hold `level` of outcomes.

    `panel` is indexed by dates or step numbers, and NaN is missing. The seasons (in periods) and TRMF's rank,
    lags and penalties are chosen from the data unless they are given.

    Each of `drivers` is a Series that all series share, or a DataFrame with the panel's columns. It covers
    the past, and may cover the future. `holidays` is a country, such as "US" or "US-IL"; "auto" looks for
    one, "common" is only the year's end and the feasts, and None means none. `calendar` tries the time of
    year, the day of the month and the working days.
    """
    settings = ForecastSettings(
        horizon, method, level, seed, seasons, rank, lags, lambda_f, lambda_x, lambda_w
    )
    arranged = as_panel(panel)
    plan = read_plan(arranged, horizon, drivers, holidays, calendar, events)
    return forecast_panel(arranged, settings, plan, progress)


@one_blas_thread()
def forecast_panel(
    panel: Panel, settings: ForecastSettings, plan: Plan, progress: Progress = silent
) -> Forecast:
    values = usable_values(panel)
    method = METHODS[settings.method]
    progress(Step(0, "Looking for holidays and other effects"))
    adjustment = adjust(values, plan.for_method(method), settings.horizon, panel.calendar.seasons)
    rest = adjustment.removed(values)
    task = task_for(rest, panel.calendar.seasons, settings)
    done = run(rest, task, method, progress)
    adjusted = put_back(done, adjustment)
    names = panel.frame.columns
    recipe = done.past.task.trmf
    if method.tuned and done.factors is not None:
        recipe = replace(recipe, rank=done.factors.patterns.shape[1])
    set_aside = _set_aside(panel, adjusted)
    notes = (*series_notes(panel, done), *model_notes(panel, done, set_aside), *adjustment_notes(adjustment))
    return Forecast(
        **_paths(panel, adjusted, settings.level),
        panel=panel,
        settings=settings,
        seasons=task.seasons,
        weights=pd.DataFrame(done.weights.T, names, list(method.members)),
        recipe=recipe,
        trials=measure_trials(panel, adjusted.run),
        patterns=describe_patterns(done, rest, panel.frame.index.append(panel.future(task.horizon)), names),
        set_aside=set_aside,
        notes=(*panel.notes, *notes),
        adjusted=adjusted,
    )


def staged_forecast(
    call: Callable[..., Any], panel: Panel, settings: ForecastSettings, plan: Plan
) -> Forecast:
    """A forecast through a cache's `call(label, function, ...)`, so that a new level fits nothing again."""
    usual = replace(settings, level=ForecastSettings.level)
    result = call("Forecasting", forecast_panel, panel, usual, plan)
    return result if usual == settings else call("Sizing the bands", _rebanded, result, settings)


def _rebanded(result: Forecast, settings: ForecastSettings) -> Forecast:
    return replace(result, **_paths(result.panel, result.adjusted, settings.level), settings=settings)


def _paths(panel: Panel, adjusted: AdjustedRun, level: float) -> dict[str, Any]:
    """The fields `mean`, `lower`, `upper` and `total`."""
    future = panel.future(len(adjusted.mean))
    paths = {
        name: pd.DataFrame(np.where(is_over(panel), 0.0, path), future, panel.frame.columns)
        for name, path in zip(
            ("mean", "lower", "upper"), (adjusted.mean, *adjusted.band(panel.values, level)), strict=True
        )
    }
    return paths | {"total": total_path(panel, adjusted, panel.members(), level)}


def _set_aside(panel: Panel, adjusted: AdjustedRun) -> pd.DataFrame:
    past = adjusted.run.past
    steps, series = past.odd
    steps = past.start + steps
    expected = np.zeros((past.origin, panel.frame.shape[1]))
    expected[steps, series] = past.expected
    return pd.DataFrame(
        {
            "time": panel.frame.index[steps],
            "series": panel.frame.columns[series],
            "value": panel.values[steps, series],
            "expected": adjusted.adjustment.with_effects(expected, np.arange(past.origin))[steps, series],
        }
    )
