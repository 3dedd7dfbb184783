"""What causes what?"""

import streamlit as st

from core.answers.causes import causes_answer
from core.causal.discovery import propose_causes
from core.narration.causal_checks import suitability
from pages.causes_parts import sidebar, views
from pages.widgets import answers, causal_graph, controls, state

st.title("Find causes")
work = state.workspace("factory")
table = causal_graph.remedied(work)

with st.sidebar:
    settings = sidebar.search_settings(table.frame, work.choices.causes or propose_causes(table.frame))
state.remember(causes=settings)

answer = causes_answer(work.project.choose(causes=settings), causal_graph.run_with_preview)
graph = answer.result
answers.present(answer, lambda: views.verdict(suitability(graph), work, settings, graph))

match controls.view(
    ["Graph", "Checks", "Arrows", "Watch it form", "Compare methods", "One pair"], key="causes-view"
):
    case "Graph":
        causal_graph.drawing(graph, settings)
    case "Checks":
        views.checks(graph)
    case "Arrows":
        causal_graph.table(graph, settings)
    case "Watch it form":
        views.formation(table.frame, settings)
    case "Compare methods":
        views.comparison(table.frame, settings, work.dataset.sample)
    case "One pair":
        views.pair(table.frame, graph)

answers.footnotes(answer)
