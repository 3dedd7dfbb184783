"""Which periods stand out?"""

from dataclasses import replace

from ....notes import Note, Weight
from ....project import Project
from ....tables.time.panels.proposal import value_columns
from ....tables.time.settings import PanelSettings
from ...answer import Answer, Call, Chart, Details, Run
from ...asks import Unsettled
from ...forecast.planning import ready_plan, shared_holidays
from ...forecast.settings import PlanSettings
from ...panel import PANEL, ready_panel, settle_series
from ...table import ReadyTable, ready_table
from ..answer import dated_layout, usual_drivers, usual_value
from ..settings import ChangeSettings, OddSettings
from . import text as words
from .analysis import OddPeriods, panel_oddities
from .charts import odd_figure

_ALLOWED_FOR = Note(
    "What was expected allows for the trend, the seasons and your own events and, for a blip, for "
    "holidays and drivers too.",
    "expected",
    Weight.CONTEXT,
)


def measures(table: ReadyTable, layout: PanelSettings) -> list[str]:
    """The columns that can be looked at."""
    return [] if layout.across else value_columns(table.frame, (*(layout.time or ()), *layout.series))


def chosen_value(table: ReadyTable, layout: PanelSettings) -> tuple[str, ...]:
    """Empty stands for the series as they are arranged."""
    choices, offered = table.project.choices, measures(table, layout)
    for settings in (choices.odd, choices.change):
        if settings and settings.value and set(settings.value) <= set(offered):
            return settings.value
    try:
        return tuple(name for name in usual_value(table, layout) if name in offered)
    except Unsettled:  # Whichever number matters, a fault in any is news.
        return tuple(offered[:1] if layout.series else offered)


def odd_answer(project: Project, run: Run) -> Answer[OddPeriods]:
    table = ready_table(project, run)
    layout = dated_layout(table, project.choices.odd.value if project.choices.odd else ())
    settings = OddSettings(chosen_value(table, layout))
    drivers = usual_drivers(table, layout, ChangeSettings(settings.value))
    ready = ready_panel(table, replace(layout, value=settings.value or layout.value))
    settle_series(table, ready, list(ready.panel.frame.columns[:1]))
    saved = project.choices.plan or PlanSettings()
    plan = ready_plan(
        table, ready, replace(saved, holidays=shared_holidays(table), calendar=True, drivers=drivers)
    )
    found = run("Looking for odd periods", panel_oddities, ready.panel, plan.keywords)
    listed = words.odd_table(found)
    return Answer(
        question="Which periods stand out?",
        headline=words.headline(found),
        chart=Chart("What happened, and what was expected", odd_figure(found, 0)),
        notes=(_ALLOWED_FOR, *ready.notes, *found.notes),
        checks=words.findings(found),
        result=found,
        settings={"panel": ready.settings, "plan": project.choices.plan, "odd": settings},
        calls=(
            *ready.calls,
            *plan.calls,
            Call(
                "odd",
                "odd_periods",
                [PANEL],
                {key: each for key, each in plan.script_keywords.items() if key != "calendar"},
            ),
        ),
        printed=("odd.table",),
        elaborate=lambda: Details((), {"Odd periods": listed}, listed if len(listed) > 1 else None),
    )
