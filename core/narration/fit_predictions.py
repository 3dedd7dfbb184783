"""Predictions, and a best setting, in words."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..notes import Note, Weight
from ..regression.base import Fit
from ..regression.best import BestSetting
from ..regression.predictions import is_logged, own_name
from ..regression.target import Target
from ..regression.terms import Curve
from ..words import amount, counted, listed, named, quoted
from .fit import ranked_inputs
from .fit_auto_checks import predicts
from .fit_words import capitalised, error_value, input_value, outcome_value, outcome_words
from .story import Finding, Story

_NAMED_INPUTS = 4


def _unlogged(target: Target) -> Target:
    variable = target.variable
    return (
        Target(replace(variable, name=own_name(variable), transforms=())) if is_logged(variable) else target
    )


def prediction_story(fit: Fit, results: pd.DataFrame) -> Story:
    """What `predictions` at 95% say."""
    target = _unlogged(fit.target)
    remarks = results["remark"]
    counts = remarks[remarks != ""].value_counts().head(4)
    numbers = results.drop(columns="remark")
    if len(results) == 1 and np.isfinite(numbers.to_numpy()).all():
        caveats = [f"{remark} This is extrapolation: the intervals may not hold." for remark in counts.index]
        answer = _one_prediction(target, numbers.iloc[0], typical=target is not fit.target)
    else:
        caveats = [f"{counted(count, 'row')}: {remark}" for remark, count in counts.items()]
        done = int(np.isfinite(results["mean"]).sum())
        answer = f"Predicted {outcome_words(target)} for {done:,} of {counted(len(results), 'row')}."
    variables = [fit.target.variable, *(term.variable for term in fit.terms)]
    if centred := [each.name for each in variables if "centre" in each.transforms]:
        caveats.append(
            f"Values of {named(centred)} are differences from the average, as in the fitted table."
        )
    return Story(answer, tuple(caveats))


def _one_prediction(target: Target, numbers: pd.Series, typical: bool) -> str:
    said = {key: outcome_value(target, value, numbers.to_numpy()) for key, value in numbers.items()}
    if target.is_chance:
        return (
            f"{capitalised(outcome_words(target))} is {said['mean']}: between {said['lower']} and "
            f"{said['upper']}, with 95% confidence."
        )
    return (
        f"Expect {outcome_words(target)} to be about {said['mean']}. One new case will lie between "
        f"{said['lower']} and {said['upper']}, and the {'middle' if typical else 'average'} of many such "
        f"cases between {said['curve_lower']} and {said['curve_upper']}, each with 95% confidence."
    )


def setting_words(best: BestSetting, name: object) -> str:
    """The value of one input, in full: it is to be set as written."""
    position = best.fit.inputs.index(name)
    term = best.fit.terms[position]
    return input_value(term, best.values[position], np.array(term.range), exactly=True)


def best_story(best: BestSetting, told: Story) -> Story:
    """`told` is the story of the fit, whose checks count here too."""
    fit = best.fit
    checks = (_support(best), *told.checks)
    if not predicts(fit):
        text = "The fit predicts held-out rows no better than the plain average does."
        answer = f"No setting of {named(fit.inputs, most=3)} is clearly best for {outcome_words(fit.target)}."
        return Story(answer, (), (Finding("failed", "The fit", text), *checks))
    free = [term.name for term in ranked_inputs(fit) if term.name not in best.settings.fixed]
    values = [f"{quoted(name)} at {setting_words(best, name)}" for name in free[:_NAMED_INPUTS]]
    if rest := free[_NAMED_INPUTS:]:
        values.append(f"{counted(len(rest), 'more input')} as listed")
    ends = np.array([best.lower, best.upper, best.upper + fit.held_out_error])
    estimate, lower, upper = (
        outcome_value(fit.target, each, ends) for each in (best.estimate, best.lower, best.upper)
    )
    goal = best.settings.goal
    aim = {"max": "is highest", "min": "is lowest"}[goal] if isinstance(goal, str) else None
    aim = aim or f"comes nearest to {outcome_value(fit.target, float(goal), ends)}"
    where = f" {aim} with {listed(values)}" if values else " has no input left to vary"
    expected = estimate if lower == upper else f"{estimate} (between {lower} and {upper})"
    answer = f"{capitalised(outcome_words(fit.target))}{where}. Expect {expected}."
    return Story(answer, (), checks)


def _support(best: BestSetting) -> Finding:
    """Whether real rows bear the setting out."""
    fit = best.fit
    goal = best.settings.goal
    if best.unusual:
        return Finding("failed", "Unlike the rows", best.notes[0], "Loosen the fixed values or the limits.")
    if not isinstance(goal, str) and abs(best.estimate - goal) > max(
        best.upper - best.lower, 0.02 * fit.observed.std()
    ):
        text = f"No setting like those seen reaches {outcome_value(fit.target, goal, fit.observed)}."
        return Finding("caution", "Out of reach", text, "Loosen the limits, or choose a nearer goal.")
    real = best.nearest[fit.settings.target]
    seen = float(np.clip(best.estimate, real.min(), real.max()))
    leap = abs(best.estimate - seen)
    if not fit.target.is_chance and leap > max(0.5 * fit.held_out_error, 0.05 * fit.observed.std()):
        record = outcome_value(fit.target, seen, fit.observed)
        text = f"The real rows most like it go no further than {record}, so only the fit promises the rest."
        return Finding("caution", "Beyond the rows", text, "Try the setting once before relying on it.")
    return Finding(
        "passed", "Like the rows", "Rows like this setting were seen, and the fit passed its checks."
    )


def best_notes(best: BestSetting) -> list[Note]:
    notes = []
    if fixed := [f"{quoted(name)} at {setting_words(best, name)}" for name in best.settings.fixed]:
        notes.append(Note(f"Held fixed: {listed(fixed)}.", "fixed", Weight.CONTEXT, best.settings.fixed))
    if limited := [f"{quoted(name)} {_between(*ends)}" for name, ends in best.settings.limits.items()]:
        notes.append(Note(f"Limited: {listed(limited)}.", "limits", Weight.CONTEXT, best.settings.limits))
    if abs(best.optimism) > 0.02 * (best.upper - best.lower):
        text = (
            "The best of many predictions tends to be a lucky one, so the fit's own has been moved by "
            f"{error_value(best.fit.target, abs(best.optimism))}."
        )
        notes.append(Note(text, "optimism"))
    return notes


def _between(*ends: float | str | None) -> str:
    low, high = (amount(each, "", 12) if isinstance(each, int | float) else each for each in ends)
    return " ".join(f"{word} {end}" for word, end in (("from", low), ("up to", high)) if end is not None)


def why_sentence(fit: Fit, values: np.ndarray) -> str:
    """Why the prediction for one encoded row is high or low."""
    shares = fit.shares(values)[:, 0]
    mean = float(fit.interval(values)["mean"][0])
    typical = mean - shares.sum()
    own, usual = (outcome_value(fit.target, each, fit.observed) for each in (mean, typical))
    sentence = f"The fit puts {outcome_words(fit.target)} at {own} here, against {usual} for a typical row."
    notable = 0.1 * np.abs(shares).max()
    for sign, verb in ((1, "Raised"), (-1, "Lowered")):
        order = [k for k in np.argsort(-sign * shares)[:2] if sign * shares[k] > notable]
        if order:
            sentence += f" {verb} most by {listed(row_value(fit, k, values[k, 0]) for k in order)}."
    return sentence


def row_value(fit: Fit, position: int, value: float) -> str:
    term = fit.terms[position]
    unknown = np.isnan(value) or (value < 0 and not isinstance(term, Curve))
    said = "unknown" if unknown else input_value(term, value, np.array(term.range)).strip("“”")
    return f"{quoted(term.name)} ({said})"
