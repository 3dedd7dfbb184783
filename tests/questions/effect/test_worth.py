import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from core import InputError, Roles, answer, estimate_effect, net_gain

from .tables import emails, rollout, staff

RANDOM = Roles("Spend", better="higher", lever="Email", designs={"Email": "random"})


def test_the_gain_is_that_of_the_plain_difference_in_the_best_arm():
    frame = emails()
    found = answer(frame, "worth", roles=RANDOM, cost=1.0, value=0.5, cases=1000)
    spend = frame.groupby("Email")["Spend"]
    lift = 0.5 * (spend.mean()["Offer"] - spend.mean()["No email"])
    error = 0.5 * np.hypot(spend.sem()["Offer"], spend.sem()["No email"])
    gain = found.result
    assert gain.break_even.estimate == pytest.approx(lift)
    assert gain.total == pytest.approx(1000 * (lift - 1 + 1.96 * error * np.array([0, -1, 1])), abs=5)
    assert gain.chance == pytest.approx(norm.cdf((lift - 1) / error), abs=0.01)
    assert found.grade == answer(frame, "effect", roles=RANDOM).grade and "“Offer”" in found.headline


def test_a_split_is_of_the_best_arm_and_not_of_the_largest():
    frame = emails()
    frame = frame[(frame["Email"] != "Offer") | (frame.index < 6000)]
    found = answer(frame, "worth", roles=RANDOM, by="Channel", cost=1.0, value=1.0)
    assert found.result.move.end == found.result.effect.compared[1] == "Offer"


def test_a_loss_is_told_without_signs():
    frame = emails()
    even = answer(frame, "worth", roles=RANDOM).result.break_even
    near = answer(frame, "worth", roles=RANDOM, cost=even.estimate + 0.1, value=1.0).headline
    assert "may or may not pay: it loses about 0.1 a case (95% interval: from a loss of" in near
    far = answer(frame, "worth", roles=RANDOM, cost=even.upper + 1, value=1.0)
    assert "does not pay: it loses" in far.headline and "−" not in far.headline + near


def test_where_less_is_better_a_rise_is_a_loss():
    roles = Roles("Pay", better="lower", lever="Trained", designs={"Trained": "observed"})
    found = answer(staff(), "worth", roles=roles, adjust_for=["Age"])
    assert found.result.per_case.lower < -5 < found.result.per_case.upper
    assert "does not pay even if it is free" in found.headline


def test_a_rollouts_cases_are_its_treated_rows():
    roles = Roles("Sales", "Week", ("Shop",))
    effect = estimate_effect(rollout([10, 20, 30]), "Scheme", "Sales", design="rollout", roles=roles)
    gain = net_gain(effect, cost=10)
    assert gain.cases == 60 and gain.total.lower < 60 * 20 < gain.total.upper


def segmented(lifts, seed):
    random = np.random.default_rng(seed)
    kind, sent = random.integers(len(lifts), size=3000), random.random(3000) < 0.5
    spend = 10 + sent * np.array(lifts)[kind] + random.normal(0, 3, 3000)
    return pd.DataFrame({"Kind": np.array(list("ABCDEFGH"))[kind], "Email": sent, "Spend": spend})


def test_it_says_for_whom_it_pays():
    found = answer(segmented([3, 0.2], 0), "worth", roles=RANDOM, by="Kind", cost=1.0, value=1.0)
    assert found.advice == "On these figures, do it only where “Kind” is “A”."
    assert found.result.targeting.lower < 0.8 / 2 < found.result.targeting.upper


def test_picking_lucky_segments_gains_nothing_on_held_out_rows():
    held_out, seen = [], []
    for seed in range(20):
        effect = estimate_effect(segmented([1] * 8, seed), "Email", "Spend", design="random", by="Kind")
        gain = net_gain(effect, cost=1.0, value=1.0)
        held_out.append(gain.targeting.estimate)
        seen.append(gain.segments["share"] @ gain.segments["gain"].clip(lower=0))
    assert np.mean(seen) > 0.1 and np.mean(held_out) < 0.03


@pytest.mark.parametrize("settings", [{"value": 0}, {"cost": float("nan")}, {"cases": 0}])
def test_senseless_prices_are_refused(settings):
    with pytest.raises(InputError):
        answer(emails(300), "worth", roles=RANDOM, **settings)
