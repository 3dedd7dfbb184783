"""The components of an additive model: one input's shape, or the tensor product of two inputs' shapes.

`values` is always an array of encoded inputs, with a row for each input and a column for each observation.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd

from ...stats.bases import Blank, Indicators, Powers, rank_spline, steps
from ...stats.calendar import YEAR, calendar_followed, calendar_terms, nearest_in_the_year, seasons

Shape = Callable[[np.ndarray], np.ndarray]

BLANK = "blank or not"
_TREND_STRETCH = 0.25  # Past the data, a shape goes on as it went over this share of the range.
_MOST_PAIRED_LEVELS = 24


@dataclass(frozen=True, eq=False)
class Marginal:
    """A shape of one input, less its average, with a total variance of 1. It is 0 for a missing value."""

    position: int
    kind: str
    shape: Shape
    ends: tuple[float, float] | None
    """The range outside which `shape` is not to be asked."""
    mean: np.ndarray | float = 0.0
    scale: float = 1.0

    def __call__(self, x: np.ndarray, *, extend: bool = True) -> np.ndarray:
        """Beyond the range a shape goes straight on or, without `extend`, stays level."""
        if isinstance(self.shape, Blank):
            return (self.shape(x) - self.mean) / self.scale
        missing = np.isnan(x)
        x = np.where(missing, 0.0, x)
        inside = x if self.ends is None else np.clip(x, *self.ends)
        columns = self.shape(inside) - self.mean
        if extend and self.ends and (beyond := (x != inside) & ~missing).any():
            columns[beyond] += self._extrapolated(x[beyond] - inside[beyond], *self.ends)
        columns[missing] = 0.0
        return columns / self.scale

    def _extrapolated(self, distance: np.ndarray, low: float, high: float) -> np.ndarray:
        stretch = _TREND_STRETCH * (high - low)
        first, early, late, last = self.shape(np.array([low, low + stretch, high - stretch, high]))
        slopes = np.where(distance[:, None] < 0, early - first, last - late) / stretch
        return distance[:, None] * slopes


def marginal(
    position: int, kind: str, shape: Shape, x: np.ndarray, ends: tuple[float, float] | None
) -> Marginal:
    raw = Marginal(position, kind, shape, ends)
    x = x if isinstance(shape, Blank) else x[~np.isnan(x)]
    if isinstance(shape, Indicators) and len(shape.codes) > _MOST_PAIRED_LEVELS:  # Counting is quicker.
        levels = pd.Index(shape.codes).get_indexer(x)
        mean = np.bincount(levels[levels >= 0], minlength=len(shape.codes)) / len(x)
        variances = mean * (1 - mean)
    else:
        columns = raw(x)
        mean, variances = columns.mean(axis=0), columns.var(axis=0)
    return replace(raw, mean=mean, scale=float(np.sqrt(variances.sum())) or 1.0)


@dataclass(frozen=True, eq=False)
class Component:
    """A group of columns that share one prior variance."""

    marginals: tuple[Marginal, ...]

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(each.position for each in self.marginals)

    @property
    def kind(self) -> str:
        return " × ".join(each.kind for each in self.marginals)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        alone = len(self.marginals) == 1
        return product([each(values[each.position], extend=alone) for each in self.marginals])


def product(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Each column of the first part times each of the second, if there is one."""
    if len(parts) == 1:
        return parts[0]
    first, second = parts
    return (first.T[:, None] * second.T).reshape(-1, len(first)).T


@dataclass(frozen=True, eq=False)
class MainEffect:
    """One way in which an input can matter: a date has several, such as its trend and its weekday."""

    base: Marginal
    """What the fit starts with."""
    curves: Sequence[Marginal] = ()
    """The further shapes that it can earn."""
    in_pairs: Sequence[Marginal] = ()
    """What it brings to a pair, from simple to detailed."""
    cuts: Sequence[Shape] = ()
    """The ways in which it can part the rows in two."""
    held: Sequence[Marginal] = ()
    """The shapes that are fitted from the start, and never shrunk."""


class Input(Protocol):
    """What the search needs to know of an input, beside its values."""

    @property
    def size(self) -> int:
        """For a category, its levels less one."""

    @property
    def unordered(self) -> bool: ...

    @property
    def epoch_day(self) -> float | None:
        """For a date: the day, since 1970, from which its values count."""


def main_effects(
    position: int, kind: Input, values: np.ndarray, y: np.ndarray, most_levels: int
) -> list[MainEffect]:
    """The shapes on offer for one input, laid over its values. Rarer levels share one offset."""
    x = values[position]
    known = x[~np.isnan(x)]
    effects = []
    if 0 < len(known) < len(x):
        blank = marginal(position, BLANK, Blank(), x, None)
        effects.append(MainEffect(blank))
    if len(np.unique(known)) < 2:
        return effects
    if kind.unordered:
        return [_category(position, known, most_levels), *effects]
    if kind.epoch_day is not None:
        effects += _seasons(position, values[:, ~np.isnan(x)], y[~np.isnan(x)], kind.epoch_day)
    return [_number(position, known), *effects]


def _category(position: int, x: np.ndarray, most_levels: int) -> MainEffect:
    codes, counts = np.unique(x, return_counts=True)
    # Two levels differ by one number.
    commonest = codes[np.argsort(-counts, kind="stable")][: 1 if len(codes) == 2 else most_levels]
    paired = commonest[:_MOST_PAIRED_LEVELS]
    return MainEffect(
        marginal(position, "by category", Indicators(commonest), x, None),
        in_pairs=[marginal(position, "by category", Indicators(paired), x, None)],
        cuts=[Indicators(code[None]) for code in paired],
    )


def _number(position: int, x: np.ndarray) -> MainEffect:
    low, high = ends = float(x.min()), float(x.max())
    distinct = len(np.unique(x))

    def laid(kind: str, shape: Shape) -> Marginal:
        return marginal(position, kind, shape, x, ends)

    straight = laid("straight", Powers(low, high, (1,)))
    if distinct == 2:
        return MainEffect(straight, in_pairs=[straight], cuts=steps(x))
    curves = [laid("curve", rank_spline(x, 8, 2))]
    if distinct > 5:
        curves.append(laid("curve", Powers(low, high, (2, 3))))
        curves.append(laid("curve", rank_spline(x, int(np.clip(len(x) // 8, 8, 32)), 1)))
    in_pairs = [straight, laid("curve", rank_spline(x, 3, 1.5)), laid("curve", rank_spline(x, 8, 1))]
    return MainEffect(straight, curves, in_pairs, steps(x))


def _seasons(position: int, values: np.ndarray, y: np.ndarray, epoch: float) -> list[MainEffect]:
    """A season that y shares with another input is held: shrunk, it would leave that input its credit."""
    days = values[position]
    others = np.delete(values, position, axis=0).T
    others = np.where(np.isnan(others), np.nan_to_num(pd.DataFrame(others).mean().to_numpy()), others)
    terms, everyone = calendar_terms(days + epoch, dated=True), np.zeros(len(days), int)
    by_y, by_others = (calendar_followed(terms, each, everyone)[0] for each in (y[:, None], others))
    shared = by_y.keys() & by_others
    seen = np.unique(days + epoch)
    sparse = any(isinstance(key, tuple) and key[0] == YEAR for key in shared) and np.median(np.diff(seen)) > 1
    effects = []
    for cycle, bases in seasons(seen).items():
        anchors = seen if sparse and cycle == YEAR else None
        shapes = [marginal(position, cycle, _Season(each, epoch, anchors), days, None) for each in bases]
        held = [each for detail, each in enumerate(shapes) if (cycle, detail) in shared]
        effects.append(MainEffect(shapes[0], shapes[1:], shapes[:2], held=held))
    return effects


@dataclass(frozen=True, eq=False)
class _Season:
    """A basis of the calendar, for days that are counted from `epoch`."""

    basis: Shape
    epoch: float
    anchors: np.ndarray | None
    """The dates that were seen. Between them an unshrunk season could do anything, so the nearest counts."""

    def __call__(self, days: np.ndarray) -> np.ndarray:
        days = days + self.epoch
        return self.basis(days if self.anchors is None else nearest_in_the_year(days, self.anchors))
