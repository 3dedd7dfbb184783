import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as sm

from benchmarks.known_answers import trial
from core import InputError, Roles, answer, estimate_effect, impact, to_panel

from .tables import rollout

ROLES = Roles("Sales", "Week", ["Shop"])


def rolled_out(frame, **options):
    return answer(frame, "effect", roles=ROLES, lever="Scheme", outcome="Sales", design="rollout", **options)


def test_it_is_the_average_gap_from_a_plain_regression_on_the_untreated_rows():
    frame = rollout([8, 16, 24] * 4, 15, gain=lambda since: 5.0 * since).sample(frac=0.9, random_state=0)
    usual, treated = frame[~frame["Scheme"]], frame[frame["Scheme"]]
    gaps = treated["Sales"] - sm.ols("Sales ~ C(Week) + C(Shop)", usual).fit().predict(treated)
    found = rolled_out(frame)
    assert found.result.estimate == pytest.approx(gaps.mean(), abs=1e-4)
    assert found.result.by_period.loc[[-2, 0, 10], "estimate"].tolist() == pytest.approx([0, 0, 50], abs=4)
    assert found.grade == "good" and "The effect grew" in found.headline


def test_without_a_design_it_is_taken_for_a_rollout_and_that_is_said():
    found = estimate_effect(rollout([8, 16, 24] * 3, gain=lambda since: 5.0 * since), "Scheme", "Sales")
    assert (found.design, found.grade, found.notes[0].weight) == ("rollout", "fair", 2)


def test_groups_that_had_drifted_apart_before_are_not_reliable():
    assert "already drifted" in rolled_out(rollout([15, 20, 25] * 2, drift=1.5)).reason


def test_one_start_is_the_same_on_both_pages_and_from_picked_dates():
    frame = rollout([30, 30])
    start = frame["Week"].unique()[30]
    event = impact(
        to_panel(frame, "Week", series="Shop", value="Sales"),
        start,
        ["Shop 0", "Shop 1"],
        0.95,
        combine="mean",
    )
    picked = estimate_effect(
        frame.drop(columns="Scheme"), "Refit", "Sales", starts={"Shop 0": start, "Shop 1": start}
    )
    assert rolled_out(frame).result.change == pytest.approx(event.interval) == picked.change


def test_three_periods_before_are_enough_among_many_groups():
    frame = rollout([3], 25, 6)
    means = frame.groupby([frame["Shop"] == "Shop 0", frame["Week"] >= frame["Week"].unique()[3]])[
        "Sales"
    ].mean()
    plain = np.diff(np.diff(means.unstack()), axis=0).item()
    event = answer(frame.drop(columns="Scheme"), "impact", start="2023-01-23", treated="Shop 0")
    for found in (rolled_out(frame), event):
        assert found.result.estimate == pytest.approx(plain) and found.grade == "good"
    with pytest.raises(InputError, match="unaffected series"):
        answer(rollout([3], 5, 6).drop(columns="Scheme"), "impact", start="2023-01-23", treated="Shop 0")


def test_placebos_are_whole_shops():
    assert sum(trial("campaign_in_whole_shops_without_effect", seed)["right"] for seed in range(12)) >= 9


def test_a_shops_products_add_no_precision():
    single = rollout([10, 20, 30])
    products = pd.concat(
        single.assign(Product=name, Sales=single["Sales"] + k) for k, name in enumerate("PQR")
    )
    found = estimate_effect(
        products, "Scheme", "Sales", design="rollout", roles=Roles("Sales", "Week", ["Shop", "Product"])
    )
    assert found.change == pytest.approx(rolled_out(single).result.change, rel=1e-3)


def test_a_start_everywhere_at_once_is_refused_with_what_to_do():
    with pytest.raises(InputError, match="What changed"):
        rolled_out(rollout([20] * 12))
