from datetime import date

import numpy as np
import pandas as pd
import pytest

import core
from core import Change, Event, Planned
from core.export.script import script
from core.project import Choices, Pin, Project, read_dataset
from core.questions.answer import directly
from core.questions.forecast.answer import forecast_answer, forecast_inputs
from core.questions.forecast.planning import future_grid, with_edits
from core.questions.forecast.settings import ForecastSettings, ForecastView, PlanSettings
from core.questions.pins import PinnedAnswer
from core.tables.time.settings import PanelSettings

from ..questions.forecast.regressors.tables import priced, shaken
from .driver import checked, open_page, widget, words

WEEKS = pd.date_range("2023-01-02", periods=64, freq="W-MON")
TRUTH, PRICES = priced(WEEKS, (-1.0,) * 4)
SETTINGS = ForecastSettings(4, "exponential_smoothing")
PANEL = PanelSettings(("Week",), ("Region", "Shop"), ("Sales",))


def shops():
    """The last four weeks have prices, and no sales."""
    columns = {"Sales": shaken(TRUTH)[:60].stack().round(), "Price": PRICES.stack().round(2)}
    table = pd.DataFrame(columns).rename_axis(["Week", "Shop"]).reset_index()
    table.insert(1, "Region", np.where(table["Shop"] < "s2", "North", "South"))
    return table.to_csv(index=False).encode()


def project(content=None, **choices):
    dataset = read_dataset("shops.csv", content or shops(), Choices().reading)
    return Project(dataset, Choices(**{"panel": PANEL, "forecast": SETTINGS} | choices))


def view(app, name):
    return checked(widget(app.segmented_control, "View").set_value(name).run())


def press(app, label):
    return checked(widget(app.button, label).click().run())


def test_a_forecast_first_looks_as_far_ahead_as_the_plans_go():
    assert forecast_inputs(project(forecast=None), directly).settings.horizon == 4
    assert (
        forecast_inputs(project(forecast=None, plan=PlanSettings(drivers=())), directly).settings.horizon
        == 13
    )


def test_future_rows_make_a_driver_and_every_view_speaks_of_it():
    app = open_page("forecast", project())
    assert widget(app.multiselect, "Drivers").value == ["Price"]
    assert "The forecast allows for “Price”." in words(app)
    shown = widget(app.selectbox, "Show")
    assert "the total “Sales” for “North”" in words(
        checked(shown.set_value(shown.options.index("Total of North")).run())
    )
    checked(widget(app.selectbox, "Level").set_value(1).run())
    assert app.dataframe[0].value["Region"].tolist() == ["North", "South"]
    assert "for “Price”" in words(view(app, "Why this number"))
    text = words(view(app, "Accuracy"))
    assert "real values of “Price”" in text
    assert "; without, by" in text


def test_scenarios_and_events_are_added_saved_and_removed():
    app = press(view(open_page("forecast", project()), "Scenarios"), "Add scenario")
    assert app.session_state["project"].choices.plan.scenarios == (Change("Price +5%", "Price", 5.0),)
    assert "%) lower over the next 4 weeks" in words(app)
    assert "an association" in words(app)

    app = press(view(app, "Plans"), "Add event")
    assert "has no name" in words(app)
    widget(app.text_input, "Name").set_value("Flood")
    widget(app.date_input, "First day").set_value(date(2023, 5, 1))
    assert "Flood: 1 May 2023" in words(press(app, "Add event"))
    assert "Kept out of the pattern: “Flood”" in words(view(app, "Forecast"))
    assert "Under “Price +5%”" in words(app)
    assert not press(view(app, "Plans"), "Remove").session_state["project"].choices.plan.events


def test_plans_that_no_longer_fit_leave_the_forecast_standing():
    plan = PlanSettings(
        planned=(Planned("Price", "2024-03-04", 2.0, "Gone"),),
        events=(Event("Later", "2030-01-01"), Event("Elsewhere", "2023-05-01", series="Gone")),
        scenarios=(Change("Old", "Price", 5, end="2023-01-01"),),
    )
    answer = forecast_answer(project(plan=plan), directly)
    said = " ".join((*answer.caveats, *answer.context))
    assert all(name in said for name in ("“Later”", "“Elsewhere”", "“Old”", "typed in"))
    assert answer.headline == forecast_answer(project(), directly).headline


def test_a_wide_table_forecasts_its_outcome_and_not_its_driver():
    wide = pd.DataFrame({"Sales": shaken(TRUTH["s0"])[:60], "Price": PRICES["s0"]}).rename_axis("Week")
    result = forecast_answer(project(wide.to_csv().encode(), panel=None), directly).result
    assert list(result.mean) == ["Sales"]
    np.testing.assert_allclose(result.mean["Sales"], TRUTH["s0"][60:], rtol=0.05)


def test_what_is_typed_in_the_grid_comes_back_in_it():
    def grid(planned, series):
        inputs = forecast_inputs(project(plan=PlanSettings(planned=planned)), directly)
        return future_grid(inputs.plan, inputs.panel, series)

    def typed(planned, series, value):
        after = grid(planned, series)
        after.iloc[1, 0] = value
        return with_edits(planned, grid(planned, series), after, series)

    planned = typed(typed((), None, 7.0), "North | s0", 8.0)
    assert [grid(planned, name).iloc[1, 0] for name in ("North | s0", "South | s3")] == [8, 7]
    assert np.isnan(grid(planned, None).iloc[1, 0])
    assert typed(planned, None, 9.0) == (Planned("Price", "2024-03-04", 9.0),)


def test_the_script_rebuilds_the_drivers_the_events_and_the_scenarios(tmp_path, monkeypatch):
    plan = PlanSettings(
        "DE",
        planned=(Planned("Price", "2024-03-04", 1.1, "North | s0"),),
        events=(Event("Flood", "2023-05-01"),),
        scenarios=(Change("Dearer", "Price", 5),),
    )
    saved = project(plan=plan, forecast_view=ForecastView(("North", None)))
    answer = forecast_answer(saved, directly)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shops.csv").write_bytes(shops())
    names = {}
    exec(script(saved, [PinnedAnswer(Pin("forecast", saved.choices), answer)]), names)
    pd.testing.assert_frame_equal(names["result"].upper, answer.result.upper)
    assert names["scenario_1"].difference == pytest.approx(
        answer.details.tables["Scenarios"]["Difference"].sum()
    )
    assert names["subtotal"] == core.Subtotal(("North", None))
