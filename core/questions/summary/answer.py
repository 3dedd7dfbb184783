"""How much, for each group or period?"""

from ...project import Project
from ...settings import arguments, given
from ...tables.schema import Table
from ...tables.tidy import require_columns
from ...words import counted
from ..answer import Answer, Call, Chart, Details, Run
from ..asks import Figure, settle_rows, settle_sums
from ..grading import Finding
from ..table import FRAME, ready_table
from .analysis import Summary, propose_summary, summarise
from .charts import summary_figure
from .settings import SummarySettings
from .text import summary_advice, summary_caveats, summary_headline, summary_title

_MOST_PRINTED = 30


def summary_answer(project: Project, run: Run) -> Answer[Summary]:
    table = ready_table(project, run)
    settings = project.choices.summary or run(
        "Choosing a summary", propose_summary, table.prepared, table.roles
    )
    require_columns(table.frame, settings.columns_used)
    settle_rows(table, settings.value, repeats=False)
    settle_sums(table, (), _overall, settings)
    summary = run("Summarising", summarise, table.prepared, **arguments(settings))
    own_notes = (*summary.notes, *summary_caveats(summary))
    exact = f"It is worked out directly from {counted(int(summary.rows.sum()), 'row')}, with no model."
    title, figures = summary_title(summary), summary.table
    return Answer(
        question=title,
        headline=summary_headline(summary),
        chart=Chart(title, *summary_figure(summary)) if summary.keys else None,
        checks=(Finding("passed", "The arithmetic", exact),),
        notes=(*own_notes, *table.notes_on(settings.columns_used)),
        follows=summary_advice(summary),
        result=summary,
        settings={"summary": settings},
        calls=(*table.calls, Call("summary", "summarise", [FRAME], given(settings) | table.script_roles)),
        printed=("summary.table",),
        elaborate=lambda: Details(
            (), {"Summary": figures}, figures if len(figures) <= _MOST_PRINTED else None
        ),
    )


def _overall(table: Table, settings: SummarySettings) -> Figure:
    summary = summarise(table, **arguments(settings))
    return Figure("overall", summary.unit, (summary.overall, *summary.values))
