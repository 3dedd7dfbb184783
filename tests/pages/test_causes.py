import numpy as np
import pytest

from benchmarks.causal_tables import panel_problem
from core import Roles
from core.questions.causes.knowledge import Knowledge
from core.questions.causes.settings import CausalSettings
from core.questions.causes.simulation import simulate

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


def choose(app, label, columns):
    return checked(widget(app.multiselect, label).set_value(columns).run())


def arrows(app):
    return view(app, "Arrows").dataframe[0].value[["Cause", "Effect"]].to_numpy().tolist()


def test_the_sample_opens_on_a_checked_graph_and_every_view_works():
    app = open_page("causes")
    assert "“Moisture (%)” and “Vibration (mm/s)” raise “Defects per 1,000”" in words(app)
    assert "the links show in every" in words(app)
    assert len(arrows(app)) == 9
    assert "Hidden common causes" in words(view(app, "Checks"))
    assert "Round 1" in view(app, "Watch it form").get("plotly_chart")[-1].proto.spec
    assert "known graph: Automatic 0" in words(view(app, "Compare methods"))
    assert "is the cause, the noise" in words(view(app, "One pair"))


def test_knowledge_is_added_refused_when_contradictory_and_removed_one_rule_at_a_time(chain):
    app = open_page("causes", chain, causes=QUICK, roles=Roles())
    press(app, "Forbid")
    checked(widget(app.selectbox, "Arrow to").set_value("c").run())
    assert "You required 1 arrow" in words(press(app, "Require"))
    checked(widget(app.selectbox, "Arrow to").set_value("c").run())
    assert "“**a**” → “c” is both required and forbidden" in words(press(app, "Forbid"))
    assert knowledge(press(app, "Required: **a** → c")) == Knowledge(forbidden=[("**a**", "b")])
    assert [button.disabled for button in app.button if "→" in button.label] == [True, False]


def tiers(app, *members):
    for label, names in zip(("Tier 1: what comes first", "Tier 2"), members, strict=False):
        widget(app.multiselect, label).set_value(names)
    return press(app, "Apply the tiers")


def test_a_lone_tier_counts_and_an_empty_one_shifts_nothing(chain):
    app = open_page("causes", chain, causes=QUICK, roles=Roles())
    assert ["c", "b"] in arrows(tiers(app, ["c"]))
    tiers(app, [], ["**a**"])
    assert ["b", "**a**"] in arrows(app)
    assert knowledge(app).tiers == ((), ("**a**",))
    assert widget(open_page("causes", app.session_state["project"]).multiselect, "Tier 2").value == ["**a**"]


def test_a_contradiction_leaves_the_rule_on_show_to_be_removed(chain):
    known = Knowledge(required=[("b", "c")])
    app = open_page("causes", chain, causes=CausalSettings(knowledge=known, resamples=0), roles=Roles())
    tiers(app, ["c"], ["b"])
    assert "form a loop" in words(app)
    assert knowledge(app) == known
    assert ["c", "b"] in arrows(tiers(press(app, "Required: b → c"), ["c"], ["b"]))


def test_a_grouped_dated_table_needs_no_click_and_says_what_it_assumed():
    app = open_page("causes", panel_problem(2), causes=QUICK)
    assert "“ads” raises “sales” 2 weeks later, and “price” lowers it." in words(app)
    assert "Searched within each “shop” and over delays of up to 4 weeks." in words(app)
    assert "Taken alone, “price” goes the opposite way" in words(app)
    assert "2 weeks later" in app.get("plotly_chart")[0].proto.spec
    for name in ("Checks", "Watch it form", "Compare methods"):
        assert not view(app, name).error
    checked(widget(app.selectbox, "Outcome").set_value("price").run())
    assert "“price” itself seems to move “sales”" in words(app)


def test_too_many_columns_for_a_method_offer_a_way_on():
    wide = simulate([f"x{index}" for index in range(52)], {}, 200)
    app = open_page(
        "causes", wide, causes=CausalSettings(method="pc", resamples=0), roles=Roles(outcome="x51")
    )
    assert "PC takes at most 50 columns" in words(app)
    columns = press(app, "Keep the first 50").session_state["project"].choices.causes.columns
    assert (len(columns), columns[-1]) == (50, "x51")


@pytest.mark.parametrize("resamples", [0, 20])
def test_a_graph_without_arrows_works_in_every_view(resamples):
    app = open_page("causes", simulate(list("abc"), {}, 300), causes=CausalSettings(resamples=resamples))
    for name in ("Checks", "Arrows", "Watch it form", "Compare methods", "One pair"):
        assert "Found no link" in words(view(app, name))
        assert not app.error


def test_bad_input_names_the_cause_and_keeps_the_controls(chain):
    app = open_page(
        "causes", chain.assign(b=1.0, c=np.nan), causes=CausalSettings(("b", "gone", "**a**")), roles=Roles()
    )
    assert "only “**a**” is usable" in unescaped(app.error[0].value)
    assert widget(app.multiselect, "Columns").value == ["b", "**a**"]


def test_where_it_started_opens_on_the_sample_and_takes_a_span_or_a_batch(chain):
    app = open_page("causes", causes=QUICK)
    checked(app.button_group(key="causes-question").set_value("Where did it start?").run())
    assert "it started in “Air flow (m³/min)”" in words(app)

    table = chain.assign(Lot=[f"L{row // 40}" for row in range(len(chain))])
    table.loc[80:119, ["b", "c"]] += 4 * table[["b", "c"]].cov().loc["b"] / table["b"].std()
    app = open_page("causes", table, causes=QUICK, roles=Roles(ignored=["Lot"]))
    checked(app.button_group(key="causes-question").set_value("Where did it start?").run())
    checked(widget(app.selectbox, "The odd rows").set_value("Some rows").run())
    checked(widget(app.number_input, "From row").set_value(81).run())
    assert "In rows 81 to 120, it started in “b”" in words(
        widget(app.number_input, "To row").set_value(120).run()
    )
    checked(widget(app.selectbox, "The odd rows").set_value("A batch, or another label").run())
    assert "“Lot” is “L2”, it started in “b”" in words(choose(app, "Is", ["L2"]))
