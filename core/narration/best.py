"""A best setting in words. A column whose log was fitted is spoken of without the log."""

from dataclasses import replace

import numpy as np

from ..notes import Note, Weight
from ..regression.base import Fit
from ..regression.best import BestSetting
from ..regression.predictions import is_logged, own_name, own_variable, unlogged
from ..regression.target import Target
from ..regression.terms import Term
from ..tables.roles import Roles
from ..words import amount, capitalised, counted, listed, named, percent, quoted
from .fit import ranked_inputs
from .fit_auto_checks import predicts
from .fit_words import error_value, input_value, outcome_value, outcome_words
from .story import Finding, Story

_NAMED_INPUTS = 4


def _own_target(fit: Fit) -> Target:
    return replace(fit.target, variable=own_variable(fit.target.variable))


def _target_value(fit: Fit, value: float, values: np.ndarray) -> str:
    variable = fit.target.variable
    return outcome_value(_own_target(fit), unlogged(variable, value), unlogged(variable, values))


def _term(fit: Fit, name: object) -> Term:
    return fit.terms[fit.inputs.index(name)]


def setting_words(best: BestSetting, name: object) -> str:
    """The value of one input, in full: it is to be set as written."""
    term = _term(best.fit, name)
    value, *ends = unlogged(term.variable, np.array([best.values[best.fit.inputs.index(name)], *term.range]))
    own = replace(term, variable=own_variable(term.variable))
    return input_value(own, value, np.array(ends).round(9), exactly=True)


def _set_at(best: BestSetting, name: object) -> str:
    return f"{quoted(own_name(_term(best.fit, name).variable))} at {setting_words(best, name)}"


def best_story(best: BestSetting, told: Story) -> Story:
    """`told` is the story of the fit, whose checks count here too."""
    fit = best.fit
    checks = (_support(best), *told.checks)
    outcome = outcome_words(_own_target(fit))
    free = [own_name(term.variable) for term in fit.terms if term.name not in best.settings.fixed]
    none_best = f"No setting of {named(free or fit.inputs, most=3)} is clearly best for {outcome}."
    if not predicts(fit):
        text = "The fit predicts held-out rows no better than the plain average does, beyond chance."
        return Story(none_best, (), (Finding("failed", "The fit", text), *checks))
    if free and not best.deciding:
        text = "The fit cannot tell the settings apart: their differences could be chance."
        return Story(none_best, (), (Finding("caution", "No clear difference", text, "Add rows."), *checks))
    ends = np.array([best.lower, best.upper, best.upper + fit.held_out_error])
    estimate, lower, upper = (
        _target_value(fit, each, ends) for each in (best.estimate, best.lower, best.upper)
    )
    goal = best.settings.goal
    aim = {"max": "is highest", "min": "is lowest"}[goal] if isinstance(goal, str) else None
    aim = aim or f"comes nearest to {_target_value(fit, float(goal), ends)}"
    where = f"{aim} with {_deciding_words(best)}" if free else "has no input left to vary"
    expect = "Typically expect" if is_logged(fit.target.variable) else "Expect"
    expected = estimate if lower == upper else f"{estimate} (between {lower} and {upper})"
    return Story(f"{capitalised(outcome)} {where}. {expect} {expected}.", (), checks)


def _deciding_words(best: BestSetting) -> str:
    names = [term.name for term in ranked_inputs(best.fit) if term.name in best.deciding]
    values = [_set_at(best, name) for name in names[:_NAMED_INPUTS]]
    if rest := names[_NAMED_INPUTS:]:
        values.append(f"{counted(len(rest), 'more input')} as listed")
    return listed(values)


def _support(best: BestSetting) -> Finding:
    """Whether real rows bear the setting out."""
    fit = best.fit
    goal = best.settings.goal
    if best.unusual:
        return Finding("failed", "Unlike the rows", best.notes[0], "Loosen the fixed values or the limits.")
    near_enough = max(best.upper - best.lower, 0.02 * fit.observed.std())
    if not isinstance(goal, str) and abs(best.estimate - goal) > near_enough:
        text = f"No setting like those seen reaches {_target_value(fit, goal, fit.observed)}."
        return Finding("caution", "Out of reach", text, "Loosen the limits, or choose a nearer goal.")
    real = best.nearest[fit.settings.target]
    seen = float(np.clip(best.estimate, real.min(), real.max()))
    leap = abs(best.estimate - seen)
    if not fit.target.is_chance and leap > max(0.5 * fit.held_out_error, 0.05 * fit.observed.std()):
        record = _target_value(fit, seen, fit.observed)
        text = f"The real rows most like it go no further than {record}, so only the fit promises the rest."
        return Finding("caution", "Beyond the rows", text, "Try the setting once before relying on it.")
    return Finding(
        "passed", "Like the rows", "Rows like this setting were seen, and the fit passed its checks."
    )


def best_advice(best: BestSetting, story: Story, roles: Roles) -> str:
    if story.grade == "poor" or not best.deciding:
        return "Do not act on this setting."
    if set(best.deciding) <= {*roles.background, *roles.time_columns, *roles.groups}:
        return f"These inputs cannot be set: use them to anticipate {outcome_words(_own_target(best.fit))}."
    return (
        "Try this setting on a small scale first: the fit shows what went together, not what a change does."
    )


def best_notes(best: BestSetting) -> list[Note]:
    fit = best.fit
    fixed = best.settings.fixed
    limits = best.settings.limits
    notes = []
    if fixed:
        text = f"Held fixed: {listed(_set_at(best, name) for name in fixed)}."
        notes.append(Note(text, "fixed", Weight.CONTEXT, fixed))
    if limits:
        text = f"Limited: {listed(_between(_term(fit, name), *ends) for name, ends in limits.items())}."
        notes.append(Note(text, "limits", Weight.CONTEXT, limits))
    if best.deciding and (idle := [name for name in fit.inputs if name not in (*fixed, *best.deciding)]):
        names = (own_name(_term(fit, name).variable) for name in idle)
        notes.append(
            Note(f"No clear difference comes from {named(names, most=3)}.", "idle", Weight.CONTEXT, idle)
        )
    if (luck := abs(best.optimism)) > 0.02 * (best.upper - best.lower):
        moved = percent(np.expm1(luck)) if is_logged(fit.target.variable) else error_value(fit.target, luck)
        text = f"The best of many predictions tends to be lucky, so the fit's own was moved by {moved}."
        notes.append(Note(text, "optimism"))
    return notes


def _between(term: Term, *ends: float | str | None) -> str:
    low, high = (
        amount(unlogged(term.variable, each), "", 12) if isinstance(each, int | float) else each
        for each in ends
    )
    words = (f"{word} {end}" for word, end in (("from", low), ("up to", high)) if end is not None)
    return " ".join([quoted(own_name(term.variable)), *words])
