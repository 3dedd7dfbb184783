from core import Ratio, Roles

from ..exports import campaigns, headcount
from .driver import checked, open_page, widget, words


def roles(app):
    return app.session_state["project"].choices.roles


def press(app, start):
    return checked(next(each for each in app.button if start in each.label).click().run())


def test_an_ask_stands_in_place_of_the_answer_until_it_has_a_reply_which_can_be_undone():
    app = open_page("changed", headcount().rename(columns={"Headcount": "Belegung"}))
    assert "can be added up" in words(app) and not app.get("plotly_chart")
    assert "Add to report" not in [each.label for each in app.button]
    assert "at the end of April 2025" in words(press(app, "like stock"))
    assert roles(app).measures == {"Belegung": "level"}
    assert "can be added up" in words(press(app, "Undo"))


def test_data_asks_which_number_matters_and_preselects_only_a_sure_one():
    assert (
        widget(open_page("data", headcount()).selectbox, "Which number matters to you?").value == "Headcount"
    )
    app = open_page("data", campaigns())
    box = widget(app.selectbox, "Which number matters to you?")
    assert box.value is None and roles(app) is None
    assert roles(checked(box.set_value("Clicks").run())).outcome == "Clicks"


def test_a_measure_is_set_and_taken_back_on_the_data_page():
    app = open_page("data", campaigns().assign(Quota=1.5), roles=Roles("Clicks"))
    app.session_state["data-view"] = "Columns"
    choices = {
        "Change a column": "Quota",
        "Over many rows it is": "ratio",
        "Above": "Clicks",
        "Below": "Impressions",
    }
    for label, value in choices.items():
        checked(widget(app.run().selectbox, label).set_value(value).run())
    assert roles(app).measures == {"Quota": Ratio("Clicks", "Impressions")}
    assert roles(press(app, "Take back")).measures == {}
