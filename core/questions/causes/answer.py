"""What causes what?"""

from dataclasses import dataclass, replace

from ...notes import Note
from ...project import Project
from ...settings import arguments, given
from ...tables.roles import Roles
from ...tables.schema import Table
from ...words import quoted
from ..answer import Answer, Call, Chart, Details, Run
from ..grading import Finding
from ..table import FRAME, ready_table
from . import text as words
from . import trust_text as trust
from .analysis import discover, propose_causes
from .arrow_text import edges_table
from .charts import check_figure
from .check_text import check_finding
from .drawing.figure import PAGE_WIDTH, first_focus, result_figure
from .graph import Graph
from .settings import CausalSettings


@dataclass(frozen=True, eq=False)
class SearchedTable:
    """What a project's graph is sought in."""

    table: Table
    roles: Roles
    settings: CausalSettings


@dataclass(frozen=True, eq=False)
class FoundGraph:
    graph: Graph
    settings: CausalSettings
    notes: tuple[str, ...]
    """On the table in which it was sought."""
    calls: tuple[Call, ...]
    """The lines of a script that make `graph`."""


def planned_search(project: Project, run: Run) -> SearchedTable:
    table = ready_table(project, run)
    settings = project.choices.causes or propose_causes(table.prepared, table.roles)
    return SearchedTable(table.prepared, table.roles, settings)


def found_graph(project: Project, run: Run) -> FoundGraph:
    search = planned_search(project, run)
    graph = run(
        "Checking every arrow", discover, search.table, roles=search.roles, **arguments(search.settings)
    )
    table = ready_table(project, run)
    call = Call("graph", "discover", [FRAME], given(search.settings) | {"roles": search.roles})
    return FoundGraph(graph, search.settings, table.notes_on(graph.order), (*table.calls, call))


def _told(graph: Graph) -> tuple[str | None, str, str, Finding, list[Note], list[Finding]]:
    """One call, so that it is remembered: sifting the edges would be half of a page's redraw."""
    notes = [
        *trust.reversals(graph),
        *trust.unsteady(graph),
        *trust.hidden_notes(graph),
        *trust.assumptions(graph),
    ]
    findings = [check_finding(graph, check) for check in graph.checks]
    return (
        first_focus(graph),
        words.headline(graph),
        words.tally(graph),
        trust.headline_check(graph),
        notes,
        findings,
    )


def causes_answer(project: Project, run: Run) -> Answer[Graph]:
    found = found_graph(project, run)
    graph = found.graph
    focus, headline, tally, links, notes, findings = run("Putting the graph in words", _told, graph)
    title = "Causes above, effects below" if focus is None else f"The causes and effects of {quoted(focus)}"

    def details() -> Details:
        evidence = [
            Chart(finding.title, run(f"Drawing the check of {check.kind}", check_figure, graph, check))
            for check, finding in zip(graph.checks, findings, strict=True)
            if check.status == "failed"
        ]
        edges = edges_table(graph)
        brief = edges.drop(
            columns=["Shape", "Strength (standard deviations)", "Support", "Why"], errors="ignore"
        )
        return Details(evidence, {"Arrows": edges}, brief)

    return Answer(
        question="What causes what?",
        headline=headline,
        chart=Chart(title, run("Drawing the graph", result_figure, graph, focus, width=PAGE_WIDTH), tally),
        notes=(*notes, *found.notes, *graph.notes),
        checks=(links, *(replace(each, aside=True) for each in findings)),
        follows=links.remedy,
        result=graph,
        settings={"causes": found.settings},
        calls=found.calls,
        printed=("graph.order", "graph.edges.to_string()"),
        elaborate=details,
    )
