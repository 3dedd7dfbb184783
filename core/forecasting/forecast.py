"""`forecast`: names, dates and notes around the engine."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..parallel import one_blas_thread
from ..progress import Progress, silent
from ..settings import arguments
from ..tables.time.panel import Quantity, quantity_of
from ..tables.time.timeline import Timeline, regularise, when
from ..words import counted, quoted
from .arrays import average, ended, relative_error
from .engine.running import Run, baseline_trials, outcomes, run, total
from .models.methods import METHODS
from .models.task import TrmfSettings
from .panels import read_panel, series_notes, task_for
from .patterns import Patterns, describe_patterns
from .settings import MAX_HORIZON, ForecastSettings


@dataclass(frozen=True, eq=False)
class Trials:
    """The error (ND) in the past windows that sized the bands. They also served tuning: see `backtest`."""

    windows: int
    error: float
    baseline: str
    """The better in the same windows of seasonal_naive and naive."""
    baseline_error: float
    by_series: pd.Series
    total_error: float


@dataclass(frozen=True, eq=False)
class Forecast:
    mean: pd.DataFrame
    """Future periods x series, like `lower` and `upper`."""
    lower: pd.DataFrame
    upper: pd.DataFrame
    total: pd.DataFrame
    """The sum of the series, less any that ended long before the others: mean, lower and upper."""
    history: pd.DataFrame
    """The panel on its calendar."""
    unit: str
    settings: ForecastSettings
    seasons: tuple[int, ...]
    weights: pd.DataFrame
    """Series x the members of the blend."""
    recipe: TrmfSettings
    """TRMF's settings, as given or as tuned."""
    trials: Trials
    patterns: Patterns | None
    set_aside: pd.DataFrame
    """The odd values that the models did not see: time, series, value, expected."""
    notes: tuple[str, ...]
    quantity: Quantity | None
    """What every series measures, if the panel was made from one column of values."""
    _run: Run = field(repr=False)

    @property
    def totalled(self) -> pd.Index:
        """The series in the total."""
        return self.mean.columns[~ended(self.history.to_numpy())]

    def path(self, series: Hashable | None = None) -> pd.DataFrame:
        """The mean, lower and upper of one series or, for None, of the total."""
        if series is None:
            return self.total
        return pd.DataFrame({name: getattr(self, name)[series] for name in self.total.columns})


def observed(panel: pd.DataFrame, series: Hashable | None = None) -> pd.Series:
    """One series or, for None, the total."""
    return pd.Series(total(panel.to_numpy()), panel.index) if series is None else panel[series]


def propose_forecast(panel: pd.DataFrame) -> ForecastSettings:
    return ForecastSettings(horizon=min(regularise(panel).default_horizon, MAX_HORIZON))


@one_blas_thread()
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
    timeline, values = read_panel(panel)
    task = task_for(values, timeline.seasons, settings)
    done = run(values, task, METHODS[method], progress)
    history = timeline.frame
    future = timeline.future(horizon)
    mean = pd.DataFrame(done.mean, future, history.columns)
    set_aside = _set_aside(history, values, done)
    return Forecast(
        mean,
        *_bands(done, values, mean, level),
        history,
        timeline.unit,
        settings,
        task.seasons,
        pd.DataFrame(done.weights.T, history.columns, list(METHODS[method].members)),
        done.past.task.trmf,
        _trials(history, values, done),
        describe_patterns(done, values, history.index.append(future), history.columns),
        set_aside,
        (*timeline.notes, *series_notes(history, timeline.unit), *_model_notes(timeline, done, set_aside)),
        quantity_of(panel),
        done,
    )


def staged_forecast(call: Callable[..., Any], panel: pd.DataFrame, settings: ForecastSettings) -> Forecast:
    """`forecast` through a cache's `call(label, function, ...)`, so that a new level fits nothing again."""
    usual = replace(settings, level=ForecastSettings.level)
    result = call("Forecasting", forecast, panel, **arguments(usual))
    return result if usual == settings else call("Sizing the bands", _rebanded, result, settings)


def _rebanded(result: Forecast, settings: ForecastSettings) -> Forecast:
    values = np.ascontiguousarray(result.history.to_numpy(float))
    lower, upper, overall = _bands(result._run, values, result.mean, settings.level)
    return replace(result, lower=lower, upper=upper, total=overall, settings=settings)


def _bands(
    done: Run, values: np.ndarray, mean: pd.DataFrame, level: float
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The lower and upper bounds, and the total with its own."""
    lower, upper = (pd.DataFrame(each, mean.index, mean.columns) for each in done.band(values, level))
    low, high = done.total_band(values, level)
    middle = mean.loc[:, ~ended(values)].sum(axis=1)
    return lower, upper, pd.DataFrame({"mean": middle, "lower": low[:, 0], "upper": high[:, 0]})


def _trials(history: pd.DataFrame, values: np.ndarray, done: Run) -> Trials:
    actual = outcomes(values, done.origins, len(done.mean))
    errors = done.trials - actual
    seen = np.where(np.isnan(errors), np.nan, actual)
    rivals = {
        name: float(relative_error(each - seen, seen)) for name, each in baseline_trials(values, done).items()
    }
    baseline = "seasonal_naive" if rivals["seasonal_naive"] < rivals["naive"] else "naive"
    return Trials(
        len(done.origins),
        float(relative_error(errors, seen)),
        baseline,
        rivals[baseline],
        pd.Series(relative_error(errors, seen, (0, 1)), history.columns),
        float(relative_error(average(errors, 2), average(seen, 2))),
    )


def _set_aside(history: pd.DataFrame, values: np.ndarray, done: Run) -> pd.DataFrame:
    steps = done.past.start + done.past.odd[0]
    series = done.past.odd[1]
    return pd.DataFrame(
        {
            "time": history.index[steps],
            "series": history.columns[series],
            "value": values[steps, series],
            "expected": done.past.expected,
        }
    )


def _model_notes(timeline: Timeline, done: Run, set_aside: pd.DataFrame) -> list[str]:
    past = done.past
    task = done.past.task
    unit = timeline.unit
    notes = []
    if past.start:
        notes.append(
            f"The forecast rests on the latest {counted(past.origin - past.start, unit)}, from "
            f"{when(timeline.frame.index[past.start])} on."
        )
    if short := [season for season in (*task.seasons, *task.calendar[:1]) if past.origin < 2 * season]:
        notes.append(
            f"The history is shorter than two seasons of {counted(short[0], unit)}, so that pattern "
            f"{'is only roughly known' if short[0] in task.seasons else 'could not be learnt'}."
        )
    if len(set_aside):
        last = next(set_aside.tail(1).itertuples())
        notes.append(
            f"Set aside {counted(len(set_aside), 'unusual value')}, so that the forecast does not follow a "
            f"passing oddity. The latest is in {quoted(last.series)} at {when(last.time)}."
        )
    if done.factors is not None and (task.trmf.rank or 0) > (used := done.factors.patterns.shape[1]):
        notes.append(f"The rank was lowered to {used}, all that the table has room for.")
    return notes
