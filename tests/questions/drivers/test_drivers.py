"""`find_drivers`, against simulated truths and the rows' own averages."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, Roles, answer, find_drivers
from core.questions.drivers.text import driver_sentence, drivers_story
from core.questions.fit.predictions import rows_with_predictions
from core.stats.intervals import clustered_mean, holm
from tools.samples.staff import table

from ..fit.test_auto import normal


def clear(found):
    return set(found.table["column"][found.table["clear"]])


@pytest.fixture(scope="module")
def staff():
    frame = table().drop(columns="Salary")
    return frame, find_drivers(frame, "Left")


def test_the_samples_true_drivers_are_found_and_its_id_and_consequence_named(staff):
    frame, found = staff
    assert clear(found) == {"Overtime", "Satisfaction", "Years at company", "Commute (minutes)", "Department"}
    assert found.table["importance"].is_monotonic_decreasing
    left_out = {
        name for note in found.notes if note.kind in ("left out", "consequence") for name in note.columns
    }
    assert left_out == {"Employee ID", "Exit interview"} == set(frame) - {"Left", *found.table["column"]}
    assert found.strongest_lever == "Overtime"


def test_the_headline_and_the_segments_can_be_recomputed_from_the_rows(staff):
    frame, found = staff
    left = frame["Left"] == "Yes"
    without, with_overtime = left.groupby(frame["Overtime"]).mean()
    assert drivers_story(found).answer.endswith(
        f"The rate is {with_overtime:.0%} with “Overtime”, and {without:.0%} without."
    )
    first = found.segments.iloc[0]
    assert first["rule"] == "“Overtime” is “Yes” and “Satisfaction” is “Low” or “Medium”"
    inside = (frame["Overtime"] == "Yes") & frame["Satisfaction"].isin(["Low", "Medium"])
    assert (first["rows"], first["average"]) == (inside.sum(), pytest.approx(left[inside].mean()))
    download = rows_with_predictions(found.fit, frame)
    assert download["Chance that Left is Yes"].mean() == pytest.approx(left.mean(), abs=0.005)
    assert download["Raised most by"][inside].mode()[0] == "Overtime"


def test_importance_is_the_share_of_the_variance_and_twins_do_not_hide_each_other():
    x, random = normal(1000)
    frame = x.assign(twin=x.a + random.normal(0, 0.05, 1000), y=2 * x.a + x.b + random.normal(size=1000))
    found = find_drivers(frame, roles=Roles("y")).table.set_index("column")
    assert list(found["importance"][["a", "twin", "b", "c"]]) == pytest.approx(
        [4 / 6, 4 / 6, 1 / 6, 0], abs=0.04
    )
    assert list(found["clear"][["a", "twin", "b", "c"]]) == [True, True, True, False]
    assert found["together_with"]["a"] == ("twin",)


def test_pure_noise_seldom_has_a_clear_driver():
    tables = (normal(80, "abcdy", seed)[0] for seed in range(10))
    assert sum(bool(clear(find_drivers(each, roles=Roles("y")))) for each in tables) <= 1


def test_rows_of_one_shop_are_not_independent():
    shops, random = normal(24, "abcy", 1)
    shop = np.repeat(range(24), 12)
    frame = shops.iloc[shop].assign(shop=shop, y=lambda f: f.y + 2 * f.a + random.normal(0, 0.3, len(shop)))
    assert clear(find_drivers(frame, roles=Roles("y", groups=["shop"]))) == {"a"}


def test_a_shared_drift_is_no_driver():
    steps, _ = normal(240, "abcy")
    frame = (steps + 0.3).cumsum().assign(day=pd.date_range("2020", periods=240), y=lambda f: f.y + 2 * f.a)
    assert clear(find_drivers(frame, roles=Roles("y", time="day"))) == {"a"}


def test_simpsons_paradox_is_told_the_right_way_round():
    x, random = normal(500, "ab")
    price = x.a + 0.9 * x.b
    frame = pd.DataFrame({"size": x.a, "price": price, "y": 4 * x.a - price + random.normal(0, 0.3, 500)})
    found = find_drivers(frame, roles=Roles("y"))
    driver = next(each for each in found.drivers if each.column == "price")
    assert "where “price” is under" in driver_sentence(found, driver)
    assert "plain averages hide this" in driver_sentence(found, driver)
    assert not any("price" in columns for columns in found.segments["columns"])


def test_the_error_of_repeated_rows_is_that_of_the_rows_once():
    terms = np.random.default_rng(0).normal(size=30)
    found = clustered_mean(np.repeat(terms, 7), [np.repeat(range(30), 7)])
    assert (found.error, found.freedom) == (pytest.approx(terms.std(ddof=1) / np.sqrt(30)), 29)
    assert list(holm(np.array([0.04, 0.001, 0.03]))) == [False, True, False]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (5, {"outcome": "y"}, "at least 12 rows"),
        (40, {"outcome": "z"}, "no column “z”"),
        (40, {"outcome": "y", "leave_out": ["a", "b"]}, "No column is left"),
        (40, {"roles": Roles()}, "Choose an outcome"),
    ],
)
def test_bad_input_is_named(rows, options, message):
    with pytest.raises(InputError, match=message):
        find_drivers(normal(rows, "aby")[0], **options)


def test_factors_of_the_outcome_are_not_called_unchangeable():
    random = np.random.default_rng(0)
    lines = pd.DataFrame(
        {"Quantity": random.integers(1, 9, 400), "Price": random.uniform(5, 50, 400).round(2)}
    )
    lines["Revenue"] = lines["Quantity"] * lines["Price"]
    assert "may only restate “Revenue”" in answer(lines, "drivers").advice
