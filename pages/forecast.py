"""What comes next?"""

import streamlit as st

from core.forecasting.forecast import propose_forecast, staged_forecast
from core.forecasting.models.methods import METHODS
from core.forecasting.models.neural.support import install_command, outlook
from core.forecasting.panels import read_panel
from core.forecasting.settings import METHOD_NAMES
from pages.forecast_parts import views
from pages.forecast_parts.arrangement import panel_controls
from pages.forecast_parts.sidebar import forecast_controls, starting_point
from pages.widgets import controls, jobs, show, state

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

notice = st.empty()
if METHODS[settings.method].slow:
    if command := install_command():
        show.info(f"{METHOD_NAMES[settings.method]} needs PyTorch. Run this once, then start Whycast again:")
        st.code(command, language=None)
        st.stop()
    with notice:
        show.info(outlook(len(panel)))

view = controls.view(["Forecast", "Accuracy", "Patterns", "Gaps and oddities"], key="forecast-view")
if view == "Forecast":
    result = staged_forecast(jobs.run, panel, settings)
    notice.empty()  # It stands beside the answer from here on.
    views.outlook(result)
    notes = result.notes
elif view == "Accuracy":
    notes = views.accuracy(panel, settings)
elif view == "Patterns":
    notes = views.patterns(panel, settings)
else:
    notes = views.gaps(panel, settings)

show.notes(dict.fromkeys(work.notes + panel_notes + notes))
