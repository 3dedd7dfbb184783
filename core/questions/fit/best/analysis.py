"""The setting of the inputs that a fit expects to do best, among combinations like those that it has seen."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....notes import Note, Weight
from ....runtime.parallel import spread
from ....runtime.progress import Progress, Step, part, silent
from ....runtime.threads import one_blas_thread
from ....stats.arrays import some_rows
from ....words import named, quoted
from ..base import Fit
from ..predictions import is_logged, own_name, typical_values, unlogged
from ..settings import BestSettings
from ..terms import Curve, Levels, Term
from .ties import FEW_VALUES, Identity, Pairs, identities_of, mended, pairs_of

_MENDING_STEPS = 6
_STARTS = 1500
_GENERATIONS = 12
_CHILDREN = 300
_PARENTS = 30
_DRAWS = 200
_FAMILIAR = 0.75  # A setting lies as near to a fitted row as this share of them lie to another.
_NEAREST_ROWS = 5
_ENOUGH_ALIKE = 20
_ALTERNATIVES = 200
_CLEAR = 0.975  # The share of the draws that agree on which of two settings gives more.


@dataclass(frozen=True, eq=False)
class InputRange:
    """Encoded values from `low` to `high`: any of `choices` or, without those, any with so many decimals."""

    low: float
    high: float
    decimals: int = 0
    choices: np.ndarray | None = None
    logged: bool = False
    """Whether the values are logs, and the decimals those of the numbers behind them."""

    def nearest(self, x: np.ndarray) -> np.ndarray:
        if self.choices is not None:
            return self.choices[np.searchsorted((self.choices[1:] + self.choices[:-1]) / 2, x)]
        with np.errstate(divide="ignore", over="ignore"):
            rounded = np.log(np.exp(x).round(self.decimals)) if self.logged else x.round(self.decimals)
        return np.clip(rounded, self.low, self.high)


@dataclass(frozen=True)
class Space:
    spans: tuple[InputRange, ...]
    identities: list[Identity]

    @property
    def continuous(self) -> np.ndarray:
        return np.array([span.choices is None for span in self.spans])

    def allowed(self, values: np.ndarray) -> np.ndarray:
        """Nearby settings that can be set as written and, if there is room, keep the identities."""
        if not self.identities:
            return self._written(values)
        low, high = np.array([(span.low, span.high) for span in self.spans]).T[:, :, None]
        freedom = np.repeat((high - low) * self.continuous[:, None], values.shape[1], axis=1)
        values = self._written(values)
        for _ in range(_MENDING_STEPS):
            values = mended(values, self.identities, freedom)
            freedom[(values < low) | (values > high)] = 0
            values = values.clip(low, high)
        # They are rounded in turn, the coarsest first, and the rest make up for it.
        tied = {k for each in self.identities for k in each.positions}
        for k in sorted(tied, key=lambda k: self.spans[k].decimals):
            values[k], freedom[k] = self.spans[k].nearest(values[k]), 0
            values = mended(values, self.identities, freedom)
        return self._written(values)

    def _written(self, values: np.ndarray) -> np.ndarray:
        return np.array([span.nearest(x) for span, x in zip(self.spans, values, strict=True)])

    def broken(self, values: np.ndarray) -> np.ndarray:
        """[identity, setting]."""
        misses = [np.abs(each.miss(values)) > each.slack for each in self.identities]
        return np.array(misses, bool).reshape(len(misses), values.shape[1])


def space_of(fit: Fit, settings: BestSettings) -> Space:
    if unknown := [name for name in settings.columns_used if name not in fit.inputs]:
        raise InputError(
            f"The fit has no input {named(unknown, joiner='or')}. Choose from {named(fit.inputs, most=12)}."
        )
    if both := [name for name in settings.fixed if name in settings.limits]:
        raise InputError(f"{named(both)} is both fixed and limited. Choose one of the two.")
    identities = identities_of(fit)
    tied = {fit.inputs[k] for each in identities for k in each.positions}
    spans = (
        _span(term, x[~np.isnan(x)], settings, term.name in tied)
        for term, x in zip(fit.terms, fit.values, strict=True)
    )
    return Space(tuple(spans), identities)


def _span(term: Term, x: np.ndarray, settings: BestSettings, tied: bool) -> InputRange:
    if term.name in settings.fixed:
        value = _encoded(term, settings.fixed[term.name])
        return InputRange(value, value)
    least, most = _limits(term, settings.limits.get(term.name, (None, None)))
    # Limits that miss the fitted range leave only their end that is nearest to it.
    low, high = np.clip(term.range, least, most)
    distinct = np.unique(x)
    choices = distinct[(distinct >= low) & (distinct <= high)]
    own = unlogged(term.variable, distinct)
    whole = np.allclose(own, own.round(), rtol=1e-12, atol=0)
    repeated = len(distinct) <= min(FEW_VALUES, len(x) / 2) and (len(distinct) <= 2 or whole)
    if isinstance(term, Levels) or (repeated and len(choices)):
        return InputRange(low, high, choices=choices)
    return InputRange(low, high, _decimals(own, 8 if tied else 2), logged=is_logged(term.variable))


def _decimals(distinct: np.ndarray, digits: int) -> int:
    fine = digits - int(np.floor(np.log10(np.subtract(*np.quantile(distinct, [0.75, 0.25])) or 1.0)))
    # No finer than the table's own numbers are written.
    written = (
        places
        for places in range(max(fine, 0))
        if np.allclose(distinct.round(places), distinct, rtol=0, atol=10.0 ** (-fine - 3))
    )
    return next(written, fine)


def _limits(term: Term, ends: Any) -> tuple[float, float]:
    if not pd.api.types.is_list_like(ends) or len(ends) != 2:
        raise InputError(f"The limits of {quoted(term.name)} must be two values: the lowest and the highest.")
    low, high = ends
    if not (isinstance(term, Curve) or term.ordered) and (low, high) != (None, None):
        raise InputError(f"{quoted(term.name)} holds categories, which have no order. Fix it at one instead.")
    least = -np.inf if low is None else _encoded(term, low)
    most = np.inf if high is None else _encoded(term, high)
    if least > most:
        raise InputError(f"The lower limit of {quoted(own_name(term.variable))} is above its upper limit.")
    return least, most


def _encoded(term: Term, value: Any) -> float:
    (code,) = term.encode(pd.Series([value], name=term.name))
    if isinstance(term, Levels) and not code >= 0:
        raise InputError(
            f"The fit has seen no rows where {quoted(term.name)} is {quoted(value)}. "
            f"Use {named(term.levels, joiner='or')}."
        )
    if np.isnan(code):
        raise InputError(f"{quoted(term.name)} needs a value, and {quoted(value)} is none.")
    return float(code)


@dataclass(frozen=True, eq=False, kw_only=True)
class BestSetting:
    fit: Fit
    settings: BestSettings
    setting: dict[Any, Any]
    """A value for each input."""
    values: np.ndarray
    """The same, encoded."""
    estimate: float
    """What to expect there on average: the fit's prediction, less `optimism`."""
    lower: float
    upper: float
    """The 95% interval of that average."""
    deciding: tuple[Any, ...]
    """The free inputs whose values clearly matter there."""
    tied: tuple[tuple[Any, ...], ...]
    """The inputs of each identity that it keeps."""
    optimism: float
    """How much of the prediction is likely to be the luck of having been picked as the best."""
    unusual: bool
    """Whether the fixed values and limits left no combination like those seen."""
    nearest: pd.DataFrame
    """The fitted rows most like it, with their targets, indexed by position in the table."""
    notes: tuple[Note, ...]

    @property
    def predicted(self) -> float:
        return self.estimate + self.optimism

    @property
    def row(self) -> pd.DataFrame:
        """`setting`, as `fit.predict` and `fit.unusual` take it."""
        return pd.DataFrame([self.setting])

    @property
    def without_logs(self) -> dict[Any, Any]:
        """`setting`, and the target's estimate and interval, with the logs that `prepare` took undone."""
        target = self.fit.target.variable
        expected = tuple(float(unlogged(target, each)) for each in (self.estimate, self.lower, self.upper))
        variables = (term.variable for term in self.fit.terms)
        setting = {own_name(each): unlogged(each, self.setting[each.name]) for each in variables}
        return setting | {own_name(target): expected}


@one_blas_thread()
def best_setting(
    fit: Fit,
    goal: str | float = "max",
    fixed: Mapping[Any, Any] | None = None,
    limits: Mapping[Any, Any] | None = None,
    *,
    progress: Progress = silent,
) -> BestSetting:
    """The inputs that give the highest target ("max"), the lowest ("min"), or the one nearest to a number.

    `fixed` holds inputs at one value, and `limits` between two, of which either may be None.
    """
    settings = BestSettings(goal, dict(fixed or {}), dict(limits or {}))
    if fit.freedom <= 0:
        raise InputError("This fit passes through every row, and cannot tell what is best. Lower its size.")
    neighbours = fit.neighbours()
    space = space_of(fit, settings)
    pairs = pairs_of(neighbours)
    candidates, means, doubts = _explore(fit, space, pairs, goal, part(progress, 0, 0.6))
    best = candidates[:, :1]
    for identity in compress(space.identities, space.broken(best)[:, 0]):
        names = named(own_name(fit.terms[k].variable) for k in sorted(identity.positions))
        raise InputError(
            f"In every row {names} are tied by arithmetic, and no setting like those seen keeps that with "
            "these fixed values and limits. Change them, or leave one more of these free."
        )
    optimism = _optimism(fit, candidates, means, doubts, goal)
    band = fit.interval(best, noise=False).iloc[0] - optimism
    estimate, lower, upper = band.clip(
        0 if fit.observed.min() >= 0 else None, 1 if fit.target.is_chance else None
    )
    unusual = bool(neighbours.unusual(best)[0])
    rows = _comparable(fit, neighbours.by_distance(best[:, 0]), best[:, 0], settings)[:_NEAREST_ROWS]
    nearest = pd.DataFrame({**_decoded(fit, fit.values[:, rows]), fit.settings.target: fit.observed[rows]})
    return BestSetting(
        fit=fit,
        settings=settings,
        setting=pd.DataFrame(_decoded(fit, best)).to_dict("records")[0],
        values=best[:, 0],
        estimate=float(estimate),
        lower=float(lower),
        upper=float(upper),
        deciding=_deciding(fit, best, settings, pairs, part(progress, 0.6, 1)),
        tied=tuple(tuple(fit.inputs[k] for k in sorted(each.positions)) for each in space.identities),
        optimism=float(means[0] - estimate),
        unusual=unusual,
        nearest=nearest.set_axis(fit.positions[rows]),
        notes=_notes(settings, unusual),
    )


def _merit(means: np.ndarray, doubts: np.ndarray, goal: str | float) -> np.ndarray:
    """What can be counted on: of two settings that promise the same, the surer is better."""
    if isinstance(goal, str):
        return (means if goal == "max" else -means) - doubts
    return -np.abs(means - goal) - 0.05 * doubts


def _explore(
    fit: Fit, space: Space, pairs: Pairs, goal: str | float, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Settings like those seen, the best first, with their predictions and those' 95% margins.

    It starts from the fitted rows, and moves the best ones as the rows differ from one another (differential
    evolution). Before any merit, a setting must keep the identities, and pair only values seen together.
    """
    random, neighbours = np.random.default_rng(0), pairs.neighbours
    by_merit = np.argsort(-_merit(fit.fitted, np.zeros(1), goal))
    rows = np.union1d(some_rows(len(fit.observed), _STARTS), by_merit[:_CHILDREN])
    seen = np.where(np.isnan(fit.values[:, rows]), typical_values(fit)[:, None], fit.values[:, rows])
    new = space.allowed(seen)
    if (whole := ~space.broken(new).any(axis=0)).any():
        new = new[:, whole]
    distances = neighbours.nearest(new)
    # Fixed values can lead away from the rows. The search then goes further, but not needlessly far.
    some_choice = min(float(np.quantile(distances, 0.1)), neighbours.limit())
    radius = max(neighbours.limit(_FAMILIAR), some_choice, float(distances.min()) * 1.001)
    found = np.empty((len(seen) + 3, 0))  # The encoded inputs, then their faults, prediction and its doubt.
    for generation in range(_GENERATIONS + 1):
        progress(Step(generation / _GENERATIONS, "Trying settings"))
        if generation:
            new = space.allowed(_children(found[:-3, :_PARENTS], seen, space, random))
            distances = neighbours.nearest(new)
        new = new[:, distances <= radius]
        band = fit.interval(new, noise=False)
        faults = 1e9 * space.broken(new).sum(axis=0) + pairs.unseen(new)
        judged = np.vstack([new, faults, band["mean"], (band["upper"] - band["lower"]) / 2])
        found = np.unique(np.hstack([found, judged]), axis=1)
        found = found[:, np.lexsort((-_merit(found[-2], found[-1], goal), found[-3]))]
    found = found[:, found[-3] == found[-3, 0]]
    return found[:-3], found[-2], found[-1]


def _children(parents: np.ndarray, seen: np.ndarray, space: Space, random: np.random.Generator) -> np.ndarray:
    def some(values: np.ndarray) -> np.ndarray:
        return values[:, random.integers(values.shape[1], size=_CHILDREN)]

    children = some(parents)
    step = 10 ** random.uniform(-2, 0, _CHILDREN) * (some(seen) - some(seen))
    # A third move every number at once, and the rest only one or two inputs.
    together = random.random(_CHILDREN) < 1 / 3
    chosen = random.random(children.shape) < 1.5 / len(seen)
    moved = np.where(chosen | together, children + step, children)
    swapped = np.where(chosen & ~together, some(seen), children)
    return np.where(space.continuous[:, None], moved, swapped)


def _optimism(fit: Fit, candidates: np.ndarray, means: np.ndarray, doubts: np.ndarray, goal: Any) -> float:
    """Suppose that the fit were the truth: by how much would fits like it overrate their own favourite?"""
    if not isinstance(goal, str):
        return 0.0
    draws = fit.draws(candidates, _DRAWS)
    draws += means - draws.mean(axis=0)
    favourites = _merit(draws, doubts, goal).argmax(axis=1)
    return float(np.mean(draws[np.arange(_DRAWS), favourites] - means[favourites]))


def _deciding(
    fit: Fit, best: np.ndarray, settings: BestSettings, pairs: Pairs, progress: Progress
) -> tuple[Any, ...]:
    """Inputs that repeat one another can matter together, though none does so clearly alone."""
    seen = fit.values[:, some_rows(len(fit.observed), _ALTERNATIVES)]
    free = [k for k, name in enumerate(fit.inputs) if name not in settings.fixed]
    for k in free:  # A value that does not go with the fixed ones, or that occurred once, is no alternative.
        tried = np.repeat(best, seen.shape[1] + 1, axis=1)
        tried[free] = np.nan
        tried[k] = [best[k, 0], *seen[k]]
        own, *others = pairs.unseen(tried)
        seen[k, np.array(others) > own] = np.nan
    *alone, together = spread(
        _matter,
        [*([k] for k in free), free],
        fit,
        best,
        seen,
        progress=progress,
        message="Varying each input",
    )
    deciding = list(compress(free, alone)) or (free if together else [])
    return tuple(fit.inputs[k] for k in deciding)


def _matter(positions: list[int], fit: Fit, best: np.ndarray, seen: np.ndarray) -> bool:
    """Whether the value seen that would change the prediction most does so beyond doubt."""
    others = np.repeat(best, seen.shape[1], axis=1)
    others[positions] = np.where(np.isnan(seen), best, seen)[positions]
    draws = fit.draws(np.hstack([best, others]), _DRAWS)
    gaps = draws[:, 1:] - draws[:, :1]
    widest = gaps[:, np.abs(gaps.mean(axis=0)).argmax()]
    rounding = 1e-12 * fit.observed.std()
    return bool(max(np.mean(widest > rounding), np.mean(widest < -rounding)) >= _CLEAR)


def _comparable(fit: Fit, rows: np.ndarray, best: np.ndarray, settings: BestSettings) -> np.ndarray:
    """Those that share the fixed values, where enough do: a 91-day strength bears out no 28-day one."""
    for position in map(fit.inputs.index, settings.fixed):
        alike = rows[np.isclose(fit.values[position, rows], best[position], rtol=1e-12, atol=0)]
        rows = alike if len(alike) >= _ENOUGH_ALIKE else rows
    return rows


def _decoded(fit: Fit, values: np.ndarray) -> dict[Any, pd.Series]:
    return {
        term.name: pd.Series(term.decode(np.nan_to_num(x))).mask(np.isnan(x))
        for term, x in zip(fit.terms, values, strict=True)
    }


def _notes(settings: BestSettings, unusual: bool) -> tuple[Note, ...]:
    if not unusual:
        return ()
    names = settings.columns_used
    text = f"No fitted row is like this one with {named(names)} as asked, so the prediction is a guess."
    return (Note(text, "unusual", Weight.CAVEAT, names),)
