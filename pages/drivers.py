"""What goes with my outcome, and for whom?"""

import streamlit as st

from core.questions.drivers.answer import drivers_answer
from pages.drivers_parts import shortlist, views
from pages.drivers_parts.views import driver_controls
from pages.widgets import answers, controls, jobs, state

st.title("Drivers")
work = state.workspace("staff")
with st.sidebar:
    settings = driver_controls(work)
state.remember(drivers=settings)

project = work.project.choose(drivers=settings)
answer = drivers_answer(project, jobs.run)
found = answer.result
answers.present(answer)

listed = ["Whom to call"] * found.fit.target.is_chance
match controls.view(["Each driver", *listed, "Segments", "One row", "All columns"], key="drivers-view"):
    case "Whom to call":
        shortlist.view(project, found, work)
    case "Each driver":
        views.each_driver(found)
    case "Segments":
        views.segments(found)
    case "One row":
        views.one_row(found, work.frame)
    case "All columns":
        views.all_columns(found)

views.next_steps(found, work.frame)
answers.footnotes(answer)
