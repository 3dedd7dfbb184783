"""What comes next?"""

import streamlit as st

from core.forecasting.inputs import propose_forecast
from core.forecasting.models.methods import METHODS
from core.forecasting.models.neural.support import install_command, outlook
from core.forecasting.settings import METHOD_NAMES
from pages.forecast_parts import evidence
from pages.forecast_parts.outlook import show_outlook
from pages.forecast_parts.sidebar import forecast_controls, starting_point
from pages.widgets import controls, show, state
from pages.widgets.panel_controls import panel_controls

st.title("Forecast")
work = state.workspace("pedestrians")
main, dates, advanced = st.sidebar.container(), st.sidebar.container(), st.sidebar.container()
with dates:
    panel_settings, panel = panel_controls(work)
start = starting_point(work.choices.forecast, propose_forecast(panel), panel.unit)
settings = forecast_controls(start, panel.unit, main, advanced)
state.remember(forecast=settings)

notice = st.empty()
if METHODS[settings.method].slow:
    if command := install_command():
        show.info(f"{METHOD_NAMES[settings.method]} needs PyTorch. Run this once, then start Whycast again:")
        st.code(command, language=None)
        st.stop()
    with notice:
        show.info(outlook(len(panel.frame)))

view = controls.view(["Forecast", *evidence.VIEWS], key="forecast-view")
if view == "Forecast":
    show_outlook(work.project.choose(panel=panel_settings, forecast=settings), work.table, panel)
    notice.empty()  # It stands beside the answer from here on.
else:
    notes = evidence.VIEWS[view](work.table, panel, settings)
    show.notes(dict.fromkeys((*work.notes, *notes)))
