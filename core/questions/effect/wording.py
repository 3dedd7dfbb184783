"""The phrases from which every sentence about an effect is made."""

from ...stats.intervals import Estimate
from ...tables.variables import Variable
from ...words import amount, counted, difference, percent, quoted
from .settings import Value
from .values import is_yes_no


def unit_of(variable: Variable) -> str:
    return "" if "log" in variable.transforms else variable.unit


def value_words(variable: Variable, value: Value) -> str:
    if variable.levels:
        return (
            quoted(value)
            if isinstance(value, str)
            else f"{value:g}"
            if isinstance(value, float)
            else str(value)
        )
    return amount(float(value), unit_of(variable), 6)


def step_words(variable: Variable, step: float) -> str:
    return counted(int(step), "step") if variable.kind == "scale" else difference(step, unit_of(variable))


def subject(outcome: Variable) -> str:
    """What moves: the outcome, or its chance."""
    if not is_yes_no(outcome):
        return quoted(outcome.name)
    if isinstance(yes := outcome.levels[1], str):
        return f"the chance that {quoted(outcome.name)} is {quoted(yes)}"
    return f"the chance of {quoted(outcome.name)}"


def shown_scale(outcome: Variable) -> float:
    """A chance is shown in per cent."""
    return 100.0 if is_yes_no(outcome) else 1.0


def size(outcome: Variable, change: float, *, signed: bool = False) -> str:
    """A change in the outcome, with its unit."""
    if is_yes_no(outcome):
        return difference(100 * change, "%", 2, signed=signed)
    return difference(change, "steps" if outcome.kind == "scale" else unit_of(outcome), signed=signed)


def span(outcome: Variable, lower: float, upper: float, joiner: str = "to", *, signed: bool = True) -> str:
    """Two changes. A unit in words is said once, at the end."""
    first, last = (size(outcome, end, signed=signed) for end in (lower, upper))
    return f"{first.split(' ')[0]} {joiner} {last}"


def moves_words(
    outcome: Variable, change: Estimate, level: float, *, share: bool = False, past: bool = False
) -> str:
    """ "lowers “Sales” by 25 (95% interval: 22 to 28)". With `share`, the change is a fraction."""
    if change.estimate < 0:
        verb, ends = "lowered" if past else "lowers", (-change.upper, -change.lower)
    else:
        verb, ends = "raised" if past else "raises", (change.lower, change.upper)
    by = size(outcome, abs(change.estimate))
    interval = span(outcome, *ends, signed=False).removesuffix(" percentage points")
    if share:
        by, interval = percent(abs(change.estimate)), " to ".join(map(percent, ends))
    return f"{verb} {subject(outcome)} by {by} ({percent(level)} interval: {interval})"


def later_words(delay: int, period: str) -> str:
    return f"{counted(delay, period)} later" if delay else f"the same {period}"
