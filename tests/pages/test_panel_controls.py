import pandas as pd

from .driver import checked, open_page, widget, words


def test_days_can_be_gathered_into_months():
    app = open_page("forecast", pd.DataFrame({"day": pd.date_range("2024-01-01", "2024-06-30"), "sales": 2}))
    assert app.session_state["project"].choices.panel is None
    periods = widget(app.selectbox, "Periods")
    assert periods.options == ["As in the table", "Weeks", "Months", "Quarters", "Years"]
    assert "the last month (60)" in words(checked(periods.set_value("month").run()))
    assert app.session_state["project"].choices.panel.period == "month"


def test_a_table_without_dates_is_told_so_and_can_go_by_rows():
    app = open_page("forecast", pd.DataFrame({"sales": [5, 3, 8, 4, 7]}))
    assert "no time column" in words(app)
    assert "the last step (7)" in words(
        checked(widget(app.selectbox, "Where the dates are").set_value("rows").run())
    )
