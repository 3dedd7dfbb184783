from core.forecasting.settings import ForecastSettings
from core.project import ReportSettings
from core.regression.settings import FitSettings
from core.samples import open_sample
from core.tables.time.settings import PanelSettings

from .driver import checked, open_page, widget, words


def test_the_page_opens_on_a_sample_and_shows_its_code():
    app = open_page("report")
    assert "Showing a sample" in words(app)
    assert [each.value for each in app.main.subheader] == [
        "What curve fits?",
        "What causes what?",
        "What would a change do?",
    ]
    checked(app.segmented_control[0].set_value("Show the code").run())
    assert "fit_curve(" in app.code[0].value


def test_the_chosen_sections_and_title_are_part_of_the_project():
    app = open_page("report", open_sample("cars"))
    widget(app.text_input, "Title").set_value("Fuel")
    checked(widget(app.checkbox, "Fit a curve").uncheck().run())
    assert app.session_state["project"].choices.report == ReportSettings("Fuel", "", ())
    assert "Tick an analysis" in words(app)


def test_an_analysis_that_cannot_run_is_named_and_the_rest_stays():
    report = ReportSettings(sections=("fit", "causes"))
    app = open_page("report", open_sample("factory"), fit=FitSettings("gone", ("Batch",)), report=report)
    assert "Fit a curve is left out of the report. The table has no column “gone”" in words(app)
    assert "What causes what?" in [each.value for each in app.subheader]


def test_a_forecast_of_one_sample_is_not_asked_of_another():
    app = open_page("report", panel=PanelSettings(("Hour",)), forecast=ForecastSettings(24))
    assert not widget(app.checkbox, "Forecast").value
    assert not app.warning
