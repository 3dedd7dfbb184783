"""What would a change do, by the paths of the graph?"""

from contextlib import suppress
from dataclasses import replace

from ....errors import InputError
from ....notes import Note, Weight, as_note
from ....project import Project
from ....settings import arguments, given
from ...answer import Answer, Call, Chart, Code, Details, Run
from ...causes.answer import found_graph
from ...causes.graph import Graph
from ...grading import Finding
from ...table import ready_table
from ..agreement import comparison
from ..answer import estimate_of, question_of, starting_settings
from ..settings import EffectSettings, WhatIfSettings
from . import text as effects
from .analysis import WhatIf, propose_what_if, sloped_columns, what_if
from .charts import drivers_figure, paths_figure, scenario_figure
from .text import scenario_story


def proposed_question(project: Project, graph: Graph, run: Run) -> WhatIfSettings:
    """The question that is asked without the graph, if the graph can answer it too."""
    with suppress(InputError):
        first = starting_settings(ready_table(project, run), project.choices)
        if {first.lever, first.outcome} <= set(sloped_columns(graph)):
            return WhatIfSettings(first.lever, first.outcome, level=first.level)
    return run("Looking for drivers", propose_what_if, graph)


def what_if_answer(project: Project, run: Run) -> Answer[WhatIf]:
    found = found_graph(project, run)
    graph = found.graph
    settings = project.choices.what_if or proposed_question(project, graph, run)
    result = run("Following the arrows", what_if, graph, **arguments(settings))
    story = effects.what_if_story(graph, result)
    own = _same_question(project, settings)
    compared = _beside_adjusted(project.choose(effect=own), graph, result, run)
    story = replace(story, checks=(*compared, *story.checks))
    # Where a worse check gives the grade its reason, a disagreement must still stand beside the headline.
    unsaid = [each.text for each in compared if each.status != "passed" and each.text != story.verdict.reason]

    def details() -> Details:
        charts = []
        if len(result.distinct_drivers.dropna()):
            charts.append(Chart("The drivers", drivers_figure(result), effects.drivers_sentence(result)))
        if settings.values:
            scenario = scenario_story(graph, result)
            caption = " ".join((scenario.answer, *scenario.caveats))
            charts.append(Chart("With the values that were set", scenario_figure(result), caption))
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
        settings={"causes": found.settings, "what_if": settings}
        | ({"effect": own} if own == project.choices.effect else {}),
        calls=(*found.calls, Call("result", "what_if", [Code("graph")], given(settings))),
        printed=(
            "result.effect.estimate, result.effect.lower, result.effect.upper",
            "result.drivers",
            "result.scenario",
        ),
        elaborate=details,
    )


def _same_question(project: Project, settings: WhatIfSettings) -> EffectSettings:
    """The project's own, with what the user holds fixed, if that is about the same two columns."""
    own = project.choices.effect
    if own and (own.lever, own.outcome) == (settings.cause, settings.outcome):
        return own
    return EffectSettings(settings.cause, settings.outcome, level=settings.level)


def _beside_adjusted(project: Project, graph: Graph, result: WhatIf, run: Run) -> list[Finding]:
    try:
        adjusted = estimate_of(question_of(project, run), run)
    except InputError:  # Such as for a lever that hardly varies.
        return []
    return comparison(adjusted, graph, result.effect)
