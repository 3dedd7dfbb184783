"""A change in words: the headline, what explains it, whether it is usual, and its grade."""

import re
from dataclasses import replace

import numpy as np

from ...notes import Note, Weight
from ...tables.lexicon import mentions
from ...tables.time.calendars import period_days
from ...tables.time.holiday_calendars import place_name
from ...tables.time.panels.source import BLANK
from ...words import amount, counted, difference, listed, named, percent, quoted, significant
from ..fit.wording import is_plain_yes
from ..grading import Finding
from .context import Usual
from .result import ExplainedChange
from .settings import COLUMNS

WORTH_SAYING = 0.1
"""The share of the change that a part must reach, to be named beside the headline."""

_ROUNDING = 1e-9
_NOTICEABLE = 0.005
_DAILY_WORDS = {"season": "the season and weekdays", "holidays": "holidays", "events": "your events"}
_LONGER_WORDS = _DAILY_WORDS | {"season": "the season", "holidays": "holidays and working days"}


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


def measure_name(change: ExplainedChange) -> str:
    """For an axis."""
    subject = change.subject
    if subject.yes is not None:
        return f"{subject.name}: share of {subject.yes}"
    if subject.name is None:
        return "Average of the series" if subject.averaged else "Total of the series"
    if subject.told_as == "rise":
        return f"Rise in {subject.name}"
    return f"Average {subject.name}" if subject.averaged and not subject.told_as else subject.name


def _subject(change: ExplainedChange) -> str:
    subject = change.subject
    where = f" for {named(step.label for step in change.within)}" if change.within else ""
    if subject.yes is not None:
        return (
            f"The share of rows where {quoted(subject.name)} is {quoted(subject.yes)}{where and f',{where},'}"
        )
    if subject.name is None:
        return f"The {'average' if subject.averaged else 'total'}{where or ' of all the series'}"
    if subject.told_as or (mentions(subject.name, "total") and not subject.averaged):
        opening = {"rise": "The rise in ", "ratio": "Overall ", "average level": "Average "}.get(
            subject.told_as or "", ""
        )
        return f"{opening}{quoted(subject.name)}{where}"
    weighted = f", weighted by {quoted(subject.weight)}," if subject.weight else ""
    return f"{'Average' if subject.averaged else 'Total'} {quoted(subject.name)}{where}{weighted}"


def _unchanged(change: ExplainedChange) -> bool:
    return abs(change.total) <= 1e-12 * abs(change.before)


def headline(change: ExplainedChange) -> str:
    before, after = change.names
    if change.subject.apart:
        return _each_apart(change)
    if change.subject.told_as == "last" and min(change.coverage.periods) > 1:
        before, after = f"the end of {before}", f"at the end of {after}"
    else:
        after = f"in {after}"
    opening = f"{_subject(change)} was {size(change, change.after)} {after}"
    if _unchanged(change):
        return f"{opening}, the same as {'at' if after.startswith('at') else 'in'} {before}."
    plain = change.subject.has_percent and change.before > 0 and change.after >= 0
    share = f" ({percent(abs(change.relative))})" if plain else ""
    moved = f"{'up' if change.total > 0 else 'down'} {gap(change, abs(change.total), signed=False)}{share}"
    return f"{opening}, {moved} on {before}. {_why(change)}".strip()


def _each_apart(change: ExplainedChange) -> str:
    before, after = change.names
    figures = (
        amount(row.after, row.part)
        + (f" ({percent(row.after / row.before - 1, signed=True)})" if row.before > 0 else "")
        for row in change.parts.itertuples()
    )
    return (
        f"{_subject(change)} was {listed(figures, most=4)} in {after}, against {before}. Each "
        f"{quoted(change.by[0])} stands apart."
    )


def _why(change: ExplainedChange) -> str:
    """The one thing that a reader most needs to know next."""
    if warned(change, "gaps") and mostly(change.coverage.from_gaps, change):
        missing = gap(change, significant(change.coverage.from_gaps, 2))
        return f"Missing values alone account for about {missing}."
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


def _kind(change: ExplainedChange) -> str:
    return "series" if change.by == (COLUMNS,) else quoted(" | ".join(change.by))


def part_words(change: ExplainedChange, label: str) -> str:
    """A name such as “North” speaks for itself. A code, a yes or a blank needs its column."""
    column = _kind(change)
    if len(change.by) != 1 or change.by == (COLUMNS,):
        return quoted(label)
    if label == BLANK:
        return f"the rows with no {column}"
    bare = len(label) < 3 or not re.search(r"[^\W\d]", label) or is_plain_yes(label) or label == "False"
    if bare or (len(change.parts) == 2 and change.by[0] not in change.panel.key_names):
        return f"the rows where {column} is {quoted(label)}"
    return quoted(label)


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
            who = (
                listed(part_words(change, name) for name in names)
                if len(names) <= 2
                else counted(len(names), "series", "series")
            )
            clauses.append(
                f"{gap(change, moved)} is from {who} {'opening' if status == 'new' else 'closing'}"
            )
    if not change.base > 0 or change.subject.averaged:
        rest = gap(change, change.like_for_like)
    else:
        rest = percent(change.like_for_like / change.base, signed=True)
    ending = f"; like for like, the change is {rest}" if change.base or change.like_for_like else ""
    return f"Of that, {listed(clauses)}{ending}."


_AHEAD = 1.25
"""A part leads if it is so many times the next."""
_WIDE = 0.25


def _largest_part(change: ExplainedChange) -> str:
    parts = change.parts
    if len(parts) < 2:
        return ""
    along = parts["contribution"] / change.total
    top, other = int(along.argmax()), int(along.argmin())
    leader, rival = (
        f"{part_words(change, parts['part'].iloc[row])} ({gap(change, parts['contribution'].iloc[row])})"
        for row in (top, other)
    )
    if along.iloc[other] < -0.5:
        return f"That is the balance of larger moves both ways, led by {leader} against {rival}."
    if along.iloc[top] < _AHEAD * along.nlargest(2).iloc[-1]:
        alike = parts["part"][along * _AHEAD > along.iloc[top]]
        if len(alike) == len(parts):
            return ""
        return f"It is led about equally by {listed((part_words(change, each) for each in alike), most=3)}."
    if along.iloc[top] > 0.5:
        return f"{'More than all' if along.iloc[top] > 1.005 else 'Most'} of that is from {leader}."
    if along.iloc[top] > _WIDE:
        return f"The largest part is from {leader}."
    return f"It is spread widely, with the largest part from {leader}."


def context_notes(change: ExplainedChange) -> list[Note]:
    notes: list[Note] = []
    if change.subject.apart:
        return notes
    if "price" in (effects := change.effects):
        shown = listed(f"{name} {gap(change, effects[name])}" for name in ("price", "volume", "mix"))
        if not change.like_prices:
            shown = (
                f"the number of units ({gap(change, effects['volume'])}) and their average price "
                f"({gap(change, effects['price'] + effects['mix'])}), which also moves with what was sold"
            )
        opening = "Like for like, it splits into" if change.new or change.closed else "It splits into"
        notes.append(Note(f"{opening} {shown}.", "price_volume_mix", Weight.CONTEXT))
    elif change.counts and min(*change.counts, change.before, change.after) > 0:
        then, now = change.counts
        first, second = (
            amount(each, change.subject.unit) for each in (change.before / then, change.after / now)
        )
        text = (
            f"The number of rows went from {then:,} to {now:,} ({percent(now / then - 1, signed=True)}), and "
            f"the average of one from {first} to {second}."
        )
        notes.append(Note(text, "rows", Weight.CONTEXT))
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


def _worth_saying(change: ExplainedChange) -> list[tuple[str, float]]:
    """The parts that the answer tells, largest first. Small ones are told together, if they then matter."""
    parts = sorted(explained_parts(change).items(), key=lambda part: -abs(part[1]))
    said = [part for part in parts[:3] if abs(part[1]) >= _least_worth_saying(change)]
    rest = sum(part for _, part in parts[len(said) :])
    if abs(rest) >= _least_worth_saying(change):
        said.append((listed((name for name, _ in parts[len(said) :]), most=3), rest))
    return said


def explained_sentence(change: ExplainedChange) -> str:
    said = [
        f"{gap(change, significant(part, 2))} {'' if place else 'goes '}with {name}"
        for place, (name, part) in enumerate(_worth_saying(change))
    ]
    return f"About {listed(said)}." if said else ""


def usual_of(change: ExplainedChange) -> Usual | None:
    """With the headline's own change, less just the parts that the answer tells."""
    if (usual := change.usual) is None or (usual.relative and not change.base > 0):
        return usual
    rest = change.like_for_like - sum(part for _, part in _worth_saying(change))
    return replace(usual, change=rest / (change.base if usual.relative else _periods(change)))


def _periods(change: ExplainedChange) -> int:
    single = change.subject.averaged or change.subject.told_as in ("last", "average level")
    return 1 if single else change.coverage.periods[1]


def usual_sentence(change: ExplainedChange) -> str:
    if (usual := usual_of(change)) is None:
        return "The table has too few earlier spans like these to say whether such a change is usual."
    if usual.upper - usual.lower < _ROUNDING:
        return f"The earlier changes were all alike, and this one is {'not' if usual.beyond else 'too'}."
    now, low, high = (
        percent(end, signed=True) if usual.relative else gap(change, _periods(change) * end)
        for end in (usual.change, usual.lower, usual.upper)
    )
    if usual.lower <= 0 <= usual.upper:
        between = "" if usual.alike else " from one such span to the next"
        verdict = f"{'beyond' if usual.beyond else 'within'} the usual ups and downs{between}"
    else:
        side = "in line with" if not usual.beyond else "above" if usual.change > usual.upper else "below"
        verdict = f"{side} the {'growth' if usual.lower > 0 else 'decline'} of earlier periods"
    turnover = ["new or closed series"] if change.effects[["new", "closed"]].any() else []
    if aside := [*turnover, *(name for name, _ in _worth_saying(change))]:
        return f"Allowing for {listed(aside)}, the change is {now}: {verdict} ({low} to {high})."
    return f"The change is {verdict} ({low} to {high})."


def spans_check(change: ExplainedChange) -> Finding:
    """The sums are exact. What can mislead is that the spans are not alike."""
    title = "The two spans can be compared"
    remedy = "Choose two whole spans of the same length, in which no values are missing."
    if warned(change, "gaps", "part_span", "unequal_spans", "overlap"):
        if mostly(change.coverage.from_length + change.coverage.from_gaps, change):
            text = "Much of this change comes from how many values each span holds, not from the values."
            return Finding("failed", title, text, remedy)
        text = f"The sums are exact, but the two spans are not quite alike. {usual_sentence(change)}"
        return Finding("caution", title, text, remedy)
    if warned(change, "open"):
        return Finding(
            "caution", title, "The table does not say how this number adds up.", "State its measure."
        )
    if warned(change, "wild"):
        text = "The answer depends on whether a far value is real, or a slip."
        return Finding("caution", title, text, "Check that value in the file.")
    return Finding("passed", title, "Both are whole, and no missing value matters.")


def sound_reason(change: ExplainedChange) -> str:
    alike = "" if change.usual else "The sums are exact, and the two spans are alike. "
    return (alike + ("" if change.subject.apart else usual_sentence(change))).strip()


def advice(change: ExplainedChange) -> str:
    if change.subject.apart:
        return "For one total, add a column that has all the amounts in one currency or unit."
    if change.reversed:
        return "Judge each group by itself, and ask why the mix changed."
    if turnover_matters(change):
        return "Judge the underlying trend by the like-for-like change, not by the whole."
    if (usual := usual_of(change)) and not usual.beyond:
        drivers = set(map(quoted, change.context.drivers))
        if told := [name for name, _ in _worth_saying(change) if name in drivers]:
            return f"Look first at {listed(told)}: without that, the change is in line with earlier ones."
        return "The change is in line with earlier ones, so there is no sign that something new has happened."
    if len(change.parts) > 1:
        if (change.parts["contribution"].abs() <= _WIDE * abs(change.total)).all():
            return "No one part stands out, so look for a cause that they share."
        return f"Look first at what happened with {part_words(change, change.parts['part'].iloc[0])}."
    return "Look for what was different between the two spans."
