"""An estimated effect in words: the headline, and what goes beside it."""

import numpy as np

from ....notes import Note, Weight
from ....tables.roles import Better
from ....words import amount, capitalised, counted, named, percent, quoted, significant
from ...fit.predictions import is_logged, own_name
from ..values import is_yes_no
from ..wording import later_words, moves_words, size, span, subject, value_words
from .move import LeverMove, action, rounded, turn_of, undone
from .result import LikeRows
from .segments import rows_words

_NEARLY_ALL, _MOSTLY = 0.9, 0.5
_EXPLAINS = 0.2  # A column is named if it makes up this share of the gap between raw and adjusted.

_RISE = 0.1
_CANNOT_TELL = {
    "formula": "what is held fixed already gives the outcome exactly",
    "overlap": "no rows differ in it and are otherwise alike",
    "cases": "the outcome hardly ever varies",
    "size": "too few cases differ in it",
}


def headline(result: LikeRows, move: LeverMove) -> str:
    lever = quoted(result.lever.name)
    outcome = quoted(result.outcome.name)
    failed = {check.kind for check in result.checks if check.status == "failed"}
    if "cut_off" in failed:
        cut = next(note for note in result.notes if note.kind == "cut_off")
        return (
            f"{cut} So no rows differ in {lever} and are otherwise alike, and this table cannot tell "
            f"what it does to {outcome}."
        )
    if "direction" in failed:
        return f"Changing {lever} is not expected to move {outcome}: the link seems to run the other way."
    if why := next((why for kind, why in _CANNOT_TELL.items() if kind in failed), None):
        return f"This table cannot tell what {lever} does to {outcome}: {why}."
    sentences = [_shape(result), _effect(result, move), _doubt(result, move) or raw_sentence(result, move)]
    return " ".join(filter(None, sentences))


def _shape(result: LikeRows) -> str:
    if result.shape != "turning":
        return ""
    place, peak = turn_of(result)
    lever = result.lever
    value = lever.levels[int(place)] if lever.levels else rounded(place, result.seen[0].std())
    extreme = "highest" if peak else "lowest"
    return (
        f"{capitalised(subject(result.outcome))} is {extreme} with "
        f"{quoted(lever.name)} near {value_words(lever, value)}, "
        f"and {'falls' if peak else 'rises'} on either side."
    )


def _effect(result: LikeRows, move: LeverMove) -> str:
    outcome = result.outcome
    change = move.change
    doing = _among(result) + action(result, move)
    if change.clear:
        share = result.share(move.start, move.end)
        moves = moves_words(outcome, share or change, result.level, share=share is not None)
        return f"{capitalised(doing)} {moves}{_timing(result, move)}."
    likeliest = size(outcome, change.estimate, signed=True).split(" ")[0]
    sentence = (
        f"{doing} changes {subject(outcome)} by between "
        f"{span(outcome, change.lower, change.upper, 'and')} (best estimate {likeliest})."
    )
    # A response that bends is an effect, whatever this one move does.
    return f"No clear effect: {sentence}" if result.shape == "straight" else capitalised(sentence)


def _among(result: LikeRows) -> str:
    rows = counted(result.rows, "row")
    if result.rows < result.rows_asked:
        mostly = f", mostly where {rows_words(result.holds_among)}" if result.holds_among else ""
        return f"among the {rows} that can be compared{mostly}, "
    if result.compared and result.among == "treated":
        treated = value_words(result.lever, result.compared[1])
        return f"among the {rows} where {quoted(result.lever.name)} is {treated}, "
    return ""


def _timing(result: LikeRows, move: LeverMove) -> str:
    if not result.period or len(move.delays) < 2:
        return ""
    if result.response.fading:
        return f", in total, as it fades over the {result.period}s that follow"
    parts = move.delays["estimate"].abs()
    if parts.iloc[1:].max() > _NEARLY_ALL * parts.sum():
        return f", {later_words(int(parts.argmax()), result.period)}"
    return (
        f", in total over that {result.period} and the next{f' {len(parts) - 1}' if len(parts) > 2 else ''}"
    )


def _doubt(result: LikeRows, move: LeverMove) -> str:
    """The doubtful column that matters most, if the answer hangs on one."""
    if not result.swings or result.shape == "turning":
        return ""
    names, swing = next(iter(result.swings.items()))
    other = f"nearer {size(result.outcome, move.change.estimate + swing * move.units, signed=True)}"
    if bends(result):
        other = "larger" if swing * move.units * move.change.estimate > 0 else "smaller, or reversed"
    return (
        f"That holds {named(names, most=3)} fixed: if {quoted(result.lever.name)} changes "
        f"{'it' if len(names) == 1 else 'them'}, the effect is {other}."
    )


def bends(result: LikeRows) -> bool:
    """Whether the effect is a share or a chance along a curve. A straight line's figure could be
    impossible."""
    return bool(result.shares) or (is_yes_no(result.outcome) and not result.compared)


def differs_from_raw(result: LikeRows, move: LeverMove) -> bool:
    return abs(result.naive * move.units - move.change.estimate) > move.change.margin


def raw_sentence(result: LikeRows, move: LeverMove) -> str:
    if result.shape == "turning" or bends(result):
        opposite = (
            result.shape != "turning"
            and move.change.clear
            and result.naive * move.units * move.change.estimate < 0
        )
        return "With nothing held fixed it looks the other way round." if opposite else ""
    raw = size(result.outcome, result.naive * move.units, signed=True)
    seen = (
        f"The raw difference is {raw}" if result.compared else f"With nothing held fixed it looks like {raw}"
    )
    if not differs_from_raw(result, move):
        return f"{seen}." if result.adjusted_for else ""
    shares = result.gap * move.units / (result.naive * move.units - move.change.estimate)
    columns = shares.index[shares > _EXPLAINS]
    unlike = f"those rows also differ in {named(columns, most=3)}"
    later = move.delays["estimate"].iloc[1:].sum() / (move.change.estimate - result.naive * move.units)
    if later > _EXPLAINS and shares.sum() < 1 - _EXPLAINS:
        return f"{seen}, as it misses the delay{f', and {unlike}' if len(columns) else ''}."
    if not result.compared and shares.sum() < _MOSTLY:
        return ""  # The gap is that of a straight line from a curve, which the picture shows.
    return f"{seen}, as {unlike if len(columns) else 'those rows are unlike in several ways'}."


def has_segments(result: LikeRows, move: LeverMove) -> bool:
    """They are straight slopes, which say nothing beyond a chance's bounds, or if they miss the whole."""
    if not result.segments:
        return False
    changes = np.array([each.change(result.level) for each in result.segments]) * move.units
    ends = np.average(changes[:, 1:], axis=0, weights=[each.rows for each in result.segments])
    whole = move.change
    add_up = whole.lower <= ends.mean() <= whole.upper or min(ends) <= whole.estimate <= max(ends)
    return bool(add_up) and not (is_yes_no(result.outcome) and np.abs(changes).max() > 1)


def _segments_sentence(result: LikeRows, move: LeverMove) -> str:
    effects = [each.change(result.level).estimate * move.units for each in result.segments]
    larger, smaller = (size(result.outcome, each, signed=True) for each in effects)
    how = "is larger" if effects[0] * effects[1] >= 0 else "differs"
    return (
        f"The effect {how} where {rows_words(result.segments[0].split)}: "
        f"{larger}, against {smaller} elsewhere."
    )


def move_notes(result: LikeRows, move: LeverMove) -> list[Note]:
    """What is held fixed, for whom the effect is larger, and what to know of this very move."""
    held = named(result.adjusted_for, most=5) or "nothing"
    notes = [Note(f"Held fixed: {held}.", "held", Weight.CONTEXT, result.adjusted_for)]
    opposite = result.naive * move.units * move.change.estimate < 0
    if result.swings and opposite and (raw := raw_sentence(result, move)):  # The headline had no room for it.
        notes.append(Note(raw, "raw", Weight.CONTEXT))
    if result.shares:
        places = np.array([result.position(value) for value in (move.start, move.end)])
        averages = result.shares.average(result.response.basis(places))
        start, end = (amount(significant(each, 2), result.outcome.unit) for each in averages)
        text = f"With every row at these values, the average would go from about {start} to {end}."
        notes.append(Note(text, "shares", Weight.CONTEXT))
    elif result.shape == "curved":
        notes.append(
            Note(
                "The response bends, so another move gives another effect per unit.", "curved", Weight.CONTEXT
            )
        )
    if has_segments(result, move):
        notes.append(Note(_segments_sentence(result, move), "segments", Weight.CONTEXT))
    doses = result.seen[0]
    if outside := [
        each for each in (move.start, move.end) if not doses.min() <= result.position(each) <= doses.max()
    ]:
        low, high, value = (
            value_words(result.lever, each) for each in (doses.min(), doses.max(), outside[0])
        )
        text = (
            f"{value} is outside the observed range of {low} to {high}. "
            "The table cannot show what happens there."
        )
        notes.append(Note(text, "outside", Weight.CAVEAT, [result.lever.name]))
    results = result.seen[1]
    if (
        move.change.clear
        and not (result.outcome.levels or result.shares)
        and results.min() >= 0
        and -move.change.estimate > results.mean()
    ):
        text = (
            f"That fall is more than the average of {quoted(result.outcome.name)}, "
            "so it can hold only where that is high."
        )
        notes.append(Note(text, "exceeds_average", Weight.CAVEAT, [result.outcome.name]))
    return notes


def advice(result: LikeRows, move: LeverMove, better: Better | None, *, settable: bool) -> str:
    """Only ever a move toward what the user called `better`. The weather, say, is not `settable`."""
    lever, outcome = quoted(result.lever.name), subject(result.outcome)
    if any(check.kind == "part" for check in result.checks):
        return f"Ask what moves {lever}."
    if not move.change.clear:
        narrow = any(check.kind == "width" and check.status == "passed" for check in result.checks)
        return f"Do not count on {lever} to move {outcome}{'' if narrow else ', but do not rule it out'}."
    if not settable:
        return f"{lever} cannot be set: use this to anticipate {outcome}."
    if better is None:
        return ""
    move = move if (move.change.estimate > 0) == (better == "higher") else undone(move)
    roughly = rounded(move.change.estimate, 2 * max(move.change.margin, abs(move.change.estimate) / 100))
    expected = size(result.outcome, roughly, signed=True)
    if (share := result.share(move.start, move.end)) is not None:
        expected = percent(share.estimate, signed=True)
    if result.grade == "good":
        return f"{capitalised(action(result, move))} should give about {expected} in {outcome}."
    return f"Try {action(result, move)} on a small scale first, expecting about {expected} in {outcome}."


def log_notes(result: LikeRows, move: LeverMove) -> list[Note]:
    lever = result.lever
    outcome = result.outcome
    if not (is_logged(lever) or is_logged(outcome)) or not move.change.clear or result.grade == "poor":
        return []
    doing, change = _own_move(result, move)
    what = quoted(own_name(outcome)) if is_logged(outcome) else subject(outcome)
    by = percent(abs(np.expm1(change))) if is_logged(outcome) else size(outcome, abs(change))
    text = f"Without the logs: {doing} {'raises' if change > 0 else 'lowers'} {what} by about {by}."
    return [Note(text, "logs", Weight.CONTEXT, [lever.name, outcome.name])]


def _own_move(result: LikeRows, move: LeverMove) -> tuple[str, float]:
    """The move in words, and what it adds to the outcome as that was fitted."""
    lever = result.lever
    if not is_logged(lever):
        return action(result, move), move.change.estimate
    name = quoted(own_name(lever))
    if move.step:
        return f"raising {name} by {percent(_RISE)}", result.estimate * np.log1p(_RISE)
    start, end = (amount(np.exp(float(each)), lever.unit) for each in (move.start, move.end))
    return f"moving {name} from {start} to {end}", move.change.estimate
