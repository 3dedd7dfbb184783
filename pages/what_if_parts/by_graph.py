"""The view that rests on the graph: columns set by hand, and the paths along which that travels."""

import math
from dataclasses import replace

import streamlit as st

from core.questions.causes.graph import Graph
from core.questions.causes.settings import METHOD_NAMES
from core.questions.effect.answer import asked_pair
from core.questions.effect.by_graph import text as effects
from core.questions.effect.by_graph.analysis import sloped_columns, usual_high
from core.questions.effect.by_graph.answer import proposed_question, what_if_answer
from core.questions.effect.by_graph.charts import paths_figure
from core.questions.effect.settings import WhatIfSettings
from core.words import amount
from pages.widgets import answers, causal_graph, controls, jobs, show, state

from . import common


def view(work: state.Workspace) -> None:
    graph = causal_graph.found_graph(work.project).graph
    with st.sidebar:
        start = _start(work, graph)
        settings = _controls(graph, start)
        show.caption(
            f"This view rests on the graph from Find causes ({METHOD_NAMES[graph.method]}). Correct it there."
        )
    settings = _set_values(graph, settings)
    state.remember(what_if=settings)
    if work.choices.effect and (settings.cause, settings.outcome) != (start.cause, start.outcome):
        state.remember(effect=asked_pair(replace(work.choices, what_if=settings), work.frame))

    answer = what_if_answer(work.project.choose(what_if=settings), jobs.run)
    result = answer.result
    alt = "The graph, with the paths from the lever to the outcome lit"
    answers.present(answer, lambda: causal_graph.fitted_chart("paths", alt, paths_figure, graph, result))
    answers.further_charts(answer.details.charts)
    show.download("Download these values", lambda: effects.scenario_table(result), "scenario")
    if len(result.effect.paths) > 1:
        with st.expander("Each path's part", icon=":material/route:"):
            show.table(effects.paths_table(graph, result), "Each path's part", rounded=True)
    answers.footnotes(answer)


def _start(work: state.Workspace, graph: Graph) -> WhatIfSettings:
    """The saved question, unless the first view has since moved on to another that the graph can answer."""
    names = set(sloped_columns(graph))
    saved = work.choices.what_if
    saved = saved if saved and {saved.cause, saved.outcome} <= names else None
    first = work.choices.effect
    moved_on = first and {first.lever, first.outcome} <= names
    if saved and not (first and moved_on and (first.lever, first.outcome) != (saved.cause, saved.outcome)):
        return saved
    return proposed_question(work.table, graph)


def _controls(graph: Graph, start: WhatIfSettings) -> WhatIfSettings:
    names = sloped_columns(graph)
    cause = common.lever(names, start.cause, "graph") or start.cause
    outcome = common.outcome([name for name in reversed(names) if name != cause], start.outcome, "graph")
    with st.expander("Advanced"):
        level = common.level(start.level, "graph")
    kept = [
        (name, value)
        for name, value in start.values
        if name in names and cause == start.cause and name != outcome
    ]
    return WhatIfSettings(cause, outcome, tuple(kept), level)


def _set_values(graph: Graph, settings: WhatIfSettings) -> WhatIfSettings:
    """The columns to set by hand, at first the cause, each with a box for its value in the user's units."""
    earlier = dict(settings.values)
    with st.container(horizontal=True):
        chosen = controls.choose_many(
            "Columns to set",
            [name for name in sloped_columns(graph) if name != settings.outcome],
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
    unit = variable.unit_of_numbers
    return controls.number(
        label,
        value,
        unit,
        step=10.0 ** math.floor(math.log10(graph.model.deviation(name))),
        key=state.key(key),
        help=f"It averages {amount(mean, unit)}, and runs from {amount(low, unit)} to {amount(high, unit)}.",
        width=200,
    )
