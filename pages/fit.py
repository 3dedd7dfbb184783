"""What curve fits?"""

import streamlit as st

from core.figures.fit import effect_figures
from core.narration.fit import NOT_A_CAUSE, bands_sentence, fit_story, method_summary
from core.regression.fit import fit_curve
from core.settings import arguments
from pages.fit_parts import views
from pages.fit_parts.predict import predict
from pages.fit_parts.sidebar import fit_controls, starting_settings
from pages.widgets import controls, jobs, show, state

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
show.story(story)

figures = jobs.run("Drawing the curve", effect_figures, fit, work.frame, most=6)
views.effects(fit, work.frame, figures)
show.caption(bands_sentence(fit))
with st.container(horizontal=True, vertical_alignment="center"):
    show.caption(NOT_A_CAUSE)
    st.page_link(show.page("causes"), label="Find causes", icon=":material/account_tree:")

view = controls.view(["Checks", "Size and overfitting", "Equation and weights", "Predict"], key="fit-view")
if view == "Checks":
    views.checks(fit, work.frame, story)
elif view == "Size and overfitting":
    views.sizes(fit)
elif view == "Equation and weights":
    views.weights(fit)
else:
    predict(fit)

show.notes(work.notes + fit.notes)
