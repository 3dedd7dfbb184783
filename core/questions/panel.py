"""The table arranged by time, which the questions about series start from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..settings import given
from ..tables.clues.outcome import plain_amount
from ..tables.schema import Table
from ..tables.time.panels.building import build_panel
from ..tables.time.panels.panel import Panel
from ..tables.time.panels.proposal import propose_panel, value_columns
from ..tables.time.panels.totals import FEW_SERIES, has_total
from ..tables.time.settings import PanelSettings
from ..tables.time.spans import span_name, span_of_rows
from .answer import Call, Code
from .asks import Figure, required_outcome, settle_sums
from .table import FRAME, ReadyTable

PANEL = Code("panel")
"""The panel, in a script."""


@dataclass(frozen=True, eq=False)
class ReadyPanel:
    panel: Panel
    settings: PanelSettings
    notes: tuple[str, ...]
    """Those on the table's columns that it uses. The panel has its own."""
    calls: tuple[Call, ...]
    """The lines of a script that make `PANEL`."""


def proposed_settings(table: ReadyTable, value: Sequence[str] | None = None) -> PanelSettings:
    """For `value`, or else the outcome or a plain amount. Of several other numbers, the user must choose."""
    outcome = next(iter(value or ()), table.roles.outcome)
    found = table.run("Looking for the dates", propose_panel, table.prepared, outcome)
    if outcome is None and found.value and table.project.choices.panel is None:
        followed(table, value_columns(table.frame, (*(found.time or ()), *found.series)))
    return found


def followed(table: ReadyTable, names: Sequence[Any], panel: Panel | None = None) -> Any:
    """Which of several unlike numbers an answer over time is about."""
    if table.roles.outcome in names:
        return table.roles.outcome
    columns = tuple(name for name in names if name in table.frame)
    if plain := table.run("Looking for an amount", plain_amount, table.prepared, columns):
        return plain
    if table.roles.outcome is not None or not columns:
        return names[0]
    return required_outcome(table, columns, alike=panel is not None and has_total(panel))


def shows_total(table: ReadyTable, panel: Panel) -> bool:
    """Columns that may only look alike are not added up if they are few, or the user cares about one."""
    columns = panel.frame.columns
    in_doubt = (
        panel.quantity is None
        and columns[0] in table.frame
        and not all(each.settled for each in panel.measures)
    )
    apart = in_doubt and (table.roles.outcome in columns or len(columns) <= FEW_SERIES)
    return not apart and table.run("Comparing the series", has_total, panel)


def settle_series(table: ReadyTable, ready: ReadyPanel, labels: Sequence[Hashable]) -> None:
    """Ask how the numbers add up, if that changes what these series come to together."""
    settings, panel = ready.settings, ready.panel
    names = settings.value or tuple(value_columns(table.frame, settings.columns_used))
    if settings.combine or all(measure.settled for measure in panel.measures):
        names = ()
    elif not settings.series and not settings.across:
        names = tuple(name for name in names if table.own_name(name) in labels or name in labels)
    settle_sums(table, names, _latest, settings, tuple(labels))


def _latest(table: Table, settings: PanelSettings, labels: tuple[Hashable, ...]) -> Figure:
    panel = build_panel(table, settings)
    chosen = panel.frame.columns.isin(labels)
    values, measure = panel.frame.loc[:, chosen].dropna(how="all"), panel.measures[int(chosen.argmax())]
    together = values.mean(axis="columns") if measure.averaged else values.sum(axis="columns")
    if together.empty:
        return Figure("", "", (np.nan,))
    row = panel.frame.index.get_loc(together.index[-1])
    where = f"for {span_name(span_of_rows(panel, row, row), panel)}"
    return Figure(where, measure.variable.unit, (together.iloc[-1], together.sum()))


def ready_panel(table: ReadyTable, settings: PanelSettings | None = None) -> ReadyPanel:
    """Under `settings`, the project's or else the proposed ones. Answers are in real units, never in logs."""
    settings = settings or table.project.choices.panel or proposed_settings(table)

    # A visitor's latest result is kept by its label, and the page needs the panel with and without a period.
    label = "Gathering the periods" if settings.period else "Arranging the table by time"
    panel = table.run(label, build_panel, table.prepared, settings)
    notes = table.notes_on((*settings.columns_used, *(measure.name for measure in set(panel.measures))))
    return ReadyPanel(
        panel,
        settings,
        notes,
        (*table.calls, Call("panel", "to_panel", [FRAME], given(settings) | table.script_roles)),
    )
