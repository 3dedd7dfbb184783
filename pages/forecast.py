"""What comes next?"""

import streamlit as st

from core.forecasting.forecast import forecast, propose_forecast
from core.forecasting.methods import METHODS
from core.forecasting.neural.support import install_command, outlook
from core.forecasting.panels import read_panel
from core.forecasting.settings import METHOD_NAMES
from core.settings import arguments
from pages.widgets import controls, forecast_views, jobs, show, state
from pages.widgets.forecast_controls import forecast_controls, starting_point
from pages.widgets.panel_controls import panel_controls

st.title("Forecast")
work = state.workspace("pedestrians")
main, dates, advanced = st.sidebar.container(), st.sidebar.container(), st.sidebar.container()
with dates:
    panel, panel_notes = panel_controls(work)
timeline, _ = jobs.run("Reading the calendar", read_panel, panel)
proposal = jobs.run("Choosing a horizon", propose_forecast, panel)
start = starting_point(work.choices.forecast, proposal, timeline.unit)
settings = forecast_controls(start, timeline.unit, main, advanced)
state.remember(forecast=settings)

if METHODS[settings.method].slow:
    if command := install_command():
        show.info(f"{METHOD_NAMES[settings.method]} needs PyTorch. Run this once, then start Whycast again:")
        st.code(command, language=None)
        st.stop()
    if doubt := outlook(len(panel)):
        show.info(doubt)

view = controls.view(["Forecast", "Accuracy", "Patterns", "Gaps and oddities"], key="forecast-view")
if view == "Forecast":
    result = jobs.run("Forecasting", forecast, panel, **arguments(settings))
    forecast_views.outlook(result)
    notes = result.notes
elif view == "Accuracy":
    notes = forecast_views.accuracy(panel, settings)
elif view == "Patterns":
    notes = forecast_views.patterns(panel, settings)
else:
    notes = forecast_views.gaps(panel, settings)

show.notes(dict.fromkeys(work.notes + panel_notes + notes))
