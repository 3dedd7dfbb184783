"""Which of a panel's series an event touched, which can stand in for them, and over which periods."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...stats.series import varies
from ...tables.clues.identities import total_columns
from ...tables.time.calendars import period_days
from ...tables.time.panels.panel import Cell, Panel
from ...tables.time.panels.totals import has_total
from ...tables.time.spans import local, read_moment
from ...words import counted, named, quoted
from ..forecast.regressors.events import series_mask
from .placebos import FEWEST_BEFORE, FEWEST_WITH_MANY, MANY_CONTROLS
from .settings import ImpactSettings

_FEWEST_UNITS = 3
_MOST_GAPS = 0.2
_HISTORY = (400, 1000)
"""The periods before the event that are used: three times those after it, within these bounds."""


def treated_series(panel: Panel, names: Sequence[Hashable]) -> np.ndarray:
    if not names and panel.members().sum() > 1 and not (has_total(panel) or panel.quantity):
        raise InputError("The series measure different things. Say which of them the event affected.")
    treated = (
        series_mask(names, panel, "The event")
        if names
        else panel.members() & panel.frame.notna().any().to_numpy()
    )
    if len({_kind(panel, series) for series in np.flatnonzero(treated).tolist()}) > 1:
        labels = named(panel.frame.columns[treated], most=4)
        raise InputError(f"{labels} are of different kinds or units. Take one kind at a time.")
    return treated


def _kind(panel: Panel, series: int) -> tuple[str, str, str]:
    measure = panel.measures[series]
    # A long table with several columns of values has a series of each for every key.
    column = measure.name if panel.key_names[1:] and panel.key_names[-1] == "Column" else ""
    return measure.over_time, measure.variable.unit, column


def event_rows(panel: Panel, treated: np.ndarray, settings: ImpactSettings) -> tuple[int, int, int]:
    """The first row of the history that is used, the event's first row, and the row after its last."""
    if settings.start is None:
        raise InputError("Give the date on which the event began.")
    index = local(panel.frame.index)
    start = int(index.searchsorted(read_moment(settings.start, panel).first))
    stop = len(index)
    if settings.end is not None:
        stop = int(index.searchsorted(read_moment(settings.end, panel).last, side="right"))
    if start == len(index) or start == 0:
        earliest = panel.when(index[min(FEWEST_BEFORE, len(index) - 1)])
        raise InputError(
            f"The event starts on {settings.start}, but the table runs from {panel.when(index[0])} to "
            f"{panel.when(index[-1])}. It must hold periods both before and after: choose a start from "
            f"{earliest} to {panel.when(index[-1])}."
        )
    if stop <= start:
        raise InputError(f"No {panel.unit} lies from {settings.start} to {settings.end}. Choose a later end.")
    known = ~np.isnan(panel.values[:start, treated])
    opened = int((panel.states[:start, treated] == Cell.UNOPENED).sum(axis=0).max())
    needed = (
        FEWEST_WITH_MANY if (~treated).sum() >= MANY_CONTROLS and settings.controls is None else FEWEST_BEFORE
    )
    if (fewest := int(known[opened:].sum(axis=0).min())) < needed:
        youngest = panel.frame.columns[treated][known.sum(axis=0).argmin()]
        raise InputError(
            f"{quoted(youngest)} has only {counted(fewest, panel.unit)} before {panel.when(index[start])}. "
            f"At least {FEWEST_BEFORE} are needed to learn what is usual, or {FEWEST_WITH_MANY} "
            f"with {MANY_CONTROLS} unaffected series. "
            "Add earlier rows, or leave that series out."
        )
    return max(opened, start - int(np.clip(3 * (stop - start), *_HISTORY))), start, stop


def straddled(panel: Panel, start: int, moment: object) -> bool:
    """Whether the event may have begun inside the period before the row `start`."""
    if period_days(panel.calendar) <= 1:
        return False
    before, at = local(panel.frame.index[start - 1 : start + 1]).normalize()
    return bool(before + pd.Timedelta(days=1) < read_moment(moment, panel).first < at)


def without_totals(panel: Panel, treated: np.ndarray, rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """The treated series less any total of others among them, and the series that are apart from them.

    A total holds the event if one of its parts does. Even if none does, it would make placebos too easy.
    """
    history = panel.frame.iloc[rows]
    treated, apart = treated.copy(), ~treated & panel.members()
    wholes = (
        {**total_columns(history, average=True), **total_columns(history)} if history.shape[1] > 2 else {}
    )
    names = history.columns
    known = [(names[each.whole], names[list(each.parts)]) for each in panel.overlaps]
    for whole, parts in (*wholes.items(), *known):
        place, inside = names.get_loc(whole), names.isin(parts)
        apart[place] = False
        if treated[place]:
            apart &= ~inside
            treated &= ~inside
    return treated, apart


def control_series(
    panel: Panel,
    treated: np.ndarray,
    apart: np.ndarray,
    names: Sequence[Hashable] | None,
    rows: tuple[int, ...],
) -> tuple[np.ndarray, list[Note]]:
    first, start, stop = rows
    wanted = ~treated & (names is None)
    if names:
        wanted = series_mask(names, panel, "The comparison")
    if (both := wanted & treated).any():
        raise InputError(
            f"{named(panel.frame.columns[both])} is both affected and compared with. Choose one of the two."
        )
    values = panel.values[first:stop]
    gaps = np.isnan(values)
    kind = _kind(panel, int(treated.argmax()))
    alike = np.array([names is not None or _kind(panel, each) == kind for each in range(len(treated))])
    running = (panel.states[first:stop] < Cell.UNOPENED).all(axis=0)
    sparse = np.maximum(gaps[: start - first].mean(axis=0), gaps[start - first :].mean(axis=0)) > _MOST_GAPS

    negative = np.fmin.reduce(values) < 0
    stray_sign = negative & (negative[wanted].mean() < 0.5 if wanted.any() else False) & (names is None)
    notes = []
    for unfit, why in (
        (~apart, "a total of other series, or a part of an affected one"),
        (~alike, "of another kind or unit"),
        (~running | sparse, "too many periods without a value"),
        (~varies(values), "always the same value"),
        (stray_sign & ~(values[: start - first, treated] < 0).any(), "negative values, unlike the others"),
    ):
        if (left := wanted & unfit).any():
            text = f"Not compared with {named(panel.frame.columns[left], most=3)}: {why}."
            notes.append(Note(text, "unfit_controls", Weight.DETAIL if names is None else Weight.CONTEXT))
            wanted = wanted & ~unfit
    return wanted, notes


def whole_units(panel: Panel, treated: np.ndarray, controls: np.ndarray) -> np.ndarray:
    """For each series, the unit of which the event took whole ones: a shop, if it took all of its products.

    A shop's products share its luck, so one of them is far too easy to predict from the others.
    """
    keys = [np.array([key[place] for key in panel.keys], object) for place in range(len(panel.key_names))]
    whole = [each for each in keys if set(each[treated]).isdisjoint(each[controls])]
    whole.sort(key=lambda each: len(set(each[controls])))
    return next(
        (each for each in whole if len(set(each[controls])) >= _FEWEST_UNITS),
        whole[-1] if whole else panel.frame.columns.to_numpy(),
    )
