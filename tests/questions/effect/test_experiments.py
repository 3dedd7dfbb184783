import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as sm
from scipy import stats

from core import InputError, Roles, answer, estimate_effect

from .tables import emails


def at_random(frame, lever="Email", outcome="Spend", **options):
    return answer(frame, "effect", lever=lever, outcome=outcome, design="random", **options)


def two_arms(sizes=(3000, 3000), seed=0):
    rng = np.random.default_rng(seed)
    arm = np.repeat(["A", "B"], sizes)
    return pd.DataFrame(
        {"Arm": arm, "Prior": rng.normal(size=len(arm)), "Y": rng.normal(10 + 0.5 * (arm == "B"))}
    )


def test_every_arm_is_what_a_pivot_table_and_welchs_test_give():
    frame = emails()
    found = at_random(frame)
    arms, groups = found.result.arms, frame.groupby("Email")["Spend"]
    assert arms["size"].to_dict() == groups.size().to_dict()
    assert arms["average"].to_dict() == pytest.approx(groups.mean().to_dict())
    welch = stats.ttest_ind(groups.get_group("Offer"), groups.get_group("No email"), equal_var=False)
    assert tuple(arms.loc["Offer", ["lower", "upper"]]) == pytest.approx(
        welch.confidence_interval(), abs=0.01
    )
    assert arms.loc["Offer", "relative"] == pytest.approx(
        arms["average"]["Offer"] / arms["average"]["No email"] - 1
    )
    assert arms["clear"].to_dict() == {"No email": False, "Offer": True, "Reminder": False}
    assert found.grade == "good" and found.headline.startswith("“Offer” raised")


def test_without_a_design_a_stage_of_the_outcome_is_not_held_fixed_and_the_answer_asks():
    frame = emails()
    found = estimate_effect(frame, "Email", "Spend", compare=("No email", "Offer"))
    assert found.lower < 2.4 < found.upper and "Visited" not in found.adjusted_for and found.grade != "good"
    (ask,) = answer(frame, "effect", lever="Email", outcome="Spend").asks
    assert ask.options[0].startswith("At random")
    assert answer(frame, "effect", roles=ask.reply(0), lever="Email", outcome="Spend").grade == "good"


def test_columns_from_before_are_lins_regression():
    frame = two_arms((300, 500)).eval("Y = Y + 3 * Prior").eval("Prior = Prior - Prior.mean()")
    found = at_random(frame, "Arm", "Y", adjust_for=["Prior"]).result
    lin = sm.ols("Y ~ Arm * Prior", frame).fit(cov_type="HC2")
    assert found.change == pytest.approx((lin.params["Arm[T.B]"], *lin.conf_int().loc["Arm[T.B]"]), abs=0.003)


@pytest.mark.parametrize(("sizes", "weight"), [((3000, 3050), None), ((3000, 2700), 2), ((4000, 1000), 1)])
def test_an_uneven_split_is_a_warning_unless_chance_or_a_plan_explains_it(sizes, weight):
    found = at_random(two_arms(sizes), "Arm", "Y")
    assert next((note.weight for note in found.result.notes if note.kind == "split"), None) == weight
    assert (found.grade == "good") == (weight != 2)
    assert at_random(two_arms(sizes), "Arm", "Y", planned_split=True).grade == "good"


def test_arms_that_differed_beforehand_are_a_warning():
    frame = two_arms().assign(Prior=lambda rows: rows["Prior"] + 0.3 * (rows["Arm"] == "B"))
    early = at_random(frame, "Arm", "Y", roles=Roles("Y", background=["Prior"]))
    assert early.grade == "fair" and "already differed in “Prior”" in early.reason
    assert any("also differ in “Prior”" in note for note in at_random(frame, "Arm", "Y").context)


def test_copying_each_users_rows_adds_no_precision():
    once = two_arms((200, 200)).assign(User=[f"u{k:04}" for k in range(400)])
    often = once.loc[once.index.repeat(5)].assign(Prior=np.random.default_rng(1).normal(size=2000))
    single, several = (at_random(frame, "Arm", "Y").result for frame in (once, often))
    assert several.change == pytest.approx(single.change, abs=1e-3) and list(several.arms["size"]) == [
        200,
        200,
    ]


@pytest.mark.parametrize("outcome", ["Orders", "Rate"])
@pytest.mark.parametrize("days", [1, 14])
def test_totals_give_the_rate_of_sums(outcome, days):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"Date": pd.date_range("2025-03-03", periods=days).repeat(2), "Arm": ["A", "B"] * days}
    )
    frame["Visitors"] = rng.poisson(np.tile([8000, 2000], days) * np.repeat(rng.uniform(0.3, 2, days), 2))
    frame["Orders"] = rng.binomial(frame["Visitors"], np.tile([0.05, 0.07], days))
    frame["Rate"] = (frame["Orders"] / frame["Visitors"]).round(6)
    sums = frame.groupby("Arm")[["Orders", "Visitors"]].sum()
    rates = sums["Orders"] / sums["Visitors"]
    found = at_random(frame, "Arm", outcome).result
    assert found.estimate == pytest.approx(rates["B"] - rates["A"], abs=1e-6)
    binomial = 1.96 * (rates * (1 - rates) / sums["Visitors"]).sum() ** 0.5
    assert found.change.margin == pytest.approx(binomial, rel=0.01 if days == 1 else 0.5)


def test_counted_rows_are_their_cases():
    counts = pd.DataFrame(
        {"Arm": [*"AABB"], "Bought": ["No", "Yes"] * 2, "Count": [900_000, 50_000, 899_000, 51_000]}
    )
    found = at_random(counts, "Arm", "Bought").result
    assert found.change == pytest.approx(1000 / 950_000 + np.array([0, -1, 1]) * 0.000638, abs=3e-6)


def test_a_split_is_honest_about_chance():
    alike = [
        at_random(emails(3000, seed=seed), by="Channel", compare=("No email", "Offer")).result
        for seed in range(20)
    ]
    assert sum(each.segments_differ for each in alike) <= 3
    frame = two_arms().assign(Y=lambda rows: rows["Y"] + (rows["Arm"] == "B") * (rows["Prior"] > 0))
    found = at_random(frame, "Arm", "Y", by="Prior").result
    assert found.segments_differ and list(found.by_segment["lift"]) == pytest.approx(
        [0.5, 0.5, 1.5, 1.5], abs=0.2
    )


def test_with_nothing_clear_it_says_what_is_ruled_out_and_how_many_rows_would_settle_it():
    found = at_random(two_arms((25, 25), seed=4), "Arm", "Y")
    assert "rules out a change below" in found.headline and found.grade == "fair"
    assert any("more rows would" in note for note in found.context)


def test_a_few_prices_are_arms_and_many_are_a_curve():
    rng = np.random.default_rng(0)
    for prices in (rng.choice([10, 12, 15], 900), rng.uniform(10, 15, 900)):
        frame = pd.DataFrame({"Price": prices, "Units": 50 - 2 * prices + rng.normal(size=900)})
        found = at_random(frame, "Price", "Units")
        assert found.grade == "good" and found.result.between(10, 15).estimate == pytest.approx(-10, abs=0.4)


def test_totals_that_show_no_variation_are_refused():
    frame = pd.DataFrame({"Arm": ["A", "B"], "Visitors": [900, 950], "Revenue": [5120.5, 6011.25]})
    with pytest.raises(InputError, match="only one row"):
        at_random(frame, "Arm", "Revenue")


def test_it_reports_its_progress_and_refuses_too_many_rows(monkeypatch):
    steps = []
    estimate_effect(two_arms(), "Arm", "Y", design="random", progress=steps.append)
    assert "Comparing the arms" in {step.message for step in steps}
    monkeypatch.setattr("core.questions.effect.analysis.MAX_DESIGNED_ROWS", 5999)
    with pytest.raises(InputError, match="up to 5,999 rows"):
        estimate_effect(two_arms(), "Arm", "Y", design="random")
