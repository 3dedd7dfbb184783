"""What would a change do, by the paths of the graph?"""

from dataclasses import replace

from ....errors import InputError
from ....notes import Note, Weight, as_note
from ....project import Project
from ....settings import arguments, given
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...asks import required_outcome
from ...causes.answer import found_graph
from ...causes.graph import Graph
from ...grading import Finding
from ...table import ReadyTable, ready_table
from ..analysis import estimate_effect
from ..asks import required_lever
from ..observed.agreement import comparison
from ..settings import WhatIfSettings
from . import text as effects
from .analysis import WhatIf, sloped_columns, what_if
from .charts import paths_figure, scenario_figure
from .text import scenario_story


def proposed_question(table: ReadyTable, graph: Graph) -> WhatIfSettings:
    """The question that is asked without the graph, if the graph can answer it too."""
    names, asked = sloped_columns(graph), table.project.choices.effect
    if asked and {asked.lever, asked.outcome} <= set(names):
        return WhatIfSettings(asked.lever, asked.outcome, level=asked.level)
    if len(names) < 2:
        raise InputError("Paths need two columns in the graph that are not categories. Choose other columns.")
    outcome = required_outcome(table, names)
    outcome = outcome if outcome in names else names[-1]
    return WhatIfSettings(required_lever(table, outcome, names), outcome)


def what_if_answer(project: Project, run: Run) -> Answer[WhatIf]:
    found = found_graph(project, run)
    graph = found.graph
    table = ready_table(project, run)
    settings = project.choices.what_if or proposed_question(table, graph)
    result = run("Following the arrows", what_if, graph, **arguments(settings))
    story = scenario_story(graph, result) if settings.values else effects.what_if_story(graph, result)
    compared = [] if settings.values else _beside_adjusted(table, graph, result)
    story = replace(story, checks=(*compared, *story.checks))
    # Where a worse check gives the grade its reason, a disagreement must still stand beside the headline.
    unsaid = [each.text for each in compared if each.status != "passed" and each.text != story.verdict.reason]

    def details() -> Details:
        charts = [Chart("With the values that were set", scenario_figure(result))] if settings.values else []
        tables = {
            "Paths": effects.paths_table(graph, result),
            "Drivers": effects.drivers_table(result),
            "Scenario": effects.scenario_table(result),
        }
        return Details(charts, tables)

    return Answer(
        question="How would a change travel?",
        headline=story.answer,
        chart=Chart("How the effect travels", run("Drawing the paths", paths_figure, graph, result)),
        notes=(
            *story.caveats,
            *(Note(text, "adjusted", Weight.CAVEAT) for text in unsaid),
            effects.ASSUMPTIONS,
            *(note for note in graph.notes if as_note(note).kind == "wild"),
            *found.notes,
        ),
        checks=story.checks,
        follows=effects.advice(result),
        result=result,
        settings={"causes": found.settings, "what_if": settings},
        calls=(*found.calls, Call("result", "what_if", [Code("graph")], given(settings))),
        printed=(
            "result.effect.estimate, result.effect.lower, result.effect.upper",
            "result.drivers",
            "result.scenario",
        ),
        elaborate=details,
    )


def _beside_adjusted(table: ReadyTable, graph: Graph, result: WhatIf) -> list[Finding]:
    effect = result.effect
    asked = table.prepared, effect.cause, effect.outcome, None, "all", effect.level
    try:
        adjusted = table.run(
            "Comparing like rows",
            estimate_effect,
            *asked,
            design="observed",
            roles=table.roles_about(effect.outcome),
            graph=graph,
        )
    except InputError:  # Such as for a lever that hardly varies.
        return []
    return comparison(adjusted, graph, effect)
