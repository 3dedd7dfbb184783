"""`forecast`: names, dates and notes around the engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..parallel import one_blas_thread
from ..progress import Progress, silent
from ..tables.time.panels.frames import as_panel
from ..tables.time.panels.panel import Panel
from .engine.running import Run, run
from .engine.totals import total_band
from .inputs import task_for, usable_values
from .models.methods import METHODS
from .notes import model_notes, series_notes
from .patterns import describe_patterns
from .result import Forecast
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
    progress: Progress = silent,
) -> Forecast:
    """Forecast every column of `panel`, `horizon` periods ahead, with bands to hold `level` of outcomes.

    `panel` is indexed by dates or step numbers, and NaN is missing. The seasons (in periods) and TRMF's rank,
    lags and penalties are chosen from the data unless they are given.
    """
    settings = ForecastSettings(
        horizon, method, level, seed, seasons, rank, lags, lambda_f, lambda_x, lambda_w
    )
    return forecast_panel(as_panel(panel), settings, progress)


@one_blas_thread()
def forecast_panel(panel: Panel, settings: ForecastSettings, progress: Progress = silent) -> Forecast:
    values = usable_values(panel)
    task = task_for(values, panel.calendar.seasons, settings)
    method = METHODS[settings.method]
    done = run(values, task, method, progress)
    names = panel.frame.columns
    recipe = done.past.task.trmf
    if method.tuned and done.factors is not None:
        recipe = replace(recipe, rank=done.factors.patterns.shape[1])
    set_aside = _set_aside(panel, done)
    return Forecast(
        **_paths(panel, done, settings.level),
        panel=panel,
        settings=settings,
        seasons=task.seasons,
        weights=pd.DataFrame(done.weights.T, names, list(method.members)),
        recipe=recipe,
        trials=measure_trials(panel, done),
        patterns=describe_patterns(done, values, panel.frame.index.append(panel.future(task.horizon)), names),
        set_aside=set_aside,
        notes=(*panel.notes, *series_notes(panel, done), *model_notes(panel, done, set_aside)),
        run=done,
    )


def staged_forecast(call: Callable[..., Any], panel: Panel, settings: ForecastSettings) -> Forecast:
    """A forecast through a cache's `call(label, function, ...)`, so that a new level fits nothing again."""
    usual = replace(settings, level=ForecastSettings.level)
    result = call("Forecasting", forecast_panel, panel, usual)
    return result if usual == settings else call("Sizing the bands", _rebanded, result, settings)


def total_path(panel: Panel, done: Run, members: np.ndarray, level: float) -> pd.DataFrame:
    """The mean, lower and upper of the sum of those of `members`, a mask of the series, that still run."""
    members = members & panel.running
    lower, upper = total_band(done, panel.values, members, level)
    path = {"mean": done.mean[:, members].sum(axis=1), "lower": lower, "upper": upper}
    return pd.DataFrame(path, panel.future(len(done.mean)))


def _rebanded(result: Forecast, settings: ForecastSettings) -> Forecast:
    return replace(result, **_paths(result.panel, result.run, settings.level), settings=settings)


def _paths(panel: Panel, done: Run, level: float) -> dict[str, Any]:
    """The fields `mean`, `lower`, `upper` and `total`."""
    future = panel.future(len(done.mean))
    # A closed shop sells nothing. Of a price or a reading, all that can be said is how it would have gone on.
    nothing = panel.ended & bool(panel.quantity and panel.quantity.adds_up)
    paths = {
        name: pd.DataFrame(np.where(nothing, 0.0, path), future, panel.frame.columns)
        for name, path in zip(
            ("mean", "lower", "upper"), (done.mean, *done.band(panel.values, level)), strict=True
        )
    }
    return paths | {"total": total_path(panel, done, panel.members(), level)}


def _set_aside(panel: Panel, done: Run) -> pd.DataFrame:
    steps, series = done.past.odd
    steps = done.past.start + steps
    return pd.DataFrame(
        {
            "time": panel.frame.index[steps],
            "series": panel.frame.columns[series],
            "value": panel.values[steps, series],
            "expected": done.past.expected,
        }
    )
