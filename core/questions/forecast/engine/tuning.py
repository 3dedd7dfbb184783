"""Choosing TRMF's lags, penalties and rank by rolling validation.

One setting is varied at a time. In each window every candidate starts from the patterns of the best fit so
far, so it needs only a turn or two.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from ....methods.forecaster import TrmfSettings
from ....methods.trmf.factorisation import Penalties, leading_patterns
from ....methods.trmf.forecasting import fit_with
from ....runtime.parallel import spread
from ....runtime.progress import Progress, part
from ....stats.series import average, standardised
from ..history.past import Past
from ..settings import MAX_LAGS

_MOST_CELLS = 400_000
_MOST_RANK = 32
_WINDOWS = 3


def tune(values: np.ndarray, now: Past, trials: Sequence[Past], progress: Progress) -> TrmfSettings:
    """The task's settings for TRMF with all that they leave open filled in, from the windows in `trials`."""
    given = {name: value for name, value in asdict(now.task.trmf).items() if value is not None}
    steps = now.origin - now.start
    series = max(1, int(now.modelled.sum()))
    usual = Penalties.for_size(steps, series)
    lag_sets = _lag_sets(now.task.seasons, steps)
    top = max(1, min(_MOST_RANK, series, max(4, series // 2), steps // 4))
    best = replace(TrmfSettings(top, lag_sets[0], usual.lambda_f, usual.lambda_x, usual.lambda_w), **given)
    stages: list[list[dict]] = [
        [{"lags": lags} for lags in lag_sets],
        [{"lambda_w": factor * usual.lambda_w} for factor in (1, 0.15, 6)],
        [{"lambda_x": factor * usual.lambda_x} for factor in (1, 0.1, 10)],
        [{"rank": rank} for rank in dict.fromkeys(max(1, top // share) for share in (8, 4, 2, 1))],
    ]
    stages = [stage for stage in stages if len(stage) > 1 and not given.keys() & stage[0].keys()]
    trials = [past for past in trials if past.modelled.any()]
    windows = [
        _window(values, past, now) for past in trials[:: -max(1, len(trials) // _WINDOWS)][: _WINDOWS + 1]
    ]
    starts: list[np.ndarray | None] = [None] * len(windows)
    for number, stage in enumerate(stages if windows else []):
        candidates = [replace(best, **change) for change in stage]
        tried = spread(
            _try,
            zip(windows, starts, strict=True),
            candidates,
            progress=part(progress, number / len(stages), (number + 1) / len(stages)),
            message="Tuning the shared patterns",
        )
        totals = np.sum([errors for errors, _ in tried], axis=0)
        winner = int(np.argmax(totals <= 1.01 * totals.min()))  # The first that is nearly the best.
        best = candidates[winner]
        starts = [patterns[winner] for _, patterns in tried]
    return _rounded(best, given)


def _lag_sets(seasons: tuple[int, ...], steps: int) -> list[tuple[int, ...]]:
    """From spare to rich. Lag s + 1 lets a season ride on a moving level."""
    after = [season + 1 for season in seasons]
    multiples = [count * season for season in seasons for count in (2, 3)]
    if seasons:
        sets = [[1, *seasons, *after], [1, *seasons], [1, *seasons, *multiples], [*seasons, *multiples]]
        sets.append([1, 2, 3, *seasons, *after, *multiples, *(lag + 1 for lag in multiples)])
    else:
        sets = [[1, 2], [1], [1, 2, 3, 4], list(range(1, 13))]
    longest_lag = max(1, 3 * steps // 5, *(lag for lag in after if lag < steps - 2))
    fitting = (tuple(sorted({lag for lag in lags if lag <= longest_lag}))[:MAX_LAGS] for lags in sets)
    return list(dict.fromkeys(lags for lags in fitting if lags))


def _window(values: np.ndarray, past: Past, now: Past) -> tuple[np.ndarray, np.ndarray]:
    """History and outcome, of evenly spaced series if there are very many."""
    history = past.history(values)
    actual = now.outcome(values, past.origin, now.task.reach)[:, past.modelled]
    stride = -(-history.size // _MOST_CELLS)
    return history[:, ::stride].copy(), actual[:, ::stride]


def _try(
    job: tuple[tuple[np.ndarray, np.ndarray], np.ndarray | None], candidates: list[TrmfSettings]
) -> tuple[list[float], list[np.ndarray]]:
    (history, actual), start = job
    if start is None:
        start = leading_patterns(standardised(history)[0], candidates[-1].rank or 1)
    models = [fit_with(history, settings, start) for settings in candidates]
    # In standard units, and capped, so that no one series or odd day decides.
    misses = [np.abs(model.forecast(len(actual)) - actual) / model.scale for model in models]
    errors = [float(np.nan_to_num(average(np.minimum(miss, 3), None))) for miss in misses]
    return errors, [model.patterns for model in models]


def _rounded(settings: TrmfSettings, given: dict[str, object]) -> TrmfSettings:
    """Penalties to two digits, so that those shown are those used."""
    chosen = {
        name: value for name, value in asdict(settings).items() if "lambda" in name and name not in given
    }
    return replace(settings, **{name: float(f"{value:.2g}") for name, value in chosen.items()})  # type: ignore[arg-type]
