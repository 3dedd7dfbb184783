import pandas as pd
from streamlit.testing.v1 import AppTest

from core.project import Dataset, Project
from core.tables.reading.reader import Table

from .driver import checked, widget

SCRIPT = """
import streamlit as st
from core.errors import InputError
from pages.widgets import state
from pages.widgets.panel_controls import panel_controls
try:
    st.dataframe(panel_controls(state.workspace("cars"))[0])
except InputError as problem:
    st.error(str(problem))
"""


def controls_for(frame):
    app = AppTest.from_string(SCRIPT, default_timeout=120)
    app.session_state["project"] = Project(Dataset("table.csv", Table(frame)))
    return checked(app.run())


def test_days_can_be_gathered_into_months():
    app = controls_for(pd.DataFrame({"day": pd.date_range("2024-01-01", "2024-02-29"), "sales": 2}))
    assert widget(app.selectbox, "Periods").options == [
        "As in the table",
        "Weeks",
        "Months",
        "Quarters",
        "Years",
    ]
    checked(widget(app.selectbox, "Periods").set_value("month").run())
    assert list(app.dataframe[0].value["sales"]) == [62, 58]
    assert app.session_state["project"].choices.panel.period == "month"


def test_a_table_without_dates_is_told_so_and_can_go_by_rows():
    app = controls_for(pd.DataFrame({"sales": [5, 3, 8]}))
    assert "no time column" in app.error[0].value
    checked(widget(app.selectbox, "Where the dates are").set_value("rows").run())
    assert app.dataframe[0].value["sales"].to_dict() == {1: 5, 2: 3, 3: 8}
