"""The backtest that decides which effects stay.

The later half of the history is forecast, window by window, with effects that were fitted on earlier periods
alone. A moving level and season stands in for the method, so that hundreds of forecasts cost almost nothing.
The effect that helps least goes, and so on until every one that is left has earned its place.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields

import numpy as np
import pandas as pd

from ....stats.arrays import ratio
from ....stats.folds import rolling_windows
from ....stats.pooling import solve
from .effects import EffectColumns, Kind
from .fitting import SampleFit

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
                gains[number], doubt = self._gain(
                    with_all, self.misses(columns[design.owners[columns] != number])
                )
                earned[number] = self._has_earned_its_place(number, gains[number], doubt)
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

    def _has_earned_its_place(self, number: int, gain: float, doubt: float) -> bool:
        wins = gain > _LEAST_GAIN + _STANDARD_ERRORS * doubt
        clarity = self._clarity(number)
        if not self.fit.design.effects[number].likely:
            return wins and clarity > _STRIKING
        # A promotion that has run only lately, or only long ago, cannot win a trial. It must not lose one.
        return gain >= -doubt if clarity > 1 else wins and clarity > _FAINT

    def _clarity(self, number: int) -> float:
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
