"""What causes what?"""

import streamlit as st

from core.causal.discovery import propose_causes
from core.narration.causal_checks import suitability
from core.narration.causes import graph_answer
from pages.widgets import causal_controls, causal_graph, causal_views, controls, show, state

st.title("Find causes")
work = state.workspace("factory")
table = causal_graph.remedied(work)

with st.sidebar:
    settings = causal_controls.search_settings(
        table.frame, work.choices.causes or propose_causes(table.frame)
    )
state.remember(causes=settings)

graph = causal_graph.found(table.frame, settings)
show.answer(graph_answer(graph))
causal_views.verdict(suitability(graph), work, settings, graph)

match controls.view(
    ["Graph", "Checks", "Arrows", "Watch it form", "Compare methods", "One pair"], key="causes-view"
):
    case "Graph":
        causal_graph.drawing(graph, settings)
    case "Checks":
        causal_views.checks(graph)
    case "Arrows":
        causal_graph.table(graph, settings)
    case "Watch it form":
        causal_views.formation(table.frame, settings)
    case "Compare methods":
        causal_views.comparison(table.frame, settings, work.dataset.sample)
    case "One pair":
        causal_views.pair(table.frame, graph)

show.notes(work.notes + table.notes + graph.notes)
