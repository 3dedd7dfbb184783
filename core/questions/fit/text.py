"""A fitted curve in words."""

import numpy as np
import pandas as pd

from ...methods.basis_regression.likelihood import Log
from ...words import capitalised, counted, listed, number, quoted
from ..grading import Story
from .auto_check_text import auto_checks, predicts
from .auto_result import AutoFit
from .base import Fit
from .check_text import fit_checks
from .checks import ranking
from .classic_result import CurveFit
from .shape_text import shape_sentence
from .terms import Term
from .wording import accuracy_sentence, error_value, name_of

NOT_A_CAUSE = (
    "A fit is not a cause: it shows what goes together, not what would happen if you changed an input."
)
_BANDS = (
    "The inner band is where the true curve lies, and the outer band where a new observation would fall, "
    "each 95 times in 100. Grey marks extrapolation: no data supports the curve there."
)
_CHANCE_BANDS = "The band is where the true chance lies, 95 times in 100. Each dot stands for many rows."
BASIS_NAMES = {"polynomial": "Polynomial", "gaussian": "Gaussian bumps", "sigmoid": "Sigmoid steps"}
_IN_A_SENTENCE = BASIS_NAMES | {"polynomial": "a polynomial", "sigmoid": "sigmoid steps"}
METHOD_NAMES = {"bayes": "Bayesian", "ridge": "Ridge", "ml": "Maximum likelihood"}


def bands_sentence(fit: Fit) -> str:
    if fit.freedom <= 0:
        return "No bands are drawn: the curve uses up every row, and leaves none to measure the noise."
    return _CHANCE_BANDS if fit.target.is_chance else _BANDS


def ranked_inputs(fit: Fit) -> list[Term]:
    """The terms, from the one that moves the prediction most."""
    return [fit.terms[k] for k in ranking(fit)]


def fit_story(fit: Fit) -> Story:
    if isinstance(fit, AutoFit):
        checks = auto_checks(fit, ranked_inputs(fit)[0])
    else:
        assert isinstance(fit, CurveFit)
        checks = fit_checks(fit)
    # The first check to fail is the reason for the grade.
    caveats = [check.text for check in checks if check.status == "failed"][1:]
    if isinstance(fit, CurveFit) and len(pd.unique(fit.observed)) == 2:
        caveats.append(
            f"{name_of(fit.target)} takes only two values. Read the curve as a rough average of "
            "them: it can stray outside both, and the band for a new observation does not apply."
        )
    return Story(_answer(fit), tuple(caveats), checks)


def _answer(fit: Fit) -> str:
    target = name_of(fit.target)
    if np.isnan(fit.held_out_error):
        return f"This curve passes through every value of {target}, so nothing shows whether it can predict."
    if not predicts(fit):
        return _no_better(fit)
    first = ranked_inputs(fit)[0]
    trend = shape_sentence(fit, fit.inputs.index(first.name))
    if len(fit.terms) > 1:
        trend = f"{name_of(first)} matters most: with the other inputs held fixed, {trend}"
    return f"{capitalised(trend)}. {accuracy_sentence(fit)}"


def _no_better(fit: Fit) -> str:
    plain_error = float(fit.observed.std(ddof=1))
    ratio = fit.held_out_error / plain_error
    how = "hardly better than the plain average, if at all"
    if ratio > 1.1:
        how = f"{number(ratio, 2)} times as badly as the plain average"
    elif fit.explained >= 0.01:
        how = "no better than the plain average, beyond what chance allows"
    subject = f"This fit of {name_of(fit.target)} on {listed(map(name_of, fit.terms), most=3)}"
    sentence = f"{subject} predicts unseen rows {how}"
    if fit.target.is_chance:
        return f"{sentence}."
    own, plain = (error_value(fit.target, each) for each in (fit.held_out_error, plain_error))
    return f"{sentence}: it is typically off by {own}, and the average by {plain}."


def fit_advice(fit: Fit, story: Story) -> str:
    target = name_of(fit.target)
    if story.grade == "poor" or not predicts(fit):
        return f"Do not plan on this fit's predictions of {target}."
    if fit.target.is_chance:
        return (
            f"Use the fit to rank cases like these by their chance that {target} is {quoted(fit.target.yes)}."
        )
    margin = error_value(fit.target, float(np.quantile(np.abs(fit.held_out_errors), 0.9)))
    return f"For cases like these, the fit predicts {target} to within {margin}, nine times in ten."


def method_summary(fit: Fit) -> str:
    """How the fit was made, in the method's own terms."""
    if isinstance(fit, AutoFit):
        return _auto_summary(fit)
    assert isinstance(fit, CurveFit)
    settings = fit.settings
    how = "evidence" if settings.method == "bayes" else "leave-one-out cross-validation"
    size = f"size {fit.size}" + (f" (chosen by {how})" if settings.size is None else "")
    weights = len(fit.model.solution.weights)
    # The constant is never penalised.
    penalty = f" Penalty {number(fit.penalty)}." if weights and settings.method != "ml" else ""
    return (
        f"{METHOD_NAMES[settings.method]} fit to {counted(len(fit.observed), 'row')}. "
        f"{BASIS_NAMES[settings.basis]}, {size}; {counted(1 + weights, 'weight')}. "
        f"Noise variance {number(fit.noise_variance)} (standard deviation "
        f"{number(fit.noise_variance**0.5)}).{penalty}"
    )


def _auto_summary(fit: AutoFit) -> str:
    model = fit.model
    pairs = {
        frozenset(component.positions) for component in model.components if len(component.marginals) == 2
    }
    how = "Effects multiply the odds" if fit.target.is_chance else "Effects add"
    how = "Effects multiply" if isinstance(model.link, Log) else how
    return (
        f"Bayesian fit to {counted(len(fit.observed), 'row')}, each shape chosen by the evidence. {how}, "
        f"with {counted(len(pairs), 'interacting pair') if pairs else 'no interacting pair'}; "
        f"{number(float(model.determined.sum()), 2)} weights in effect."
    )


def bases_summary(comparison: pd.DataFrame) -> str:
    """What the table of `compare_bases` shows."""
    errors = comparison["held_out_error"].dropna()
    if errors.empty:
        return "There are too few rows to hold any out."
    basis, size = errors.idxmin()
    likeliest, its_size = comparison["log_evidence"].idxmax()
    close = errors.groupby(level="basis").min().max() <= 1.05 * errors.min()
    return (
        f"The least held-out error, {number(errors.min())}, comes with {_IN_A_SENTENCE[basis]} at size "
        f"{size}; the greatest evidence with {_IN_A_SENTENCE[likeliest]} at size {its_size}. "
        + ("At their best the three bases are within 5% of each other. " if close else "")
        + "Where training error falls while held-out error rises, the curve is overfitting: "
        "learning the noise."
    )
