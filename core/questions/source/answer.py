"""Where did it start?"""

from ...project import Project
from ...settings import given
from ...words import quoted
from ..answer import Answer, Call, Chart, Details, Run
from ..table import FRAME, ready_table
from . import text as words
from .analysis import find_source
from .charts import column_figure, path_figure
from .result import Source
from .settings import SourceSettings

_BRIEF_ROWS = 6


def source_answer(project: Project, run: Run) -> Answer[Source]:
    table = ready_table(project, run)
    settings, causes = project.choices.source or SourceSettings(), project.choices.causes
    keywords = given(settings) | {"roles": table.roles}
    if causes and causes.knowledge:
        keywords["knowledge"] = causes.knowledge
    found = run("Looking for where it started", find_source, table.prepared, **keywords)
    outcome, names = table.roles.outcome, words.suspects(found)
    shown = (
        names[0] if names else outcome if outcome and outcome in found.values else found.table["column"][0]
    )
    chart = Chart(f"{quoted(shown)}, and what its causes predict", column_figure(found, shown))

    def details() -> Details:
        if found.graph is None:
            return Details()
        ranking, charts = words.suspects_table(found), []
        if len(words.routes(found)) > 1:
            caption = "The graph is that of the usual rows. The lit arrows lead on from the source."
            charts.append(Chart("How it spread", path_figure(found, outcome), caption))
        return Details(charts, {"Suspects": ranking}, ranking.head(_BRIEF_ROWS) if names else None)

    return Answer(
        question="Where did it start?",
        headline=words.headline(found, settings.batch),
        chart=chart,
        notes=(*words.notes(found, outcome), *found.notes, *table.notes_on(found.values.columns)),
        checks=words.findings(found),
        follows=words.advice(found),
        result=found,
        settings=({"causes": causes} if "knowledge" in keywords else {}) | {"source": settings},
        calls=(*table.calls, Call("source", "find_source", [FRAME], keywords)),
        printed=("source.start, source.end", "source.table"),
        elaborate=details,
    )
