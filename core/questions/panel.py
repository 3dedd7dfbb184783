"""The table arranged by time, which the questions about series start from."""

from dataclasses import dataclass

from ..settings import given
from ..tables.time.panels.building import build_panel
from ..tables.time.panels.panel import Panel
from ..tables.time.panels.proposal import propose_panel
from ..tables.time.settings import PanelSettings
from .answer import Call, Code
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


def proposed_settings(table: ReadyTable) -> PanelSettings:
    return table.run("Looking for the dates", propose_panel, table.prepared.frame, table.roles)


def ready_panel(table: ReadyTable, settings: PanelSettings | None = None) -> ReadyPanel:
    """Under `settings`, the project's or else the proposed ones. Answers are in real units, never in logs."""
    settings = settings or table.project.choices.panel or proposed_settings(table)

    # A visitor's latest result is kept by its label, and the page needs the panel with and without a period.
    label = "Gathering the periods" if settings.period else "Arranging the table by time"
    panel = table.run(label, build_panel, table.prepared, settings)
    notes = table.notes_on((*settings.columns_used, *(measure.name for measure in set(panel.measures))))
    return ReadyPanel(
        panel, settings, notes, (*table.calls, Call("panel", "to_panel", [FRAME], given(settings)))
    )
