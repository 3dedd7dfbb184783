"""Predictions in words."""

import numpy as np
import pandas as pd

from ...words import capitalised, counted, listed, named
from ..grading import Story
from .base import Fit
from .predictions import is_logged, own_target
from .target import Target
from .terms import Curve
from .wording import input_value, name_of, outcome_value, outcome_words

MOST_REASONS = 8
"""How many inputs are told apart, in words and in the chart, when one row is explained."""


def prediction_story(fit: Fit, results: pd.DataFrame) -> Story:
    """What `predictions` at 95% say."""
    target = own_target(fit.target)
    remarks = results["remark"]
    counts = remarks[remarks != ""].value_counts().head(4)
    numbers = results.drop(columns="remark")
    if len(results) == 1 and np.isfinite(numbers.to_numpy()).all():
        caveats = [f"{remark} This is extrapolation: the intervals may not hold." for remark in counts.index]
        answer = _one_prediction(target, numbers.iloc[0], typical=is_logged(fit.target.variable))
    else:
        caveats = [f"{counted(count, 'row')}: {remark}" for remark, count in counts.items()]
        done = int(np.isfinite(results["mean"]).sum())
        answer = f"Predicted {outcome_words(target)} for {done:,} of {counted(len(results), 'row')}."
    if centred := [each.name for each in fit.variables if "centre" in each.transforms]:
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


def why_sentence(fit: Fit, values: np.ndarray) -> str:
    """Why the prediction for one encoded row is high or low."""
    shares = fit.shares(values)[:, 0]
    mean = float(fit.interval(values)["mean"][0])
    typical = mean - shares.sum()
    own, usual = (outcome_value(fit.target, each, fit.observed) for each in (mean, typical))
    sentence = f"The fit puts {outcome_words(fit.target)} at {own} here, against {usual} for a typical row."
    named_ones = np.argsort(-np.abs(shares), kind="stable")[:MOST_REASONS]
    notable = 0.1 * np.abs(shares).max()
    for sign, verb in ((1, "Raised"), (-1, "Lowered")):
        order = [k for k in named_ones if sign * shares[k] > notable][:2]
        if order:
            sentence += f" {verb} most by {listed(row_value(fit, k, values[k, 0]) for k in order)}."
    return sentence


def row_value(fit: Fit, position: int, value: float) -> str:
    term = fit.terms[position]
    unknown = np.isnan(value) or (value < 0 and not isinstance(term, Curve))
    said = "unknown" if unknown else input_value(term, value, np.array(term.range)).strip("“”")
    return f"{name_of(term)} ({said})"
