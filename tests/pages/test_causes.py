import numpy as np
import pytest

from core.causal.knowledge import Knowledge
from core.causal.settings import CausalSettings
from core.causal.simulation import simulate
from core.samples import open_sample
from core.tables.settings import Preparation

from .driver import checked, open_page, unescaped, widget, words

QUICK = CausalSettings(resamples=20)


@pytest.fixture(scope="module")
def chain():
    return simulate(["**a**", "b", "c"], {("**a**", "b"): 1.0, ("b", "c"): -1.0}, 800, noise="uniform")


def view(app, name):
    app.session_state["causes-view"] = name
    return checked(app.run())


def press(app, label):
    (button,) = [each for each in app.button if unescaped(each.label) == label]
    return checked(button.click().run())


def knowledge(app):
    return app.session_state["project"].choices.causes.knowledge


def test_the_sample_opens_on_a_checked_graph_and_every_view_works():
    app = open_page("causes")
    assert "Found 9 arrows" in words(app)
    assert "This table suits the method (LiNGAM)" in words(app)
    assert "Hidden common causes" in words(view(app, "Checks"))
    assert len(view(app, "Arrows").dataframe[0].value) == 9
    assert "Round 1" in view(app, "Watch it form").get("plotly_chart")[0].proto.spec
    assert "known graph: Automatic 0" in words(view(app, "Compare methods"))
    assert "is the cause, the noise" in words(view(app, "One pair"))


def test_knowledge_is_added_refused_when_contradictory_and_removed(chain):
    app = open_page("causes", chain, causes=QUICK)
    checked(widget(app.selectbox, "Arrow to").set_value("c").run())
    assert "You required 1 other" in words(press(app, "Require"))
    checked(widget(app.selectbox, "Arrow to").set_value("c").run())
    assert "“**a**” → “c” is both required and forbidden" in words(press(app, "Forbid"))
    assert knowledge(app) == Knowledge(required=[("**a**", "c")])
    assert knowledge(press(app, "Required: **a** → c")) is None


def test_tiers_grow_as_they_are_filled_and_turn_the_arrows(chain):
    app = open_page("causes", chain, causes=QUICK)
    checked(widget(app.multiselect, "Tier 1: what comes first").set_value(["c"]).run())
    checked(widget(app.multiselect, "Tier 2").set_value(["b"]).run())
    assert ["c", "b"] in view(app, "Arrows").dataframe[0].value[["Cause", "Effect"]].to_numpy().tolist()
    assert "“c” is in tiers 1 and 3" in words(
        checked(widget(app.multiselect, "Tier 3").set_value(["c"]).run())
    )
    assert knowledge(app) == Knowledge([["c"], ["b"]])


def test_a_grouped_dated_table_is_mended_in_two_clicks_and_restored_in_one():
    app = open_page("causes", open_sample("shops"), causes=QUICK)
    assert "does not suit" in words(app)
    assert view(app, "Checks").get("plotly_chart")
    press(press(app, "Centre within “Shop”"), "Add earlier values")
    project = app.session_state["project"]
    assert "(1 step earlier)" not in str(widget(open_page("fit", project).multiselect, "From").options)
    assert (
        "undone" in open_page("causes", project, preparation=Preparation(leave_out=("Price",))).info[0].value
    )
    assert "Advertising (1 step earlier)" in set(view(app, "Arrows").dataframe[0].value["Cause"])
    assert "does not suit" in words(press(app, "Undo the remedies"))


@pytest.mark.parametrize("resamples", [0, 20])
def test_a_graph_without_arrows_works_in_every_view(resamples):
    app = open_page("causes", simulate(list("abc"), {}, 300), causes=CausalSettings(resamples=resamples))
    for name in ("Checks", "Arrows", "Watch it form", "Compare methods", "One pair"):
        assert "Found no sign" in words(view(app, name))
        assert not app.error


def test_bad_input_names_the_cause_and_keeps_the_controls(chain):
    app = open_page("causes", chain.assign(b=1.0, c=np.nan), causes=CausalSettings(("b", "gone", "**a**")))
    assert "only “**a**” is usable" in unescaped(app.error[0].value)
    assert widget(app.multiselect, "Columns").value == ["b", "**a**"]
