"""How a fit's target and inputs are spoken of: in the user's names and units.

Values come as they were fitted. A column whose log was taken is spoken of without the log.
"""

import math

import numpy as np
import pandas as pd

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
from .terms import Curve, Term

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
        return (
            f"Of two unseen rows, one {quoted(fit.target.yes)} and one not, the fit tells which is which "
            f"{chance_words(_concordance(fit))} of the time."
        )
    share = "over 99%" if fit.explained > 0.99 else percent(fit.explained)
    explains = f"On unseen rows the fit explains {share} of the variation"
    middle = float(np.median(np.abs(fit.held_out_errors)))
    if 0 < middle < _LOPSIDED * fit.held_out_error:
        return f"{explains}: half are within {error_value(fit.target, middle)}, and a few are far off."
    return f"{explains}, and is typically off by {error_value(fit.target, fit.held_out_error)}."


def _concordance(fit: Fit) -> float:
    """The area under the ROC curve, by Mann and Whitney's ranks."""
    # Holding out a yes lowers its own chance, which would rank it below every no that has the same inputs.
    ranks = pd.Series(fit.held_out).groupby(fit.fitted).transform("mean").rank().to_numpy()
    yes = fit.observed == 1
    return float((ranks[yes].mean() - (yes.sum() + 1) / 2) / (~yes).sum())
