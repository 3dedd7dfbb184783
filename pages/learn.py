"""The lessons. The address carries the lesson, its controls and the seed, so that a class sees the same."""

from importlib import import_module

import streamlit as st

from pages.lessons import common
from pages.widgets import show

# Each is imported only when it is opened: some need libraries that take seconds to load.
LESSONS = {
    "1. Overfitting": ("fitting", "Curves: which size?", "Draw points"),
    "2. Correlation": ("causation", "Seeing or doing", "Draw a graph"),
    "3. Unmixing": ("unmixing", "Turn the cloud", ""),
    "4. Which way": ("direction", "Graphs: which way?", "Draw a graph"),
    "5. Discovery": ("limits", "What PC can know", "Draw a graph"),
    "6. Many series": ("patterns", "Series: which rank?", "Build series"),
    "7. Holding fixed": ("holding", "What to hold fixed", "Draw a graph"),
    "8. An event": ("event", "A campaign's effect", ""),
    "Draw points": ("sandbox.points", "Curves: which size?", ""),
    "Draw a graph": ("sandbox.graph", "Graphs: a hidden graph", ""),
    "Build series": ("sandbox.series", "Series: which rank?", ""),
    "Exercises": ("exercises", "", ""),
}
"""Each one's module, its exercise and its sandbox."""

common.resume()
lesson = (st if show.on_phone() else st.sidebar).selectbox(
    "Lesson",
    list(LESSONS),
    key="lesson",
    **common.SHAREABLE,
    help="Each stands alone; 3, 4 and 5 build on one another. Share this page's address to share "
    "what you see.",
)
# On a tablet, charts side by side wrap instead of shrinking to slivers.
st.html("<style>[data-testid=stMain] [data-testid=stColumn] {min-width: 185px}</style>")
module, exercise, sandbox = LESSONS[lesson]
if lesson[0].isdigit():
    st.query_params.pop(common.DRAWN, None)
import_module(f"pages.lessons.{module}").lesson()

with st.container(horizontal=True):
    if exercise:
        to_exercise = {"lesson": "Exercises", "exercise": exercise}
        st.button(
            "Try an exercise", icon=":material/quiz:", on_click=lambda: st.session_state.update(to_exercise)
        )
    if sandbox:
        st.button(sandbox, icon=":material/draw:", on_click=lambda: st.session_state.update(lesson=sandbox))
