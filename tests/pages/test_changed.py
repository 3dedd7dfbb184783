import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.export.script import script
from core.project import Choices, Project, read_dataset
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.pins import answer_pin, pin_of
from core.samples import FOLDER, open_sample
from core.tables.time.holiday_calendars import public_holidays
from tools.samples import campaign

from ..questions.change.tables import daily
from .driver import checked, open_page, widget, words


def view(app, name):
    return checked(app.segmented_control(key="changed-view").set_value(name).run())


def test_the_sample_tells_its_story():
    app = open_page("changed")
    assert "Airport” opening" in words(app)
    checked(widget(app.selectbox, "Look inside a part").set_value("North").run())
    assert "Total “Sales” for “North”" in words(app)
    checked(widget(app.button, "Back to the whole").click().run())
    assert "for “North”" not in words(app)

    assert "the 2 weeks from 14 Oct 2024" in words(view(app, "Odd periods"))
    checked(next(each for each in app.button if each.label == "Make it an event").click().run())
    (event,) = app.session_state["project"].choices.plan.events
    assert (event.start, event.end, event.series) == ("2024-10-14", "2024-10-21", ("East | Riverside",))
    assert [each.label for each in app.button].count("Make it an event") == 1
    assert "7 Apr 2025" in words(app)

    assert "higher per week" in words(view(app, "An event's impact"))
    assert "Airport” opening" in words(view(app, "Up or down"))


def test_the_holidays_are_the_forecasts(monkeypatch):
    days = pd.date_range("2023-01-01", "2024-12-31")
    rest = days.isin(pd.to_datetime([day for day, _ in public_holidays("US", range(2023, 2025))]))
    sales = np.random.default_rng(0).normal(100, 3, len(days)) - 50 * rest
    content = pd.DataFrame({"Day": days, "Sales": sales}).to_csv(index=False).encode()
    project = Project(read_dataset("days.csv", content, Choices().reading), Choices())
    assert ask("change", project, directly).result.context.place == "US"
    monkeypatch.setattr("core.questions.forecast.planning.found_place", lambda *asked: None)
    assert ask("change", project, directly).result.context.place is None


def test_the_samples_true_lift_lies_in_the_range():
    found = ask("impact", open_sample("campaign"), directly).result
    assert found.share(found.lower) < campaign.LIFT < found.share(found.upper)


def test_own_spans_and_measure_and_an_event_on_a_users_table():
    app = open_page("changed", daily().assign(Price=lambda rows: rows["Sales"] % 7 + 1))
    checked(widget(app.selectbox, "Look at").set_value("own").run())
    checked(widget(app.date_input, "Later span, to").set_value(pd.Timestamp("2024-05-20")).run())
    assert "There are 20 days in" in words(app)
    checked(widget(app.selectbox, "Measure").set_value((("Price",), None)).run())
    assert "Average “Price” was" in words(app)
    assert "give the date on which it began" in words(view(app, "An event's impact"))
    assert app.session_state["project"].choices.impact is None


def test_a_table_without_dates_is_told_what_it_needs():
    content = daily().drop(columns="Date").to_csv(index=False).encode()
    with pytest.raises(InputError, match="needs a column of dates"):
        ask("change", Project(read_dataset("rows.csv", content, Choices().reading)), directly)


@pytest.mark.parametrize(
    ("question", "name", "number"), [("change", "change", "total"), ("impact", "event", "upper")]
)
def test_a_pins_script_gives_its_numbers(question, name, number, monkeypatch):
    project = open_sample("campaign")
    pinned = answer_pin(project, pin_of(project, ask(question, project, directly), directly), directly)
    monkeypatch.chdir(FOLDER)
    names = {}
    exec(script(project, [pinned]).replace("whycast.core", "core"), names)
    assert getattr(names[name], number) == pytest.approx(getattr(pinned.answer.result, number))
