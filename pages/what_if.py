"""What would a change do?"""

import streamlit as st

from core.answers.what_if import what_if_answer
from core.causal.discovery import propose_causes
from core.causal.effects.what_if import propose_what_if
from core.causal.settings import METHOD_NAMES
from core.figures.effects import drivers_figure, paths_figure, scenario_figure
from core.narration import effects
from pages.causes_parts.sidebar import fitted_to
from pages.what_if_parts import sidebar
from pages.widgets import causal_graph, controls, jobs, show, state

st.title("What if")
work = state.workspace("factory")
table = causal_graph.remedied(work)
search = fitted_to(table.frame, work.choices.causes or propose_causes(table.frame))
graph = causal_graph.found(table.frame, search)

start = work.choices.what_if
if start is None or not {start.cause, start.outcome} <= set(graph.order):
    start = jobs.run("Looking for drivers", propose_what_if, graph)
with st.sidebar:
    settings = sidebar.what_if_settings(graph, start)
    show.caption(
        f"The answers rest on the graph from Find causes ({METHOD_NAMES[graph.method]}). Correct it there."
    )
top = st.container()
view = controls.view(["Paths", "Set values", "Drivers"], key="what-if-view")
if view == "Set values":
    settings = sidebar.set_values(graph, settings)
state.remember(causes=search, what_if=settings)

answer = what_if_answer(work.project.choose(causes=search, what_if=settings), jobs.run)
result = answer.result
with top:
    show.headline(answer.headline, answer.caveats)

match view:
    case "Paths":
        figure = jobs.run("Drawing the paths", paths_figure, graph, result)
        causal_graph.graph_chart(figure, "The graph, with the paths from the cause to the outcome lit")
        if len(result.effect.paths) > 1:
            causal_graph.numbers(effects.paths_table(graph, result))
    case "Set values":
        show.story(effects.scenario_story(result))
        if work.choices.preparation.centre or work.choices.remedies.centre:
            show.caption("Values of a centred column are differences from the average of the row's group.")
        show.chart(scenario_figure(graph, result), "How far each column downstream moves")
        show.download("Download these values", lambda: effects.scenario_table(result), "scenario")
    case "Drivers":
        show.text(effects.drivers_sentence(result))
        if len(result.drivers.dropna()):
            show.chart(drivers_figure(result), "The effect of a typical rise in each driver")
            show.download("Download the drivers", lambda: effects.drivers_table(result), "drivers")

for check in answer.checks:
    show.finding(check)
show.notes(work.notes + table.notes + graph.notes)
