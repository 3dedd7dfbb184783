"""The views that rest on the graph: its paths, several values set by hand, and the outcome's drivers."""

import math
from dataclasses import replace

import streamlit as st

from core.questions.causes.graph import Graph
from core.questions.causes.settings import METHOD_NAMES
from core.questions.effect.answer import asked_pair, starting_settings
from core.questions.effect.by_graph import text as effects
from core.questions.effect.by_graph.analysis import WhatIf, sloped_columns, usual_high
from core.questions.effect.by_graph.answer import proposed_question, what_if_answer
from core.questions.effect.by_graph.charts import drivers_figure, paths_figure, scenario_figure
from core.questions.effect.by_graph.text import scenario_story
from core.questions.effect.settings import WhatIfSettings
from core.words import number
from pages.widgets import answers, causal_graph, controls, jobs, show, state

from . import common

VIEWS = ("Paths", "Set values", "Drivers")


def view(work: state.Workspace, name: str) -> None:
    graph = causal_graph.found_graph(work.project).graph
    with st.sidebar:
        start = _start(work, graph)
        settings = _controls(graph, start)
        show.caption(
            f"This view rests on the graph from Find causes ({METHOD_NAMES[graph.method]}). Correct it there."
        )
    if name == "Set values":
        settings = _set_values(graph, settings)
    state.remember(what_if=settings)
    if work.choices.effect and (settings.cause, settings.outcome) != (start.cause, start.outcome):
        state.remember(effect=asked_pair(replace(work.choices, what_if=settings), work.frame))

    answer = what_if_answer(work.project.choose(what_if=settings), jobs.run)
    result = answer.result
    if name == "Paths":
        alt = "The graph, with the paths from the lever to the outcome lit"
        answers.present(answer, lambda: causal_graph.fitted_chart("paths", alt, paths_figure, graph, result))
        if len(result.effect.paths) > 1:
            table = effects.paths_table(graph, result)
            show.table(
                table.map(lambda cell: number(cell) if isinstance(cell, float) else cell), "Each path's part"
            )
    elif name == "Set values":
        _scenario(graph, result)
    else:
        _drivers(result)
    for note in answer.caveats if name != "Paths" else ():
        if note.kind == "wild":
            show.warning(note)
    show.findings(*answer.checks)
    answers.footnotes(answer)


def _start(work: state.Workspace, graph: Graph) -> WhatIfSettings:
    """The saved question, unless the first view has since moved on to another that the graph can answer."""
    names = set(sloped_columns(graph))
    saved = work.choices.what_if
    saved = saved if saved and {saved.cause, saved.outcome} <= names else None
    first = starting_settings(work.table, work.choices)
    same = asked_pair(work.choices, work.frame)
    if saved and same and (same.lever, same.outcome) == (first.lever, first.outcome):
        return saved
    if saved and not {first.lever, first.outcome} <= names:
        return saved
    return proposed_question(work.project, graph, jobs.run)


def _controls(graph: Graph, start: WhatIfSettings) -> WhatIfSettings:
    names = sloped_columns(graph)
    cause = common.lever(names, start.cause, "graph")
    outcome = common.outcome([name for name in reversed(names) if name != cause], start.outcome, "graph")
    with st.expander("Advanced"):
        level = common.level(start.level, "graph")
    kept = [(name, value) for name, value in start.values if name in names and cause == start.cause]
    return WhatIfSettings(cause, outcome, tuple(kept), level)


def _set_values(graph: Graph, settings: WhatIfSettings) -> WhatIfSettings:
    """The columns to set by hand, at first the cause, each with a box for its value in the user's units."""
    earlier = dict(settings.values)
    with st.container(horizontal=True):
        chosen = controls.choose_many(
            "Columns to set",
            sloped_columns(graph),
            earlier or [settings.cause],
            key=f"what-if-set-{settings.cause}",
            help="Each is held at your value, whatever its own causes do. With none, the cause is set.",
            width=380,
        )
        values = tuple((name, _value(graph, name, earlier)) for name in chosen or [settings.cause])
    return replace(settings, values=values)


def _value(graph: Graph, name: str, earlier: dict[str, float]) -> float:
    variable = graph.variables[name]
    value = float(earlier.get(name, usual_high(graph, name)))
    label = show.plain(f"Set {name} to")
    key = f"what-if-value-{name}"
    if value in range(len(variable.levels)):
        levels = {float(position): str(level) for position, level in enumerate(variable.levels)}
        return controls.choose(label, levels, value, key=key, help="For every row.", width=200)
    mean, low, high = graph.model.summary.loc[name][["mean", "low", "high"]] + variable.origin
    return st.number_input(
        label,
        value=value,
        step=10.0 ** math.floor(math.log10(graph.model.deviation(name))),
        format="%.10g",
        key=state.key(key),
        help=f"It averages {number(mean)}, and runs from {number(low)} to {number(high)}.",
        width=200,
    )


def _scenario(graph: Graph, result: WhatIf) -> None:
    show.story(scenario_story(graph, result))
    show.chart(scenario_figure(result), "How far each column downstream moves")
    show.download("Download these values", lambda: effects.scenario_table(result), "scenario")


def _drivers(result: WhatIf) -> None:
    show.headline(effects.drivers_sentence(result))
    if len(result.distinct_drivers.dropna()):
        show.chart(drivers_figure(result), "The effect of a typical rise in each driver")
        show.download("Download the drivers", lambda: effects.drivers_table(result), "drivers")
