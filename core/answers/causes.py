"""What causes what?"""

from dataclasses import dataclass

from ..causal.discovery import discover, propose_causes
from ..causal.graph import Graph
from ..causal.settings import CausalSettings
from ..figures.causes import check_figure
from ..figures.graph import hub, result_figure
from ..narration.causes import edges_table, graph_story
from ..project import Project
from ..settings import arguments, given
from ..tables.preparing import prepare
from ..tables.settings import Preparation
from ..words import quoted
from .answer import Answer, Call, Chart, Details, Run
from .table import FRAME, ready_table


@dataclass(frozen=True, eq=False)
class FoundGraph:
    graph: Graph
    settings: CausalSettings
    notes: tuple[str, ...]
    """On the table in which it was sought."""
    calls: tuple[Call, ...]
    """The lines of a script that make `graph`."""


def found_graph(project: Project, run: Run) -> FoundGraph:
    table, remedies = ready_table(project, run), project.choices.remedies
    remedied = run("Applying the remedies", prepare, table.frame, **arguments(remedies))
    settings = project.choices.causes or propose_causes(remedied.frame)
    graph = run("Checking every arrow", discover, remedied.frame, **arguments(settings))
    calls = list(table.calls)
    if remedies != Preparation():
        calls.append(Call("frame", "prepare", [FRAME], given(remedies), "frame"))
    calls.append(Call("graph", "discover", [FRAME], given(settings)))
    return FoundGraph(graph, settings, (*table.notes_on(graph.order), *remedied.notes), tuple(calls))


def causes_answer(project: Project, run: Run) -> Answer[Graph]:
    found = found_graph(project, run)
    graph = found.graph
    story, focus = graph_story(graph), hub(graph)
    title = "Causes above, effects below" if focus is None else f"The causes and effects of {quoted(focus)}"

    def details() -> Details:
        evidence = [
            Chart(finding.title, run(f"Drawing the check of {check.kind}", check_figure, graph, check))
            for check, finding in zip(graph.checks, story.checks[1:], strict=True)
            if check.status == "failed"
        ]
        edges = edges_table(graph)
        brief = edges.filter(["Cause", "Effect", "Effect per unit", "Verdict"])
        return Details(evidence, {"Arrows": edges}, brief)

    return Answer(
        question="What causes what?",
        headline=story.answer,
        chart=Chart(title, run("Drawing the graph", result_figure, graph, focus)),
        grade=story.grade,
        reason=story.reason,
        notes=(*story.notes, *found.notes, *graph.notes),
        checks=story.checks,
        result=graph,
        settings={"causes": found.settings, "remedies": project.choices.remedies},
        calls=found.calls,
        printed=("graph.order", "graph.edges.to_string()"),
        elaborate=details,
    )
