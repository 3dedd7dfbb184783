"""From candidate effects to those that stay: backward elimination on a rolling-origin trial.

The later half of the history is forecast, window by window, with effects that were fitted on earlier periods
alone. A moving level and season stands in for the method, so that hundreds of forecasts cost almost nothing.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace

import numpy as np
import pandas as pd

from ....stats.arrays import ratio
from ....stats.calendar import YEAR_DAYS
from ....stats.folds import rolling_windows
from ....stats.pooling import solve
from ....stats.scales import LogScale
from ....stats.series import average, value_counts, varies
from .effects import EffectColumns, Kind, Regressor
from .fitting import FEWEST_ERRORS, Data, SampleFit, fit_effects
from .smoother import Smoother
from .spans import Spans

_MOST_YEARS = 6
_MOST_LONG_PERIODS = 240
_MOST_ROWS = 7_000
_SAMPLE_CELLS = 12_000
_SAMPLE_SIZES = (3, 40)
_TOLD_SAMPLE = 200
"""A driver may be known for a few periods only in each of many series."""


_SCALE_SAMPLE_CELLS = 4_000
_SCALE_MARGINS = {True: 0.97, False: 0.9}
"""The most error that amounts may have beside factors, by whether the whole sample was tried."""
_REFITS = 4
_LEAST_GAIN = 0.003
_STANDARD_ERRORS = 1.5
"""What an effect must gain in the trial: this share of the error, and so many standard errors more."""
_CLEAR = 10.0
"""An effect is plain if its squared size, in standard errors, is this much over its columns' number."""
_FAINT = 0.4
_STRIKING = 1.5
"""The share of that which the winner of a trial needs: if it was likely beforehand, and if it was not."""


@dataclass(frozen=True)
class TrialVerdict:
    effect: str
    kind: Kind
    kept: bool
    gain: float = 0.0
    """The share of the trial's error that goes when the effect is added to the others that were kept."""


def verdict_table(verdicts: Iterable[TrialVerdict]) -> pd.DataFrame:
    return pd.DataFrame(map(astuple, verdicts), columns=[field.name for field in fields(TrialVerdict)])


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
    trial = Trial(fit)
    judged, columns = trial.verdicts()
    verdicts |= {(verdict.effect, verdict.kind): verdict for verdict in judged}
    if not any(verdict.kept for verdict in judged):
        return None, tuple(verdicts.values())
    fit = fit.only(columns)
    if all(effect.kind == "trend" for effect in fit.design.effects):
        return None, tuple(verdicts.values())
    return _additive(fit, trial.misses(columns)) or fit, tuple(verdicts.values())


def _additive(fit: SampleFit, misses: np.ndarray) -> SampleFit | None:
    """The same effects as amounts that add, if they then forecast clearly better than as factors."""
    if not fit.data.scale.logged.any():
        return None
    data = replace(fit.data, scale=LogScale.relative(fit.data.values, logs=False))
    some = np.arange(0, len(fit.series), math.ceil(len(fit.series) * len(data.values) / _SCALE_SAMPLE_CELLS))
    rival = fit_effects(data, fit.design, fit.smoother, fit.series[some], fit.posterior.prior)
    if rival is None:
        return None
    errors = Trial(rival).misses(np.arange(len(rival.design.chosen))).sum(axis=0)
    whole = len(some) == len(fit.series)
    if np.mean(np.log((errors + 1e-300) / (misses.sum(axis=0)[some] + 1e-300))) > np.log(
        _SCALE_MARGINS[whole]
    ):
        return None
    return rival if whole else fit_effects(data, fit.design, fit.smoother, fit.series, fit.posterior.prior)


class Trial:
    def __init__(self, fit: SampleFit) -> None:
        self.fit = fit
        data = fit.data
        steps = len(data.values)
        windows = rolling_windows(steps, data.horizon, max(1, steps // 2 // data.horizon))
        edges = np.array(
            [*(each[0].start for each in np.array_split(np.array(windows), _REFITS) if len(each)), steps]
        )
        self.folds = list(zip(edges[:-1] - edges[0], edges[1:] - edges[0], strict=True))
        pieces = zip([0, *edges[:-2]], edges[:-1], strict=True)
        grams = np.cumsum([[each.gram(*piece) for each in fit.whitened] for piece in pieces], axis=0)
        earlier = [solve(each, fit.posterior.prior, fit.independent) for each in grams]
        self.fitted = [(each.coefficients[..., None], each.covariances()) for each in earlier]
        tested = slice(edges[0], steps)
        self.errors = np.array(
            [
                fit.smoother.errors(table, each.weights, data.horizon)[tested]
                for table, each in zip(fit.tables, fit.whitened, strict=True)
            ]
        )
        self.judged = np.array(
            [fit.smoother.certainty(seen)[tested] > 0 for seen in data.seen.T[fit.series]]
        ).T
        self.measured = data.measured[tested, fit.series]
        self.scale = data.scale[fit.series]
        self.actual = self.scale.inverse(self.measured)

    def misses(self, columns: np.ndarray) -> np.ndarray:
        """Tested periods x series: the absolute errors with these columns, in the series' own units."""
        left_out = np.setdiff1d(np.arange(self.errors.shape[2] - 1), columns)
        errors = np.empty(self.measured.shape)
        for (coefficients, covariances), (first, stop) in zip(self.fitted, self.folds, strict=True):
            # To leave columns out is to learn that their coefficients are 0, which moves the others.
            across = covariances[:, :, left_out]
            coefficients = coefficients - across @ np.linalg.solve(
                across[:, left_out], coefficients[:, left_out]
            )
            fold = self.errors[:, first:stop]
            errors[first:stop] = (fold[..., -1] - (fold[..., :-1] @ coefficients)[..., 0]).T
        return np.abs(self.scale.inverse(self.measured - errors) - self.actual) * self.judged

    def verdicts(self) -> tuple[list[TrialVerdict], np.ndarray]:
        """On each effect but the trend; and the columns that stay."""
        design = self.fit.design
        columns = np.arange(len(design.owners))
        left = [number for number, effect in enumerate(design.effects) if effect.kind != "trend"]
        gains: dict[int, float] = {}
        doubtful = list(left)
        while doubtful:
            with_all = self.misses(columns)
            earned = {}
            for number in doubtful:
                gains[number], standard_error = self._gain(
                    with_all, self.misses(columns[design.owners[columns] != number])
                )
                earned[number] = self._has_earned_its_place(number, gains[number], standard_error)
            doubtful = sorted((number for number in doubtful if not earned[number]), key=gains.__getitem__)
            if doubtful:
                worst = doubtful.pop(0)
                left.remove(worst)
                columns = columns[design.owners[columns] != worst]
        return [
            TrialVerdict(design.effects[number].name, design.effects[number].kind, number in left, gain)
            for number, gain in gains.items()
        ], columns

    def _gain(self, with_it: np.ndarray, without: np.ndarray) -> tuple[float, float]:
        """The share of the error that goes, with every series counting alike; and its standard error."""
        usual = ratio((with_it + without).sum(axis=0) / 2, self.judged.sum(axis=0), 0.0)
        gains = ratio(without - with_it, usual, 0.0)
        whole = max(ratio(without, usual, 0.0).sum(), 1.0)
        # A rare day that is far better forecast is no reason for doubt.
        by_period = gains.clip(max=2).sum(axis=1)
        windows = np.add.reduceat(by_period, np.arange(0, len(by_period), self.fit.data.horizon))
        return gains.sum() / whole, np.sqrt(((windows - windows.mean()) ** 2).sum()) / whole

    def _has_earned_its_place(self, number: int, gain: float, standard_error: float) -> bool:
        wins = gain > _LEAST_GAIN + _STANDARD_ERRORS * standard_error
        signal_to_noise = self._signal_to_noise(number)
        if not self.fit.design.effects[number].likely:
            return wins and signal_to_noise > _STRIKING
        # A promotion that has run only lately, or only long ago, cannot win a trial. It must not lose one.
        return gain >= -standard_error if signal_to_noise > 1 else wins and signal_to_noise > _FAINT

    def _signal_to_noise(self, number: int) -> float:
        """Over 1 if the effect is larger than the best that so many columns would find in noise."""
        fit = self.fit
        columns = np.flatnonzero(fit.design.owners == number)
        coefficients = fit.posterior.coefficients[:, columns]
        explained = sum(
            ((each.rows[:, columns] @ own) ** 2).sum()
            for each, own in zip(fit.whitened, coefficients, strict=True)
        )
        tried = len(EffectColumns.of([fit.design.effects[number]]).chosen)
        return float(explained * fit.independent / (_CLEAR + tried + len(coefficients) / 2))
