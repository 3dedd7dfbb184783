"""The checks on a fitted curve, in words. A check speaks up when what it sees is both real and large."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ...tables.roles import Roles
from ...words import counted, named, number, percent, quoted
from ..grading import Finding
from . import checks
from .auto import AutoFit
from .base import Fit
from .classic import CurveFit
from .predictions import is_logged
from .terms import Term
from .wording import accuracy_sentence, few_cases_sentence, name_of

REAL = 0.01  # A p-value.
WORSE = 1.1  # Than the plain average, in times its error.
_FEW = 8  # Rows to spare, beyond the weights, below which the residuals can show nothing.

_FEW_ROWS = 30
_TOO_FEW_ROWS = 8
_FEW_CASES = 25
_TOO_FEW_CASES = 5
_MOST_OF_IT = 0.5


def fit_checks(fit: CurveFit) -> tuple[Finding, ...]:
    findings = [size_check(fit)]
    if fit.freedom < _FEW:
        text = (
            f"With only {counted(len(fit.observed), 'row')} for this many weights, the residuals "
            "cannot be checked."
        )
        findings.append(
            Finding("caution", "Few rows", text, "Add rows, or use fewer inputs or a smaller size.")
        )
    elif not fit.exact:
        findings += [_pattern(fit), _scatter(fit), _shape(fit), dependence_check(fit), _odd_rows(fit)]
    if len(fit.terms) > 1:
        findings.append(_overlap(fit))
    return tuple(findings)


def size_check(fit: CurveFit) -> Finding:
    best = fit.trials.best
    own, least = fit.trials.table["held_out_error"][[fit.size, best]]
    training, held_out = number(fit.training_error), number(fit.held_out_error)
    remedy = (
        f"Try size {best}, or let Whycast choose." if best != fit.size else "Add rows, or use fewer inputs."
    )
    if np.isnan(own):
        return Finding("failed", "Overfitting", "Overfitting: the curve has a weight for every row.", remedy)
    if fit.exact:
        return Finding("passed", "Size", "The curve fits every row exactly, with rows to spare.")
    errors = f"The typical error is {training} on the rows that were fitted, and {held_out} on held-out rows"
    errors += ", in logs" if is_logged(fit.target.variable) else ""
    if not fit.trials.sound[fit.size]:
        name, why = (
            ("Overfitting", "follows the noise") if fit.size > best else ("Underfitting", "is too stiff")
        )
        text = f"{name}: at size {fit.size} the curve {why}. {errors}; size {best} gets {number(least)}."
        return Finding("failed" if own > 1.25 * least else "caution", name, text, remedy)
    if fit.held_out_error > 2 * fit.training_error:
        return Finding("caution", "Overfitting", f"{errors}: the fit leans on single rows.", remedy)
    return Finding("passed", "Size", f"{errors}. No sign of overfitting or underfitting.")


def along(fit: Fit, contrast: checks.ResidualContrast) -> str:
    return "the prediction" if contrast.name is None else name_of(fit.term(contrast.name))


def _can_be_logged(fit: Fit) -> bool:
    return fit.observed.min() > 0 and not fit.target.variable.transforms


def _pattern(fit: CurveFit) -> Finding:
    found = checks.missed_pattern(fit)
    if found.p_value >= REAL or found.size < 0.02:
        return Finding(
            "passed", "Shape of the curve", "The residuals show no clear pattern that the curve has missed."
        )
    text = (
        f"The curve misses a pattern: it is too high for some values of {along(fit, found)} and too low for "
        f"others, which makes up {percent(found.size)} of its error."
    )
    remedy = "Try a larger size or another basis."
    if found.name is None and _can_be_logged(fit):
        remedy = (
            "The inputs' effects may multiply rather than add: take the log of the target on the Data page."
        )
    return Finding("failed" if found.size > 0.4 else "caution", "Shape of the curve", text, remedy)


def _scatter(fit: CurveFit) -> Finding:
    found = checks.uneven_scatter(fit)
    if found.p_value >= REAL or found.size < 1.5:
        return Finding(
            "passed", "Even scatter", "The scatter is not clearly wider in one place than another."
        )
    text = (
        f"The scatter is {number(found.size, 2)} times as wide for some values of {along(fit, found)} as for "
        "others, so the bands are too narrow in places and too wide elsewhere."
    )
    remedy = "Do not rely on the bands where the points spread most."
    if _can_be_logged(fit):
        remedy = f"Take the log of {quoted(fit.settings.target)} on the Data page."
    return Finding("failed" if found.size > 4 else "caution", "Uneven scatter", text, remedy)


def _shape(fit: CurveFit) -> Finding:
    skew, kurtosis, p_value = checks.shape(fit)
    if p_value >= REAL or (abs(skew) < 0.6 and abs(kurtosis) < 1.0):
        return Finding(
            "passed",
            "Bell-shaped errors",
            "The errors are close enough to the bell shape that the bands assume.",
        )
    if abs(skew) >= 0.6:
        text = (
            f"The errors are lopsided: large misses are mostly {'above' if skew > 0 else 'below'} the curve."
        )
    elif kurtosis > 0:
        text = "Large misses are more common than a bell shape would give."
    else:
        text = "The errors are spread evenly, or in two clumps, rather than in a bell shape."
    remedy = "Look at the odd rows, or add an input that tells groups of rows apart."
    return Finding(
        "caution", "Errors not bell-shaped", f"{text} The band for a new observation is approximate.", remedy
    )


def dependence_check(fit: Fit) -> Finding:
    found = checks.dependence(fit)
    if found.p_value >= REAL or found.size < 0.3:
        return Finding("passed", "Independent rows", "One row's error says little about the next row's.")
    order = "in the table" if found.name is None else f"in order of {quoted(found.name)}"
    text = f"Neighbouring rows {order} miss in the same direction, so the fit is less certain than it looks."
    remedy = "Add the date or group that they share as an input; to predict the future, use Forecast."
    return Finding("failed" if found.size > 0.7 else "caution", "Rows depend on each other", text, remedy)


def _odd_rows(fit: CurveFit) -> Finding:
    far, sways = checks.oddities(fit)
    if not (far | sways).any():
        return Finding("passed", "Odd rows", "No row lies unusually far from the fit, or sways it alone.")
    parts = []
    if far.any():
        parts.append(f"Further from the fit than chance would put any: {counted(int(far.sum()), 'row')}.")
    if sways.any():
        parts.append(f"Enough to sway the whole fit alone: {counted(int(sways.sum()), 'row')}.")
    remedy = (
        "Look for typing errors or special cases among the odd rows. Filter a row out only if it is wrong."
    )
    return Finding("failed" if (far & sways).any() else "caution", "Odd rows", " ".join(parts), remedy)


def _tangled(who: str, unsound: str) -> Finding:
    text = (
        f"{who} can be worked out almost wholly from the other inputs. Predictions for rows like these are "
        f"sound, but {unsound} not."
    )
    return Finding("caution", "Inputs overlap", text, "Keep one input from each group that moves together.")


def _overlap(fit: CurveFit) -> Finding:
    if tangled := [name for name, share in checks.overlap(fit).items() if share > 0.9]:
        return _tangled(named(tangled), "the separate curves and weights are")
    return Finding("passed", "Separate inputs", "No number among the inputs nearly repeats the others.")


def predicts(fit: Fit) -> bool:
    """Whether held-out rows are predicted better than by the average.

    An automatic fit has had its pick of many shapes and inputs, and must also beat chance.
    """
    if fit.explained < 0.01 or not isinstance(fit, AutoFit):
        return fit.explained >= 0.01
    if fit.target.is_chance and _cases(fit) < _TOO_FEW_CASES:  # One lucky row would make up all the gain.
        return False
    return fit.beats_chance


def average_check(fit: Fit) -> Finding:
    title = "Against the plain average"
    if predicts(fit):
        return Finding("passed", title, accuracy_sentence(fit))
    worse = fit.held_out_error > WORSE * fit.observed.std(ddof=1)
    text = f"On unseen rows the fit does {'worse' if worse else 'no better'} than their plain average."
    return Finding("failed" if worse else "caution", title, text, "Add rows, or columns that tell more.")


def _cases(fit: Fit) -> int:
    """The rows that have the rarer of yes and no."""
    return int(min(fit.observed.sum(), (1 - fit.observed).sum()))


def auto_checks(fit: AutoFit, first: Term) -> tuple[Finding, ...]:
    """It chooses its own shapes and band widths, so only what it cannot mend by itself is left to check.

    `first` is the input that the headline speaks of.
    """
    findings = [rows_check(fit)]
    if not fit.exact and len(fit.observed) >= _TOO_FEW_ROWS:
        if not fit.target.is_chance:
            findings += [_bands(fit), _extremes(fit)]
        elif predicts(fit):
            findings.append(_calibration(fit))
        findings.append(dependence_check(fit))
    if len(fit.terms) > 1:
        findings.append(_first_input_overlap(fit, first))
    return tuple(findings)


def rows_check(fit: Fit) -> Finding:
    rows = len(fit.observed)
    if fit.target.is_chance and (cases := _cases(fit)) < _FEW_CASES:
        text = few_cases_sentence(fit.settings.target, cases)
        return Finding("failed" if cases < _TOO_FEW_CASES else "caution", "Few cases", text, "Add rows.")
    if rows < _FEW_ROWS and not (fit.exact and fit.freedom > 2):
        text = f"With only {counted(rows, 'row')}, a faint pattern is missed, and chance can pass for one."
        return Finding("failed" if rows < _TOO_FEW_ROWS else "caution", "Few rows", text, "Add rows.")
    return Finding("passed", "Enough rows", f"There are {counted(rows, 'row')} to fit and to check on.")


def restatement_checks(roles: Roles, inputs: Collection[Any], telling: Collection[Any]) -> list[Finding]:
    """For the inputs that may only say the outcome again, if the answer rests on any of them."""
    return [
        Finding("caution", "A restatement?", note, "Leave it out, or mark it as a consequence.")
        for note in roles.notes
        if note.kind in ("restatement", "timing", "consequence")
        and set(note.columns) <= set(inputs)
        and set(note.columns) & set(telling)
    ]


def extreme_rows(fit: Fit) -> tuple[int, float]:
    """A handful of rows, and the most of the squared error that so many make up."""
    squares = np.sort(np.square(fit.held_out_errors))[::-1]
    few = int(np.clip(len(squares) // 200, 1, 10))
    return few, float(squares[:few].sum() / (squares.sum() or 1.0)) if len(squares) >= _FEW_ROWS else 0.0


def _extremes(fit: Fit) -> Finding:
    few, share = extreme_rows(fit)
    if share < _MOST_OF_IT:
        return Finding("passed", "Odd rows", "No handful of rows makes up most of the error.")
    text = (
        f"Most of the error comes from {counted(few, 'row')}: averages lean on a few "
        "extreme values, and most rows are predicted better than the typical error says."
    )
    remedy = "Look for typing errors among the odd rows. Filter a row out only if it is wrong."
    return Finding("caution", "Odd rows", text, remedy)


def _calibration(fit: AutoFit) -> Finding:
    found = checks.miscalibration(checks.calibration(fit.held_out, fit.observed))
    gap = f"{number(100 * found.size, 2)} percentage points"
    if found.p_value >= REAL or found.size < 0.05:
        text = f"On unseen rows the chances match how often it happens, to within about {gap}."
        return Finding("passed", "True chances", text)
    text = f"On unseen rows the chances differ from how often it happens by about {gap}."
    return Finding("caution", "Chances are off", text, "Use them to rank the rows, and not as exact odds.")


def _bands(fit: AutoFit) -> Finding:
    found = checks.uneven_scatter(fit)
    if found.p_value >= REAL or found.size < 3:
        text = (
            "The bands follow the size of the errors on unseen rows, and no input shows them to be far off."
        )
        return Finding("passed", "Width of the bands", text)
    text = f"The bands are too narrow for some values of {along(fit, found)}, and too wide for others."
    return Finding("caution", "Width of the bands", text, "Fit those rows separately, with a filter.")


def _first_input_overlap(fit: AutoFit, term: Term) -> Finding:
    if checks.overlap(fit).get(term.name, 0.0) <= 0.98:
        return Finding("passed", "Separate inputs", f"{name_of(term)} does not just repeat the other inputs.")
    return _tangled(name_of(term), "its own curve is")
