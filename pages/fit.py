"""What predicts this column, and along what curve?"""

import streamlit as st

from core.questions.fit.answer import fit_answer
from core.questions.fit.auto import AutoFit
from core.questions.fit.classic import CurveFit
from core.questions.fit.text import NOT_A_CAUSE, method_summary
from pages.fit_parts import views
from pages.fit_parts.best import best_view
from pages.fit_parts.predict import predict
from pages.fit_parts.sidebar import fit_controls
from pages.widgets import answers, controls, jobs, show, state

st.title("Fit a curve")
work = state.workspace("cars")
with st.sidebar:
    settings = fit_controls(work, st.session_state.get("fit-latest-size", 3))
state.remember(fit=settings)

project = work.project.choose(fit=settings)
answer = fit_answer(project, jobs.run)
fit = answer.result
answers.present(answer, lambda: views.effects(fit, work.frame))
with st.container(horizontal=True, vertical_alignment="center"):
    show.caption(NOT_A_CAUSE)
    st.page_link(show.page("causes"), label="Find causes", icon=":material/account_tree:")

own_views = ["Shapes"]
if isinstance(fit, CurveFit):
    st.session_state["fit-latest-size"] = fit.size
    with st.sidebar:
        show.caption(method_summary(fit))
    own_views = ["Size and overfitting", "Equation and weights"]
view = controls.view(["Checks", *own_views, "Predict", "Best setting"], key="fit-view")
if view == "Checks":
    views.checks(fit, work.frame, answer.checks)
elif view == "Predict":
    predict(fit, work.dataset)
elif view == "Best setting":
    best_view(project, fit, work.roles)
elif isinstance(fit, AutoFit):
    views.shapes(fit)
elif isinstance(fit, CurveFit):
    (views.sizes if view == "Size and overfitting" else views.weights)(fit)

answers.footnotes(answer)
