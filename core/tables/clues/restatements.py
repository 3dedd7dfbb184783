"""Columns that follow from the outcome, or say it again. They would pass for its strongest drivers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, permutations

import numpy as np
import pandas as pd

from ...stats.identities import binomial_share, formula_of, rounding_error
from ...words import named, percent, quoted
from ..lexicon import means, mentions
from ..variables import Variable
from .identities import Identity, find_identities

_NEARLY = "tells almost exactly"
_FEWEST_ROWS = 30
_FEWEST_CASES = 10
# The share of the outcome's variance that one column explains, if it all but determines it.
_ALL_BUT = 0.97
# The share of its variance that a profit has in common with the sales that earned it, at the least.
_EARNED = 0.1
# A cause that is cut at a threshold explains 64% of a yes/no outcome if normal, and 75% if uniform.
_TWO_HEAPS = 0.85


@dataclass(frozen=True)
class Restatement:
    columns: tuple[str, ...]
    reason: str
    """A sentence without its full stop."""
    sure: bool
    """Whether the first of the columns can only follow from the outcome."""
    arithmetic: bool = False
    """Whether the outcome is made of the columns."""
    leak: bool = False
    """Whether a value of the column gives the outcome away. It is then left out unless it is vouched for."""


def find_restatements(
    frame: pd.DataFrame, outcome: Variable, others: Mapping[str, Variable], amounts: pd.DataFrame
) -> list[Restatement]:
    """`amounts` holds those of the columns that can be added and multiplied."""
    found = _by_arithmetic(amounts, outcome.name) if outcome.name in amounts else []
    if outcome.kind in ("text", "date") or (outcome.kind == "category" and len(outcome.levels) != 2):
        return found
    target = outcome.numbers(frame[outcome.name])
    known = np.isfinite(target)
    if known.sum() < _FEWEST_ROWS or np.ptp(target[known]) == 0:
        return found
    explained = {name for each in found for name in each.columns}
    search = _of_yes_no if len(outcome.levels) == 2 else _of_number
    for name, variable in others.items():
        column = frame[name][known]
        clues = chain(
            _earned(column, variable, outcome, target[known]), search(column, variable, target[known])
        )
        if name in explained:
            continue
        if clue := next(clues, None):
            relation, sure = clue
            found.append(Restatement((name,), f"{quoted(name)} {relation} {quoted(outcome.name)}", sure))
        elif variable.kind == outcome.kind == "number" and (share := share_of(column, target[known])):
            reason = f"{quoted(outcome.name)} looks like a part of {quoted(name)} (about {percent(share)})"
            found.append(Restatement((name,), reason, False, arithmetic=True))
    return found


def _by_arithmetic(amounts: pd.DataFrame, outcome: str) -> list[Restatement]:
    identities = [each for each in find_identities(amounts) if outcome in each.columns]
    found = [_of_identity(identity, outcome) for identity in identities]
    rest = amounts.drop(columns=list({name for each in found for name in each.columns} | {outcome}))
    target = amounts[outcome].to_numpy()
    # A column that gives the outcome by itself is found later, and would hide a longer formula.
    while len(columns := tuple(rest.columns[formula_of(target, rest.to_numpy(float))])) == 1:
        rest = rest.drop(columns=list(columns))
    return [*found, _of_formula(columns, outcome)] if columns else found


def _of_formula(columns: tuple[str, ...], outcome: str) -> Restatement:
    """Any column of a formula gives any other, so only a name can tell which was worked out."""
    names = (outcome, *columns)
    last = [name for name in names if mentions(name, "remainder")] or [
        name for name in names if mentions(name, "total")
    ]
    subject = last[0] if len(last) == 1 else outcome
    reason = (
        f"{quoted(subject)} can be worked out exactly from {named(name for name in names if name != subject)}"
    )
    follows = subject != outcome
    return Restatement((subject,) if follows else columns, reason, follows, arithmetic=not follows)


def _of_identity(identity: Identity, outcome: str) -> Restatement:
    follows = identity.derived not in (None, outcome)
    subject = identity.derived if follows else outcome
    if subject == identity.whole:
        (left, right), sign = identity.parts, {"sum": "plus", "product": "times"}[identity.operation]
    else:
        left, right = identity.whole, next(part for part in identity.parts if part != subject)
        sign = {"sum": "minus", "product": "divided by"}[identity.operation]
    reason = f"{quoted(subject)} is {quoted(left)} {sign} {quoted(right)}"
    return Restatement((str(subject),) if follows else (left, right), reason, follows, arithmetic=not follows)


def _earned(
    column: pd.Series, variable: Variable, outcome: Variable, target: np.ndarray
) -> Iterator[tuple[str, bool]]:
    """A profit follows from sales, even if the costs that would complete the sum are not in the table."""
    named_so = means(variable.name, "profit") and means(outcome.name, "sales", "quantity")
    amounts = variable.kind == outcome.kind == "number" and not variable.delay
    if named_so and amounts and _explained_by_line(variable.numbers(column), target) >= _EARNED:
        yield "is earned from", True


def share_of(column: pd.Series, target: np.ndarray) -> float | None:
    """The outcome's share of the column, if it is a part of that. What somebody sets has no parts."""
    return (
        None
        if mentions(column.name, "lever")
        else binomial_share(target, column.to_numpy(float, na_value=np.nan))
    )


def _of_yes_no(column: pd.Series, variable: Variable, target: np.ndarray) -> Iterator[tuple[str, bool]]:
    """How the column relates to the outcome, in the words between their names, and whether that is sure."""
    if min((target == 1).sum(), (target == 0).sum()) < _FEWEST_CASES or variable.kind == "text":
        return
    values = variable.numbers(column)
    known = np.isfinite(values)
    share = _explained_by_levels(values, target) if variable.levels else _explained_by_line(values, target)
    apart = not variable.levels and known.mean() > 0.9 and _lie_apart(values[known], target[known])
    if share >= _TWO_HEAPS or apart:
        yield _NEARLY, False


def _of_number(column: pd.Series, variable: Variable, target: np.ndarray) -> Iterator[tuple[str, bool]]:
    if variable.kind in ("text", "date"):
        return
    values = variable.numbers(column)
    known = np.isfinite(values)
    values, target = values[known], target[known]
    distinct = len(np.unique(values))
    if len(values) < _FEWEST_ROWS or distinct < 2 or np.ptp(target) == 0:
        return
    if variable.levels or distinct <= 10:
        if len(np.unique(target)) >= 3 * distinct and _lie_apart(target, values, touching=True):
            yield "only names bands of", True
        share = _explained_by_levels(values, target)
    else:
        if _is_a_line(target, values) or any(
            a.min() > 0 and _is_a_line(np.log(a), b, rounding_error(a) / a.min())
            for a, b in permutations((target, values))
        ):
            yield "only restates", True
        ranks = pd.DataFrame({0: values, 1: target}).rank()
        share = _explained_by_line(*ranks.to_numpy().T)
        # Two things that both grow over the rows rank alike, though their steps have little in common.
        in_order = ranks[1].is_monotonic_increasing or ranks[1].is_monotonic_decreasing
        if not in_order and _explained_by_line(*ranks.diff()[1:].to_numpy().T) < _TWO_HEAPS:
            return
    if share >= _ALL_BUT:
        yield _NEARLY, False


def _is_a_line(x: np.ndarray, y: np.ndarray, error: float | None = None) -> bool:
    """To their rounding, or with this `error` in x."""
    slope, intercept = np.polyfit(x - x.mean(), y, 1)
    misses = np.abs(y - intercept - slope * (x - x.mean()))
    slack = 1.5 * (rounding_error(y) + abs(slope) * (rounding_error(x) if error is None else error))
    return bool(misses.max() <= min(slack + 1e-6 * np.abs(y).max(), 0.05 * y.std()))


def _explained_by_line(values: np.ndarray, target: np.ndarray) -> float:
    known = np.isfinite(values)
    if known.sum() < _FEWEST_ROWS or np.ptp(values[known]) == 0 or np.ptp(target[known]) == 0:
        return 0.0
    return float(np.corrcoef(values[known], target[known])[0, 1] ** 2)


def _explained_by_levels(levels: np.ndarray, target: np.ndarray) -> float:
    """The adjusted share of variance that lies between the levels. Blank counts as a level."""
    by_level = pd.Series(target).groupby(levels, dropna=False)
    spare = len(target) - by_level.ngroups
    within = ((target - by_level.transform("mean")) ** 2).sum() / max(spare, 1)
    return float(1 - within / target.var(ddof=1)) if spare >= len(target) / 2 else 0.0


def _lie_apart(values: np.ndarray, levels: np.ndarray, *, touching: bool = False) -> bool:
    """Whether each level has its own range of the values. Bands touch, where a strong cause leaves gaps."""
    ranges = pd.Series(values).groupby(levels).agg(["min", "max", "size"]).sort_values("min")
    gaps = ranges["min"].to_numpy()[1:] - ranges["max"].to_numpy()[:-1]
    if len(values) - ranges["size"].max() < _FEWEST_CASES or (gaps <= 0).any():
        return False
    return not touching or bool(
        np.median(gaps) <= 0.1 * (ranges["max"] - ranges["min"]).median() + 2 * rounding_error(values)
    )
