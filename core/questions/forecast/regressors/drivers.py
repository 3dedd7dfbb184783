"""A driver as columns, a curve for a number and indicators for a category; and its future, if not given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....methods.autoregression import autoregression
from ....methods.forecaster import Task
from ....stats.arrays import ratio
from ....stats.calendar import YEAR_DAYS
from ....stats.series import average, interpolated, variance
from ....tables.variables import Variable
from ..history.past import past_at, predict
from .effects import Kind
from .spans import Spans, yearly_harmonics

MOST_LEVELS = 20
_KNOTS = (0.08, 0.25, 0.42, 0.58, 0.75, 0.92)
_EXTRAPOLATION = 0.5
"""A curve is followed this share of the past's range beyond it, and is flat from there."""

_YEAR_SHARES = (0.25, 1.1)
"""A yearly wave is followed if it holds such a share of a driver's variance, as it does for the weather."""
_LOPSIDED = 0.25
"""A wave whose mean over the past is further from 0 has not turned once, and could fit any drift."""


@dataclass(frozen=True, eq=False)
class PlannedDriver:
    variable: Variable
    values: np.ndarray
    """Past and future periods x (one or every series): numbers, or each level's place. NaN is unknown."""

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def is_number(self) -> bool:
        return self.variable.kind not in ("yes_no", "category")


@dataclass(frozen=True, eq=False)
class DriverCurve:
    """How a number is measured before it enters the curve: a price, against its own series' mean."""

    centre: np.ndarray
    spread: np.ndarray
    knots: np.ndarray
    lowest: float
    highest: float
    usual: np.ndarray
    """The mean of each hinge in the past, so that the effect is measured from an average period."""

    @classmethod
    def of(cls, past: np.ndarray) -> "DriverCurve":
        means = np.nan_to_num(average(past))
        relative = bool((means > 0).all() and not (past <= 0).any())
        centre = means if relative else np.full(len(means), average(past, None))
        unit = centre if relative else np.ones(len(means))
        spread = unit * (np.sqrt(average(((past - centre) / unit) ** 2, None)) or 1.0)
        standard = ((past - centre) / spread)[~np.isnan(past)]
        low, high = standard.min(), standard.max()
        knots = np.unique(np.quantile(standard, _KNOTS, method="nearest"))
        knots = knots[(knots > low) & (knots < high)]
        margin = _EXTRAPOLATION * (high - low)
        return cls(centre, spread, knots, low - margin, high + margin, _hinges(standard, knots).mean(axis=0))

    def standard(self, values: np.ndarray) -> np.ndarray:
        return np.nan_to_num((values - self.centre) / self.spread).clip(self.lowest, self.highest)

    def families(self, standard: np.ndarray) -> list[np.ndarray]:
        return [standard[:, None], _hinges(standard, self.knots) - self.usual]


def _hinges(standard: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """A linear spline whose pieces face outwards, so that the straight term is the slope in the middle.

    With `stats.bases.SplineBasis` in its place, forecasts from the weather are 4% worse.
    """
    return np.maximum((standard[:, None] - knots) * np.where(knots < 0, -1, 1), 0)


@dataclass(frozen=True, eq=False)
class DriverEffect:
    """Its value now; its value just before, for a dip after a promotion or a building still warm; and, where
    each series has its own, the others' mean, for a rival's price.
    """

    name: str
    inputs: np.ndarray
    """Periods x (one or every series) x levels, a standard number, or each level's share."""
    curve: DriverCurve | None = None
    levels: tuple[int, ...] = ()
    """The places of the levels that have an indicator."""
    memory: int = 0
    """How many periods "just before" means. With 0 there is no such term."""
    has_rivals: bool = False
    kind: Kind = "driver"
    likely: bool = True

    def families(self, series: int, rows: slice) -> list[np.ndarray]:
        count = self.inputs.shape[1]
        own = self.inputs[:, series % count].astype(float)
        versions = [own, _just_before(own, self.memory)] if self.memory else [own]
        families = [each for version in versions for each in self._basis(version[rows]) if each.shape[1]]
        if self.has_rivals:
            families.append((self._sums - own)[rows] / (count - 1))
        return families

    @cached_property
    def _sums(self) -> np.ndarray:
        return self.inputs.sum(axis=1)

    def _basis(self, inputs: np.ndarray) -> list[np.ndarray]:
        return self.curve.families(inputs[:, 0]) if self.curve else [inputs]

    def coded(self, values: np.ndarray) -> np.ndarray:
        """A driver's values as `inputs`, NaN where they are unknown."""
        known = self.curve.standard(values)[..., None] if self.curve else values[..., None] == self.levels
        return np.where(np.isnan(values)[..., None], np.float32(np.nan), known.astype(np.float32))

    def given(self, inputs: np.ndarray) -> "DriverEffect":
        return replace(self, inputs=inputs)


def _just_before(inputs: np.ndarray, memory: int) -> np.ndarray:
    """The previous period or, with a longer memory, the mean of so many before."""
    sums = np.cumsum(np.vstack([inputs[:1].repeat(memory + 1, axis=0), inputs[:-1]]), axis=0)
    return (sums[memory:] - sums[:-memory]) / memory


def series_agree(values: np.ndarray) -> bool:
    """Whether in each period, the series that have a value have the same."""
    return np.array_equal(np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1), equal_nan=True)


def driver_effect(driver: PlannedDriver, steps: int, memory: int) -> DriverEffect | None:
    """With the gaps in its past bridged, and its unknown future still NaN. None if it has never varied."""
    past = driver.values[:steps]
    if not np.fmax.reduce(past, axis=None) > np.fmin.reduce(past, axis=None):
        return None
    effect = DriverEffect(driver.name, np.zeros((0, 1, 0)), memory=memory, has_rivals=not series_agree(past))
    if driver.is_number:
        effect = replace(effect, curve=DriverCurve.of(past))
    else:
        counts = np.bincount(past[~np.isnan(past)].astype(int))
        commonest = [int(level) for level in np.argsort(-counts, kind="stable") if counts[level]]
        base = 0 if driver.variable.kind == "yes_no" else commonest[0]
        effect = replace(effect, levels=tuple(each for each in commonest if each != base)[:MOST_LEVELS])
    inputs = effect.coded(driver.values)
    flat = inputs[:steps].reshape(steps, -1)
    bridged = interpolated(flat, ends=False) if driver.is_number else flat
    inputs[:steps] = np.where(np.isnan(bridged), np.nan_to_num(average(flat)), bridged).reshape(
        inputs[:steps].shape
    )
    return effect.given(inputs)


@dataclass(frozen=True, eq=False)
class DriverFutures:
    unknown: dict[str, np.ndarray]
    """For each driver that has to be forecast, where: horizon x series x levels."""
    task: Task
    year: np.ndarray
    """Yearly waves in all periods. Without dates, or where the season is the year, it has no columns."""

    @classmethod
    def of(
        cls, effects: Sequence[DriverEffect], steps: int, horizon: int, season: int, spans: Spans | None
    ) -> "DriverFutures":
        gaps = {effect.name: np.isnan(effect.inputs[steps:]) for effect in effects}
        year = np.zeros((steps + horizon, 0))
        if spans is not None and spans.length < YEAR_DAYS / 4 and not (spans.monthly and season > 1):
            year = yearly_harmonics(spans)[0]
        task = Task(horizon, (season,) if season > 1 else ())
        return cls({name: where for name, where in gaps.items() if where.any()}, task, year)

    def completed(self, effect: DriverEffect, origin: int) -> DriverEffect:
        """Up to a horizon after `origin`, with the inputs that are unknown so far ahead forecast."""
        if effect.name not in self.unknown:
            return effect
        inputs = effect.inputs[: origin + self.task.horizon].copy()
        past = inputs[:origin].reshape(origin, -1).astype(float)
        wave = _yearly_wave(past, self.year[: len(inputs)])
        rest = past - wave[:origin]
        ahead = predict((autoregression, past_at(origin, rest, self.task, raw=True)), rest).mean
        ahead = (ahead + wave[origin:]).clip(past.min(axis=0), past.max(axis=0))
        np.copyto(inputs[origin:], ahead.reshape(inputs[origin:].shape), where=self.unknown[effect.name])
        return effect.given(inputs)


def _yearly_wave(past: np.ndarray, year: np.ndarray) -> np.ndarray:
    steps = len(past)
    basis = np.column_stack([np.ones(steps), np.linspace(-1, 1, steps), year[:steps]])
    wave = year @ np.linalg.lstsq(basis, past)[0][2:]
    share = ratio(variance(wave[:steps]), variance(past), 0.0)
    has_turned = np.abs(average(year[:steps])).max(initial=0) < _LOPSIDED
    return wave * ((share > _YEAR_SHARES[0]) & (share < _YEAR_SHARES[1]) & has_turned)
