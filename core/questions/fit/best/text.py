"""A best setting in words. A column whose log was fitted is spoken of without the log."""

import numpy as np

from ....notes import Note, Weight
from ....tables.roles import Roles
from ....words import amount, capitalised, chance_words, counted, listed, named, quoted, rounded_amount
from ...grading import Finding, Story, observed
from ..check_text import predicts
from ..predictions import is_logged, own_name, own_variable, unlogged
from ..terms import Curve, Term
from ..text import ranked_inputs
from ..wording import error_value, input_value, name_of, outcome_value, outcome_words
from .analysis import BestSetting

_NAMED_INPUTS = 4
_NAMED_FIXED = 2
_FEW_STEPS = 10
_BOLDER = 3  # How many times rarer than in real rows an exception may be promised to be.


def setting_words(best: BestSetting, name: object) -> str:
    """The value of one input, in full: it is to be set as written."""
    term = best.fit.term(name)
    return input_value(term, best.values[best.fit.inputs.index(name)], np.array(term.range), exactly=True)


def _set_at(best: BestSetting, name: object) -> str:
    return f"{name_of(best.fit.term(name))} at {setting_words(best, name)}"


def best_story(best: BestSetting, told: Story) -> Story:
    """`told` is the story of the fit, whose checks count here too."""
    fit = best.fit
    checks = (_support(best), *told.checks)
    outcome = outcome_words(fit.target)
    free = [own_name(term.variable) for term in fit.terms if term.name not in best.settings.fixed]
    none_best = f"No setting of {named(free or fit.inputs, most=3)} is clearly best for {outcome}."
    if not predicts(fit):
        text = "The fit predicts unseen rows no better than the plain average does, beyond chance."
        return Story(none_best, (), (Finding("failed", "The fit", text), *checks))
    if free and not best.deciding:
        text = "The fit cannot tell the settings apart: their differences could be chance."
        return Story(none_best, (), (Finding("caution", "No clear difference", text, "Add rows."), *checks))
    ends = np.array([best.lower, best.upper, best.upper + fit.held_out_error])
    estimate, lower, upper = _expected(best)
    goal = best.settings.goal
    aim = {"max": "is highest", "min": "is lowest"}[goal] if isinstance(goal, str) else None
    aim = aim or f"comes nearest to {outcome_value(fit.target, float(goal), ends)}"
    where = f"{aim} with {_deciding_words(best)}" if free else "has no input left to vary"
    expect = "Typically expect" if is_logged(fit.target.variable) else "Expect"
    expected = estimate if lower == upper else f"{estimate} (between {lower} and {upper})"
    unproven = [observed("the inputs were")] if free else []
    fixed = best.settings.fixed
    given = f"for {listed(_set_at(best, name) for name in fixed)}, " if 0 < len(fixed) <= _NAMED_FIXED else ""
    return Story(f"{capitalised(given + outcome)} {where}. {expect} {expected}.", (), (*checks, *unproven))


def _expected(best: BestSetting) -> list[str]:
    """The estimate and its ends, with no digit that the interval makes meaningless."""
    target, values = best.fit.target, np.array([best.estimate, best.lower, best.upper])
    if target.is_chance:
        return [chance_words(each) for each in values]
    own = unlogged(target.variable, values)
    doubt = max(np.ptp(own), 1e-3 * unlogged(target.variable, best.fit.observed).std() * best.fit.exact)
    return [rounded_amount(each, doubt, own_variable(target.variable).unit_of_numbers) for each in own]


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
        text = f"No setting like those seen reaches {outcome_value(fit.target, goal, fit.observed)}."
        return Finding("caution", "Out of reach", text, "Loosen the limits, or choose a nearer goal.")
    if text := _beyond_the_shares(best) if fit.target.is_chance else _beyond_the_amounts(best):
        return Finding("caution", "Beyond the rows", text, "Try the setting once before relying on it.")
    return Finding(
        "passed", "Like the rows", "Rows like this setting were seen, and the fit passed its checks."
    )


def _beyond_the_amounts(best: BestSetting) -> str:
    """Promising less than the nearest rows gave is no leap."""
    fit = best.fit
    real = best.nearest[fit.settings.target]
    seen = float(np.clip(best.estimate, real.min(), real.max()))
    leap = best.estimate - seen
    leap = {"max": leap, "min": -leap}.get(str(best.settings.goal), abs(leap))
    if leap <= max(0.5 * fit.held_out_error, 0.05 * fit.observed.std()):
        return ""
    way = "higher" if best.estimate > seen else "lower"
    record = outcome_value(fit.target, seen, fit.observed)
    return f"The real rows most like it go no {way} than {record}, so only the fit promises the rest."


def _beyond_the_shares(best: BestSetting) -> str:
    """A few rows say nothing of a chance. The most extreme twentieth show how far the fit can be followed."""
    fit = best.fit
    is_low = best.estimate < fit.observed.mean()
    rows = np.argsort(fit.held_out if is_low else -fit.held_out)[: max(len(fit.observed) // 20, 10)]
    yeses = int(fit.observed[rows].sum())
    exceptions, promised = (yeses, best.estimate) if is_low else (len(rows) - yeses, 1 - best.estimate)
    if _BOLDER * promised >= (exceptions + 0.5) / (len(rows) + 1):
        return ""
    return (
        f"Of the {counted(len(rows), 'row')} that the fit rates {'lowest' if is_low else 'highest'}, "
        f"{counted(yeses, 'is', 'are')} {quoted(fit.target.yes)}: real rows do not bear out so "
        f"{'small' if is_low else 'great'} a chance."
    )


def best_advice(best: BestSetting, roles: Roles) -> str:
    if not best.deciding:
        return "Do not act on this setting."
    if set(best.deciding) <= {*roles.background, *roles.time_columns, *roles.groups}:
        return f"These inputs cannot be set: use them to anticipate {outcome_words(best.fit.target)}."
    return (
        "Hold fixed the inputs that you cannot set, and try any setting on a small scale before adopting it."
    )


def best_notes(best: BestSetting) -> list[Note]:
    fit = best.fit
    fixed = best.settings.fixed
    limits = best.settings.limits
    notes = []
    if fixed:
        text = f"Held fixed: {listed(_set_at(best, name) for name in fixed)}."
        in_the_headline = best.deciding and len(fixed) <= _NAMED_FIXED and predicts(fit)
        notes.append(Note(text, "fixed", Weight.DETAIL if in_the_headline else Weight.CONTEXT, fixed))
    if limits:
        text = f"Limited: {listed(_between(fit.term(name), *ends) for name, ends in limits.items())}."
        notes.append(Note(text, "limits", Weight.CONTEXT, limits))
    for tied in best.tied:
        text = (
            f"The arithmetic that ties {named(own_name(fit.term(name).variable) for name in tied)} is kept."
        )
        notes.append(Note(text, "identity", Weight.CONTEXT, tied))
    if best.deciding and (idle := [name for name in fit.inputs if name not in (*fixed, *best.deciding)]):
        names = (own_name(fit.term(name).variable) for name in idle)
        notes.append(
            Note(f"No clear difference comes from {named(names, most=3)}.", "idle", Weight.CONTEXT, idle)
        )
    edges = [name for name in best.deciding if name not in limits and _is_at_an_edge(best, name)]
    if edges and predicts(fit):
        names = (own_name(fit.term(name).variable) for name in edges)
        text = f"At the edge of what was seen, with nothing known beyond: {named(names, most=3)}."
        notes.append(Note(text, "edge", Weight.CONTEXT, edges))
    if (allowance := abs(best.optimism)) > 0.02 * (best.upper - best.lower):
        moved = error_value(fit.target, allowance)
        text = f"The best of many predictions tends to be lucky, so the fit's own was moved by {moved}."
        notes.append(Note(text, "optimism"))
    return notes


def _is_at_an_edge(best: BestSetting, name: object) -> bool:
    """None at all is a natural end, as are those of an input with a few values."""
    term = best.fit.term(name)
    value = best.values[best.fit.inputs.index(name)]
    is_open = isinstance(term, Curve) and (term.most is None or term.most > _FEW_STEPS)
    return bool(is_open and value in term.range and value != 0)


def _between(term: Term, *ends: float | str | None) -> str:
    low, high = (
        amount(unlogged(term.variable, each), "", 12) if isinstance(each, int | float) else each
        for each in ends
    )
    words = (f"{word} {end}" for word, end in (("from", low), ("up to", high)) if end is not None)
    return " ".join([quoted(own_name(term.variable)), *words])
