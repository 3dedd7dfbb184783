"""What causes what?"""

import streamlit as st

from core.questions.causes.answer import causes_answer, planned_search
from pages.causes_parts import graph_view, sidebar, source, views
from pages.widgets import answers, causal_graph, controls, jobs, state

st.title("Find causes")
sought = st.session_state.get("causes-question") == "Where did it start?"
work = state.workspace("dairy" if sought else "factory")
if controls.view(["The graph", "Where did it start?"], key="causes-question") != "The graph":
    source.view(work)
    st.stop()
search = planned_search(work.project, jobs.run)
settings = sidebar.search_settings(work, search)
state.remember(causes=settings)
project = work.project.choose(causes=settings)
search = planned_search(project, jobs.run)
sidebar.require_few_enough(search)

answer = causes_answer(project, causal_graph.run_with_preview)
graph = answer.result
answers.present(answer, lambda: graph_view.drawing(graph))
graph_view.onward(graph, project)

match controls.view(["Arrows", "Checks", "Watch it form", "Compare methods", "One pair"], key="causes-view"):
    case "Arrows":
        graph_view.table(graph)
    case "Checks":
        views.checks(graph)
    case "Watch it form":
        views.formation(search)
    case "Compare methods":
        views.comparison(search, work)
    case "One pair":
        views.pair(search.table, graph)
graph_view.opened_arrow(graph, settings)
answers.footnotes(answer)
