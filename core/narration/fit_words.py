"""How a fit's target and inputs are spoken of: in the user's names and units."""

import math

import numpy as np
import pandas as pd

from ..regression.base import Fit
from ..regression.cells import unit_of, unit_to_add
from ..regression.target import Target
from ..regression.terms import Curve, Term
from ..words import amount, counted, difference, percent, quoted


def is_plain_yes(level: object) -> bool:
    """Whether a level says no more than that its column's name applies."""
    return str(level).lower() in ("yes", "y", "true", "1", "1.0")


def outcome_words(target: Target) -> str:
    name = quoted(target.variable.name)
    return f"the chance that {name} is {quoted(target.yes)}" if target.is_chance else name


def axis_title(target: Target) -> str:
    name = str(target.variable.name)
    if target.is_chance:
        return f"{name}: chance of {target.yes}"
    unit = unit_to_add(target.variable)
    return f"{name} ({unit})" if unit else name


def scale_note(target: Target) -> str:
    """For a target that is a worded scale: how its steps are counted. Otherwise nothing."""
    steps = target.variable.levels
    if target.is_chance or target.variable.kind != "scale":
        return ""
    name = quoted(target.variable.name)
    return f"{name} counts from 1 for {quoted(steps[0])} to {len(steps)} for {quoted(steps[-1])}."


def among(value: float, values: np.ndarray, unit: str = "") -> str:
    """`value` to a hundredth or so of the range of `values`: enough to tell them apart, and no more."""
    decimals = max(0, 2 - math.floor(math.log10(np.ptp(values) or abs(value) or 1.0)))
    rounded = round(float(value), decimals)
    return amount(rounded, unit, min(12, decimals + 1 + math.floor(math.log10(abs(rounded) or 1.0))))


def chance_value(chance: float) -> str:
    return "over 99%" if 0.995 <= chance < 1 else "under 0.1%" if 0 < chance < 0.001 else percent(chance)


def outcome_value(target: Target, value: float, values: np.ndarray) -> str:
    return chance_value(value) if target.is_chance else among(value, values, unit_of(target.variable))


def error_value(target: Target, error: float) -> str:
    if target.is_chance:
        return difference(100 * error, "%", 2)
    return difference(float(f"{error:.3g}"), unit_of(target.variable), 2)


def input_value(term: Term, value: float, values: np.ndarray, *, exactly: bool = False) -> str:
    """An encoded value: in full, or as precisely as tells it from the encoded `values`."""
    (decoded,) = term.decode(np.array([value]))
    if not isinstance(term, Curve):
        return quoted(decoded)
    if term.epoch is not None:
        return pd.Timestamp(decoded).strftime("%Y-%m-%d" if np.ptp(values) > 3 else "%Y-%m-%d %H:%M")
    unit = unit_to_add(term.variable)
    if not unit and 1500 < values.min() < values.max() < 2200 and (values % 1 == 0).all():
        return f"{value:.10g}"  # A year.
    return amount(value, unit, 12) if exactly else among(value, values, unit)


def few_cases_sentence(outcome: object, cases: int) -> str:
    return f"The rarer answer to {quoted(outcome)} occurs in only {counted(cases, 'row')}."


def accuracy_sentence(fit: Fit) -> str:
    """How well a fit that predicts does so."""
    if fit.exact:
        return "The fit is exact."
    if fit.target.is_chance:
        return (
            f"Of two held-out rows, one {quoted(fit.target.yes)} and one not, the fit tells which is which "
            f"{chance_value(_concordance(fit))} of the time."
        )
    share = "over 99%" if fit.explained > 0.99 else percent(fit.explained)
    return (
        f"On held-out rows the fit explains {share} of the variation, and is typically "
        f"off by {error_value(fit.target, fit.held_out_error)}."
    )


def _concordance(fit: Fit) -> float:
    """The area under the ROC curve, by Mann and Whitney's ranks."""
    # Holding out a yes lowers its own chance, which would rank it below every no that has the same inputs.
    ranks = pd.Series(fit.held_out).groupby(fit.fitted).transform("mean").rank().to_numpy()
    yes = fit.observed == 1
    return float((ranks[yes].mean() - (yes.sum() + 1) / 2) / (~yes).sum())
