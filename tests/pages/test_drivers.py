from core.questions.drivers.settings import DriverSettings

from .driver import checked, open_page, widget, words


def view(app, name):
    return checked(app.segmented_control(key="drivers-view").set_value(name).run())


def test_the_page_opens_on_a_sample_with_every_view():
    app = open_page("drivers")
    assert "“Left” goes most with “Overtime”" in words(app)
    assert "“Exit interview” is “Yes” only where “Left” is “Yes”" in words(app)
    assert "Where “Overtime” is “Yes” and “Satisfaction” is" in words(view(app, "Segments"))
    assert "Raised most by" in words(view(app, "One row"))
    assert list(view(app, "All columns").dataframe[0].value["Clear"]).count("Yes") == 5


def test_a_column_can_be_left_out():
    app = open_page("drivers")
    checked(widget(app.multiselect, "Leave out").set_value(["Overtime"]).run())
    assert app.session_state["project"].choices.drivers == DriverSettings("Left", leave_out=("Overtime",))
    assert "“Left” goes most with" in words(app)
    assert "Overtime" not in words(app).replace("Left out by choice: “Overtime”", "")


def test_a_lever_leads_to_its_what_if():
    app = open_page("drivers")
    checked(next(each for each in app.button if "Overtime" in each.label).click().run())
    effect = app.session_state["project"].choices.effect
    assert (effect.lever, effect.outcome) == ("Overtime", "Left")


def test_whom_to_call_follows_its_controls_and_is_pinned():
    app = view(open_page("drivers"), "Whom to call")
    checked(widget(app.number_input, "How many").set_value(20).run())
    checked(widget(app.selectbox, "Value at stake").set_value("Salary").run())
    listed = app.dataframe[0].value
    assert len(listed) == 20 and "Employee ID" in listed and listed["At stake"].is_monotonic_decreasing
    assert "the top 20 should hold about" in words(app)
    checked(app.button(key="pin-shortlist").click().run())
    (pin,) = app.session_state["project"].choices.report.pins
    assert (pin.question, pin.choices.shortlist.length) == ("shortlist", 20)
