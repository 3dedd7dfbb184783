"""A fit as a formula that can be typed into a calculator."""

import math

import numpy as np

from ...words import decimals_for
from .classic import CurveFit
from .terms import Curve, Term


def _factors(term: Term, digits: int) -> list[str]:
    """Each of a term's functions, in writing."""
    if not isinstance(term, Curve):
        return [f"[{label}]" for label in term.labels()]
    functions = term.functions
    if functions.basis == "polynomial":
        return term.labels(term.origin)
    decimals = decimals_for(functions.scale, digits + 1)
    form = "exp(-0.5 * ({} / {:.15g})^2)" if functions.basis == "gaussian" else "1 / (1 + exp(-{} / {:.15g}))"
    scale = round(functions.scale, decimals)
    return [form.format(term.written(round(centre, decimals)), scale) for centre in functions.centres]


def _peaks(term: Term) -> np.ndarray:
    """The largest value that each of those takes in the data."""
    if isinstance(term, Curve) and term.functions.basis == "polynomial":
        return np.abs(np.subtract(term.range, term.origin)).max() ** np.arange(1, term.size + 1)
    return np.ones(term.size)


def equation(fit: CurveFit) -> str:
    """One term a line, with enough digits to give the fit to a thousandth of the target's standard deviation.

    [colour = red] is 1 in the rows where that is true, and otherwise 0.
    """
    weights = fit.weight_intervals(shifted=True)["weight"].to_numpy()
    with np.errstate(over="ignore", invalid="ignore"):
        cancelling = np.abs(weights) @ np.concatenate([[1.0], *map(_peaks, fit.terms)]) / fit.observed.std()
    digits = 4 + math.ceil(math.log10(max(1.0, min(1e13, cancelling))))
    factors = [factor for term in fit.terms for factor in _factors(term, digits)]
    lines = [f"{fit.settings.target} = {weights[0]:.{digits}g}"]
    for weight, factor in zip(weights[1:], factors, strict=True):
        lines.append(f"    {'-' if weight < 0 else '+'} {abs(weight):.{digits}g} * {factor}")
    return "\n".join(lines)
