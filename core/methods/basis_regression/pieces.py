"""The pieces that a fit is the sum of: one input's shape, or the product of two inputs' shapes.

`values` is always an array of encoded inputs, with a row for each term and a column for each observation.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from . import shapes

Shape = Callable[[np.ndarray], np.ndarray]

BLANK = "blank or not"
_TREND_STRETCH = 0.25  # Past the data, a shape goes on as it went over this share of the range.
_MOST_PAIRED_LEVELS = 24


@dataclass(frozen=True, eq=False)
class Factor:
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
        if isinstance(self.shape, shapes.Blank):
            return (self.shape(x) - self.mean) / self.scale
        missing = np.isnan(x)
        x = np.where(missing, 0.0, x)
        inside = x if self.ends is None else np.clip(x, *self.ends)
        columns = self.shape(inside) - self.mean
        if extend and self.ends and (beyond := (x != inside) & ~missing).any():
            columns[beyond] += self._onward(x[beyond] - inside[beyond], *self.ends)
        columns[missing] = 0.0
        return columns / self.scale

    def _onward(self, distance: np.ndarray, low: float, high: float) -> np.ndarray:
        stretch = _TREND_STRETCH * (high - low)
        first, early, late, last = self.shape(np.array([low, low + stretch, high - stretch, high]))
        slopes = np.where(distance[:, None] < 0, early - first, last - late) / stretch
        return distance[:, None] * slopes


def factor(position: int, kind: str, shape: Shape, x: np.ndarray, ends: tuple[float, float] | None) -> Factor:
    raw = Factor(position, kind, shape, ends)
    columns = raw(x if isinstance(shape, shapes.Blank) else x[~np.isnan(x)])
    return replace(raw, mean=columns.mean(axis=0), scale=float(np.sqrt(columns.var(axis=0).sum())) or 1.0)


@dataclass(frozen=True, eq=False)
class Piece:
    """A group of columns that share one prior variance."""

    factors: tuple[Factor, ...]

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(each.position for each in self.factors)

    @property
    def kind(self) -> str:
        return " × ".join(each.kind for each in self.factors)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        alone = len(self.factors) == 1
        return product([each(values[each.position], extend=alone) for each in self.factors])


def product(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Each column of the first part times each of the second, if there is one."""
    if len(parts) == 1:
        return parts[0]
    first, second = parts
    return (first.T[:, None] * second.T).reshape(-1, len(first)).T


@dataclass(frozen=True, eq=False)
class Aspect:
    """One way in which an input can matter: a date has several, such as its trend and its weekday."""

    plain: Factor
    """What the fit starts with."""
    extras: Sequence[Factor] = ()
    """The further shapes that it can earn."""
    partners: Sequence[Factor] = ()
    """What it brings to a pair, from simple to detailed."""
    cuts: Sequence[Shape] = ()
    """The ways in which it can part the rows in two."""


def aspects_of(
    position: int, x: np.ndarray, most_levels: int, *, unordered: bool, dated: bool
) -> list[Aspect]:
    """The shapes on offer for one input, laid over its values `x`. Rarer levels share one offset."""
    known = x[~np.isnan(x)]
    aspects = []
    if 0 < len(known) < len(x):
        blank = factor(position, BLANK, shapes.Blank(), x, None)
        aspects.append(Aspect(blank))
    if len(np.unique(known)) < 2:
        return aspects
    if unordered:
        return [_category(position, known, most_levels), *aspects]
    if dated:
        aspects += _seasons(position, known)
    return [_number(position, known), *aspects]


def _category(position: int, x: np.ndarray, most_levels: int) -> Aspect:
    codes, counts = np.unique(x, return_counts=True)
    # Two levels differ by one number.
    commonest = codes[np.argsort(-counts, kind="stable")][: 1 if len(codes) == 2 else most_levels]
    paired = commonest[:_MOST_PAIRED_LEVELS]
    return Aspect(
        factor(position, "by category", shapes.Indicators(commonest), x, None),
        partners=[factor(position, "by category", shapes.Indicators(paired), x, None)],
        cuts=[shapes.Indicators(code[None]) for code in paired],
    )


def _number(position: int, x: np.ndarray) -> Aspect:
    low, high = ends = float(x.min()), float(x.max())
    distinct = len(np.unique(x))

    def laid(kind: str, shape: Shape) -> Factor:
        return factor(position, kind, shape, x, ends)

    straight = laid("straight", shapes.Powers(low, high, (1,)))
    if distinct == 2:
        return Aspect(straight, partners=[straight], cuts=shapes.steps(x))
    extras = [laid("curve", shapes.waves(x, 8, 2))]
    if distinct > 5:
        extras.append(laid("curve", shapes.Powers(low, high, (2, 3))))
        extras.append(laid("curve", shapes.waves(x, int(np.clip(len(x) // 8, 8, 32)), 1)))
        if low >= 0 and high > 4 * low:
            shift = 0.0 if low > 0 else float(np.quantile(x[x > 0], 0.05))
            extras.append(laid("logarithm", shapes.Logarithm(shift)))
    partners = [straight, laid("curve", shapes.waves(x, 3, 1.5)), laid("curve", shapes.waves(x, 8, 1))]
    return Aspect(straight, extras, partners, shapes.steps(x))


def _seasons(position: int, days: np.ndarray) -> list[Aspect]:
    """The cycles that the dates go through at least about twice, and at enough different points."""

    def cycle(kind: str, plain: Shape, *detailed: Shape) -> Aspect:
        first, *others = (factor(position, kind, shape, days, None) for shape in (plain, *detailed))
        return Aspect(first, others, [first, *others[:1]])

    span = np.ptp(days)
    aspects = []
    if span > 1.5 * 365 and np.ptp(np.cos(2 * np.pi * days / shapes.yearly(1).period)) > 0.5:
        aspects.append(cycle("time of year", shapes.yearly(2), shapes.yearly(6), shapes.yearly(26)))
    if span >= 14 and np.median(np.diff(np.unique(days))) < 7:
        aspects.append(cycle("day of the week", shapes.Weekdays()))
    if span >= 2 and len(np.unique(np.round(days % 1, 4))) > 2:
        aspects.append(cycle("time of day", shapes.Cycle(1.0, 3), shapes.Cycle(1.0, 12)))
    return aspects
