"""What comes next?"""

import streamlit as st

from core.methods.neural.support import install_command, outlook
from core.questions.forecast.answer import forecast_inputs
from core.questions.forecast.engine.running import METHODS
from core.questions.forecast.planning import planned_panel, proposed_forecast
from core.questions.forecast.settings import METHOD_NAMES
from pages.forecast_parts import evidence, planning
from pages.forecast_parts.outlook import show_outlook
from pages.forecast_parts.scenarios import scenarios
from pages.forecast_parts.sidebar import forecast_controls, plan_controls, starting_point
from pages.widgets import controls, jobs, show, state
from pages.widgets.panel_controls import panel_controls

VIEWS = {
    "Why this number": planning.why,
    "Plans": planning.plans,
    "Scenarios": scenarios,
    "Accuracy": evidence.accuracy,
    "Patterns": evidence.patterns,
    "Gaps and oddities": evidence.gaps,
}

st.title("Forecast")
work = state.workspace("pedestrians")
main, plans, dates, advanced = (st.sidebar.container() for _ in range(4))
with dates:
    panel_settings, panel = panel_controls(work)
with plans:
    plan = plan_controls(work.table, panel_settings)
table = state.Workspace(work.project.choose(panel=panel_settings, plan=plan)).table
proposal = proposed_forecast(table, *planned_panel(table))
start = starting_point(work.choices.forecast, proposal, panel.unit)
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

view = controls.view(["Forecast", *VIEWS], key="forecast-view")
inputs = forecast_inputs(table.project.choose(forecast=settings), jobs.run)
if view == "Forecast":
    show_outlook(inputs)
    notice.empty()  # It stands beside the answer from here on.
else:
    show.notes(dict.fromkeys((*work.notes, *VIEWS[view](inputs))))
