from core import Roles
from core.questions.causes.settings import CausalSettings
from core.questions.causes.simulation import simulate
from core.questions.effect.settings import EffectSettings, WhatIfSettings
from core.tables.settings import Preparation

from ..questions.effect.tables import WEEKLY, chain, emails, rollout, shops, staff
from .driver import checked, open_page, widget, words

QUICK = CausalSettings(resamples=20)


def view(app, name):
    app.session_state["what-if-view"] = name
    return checked(app.run())


def choices(app):
    return app.session_state["project"].choices


def test_it_opens_on_an_effect_whose_pair_the_graphs_view_shares():
    app = open_page("what_if")
    assert "Raising “Line speed (m/min)” by 1 m/min raises “Defects per 1,000” by 0.5" in words(app)
    checked(widget(app.number_input, "To").set_value(80.0).run())
    assert "80 m/min is outside the observed range" in words(app)
    checked(view(app, "By the graph").number_input[0].set_value(80.0).run())
    assert "is set to 80, outside the observed range" in words(app)
    assert choices(app).what_if.values == (("Line speed (m/min)", 80.0),)
    checked(widget(view(app, "Effect").selectbox, "What happens to").set_value("Energy (kWh)").run())
    assert widget(app.number_input, "To").value == 80 and "raises “Energy (kWh)”" in words(app)
    checked(widget(view(app, "By the graph").selectbox, "If I change").set_value("Vibration (mm/s)").run())
    assert "How was “Vibration (mm/s)” decided?" in words(view(app, "Effect"))


def reply(app, start):
    return checked(next(button for button in app.button if button.label.startswith(start)).click().run())


def test_it_asks_for_the_lever_then_how_it_was_decided_and_then_what_came_after():
    app = open_page("what_if", chain(noise="normal"), roles=Roles("sales"))
    assert "What could you change?" in words(app) and choices(app).effect is None
    assert "How was “ads” decided?" in words(reply(app, "ads"))
    assert "Did “visits” come before “ads”" in words(reply(app, "By people"))
    assert "Raising “ads” by 1 raises “sales” by 2" in words(reply(app, "After"))
    assert choices(app).roles.earlier == (("ads", "visits"),)
    checked(widget(app.multiselect, "Came after ads").set_value([]).run())
    assert "lowers “sales” by" in words(app) and choices(app).roles.earlier == (("visits", "ads"),)
    checked(widget(app.toggle, "Hold only these fixed").set_value(True).run())
    checked(widget(app.multiselect, "Held fixed").set_value([]).run())
    assert choices(app).effect.adjust_for == () and "raises “sales” by 2" in words(app)


def test_an_experiment_has_a_control_to_choose_and_a_split():
    app = open_page("what_if", emails(), roles=Roles("Spend", better="higher", lever="Email"))
    assert next(button for button in app.button if ", " in button.label).label.startswith("At random")
    assert "Choose “Offer”" in words(reply(app, "At random")) and "Reliable" in words(app)
    assert list(app.dataframe[0].value["Arm"]) == ["No email", "Offer", "Reminder"]
    checked(widget(app.selectbox, "Split by").set_value("Channel").run())
    assert "By “Channel”" in words(app)
    checked(widget(app.selectbox, "Control").set_value("Offer").run())
    assert "“No email” lowered" in words(app) or "“Reminder” lowered" in words(app)


def test_a_start_that_has_no_column_is_picked_on_the_page():
    frame = rollout(starts=[20, 26]).drop(columns="Scheme")
    app = open_page("what_if", frame, roles=Roles("Sales", "Week", ["Shop"]))
    lever = widget(app.selectbox, "If I change")
    checked(lever.set_value(lever.options[-1]).run())
    for place, week in enumerate((20, 26)):
        checked(app.date_input[place].set_value(frame["Week"].unique()[week].date()).run())
        checked(app.multiselect[place].set_value([f"Shop {place}"]).run())
    assert "In “Shop 0” and “Shop 1”, “The event” raised “Sales”" in words(app)
    assert len(choices(app).effect.starts) == 2


def test_a_yes_no_lever_is_spoken_of_and_set_by_its_own_words():
    app = open_page("what_if", staff(), what_if=WhatIfSettings("Trained", "Pay"), causes=QUICK)
    reply(app, "By people")
    assert "Changing “Trained” from “No” to “Yes” raises “Pay” by" in words(app)
    assert "as those rows also differ in “Age”" in words(app)
    estimates = app.session_state["latest_jobs"]["Comparing like with like (all)"]
    checked(widget(app.selectbox, "To").set_value("No").run())
    checked(widget(app.select_slider, "Interval").set_value(0.8).run())
    assert "Changing “Trained” from “Yes” to “No” lowers “Pay” by" in words(app)
    assert "(80% interval" in words(app)
    assert "The raw difference is −" in words(app)
    assert app.session_state["latest_jobs"]["Comparing like with like (all)"] is estimates
    assert "With “Trained” at “Yes”" in words(view(app, "By the graph"))


def test_a_value_that_was_set_keeps_its_meaning_when_its_column_is_centred():
    frame = shops()
    asked = WhatIfSettings("price", "sales", (("price", frame["price"].mean() + 1),))
    centring = Preparation(centre=("price", "sales"), groups=("shop",))
    app = open_page("what_if", frame, roles=WEEKLY, preparation=centring, what_if=asked, causes=QUICK)
    assert 22 < float(words(view(app, "By the graph")).split("falls by ")[1].split(",")[0]) < 28


def test_it_follows_the_method_of_find_causes_and_forgets_columns_that_are_gone():
    table = simulate(["a", "b"], {("a", "b"): 1.0}, 500)
    causes = CausalSettings(method="pc", resamples=0)
    gone = {"what_if": WhatIfSettings("x", "y"), "effect": EffectSettings("x", "y")}
    app = open_page("what_if", table, causes=causes, roles=Roles("b"), **gone)
    assert "(PC)" in words(view(app, "By the graph"))


def test_unrelated_columns_have_no_effect_in_any_view():
    app = open_page("what_if", simulate(list("abc"), {}, 300), causes=QUICK)
    checked(widget(app.button, "c").click().run())
    assert "No clear effect" in words(reply(reply(app, "a"), "By people"))
    assert "shows no clear change" in words(view(app, "By the graph"))


def test_a_cost_is_weighed_and_does_not_outlive_its_outcome():
    roles = Roles("Spend", better="higher", lever="Email", designs={"Email": "random"})
    app = view(open_page("what_if", emails(), roles=roles), "Is it worth it?")
    assert "“Offer” breaks even at a cost of 2" in words(app)
    checked(widget(app.number_input, "Cost for one case").set_value(1.0).run())
    assert "“Offer” pays if 1 more of “Spend” earns you over 0.4" in words(app)
    checked(widget(app.number_input, "This much for you").set_value(1.0).run())
    assert "“Offer” pays: it gains" in words(app)
    checked(widget(app.selectbox, "Arm to weigh").set_value("Reminder").run())
    assert "“Reminder” probably does not pay" in words(app)
    checked(widget(app.selectbox, "What happens to").set_value("Visited").run())
    assert choices(app).worth.cost is None


def test_a_budget_is_split_within_limits_and_pinned():
    app = view(open_page("what_if"), "Where to spend")
    assert "from “TV spend” and “Print spend” to “Search spend” and “Social spend”" in words(app)
    checked(widget(app.multiselect, "Keep within limits").set_value(["TV spend"]).run())
    checked(widget(app.number_input, "TV spend from").set_value(8000.0).run())
    checked(widget(app.number_input, "Budget for one period").set_value(25000.0).run())
    assert "Spending 25,000 a week in place of 22,200" in words(app)
    assert app.dataframe[0].value["Proposed"][0] == "8,000"
    checked(app.button(key="pin-budget").click().run())
    assert choices(app).report.pins[0].choices.budget.limits == {"TV spend": (8000, None)}
