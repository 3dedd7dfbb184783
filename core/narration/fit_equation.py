"""A fit as a formula that can be typed into a calculator."""

import math

import numpy as np

from ..regression.result import CurveFit
from ..regression.terms import Curve, Term


def _origin(term: Term) -> float:
    """Powers of a number like the year cancel one another hugely, so they are counted from a round middle."""
    if not isinstance(term, Curve):
        return 0.0
    functions = term.functions
    if term.size <= 1 or (term.size <= 3 and abs(functions.middle) <= 3 * functions.reach):
        return 0.0
    return round(functions.middle, -math.floor(math.log10(functions.reach)))


def _shifted(term: Curve, origin: float) -> str:
    if origin == 0:
        return term.variable
    return f"({term.variable} {'-' if origin > 0 else '+'} {abs(origin):.15g})"


def _factors(term: Term, origin: float, digits: int) -> list[tuple[str, float]]:
    """Each of a term's functions in writing, with the largest value that it takes in the data."""
    if not isinstance(term, Curve):
        return [(f"[{label}]", 1.0) for label in term.labels]
    functions = term.functions
    if functions.basis == "polynomial":
        x, reach = _shifted(term, origin), np.float64(max(functions.high - origin, origin - functions.low))
        return [(x if k == 1 else f"{x}^{k}", reach**k) for k in range(1, term.size + 1)]
    decimals = digits - math.floor(math.log10(functions.scale))
    form = "exp(-0.5 * ({} / {})^2)" if functions.basis == "gaussian" else "1 / (1 + exp(-{} / {}))"
    scale = f"{round(functions.scale, decimals):.15g}"
    return [
        (form.format(_shifted(term, round(centre, decimals)), scale), 1.0) for centre in functions.centres
    ]


def equation(fit: CurveFit) -> str:
    """One term a line, with enough digits to give the fit to a thousandth of the target's spread.

    [colour = red] is 1 in the rows where that is true, and otherwise 0.
    """
    origins = [_origin(term) for term in fit.terms]

    def factors(digits: int) -> list[tuple[str, float]]:
        return [
            each
            for term, origin in zip(fit.terms, origins, strict=True)
            for each in _factors(term, origin, digits)
        ]

    with np.errstate(over="ignore", invalid="ignore"):
        weights = fit.weights_about(origins)[0]
        cancelling = np.abs(weights) @ [1.0, *(largest for _, largest in factors(4))] / fit.observed.std()
    digits = 4 + math.ceil(math.log10(max(1.0, min(1e13, cancelling))))
    lines = [f"{fit.settings.target} = {weights[0]:.{digits}g}"]
    for weight, (factor, _) in zip(weights[1:], factors(digits), strict=True):
        lines.append(f"    {'-' if weight < 0 else '+'} {abs(weight):.{digits}g} * {factor}")
    return "\n".join(lines)
