"""A fitted curve in words."""

import numpy as np
import pandas as pd

from ...methods.basis_regression.likelihood import Log
from ...stats.arrays import some_rows
from ...words import capitalised, counted, difference, listed, named, number, percent, quoted
from ..grading import Finding, Story
from .auto import AutoFit
from .base import Fit
from .check_text import WORSE, auto_checks, average_check, fit_checks, predicts
from .checks import ranking
from .classic import CurveFit
from .predictions import is_logged, own_name, unlogged
from .tables import effect_curve
from .terms import Curve, Levels, Term
from .wording import accuracy_sentence, error_value, input_value, name_of, outcome_value, outcome_words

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

_ROWS_TO_JUDGE = 1000
_LITTLE_OF_IT = 0.4
_A_TREND = 0.75  # The correlation of a curve with its input's ranks.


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
    if not np.isnan(fit.held_out_error):
        checks = (*checks, average_check(fit))
    if predicts(fit) and not fit.exact:
        checks = (*checks, _precision(fit, ranked_inputs(fit)[0]))
    # The first check to fail is the reason for the grade.
    caveats = [check.text for check in checks if check.status == "failed"][1:]
    if isinstance(fit, CurveFit) and len(pd.unique(fit.observed)) == 2:
        caveats.append(
            f"{name_of(fit.target)} takes only two values. Read the curve as a rough average of "
            "them: it can stray outside both, and the band for a new observation does not apply."
        )
    return Story(_answer(fit), tuple(caveats), checks)


def _precision(fit: Fit, term: Term) -> Finding:
    """Whether the rise or fall that the headline tells could be none at all."""
    position, title = fit.inputs.index(term.name), "Precision"
    if np.ptp(term.range) and not _masked_by(fit, position):
        x = fit.values[position]
        places = np.unique(np.nanquantile(x, np.linspace(0, 1, 201), method="nearest"))
        band = fit.interval(places[None], noise=False, only=position)
        # Two ends whose bands just touch differ by about twice their standard error.
        reach = (band["upper"] - band["lower"]) / 8**0.5
        if (band["mean"] - reach).max() <= (band["mean"] + reach).min():
            text = f"The rows are too few to be sure of how {name_of(fit.target)} goes with {name_of(term)}."
            return Finding("caution", title, text, "Add rows, or use fewer inputs.")
    return Finding("passed", title, f"What {name_of(term)} adds is beyond what chance would give.")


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
    if ratio > WORSE:
        how = f"{number(ratio, 2)} times as badly as the plain average"
    elif fit.explained >= 0.01:
        how = "no better than the plain average, beyond what chance allows"
    subject = f"This fit of {name_of(fit.target)} on {listed(map(name_of, fit.terms), most=3)}"
    sentence = f"{subject} predicts unseen rows {how}"
    if fit.target.is_chance:
        return f"{sentence}."
    own, plain = (error_value(fit.target, each) for each in (fit.held_out_error, plain_error))
    return f"{sentence}: it is typically off by {own}, and the average by {plain}."


def fit_advice(fit: Fit) -> str:
    target = name_of(fit.target)
    if not predicts(fit):
        return f"Do not plan on this fit's predictions of {target}."
    if fit.exact:
        return f"{target} can be worked out from these inputs, so the fit finds a formula and nothing more."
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


def shape_sentence(fit: Fit, position: int) -> str:
    """How the prediction goes as one input varies, without a full stop."""
    term = fit.terms[position]
    if not np.ptp(term.range):
        return f"{outcome_words(fit.target)} differs by whether {name_of(term)} is blank"
    if partners := _masked_by(fit, position):
        return (
            f"what {name_of(term)} does to {outcome_words(fit.target)} depends mostly on "
            f"{named(partners, most=2)}"
        )
    return _compare_levels(fit, term) if isinstance(term, Levels) else _follow_curve(fit, term)


def _masked_by(fit: Fit, position: int) -> list[object]:
    """The inputs that this one interacts with, if its own curve shows little of what it does."""
    if not isinstance(fit, AutoFit):
        return []
    paired = {
        k
        for component in fit.model.components
        if position in component.positions
        for k in component.positions
    }
    if not (partners := sorted(paired - {position})):
        return []
    values = fit.values[:, some_rows(len(fit.observed), _ROWS_TO_JUDGE)]
    alone = fit.interval(values[[position]], noise=False, only=position)["mean"].std()
    is_masked = alone < _LITTLE_OF_IT * fit.shares(values)[position].std()
    return [own_name(fit.terms[k].variable) for k in partners] if is_masked else []


def _compare_levels(fit: Fit, term: Levels) -> str:
    means = effect_curve(fit, term.name)["mean"]
    top, bottom = (outcome_value(fit.target, each, means.to_numpy()) for each in (means.max(), means.min()))
    if len(means) == 2:
        return (
            f"{outcome_words(fit.target)} is {top} where {name_of(term)} is {quoted(means.idxmax())}, "
            f"and {bottom} where it is {quoted(means.idxmin())}"
        )
    return (
        f"{outcome_words(fit.target)} is highest where {name_of(term)} is {quoted(means.idxmax())} "
        f"({top}), and lowest for {quoted(means.idxmin())} ({bottom})"
    )


def _turns(curve: np.ndarray) -> list[int]:
    """The peaks and troughs that are followed, and led up to, by a fifth of the curve's range or more."""
    least = 0.2 * np.ptp(curve)
    turns = []
    direction = 0
    top = bottom = 0
    for k, value in enumerate(curve):
        top = k if value > curve[top] else top
        bottom = k if value < curve[bottom] else bottom
        if direction >= 0 and curve[top] - value > least:
            if direction > 0:
                turns.append(top)
            direction = -1
            bottom = k
        elif direction <= 0 and value - curve[bottom] > least:
            if direction < 0:
                turns.append(bottom)
            direction = 1
            top = k
    return turns


def _firm_curve(fit: Fit, term: Curve) -> tuple[np.ndarray, np.ndarray]:
    """The curve at values that occur, and that the data pins down: elsewhere it can do anything."""
    position = fit.inputs.index(term.name)
    is_auto = fit.settings.basis == "auto"
    # The automatic fit follows the rows closely, so that its very ends rest on a row or two.
    trimmed = 0.01 if is_auto and len(fit.observed) > 100 and not fit.exact else 0.0
    x = fit.values[position]
    grid = np.unique(np.nanquantile(x, np.linspace(trimmed, 1 - trimmed, 201), method="nearest"))
    grid = grid if len(grid) > 1 else np.array(term.range)
    band = fit.interval(grid[None], noise=False, only=position)
    curve = band["mean"].to_numpy()
    margin = (band["upper"] - band["mean"]).to_numpy()
    can_swing = term.size > 2 or (is_auto and not fit.is_straight(position))
    firm = margin <= max(0.15 * np.ptp(curve), 3 * np.median(margin)) if can_swing else np.isfinite(curve)
    return (grid[firm], curve[firm]) if firm.sum() > 1 else (grid, curve)


def _slope(fit: Fit, term: Curve, slope: float) -> str:
    """A straight line's, as a size: in per cent for whichever column had its log taken."""
    step = "a unit" if term.epoch is None else "a day"
    if is_logged(term.variable):
        slope, step = slope * np.log(1.1), "for each 10% more"
    target = fit.target.variable
    if is_logged(target):
        with np.errstate(over="ignore"):
            return f"{percent(abs(np.expm1(slope)))} {step}"
    return f"{difference(abs(slope), target.unit_of_numbers)} {step}"


def _follow_curve(fit: Fit, term: Curve) -> str:
    grid, curve = _firm_curve(fit, term)

    def x(k: int) -> str:
        return input_value(term, grid[k], grid)

    def y(k: int) -> str:
        return outcome_value(fit.target, curve[k], curve)

    target = outcome_words(fit.target)
    stretch = f"as {name_of(term)} goes from {x(0)} to {x(-1)}"
    turns = _turns(curve)
    if len(turns) > 1:
        low, high = int(curve.argmin()), int(curve.argmax())
        if abs(trend := np.corrcoef(np.arange(len(curve)), curve / np.ptp(curve))[0, 1]) > _A_TREND:
            way, first, last = ("rises", low, high) if trend > 0 else ("falls", high, low)
            return (
                f"{target} {way} unevenly with {name_of(term)}, from {y(first)} (at {x(first)}) to {y(last)} "
                f"(at {x(last)})"
            )
        return (
            f"{target} goes up and down with {name_of(term)}, between {y(low)} (at {x(low)}) and "
            f"{y(high)} (at {x(high)})"
        )
    if turns:
        (turn,) = turns
        there, back = ("rises to a peak", "falls") if curve[turn] > curve[0] else ("falls to a low", "rises")
        return f"{target} {there} of {y(turn)} where {name_of(term)} is about {x(turn)}, then {back} again"
    sentence = f"{target} {'rises' if curve[-1] > curve[0] else 'falls'} from {y(0)} to {y(-1)} {stretch}"
    if fit.is_straight(fit.inputs.index(term.name)) and term.most != 1:
        return f"{sentence}, by {_slope(fit, term, (curve[-1] - curve[0]) / np.ptp(grid))}"
    grid, curve = unlogged(term.variable, grid), unlogged(fit.target.variable, curve)
    halfway = np.interp((grid[0] + grid[-1]) / 2, grid, curve)
    early = (halfway - curve[0]) / ((curve[-1] - curve[0]) or 1.0)
    return sentence + (
        ", fastest at first" if early > 0.65 else ", fastest at the end" if early < 0.35 else ""
    )
