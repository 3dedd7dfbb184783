"""What needed care in a forecast, what it allowed for, and where it had to guess."""

import numpy as np
import pandas as pd

from ...notes import Note, Weight
from ...stats.series import last_step, mostly_zero, value_counts
from ...tables.time.holiday_calendars import place_name
from ...tables.time.panels.panel import Cell, Panel
from ...tables.time.timeline import counted_unit, when
from ...words import counted, listed, named, number, percent, quoted
from .engine.running import Run
from .history.past import FEWEST_VALUES
from .regressors.adjustment import Adjustment
from .regressors.calendar_effects import NEIGHBOURS, PUBLIC_HOLIDAYS, YEAR_END
from .regressors.closures import CLOSED
from .regressors.drivers import PlannedDriver
from .regressors.selection import TrialVerdict

_RARE_SILENCE = 0.05
_NOTABLE_SURPLUS = 0.02
_BEYOND = 0.1
"""A value is new if it lies outside the past's range by this share of it."""


def series_notes(panel: Panel, done: Run, among: np.ndarray | bool = True) -> list[Note]:
    """What is peculiar about some of the series. `among` is a mask of those to look at."""
    values = panel.values
    unit = panel.unit
    counts = value_counts(values)
    silence = len(values) - 1 - last_step(values)
    flat = (np.fmin.reduce(values) == np.fmax.reduce(values)) & (counts >= FEWEST_VALUES)
    young = np.isin(np.arange(len(counts)), done.past.borrowed.series) & panel.running
    kinds = {
        "blank": (counts == 0, "No values at all in {}. The forecast is left blank."),
        "closed": (panel.ended, "Taken as closed, after a long time without a value: {}."),
        "young": (
            young,
            "The seasonal shape of {} is borrowed from the other series, for lack of history.",
        ),
        "few_values": (
            panel.running & (counts < FEWEST_VALUES) & ~young,
            f"Fewer than {FEWEST_VALUES} values in {{}}. The forecast repeats the last, with a wide band.",
        ),
        "constant": (flat & panel.running, "Always the same value in {}. The forecast repeats it."),
        "late": (
            panel.running
            & (silence >= 2)
            & ((panel.states == Cell.MISSING).mean(axis=0) ** silence < _RARE_SILENCE / len(counts)),
            f"No value for the last 2 or more {unit}s in {{}}. The forecast assumes that it is only late. "
            "If it has ended, leave it out.",
        ),
        "sporadic": (
            mostly_zero(values) & ~flat & panel.running,
            f"Mostly zeros in {{}}. Read the forecast as an average rate, not as what any one {unit} brings.",
        ),
    }
    return [
        Note(text.format(named(names, most=3)), kind, columns=names)
        for kind, (members, text) in kinds.items()
        if len(names := panel.frame.columns[members & among])
    ]


def model_notes(panel: Panel, done: Run, set_aside: pd.DataFrame) -> list[Note]:
    past = done.past
    task = past.task
    index = panel.frame.index
    texts = {}
    if past.start:
        span = counted(past.origin - past.start, panel.unit)
        texts["memory"] = f"The forecast rests on the latest {span}, from {panel.when(index[past.start])} on."
    if short := [season for season in (*task.seasons, *task.calendar[:1]) if past.origin < 2 * season]:
        texts["short_history"] = (
            f"The history is shorter than two seasons of {counted(short[0], panel.unit)}, so that pattern "
            f"{'is only roughly known' if short[0] in task.seasons else 'could not be learnt'}."
        )
    if len(set_aside):
        last = next(set_aside.tail(1).itertuples())
        texts["oddities"] = (
            f"Set aside {counted(len(set_aside), 'unusual value')}, so that the forecast does not follow a "
            f"passing oddity. The latest is in {quoted(last.series)} at {panel.when(last.time)}."
        )
    if np.abs(past.surplus).max() >= _NOTABLE_SURPLUS:
        most = int(np.abs(past.surplus).argmax())
        share = np.ravel(past.surplus)[most]
        texts["oddities"] += (
            f" In {quoted(panel.frame.columns[most])} they recur, so every {panel.unit} ahead is "
            f"{percent(round(abs(share), 2))} {'higher' if share > 0 else 'lower'}, for totals to be right."
        )
    if past.shifts:
        shift = max(past.shifts, key=lambda shift: shift.step)
        name = quoted(panel.frame.columns[shift.series])
        texts["level_shift"] = (
            f"Took {counted(len(past.shifts), 'lasting jump')} for a step to a new level, not for a trend. "
            f"The latest is in {name} at {panel.when(index[past.start + shift.step])}."
        )
    if past.plateaus:
        names = named(panel.frame.columns[[plateau.series for plateau in past.plateaus]], most=3)
        texts["plateau"] = f"The earlier rise or fall has levelled off, and is not carried on, in {names}."
    if done.factors is not None and (task.trmf.rank or 0) > (used := done.factors.patterns.shape[1]):
        texts["rank"] = f"The rank was lowered to {used}, all that the table has room for."
    return [Note(text, kind) for kind, text in texts.items()]


def adjustment_notes(adjustment: Adjustment) -> list[Note]:
    guessed = {effect.name for effect in adjustment.guessed}
    given = [driver.name for driver in kept_drivers(adjustment) if driver.name not in guessed]
    return [
        *_allowed_for(adjustment),
        *_left_out(adjustment),
        *_guessed(adjustment),
        *_events(adjustment),
        *(note for driver in kept_drivers(adjustment) for note in new_values(driver, adjustment.steps)),
        *adjustment.plan.notes,
        *([foresight_note(given, Weight.DETAIL)] if given else []),
    ]


def kept_drivers(adjustment: Adjustment) -> list[PlannedDriver]:
    kept = [verdict.effect for verdict in adjustment.verdicts if verdict.kept and verdict.kind == "driver"]
    return [driver for driver in adjustment.plan.drivers if driver.name in kept]


def _effect_words(verdict: TrialVerdict, adjustment: Adjustment) -> str:
    """An effect, as a sentence names it."""
    if verdict.kind in ("driver", "event"):
        return quoted(verdict.effect)
    if verdict.effect in (PUBLIC_HOLIDAYS, NEIGHBOURS) and adjustment.place:
        found = ", going by the history" if adjustment.plan.holidays != adjustment.place else ""
        return f"public holidays ({place_name(adjustment.place)}{found})"
    is_feast = verdict.kind == "holidays" and verdict.effect != YEAR_END
    return verdict.effect if is_feast else f"the {verdict.effect.lower()}"


def _kept(adjustment: Adjustment) -> list[str]:
    return list(dict.fromkeys(_effect_words(each, adjustment) for each in adjustment.verdicts if each.kept))


def _allowed_for(adjustment: Adjustment) -> list[Note]:
    if not (kept := _kept(adjustment)):
        return []
    return [Note(f"The forecast allows for {listed(kept, most=8)}.", "effects", Weight.CONTEXT)]


def _left_out(adjustment: Adjustment) -> list[Note]:
    plan = adjustment.plan
    kept = _kept(adjustment)
    told = [quoted(driver.name) for driver in plan.drivers]
    told += [quoted(each.effect) for each in adjustment.verdicts if each.kind == "event"]
    if plan.place:
        told.append(_effect_words(TrialVerdict(PUBLIC_HOLIDAYS, "holidays", False), adjustment))
    if not (dropped := [each for each in told if each not in kept]):
        return []
    text = f"Tried, but left out because past forecasts were not clearly better: {listed(dropped)}."
    return [Note(text, "effects_left_out", Weight.CONTEXT)]


def _guessed(adjustment: Adjustment) -> list[Note]:
    if adjustment.futures is None:
        return []
    by_start: dict[int, list[str]] = {}
    for effect in adjustment.guessed:
        first = int(adjustment.futures.unknown[effect.name].any(axis=(1, 2)).argmax())
        by_start.setdefault(first, []).append(effect.name)
    index = adjustment.plan.index
    notes = []
    for first, names in by_start.items():
        since = (
            f" from {when(index[adjustment.steps + first], counted_unit(index))}"
            if first
            else " for the future"
        )
        text = (
            f"No values of {named(names)} are given{since}, so they are forecast too, which widens the band."
        )
        notes.append(Note(text, "driver_forecast", Weight.CONTEXT, names))
    return notes


def _events(adjustment: Adjustment) -> list[Note]:
    steps = adjustment.steps
    events = adjustment.plan.events
    notes = []
    if kept_out := [
        each.name
        for each in events
        if not each.is_learnt and each.cover[:steps].any() and each.name != CLOSED
    ]:
        notes.append(Note(f"Kept out of the pattern: {named(kept_out)}.", "one_off", Weight.CONTEXT))
    for event in events:
        if event.name == CLOSED and event.cover[steps:].any():
            days = adjustment.plan.index[steps:][event.cover[steps:, 0] > 0].normalize().unique()
            text = (
                f"Taken as closed on {listed(map(when, days), most=4)}, as the table has no values on such "
                "days in earlier years."
            )
            notes.append(Note(text, "closed_days", Weight.CONTEXT))
        elif event.percent is not None and event.cover[steps:].any():
            text = (
                f"{quoted(event.name)} is taken to make a difference of {number(event.percent)}%, as stated."
            )
            notes.append(Note(text, "stated_event", Weight.CONTEXT))
    if unseen := [each.name for each in events if each.is_learnt and not each.cover[:steps].any()]:
        text = (
            f"The history has nothing like {named(unseen)}, so the forecast does not allow for it. Add its "
            "earlier dates, or the change that you expect."
        )
        notes.append(Note(text, "unseen_event", Weight.CAVEAT))
    return notes


def new_values(driver: PlannedDriver, steps: int) -> list[Note]:
    """A caveat, if a driver's future is unlike anything in its past."""
    past, future = driver.values[:steps], driver.values[steps:]
    future = future[~np.isnan(future)]
    if driver.is_number:
        low, high = np.nanmin(past), np.nanmax(past)
        outside = np.maximum(low - future, future - high)
        if not (outside > _BEYOND * (high - low)).any():
            return []
        value = f"{number(future[outside.argmax()])}, but has only been {number(low)} to {number(high)}"
    elif len(new := np.setdiff1d(future, pd.unique(past.ravel()))):
        value = f"{quoted(driver.variable.levels[int(new[0])])}, which it has never been"
    else:
        return []
    text = f"{quoted(driver.name)} is to be {value}. Its effect there is a guess."
    return [Note(text, "new_driver_value", Weight.CAVEAT, [driver.name])]


def foresight_note(names: list[str], weight: Weight) -> Note:
    """For errors that were measured with these drivers' real values."""
    text = (
        f"Past trials were given the real values of {named(names)} for the periods forecast. Where those "
        "cannot be known beforehand, as the weather cannot, the real error will be larger."
    )
    return Note(text, "real_future_values", weight, names)
