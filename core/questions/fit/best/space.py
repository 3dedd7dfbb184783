"""The values that each input may take in the search for a best setting."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ....errors import InputError
from ....words import named, quoted
from ..base import Fit
from ..predictions import is_logged, own_name, unlogged
from ..settings import BestSettings
from ..terms import Curve, Levels, Term

_FEW_VALUES = 8  # An input with no more than this many is set only to one of them.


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

    @property
    def continuous(self) -> np.ndarray:
        return np.array([span.choices is None for span in self.spans])

    def allowed(self, values: np.ndarray) -> np.ndarray:
        return np.array([span.nearest(x) for span, x in zip(self.spans, values, strict=True)])


def space_of(fit: Fit, settings: BestSettings) -> Space:
    if unknown := [name for name in settings.columns_used if name not in fit.inputs]:
        raise InputError(
            f"The fit has no input {named(unknown, joiner='or')}. Choose from {named(fit.inputs, most=12)}."
        )
    if both := [name for name in settings.fixed if name in settings.limits]:
        raise InputError(f"{named(both)} is both fixed and limited. Choose one of the two.")
    return Space(
        tuple(_span(term, x[~np.isnan(x)], settings) for term, x in zip(fit.terms, fit.values, strict=True))
    )


def _span(term: Term, x: np.ndarray, settings: BestSettings) -> InputRange:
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
    repeated = len(distinct) <= min(_FEW_VALUES, len(x) / 2) and (len(distinct) <= 2 or whole)
    if isinstance(term, Levels) or (repeated and len(choices)):
        return InputRange(low, high, choices=choices)
    return InputRange(low, high, _decimals(own), logged=is_logged(term.variable))


def _decimals(distinct: np.ndarray) -> int:
    fine = 2 - int(np.floor(np.log10(np.subtract(*np.quantile(distinct, [0.75, 0.25])) or 1.0)))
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
