"""The checks on an automatic fit, in words.

It chooses its own shapes and band widths, so only what it cannot mend by itself is left to check.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from ...tables.roles import Roles
from ...words import counted, number, percent
from ..grading import Finding
from . import checks
from .auto_result import AutoFit
from .base import Fit
from .check_text import REAL, along, dependence_check
from .terms import Term
from .wording import few_cases_sentence, name_of

_FEW_ROWS = 30
_TOO_FEW_ROWS = 8
_FEW_CASES = 25
_TOO_FEW_CASES = 5
_MOST_OF_IT = 0.5


def predicts(fit: Fit) -> bool:
    """Whether held-out rows are predicted better than by the average.

    An automatic fit has had its pick of many shapes and inputs, and must also beat chance.
    """
    if fit.explained < 0.01 or not isinstance(fit, AutoFit):
        return fit.explained >= 0.01
    if fit.target.is_chance and _cases(fit) < _TOO_FEW_CASES:  # One lucky row would make up all the gain.
        return False
    gain = -0.5 * len(fit.observed) * np.log(max(1 - fit.explained, 1e-12))
    return bool(gain > 1 + 0.5 * np.log(len(fit.terms)))


def _cases(fit: Fit) -> int:
    """The rows that have the rarer of yes and no."""
    return int(min(fit.observed.sum(), (1 - fit.observed).sum()))


def auto_checks(fit: AutoFit, first: Term) -> tuple[Finding, ...]:
    """`first` is the input that the headline speaks of."""
    findings = [rows_check(fit)]
    if not fit.exact and len(fit.observed) >= _TOO_FEW_ROWS:
        if not fit.target.is_chance:
            findings += [_bands(fit), extremes_check(fit)]
        elif predicts(fit):
            findings.append(_calibration(fit))
        findings.append(dependence_check(fit))
    if len(fit.terms) > 1:
        findings.append(_overlap(fit, first))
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
        if note.kind == "restatement"
        and set(note.columns) <= set(inputs)
        and set(note.columns) & set(telling)
    ]


def extremes_check(fit: Fit) -> Finding:
    squares = np.sort(np.square(fit.held_out_errors))[::-1]
    few = int(np.clip(len(squares) // 200, 1, 10))
    share = squares[:few].sum() / (squares.sum() or 1.0)
    if share < _MOST_OF_IT or len(squares) < _FEW_ROWS:
        return Finding("passed", "Odd rows", "No handful of rows makes up most of the error.")
    text = (
        f"{percent(share)} of the squared error comes from {counted(few, 'row')}: averages lean on a few "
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


def _overlap(fit: AutoFit, term: Term) -> Finding:
    if checks.overlap(fit).get(term.name, 0.0) <= 0.98:
        return Finding("passed", "Separate inputs", f"{name_of(term)} does not just repeat the other inputs.")
    text = (
        f"{name_of(term)} can be worked out almost wholly from the other inputs. Predictions for rows like "
        "these are sound, but its own curve is not."
    )
    return Finding("caution", "Inputs overlap", text, "Keep one input from each group that moves together.")
