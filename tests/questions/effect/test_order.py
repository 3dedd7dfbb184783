"""What is held fixed when people or circumstance decided the lever, and what follows through the graph."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as sm
from scipy.special import ndtr

from benchmarks.known.effects import adverts_that_linger, margins_that_grow_with_the_order
from core import Knowledge, Roles, answer, discover, estimate_effect, what_if
from core.project import Choices, Dataset, Project
from core.questions.answer import directly
from core.questions.asking import ask
from core.questions.causes.settings import CausalSettings
from core.tables.reading.reader import Reading

from .tables import chain


def test_only_the_columns_that_move_the_estimate_are_asked_about_and_the_order_holds_for_every_outcome():
    frame = chain().assign(idle=np.random.default_rng(3).normal(size=800))
    frame["tips"] = frame["visits"] + np.random.default_rng(4).uniform(size=800)
    (asked,) = answer(frame.drop(columns="tips"), "effect", lever="ads", outcome="sales").asks
    assert asked.columns == ("visits",)
    roles = asked.reply(1)
    found = answer(
        frame.drop(columns="sales"), "effect", roles=roles.without(["sales"]), lever="ads", outcome="tips"
    )
    assert not found.asks and found.result.estimate == pytest.approx(1.5, abs=0.15)


def test_the_order_is_shared_with_find_causes_both_ways():
    frame = chain(noise="normal")
    edges = discover(frame, roles=Roles(earlier=[("visits", "ads")]), resamples=0).edges
    assert ("visits", "ads") in zip(edges["cause"], edges["effect"], strict=True)
    tiers = CausalSettings(knowledge=Knowledge([["ads"], ["visits"], ["sales"]]))
    project = Project(Dataset("t", Reading(frame)), Choices(roles=Roles("sales", lever="ads"), causes=tiers))
    assert ask("effect", project, directly).result.estimate == pytest.approx(2, abs=0.3)


def test_no_arrow_found_in_data_frees_a_column_and_the_function_says_what_it_took():
    found = estimate_effect(chain(), "ads", "sales")
    assert found.adjusted_for == ("visits",) and [
        note.weight for note in found.notes if note.kind == "open"
    ] == [2]


def test_a_dose_a_whole_or_a_second_measure_of_the_lever_is_never_held_fixed():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "TV": rng.gamma(3, 9, 600).round(),
            "Radio": rng.gamma(3, 9, 600).round(),
            "Any": rng.random(600) < 0.5,
        }
    )
    frame = frame.assign(
        Both=frame["TV"] + frame["Radio"],
        Euros=(0.91 * frame["TV"]).round(1),
        Size=frame["Any"] * rng.uniform(1, 3, 600),
    )
    frame["Y"] = 2 * frame["TV"] + frame["Radio"] + 9 * frame["Any"] + rng.normal(0, 5, 600)
    assert set(estimate_effect(frame, "TV", "Y").adjusted_for) == {"Radio", "Any", "Size"}
    found = estimate_effect(frame, "Any", "Y")
    assert "Size" not in found.adjusted_for and found.estimate == pytest.approx(9, abs=1)


def test_a_cut_off_that_decides_the_lever_is_named():
    income, noise = np.random.default_rng(0).normal(size=(2, 900))
    frame = pd.DataFrame({"Income": 500 + 90 * income, "Grant": income < 0, "Support": noise - income})
    found = answer(frame, "effect", lever="Grant", outcome="Support")
    assert (
        found.grade == "poor"
        and "A cut-off in “Income” decides “Grant”" in found.headline
        and "500" in found.headline
    )


def test_an_effect_that_fades_slowly_is_followed_to_its_end():
    frame = adverts_that_linger(np.random.default_rng(0)).frame
    found = estimate_effect(frame, "TV", "Revenue")
    assert found.lower < 2 < found.upper and found.estimate == pytest.approx(2, abs=0.4)
    assert found.delays()["estimate"].sum() == pytest.approx(found.estimate)


def test_an_effect_that_grows_with_a_skewed_outcome_is_found_closely():
    cases = [margins_that_grow_with_the_order(np.random.default_rng(seed)) for seed in range(5)]
    found = [
        estimate_effect(case.frame, "Discount", "Profit", ["Line", "Quantity"]).between(0.1, 0.2).estimate
        for case in cases
    ]
    errors = np.array(found) / (-0.1 * 12 * 4.5 * np.mean(1.35 ** np.arange(10))) - 1
    assert abs(errors.mean()) < 0.08 and abs(errors).max() < 0.2


def test_the_hidden_cause_figure_rests_on_the_partial_r_squared_however_the_rows_are_clustered():
    rng = np.random.default_rng(0)
    shop = np.arange(1200) % 12
    x, z, noise = rng.normal(size=(3, 1200))
    frame = pd.DataFrame(
        {"shop": shop, "x": x + z, "z": z, "y": (0.6 + 0.5 * rng.normal(size=12)[shop]) * x + z + noise}
    )
    fit = sm.ols("y ~ x + z + C(shop)", frame).fit()
    f2 = fit.tvalues["x"] ** 2 / fit.df_resid
    found = estimate_effect(frame, "x", "y", ["z"], roles=Roles("y", groups=["shop"]))
    assert found.sensitivity.robustness == pytest.approx((np.sqrt(f2**2 + 4 * f2) - f2) / 2, abs=0.02)


def test_a_value_that_is_set_follows_the_graphs_curves_and_chances():
    rng = np.random.default_rng(0)
    heat = rng.uniform(150, 250, 2000)
    quality = 90 - 0.006 * (heat - 205) ** 2 + rng.uniform(-3, 3, 2000)
    frame = pd.DataFrame(
        {"Heat": heat, "Quality": quality, "Returned": rng.random(2000) < ndtr((78 - quality) / 5)}
    )
    known = Knowledge(required=[("Heat", "Quality"), ("Quality", "Returned")])
    graph = discover(frame, knowledge=known, resamples=0)
    for value in (205, 245):
        scenario = what_if(graph, "Heat", "Returned", {"Heat": value}).scenario
        truth = 90 - 0.006 * (value - 205) ** 2
        assert scenario.loc["Quality", "after"] == pytest.approx(truth, abs=0.5)
        chance = scenario.loc["Returned", ["lower", "after", "upper"]]
        assert chance["after"] == pytest.approx(ndtr((78 - truth - np.linspace(-3, 3)) / 5).mean(), abs=0.04)
        assert 0 < chance["lower"] < chance["after"] < chance["upper"] < 1
