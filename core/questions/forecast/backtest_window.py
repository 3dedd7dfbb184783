"""One window of a backtest: every method's forecast from the rows before its cut-off."""

from dataclasses import dataclass

import numpy as np

from ...runtime.progress import Progress, Step, part
from ...tables.time.panels.panel import Panel
from .engine.methods import METHODS
from .engine.running import run
from .history.past import predict
from .inputs import task_for
from .regressors.adjusted_run import put_back
from .regressors.adjustment import Adjustment, adjust
from .regressors.plan import Plan
from .settings import METHOD_NAMES, ForecastSettings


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
    unadjusted = adjust(known, Plan(plan.index), settings.horizon, seasons)
    rest = adjustment.removed(known)
    task = task_for(rest, seasons, settings)
    plain_task = task_for(known, seasons, settings) if adjustment.changes_anything else task
    means = []
    tuned = None
    for position, name in enumerate(methods):
        method = METHODS[name]
        chosen = name == settings.method
        if tuned and not chosen and not method.raw:
            # The blend came first, and has already found the oddities and TRMF's settings.
            means.append(adjustment.restored(predict((method.members[name], tuned), rest).mean))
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
