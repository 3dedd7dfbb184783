"""`backtest`: each method's forecasts from past cut-offs, against what then happened.

Everything is done afresh at each cut-off, from the earlier rows alone: the country, the effects, seasons,
oddities, tuning, weights and bands. So these windows play no part in any choice.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Weight
from ...runtime.progress import Progress, Step, part, silent
from ...runtime.threads import one_blas_thread
from ...settings import require_range
from ...stats.folds import outcomes, rolling_windows
from ...stats.series import average, relative_error
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.slips import without_slips
from ...words import counted
from .analysis import read_arguments
from .engine.running import LEADERBOARD, METHODS, run
from .history.past import predict
from .inputs import FEWEST_STEPS, task_for, usable_values
from .notes import foresight_note
from .regressors.adjustment import Adjustment, adjust, put_back
from .regressors.plan import Plan
from .regressors.selection import verdict_table
from .settings import MAX_WINDOWS, METHOD_NAMES, ForecastSettings


@dataclass(frozen=True, eq=False)
class Backtest:
    """An error is ND: the sum of the absolute errors over the sum of the absolute values."""

    errors: pd.DataFrame
    """A row for each method, window and series: cutoff, absolute_error and absolute_actual (sums), and nd."""
    leaderboard: pd.Series
    """Each method's error, the least first."""
    by_window: pd.DataFrame
    """Cut-offs x methods."""
    by_series: pd.DataFrame
    by_horizon: pd.DataFrame
    forecasts: dict[str, pd.DataFrame]
    """Each method's forecasts, window after window, shaped like `actual`."""
    actual: pd.DataFrame
    lower: pd.DataFrame
    """With `upper`, the band of the method in `settings`."""
    upper: pd.DataFrame
    coverage: float
    """The share of the outcomes that fell inside that band."""
    unadjusted: float
    """The error of the method in `settings` without holidays, drivers or events."""
    effects: pd.DataFrame
    """Each effect's kind, the number of windows in which it was kept, and its mean gain in their trials."""
    unit: str
    settings: ForecastSettings
    notes: tuple[str, ...]


def backtest(
    panel: pd.DataFrame, *args: Any, windows: int | None = None, progress: Progress = silent, **options: Any
) -> Backtest:
    """Forecast each of the last `windows` stretches of `horizon` periods from the rows before it.

    The arguments are those of `forecast`. `method` joins the usual six, and it is its bands that are checked.
    """
    return backtest_panel(*read_arguments(panel, *args, **options), windows, progress)


@one_blas_thread()
def backtest_panel(
    panel: Panel,
    settings: ForecastSettings,
    plan: Plan,
    windows: int | None = None,
    progress: Progress = silent,
) -> Backtest:
    usable_values(panel)
    panel = without_slips(panel)
    values = panel.values
    horizon = settings.horizon
    method = settings.method
    origins = _origins(values, settings, windows, panel.unit)
    methods = list(dict.fromkeys([*LEADERBOARD, method]))
    actual = outcomes(plan.without_events(values), origins, horizon)
    tested = []
    for window, origin in enumerate(origins):
        stretch = part(progress, window / len(origins), (window + 1) / len(origins))
        title = f"Window {window + 1} of {len(origins)}"
        tested.append(forecast_window(values[:origin], panel, plan, settings, methods, stretch, title))
    means = np.stack([each.means for each in tested], axis=1)
    bounds = np.stack([each.band for each in tested], axis=1)

    index = panel.frame.index
    names = panel.frame.columns
    cutoffs = index[np.array(origins) - 1].rename("cutoff")
    errors = means - actual
    scored = np.where(np.isnan(errors).any(axis=0), np.nan, actual)
    inside = np.where(np.isnan(scored), np.nan, (bounds[0] <= actual) & (actual <= bounds[1]))

    effects = _effects([each.adjustment for each in tested])
    foreseen = list(effects["effect"][(effects["kind"] == "driver") & (effects["kept"] > 0)])

    def table(axes: tuple[int, ...], rows: pd.Index) -> pd.DataFrame:
        return pd.DataFrame([relative_error(each, scored, axes) for each in errors], methods, rows).T

    def frame(cube: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(cube.reshape(-1, len(names)), index[origins[0] :], names)

    overall = pd.Series([float(relative_error(each, scored)) for each in errors], methods, name="nd")
    return Backtest(
        _long(errors, scored, methods, cutoffs, names),
        overall.sort_values(kind="stable").rename_axis("method"),
        table((1, 2), cutoffs),
        table((0, 1), names),
        table((0, 2), pd.RangeIndex(1, horizon + 1, name="ahead")),
        {name: frame(each) for name, each in zip(methods, means, strict=True)},
        frame(actual),
        frame(bounds[0]),
        frame(bounds[1]),
        float(average(inside, None)),
        float(relative_error(np.array([each.unadjusted for each in tested]) - actual, scored)),
        effects,
        panel.unit,
        settings,
        (*panel.notes, *plan.notes, *([foresight_note(foreseen, Weight.CAVEAT)] if foreseen else [])),
    )


def _effects(adjustments: list[Adjustment]) -> pd.DataFrame:
    verdicts = verdict_table(verdict for each in adjustments for verdict in each.verdicts)
    by_effect = verdicts.groupby(["effect", "kind"], sort=False, as_index=False)
    return by_effect.agg({"kept": "sum", "gain": "mean"})


def _origins(values: np.ndarray, settings: ForecastSettings, windows: int | None, unit: str) -> list[int]:
    steps = len(values)
    horizon = settings.horizon
    room = (steps - FEWEST_STEPS) // horizon
    if room < 1:
        raise InputError(
            f"A history of {counted(steps, unit)} is too short to hold back {counted(horizon, unit)} "
            "as a test. Look less far ahead, or add older rows."
        )
    if windows is None:
        costly = METHODS[settings.method].slow or values.size > 1_000_000
        affordable = 2 if costly else 3 if values.size > 100_000 else 5
        windows = max(1, min(affordable, steps // 3 // horizon))
    require_range("windows", windows, 1, min(room, MAX_WINDOWS))
    return [window.start for window in rolling_windows(steps, horizon, windows)]


def _long(
    errors: np.ndarray, scored: np.ndarray, methods: list[str], cutoffs: pd.Index, names: pd.Index
) -> pd.DataFrame:
    known = ~np.isnan(scored)
    misses = np.abs(errors).sum(axis=2, where=known)
    sizes = np.abs(scored).sum(axis=1, where=known)
    method, window, series = np.indices(misses.shape).reshape(3, -1)
    table = pd.DataFrame(
        {
            "method": pd.Index(methods)[method],
            "window": window + 1,
            "cutoff": cutoffs[window],
            "series": names[series],
            "absolute_error": misses.ravel(),
            "absolute_actual": sizes[window, series],
            "nd": relative_error(errors, np.broadcast_to(scored, errors.shape), 2).ravel(),
        }
    )
    return table[known.any(axis=1)[window, series]].reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Window:
    means: list[np.ndarray]
    """Each method's forecast."""
    band: tuple[np.ndarray, np.ndarray]
    unadjusted: np.ndarray
    """With `band`, the chosen method's: its forecast without any effect."""
    adjustment: Adjustment


def forecast_window(
    known: np.ndarray,
    panel: Panel,
    plan: Plan,
    settings: ForecastSettings,
    methods: list[str],
    progress: Progress,
    title: str,
) -> Window:
    seasons = panel.calendar.seasons
    adjustment = adjust(known, plan, settings.horizon, seasons)
    unadjusted = adjust(known, plan.plain(), settings.horizon, seasons)
    rest = adjustment.removed(known)
    task = task_for(rest, panel, settings)
    plain_task = task_for(known, panel, settings) if adjustment.changes_anything else task
    means = []
    tuned = None
    for position, name in enumerate(methods):
        method = METHODS[name]
        chosen = name == settings.method
        if tuned and not chosen and not method.raw:
            # The blend came first, and has already found the oddities and TRMF's settings.
            made = predict((method.members[name], tuned), rest).mean[: settings.horizon]
            means.append(adjustment.restored(tuned.with_surplus(made)))
            continue
        stretch = _titled(
            part(progress, position / len(methods), (position + 1) / len(methods)),
            f"{title}: {METHOD_NAMES[name]}",
        )
        if plan.for_method(method) is plan:
            adjusted = put_back(run(rest, task, method, stretch, tried=chosen), adjustment)
        else:
            adjusted = put_back(run(known, plain_task, method, stretch, tried=chosen), unadjusted)
        means.append(adjusted.mean)
        tuned = tuned or adjusted.run.past
        if chosen:
            band = adjusted.band(known, settings.level)
            without = adjusted.mean
            if adjusted.adjustment.changes_anything:
                without = run(known, plain_task, method, stretch, tried=False).mean
    return Window(means, band, without, adjustment)


def _titled(progress: Progress, title: str) -> Progress:
    return lambda step: progress(Step(step.fraction, title, step.curves))
