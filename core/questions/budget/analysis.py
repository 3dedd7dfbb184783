"""`split_budget`: what each of several spends pays back, and the best split of a budget among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...methods.media_mix import Mix, best_split, fit_mix
from ...notes import Note, Weight
from ...runtime.progress import Progress, Step, silent
from ...runtime.threads import one_blas_thread
from ...stats.groups import group_sums
from ...stats.intervals import Estimate
from ...tables.cases import tidied
from ...tables.role_proposal import propose_roles, roles_about
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import require_columns, require_unique_names
from ...tables.variables import Variable
from ...words import named, number
from .settings import BudgetSettings
from .study import Study, study_of

NEAR = 2.0
"""A spend is moved by this factor at most, and not beyond the least and the most of any period."""
_REACH = 4.0
_MOVED_ON = 0.25
_SURE = 0.9
"""A move is proposed only if it gains with this chance."""


def interval(draws: np.ndarray) -> Estimate:
    return Estimate(*np.quantile(draws, [0.5, 0.025, 0.975]).tolist())


@dataclass(frozen=True, eq=False)
class Paybacks:
    """The slow part, which no budget or limit changes. The channels of `mix` are the study's bundles."""

    outcome: Variable
    levers: tuple[Variable, ...]
    roles: Roles
    study: Study
    mix: Mix
    notes: tuple[Note, ...]

    @cached_property
    def present(self) -> np.ndarray:
        """The periods that stand for today: all of them, unless spending has clearly moved on."""
        spends = self.study.spends
        year = {"day": 364, "week": 52, "month": 12, "quarter": 4}.get(self.study.period, len(spends) // 4)
        recent = spends[-(year if 2 * year <= len(spends) else len(spends) // 4) :]
        moved = np.abs(recent.mean(axis=0) - spends.mean(axis=0)).sum() / spends.mean(axis=0).sum()
        return recent if self.study.longest and moved > _MOVED_ON else spends

    @property
    def spends(self) -> np.ndarray:
        """Today's. None is quite 0, since a split works in multiples of them."""
        return np.maximum(self.present.mean(axis=0), 1e-9 * self.study.spends.mean(axis=0))

    @property
    def today(self) -> np.ndarray:
        """The same for each bundle."""
        return group_sums(self.spends, self.study.bundles)

    def bundle(self, code: int) -> list[str]:
        return [each.name for each, own in zip(self.levers, self.study.bundles, strict=True) if own == code]


@dataclass(frozen=True, eq=False, kw_only=True)
class BudgetSplit:
    """Spends and gains are for one period, and intervals are 95%."""

    fitted: Paybacks
    settings: BudgetSettings
    proposed: np.ndarray
    """For each lever."""
    gain: float
    """In the outcome, of the proposed spends over today's."""
    lower: float
    upper: float
    moving: Estimate
    """The part of that which comes of the split, and not of a change in the budget or of the limits."""
    chance: float
    """That the best split found does better than the present one."""
    notes: tuple[Note, ...]

    @cached_property
    def table(self) -> pd.DataFrame:
        """Levers that moved together have their joint payback, whose interval allows any one all or none."""
        fitted, lines = self.fitted, []
        mix, margins = fitted.mix, fitted.mix.brought(fitted.today, 1).clip(min=0)
        for lever, code, spend, proposed in zip(
            fitted.levers, fitted.study.bundles, fitted.spends, self.proposed, strict=True
        ):
            others = tuple(name for name in fitted.bundle(code) if name != lever.name)
            so_far, next_unit = (
                each._replace(lower=0.0, upper=each.upper * fitted.today[code] / spend) if others else each
                for each in (interval(mix.paybacks[:, code]), interval(margins[:, code]))
            )
            lines.append(
                (lever.name, spend, *so_far, proposed, *next_unit, np.median(mix.lags[:, code]), others)
            )
        names = "lever spend payback lower upper proposed marginal marginal_lower marginal_upper lag"
        return pd.DataFrame(lines, columns=[*names.split(), "together_with"])

    def curve(self, lever: str) -> pd.DataFrame:
        """What a spend brings in a period, with its interval. Levers that moved together share one."""
        require_columns(pd.DataFrame(columns=list(self.settings.levers)), [lever])
        bundles = self.fitted.study.bundles
        code = bundles[self.settings.levers.index(lever)]
        spend = self.fitted.mix.spends[code]
        multiples = np.linspace(0, max(NEAR, self.proposed[bundles == code].sum() / spend), 41)
        draws = self.fitted.mix.curves[code](multiples).clip(min=0)
        return pd.DataFrame(map(interval, draws), pd.Index(multiples * spend, name="spend"))


def split_budget(
    frame: pd.DataFrame | Table,
    outcome: str,
    levers: Sequence[str],
    budget: float | None = None,
    limits: Mapping[str, tuple[float | None, float | None]] | None = None,
    roles: Roles | None = None,
    *,
    adjust_for: Sequence[str] | None = None,
    progress: Progress = silent,
) -> BudgetSplit:
    """Fit the `levers`, columns of spending, together, and split a `budget` for one period among them.

    `limits` holds a lever between two spends, of which either may be None.
    """
    asked: tuple[Any, ...] = (
        levers,
        budget,
        dict(limits) if isinstance(limits, Mapping) else limits or {},
        adjust_for,
    )
    settings = BudgetSettings(outcome, *asked)
    return split_of(fit_paybacks(as_table(frame), settings, roles, progress), settings)


@one_blas_thread()
def fit_paybacks(
    table: Table, settings: BudgetSettings, roles: Roles | None, progress: Progress = silent
) -> Paybacks:
    require_unique_names(table.frame)
    require_columns(table.frame, settings.columns_used)
    progress(Step(0.0, "Laying out the periods"))
    if roles is None:
        roles = propose_roles(table, settings.outcome)
    table, notes = tidied(table, roles)
    roles.check(table.frame)
    roles = roles_about(table, roles, settings.outcome).without(settings.levers)
    study = study_of(table, settings, roles)
    spends = group_sums(study.spends.T, study.bundles).T
    mix = fit_mix(study.y, spends, study.base, study.unshrunk, study.longest, _REACH, progress)
    levers = tuple(table.schema[name] for name in settings.levers)
    return Paybacks(table.schema[settings.outcome], levers, roles, study, mix, (*notes, *study.notes))


def split_of(fitted: Paybacks, settings: BudgetSettings) -> BudgetSplit:
    mix, bundles, today = fitted.mix, fitted.study.bundles, fitted.today
    budget = settings.budget or today.sum()
    shares = fitted.spends / today[bundles]
    least, most = _limits(fitted, settings, shares, budget)
    seen = group_sums(fitted.study.spends.T, bundles)
    steady = group_sums(fitted.study.steady.astype(float), bundles) > 0
    tried = np.where(
        steady,
        today,
        [np.maximum(seen.min(axis=1), today / NEAR), np.minimum(seen.max(axis=1), today * NEAR)],
    )
    tried = np.minimum(tried, np.maximum(_REACH * mix.spends, today))
    low, high = np.clip(tried, least, most)
    start = _in_proportion(
        today, budget, *((low, high) if low.sum() <= budget <= high.sum() else (least, most))
    )
    low, high = np.minimum(low, start), np.maximum(high, start)
    if (start > np.maximum(_REACH * mix.spends, 1.001 * today)).any():
        raise InputError(
            f"That takes a spend beyond {_REACH:g} times its average, of which the table says nothing. "
            f"Lower the budget or the limits: the average total is {number(today.sum())}."
        )
    best = best_split(mix, start, low, high)
    chance = float(np.mean(mix.gains(best, start) > 0))
    best = best if chance >= _SURE else start
    far = ((best < 0.999 * tried[0]) | (best > 1.001 * tried[1]))[bundles]
    untried = [name for name, out in zip(settings.levers, far, strict=True) if out]
    gain = interval(mix.gains(best, today))
    return BudgetSplit(
        fitted=fitted,
        settings=settings,
        proposed=best[bundles] * shares,
        gain=gain.estimate,
        lower=gain.lower,
        upper=gain.upper,
        moving=interval(mix.gains(best, start)),
        chance=chance,
        notes=(*fitted.notes, *_notes(fitted, untried)),
    )


def _limits(fitted: Paybacks, settings: BudgetSettings, shares: np.ndarray, budget: float) -> np.ndarray:
    """The user's, for each bundle, whose levers keep their proportions."""
    ends = (
        np.array([settings.limits.get(name, (None, None)) for name in settings.levers], float)
        / shares[:, None]
    )
    by_bundle = pd.DataFrame(ends).fillna({0: 0.0, 1: np.inf}).groupby(fitted.study.bundles)
    least, most = by_bundle[0].max().to_numpy(), by_bundle[1].min().to_numpy()
    for code in np.flatnonzero(least > most).tolist():
        raise InputError(
            f"{named(fitted.bundle(code))} always moved together, so the table says nothing of limits "
            "that would part them."
        )
    if not least.sum() * (1 - 1e-9) <= budget <= most.sum() * (1 + 1e-9):
        bound = f"at least {number(least.sum())}" if budget < least.sum() else f"at most {number(most.sum())}"
        raise InputError(
            f"The limits come to {bound}, and the budget is {number(budget)}. Change one of them."
        )
    return np.array([least, most])


def _in_proportion(today: np.ndarray, budget: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Today's spends times one factor, each as far as its bounds allow, so that they come to the budget."""
    factors = np.unique(np.r_[1.0, low / today, np.minimum(high, budget) / today])
    totals = np.clip(factors[:, None] * today, low, high).sum(axis=1)
    return np.clip(np.interp(budget, totals, factors) * today, low, high)


def _notes(fitted: Paybacks, untried: Sequence[str]) -> list[Note]:
    notes = []
    for code in np.flatnonzero(np.bincount(fitted.study.bundles) > 1).tolist():
        names = fitted.bundle(code)
        text = (
            f"{named(names)} always moved together, so the table cannot part them. They share one "
            "payback, and no "
            "move between them is proposed."
        )
        notes.append(Note(text, "together", Weight.CAVEAT, names))
    if steady := [each.name for each, still in zip(fitted.levers, fitted.study.steady, strict=True) if still]:
        text = (
            f"Spending on {named(steady)} hardly varied beyond the calendar, so the table cannot tell "
            "what it brings."
        )
        notes.append(Note(text, "steady", Weight.CAVEAT, steady))
    if untried:
        text = (
            f"The budget or the limits take {named(untried)} far from what has been tried, so the "
            "gain is a guess."
        )
        notes.append(Note(text, "untried", Weight.CAVEAT, untried))
    return notes
