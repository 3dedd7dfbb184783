import numpy as np
import pandas as pd
import pytest

from core.project import Choices, Dataset, Project
from core.questions.forecast.settings import ForecastSettings, ForecastView
from core.tables.reading.reader import Reading
from core.tables.roles import Roles

from ..questions.forecast.panels import monthly
from ..questions.forecast.test_awkward import menagerie
from .driver import checked, open_page, widget, words

VIEWS = {"Accuracy": "kept from all tuning", "Patterns": "shared pattern", "Gaps and oddities": "expect"}


def table(panel):
    frame = panel.rename_axis("month").reset_index()
    roles = Roles(time="month", measures=dict.fromkeys(panel, "amount"))
    return Project(Dataset("table.csv", Reading(frame)), Choices(roles=roles))


def show(app, view):
    app.session_state["forecast-view"] = view
    return checked(app.run())


def test_opens_on_the_sample_with_an_answer():
    text = words(open_page("forecast"))
    assert "Over the next 24 hours, the total of the 21 series" in text
    assert "24 hours and 168 hours" in text


@pytest.mark.parametrize("panel", [menagerie(), monthly(series=1)], ids=["awkward", "single"])
def test_every_view_gives_its_answer(panel):
    app = open_page("forecast", table(panel))
    for view, phrase in VIEWS.items():
        assert phrase in words(show(app, view))
        assert not app.error


def test_any_series_and_small_multiples_can_be_shown():
    app = open_page("forecast", table(menagerie()))
    for position, name in enumerate(menagerie().drop(columns="blank"), 1):
        assert f"“{name}”" in words(checked(widget(app.selectbox, "Show").set_value(position).run()))
    assert app.session_state["project"].choices.forecast_view == ForecastView(("negative",))
    assert len(checked(widget(app.toggle, "Side by side").set_value(True).run()).get("plotly_chart")) == 13


def test_the_series_shown_does_not_outlive_its_keys():
    names = pd.MultiIndex.from_product([["North", "South"], ["Bread", "Milk"]], names=["shop", "product"])
    long = monthly().set_axis(names, axis=1).rename_axis("month").stack(names.names).reset_index(name="sales")
    app = open_page("forecast", long)
    shown = widget(app.selectbox, "Show")
    assert "for “South | Bread”" in words(
        checked(shown.set_value(shown.options.index("South | Bread")).run())
    )
    checked(widget(app.multiselect, "One series for each").set_value(["shop"]).run())
    assert widget(app.selectbox, "Show").value == 0
    assert "total “sales” of the 2 series" in words(app)


def test_trmf_controls_are_live_and_remembered():
    app = open_page("forecast", table(monthly()), forecast=ForecastSettings(6, "trmf", rank=3))
    assert "rank 3" in words(app)
    widget(app.number_input, "Shared patterns (rank)").set_value(2)
    checked(widget(app.text_input, "Lags").set_value("1-3, 12").run())
    assert "rank 2; lags 1, 2, 3 and 12" in words(app)
    assert app.session_state["project"].choices.forecast == ForecastSettings(
        6, "trmf", rank=2, lags=(1, 2, 3, 12)
    )
    for method in ("naive", "trmf"):
        checked(widget(app.selectbox, "Method").set_value(method).run())
    assert "rank 2; lags 1, 2, 3 and 12" in words(app)
    assert "“soon” cannot be read" in words(checked(widget(app.text_input, "Lags").set_value("soon").run()))


def test_the_slider_moves_the_cut_off():
    app = show(open_page("forecast", table(monthly())), "Accuracy")
    assert "up to 1 Dec 2018" in words(app)
    assert "up to 1 Dec 2017" in words(checked(app.select_slider[0].set_value(36).run()))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (table(monthly(3)), "only 3 months"),
        (pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)), columns=["a", "b"]), "no time column"),
    ],
)
def test_bad_tables_get_a_message(frame, message):
    assert message in words(open_page("forecast", frame))


def test_a_longer_period_brings_its_own_horizon():
    app = open_page("forecast", table(monthly()))
    assert "next 4 quarters" in words(checked(widget(app.selectbox, "Periods").set_value("quarter").run()))
