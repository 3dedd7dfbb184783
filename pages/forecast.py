"""What comes next?"""

import streamlit as st

from core.forecasting.forecast import propose_forecast, staged_forecast
from core.forecasting.methods import METHODS
from core.forecasting.neural.support import install_command, outlook
from core.forecasting.panels import read_panel
from core.forecasting.settings import METHOD_NAMES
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
    forecast_views.outlook(result)
    notes = result.notes
elif view == "Accuracy":
    notes = forecast_views.accuracy(panel, settings)
elif view == "Patterns":
    notes = forecast_views.patterns(panel, settings)
else:
    notes = forecast_views.gaps(panel, settings)

show.notes(dict.fromkeys(work.notes + panel_notes + notes))
