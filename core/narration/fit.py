"""A fitted curve in words."""

import math

import numpy as np
import pandas as pd

from ..regression.checks import importance
from ..regression.result import CurveFit
from ..regression.tables import effect_curve
from ..regression.terms import Curve, Levels, Term
from ..words import counted, named, number, percent, quoted
from .fit_checks import fit_checks
from .story import Story

NOT_A_CAUSE = (
    "A fit is not a cause: it shows what goes together, not what would happen if you changed an input."
)
_BANDS = (
    "The inner band is where the true curve lies, and the outer band where a new observation would fall, "
    "each 95 times in 100. Grey marks extrapolation: no data supports the curve there."
)
BASIS_NAMES = {"polynomial": "Polynomial", "gaussian": "Gaussian bumps", "sigmoid": "Sigmoid steps"}
_IN_A_SENTENCE = BASIS_NAMES | {"polynomial": "a polynomial", "sigmoid": "sigmoid steps"}
METHOD_NAMES = {"bayes": "Bayesian", "ridge": "Ridge", "ml": "Maximum likelihood"}


def bands_sentence(fit: CurveFit) -> str:
    if fit.model.solution.freedom <= 0:
        return "No bands are drawn: the curve uses up every row, and leaves none to measure the noise."
    return _BANDS


def ranked_inputs(fit: CurveFit) -> list[Term]:
    """The terms, from the one that moves the prediction most."""
    return [fit.terms[k] for k in np.argsort(-importance(fit), kind="stable")]


def fit_story(fit: CurveFit) -> Story:
    checks = fit_checks(fit)
    caveats = [f"{check.text} {check.remedy}" for check in checks if check.status == "failed"]
    if len(pd.unique(fit.observed)) == 2:
        caveats.append(
            f"{quoted(fit.settings.target)} takes only two values. Read the curve as a rough average of "
            "them: it can stray outside both, and the band for a new observation does not apply."
        )
    return Story(_answer(fit), tuple(caveats), checks)


def _answer(fit: CurveFit) -> str:
    target = quoted(fit.settings.target)
    if np.isnan(fit.held_out_error):
        return f"This curve passes through every value of {target}, so nothing shows whether it can predict."
    error = number(fit.held_out_error, 2)
    if fit.explained < 0.01:
        return (
            f"This fit of {target} on {named(fit.inputs, most=3)} predicts held-out rows hardly better than "
            f"the plain average, if at all: it is typically off by {error}, and the average by "
            f"{number(float(fit.observed.std(ddof=1)), 2)}."
        )
    first = ranked_inputs(fit)[0]
    trend = _compare_levels(fit, first) if isinstance(first, Levels) else _follow_curve(fit, first)
    if len(fit.terms) > 1:
        trend = f"{quoted(first.name)} matters most: with the other inputs held fixed, {trend}"
    if fit.exact:
        return f"{trend}. The fit is exact."
    share = "over 99%" if fit.explained > 0.99 else percent(fit.explained)
    return (
        f"{trend}. On held-out rows the fit explains {share} of the variation, and is typically "
        f"off by {error}."
    )


def _among(value: float, values: np.ndarray) -> str:
    """`value` to a hundredth or so of the range of `values`: enough to tell them apart, and no more."""
    decimals = max(0, 2 - math.floor(math.log10(np.ptp(values) or abs(value) or 1.0)))
    rounded = round(float(value), decimals)
    return number(rounded, min(12, decimals + 1 + math.floor(math.log10(abs(rounded) or 1.0))))


def _compare_levels(fit: CurveFit, term: Levels) -> str:
    means = effect_curve(fit, term.name)["mean"]
    top, bottom = (_among(each, means.to_numpy()) for each in (means.max(), means.min()))
    return (
        f"{quoted(fit.settings.target)} is highest where {quoted(term.name)} is {quoted(means.idxmax())} "
        f"({top}), and lowest for {quoted(means.idxmin())} "
        f"({bottom})"
    )


def _turns(curve: np.ndarray) -> list[int]:
    """The peaks and troughs that are followed, and led up to, by a fifth of the curve's range or more."""
    least, turns, direction = 0.2 * np.ptp(curve), [], 0
    top = bottom = 0
    for k, value in enumerate(curve):
        top, bottom = (k if value > curve[top] else top), (k if value < curve[bottom] else bottom)
        if direction >= 0 and curve[top] - value > least:
            turns += [top] * (direction > 0)
            direction, bottom = -1, k
        elif direction <= 0 and value - curve[bottom] > least:
            turns += [bottom] * (direction < 0)
            direction, top = 1, k
    return turns


def _follow_curve(fit: CurveFit, term: Curve) -> str:
    position = fit.inputs.index(term.name)
    # Only values that occur, and that the data pins down, are described: elsewhere a curve can do anything.
    grid = np.unique(np.quantile(fit.values[position], np.linspace(0, 1, 201), method="nearest"))
    band = fit.interval(grid[None], noise=False, only=position)
    curve, margin = band["mean"].to_numpy(), (band["upper"] - band["mean"]).to_numpy()
    firm = margin <= max(0.15 * np.ptp(curve), 3 * np.median(margin)) if term.size > 2 else np.isfinite(curve)
    grid, curve = grid[firm], curve[firm]

    def x(k: int) -> str:
        if term.epoch is not None:
            return pd.Timestamp(term.decode(grid)[k]).strftime(
                "%Y-%m-%d" if np.ptp(grid) > 3 else "%Y-%m-%d %H:%M"
            )
        years = 1500 < grid[0] < grid[-1] < 2200 and (grid % 1 == 0).all()
        return f"{grid[k]:.0f}" if years else _among(grid[k], grid)

    def y(k: int) -> str:
        return _among(curve[k], curve)

    target, stretch = quoted(fit.settings.target), f"as {quoted(term.name)} goes from {x(0)} to {x(-1)}"
    turns = _turns(curve)
    if len(turns) > 1:
        low, high = int(curve.argmin()), int(curve.argmax())
        return (
            f"{target} goes up and down {stretch}, between {y(low)} (at {x(low)}) and {y(high)} "
            f"(at {x(high)})"
        )
    if turns:
        (turn,) = turns
        there, back = ("rises to a peak", "falls") if curve[turn] > curve[0] else ("falls to a low", "rises")
        return (
            f"{target} {there} of {y(turn)} where {quoted(term.name)} is about {x(turn)}, then {back} again"
        )
    sentence = f"{target} {'rises' if curve[-1] > curve[0] else 'falls'} from {y(0)} to {y(-1)} {stretch}"
    if term.size == 1 and term.functions.basis == "polynomial" and term.most != 1:
        slope = abs(curve[-1] - curve[0]) / np.ptp(grid)
        return f"{sentence}, by {number(slope)} a {'unit' if term.epoch is None else 'day'}"
    early = (np.interp((grid[0] + grid[-1]) / 2, grid, curve) - curve[0]) / ((curve[-1] - curve[0]) or 1.0)
    return sentence + (
        ", fastest at first" if early > 0.65 else ", fastest at the end" if early < 0.35 else ""
    )


def method_summary(fit: CurveFit) -> str:
    """How the fit was made, in the method's own terms."""
    settings = fit.settings
    how = "evidence" if settings.method == "bayes" else "leave-one-out cross-validation"
    size = f"size {fit.size}" + (f" (chosen by {how})" if settings.size is None else "")
    penalty = "" if settings.method == "ml" else f" Penalty {number(fit.penalty)}."
    return (
        f"{METHOD_NAMES[settings.method]} fit to {counted(len(fit.observed), 'row')}. "
        f"{BASIS_NAMES[settings.basis]}, {size}; {counted(1 + len(fit.model.solution.weights), 'weight')}. "
        f"Noise variance {number(fit.noise_variance)} (standard deviation "
        f"{number(fit.noise_variance**0.5)}).{penalty}"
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


def prediction_story(fit: CurveFit, table: pd.DataFrame) -> Story:
    """What a `prediction_table` at 95% says."""
    target, results = quoted(fit.settings.target), table.iloc[:, -6:-1].to_numpy(dtype=float)
    remarks = table.iloc[:, -1]
    counts = remarks[remarks != ""].value_counts().head(4)
    if len(table) == 1 and np.isfinite(results).all():
        mean, low, high, average_low, average_high = (_among(each, results) for each in results[0])
        return Story(
            f"Expect {target} to be about {mean}. One new case will lie between {low} and {high}, and the "
            f"average of many such cases between {average_low} and {average_high}, each with 95% confidence.",
            tuple(f"{remark} This is extrapolation: the intervals may not hold." for remark in counts.index),
        )
    done = int(np.isfinite(results[:, 0]).sum())
    caveats = tuple(f"{counted(count, 'row')}: {remark}" for remark, count in counts.items())
    return Story(f"Predicted {target} for {done:,} of {counted(len(table), 'row')}.", caveats)
