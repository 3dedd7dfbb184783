"""What would a change do?"""

from ..causal.effects.what_if import WhatIf, propose_what_if, what_if
from ..figures.effects import drivers_figure, paths_figure, scenario_figure
from ..narration import effects
from ..project import Project
from ..settings import arguments, given
from .answer import Answer, Call, Chart, Code, Details, Run
from .causes import found_graph


def what_if_answer(project: Project, run: Run) -> Answer[WhatIf]:
    found = found_graph(project, run)
    graph = found.graph
    settings = project.choices.what_if or run("Looking for drivers", propose_what_if, graph)
    result = run("Following the arrows", what_if, graph, **arguments(settings))
    story = effects.what_if_story(graph, result)

    def details() -> Details:
        charts = []
        if len(result.drivers.dropna()):
            charts.append(Chart("The drivers", drivers_figure(result), effects.drivers_sentence(result)))
        if settings.values:
            scenario = effects.scenario_story(result)
            caption = " ".join((scenario.answer, *scenario.caveats))
            charts.append(Chart("With the values that were set", scenario_figure(graph, result), caption))
        tables = {
            "Paths": effects.paths_table(graph, result),
            "Drivers": effects.drivers_table(result),
            "Scenario": effects.scenario_table(result),
        }
        return Details(charts, tables)

    return Answer(
        question="What would a change do?",
        headline=story.answer,
        chart=Chart("How the effect travels", run("Drawing the paths", paths_figure, graph, result)),
        grade=story.grade,
        reason=story.reason,
        notes=(*story.notes, *found.notes),
        checks=story.checks,
        result=result,
        settings={"causes": found.settings, "remedies": project.choices.remedies, "what_if": settings},
        calls=(*found.calls, Call("result", "what_if", [Code("graph")], given(settings))),
        printed=(
            "result.effect.estimate, result.effect.lower, result.effect.upper",
            "result.drivers",
            "result.scenario",
        ),
        elaborate=details,
    )
