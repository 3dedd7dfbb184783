"""For whom an effect is larger, and among whom it holds: rows told apart by one column."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....methods.doubly_robust.response import Estimates, Response
from ....stats.intervals import Estimate
from ....tables.variables import Variable
from ....words import amount, quoted
from ..wording import unit_of, value_words
from .study import TableStudy

_FALSE_FINDS = 0.01  # The chance of naming a segment when the effect is the same for all.
_FEWEST_ROWS = 30
_MOST_LEVELS = 12


@dataclass(frozen=True)
class Split:
    """The rows up to a value of a column or, of a category, at that level. `beyond` stands for the others."""

    variable: Variable
    value: float
    beyond: bool = False

    @property
    def others(self) -> "Split":
        return Split(self.variable, self.value, not self.beyond)


@dataclass(frozen=True)
class EffectSegment:
    split: Split
    rows: int
    effect: Estimates

    def change(self, level: float) -> Estimate:
        return self.effect.change(np.ones(1), level)


def _splits(study: TableStudy, shares: Sequence[float]) -> Iterator[tuple[Split, np.ndarray, np.ndarray]]:
    """Each split, with the rows on its two sides."""
    for each, variable in zip(study.covariates, study.variables, strict=True):
        known = ~np.isnan(each.values)
        if each.unordered:
            levels, counts = np.unique(each.values[known], return_counts=True)
            values = levels[np.argsort(-counts)][: 1 if len(levels) == 2 else _MOST_LEVELS]
        else:
            cuts = np.quantile(each.values[known], shares, method="lower")
            below_top = each.values[each.values < np.nanmax(each.values)].max(initial=-np.inf)
            values = np.unique(np.minimum(cuts, below_top))
        for value in values.tolist() if variable.kind != "date" else ():
            inside = each.values == value if each.unordered else each.values <= value
            yield Split(variable, value), inside, known & ~inside


def among_whom(study: TableStudy, compared: np.ndarray, wanted: np.ndarray) -> Split | None:
    """The split that best tells the rows which were compared from the other `wanted` ones."""
    centred = wanted * (compared - compared[wanted].mean())
    fits = {}
    for split, inside, _ in _splits(study, np.linspace(0.05, 0.95, 19).tolist()):
        if spread := inside[wanted].std():
            fit = centred @ inside / spread
            fits[split if fit > 0 else split.others] = abs(fit)
    return max(fits, key=fits.__getitem__, default=None)


def for_whom(study: TableStudy, response: Response, offset: float) -> tuple[EffectSegment, ...]:
    """The two sides of the split that changes the effect most, if that survives the search: the larger first.

    `offset` is what the response's scores leave out of each row's effect.
    """
    candidates = [
        (split, sides)
        for split, *sides in _splits(study, [0.25, 0.5, 0.75])
        if all(
            _effective_rows(each * side) >= _FEWEST_ROWS
            for side in sides
            for each in (response.tilt, response.scores[1])
        )
    ]
    best: tuple[EffectSegment, ...] = ()
    clearest = 1.0
    for split, sides in candidates:
        means = _side_means(study, response, np.column_stack(sides), offset)
        difference = means.change(np.array([1.0, -1.0]), 1 - _FALSE_FINDS / len(candidates))
        if abs(difference.estimate) > clearest * difference.margin:
            clearest = abs(difference.estimate) / (difference.margin + 1e-300)
            best = tuple(
                EffectSegment(
                    own,
                    int(np.sum(side & response.compared)),
                    _side_means(study, response, side[:, None], offset),
                )
                for own, side in zip((split, split.others), sides, strict=True)
            )
    return tuple(sorted(best, key=lambda segment: -abs(segment.effect.values[0])))


def _effective_rows(weights: np.ndarray) -> float:
    squares = weights**2
    return float(np.abs(weights).sum() ** 2 / (squares.sum() + 1e-300))


def _side_means(study: TableStudy, response: Response, sides: np.ndarray, offset: float) -> Estimates:
    effects, shares = (each[:, None] * sides for each in response.scores)
    totals = shares.sum(axis=0) + 1e-300
    means = effects.sum(axis=0) / totals
    weights = np.sqrt(shares) / totals
    influence = (effects - shares * means) / totals
    unseen = np.zeros((len(means),) * 2)
    return Estimates(means + offset, influence, weights, study.grouping.clusterings, unseen)


def rows_words(split: Split) -> str:
    """ "“Age” is 40 or less"."""
    variable = split.variable
    name = quoted(variable.name)
    if not variable.levels:
        value = amount(split.value, unit_of(variable))
        return f"{name} is above {value}" if split.beyond else f"{name} is {value} or less"
    position = int(split.value)
    if len(variable.levels) == 2:
        return f"{name} is {value_words(variable, variable.levels[position ^ split.beyond])}"
    relations = ("is up to", "is above") if variable.kind == "scale" else ("is", "is not")
    return f"{name} {relations[split.beyond]} {value_words(variable, variable.levels[position])}"
