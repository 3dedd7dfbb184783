"""What explains a change, whether it is usual, and how far its two spans can be compared."""

from ...notes import Note, Weight
from ...tables.time.calendars import period_days
from ...tables.time.holiday_calendars import place_name
from ...words import listed, quoted
from ..grading import Finding, Grade
from .result import ExplainedChange
from .text import WORTH_SAYING, gap, mostly, rough, signed_percent, turnover_matters, warned

_NOTICEABLE = 0.005
_DAILY_WORDS = {"season": "the season and weekdays", "holidays": "holidays", "events": "your events"}
_LONGER_WORDS = _DAILY_WORDS | {"season": "the season", "holidays": "holidays and working days"}


def context_notes(change: ExplainedChange) -> list[Note]:
    notes = []
    if "price" in (effects := change.effects):
        shown = listed(f"{name} {gap(change, effects[name])}" for name in ("price", "volume", "mix"))
        opening = "Like for like, it splits into" if change.new or change.closed else "It splits into"
        notes.append(Note(f"{opening} {shown}.", "price_volume_mix", Weight.CONTEXT))
    if text := explained_sentence(change):
        notes.append(Note(text, "explained", Weight.CONTEXT, change.context.drivers))
    elif change.context.calendar and change.panel.calendar.seasons and not warned(change, "gaps"):
        tried = listed(["The calendar", *map(quoted, change.context.drivers)], most=5)
        verb = "explain" if change.context.drivers else "explains"
        notes.append(Note(f"{tried} {verb} little of it.", "explained", Weight.CONTEXT))
    if change.context.place:
        notes.append(
            Note(f"Public holidays were allowed for ({place_name(change.context.place)}).", "holidays")
        )
    return notes


def explained_parts(change: ExplainedChange) -> dict[str, float]:
    """What goes with the change, by the words for it."""
    parts = {f"the number of {change.panel.unit}s": change.coverage.from_length}
    parts["missing values"] = change.coverage.from_gaps
    return {
        name: part
        for name, part in (parts | _context_parts(change)).items()
        if abs(part) > 1e-9 * abs(change.before)
    }


def _context_parts(change: ExplainedChange) -> dict[str, float]:
    calendar_words = _DAILY_WORDS if period_days(change.panel.calendar) <= 1 else _LONGER_WORDS
    parts = {calendar_words[name]: part for name, part in change.context.calendar.items()}
    return parts | {quoted(name): part for name, part in change.context.drivers.items()}


def _least_worth_saying(change: ExplainedChange) -> float:
    return max(WORTH_SAYING * abs(change.total), _NOTICEABLE * abs(change.before))


def explains_much(change: ExplainedChange) -> bool:
    return any(abs(part) >= _least_worth_saying(change) for part in explained_parts(change).values())


def explained_sentence(change: ExplainedChange) -> str:
    parts = sorted(_context_parts(change).items(), key=lambda part: -abs(part[1]))
    said = [
        f"{gap(change, rough(part))} {'' if place else 'goes '}with {name}"
        for place, (name, part) in enumerate(parts[:3])
        if abs(part) >= _least_worth_saying(change)
    ]
    return f"About {listed(said)}." if said else ""


def usual_sentence(change: ExplainedChange) -> str:
    usual = change.usual
    if usual is None:
        return "There is too little history to say whether such a change is usual."
    if usual.relative:
        now, low, high = map(signed_percent, (usual.change, usual.lower, usual.upper))
    else:
        periods = 1 if change.subject.averaged else change.coverage.periods[1]
        now, low, high = (gap(change, periods * end) for end in (usual.change, usual.lower, usual.upper))
    if usual.lower <= 0 <= usual.upper:
        between = "" if usual.alike else " from one such span to the next"
        verdict = f"{'beyond' if usual.beyond else 'within'} the usual ups and downs{between}"
    else:
        side = "in line with" if not usual.beyond else "above" if usual.change > usual.upper else "below"
        verdict = f"{side} the {'growth' if usual.lower > 0 else 'decline'} of earlier periods"
    if aside := _left_aside(change):
        return f"Allowing for {listed(aside)}, the change is {now}: {verdict} ({low} to {high})."
    return f"The change is {verdict} ({low} to {high})."


def _left_aside(change: ExplainedChange) -> list[str]:
    """What the change that is held against earlier ones does not include."""
    least = 1e-3 * abs(change.total)
    context, coverage = change.context, change.coverage
    amounts = {
        "new or closed series": change.effects[["new", "closed"]].tolist(),
        "missing values": [coverage.from_gaps],
        "the calendar": [coverage.from_length, *context.calendar.values()],
    }
    aside = [name for name, parts in amounts.items() if any(abs(part) > least for part in parts)]
    drivers = [quoted(name) for name, part in context.drivers.items() if abs(part) > least]
    return aside + (drivers if len(drivers) < 3 else [f"{len(drivers)} other columns"])


def graded(change: ExplainedChange) -> tuple[Grade, str, Finding]:
    """The sums are exact. What can mislead is that the spans are not alike."""
    title = "The two spans can be compared"
    if not warned(change, "gaps", "part_span", "unequal_spans", "overlap"):
        if warned(change, "wild"):
            reason = "The answer depends on whether a far value is real, or a slip."
            return "fair", reason, Finding("caution", title, reason, "Check that value in the file.")
        passed = Finding("passed", title, "Both are whole, and no missing value matters.")
        alike = "" if change.usual else "The sums are exact, and the two spans are alike. "
        return "good", alike + usual_sentence(change), passed
    remedy = "Choose two whole spans of the same length, in which no values are missing."
    artefact = change.coverage.from_length + change.coverage.from_gaps
    if mostly(artefact, change):
        reason = "Much of this change comes from how many values each span holds, not from the values."
        return "poor", reason, Finding("failed", title, reason, remedy)
    reason = "The sums are exact, but the two spans are not quite alike."
    return "fair", f"{reason} {usual_sentence(change)}", Finding("caution", title, reason, remedy)


def advice(change: ExplainedChange, grade: Grade) -> str:
    if grade == "poor":
        return "Compare two whole spans of the same length before drawing a conclusion."
    if change.reversed:
        return "Judge each group by itself, and ask why the mix changed."
    if turnover_matters(change):
        return "Judge the underlying trend by the like-for-like change, not by the whole."
    if change.usual and not change.usual.beyond:
        return "The change is in line with earlier ones, so there is no sign that something new has happened."
    if len(change.parts) > 1:
        return f"Look first at what happened in {quoted(change.parts['part'].iloc[0])}."
    return "Look for what was different between the two spans."
