"""What would a change do?"""

import streamlit as st

from pages.what_if_parts import effect, paths
from pages.widgets import controls, state

st.title("What if")
work = state.workspace("factory")
view = controls.view(["Effect", *paths.VIEWS], key="what-if-view")
if view == "Effect":
    effect.view(work)
else:
    paths.view(work, view)
