import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import InputError, Roles, discover, estimate_effect, prepare

from .tables import WEEKLY, chain, doses, shops, staff


def holds(change, truth, within):
    return change.lower <= truth <= change.upper < change.lower + 2 * within


def status(effect, kind):
    return next(check.status for check in effect.checks if check.kind == kind)


def test_curved_confounding_is_taken_out_and_its_column_is_named():
    effect = estimate_effect(staff(), "Trained", "Pay", ["Age", "Noise"])
    assert holds(effect, 5, 0.7)
    assert effect.naive > 9
    assert effect.gap["Age"] == pytest.approx(effect.naive - effect.estimate, abs=0.3)
    assert (effect.grade, effect.adjusted_for, effect.segments) == ("fair", ("Age", "Noise"), ())
    assert effect.between("Yes", "No") == pytest.approx((-effect.estimate, -effect.upper, -effect.lower))
    assert effect.between(False, True) == effect.change


def test_the_effect_among_the_treated_is_theirs_and_it_is_said_for_whom_it_is_larger():
    rng = np.random.default_rng(1)
    senior = rng.random(1500) < 0.5
    taken = rng.random(1500) < np.where(senior, 0.8, 0.2)
    frame = pd.DataFrame(
        {"senior": senior, "taken": taken, "y": 4 * taken * senior + senior + rng.normal(size=1500)}
    )
    everyone = estimate_effect(frame, "taken", "y", ["senior"])
    assert holds(everyone, 4 * senior.mean(), 0.25)
    assert holds(estimate_effect(frame, "taken", "y", ["senior"], "treated"), 4 * senior[taken].mean(), 0.25)
    assert [each.change(0.95).estimate for each in everyone.segments] == pytest.approx([4, 0], abs=0.25)
    assert everyone.segments[0].rows == senior.sum()


def test_a_u_shape_is_not_averaged_to_nothing():
    frame = doses(np.square)
    effect = estimate_effect(frame, "dose", "y", ["x"])
    assert effect.shape == "turning"
    assert holds(effect, 2 * frame["dose"].mean(), 0.15)
    assert holds(effect.between(0, 2), 4, 0.4)
    assert holds(effect.between(-2, 0), -4, 0.4)
    assert effect.curve["estimate"].idxmin() == pytest.approx(0, abs=0.2)
    assert estimate_effect(doses(lambda dose: 2 * dose), "dose", "y", ["x"]).shape == "straight"


def test_a_slope_that_depends_on_a_confounder_is_not_taken_for_a_bend():
    x, own, noise = np.random.default_rng(0).normal(size=(3, 1000))
    frame = pd.DataFrame({"x": x, "dose": x + own, "y": (x + own) * (1 + x) + noise})
    effect = estimate_effect(frame, "dose", "y", ["x"])
    assert holds(effect, 1, 0.15)
    assert effect.shape == "straight"


@pytest.mark.parametrize("levels", [["red", "green", "blue"], ["Low", "Medium", "High"], [10, 20, 30]])
def test_any_two_values_of_a_category_or_a_scale_can_be_compared(levels):
    x, own, noise = np.random.default_rng(0).normal(size=(3, 900))
    which = np.digitize(0.7 * x + own, [-0.6, 0.6])
    frame = pd.DataFrame(
        {"x": x, "lever": np.array(levels)[which], "y": np.array([0, 3, 1])[which] + 2 * x + noise}
    )
    effect = estimate_effect(frame, "lever", "y", ["x"])
    assert holds(effect.between(levels[0], levels[1]), 3, 0.35)
    assert holds(effect.between(levels[1], levels[2]), -2, 0.35)


def test_a_yes_no_outcome_can_move_against_its_raw_difference():
    rng = np.random.default_rng(0)
    age = rng.normal(size=2500)
    smokes = rng.random(2500) < expit(-age)
    died = rng.random(2500) < expit(2 * age + 0.8 * smokes - 1)
    frame = pd.DataFrame({"age": age, "smokes": smokes, "died": np.where(died, "Yes", "No")})
    effect = estimate_effect(frame, "smokes", "died", ["age"])
    assert effect.naive < 0 < effect.lower
    assert holds(effect, np.mean(expit(2 * age - 0.2) - expit(2 * age - 1)), 0.05)


@pytest.mark.parametrize("delay", [1, 3])
def test_a_delayed_effect_is_found_within_groups_and_totalled(delay):
    frame = shops(delay).sample(frac=1, random_state=0)
    ads = estimate_effect(frame, "ads", "sales", roles=WEEKLY)
    assert holds(ads, 2, 0.15)
    assert ads.delays()["estimate"].tolist() == pytest.approx([0] * delay + [2], abs=0.1)
    price = estimate_effect(frame, "price", "sales", roles=WEEKLY)
    assert price.naive > 0
    assert holds(price, -25, 3.5)
    assert (price.gap.index[0], len(price.delays()), price.period) == ("shop", 1, "week")


def test_a_group_can_be_the_lever_and_its_region_goes_with_it():
    frame = shops().assign(region=lambda rows: rows["shop"] > "Shop C")
    effect = estimate_effect(frame, "shop", "sales", roles=WEEKLY, compare=("Shop A", "Shop F"))
    assert "region" not in effect.adjusted_for
    assert effect.estimate == pytest.approx(600 if "price" in effect.adjusted_for else 525, abs=30)


def test_a_centred_lever_keeps_its_own_units():
    frame = prepare(shops(), centre=["price"], groups=["shop"]).frame
    curve = estimate_effect(frame, "price", "sales", ["ads"], roles=WEEKLY).curve
    assert 8.5 < curve.index[0] < 10.5 < curve.index[-1] < 12.5


def test_two_drifting_series_are_not_taken_for_cause_and_effect():
    def clear(seed):
        walks = np.random.default_rng(seed).normal(0.3, 1, (150, 2)).cumsum(axis=0)
        frame = pd.DataFrame(walks, columns=["a", "b"]).assign(day=pd.date_range("2024-01-01", periods=150))
        return estimate_effect(frame, "a", "b", roles=Roles(time="day")).change.clear

    assert sum(map(clear, range(15))) <= 2


@pytest.mark.parametrize(("groups", "grade"), [(2, "poor"), (16, "fair")])
def test_a_lever_that_is_set_for_whole_groups_has_only_those_to_go_by(groups, grade):
    rng = np.random.default_rng(0)
    group = np.arange(800) % groups
    y = 3 * (group % 2) + rng.normal(size=groups)[group] + rng.normal(size=800)
    effect = estimate_effect(
        pd.DataFrame({"shop": group, "new": group % 2, "y": y}), "new", "y", roles=Roles(groups="shop")
    )
    assert effect.lower < 3 < effect.upper
    assert effect.change.margin > 0.6
    assert (effect.grade, effect.adjusted_for) == (grade, ())


def test_a_category_of_many_levels_is_held_fixed_in_full():
    rng = np.random.default_rng(0)
    town = rng.integers(150, size=900)
    wealth = rng.normal(size=150)[town]
    dose = wealth + rng.normal(size=900)
    frame = pd.DataFrame(
        {"town": [f"T{each}" for each in town], "dose": dose, "y": dose + 4 * wealth + rng.normal(size=900)}
    )
    assert holds(estimate_effect(frame, "dose", "y", ["town"]), 1, 0.1)


def test_it_says_among_whom_the_answer_holds_or_that_there_is_none():
    frame = staff(effect=0)
    old = frame["Age"] > 48
    trained = (frame["Trained"] == "Yes") & ~old
    some = estimate_effect(
        frame.assign(Trained=trained, Pay=frame["Pay"] + 5 * trained), "Trained", "Pay", ["Age"]
    )
    assert holds(some, 5, 0.8)
    assert (some.grade, some.holds_among.beyond) == ("fair", False)
    assert some.holds_among.value == pytest.approx(48, abs=4)
    none = estimate_effect(frame.assign(Trained=old), "Trained", "Pay", ["Age", "Noise"])
    assert (none.grade, status(none, "overlap"), none.deciders, none.change.clear) == (
        "poor",
        "failed",
        ("Age",),
        False,
    )


def test_a_third_level_that_most_rows_never_take_has_a_wide_interval():
    rng = np.random.default_rng(0)
    member = rng.random(900) < 0.4
    plan = np.where(member & (rng.random(900) < 0.5), "gold", rng.choice(["basic", "plus"], 900))
    frame = pd.DataFrame({"member": member, "plan": plan, "y": rng.normal(size=900)})
    effect = estimate_effect(frame, "plan", "y", ["member"])
    assert effect.between("basic", "plus").margin < 0.2 < 1 < effect.between("basic", "gold").margin


def test_a_narrow_interval_around_zero_is_an_answer_and_a_wide_one_is_not():
    many, few = (estimate_effect(staff(rows, effect=0), "Trained", "Pay", ["Age"]) for rows in (2000, 40))
    assert not many.change.clear
    assert (status(many, "width"), status(few, "width")) == ("passed", "caution")


def test_gaps_and_codes_for_missing_do_not_erase_an_effect():
    frame = doses(lambda dose: 2 * dose)
    frame.loc[3, "y"] = 3.4e38
    frame.loc[10:25, "dose"] = -999
    frame.loc[30:50, "x"] = np.nan
    frame.loc[60, "y"] = np.inf
    effect = estimate_effect(frame, "dose", "y", ["x"])
    assert holds(effect, 2, 0.15)
    assert effect.rows == 800 - 18
    assert [note.columns for note in effect.notes if note.kind == "wild"] == [("dose",), ("y",)]


def test_units_change_nothing_else():
    frame = doses(np.tanh, 150)
    plain = estimate_effect(frame, "dose", "y", ["x"])
    scaled = estimate_effect(frame * [1e-6, 1e3, 1e9] + [5, 1e6, 0], "dose", "y", ["x"])
    assert np.array(scaled.change) == pytest.approx(np.array(plain.change) * 1e6, rel=1e-3)


def test_neither_a_mediator_nor_a_consequence_is_held_fixed():
    frame = chain().assign(weather=np.random.default_rng(5).uniform(size=800))
    frame["bonus"] = frame["sales"] + np.random.default_rng(6).uniform(size=800)
    roles = Roles("sales", background=["weather"], consequences=["bonus"])
    effect = estimate_effect(frame, "ads", "sales", roles=roles, after=["visits"])
    assert holds(effect, 2, 0.25)
    assert effect.adjusted_for == ("weather",)
    assert estimate_effect(frame, "ads", "sales", ["bonus"], roles=roles).grade == "poor"
    assert estimate_effect(frame, "bonus", "sales", roles=roles).grade == "poor"


def test_a_column_that_may_be_a_mediator_is_held_fixed_and_doubted():
    frame = chain(noise="normal")
    effect = estimate_effect(frame, "ads", "sales", roles=Roles("sales"))
    assert effect.estimate + effect.swings["visits",] == pytest.approx(2, abs=0.3)
    assert status(effect, "held") == "caution"
    assert not estimate_effect(frame, "ads", "sales", ["visits"]).swings


def test_an_effect_is_a_share_only_where_a_fixed_amount_would_take_rows_below_zero():
    rng = np.random.default_rng(0)
    size = np.repeat([1.0, 3, 9, 27], 100)
    price = rng.uniform(1, 2, 400) + np.log(size) / 8
    at_one = 1000 * size * rng.lognormal(0, 0.2, 400)
    frame = pd.DataFrame({"shop": size, "price": price, "units": at_one * price**-3})
    effect = estimate_effect(frame, "price", "units", [], roles=Roles(groups="shop"))
    assert effect.share(1.4, 2).estimate == pytest.approx(0.7**3 - 1, abs=0.03)
    assert effect.between(1.4, 2).estimate == pytest.approx(at_one.mean() * (2**-3 - 1.4**-3), rel=0.07)
    assert effect.delays(1.4, 2)["estimate"].sum() == pytest.approx(effect.between(1.4, 2).estimate)
    assert effect.curve["lower"].min() > 0
    assert effect.curve["estimate"].iloc[20] == pytest.approx(
        at_one.mean() * effect.curve.index[20] ** -3, rel=0.07
    )
    skewed = frame.assign(units=at_one + 500 * (3 - price))
    assert estimate_effect(skewed, "price", "units", [], roles=Roles(groups="shop")).shares is None


def test_a_whole_is_no_lever_for_its_part():
    rng = np.random.default_rng(0)
    rain = rng.normal(size=150)
    injured = np.round(1500 + 100 * rain + 200 * rng.normal(size=150)).astype(int)
    frame = pd.DataFrame({"rain": rain, "injured": injured, "killed": rng.binomial(injured, 0.1)})
    assert status(estimate_effect(frame, "injured", "killed", []), "part") == "caution"
    assert "held_whole" in {note.kind for note in estimate_effect(frame, "rain", "killed", ["injured"]).notes}


def test_a_product_neither_takes_its_factors_credit_nor_is_held_fixed_against_them():
    rng = np.random.default_rng(0)
    months, fee = rng.uniform(1, 60, (2, 150))
    total = months * fee * rng.normal(1, 0.02, 150)
    frame = pd.DataFrame({"months": months, "fee": fee, "total": total, "y": months + rng.normal(size=150)})
    graph = discover(frame, resamples=0, roles=Roles("y"))
    assert set(graph.order) == {"months", "fee", "y"}
    assert estimate_effect(frame, "months", "y", roles=Roles("y"), graph=graph).adjusted_for == ("fee",)


@pytest.mark.parametrize(
    ("arguments", "options", "said"),
    [
        (("Trained", "Salary"), {}, "no column “Salary”"),
        (("Pay", "Pay"), {}, "both the lever and the outcome"),
        (("Trained", "Pay", ["Pay"]), {}, "“Pay” cannot be held fixed"),
        (("Age", "Pay"), {"among": "treated"}, "no treated rows"),
        (("Trained", "Pay"), {"among": "some"}, "“among” cannot be"),
        (("Trained", "Pay"), {"level": 95}, "level"),
        (("Trained", "Pay", []), {"compare": ("No", "Maybe")}, "no value “Maybe”"),
        (("Trained", "Team"), {}, "“Team” cannot be an outcome"),
        (("Same", "Pay", []), {}, "the same in every row"),
        (("Once", "Pay", []), {}, "in only 1 row"),
        (("Empty", "Pay", []), {}, "at least 12 rows"),
    ],
)
def test_a_bad_question_is_refused_by_name(arguments, options, said):
    frame = staff(60).assign(Team=list("abc") * 20, Same=1.5, Once=np.arange(60) == 7, Empty=np.nan)
    with pytest.raises(InputError, match=said):
        estimate_effect(frame, *arguments, **options)
