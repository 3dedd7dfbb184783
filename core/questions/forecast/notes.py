"""What needed care in a forecast, and what was done about it."""

import numpy as np
import pandas as pd

from ...notes import Note
from ...stats.series import last_step, mostly_zero, value_counts
from ...tables.time.panels.panel import Panel
from ...words import counted, named, quoted
from .engine.running import Run
from .history.past import FEWEST_VALUES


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
            panel.running & (silence >= 2),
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
