"""A change between two spans, in words."""

import numpy as np

from ...notes import Weight
from ...words import amount, counted, difference, listed, named, percent, quoted
from .result import ExplainedChange
from .settings import COLUMNS

WORTH_SAYING = 0.1
"""The share of the change that a part must reach, to be named beside the headline."""


def scale_of(change: ExplainedChange) -> tuple[float, str]:
    """The factor and the unit with which values are shown: a share of yes is shown in per cent."""
    return (100.0, "%") if change.subject.yes is not None else (1.0, change.subject.unit)


def size(change: ExplainedChange, value: float) -> str:
    factor, unit = scale_of(change)
    # Enough digits to tell the two spans apart.
    finer = np.log10(abs(change.after / change.total)) if change.total and change.after else 0
    return amount(factor * value, unit, int(np.clip(finer + 2.5, 3, 6)))


def gap(change: ExplainedChange, value: float, *, signed: bool = True) -> str:
    factor, unit = scale_of(change)
    return difference(factor * value, unit, signed=signed)


def signed_percent(share: float) -> str:
    return f"{'+' if share > 0 else ''}{percent(share)}"


def measure_name(change: ExplainedChange) -> str:
    """For an axis."""
    subject = change.subject
    if subject.yes is not None:
        return f"{subject.name}: share of {subject.yes}"
    if subject.name is None:
        return "Average of the series" if subject.averaged else "Total of the series"
    return f"Average {subject.name}" if subject.averaged else subject.name


def _subject(change: ExplainedChange) -> str:
    subject = change.subject
    where = f" for {named(step.label for step in change.within)}" if change.within else ""
    if subject.yes is not None:
        return f"The share of {quoted(subject.yes)} in {quoted(subject.name)}{where}"
    if subject.name is None:
        return f"The {'average' if subject.averaged else 'total'}{where or ' of all the series'}"
    weighted = f", weighted by {quoted(subject.weight)}," if subject.weight else ""
    return f"{'Average' if subject.averaged else 'Total'} {quoted(subject.name)}{where}{weighted}"


def _unchanged(change: ExplainedChange) -> bool:
    return abs(change.total) <= 1e-12 * abs(change.before)


def headline(change: ExplainedChange) -> str:
    before, after = change.names
    opening = f"{_subject(change)} was {size(change, change.after)} in {after}"
    if _unchanged(change):
        return f"{opening}, the same as in {before}."
    plain = change.subject.has_percent and change.before > 0 and change.after >= 0
    share = f" ({percent(abs(change.relative))})" if plain else ""
    moved = f"{'up' if change.total > 0 else 'down'} {gap(change, abs(change.total), signed=False)}{share}"
    return f"{opening}, {moved} on {before}. {_why(change)}".strip()


def _why(change: ExplainedChange) -> str:
    """The one thing that a reader most needs to know next."""
    if warned(change, "gaps") and mostly(change.coverage.from_gaps, change):
        return f"Missing values alone account for about {gap(change, rough(change.coverage.from_gaps))}."
    if change.reversed:
        return (
            f"Yet it {'fell' if change.total > 0 else 'rose'} in every {_kind(change)}: the average moved "
            "because their mix changed."
        )
    if turnover_matters(change):
        return _like_for_like(change)
    effects = change.effects
    if "rate" in effects and abs(effects["mix"]) > abs(effects["rate"]):
        return (
            f"A changed mix of {quoted(change.by[0])} accounts for {gap(change, effects['mix'])}, and "
            f"changes within each for {gap(change, effects['rate'])}."
        )
    return _largest_part(change)


def mostly(part: float, change: ExplainedChange) -> bool:
    """Whether a part is half or more of the change, or of the like-for-like change."""
    return any(
        part * whole > 0 and 2 * abs(part) >= abs(whole) for whole in (change.total, change.like_for_like)
    )


def warned(change: ExplainedChange, *kinds: str) -> bool:
    return any(note.kind in kinds and note.weight == Weight.CAVEAT for note in change.notes)


def rough(estimate: float) -> float:
    return float(f"{estimate:.2g}")


def _kind(change: ExplainedChange) -> str:
    return "series" if change.by == (COLUMNS,) else quoted(" | ".join(change.by))


def turnover_matters(change: ExplainedChange) -> bool:
    turnover = change.effects[["new", "closed"]].abs().sum()
    return bool(turnover >= WORTH_SAYING * abs(change.total) and turnover > 0)


def _like_for_like(change: ExplainedChange) -> str:
    if change.within and not change.base and not (change.new and change.closed):
        return f"It did not run throughout: it {'opened' if change.new else 'closed'}."
    clauses = []
    for status, names in (("new", change.new), ("closed", change.closed)):
        if names and (moved := change.effects[status]):
            whole = change.parts.loc[change.parts["status"] == status]
            # A shop that closed is one thing, however many products it sold.
            if len(whole) and np.isclose(whole["contribution"].sum(), moved):
                names = tuple(whole["part"])
            who = named(names) if len(names) <= 2 else counted(len(names), "series", "series")
            clauses.append(
                f"{gap(change, moved)} is from {who} {'opening' if status == 'new' else 'closing'}"
            )
    if not change.base > 0 or change.subject.averaged:
        rest = gap(change, change.like_for_like)
    else:
        rest = signed_percent(change.like_for_like / change.base)
    ending = f"; like for like, the change is {rest}" if change.base or change.like_for_like else ""
    return f"Of that, {listed(clauses)}{ending}."


def _largest_part(change: ExplainedChange) -> str:
    parts = change.parts
    if len(parts) < 2:
        return ""
    along = parts["contribution"] / change.total
    top, other = int(along.argmax()), int(along.argmin())
    leader, rival = (
        f"{quoted(parts['part'].iloc[row])} ({gap(change, parts['contribution'].iloc[row])})"
        for row in (top, other)
    )
    if along.iloc[other] < -0.5:
        return f"That is the balance of larger moves both ways, led by {leader} against {rival}."
    if along.iloc[top] > 0.5:
        return f"{'More than all' if along.iloc[top] > 1.005 else 'Most'} of that is from {leader}."
    if along.iloc[top] > 0.25:
        return f"The largest part is from {leader}."
    return f"It is spread widely, with the largest part from {leader}."
