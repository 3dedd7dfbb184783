from core.causal.effects.settings import WhatIfSettings
from core.causal.settings import CausalSettings
from core.causal.simulation import simulate

from .driver import checked, open_page, widget, words


def view(app, name):
    app.session_state["what-if-view"] = name
    return checked(app.run())


def test_it_opens_first_on_an_effect_with_its_paths_values_and_drivers():
    app = open_page("what_if")
    assert "Raising “Line speed (m/min)” by 1 raises “Defects per 1,000” by 0.6" in words(app)
    assert len(app.dataframe[0].value) == 3
    assert "The strongest driver" in words(view(app, "Drivers"))
    checked(view(app, "Set values").number_input[0].set_value(80.0).run())
    assert "is set to 80, outside the observed range" in words(app)
    assert app.session_state["project"].choices.what_if.values == (("Line speed (m/min)", 80.0),)
    assert "does not move" in words(
        checked(widget(app.selectbox, "If I change").set_value("Energy (kWh)").run())
    )


def test_it_follows_the_method_of_find_causes_and_forgets_columns_that_are_gone():
    table = simulate(["a", "b"], {("a", "b"): 1.0}, 500)
    app = open_page(
        "what_if", table, causes=CausalSettings(method="pc", resamples=0), what_if=WhatIfSettings("x", "y")
    )
    for name in ("Paths", "Set values", "Drivers"):
        assert "cannot be determined" in words(view(app, name))


def test_unrelated_columns_have_no_effect_in_any_view():
    app = open_page("what_if", simulate(list("abc"), {}, 300), causes=CausalSettings(resamples=20))
    assert "stays as it is" in words(view(app, "Set values"))
    assert "no cause of" in words(view(app, "Drivers"))
