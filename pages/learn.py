"""The lessons. The address carries the lesson, its controls and the seed, so that a class sees the same."""

from importlib import import_module

import streamlit as st

from pages.lessons import common
from pages.widgets import show

# Each is imported only when it is opened: some need libraries that take seconds to load.
LESSONS = {
    "1. Overfitting": "fitting",
    "2. Correlation": "causation",
    "3. Unmixing": "unmixing",
    "4. Which way": "direction",
    "5. Discovery": "limits",
    "6. Many series": "patterns",
    "7. Holding fixed": "holding",
    "8. An event": "event",
}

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
import_module(f"pages.lessons.{LESSONS[lesson]}").lesson()
