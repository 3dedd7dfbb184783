"""Did that event matter?"""

from dataclasses import replace

from ...project import Project
from ...settings import given
from ...tables.time.panels.panel import Panel
from ...tables.time.panels.totals import has_total
from ..answer import Answer, Call, Chart, Details, Run
from ..change.answer import dated_layout
from ..forecast.settings import PlanSettings
from ..panel import PANEL, ready_panel, settle_series
from ..table import ready_table
from . import text as words
from .analysis import panel_impact
from .charts import difference_figure, impact_figure, placebo_figure
from .groups import treated_series
from .result import Impact
from .settings import ImpactSettings
from .text import control_table, method_table, period_table


def impact_answer(project: Project, run: Run) -> Answer[Impact]:
    table = ready_table(project, run)
    ready = ready_panel(table, dated_layout(table))
    settings = completed(project.choices.impact or ImpactSettings(), ready.panel, table.roles.outcome)
    treated = treated_series(ready.panel, settings.treated)
    settle_series(table, ready, list(ready.panel.frame.columns[treated][: 1 if settings.combine else None]))
    holidays = (project.choices.plan or PlanSettings()).holidays
    result = run("Working out what would have happened", panel_impact, ready.panel, settings, holidays)
    story = words.impact_story(result)

    def details() -> Details:
        charts = [
            Chart("The difference in each period", difference_figure(result)),
            Chart(
                "The same question where nothing happened",
                placebo_figure(result),
                words.placebo_sentence(result),
            ),
        ]
        tables = {"Impact by period": period_table(result)}
        if len(result.controls):
            tables["Compared with"] = control_table(result)
        if len(result.blend):
            tables["Methods blended"] = method_table(result)
        return Details(charts, tables)

    keywords = given(settings) | {"combine": "mean" if result.averaged else "sum", "holidays": holidays}
    keywords |= {"controls": ()} if settings.controls == () else {}
    return Answer(
        question="Did that event matter?",
        headline=story.answer,
        chart=Chart("What happened, and what would have without the event", impact_figure(result)),
        sound=words.sound_reason(result),
        notes=(words.basis_note(result), *ready.notes, *result.notes),
        checks=story.checks,
        follows=words.advice(result),
        result=result,
        settings={"panel": ready.settings, "plan": project.choices.plan, "impact": settings},
        calls=(*ready.calls, Call("event", "impact", [PANEL], keywords)),
        printed=("event.estimate, event.lower, event.upper", "event.relative", "event.expected"),
        elaborate=details,
    )


def completed(settings: ImpactSettings, panel: Panel, outcome: str | None) -> ImpactSettings:
    """Columns that measure different things do not stand in for each other, unless the user says so."""
    if has_total(panel) or len(panel.key_names) > 1 or panel.quantity:
        return settings
    labels = [str(label) for label in panel.frame.columns]
    treated = settings.treated or (outcome if outcome in labels else labels[0],)
    return replace(settings, treated=treated, controls=settings.controls or ())
