"""`explain_change`: why a total or an average differs between two spans of time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...notes import Note, Weight
from ...runtime.threads import one_blas_thread
from ...tables.cases import tidied
from ...tables.measures import open_measure_note
from ...tables.roles import Roles
from ...tables.schema import Table, as_table
from ...tables.tidy import as_names, require_columns, require_unique_names
from ...tables.time.panels.building import with_time_column
from ...tables.time.panels.proposal import propose_panel
from ...tables.time.settings import Absent, Combine, PanelSettings
from ...tables.time.spans import Span, span_name
from ...tables.time.structure import find_groups, is_list
from ...words import difference
from ..forecast.regressors.table_drivers import to_drivers
from ..forecast.settings import AUTO, Event
from .cells import cells_of
from .choosing import chosen_spans, outside
from .context import context
from .coverage import Coverage, coverage, statuses
from .ledger import Ledger
from .measure import Subject, measured
from .result import ExplainedChange
from .settings import Against, ChangeSettings, Length, Within
from .splitting import CLOSED, CONTINUING, NEW

NO_DATES = (
    "To say what changed, the table needs a column of dates, or of step numbers, and it has none. If your "
    "dates were read as text, set their type on the Data page."
)
_ROW_NOTES = ("undated", "infinite", "blank_tail", "log_undone", "across", "zeros")
_WEIGHTY_NOTES = ("stray_dates", "once", "count", "codes", "relabelled")


def explain_change(
    frame: pd.DataFrame,
    value: str | Sequence[str] | None = None,
    time: str | Sequence[str] | None = None,
    before: Any = None,
    after: Any = None,
    by: str | Sequence[str] | None = None,
    *,
    within: Mapping[str, object] | None = None,
    period: Length | None = None,
    against: Against | None = None,
    combine: Combine | None = None,
    weight: str | None = None,
    price: str | None = None,
    quantity: str | None = None,
    series: str | Sequence[str] | None = None,
    across: bool = False,
    absent: Absent | None = None,
    drivers: Sequence[str] = (),
    holidays: str | None = AUTO,
    events: Sequence[Event] = (),
    roles: Roles | None = None,
) -> ExplainedChange:
    """Split the change in `value` from the span `before` to the span `after` among the values of `by`.

    A span is a first and a last date, which both count. Left out, the spans are the latest whole `period`
    and the same one a year before, and `by` is the column that shows most sharply where the change is.
    Rows are combined by their measure, which `roles` may state and `combine` overrules. `series` are the
    columns that name what can open or close, such as a shop. `drivers` are columns that may explain the
    change.
    """
    require_unique_names(frame)
    steps = tuple(Within(column, str(label)) for column, label in (within or {}).items())
    keys = None if by is None else as_names(by)
    measure = as_names(value), combine, weight, quantity, price
    settings = ChangeSettings(*measure, before, after, period, against, keys, steps, as_names(drivers))
    time = roles.time if time is None and roles else time
    table, notes = tidied(
        with_time_column(as_table(frame), as_names(time)),
        roles or Roles(None, as_names(time), as_names(series)),
    )
    layout = replace(
        _layout(table, time, series, across, settings, roles.outcome if roles else None), absent=absent
    )
    plan = {"holidays": holidays, "events": tuple(events)}
    change = compare(read_inputs(table, layout, settings), settings, plan)
    return replace(change, notes=(*notes, *change.notes))


def _layout(
    table: Table, time: Any, series: Any, across: bool, settings: ChangeSettings, outcome: str | None
) -> PanelSettings:
    frame = table.frame
    if time is None or (series is None and not across and table.stated.time and (is_list(table) or outcome)):
        require_columns(frame, as_names(time))
        found = propose_panel(table, next(iter(settings.value), outcome))
        found = replace(found, value=found.value or (() if outcome is None else (outcome,)))
        return found if series is None else replace(found, series=as_names(series))
    require_columns(frame, as_names(time))
    if series is None and not across:
        series = find_groups(frame.drop(columns=list(settings.value), errors="ignore"), as_names(time))
        if not series and frame.duplicated(list(as_names(time))).any():
            series = settings.by
    return PanelSettings(as_names(time), as_names(series), across=across)


@dataclass(frozen=True, eq=False)
class ChangeInputs:
    """All that does not depend on the spans, so that a page can keep it."""

    subject: Subject
    ledger: Ledger
    candidates: tuple[str, ...]
    """The columns that can split a change."""
    drivers: Mapping[str, pd.Series | pd.DataFrame]
    listed: bool
    """Whether the rows are events, such as orders."""


def read_inputs(table: Table, layout: PanelSettings, settings: ChangeSettings) -> ChangeInputs:
    if layout.time is None:
        raise InputError(NO_DATES)
    subject, ledger = measured(table, layout, settings)
    candidates = ledger.candidates([*subject.columns, *filter(None, (subject.weight, subject.quantity))])
    names = [name for name in settings.drivers or () if name not in (*subject.columns, subject.quantity)]
    drivers = to_drivers(table, names, ledger.panel, layout.time, layout.series) if names else {}
    return ChangeInputs(subject, ledger, tuple(candidates), drivers, is_list(table))


@one_blas_thread()
def compare(inputs: ChangeInputs, settings: ChangeSettings, plan: Mapping[str, Any]) -> ExplainedChange:
    """`plan` holds the holidays and events, as `explain_history` takes them."""
    subject, panel = inputs.subject, inputs.ledger.panel
    before, after, notes = _spans(inputs, settings)
    spans = before, after
    ledger = inputs.ledger.within(settings.within)
    status = statuses(panel, before, after)
    cells = cells_of(ledger, spans, status, (*inputs.candidates, *(settings.by or ())), subject)
    if subject.apart and len(units := cells.labels[subject.apart].unique()) == 1:
        subject = replace(subject, apart=None, unit=str(units[0]))
    ranking = cells.ranking(inputs.candidates)
    by = (
        tuple(filter(cells.keeps_its_rows, ranking.index))[:1]
        if settings.by is None
        else tuple(dict.fromkeys(settings.by))
    )
    totals = cells.whole("before"), cells.whole("after")
    checked = coverage(ledger, spans, totals, subject.unit)
    present = cells.ledger.members
    if subject.apart:  # Nothing that rests on a sum across them may be told.
        by, totals, present = (subject.apart,), (np.nan, np.nan), np.zeros_like(present)
        cells = replace(cells, priced=False)
        checked = Coverage(
            checked.periods,
            0.0,
            0.0,
            tuple(note for note in checked.notes if note.kind in ("part_span", "overlap")),
        )
    if len(cells.sums) <= 2 and subject.told_as in (None, "last", "average level"):
        subject = replace(subject, told_as="single")
    elif not subject.settled:
        notes.append(open_measure_note(subject.columns or ["the values"]))
    return ExplainedChange(
        before=totals[0],
        after=totals[1],
        parts=cells.parts(by),
        by=by,
        within=settings.within,
        sharpness=ranking,
        like_prices=cells.priced and cells.like_prices,
        subject=subject,
        spans=spans,
        new=tuple(map(str, panel.frame.columns[present & (status == NEW)])),
        closed=tuple(map(str, panel.frame.columns[present & (status == CLOSED)])),
        base=cells.whole("before", continuing=True),
        courses=(cells.course("before", before), cells.course("after", after)),
        counts=cells.ledger.counts(spans) if inputs.listed and subject.told_as is None else (),
        coverage=checked,
        context=context(ledger, present & (status == CONTINUING), spans, {**plan, "drivers": inputs.drivers}),
        notes=(
            *notes,
            *checked.notes,
            *(inputs.ledger.notes if subject.apart else _ledger_notes(inputs, settings, spans, totals)),
            *_table_notes(panel.notes),
        ),
        panel=panel,
    )


def _spans(inputs: ChangeInputs, settings: ChangeSettings) -> tuple[Span, Span, list[Note]]:
    before, after, notes = chosen_spans((inputs.ledger.unscreened or inputs.ledger).panel, settings)
    for span in (before, after):
        if not span.holds(inputs.ledger.entries["time"]).any():
            raise outside(span, inputs.ledger.panel)
    return before, after, notes


def bare_totals(
    table: Table, layout: PanelSettings, settings: ChangeSettings
) -> tuple[str, str, tuple[float, float]]:
    """The later span's name, the unit, and both figures, the later first: all that a reading must give."""
    inputs = read_inputs(table, layout, replace(settings, drivers=()))
    spans, ledger = _spans(inputs, settings)[:2], inputs.ledger.within(settings.within)
    if apart := inputs.subject.apart:  # The commonest stands for all.
        ledger = ledger.within([Within(apart, ledger.labels(apart).value_counts().idxmax())])
    cells = cells_of(ledger, spans, np.full(len(ledger.panel.keys), CONTINUING), (), inputs.subject)
    return (
        span_name(spans[1], ledger.panel),
        inputs.subject.unit,
        (cells.whole("after"), cells.whole("before")),
    )


def _ledger_notes(
    inputs: ChangeInputs, settings: ChangeSettings, spans: tuple[Span, Span], totals: tuple[float, float]
) -> tuple[Note, ...]:
    """A far value can be real, and a total without it is then wrong. So both figures are given."""
    ledger = inputs.ledger
    if ledger.unscreened is None:
        return ledger.notes
    wild, *others = ledger.notes
    status = np.full(len(ledger.panel.keys), CONTINUING)
    cells = cells_of(ledger.unscreened.within(settings.within), spans, status, (), inputs.subject)
    every = cells.whole("before"), cells.whole("after")
    if np.allclose(every, totals, atol=0):
        return (Note(wild, wild.kind, Weight.DETAIL, wild.columns), *others)
    change = difference(every[1] - every[0], inputs.subject.unit, signed=True)
    text = f"{wild} With every value, the change would be {change}."
    return (Note(text, wild.kind, wild.weight, wild.columns), *others)


def _table_notes(notes: Sequence[Note]) -> list[Note]:
    """The panel's notes that hold for sums of the rows themselves, which nothing fills or scales."""
    details = [Note(note, note.kind) for note in notes if note.kind in _ROW_NOTES]
    return [*(note for note in notes if note.kind in _WEIGHTY_NOTES), *details]
