import numpy as np
import pandas as pd
import pytest

from core import InputError, impact, to_panel
from core.questions.impact.placebos import earlier_windows
from core.questions.impact.text import basis_note, impact_story

START = 48


def shops(seed=0, count=8, lift=0.0, periods=56):
    """Months in which all shops share a season and a wandering level."""
    random = np.random.default_rng(seed)
    common = 0.2 * np.sin(np.arange(periods) * np.pi / 6) + random.normal(0, 0.03, periods).cumsum()
    logs = common[:, None] * random.uniform(0.8, 1.2, count) + random.normal(0, 0.02, (periods, count))
    months = pd.date_range("2020-01-01", periods=periods, freq="MS")
    panel = pd.DataFrame(np.exp(logs) * random.uniform(50, 500, count), months).add_prefix("Shop ")
    panel.iloc[START:, 0] *= 1 + lift
    return panel


def test_a_planted_lift_is_found_and_cannot_reach_the_counterfactual():
    plain, lifted = (impact(shops(lift=lift), "2024-01-01", ["Shop 0"]) for lift in (0, 0.15))
    truth = 0.15 * shops().iloc[START:, 0].mean()
    pd.testing.assert_series_equal(plain.expected, lifted.expected)
    assert lifted.estimate - plain.estimate == pytest.approx(truth)
    assert 0 < lifted.lower < lifted.estimate < lifted.upper
    assert lifted.relative == pytest.approx(0.15, abs=0.03)
    assert lifted.relative == pytest.approx(lifted.estimate / lifted.expected.mean())
    assert lifted.total == pytest.approx((lifted.actual - lifted.expected).sum())
    assert lifted.controls.sum() == pytest.approx(1)
    story = impact_story(lifted)
    assert story.verdict.grade == "good"
    assert "From January to August 2024, “Shop 0” was" in story.answer
    assert f"“{lifted.controls.index[0]}”" in basis_note(lifted)


def test_intervals_cover_about_as_often_as_they_say():
    found = [impact(shops(seed, 5), "2024-01-01", "Shop 0", level=0.8) for seed in range(30)]
    assert 19 <= sum(not each.clear for each in found) <= 28
    assert all(("no clear effect" in impact_story(each).answer) != each.clear for each in found)


def test_amounts_are_summed_and_levels_averaged_and_a_key_names_its_series():
    rows = (
        shops(lift=0.1).rename_axis("Month").reset_index().melt("Month", var_name="Shop", value_name="Sales")
    )
    rows["Region"] = np.where(rows["Shop"] < "Shop 2", "North", "South")
    rows["Price"] = rows["Sales"]
    sales, price = (
        impact(to_panel(rows, "Month", ["Region", "Shop"], value), "2024", "North", combine=None)
        for value in ("Sales", "Price")
    )
    assert sales.actual.to_numpy() == pytest.approx(shops(lift=0.1).iloc[START:, :2].sum(axis=1))
    assert price.actual.to_numpy() == pytest.approx(sales.actual / 2)
    assert "total “Sales” for “North”" in impact_story(sales).answer
    assert "In all" not in impact_story(price).answer


def test_totals_closed_series_and_gaps_do_not_spoil_the_comparison():
    panel = shops(lift=0.15).round(1)
    panel["All"] = panel.sum(axis=1)
    panel["Closed"] = panel["Shop 1"].where(np.arange(56) < 44) * 1.7
    panel["Gappy"] = shops(count=9)["Shop 8"].mask(np.arange(56) % 17 == 3)
    found = impact(panel, "2024-01-01", "Shop 0")
    assert {"All", "Closed"}.isdisjoint(found.controls.index)
    assert "Gappy" in found.controls
    assert found.relative == pytest.approx(0.15, abs=0.04)


def test_a_period_without_a_value_does_not_count_and_an_end_does():
    panel = shops(lift=0.15)
    panel.iloc[[10, 50], 0] = np.nan
    found = impact(panel, "2024-01-01", "Shop 0", end="2024-06")
    assert (len(found.expected), found.periods) == (6, 5)
    assert found.relative == pytest.approx(0.15, abs=0.04)
    assert "event_gaps" in {note.kind for note in found.notes}


def test_negative_values_and_numbered_steps():
    panel = np.log(shops(lift=0.2)).reset_index(drop=True) - 5
    assert impact(panel, START, "Shop 0").estimate == pytest.approx(np.log(1.2), abs=0.04)


def test_a_gap_that_opened_before_the_event_is_not_trusted():
    panel = shops()
    panel.iloc[38:, 0] *= np.linspace(1, 1.6, 18)
    assert impact_story(impact(panel, "2024-01-01", "Shop 0")).verdict.grade != "good"


def test_with_no_unaffected_series_it_is_a_forecast_and_graded_lower():
    values = 100 + 20 * np.sin(np.arange(56) * np.pi / 6) + np.random.default_rng(0).normal(0, 1, 56)
    values[START:] += 15
    found = impact(pd.DataFrame({"Sales": values}, shops().index), "2024-01-01")
    assert found.estimate == pytest.approx(15, abs=2)
    assert found.clear
    assert impact_story(found).verdict.grade == "fair"


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        ("2031-01-01", {}, "runs from 1 Jan 2020 to 1 Aug 2024"),
        ("2019-01-01", {}, "both before and after"),
        ("2020-04-01", {}, "only 3 months before"),
        ("03/04/2024", {}, "Write it as"),
        ("2024-01-01", {"treated": "Shop 99"}, "“Shop 99”, but there is no such series"),
        ("2024-01-01", {"controls": ["Shop 0"]}, "both affected and compared"),
        ("2024-01-01", {"end": "2023-01-01"}, "later end"),
        ("2024-01-01", {"level": 90}, "level"),
    ],
)
def test_what_is_needed_is_said(start, options, message):
    with pytest.raises(InputError, match=message):
        impact(shops(), start, **{"treated": "Shop 0"} | options)


@pytest.mark.parametrize(("start", "horizon"), [(6, 1), (6, 40), (19, 12), (400, 28), (100, 1)])
def test_earlier_windows_end_before_the_event_and_leave_history(start, horizon):
    windows = earlier_windows(start, horizon, 12)
    assert windows[0].stop == start
    assert len(windows) >= 2
    assert all(3 <= window.start < window.stop <= start for window in windows)


def test_a_series_that_was_edited_is_still_compared_with_its_fellows():
    rows = shops().rename_axis("Month").reset_index().melt("Month", var_name="Shop", value_name="Price")
    panel = to_panel(rows)
    panel.iloc[START:, 0] *= 1.1
    assert len(impact(panel, "2024-01-01", "Shop 0").controls) == 7
