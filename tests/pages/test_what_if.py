from core import Roles
from core.questions.causes.settings import CausalSettings
from core.questions.causes.simulation import simulate
from core.questions.effect.settings import EffectSettings, WhatIfSettings
from core.tables.settings import Preparation

from ..questions.effect.tables import WEEKLY, chain, shops, staff
from .driver import checked, open_page, widget, words

QUICK = CausalSettings(resamples=20)


def view(app, name):
    app.session_state["what-if-view"] = name
    return checked(app.run())


def choices(app):
    return app.session_state["project"].choices


def test_it_opens_on_an_effect_whose_pair_the_graphs_views_share():
    app = open_page("what_if")
    assert "Raising “Line speed (m/min)” by 1 m/min raises “Defects per 1,000” by 0.5" in words(app)
    checked(widget(app.number_input, "To").set_value(80.0).run())
    assert "80 m/min is outside the observed range" in words(app)
    assert "Use with care" in words(app)
    assert "The graph agrees." in words(view(app, "Paths"))
    assert len(app.dataframe[0].value) == 3
    assert "The strongest driver" in words(view(app, "Drivers"))
    checked(view(app, "Set values").number_input[0].set_value(80.0).run())
    assert "is set to 80, outside the observed range" in words(app)
    assert choices(app).what_if.values == (("Line speed (m/min)", 80.0),)
    assert widget(view(app, "Effect").number_input, "To").value == 80
    checked(widget(view(app, "Paths").selectbox, "If I change").set_value("Energy (kWh)").run())
    assert "no path of arrows leads there" in words(app)
    assert "No clear effect: raising “Energy (kWh)”" in words(view(app, "Effect"))


def test_it_asks_whether_the_lever_could_have_changed_a_column():
    app = open_page(
        "what_if", chain(noise="normal"), effect=EffectSettings("ads", "sales"), roles=Roles("sales")
    )
    assert "Could ads have changed this?" in words(app)
    assert "if “ads” changes it, the effect is nearer +2" in words(app)
    checked(widget(app.checkbox, "visits").check().run())
    assert choices(app).effect.adjust_for == ()
    assert "Raising “ads” by 1 raises “sales” by 2" in words(app)
    checked(widget(app.button, "Use Whycast's ticks").click().run())
    checked(widget(app.button, "These ticks are right").click().run())
    assert choices(app).effect.adjust_for == ("visits",)
    assert "nearer" not in words(app)


def test_a_yes_no_lever_is_spoken_of_and_set_by_its_own_words():
    app = open_page("what_if", staff(), what_if=WhatIfSettings("Trained", "Pay"), causes=QUICK)
    assert "Changing “Trained” from “No” to “Yes” raises “Pay” by" in words(app)
    assert "as those rows also differ in “Age”" in words(app)
    estimates = app.session_state["latest_jobs"]["Comparing like with like (all)"]
    checked(widget(app.selectbox, "To").set_value("No").run())
    checked(widget(app.select_slider, "Interval").set_value(0.8).run())
    assert "Changing “Trained” from “Yes” to “No” lowers “Pay” by" in words(app)
    assert "(80% interval" in words(app)
    assert "The raw difference is −" in words(app)
    assert app.session_state["latest_jobs"]["Comparing like with like (all)"] is estimates
    assert "With “Trained” at “Yes”" in words(view(app, "Set values"))


def test_a_value_that_was_set_keeps_its_meaning_when_its_column_is_centred():
    frame = shops()
    asked = WhatIfSettings("price", "sales", (("price", frame["price"].mean() + 1),))
    centring = Preparation(centre=("price", "sales"), groups=("shop",))
    app = open_page("what_if", frame, roles=WEEKLY, preparation=centring, what_if=asked, causes=QUICK)
    assert 22 < float(words(view(app, "Set values")).split("falls by ")[1].split(",")[0]) < 28


def test_it_follows_the_method_of_find_causes_and_forgets_columns_that_are_gone():
    table = simulate(["a", "b"], {("a", "b"): 1.0}, 500)
    causes = CausalSettings(method="pc", resamples=0)
    gone = {"what_if": WhatIfSettings("x", "y"), "effect": EffectSettings("x", "y")}
    app = open_page("what_if", table, causes=causes, roles=Roles(), **gone)
    assert "cannot be determined" in words(view(app, "Paths"))
    assert "cannot tell" in words(view(app, "Set values"))


def test_unrelated_columns_have_no_effect_in_any_view():
    app = open_page("what_if", simulate(list("abc"), {}, 300), causes=QUICK)
    checked(widget(app.button, "c").click().run())
    assert "No clear effect" in words(app)
    assert "shows no clear change" in words(view(app, "Set values"))
    assert "no cause of" in words(view(app, "Drivers"))
