"""What `forecast` returns: its paths, its record in past trials, and its shared patterns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ...methods.forecaster import TrmfSettings
from ...notes import Note
from ...stats.arrays import ratio
from ...stats.folds import outcomes
from ...stats.series import average, relative_error, standardised
from ...tables.measures import Quantity
from ...tables.tidy import as_names
from ...tables.time.panels.panel import Panel, Subtotal
from ...tables.time.panels.subtotals import subtotals
from .engine.running import Run, baseline_trials
from .regressors.adjustment import AdjustedRun, Part, forecast_parts
from .regressors.selection import verdict_table
from .settings import ForecastSettings
from .totals import Total

_LEAST_SHARE = 0.001


@dataclass(frozen=True, eq=False)
class Patterns:
    """Numbered from 1 by share. Each has variance 1, and rises when most of its followers do."""

    values: pd.DataFrame
    """Past and future periods x patterns."""
    loadings: pd.DataFrame
    """Series x patterns, in standard deviations of the series."""
    shares: pd.Series
    """The share of the variation that each pattern explains, with all series counting alike."""
    explained: pd.Series
    """The share of each series' variation that the patterns explain."""
    lag_weights: pd.DataFrame | None
    """Lags x patterns, if the patterns follow autoregressions."""
    centre: pd.Series
    scale: pd.Series

    def shared(self, series: Hashable) -> pd.Series:
        """The part of one series that the patterns account for, in its own units."""
        return self.centre[series] + self.scale[series] * (self.values @ self.loadings.loc[series])


def describe_patterns(done: Run, values: np.ndarray, times: pd.Index, names: pd.Index) -> Patterns | None:
    factors = done.factors
    past = done.past
    if factors is None:
        return None
    history = past.history(values)
    names = names[past.modelled]
    scale = standardised(history)[2]
    _, middle, size = standardised(factors.patterns[: len(history)])
    patterns = (factors.patterns[: len(times) - past.start] - middle) / size
    loadings = factors.loadings * size / scale[:, None]
    centre = factors.centre + factors.loadings @ middle
    seen = ~np.isnan(history)
    y = np.where(seen, (history - centre) / scale, 0.0)
    fit = seen * (patterns[: len(history)] @ loadings.T)
    # |y|^2 - |y - fit|^2 = <fit, 2y - fit>, which splits exactly over the terms of the fit.
    shares = ((2 * y - fit).T @ patterns[: len(history)] * loadings).sum(axis=0) / seen.sum()
    order = np.argsort(-shares, kind="stable")[: max(1, (shares >= _LEAST_SHARE).sum())]
    signs = np.where((loadings[:, order] ** 3).sum(axis=0) < 0, -1, 1)
    numbers = pd.RangeIndex(1, len(order) + 1, name="pattern")
    unexplained = ratio(average((y - fit) ** 2), average(seen * 1.0))
    lags = pd.Index(factors.lags, name="lag")
    return Patterns(
        pd.DataFrame(patterns[:, order] * signs, times[past.start :], numbers),
        pd.DataFrame(loadings[:, order] * signs, names, numbers),
        pd.Series(shares[order].clip(0, 1), numbers),
        pd.Series((1 - unexplained).clip(0, 1), names),
        None if factors.weights is None else pd.DataFrame(factors.weights[order].T, lags, numbers),
        pd.Series(centre, names),
        pd.Series(scale, names),
    )


@dataclass(frozen=True, eq=False)
class Trials:
    """Each error is ND: the sum of the absolute errors over the sum of the absolute values."""

    windows: int
    error: float
    baseline: str
    """The better in the same windows of seasonal_naive and naive."""
    baseline_error: float
    by_series: pd.Series


def measure_trials(panel: Panel, done: Run) -> Trials:
    values = panel.values
    actual = outcomes(values, done.origins, len(done.mean))
    errors = done.trials[:, : len(done.mean)] - actual
    seen = np.where(np.isnan(errors), np.nan, actual)
    # The baselines allow for recurring odd values too, or they would win by adding up wrongly.
    rivals = {
        name: float(relative_error(done.past.with_surplus(each)[:, : len(done.mean)] - seen, seen))
        for name, each in baseline_trials(values, done).items()
    }
    baseline = "seasonal_naive" if rivals["seasonal_naive"] < rivals["naive"] else "naive"
    return Trials(
        windows=len(done.origins),
        error=float(relative_error(errors, seen)),
        baseline=baseline,
        baseline_error=rivals[baseline],
        by_series=pd.Series(relative_error(errors, seen, (0, 1)), panel.frame.columns),
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast:
    mean: pd.DataFrame
    """Future periods x series, like `lower` and `upper`."""
    lower: pd.DataFrame
    upper: pd.DataFrame
    total: pd.DataFrame
    """The series that have not closed, together: mean, lower and upper."""
    panel: Panel = field(repr=False)
    settings: ForecastSettings
    seasons: tuple[int, ...]
    weights: pd.DataFrame
    """Series x the members of the blend."""
    recipe: TrmfSettings
    """TRMF's settings, as they were used."""
    trials: Trials
    patterns: Patterns | None
    set_aside: pd.DataFrame
    """The odd values that the models did not see: time, series, value, expected."""
    notes: tuple[Note, ...]
    adjusted: AdjustedRun = field(repr=False)
    """The arrays from which other bands, totals and scenarios can be made without fitting again."""
    volumes: np.ndarray | None = field(repr=False)
    """Future periods x series: the forecast of what an average or a ratio is taken over."""

    @property
    def run(self) -> Run:
        return self.adjusted.run

    @property
    def holidays(self) -> str | None:
        """The place whose holidays were given, or were found in the history."""
        return self.adjusted.adjustment.place

    @property
    def effects(self) -> pd.DataFrame:
        """Each effect that was tried: its kind, whether it was kept, and the share of error that it saved."""
        return verdict_table(self.adjusted.adjustment.verdicts)

    @cached_property
    def parts(self) -> dict[Part, pd.DataFrame]:
        """Frames that add up to `mean`, by kind and name: ("level", "Level"), ("driver", "Price")."""
        return {
            part: pd.DataFrame(np.where(is_over(self.panel), 0.0, each), self.mean.index, self.mean.columns)
            for part, each in forecast_parts(self.adjusted, self.panel.values).items()
        }

    @property
    def history(self) -> pd.DataFrame:
        """The panel on its calendar."""
        return self.panel.frame

    @property
    def unit(self) -> str:
        return self.panel.unit

    @property
    def quantity(self) -> Quantity | None:
        return self.panel.quantity

    @property
    def totalled(self) -> pd.Index:
        """The series in the total."""
        return self.mean.columns[self.panel.members() & self.panel.running]

    def path(self, series: Hashable | None = None) -> pd.DataFrame:
        """The mean, lower and upper of one series, of a `Subtotal` or, for None, of the total."""
        if series is None:
            return self.total
        if isinstance(series, Subtotal):
            return self.together(series).path(self.settings.level)
        return pd.DataFrame({name: getattr(self, name)[series] for name in self.total.columns})

    def together(self, series: Hashable | None = None) -> Total:
        return Total(self.panel, self.adjusted, self.volumes, self.panel.members(series) & self.panel.running)

    def overall(self, series: Hashable | None = None) -> pd.Series:
        """The mean, lower and upper of the whole horizon: the sum of an amount, and otherwise the average."""
        return self.together(series).overall(self.path(series), self.settings.level)

    def subtotals(self, by: str | Sequence[str]) -> pd.DataFrame:
        """The mean, lower and upper of each group, such as each region. The rows are (the keys, the time)."""
        names = as_names(by)
        paths = {
            tuple(part for part in each.keys if part is not None): self.path(each)
            for each in subtotals(self.panel, names)
        }
        return pd.concat(paths, names=[name for name in self.panel.tags if name in names])

    def ongoing(self, frame: pd.DataFrame) -> pd.DataFrame:
        """`mean`, `lower` or `upper`, blank for the series that have closed."""
        return frame.mask(np.broadcast_to(self.panel.ended, frame.shape))


def is_over(panel: Panel) -> np.ndarray:
    """A closed shop sells nothing. Of a price or a reading, one can only say how it would have gone on."""
    return panel.ended & bool(panel.quantity and not panel.quantity.averaged)
