"""What a grade promises, whatever the question."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from benchmarks.known.cases import KINDS
from benchmarks.known_answers import trial
from benchmarks.sweep import sweep
from core import Roles, answer, estimate_effect, find_drivers, fit_curve, propose_roles, to_panel
from core.questions.grading import Finding, judge

JARGON = (
    "equal weight|left unexplained|one not,|all but|memory|\\bND\\b|\\bseed|resample|standard "
    "deviation|[a-z]_[a-z]"
)


def priced(rows=600, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"Discount": random.uniform(0, 0.4, rows).round(2), "Size": random.gamma(5, 2, rows)}
    )
    return frame.assign(Margin=20 - 50 * frame["Discount"] + frame["Size"] + random.laplace(0, 2, rows))


def test_the_worst_finding_about_the_headline_decides_and_a_warning_is_never_reliable():
    fine, doubt = Finding("passed", "", "Fine."), Finding("caution", "", "Doubt.")
    assert judge([fine, Finding("failed", "", "Elsewhere.", aside=True)], "Sound.") == ("good", "Sound.")
    assert judge([fine], "Sound.", ["A far value."]) == ("fair", "A far value.")
    assert judge([fine, doubt], "Sound.", ["A far value."]) == ("fair", "Doubt.")
    assert judge([]).grade == "fair"


@pytest.mark.parametrize("name", KINDS)
def test_a_reliable_answer_is_right_on_a_table_whose_answer_is_known(name):
    found = trial(name, 0)
    assert not found["wrong_sign"] and found["grade"] != "poor"
    if found["question"] in ("summary", "change", "drivers", "fit") and found["answerable"]:
        assert (found["grade"], found["right"]) == ("good", True)


@pytest.mark.parametrize(
    "name", ["orders_by_month", "a_chance_near_its_bounds", "monthly_revenue", "house_values"]
)
def test_every_question_survives_a_small_sweep_in_plain_words(name):
    frame = KINDS[name](np.random.default_rng(1)).frame
    swept = sweep("Table", frame.to_csv(index=False).encode(), len(name))
    assert not swept.faults
    assert not [line for line in swept.sentences if re.search(JARGON, line.partition(": ")[2])]


@pytest.mark.parametrize("question", ["effect", "what_if", "causes", "best"])
def test_what_a_change_would_do_is_never_reliable_from_observed_rows(question):
    settings = {"effect": {"lever": "Discount"}, "what_if": {"cause": "Discount"}}.get(question, {})
    found = answer(priced(), question, roles=Roles("Margin", background=["Size"]), **settings)
    assert found.grade == "fair" and "not set at random" in found.reason


@pytest.mark.parametrize(("better", "words"), [("higher", "lowering"), ("lower", "raising"), (None, None)])
def test_advice_goes_the_way_that_the_user_called_better(better, words):
    found = answer(
        priced(), "effect", roles=Roles("Margin", background=["Size"], better=better), lever="Discount"
    )
    sign = "+" if better == "higher" else "−"
    assert (
        re.search(rf"Try {words} “Discount”.* about \{sign}5", found.advice) if better else not found.advice
    )


@pytest.mark.parametrize(("rows", "grade"), [(40, "fair"), (1500, "good")])
def test_no_driver_is_reliable_only_with_the_rows_to_show_one(rows, grade):
    frame = priced(rows).assign(Margin=np.random.default_rng(6).normal(size=rows))
    found = answer(frame, "drivers", outcome="Margin")
    assert found.grade == grade and ("cannot rule" in found.headline) == (grade == "fair")


def test_a_fit_that_does_not_beat_the_average_is_not_reliable():
    frame = priced().assign(Margin=np.random.default_rng(5).normal(size=600))
    assert answer(frame, "fit", target="Margin").grade == "fair"


def test_the_groups_own_levels_are_not_passed_off_as_explained():
    frame = priced().assign(Shop=np.repeat([f"Shop {k}" for k in range(20)], 30))
    frame["Margin"] += np.repeat(np.arange(20) * 40, 30)
    reason = answer(frame, "drivers", roles=Roles("Margin", groups=["Shop"])).reason
    truth = 1 - 8 / (8 + 50**2 * 0.4**2 / 12 + 20)
    assert int(re.search(r"(\d+)% of the rest", reason)[1]) == pytest.approx(100 * truth, abs=4)


@pytest.mark.parametrize("seed", range(4))
def test_a_target_with_many_zeros_does_not_make_the_fit_explode(seed):
    random = np.random.default_rng(seed)
    income = random.lognormal(3.5, 0.7, 400)
    frame = pd.DataFrame({"Income": income, "Limit": 50 * income + random.normal(2500, 1300, 400)})
    frame["Owed"] = np.maximum(
        0.33 * frame["Limit"] - 10 * income - 650 + random.normal(0, 10, 400), 0
    ).round()
    assert fit_curve(frame, "Owed", ["Income", "Limit"], basis="auto").explained > 0.95


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lever", ["Dose", "High"])
def test_a_chance_stays_within_its_bounds_however_strong_the_lever(lever, seed):
    random = np.random.default_rng(seed)
    age = random.normal(size=500)
    dose = age / 2 + random.normal(size=500)
    steep = 3 * dose if lever == "Dose" else 5 * (dose > 0) - 2.5
    frame = pd.DataFrame(
        {"Age": age, "Dose": dose, "High": dose > 0, "Cured": random.random(500) < ndtr(steep + age / 2)}
    )
    found = estimate_effect(frame, lever, "Cured", ["Age"])
    change = found.between(*((-2, 2) if lever == "Dose" else (False, True)))
    assert 0.5 > 1 - change.estimate >= 1 - change.upper >= 0 and change.lower >= -1
    assert found.curve.stack().between(0, 1).all()
    if lever == "Dose":
        assert np.abs(found.between(-30, 30)).max() <= 1
        truth = (ndtr(1.5 + age / 2) - ndtr(-1.5 + age / 2)).mean()
        assert found.between(-0.5, 0.5).estimate == pytest.approx(truth, abs=0.1)


def test_columns_that_offset_each_other_hold_no_more_than_all_of_the_variation():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 800))
    table = find_drivers(
        pd.DataFrame({"A": a, "B": 0.65 * a + 0.76 * b, "Y": a - (0.65 * a + 0.76 * b) + noise / 9}), "Y"
    ).table
    assert table["clear"].all() and table["importance"].sum() <= 1 + 1e-9
    assert table[["lower", "upper"]].stack().between(0, 1).all()


def test_rounding_error_is_no_finding():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"Region": random.choice(["North", "East"], 500), "Quantity": random.integers(1, 9, 500)}
    )
    frame = frame.assign(Price=random.uniform(2, 30, 500).round(2)).eval("Revenue = Quantity * Price")
    assert not {"Quantity", "Price"} & set(estimate_effect(frame, "Region", "Revenue").adjusted_for)
    held = answer(frame, "effect", lever="Region", outcome="Revenue", adjust_for=["Quantity", "Price"])
    assert (held.grade, held.result.estimate) == ("poor", 0) and "cannot tell" in held.headline


def test_a_column_of_mostly_zeros_is_no_factor():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Thefts": random.gamma(9, 200, 550), "Fires": random.gamma(4, 1.2, 550)})
    frame["Trend"] = np.where(np.arange(550) < 11, np.arange(550) + 1, 0)
    assert not propose_roles(frame, "Fires").suspects


def test_the_adjusted_change_is_the_change_less_the_parts_that_are_told():
    days = pd.date_range("2021-01-01", "2023-12-31")
    noise = np.random.default_rng(0).normal(0, 4, len(days))
    frame = pd.DataFrame(
        {
            "Date": days,
            "Sales": 100 + 60 * np.sin(days.day_of_year / 58.1) + 30 * (days.day_of_week == 5) + noise,
        }
    )
    found = answer(frame, "change", before=("2023-01-01", "2023-01-31"), after=("2023-04-01", "2023-04-30"))
    (said,) = (note for note in found.context if note.kind == "explained")
    parts = sum(float(each.replace("−", "-").replace(",", "")) for each in re.findall(r"[+−][\d,.]+", said))
    adjusted = float(re.search(r"the change is (\S+)%", found.reason)[1].replace("−", "-"))
    assert adjusted == pytest.approx(100 * (found.result.total - parts) / found.result.before, abs=1.5)


def test_a_label_that_series_change_is_not_where_the_change_came_from():
    frame = pd.DataFrame(
        [(year, f"State {k}") for year in range(2001, 2011) for k in range(12)], columns=["Year", "State"]
    )
    frame["Law"] = np.where(np.arange(120) % 12 < frame["Year"] - 2002, "yes", "no")
    frame["Accidents"] = np.random.default_rng(0).poisson(900, 120)
    assert answer(frame, "change", value="Accidents").result.by == ("State",)
    assert "the rows where “Law” is “" in answer(frame, "change", value="Accidents", by="Law").headline


@pytest.mark.parametrize("name", ["time", "Zeit", "時間"])
def test_years_with_a_fraction_are_months(name):
    frame = pd.DataFrame({name: (1990 + np.arange(36) / 12).round(3), "Sales": np.arange(36.0)})
    assert to_panel(frame).index[-1] == pd.Timestamp("1992-12-01")


@pytest.mark.parametrize("question", ["summary", "drivers", "change", "forecast"])
def test_an_arrow_backed_frame_gives_the_same_answer(question):
    frame = KINDS["shops_that_grow"](np.random.default_rng(0)).frame.head(300)
    arrow = frame.convert_dtypes(dtype_backend="pyarrow")
    assert propose_roles(arrow) == propose_roles(frame)
    assert answer(arrow, question).headline == answer(frame, question).headline
