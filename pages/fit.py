"""What curve fits?"""

import streamlit as st

from core.figures.fit import effect_figures
from core.narration.fit import NOT_A_CAUSE, bands_sentence, fit_story, method_summary
from core.regression.fit import fit_curve
from core.settings import arguments
from pages.widgets import controls, fit_views, jobs, show, state
from pages.widgets.fit_controls import fit_controls, starting_settings
from pages.widgets.fit_predict import predict

st.title("Fit a curve")
work = state.workspace("cars")
start = starting_settings(work)
with st.sidebar:
    settings = fit_controls(work.frame, start, st.session_state.get("fit-latest-size", 3))
state.remember(fit=settings)

fit = jobs.run("Fitting the curve", fit_curve, work.frame, **arguments(settings))
st.session_state["fit-latest-size"] = fit.size
with st.sidebar:
    show.caption(method_summary(fit))
story = jobs.run("Checking the fit", fit_story, fit)
show.answer(story)

figures = jobs.run("Drawing the curve", effect_figures, fit, work.frame, most=6)
fit_views.effects(fit, work.frame, figures)
show.caption(bands_sentence(fit))
with st.container(horizontal=True, vertical_alignment="center"):
    show.caption(NOT_A_CAUSE)
    st.page_link(show.page("causes"), label="Find causes", icon=":material/account_tree:")

view = controls.view(["Checks", "Size and overfitting", "Equation and weights", "Predict"], key="fit-view")
if view == "Checks":
    fit_views.checks(fit, work.frame, story)
elif view == "Size and overfitting":
    fit_views.sizes(fit)
elif view == "Equation and weights":
    fit_views.weights(fit)
else:
    predict(fit)

show.notes(work.notes + fit.notes)
