"""One forecast on arrays, from start to end: seasons, trial windows, tuning, weighting and intervals.

Nothing here sees past the end of `values`, so a backtest only has to cut the table short.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....errors import InputError
from ....methods.autoregression import autoregression
from ....methods.forecaster import Factors, Prediction, Predictor, Task
from ....methods.naive import naive, seasonal_naive
from ....methods.neural.support import predict_deepglo, predict_lstnet
from ....methods.smoothing import exponential_smoothing, recent_smoothing
from ....methods.trmf.forecasting import shared_and_own, trmf
from ....runtime.parallel import spread
from ....runtime.progress import Progress, part, silent
from ....stats.folds import outcomes
from ....stats.series import average, mostly_zero
from ..history.past import Past, memory, past_at, predict
from ..history.seasons import find_seasons
from .bands import Record, band
from .blending import blend_weights, blended_trials
from .reconciling import crowd_of, reconciled
from .tuning import tune

BASELINES = ("seasonal_naive", "naive")
LEADERBOARD = ("auto", "trmf", "autoregression", "exponential_smoothing", *BASELINES)
"""Any other method joins these when it is the one chosen."""

_CELLS_AT_ONCE = 12_000_000
_FEWEST_WINDOWS = 4
_WINDOWS_FOR_ONE_CELL = 23
_FEWER_PER_TENFOLD = 3.2
_BASELINE_PRIOR = 0.15
"""A baseline's weight before any trial, beside 1 for a model."""


@dataclass(frozen=True)
class Method:
    """Its predictors get tidy input, guards on their output, intervals, and a place in backtests."""

    members: dict[str, Predictor]
    """Its predictor or, for a blend that is weighted by past errors, several."""
    windows: int = 12
    """The most past windows that it is tried on, to size its intervals."""
    tuned: bool = False
    """Whether it uses TRMF, whose settings are then tuned first."""
    raw: bool = False
    """Whether it sees odd values as they are."""
    slow: bool = False
    """Whether its windows run one at a time, each reporting its own progress."""


METHODS = {
    "auto": Method(
        {
            "trmf": shared_and_own,
            "autoregression": autoregression,
            "exponential_smoothing": exponential_smoothing,
            "recent_smoothing": recent_smoothing,
            "seasonal_naive": seasonal_naive,
            "naive": naive,
        },
        tuned=True,
    ),
    "trmf": Method({"trmf": trmf}, tuned=True),
    "autoregression": Method({"autoregression": autoregression}),
    "exponential_smoothing": Method({"exponential_smoothing": exponential_smoothing}),
    "seasonal_naive": Method({"seasonal_naive": seasonal_naive}, raw=True),
    "naive": Method({"naive": naive}, raw=True),
    "deepglo": Method({"deepglo": predict_deepglo}, windows=2, slow=True),
    "lstnet": Method({"lstnet": predict_lstnet}, windows=2, slow=True),
}
_TOTAL = Method({name: each for name, each in METHODS["auto"].members.items() if name != "trmf"})


@dataclass(frozen=True, eq=False)
class Run:
    mean: np.ndarray
    """Horizon x series."""
    past: Past
    weights: np.ndarray
    """The method's members x series."""
    factors: Factors | None
    origins: tuple[int, ...]
    trials: np.ndarray
    """The forecasts from each of `origins`: windows x leads x series, at least to the task's reach."""
    actual: np.ndarray
    """What followed."""
    foreseeable: np.ndarray
    """A mask of that, without the odd values and steps."""

    def band(self, values: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
        return band(self.record(values), level)

    def record(self, values: np.ndarray) -> Record:
        errors = np.where(self.past.isolated & ~self.foreseeable, np.nan, self.actual - self.trials)
        return Record(self.mean, self.trials, errors, self.foreseeable, self.history(values), self.past.task)

    def history(self, values: np.ndarray) -> np.ndarray:
        """What the models saw, but with the older values of any series that ended before that."""
        recent = self.past.recent(values)
        if np.isnan(recent).all(axis=0).any() or (values[: self.past.start] < 0).any():
            return np.vstack([values[: self.past.start], recent])
        return recent


def trial_origins(steps: int, series: int, task: Task, most: int) -> list[int]:
    """Cut-offs in the latest third or so of the history. The last windows may run past its end."""
    cells = min(steps, memory(task)) * series
    # Many series need few windows: three fewer for each tenfold of values.
    affordable = int(_WINDOWS_FOR_ONE_CELL - _FEWER_PER_TENFOLD * np.log10(cells))
    span = max(min(steps, memory(task)) // 3, min(task.reach + most, steps // 2))
    count = min(most, max(_FEWEST_WINDOWS, affordable), span)
    # Windows should overlap by half at most, and together cover the longest season.
    season_share = math.ceil(max(task.seasons, default=0) / count)
    stride = max(1, min(max(math.ceil(task.reach / 2), season_share), span // count))
    # The older ones lie ever further apart, so that far horizons are tried too.
    places = np.arange(1, count + 1)
    slack = (span - stride * count) * ((2 * places / count - 1).clip(min=0)) ** 3
    back = stride * places + slack.astype(int)
    # A trial that begins in the morning knows more of its day than a forecast that begins the night before.
    season = task.seasons[0] if task.seasons else 1
    if min(count, 8) * season <= span and season <= 2 * stride:
        back = np.unique(season * np.maximum(np.round(back / season), 1).astype(int))
    return (steps - back)[::-1].tolist()


def run(values: np.ndarray, task: Task, method: Method, progress: Progress, *, tried: bool = True) -> Run:
    """Forecast `values` (steps x series). Unless it is to be `tried` on past windows, it can have no band."""
    horizon, blend = task.horizon, len(method.members) > 1
    task = replace(task, horizon=max(horizon, task.reach))
    steps, series = values.shape
    origins = trial_origins(steps, series, task, method.windows) if tried or blend or method.tuned else []
    done = _run_from(origins, values, task, method, progress, tried)
    if blend and (crowd := crowd_of(values, task.reach)):
        own = replace(task, seasons=task.seasons or find_seasons(crowd.total, task.calendar))
        top = _run_from(origins, crowd.total, own, _TOTAL, silent, tried)
        parts, whole = (np.vstack([each.trials, each.mean[None]]) for each in (done, top))
        mixed = reconciled(parts, whole[..., 0], done.actual[:, : task.reach], crowd.members)
        done = replace(done, mean=mixed[-1], trials=mixed[:-1])
    return replace(done, mean=done.mean[:horizon])


def _run_from(
    origins: list[int], values: np.ndarray, task: Task, method: Method, progress: Progress, tried: bool
) -> Run:
    steps = len(values)
    each = partial(spread, at_once=_CELLS_AT_ONCE // (min(steps, memory(task)) * values.shape[1]))
    blend = len(method.members) > 1
    checking = part(progress, 0, 0.02 if method.slow else 0.15)
    pasts = each(
        past_at,
        [*origins, steps],
        values,
        task,
        method.raw,
        progress=checking,
        message="Looking for oddities",
    )
    if method.tuned:
        settings = tune(values, pasts[-1], pasts[:-1], part(progress, 0.15, 0.3))
        pasts = [replace(past, task=replace(past.task, trmf=settings)) for past in pasts]
    pasts = pasts if tried or blend else pasts[-1:]
    if method.slow:
        (predictor,) = method.members.values()
        pasts, predictions = _in_turn(predictor, pasts, values, part(progress, 0.02, 1))
    else:
        jobs = [(predictor, past) for predictor in method.members.values() for past in pasts]
        rest = part(progress, 0.3, 1)
        predictions = each(predict, jobs, values, progress=rest, message="Forecasting past windows")

    means = np.array([made.mean for made in predictions]).reshape(-1, len(pasts), *predictions[0].mean.shape)
    origins = [past.origin for past in pasts[:-1]]
    actual = np.reshape(
        [pasts[-1].outcome(values, origin, task.horizon) for origin in origins], means[0, :-1].shape
    )
    weights = np.ones((1, values.shape[1]))
    trials = means[0, :-1]
    if blend:
        weights, trials = _blended(method, means[:, :-1], actual[:, : task.reach], pasts[-1].recent(values))
    # Weighting the differences leaves a forecast on which all members agree exactly as it is.
    mean = means[0, -1] + ((means[:, -1] - means[0, -1]) * weights[:, None]).sum(axis=0)
    mean = np.maximum(mean, means[:, -1].min(axis=0))
    return Run(
        pasts[-1].with_surplus(mean),
        pasts[-1],
        weights,
        predictions[len(pasts) - 1].factors,
        tuple(origins),
        np.reshape(
            [past.with_surplus(made) for past, made in zip(pasts, trials, strict=False)], trials.shape
        ),
        outcomes(values, origins, task.horizon),
        ~np.isnan(actual),
    )


def _blended(
    method: Method, trials: np.ndarray, actual: np.ndarray, history: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The weights (members x series) and the blend's own trials, from each member's trials."""
    prior = np.array([_BASELINE_PRIOR if name in BASELINES else 1.0 for name in method.members])
    prior /= prior.sum()
    latest = history[-max(24, len(history) // 3) :]
    noise = np.where(mostly_zero(latest), np.sqrt(average((latest - average(latest)) ** 2)), 0.0)
    errors = trials[:, :, : actual.shape[1]] - actual
    return blend_weights(errors, prior, noise=noise), blended_trials(trials, actual, prior, noise)


def _in_turn(
    predictor: Predictor, pasts: list[Past], values: np.ndarray, progress: Progress
) -> tuple[list[Past], list[Prediction]]:
    """The real forecast first, so that a refusal comes at once. A trial that is refused is left out."""
    done: list[tuple[Past, Prediction]] = []
    for number, past in enumerate(reversed(pasts)):
        stretch = part(progress, number / len(pasts), (number + 1) / len(pasts))
        try:
            done.insert(0, (past, predict((predictor, past), values, stretch)))
        except InputError:
            if number == 0:
                raise
    return [past for past, _ in done], [prediction for _, prediction in done]


def baseline_trials(values: np.ndarray, done: Run) -> dict[str, np.ndarray]:
    """Each baseline's forecasts in a run's trial windows."""
    pasts = [past_at(origin, values, done.past.task, raw=True) for origin in done.origins]
    return {
        name: np.reshape(
            [predict((METHODS[name].members[name], past), values).mean for past in pasts], done.trials.shape
        )
        for name in BASELINES
    }
