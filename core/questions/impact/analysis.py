"""`impact`: names, dates and notes around the counterfactual."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...runtime.progress import Progress, silent
from ...runtime.threads import one_blas_thread
from ...stats.groups import group_means, group_sums
from ...tables.tidy import as_names
from ...tables.time.panels.frames import as_panel
from ...tables.time.panels.panel import Panel, is_whole
from ...tables.time.panels.slips import slip_cells, without_slips
from ...tables.time.settings import Combine
from ...tables.time.spans import span_name, span_of_rows
from ...words import counted, named
from ..forecast.imputation import imputed
from ..forecast.inputs import usable_values
from ..forecast.settings import AUTO
from .counterfactual import MOST_DONORS, from_donors, from_own_past
from .groups import control_series, event_rows, straddled, treated_series, whole_units, without_totals
from .members import MEMBERS
from .placebos import FEWEST_BEFORE, MANY_CONTROLS
from .result import Impact
from .settings import ImpactSettings

_LONGEST_SEASON = 168


def impact(
    panel: pd.DataFrame,
    start: Any,
    treated: Hashable | Sequence[Hashable] | None = (),
    level: float = 0.9,
    *,
    end: Any = None,
    controls: Hashable | Sequence[Hashable] | None = None,
    combine: Combine | None = "sum",
    holidays: str | None = AUTO,
    progress: Progress = silent,
) -> Impact:
    """What an event did to the `treated` columns of `panel`, from `start` to `end` or the last row.

    They are compared with `controls`, by default all the others, which the event must not have touched.
    With none, they are compared with a forecast from before the event, which knows the `holidays`.
    The treated series are summed. For levels, such as prices, give `combine="mean"`.
    """
    others = None if controls is None else as_names(controls)
    settings = ImpactSettings(start, as_names(treated), level, end, others, combine)
    return panel_impact(as_panel(panel), settings, holidays, progress)


@one_blas_thread()
def panel_impact(
    panel: Panel, settings: ImpactSettings, holidays: str | None = AUTO, progress: Progress = silent
) -> Impact:
    usable_values(panel, fewest=1)
    treated = treated_series(panel, settings.treated)
    rows = first, start, stop = event_rows(panel, treated, settings)
    panel = _screened(panel, treated, slice(start, stop))
    treated, apart = without_totals(panel, treated, slice(first, start))
    controls, unfit_notes = control_series(panel, treated, apart, settings.controls, rows)
    measure = panel.measures[int(treated.argmax())]
    averaged = settings.combine == "mean" if settings.combine else measure.averaged
    actual, bridged, notes = _treated_path(panel, treated, rows, settings.start, averaged)

    if not bridged.iloc[: start - first].any():
        raise InputError(
            "The affected series are zero until the event, so nothing shows what they would have been. "
            "Choose series that ran before it."
        )
    names, before = panel.frame.columns, start - first
    labels = whole_units(panel, treated, controls)
    codes, units = pd.factorize(labels[controls])
    if before < FEWEST_BEFORE and len(units) < MANY_CONTROLS:
        raise InputError(
            f"With only {counted(before, panel.unit)} before the event, {MANY_CONTROLS} unaffected "
            "series are needed. Add earlier rows."
        )
    if controls.any():
        donors = (group_means if averaged else group_sums)(
            _filled(panel.values[first:stop, controls], panel).T, codes
        ).T
        found = from_donors(bridged.to_numpy(), donors, before, _season(panel, before), progress)
    else:
        found = from_own_past(bridged, before, holidays, progress)
    if len(units) > MOST_DONORS:
        text = f"Of {len(units):,} unaffected series, the {MOST_DONORS} most like the affected were used."
        notes.append(Note(text, "closest_controls"))

    path = pd.DataFrame({"actual": actual, "expected": found.expected})
    single = found.period_margin(settings.level)
    for side, by in (("lower", -single), ("upper", single)):
        path[side] = np.r_[np.full(before, np.nan), found.moved(found.expected[before:], by)]
    happened, expected = path[["actual", "expected"]].iloc[before:].dropna().mean()
    margin = found.margin(settings.level)
    return Impact(
        estimate=float(happened - expected),
        lower=float(happened - found.moved(expected, margin)),
        upper=float(happened - found.moved(expected, -margin)),
        level=settings.level,
        path=path,
        start=before,
        treated=tuple(names[treated]),
        units=tuple(pd.unique(labels[treated])),
        controls=pd.Series(
            found.donor_shares, names[controls] if len(units) == controls.sum() else units
        ).sort_values(ascending=False, kind="stable"),
        blend=pd.Series(found.blend, MEMBERS[: len(found.blend)], float),
        averaged=averaged,
        notes=(*panel.notes, *notes, *unfit_notes),
        panel=panel,
        counterfactual=found,
    )


def _screened(panel: Panel, treated: np.ndarray, event: slice) -> Panel:
    """Far values in half of the event's periods or more may well be its effect, and stay."""
    cells = slip_cells(panel)
    cells[event] &= ~(treated & (cells[event].mean(axis=0) >= 0.5))
    return without_slips(panel, cells)


def _treated_path(
    panel: Panel, treated: np.ndarray, rows: tuple[int, ...], moment: object, averaged: bool
) -> tuple[pd.Series, pd.Series, list[Note]]:
    """The treated series together: as they were recorded, and with the gaps before the event filled."""
    first, start, stop = rows
    values = np.where(is_whole(panel.states), panel.values, np.nan)[:, treated]
    index, notes = panel.frame.index[first:stop], []
    history = panel.values[first:start, treated]
    if straddled(panel, start, moment):
        history[-1] = np.nan
        name = span_name(span_of_rows(panel, start - 1, start - 1), panel)
        text = f"The event may have begun within {name}, which counts as neither before nor after."
        notes.append(Note(text, "straddled", Weight.CONTEXT))
    lacking = np.isnan(values[start:stop])
    names = named(panel.frame.columns[treated][lacking.any(axis=0)], most=3)
    if lacking.any(axis=1).all():
        raise InputError(
            f"From {panel.when(panel.frame.index[start])} on, every {panel.unit} lacks a value for "
            f"{names}. Choose other affected series, or an earlier start."
        )
    if left := int(lacking.any(axis=1).sum()):
        text = f"Left out {counted(left, panel.unit)} of the event without a whole value for {names}."
        notes.append(Note(text, "event_gaps", Weight.CONTEXT))
    shares = np.array(panel.weights)[treated] if np.any(panel.weights) else None
    together = partial(np.average, weights=shares) if averaged else np.sum
    bridged = np.vstack([_filled(history, panel), values[start:stop]])
    return pd.Series(together(values[first:stop], 1), index), pd.Series(together(bridged, 1), index), notes


def _filled(values: np.ndarray, panel: Panel) -> np.ndarray:
    season = _season(panel, len(values))
    return imputed(values, (season,) if season else (), 0, silent)


def _season(panel: Panel, history: int) -> int:
    """The calendar's longest cycle that the history has shown twice, or 0."""
    longest = min(_LONGEST_SEASON, history // 2)
    return max((season for season in panel.calendar.seasons if season <= longest), default=0)
