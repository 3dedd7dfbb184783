"""How a fit's target and inputs are spoken of: in the user's names and units.

Values come as they were fitted. A column whose log was taken is spoken of without the log.
"""

import math

import numpy as np
import pandas as pd

from ...stats.arrays import ratio
from ...stats.groups import group_codes
from ...tables.variables import Variable
from ...words import (
    amount,
    chance_words,
    counted,
    decimals_for,
    difference,
    number,
    percent,
    quoted,
    significant,
)
from .base import Fit
from .cells import unit_to_add
from .predictions import is_logged, own_name, own_variable, unlogged
from .target import Target
from .terms import Curve, Levels, Term

_MANY_LEVELS = 5
_MOST_OF_THE_WORK = 0.75
_LOPSIDED = 0.35  # The median error, over the root mean square. For a bell shape it is 0.67.


def is_plain_yes(level: object) -> bool:
    """Whether a level says no more than that its column's name applies."""
    return str(level).lower() in ("yes", "y", "true", "1", "1.0")


def name_of(term: Term | Target) -> str:
    return quoted(own_name(term.variable))


def outcome_words(target: Target) -> str:
    name = name_of(target)
    return f"the chance that {name} is {quoted(target.yes)}" if target.is_chance else name


def axis_title(target: Target) -> str:
    name = str(own_name(target.variable))
    if target.is_chance:
        return f"{name}: chance of {target.yes}"
    unit = unit_to_add(own_variable(target.variable))
    return f"{name} ({unit})" if unit else name


def scale_note(target: Target) -> str:
    """For a target that is a worded scale: how its steps are counted. Otherwise nothing."""
    steps = target.variable.levels
    if target.is_chance or target.variable.kind != "scale":
        return ""
    name = quoted(target.variable.name)
    return f"{name} counts from 1 for {quoted(steps[0])} to {len(steps)} for {quoted(steps[-1])}."


def _among(variable: Variable, value: float, values: np.ndarray, unit: str) -> str:
    """`value` to a hundredth or so of the range of `values`: enough to tell them apart, and no more."""
    decimals = max(0, decimals_for(np.ptp(values) or abs(value) or 1.0))
    if is_logged(variable):  # A log's decimals are its number's digits.
        return amount(unlogged(variable, value), unit, min(12, max(3, decimals)))
    rounded = round(float(value), decimals)
    return amount(rounded, unit, min(12, decimals + 1 + math.floor(math.log10(abs(rounded) or 1.0))))


def outcome_value(target: Target, value: float, values: np.ndarray) -> str:
    if target.is_chance:
        return chance_words(value)
    return _among(target.variable, value, values, own_variable(target.variable).unit_of_numbers)


def error_value(target: Target, error: float) -> str:
    if target.is_chance:
        return difference(100 * error, "%", 2)
    if is_logged(target.variable):
        return percent(np.expm1(error)) if error < math.log(2) else f"a factor of {number(np.exp(error), 2)}"
    return difference(significant(error, 3), target.variable.unit_of_numbers, 2)


def input_value(term: Term, value: float, values: np.ndarray, *, exactly: bool = False) -> str:
    """An encoded value: in full, or as precisely as tells it from the encoded `values`."""
    (decoded,) = term.decode(np.array([value]))
    if not isinstance(term, Curve):
        return quoted(decoded)
    if term.epoch is not None:
        return pd.Timestamp(decoded).strftime("%Y-%m-%d" if np.ptp(values) > 3 else "%Y-%m-%d %H:%M")
    unit = unit_to_add(own_variable(term.variable))
    if not unit and 1500 < values.min() < values.max() < 2200 and (values % 1 == 0).all():
        return f"{value:.10g}"  # A year.
    if exactly:
        return amount(unlogged(term.variable, value), unit, 12)
    return _among(term.variable, value, values, unit)


def few_cases_sentence(outcome: object, cases: int) -> str:
    return f"The rarer answer to {quoted(outcome)} occurs in only {counted(cases, 'row')}."


def accuracy_sentence(fit: Fit) -> str:
    """How well a fit that predicts does so."""
    if fit.exact:
        return "The fit is exact."
    if fit.target.is_chance:
        return _ranking_sentence(fit)
    explains = f"On unseen rows the fit explains {_share_words(fit.explained)} of the variation"
    if levels := own_levels(fit):
        term, alone = levels
        rest = 1 - (1 - fit.explained) / (1 - alone)
        explains = (
            f"Each {name_of(term)}’s own level is {_share_words(alone)} of the variation. On unseen rows "
            f"the fit explains {_share_words(rest) if rest >= 0.01 else 'none'} of the rest"
        )
    middle = float(np.median(np.abs(fit.held_out_errors)))
    if 0 < middle < _LOPSIDED * fit.held_out_error:
        return f"{explains}: half are within {error_value(fit.target, middle)}, and a few are far off."
    return f"{explains}, and is typically off by {error_value(fit.target, fit.held_out_error)}."


def _share_words(share: float) -> str:
    return "over 99%" if share > 0.99 else percent(share)


def own_levels(fit: Fit) -> tuple[Term, float] | None:
    """The column of groups, such as shops, whose averages alone do most of the fit's work, and their share.

    That shops differ in size is no news, and must not pass for what the other inputs explain.
    """
    shares = {}
    for place, (term, x) in enumerate(zip(fit.terms, fit.values, strict=True)):
        if isinstance(term, Levels) and not term.ordered and len(term.levels) >= _MANY_LEVELS:
            groups = group_codes(np.nan_to_num(x, nan=-1))
            sizes = np.bincount(groups)[groups]
            others = np.bincount(groups, fit.observed)[groups] - fit.observed
            expected = ratio(others, sizes - 1.0, fit.observed.mean())
            shares[place] = 1 - np.mean((fit.observed - expected) ** 2) / fit.observed.var(ddof=1)
    most = max(shares, key=shares.__getitem__, default=None)
    if (
        most is None
        or len(fit.terms) < 2
        or not max(0.5, _MOST_OF_THE_WORK * fit.explained) < shares[most] < 1
    ):
        return None
    return fit.terms[most], float(shares[most])


def _ranking_sentence(fit: Fit) -> str:
    """Among as many rows as say yes, those that the fit rates highest: how many do."""
    # Holding out a yes lowers its own chance, which would rank it below every no that has the same inputs.
    chances = pd.Series(fit.held_out).groupby(fit.fitted).transform("mean")
    top = chances >= chances.nlargest(max(int(fit.observed.sum()), 1)).min()
    return (
        f"Of the {counted(int(top.sum()), 'unseen row')} that the fit rates likeliest, "
        f"{chance_words(fit.observed[top].mean())} are {quoted(fit.target.yes)}, against "
        f"{chance_words(fit.observed.mean())} of all rows."
    )
