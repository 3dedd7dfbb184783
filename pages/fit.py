"""What curve fits?"""

import streamlit as st

from core.answers.fit import fit_answer
from core.narration.fit import NOT_A_CAUSE, method_summary
from pages.fit_parts import views
from pages.fit_parts.predict import predict
from pages.fit_parts.sidebar import fit_controls, starting_settings
from pages.widgets import answers, controls, jobs, show, state

st.title("Fit a curve")
work = state.workspace("cars")
start = starting_settings(work)
with st.sidebar:
    settings = fit_controls(work.frame, start, st.session_state.get("fit-latest-size", 3))
state.remember(fit=settings)

answer = fit_answer(work.project.choose(fit=settings), jobs.run)
fit = answer.result
st.session_state["fit-latest-size"] = fit.size
with st.sidebar:
    show.caption(method_summary(fit))
answers.present(answer, lambda: views.effects(fit, work.frame))
with st.container(horizontal=True, vertical_alignment="center"):
    show.caption(NOT_A_CAUSE)
    st.page_link(show.page("causes"), label="Find causes", icon=":material/account_tree:")

view = controls.view(["Checks", "Size and overfitting", "Equation and weights", "Predict"], key="fit-view")
if view == "Checks":
    views.checks(fit, work.frame, answer.checks)
elif view == "Size and overfitting":
    views.sizes(fit)
elif view == "Equation and weights":
    views.weights(fit)
else:
    predict(fit)

answers.footnotes(answer)
