"""What would a change do?"""

import streamlit as st

from pages.what_if_parts import budget, by_graph, effect, worth
from pages.widgets import controls, state

VIEWS = {
    "Effect": effect.view,
    "Is it worth it?": worth.view,
    "Where to spend": budget.view,
    "By the graph": by_graph.view,
}

st.title("What if")
work = state.workspace("media" if st.session_state.get("what-if-view") == "Where to spend" else "factory")
VIEWS[controls.view(list(VIEWS), key="what-if-view")](work)
