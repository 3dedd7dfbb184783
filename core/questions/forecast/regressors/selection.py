"""From candidate effects to those that stay."""

import math
from collections.abc import Sequence

import numpy as np

from ....stats.calendar import YEAR_DAYS
from ....stats.series import average, value_counts, varies
from .effects import EffectColumns, Regressor
from .fitting import FEWEST_ERRORS, Data, SampleFit, fit_effects
from .smoother import Smoother
from .spans import Spans
from .trial import Trial, TrialVerdict

_MOST_YEARS = 6
_MOST_LONG_PERIODS = 240
_MOST_ROWS = 7_000
_SAMPLE_CELLS = 12_000
_SAMPLE_SIZES = (3, 40)
_TOLD_SAMPLE = 200
"""A driver may be known for a few periods only in each of many series."""


def smoothed_season(seasons: Sequence[int], spans: Spans | None, steps: int) -> int:
    """The longest cycle that has come round often enough. A year of weeks or days is left to waves."""
    short = [
        each for each in seasons if spans is None or spans.monthly or each * spans.length < YEAR_DAYS / 2
    ]
    cycles = 4 if spans is not None and spans.monthly else 3
    return max((each for each in short if cycles * each <= steps), default=1)


def fitted_rows(steps: int, spans: Spans | None, season: int, *, thinned: bool) -> slice:
    """The latest years. Neighbouring hours say much the same, so of a long history only some are needed."""
    if spans is None:
        return slice(max(0, steps - _MOST_ROWS), steps, 1)
    start = max(0, steps - max(round(_MOST_YEARS * YEAR_DAYS / spans.length), _MOST_LONG_PERIODS))
    # A stride that shares no factor with the season comes to every hour of the week in turn.
    strides = [
        each for each in range(1, 1 + int(0.25 / spans.length)) if thinned and math.gcd(season, each) == 1
    ]
    enough = (each for each in strides if steps - start <= each * _MOST_ROWS)
    return slice(start, steps, next(enough, max(strides, default=1)))


def sample_of(values: np.ndarray, smoother: Smoother, *, told: bool) -> np.ndarray:
    """Series of every size, the largest first, that vary and have enough values."""
    seen = value_counts(values)

    largest_first = np.argsort(-np.nan_to_num(average(np.abs(values))), kind="stable")
    usable = largest_first[(varies(values) & (seen >= smoother.season + FEWEST_ERRORS))[largest_first]]
    fewest, most = _SAMPLE_SIZES
    count = np.clip(_SAMPLE_CELLS // len(values), fewest, _TOLD_SAMPLE if told else most)
    return usable[np.linspace(0, len(usable) - 1, min(count, len(usable))).astype(int)]


def select(
    data: Data, effects: Sequence[Regressor], smoother: Smoother, sample: np.ndarray
) -> tuple[SampleFit | None, tuple[TrialVerdict, ...]]:
    """The fit of the effects that stay, if any do, and a verdict on each."""
    tried = [effect for effect in effects if effect.kind != "trend"]
    verdicts = {(effect.name, effect.kind): TrialVerdict(effect.name, effect.kind, False) for effect in tried}
    fit = fit_effects(data, EffectColumns.of(effects), smoother, sample) if tried else None
    if fit is None:
        return None, tuple(verdicts.values())
    judged, columns = Trial(fit).verdicts()
    verdicts |= {(verdict.effect, verdict.kind): verdict for verdict in judged}
    if not any(verdict.kept for verdict in judged):
        return None, tuple(verdicts.values())
    return fit.only(columns), tuple(verdicts.values())
