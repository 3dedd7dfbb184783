"""`forecast`: names, dates and notes around the engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...runtime.progress import Progress, Step, silent
from ...runtime.threads import one_blas_thread
from ...stats.series import interpolated
from ...tables.time.panels.frames import as_panel
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.slips import without_slips
from .engine.running import METHODS, run
from .inputs import task_for, usable_values
from .notes import adjustment_notes, model_notes, series_notes
from .regressors.adjustment import AdjustedRun, adjust, put_back
from .regressors.plan import Plan, read_plan
from .result import Forecast, describe_patterns, is_over, measure_trials
from .settings import ForecastSettings
from .totals import Total, volumes_ahead


def forecast(
    panel: pd.DataFrame,
    horizon: int = 12,
    method: str = "auto",
    level: float = 0.8,
    seed: int = 0,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Forecast:
    """Forecast every column of `panel`, `horizon` periods ahead, with bands to hold `level` of outcomes.

    `panel` is indexed by dates or step numbers, and NaN is missing. The `seasons` (in periods) and TRMF's
    `rank`, `lags`, `lambda_f`, `lambda_x` and `lambda_w` are chosen from the data unless they are given.

    Each of `drivers` is a Series that all series share, or a DataFrame with the panel's columns. It covers
    the past, and may cover the future. `holidays` is a country, such as "US" or "US-IL"; "auto" looks for
    one, "common" is only the year's end and the feasts, and None means none. `calendar` tries the time of
    year, the day of the month and the working days. `events` are `Event`s, or each name's dates.
    """
    return forecast_panel(*read_arguments(panel, horizon, method, level, seed, **options), progress)


def read_arguments(frame: pd.DataFrame, *args: Any, **options: Any) -> tuple[Panel, ForecastSettings, Plan]:
    """From those of `forecast`: the fields of `ForecastSettings`, and the keywords of `read_plan`."""
    told = {
        name: options.pop(name) for name in ("drivers", "holidays", "calendar", "events") if name in options
    }
    settings = ForecastSettings(*args, **options)
    panel = as_panel(frame)
    usable_values(panel)  # Too large a table is refused before its plan is read.
    return panel, settings, read_plan(panel, settings.horizon, **told)


@one_blas_thread()
def forecast_panel(
    panel: Panel, settings: ForecastSettings, plan: Plan, progress: Progress = silent
) -> Forecast:
    written = usable_values(panel)
    panel = without_slips(panel)
    values = panel.values
    method = METHODS[settings.method]
    progress(Step(0, "Looking for holidays and other effects"))
    adjustment = adjust(values, plan.for_method(method), settings.horizon, panel.calendar.seasons)
    rest = adjustment.removed(values)
    task = task_for(rest, panel, settings)
    done = run(rest, task, method, progress)
    adjusted = put_back(done, adjustment)
    volumes = volumes_ahead(panel, task)
    names = panel.frame.columns
    recipe = done.past.task.trmf
    if method.tuned and done.factors is not None:
        recipe = replace(recipe, rank=done.factors.patterns.shape[1])
    set_aside = _set_aside(written, panel, adjusted)
    notes = (*series_notes(panel, done), *model_notes(panel, done, set_aside), *adjustment_notes(adjustment))
    return Forecast(
        **_paths(panel, adjusted, volumes, settings.level),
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
        volumes=volumes,
    )


def staged_forecast(
    call: Callable[..., Any], panel: Panel, settings: ForecastSettings, plan: Plan
) -> Forecast:
    """A forecast through a cache's `call(label, function, ...)`, so that a new level fits nothing again."""
    usual = replace(settings, level=ForecastSettings.level)
    result = call("Forecasting", forecast_panel, panel, usual, plan)
    return result if usual == settings else call("Sizing the bands", _rebanded, result, settings)


def _rebanded(result: Forecast, settings: ForecastSettings) -> Forecast:
    return replace(
        result, **_paths(result.panel, result.adjusted, result.volumes, settings.level), settings=settings
    )


def _paths(panel: Panel, adjusted: AdjustedRun, volumes: np.ndarray | None, level: float) -> dict[str, Any]:
    """The fields `mean`, `lower`, `upper` and `total`."""
    future = panel.future(len(adjusted.mean))
    paths = {
        name: pd.DataFrame(np.where(is_over(panel), 0.0, path), future, panel.frame.columns)
        for name, path in zip(
            ("mean", "lower", "upper"), (adjusted.mean, *adjusted.band(panel.values, level)), strict=True
        )
    }
    return paths | {"total": Total(panel, adjusted, volumes, panel.members() & panel.running).path(level)}


def _set_aside(written: np.ndarray, panel: Panel, adjusted: AdjustedRun) -> pd.DataFrame:
    """The odd values, and the slips that `written` has and `panel` lacks."""
    past = adjusted.run.past
    odd = past.rows[past.odd[0]], past.odd[1]
    expected = np.zeros(written.shape)
    expected[odd] = past.expected
    expected = adjusted.adjustment.with_effects(expected, np.arange(past.origin))
    aside = np.isnan(panel.values) & ~np.isnan(written)
    expected[aside] = interpolated(panel.values)[aside]
    aside[odd] = True
    steps, series = np.nonzero(aside)
    return pd.DataFrame(
        {
            "time": panel.frame.index[steps],
            "series": panel.frame.columns[series],
            "value": written[aside],
            "expected": expected[aside],
        }
    )
