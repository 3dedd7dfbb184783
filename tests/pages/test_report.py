from core.project import Choices, Pin, ReportSettings
from core.questions.effect.settings import WorthSettings
from core.questions.fit.settings import BestSettings, FitSettings
from core.samples import open_sample

from .driver import checked, open_page, widget, words

WEIGHT = FitSettings("Miles per gallon", ("Weight (lb)",), "polynomial")
POWER = FitSettings("Miles per gallon", ("Horsepower",), "polynomial")


def report_page(*fits):
    pins = tuple(Pin("fit", Choices(fit=fit), fit.inputs[0]) for fit in fits)
    return open_page("report", open_sample("cars"), report=ReportSettings(pins=pins))


def titles(app):
    return [pin.title for pin in app.session_state["project"].choices.report.pins]


def press(app, label, position=0):
    return checked([each for each in app.button if each.label == label][position].click().run())


def test_the_page_opens_on_a_sample_and_shows_its_code():
    app = open_page("report")
    assert "Showing a sample" in words(app)
    assert app.main.subheader
    checked(app.segmented_control[0].set_value("Show the code").run())
    assert "read_table('factory.csv'" in app.code[0].value


def test_an_answer_is_added_once_with_its_settings():
    app = press(open_page("fit", open_sample("cars"), fit=POWER), "Add to report")
    (pin,) = app.session_state["project"].choices.report.pins
    assert (pin.question, pin.choices.fit) == ("fit", POWER)
    assert widget(app.button, "In the report").disabled


def test_pins_are_ordered_retitled_removed_and_reopened():
    app = press(report_page(WEIGHT, POWER), "Down")
    assert titles(app) == ["Horsepower", "Weight (lb)"]
    [each for each in app.text_input if each.label == "Title of this finding"][1].set_value("Mass")
    assert titles(press(app, "Save", 1)) == ["Horsepower", "Mass"]
    assert titles(press(press(app, "Down"), "Remove")) == ["Horsepower"]
    assert press(app, "Reopen").title[0].value == "Fit a curve"
    assert app.session_state["project"].choices.fit == POWER


def test_a_pin_reopens_on_its_own_view():
    pin = Pin("best", Choices(fit=WEIGHT, best=BestSettings("min")))
    app = press(open_page("report", open_sample("cars"), report=ReportSettings(pins=(pin,))), "Reopen")
    assert app.session_state["fit-view"] == "Best setting"
    assert app.session_state["project"].choices.best == BestSettings("min")


def test_a_pinned_decision_reopens_on_its_own_view():
    pin = Pin("worth", open_sample("factory").choose(worth=WorthSettings(-1.0)).choices)
    app = press(open_page("report", open_sample("factory"), report=ReportSettings(pins=(pin,))), "Reopen")
    assert app.session_state["what-if-view"] == "Is it worth it?" and "At −1 a case" in words(app)


def test_a_pin_that_cannot_run_is_named_and_the_rest_stays():
    app = report_page(FitSettings("Year", ("gone",)), WEIGHT)
    assert "gone is left out of the report. The table has no column “gone”" in words(app)
    assert len(app.main.subheader) == 1


def test_an_empty_report_is_drafted_in_one_click():
    app = report_page()
    assert "The report is empty" in words(app)
    pins = press(app, "Draft a report").session_state["project"].choices.report.pins
    assert len(app.main.subheader) == len(pins) > 0
