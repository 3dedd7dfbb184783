"""Why is it up or down, and did that event matter?"""

import streamlit as st

from pages.changed_parts.event import event_view
from pages.changed_parts.odd import odd_view
from pages.changed_parts.up_or_down import up_or_down_view
from pages.widgets import controls, state
from pages.widgets.panel_controls import panel_controls

VIEWS = {"Up or down": up_or_down_view, "Odd periods": odd_view, "An event's impact": event_view}

st.title("What changed")
work = state.workspace("campaign")
view = controls.view(list(VIEWS), key="changed-view")
own_controls = st.sidebar.container()
with st.sidebar:
    layout, panel = panel_controls(work)
VIEWS[view](state.Workspace(work.project.choose(panel=layout)), panel, own_controls)
