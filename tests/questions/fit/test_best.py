"""Unusual rows, and the best setting."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, Roles, answer, best_setting, fit_curve
from core.project import Choices, Project
from core.questions.fit.best.text import best_notes, best_story
from core.questions.fit.predictions import predictions
from core.questions.fit.settings import BestSettings, FitSettings
from core.questions.fit.text import fit_story

from .test_auto import auto, normal


@pytest.fixture(scope="module")
def oven():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"heat": random.uniform(100, 200, 400), "minutes": random.integers(10, 60, 400)})
    frame["tin"] = random.choice(["steel", "glass"], 400)
    truth = 80 - ((frame.heat - 160) / 10) ** 2 + 0.2 * frame.minutes + 3 * (frame.tin == "glass")
    return auto(frame.assign(y=truth + random.normal(0, 0.5, 400)))


def test_the_best_setting_is_the_true_peak(oven):
    best = best_setting(oven)
    assert best.setting == {"heat": pytest.approx(160, abs=3), "minutes": 59, "tin": "glass"}
    assert best.lower < 80 + 0.2 * 59 + 3 < best.upper
    assert best.predicted == pytest.approx(oven.predict(best.row)["mean"][0])
    assert list(best.nearest["heat"]) == pytest.approx([160] * 5, abs=15)


def test_fixed_values_limits_and_goals_are_kept(oven):
    best = best_setting(oven, "min", fixed={"tin": "GLASS", "minutes": 30}, limits={"heat": (130, None)})
    assert best.setting == {"heat": pytest.approx(200, abs=1), "minutes": 30, "tin": "glass"}
    assert best_setting(oven, limits={"heat": (110, 140)}).setting["heat"] == 140
    assert best_setting(oven, 70).estimate == pytest.approx(70, abs=0.1)
    assert (
        "No setting like those seen reaches 500"
        in best_story(best_setting(oven, 500), fit_story(oven)).verdict.reason
    )


def test_only_rows_that_share_a_fixed_value_bear_a_setting_out():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": random.uniform(0, 10, 200), "days": random.choice([7, 28, 29, 365], 200)})
    fit = auto(frame.assign(y=frame.dose + np.log(frame.days) + random.normal(0, 0.1, 200)))
    best = best_setting(fit, fixed={"days": 28})
    assert set(best.nearest["days"]) == {28}
    assert best_story(best, fit_story(fit)).answer.startswith("For “days” at 28, “y” is highest with “dose”")
    assert [note.columns for note in best_notes(best) if note.kind == "edge"] == [("dose",)]


@pytest.mark.parametrize(("strength", "status"), [(0.3, "passed"), (3, "caution")])
def test_a_chance_is_not_promised_beyond_what_rows_can_show(strength, status):
    x, random = normal(600, "ab")
    fit = auto(x.assign(y=random.logistic(size=600) < strength * (x.a + x.b)))
    assert best_story(best_setting(fit, "min"), fit_story(fit)).checks[0].status == status


def test_a_summers_heat_in_winter_is_unusual():
    days = pd.date_range("2020", periods=1000)
    heat = 15 - 12 * np.cos(2 * np.pi * days.day_of_year / 365) + np.random.default_rng(0).normal(size=1000)
    fit = auto(pd.DataFrame({"day": days, "heat": heat, "y": heat + np.arange(1000) % 3}))
    asked = pd.DataFrame({"day": pd.to_datetime(["2021-07-10", "2021-01-10"]), "heat": 26.0})
    assert list(fit.unusual(asked)) == [False, True]


def test_a_fixed_value_far_from_the_rows_is_flagged(oven):
    best = best_setting(oven, fixed={"minutes": 300})
    assert best.unusual
    assert best_story(best, fit_story(oven)).verdict.grade == "poor"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "most"}, "cannot be “most”"),
        ({"fixed": {"salt": 1}}, "no input “salt”"),
        ({"fixed": {"tin": "clay"}}, "“tin” is “clay”"),
        ({"limits": {"heat": (150, 120)}}, "above its upper limit"),
        ({"limits": {"heat": 150}}, "two values"),
        ({"limits": {"tin": ("glass", "steel")}}, "no order"),
    ],
)
def test_bad_input_is_named(oven, options, message):
    with pytest.raises(InputError, match=message):
        best_setting(oven, **options)


@pytest.mark.parametrize("basis", ["auto", "polynomial"])
def test_a_mix_that_never_occurs_is_flagged_and_not_proposed(basis):
    random = np.random.default_rng(0)
    parts = pd.DataFrame(100 * random.dirichlet([3, 3, 3], 600), columns=list("abc"))
    frame = parts.assign(y=parts.a + 0.9 * parts.b + random.normal(size=600))
    fit = fit_curve(frame[:300], "y", list("abc"), basis=basis)
    assert not fit.unusual(frame[:300]).any()
    assert fit.unusual(frame[300:]).mean() < 0.05
    heaped = pd.DataFrame({"a": [55.0], "b": [55.0], "c": [30.0]})
    assert fit.unusual(heaped).all()
    assert "combination" in predictions(fit, heaped)["remark"][0]
    assert sum(best_setting(fit).setting.values()) == pytest.approx(100, abs=1e-4)


def test_the_luck_of_picking_the_best_is_taken_off():
    misses = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame({"kind": np.repeat(list("abcdefghijklmno"), 5), "y": random.normal(size=75)})
        best = best_setting(fit_curve(frame, "y", ["kind"], method="ml"))
        misses.append((best.predicted, best.estimate))
    uncorrected, corrected = np.mean(misses, axis=0)
    assert abs(corrected) < 0.5 * uncorrected


def test_a_mix_keeps_its_total_around_a_fixed_ingredient():
    random = np.random.default_rng(0)
    parts = pd.DataFrame(100 * random.dirichlet([2] * 4, 300), columns=list("abcd")).round(1)
    parts["d"] = (100 - parts.a - parts.b - parts.c).round(1)
    fit = auto(parts.assign(y=parts.b - (parts.c - 20) ** 2 / 20 + random.normal(size=300)))
    best = best_setting(fit, fixed={"a": 55})
    assert sum(best.setting.values()) == pytest.approx(100, abs=1e-6)
    assert best.estimate < 45 - 10 + 5 + 1  # With c at 10 and nothing for d, y is 30.
    with pytest.raises(InputError, match="tied by arithmetic"):
        best_setting(fit, fixed={"a": 55, "b": 50})


@pytest.mark.parametrize(
    "formula",
    [lambda a, b: a * b, lambda a, b: a * (1 - b / 100), lambda a, b: a / b, lambda a, b: a - 2 * b],
)
def test_an_input_that_is_worked_out_from_others_follows_them(formula):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.uniform(10, 30, (300, 2)).round(1), columns=["a", "b"])
    frame["c"] = formula(frame.a, frame.b).round(3)
    fit = auto(frame.assign(y=frame.c / frame.c.std() - frame.a / 20 + random.normal(0, 0.1, 300)))
    setting = best_setting(fit, fixed={"b": 22}).setting
    assert setting["c"] == pytest.approx(formula(setting["a"], 22), abs=1e-3)


def test_only_what_can_be_set_is_set_and_only_to_values_seen_together():
    x, random = normal(200, "abcdefgh")
    x["Week"] = pd.date_range("2020-01-06", periods=200, freq="7D")
    x["Rival"] = np.cos(2 * np.pi * x.Week.dt.day_of_year / 365) + random.normal(0, 0.1, 200)
    x["Fair"], x["Advent"] = (x.index == 70) * 1, (x.Week.dt.month == 12) * 1
    x["Web"] = random.integers(0, 2, 200)
    x["Shop"] = (1 - x.Web) * random.integers(0, 2, 200)
    x["y"] = x.a + 3 * x.Rival + 20 * x.Fair + 4 * x.Advent + 2 * x.Web + x.Shop + random.normal(0, 0.3, 200)
    found = answer(x, "best", roles=Roles("y", "Week"), goal="max", fixed={"Week": "2021-07-05", "Rival": -1})
    assert [found.result.setting[name] for name in ("Fair", "Advent", "Web", "Shop")] == list("0010")
    assert "Fair" not in found.headline
    assert {"Week", "Rival"} <= set(
        answer(x, "best", roles=Roles("y", "Week"), goal="max").result.settings.fixed
    )


def test_a_goal_does_not_outlive_its_target():
    project = Project(None, Choices(fit=FitSettings("Price", ("Age",)), best=BestSettings(900_000)))
    assert project.choose(fit=FitSettings("Price", ("Age", "Area"))).choices.best == BestSettings(900_000)
    assert project.choose(fit=FitSettings("Area", ("Age",))).choices.best is None
