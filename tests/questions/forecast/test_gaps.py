import numpy as np
import pandas as pd
import pytest

from core import fill_gaps
from core.questions.forecast.filling import inspect_gaps, inspect_panel
from core.questions.forecast.imputation import hide_like_gaps
from core.tables.time.panels.frames import as_panel

from .panels import dated, miss, monthly, noisy, waves


@pytest.mark.parametrize("run", [1, 24])
def test_beats_interpolation_and_the_seasonal_mean(run):
    rng = np.random.default_rng(0)
    weather = rng.normal(0, 8, (20, 1)).repeat(24, axis=0)
    panel = dated(noisy(waves(480, 16, (24,)) + weather * rng.uniform(0.5, 2, 16)), "h")
    hidden = (rng.random((480 // run, 16)) < 0.4).repeat(run, axis=0)
    seen = panel.mask(hidden)
    rivals = seen.interpolate(limit_direction="both"), seen.groupby(seen.index.hour).transform("mean")
    own, *others = (
        miss(each.to_numpy()[hidden], panel.to_numpy()[hidden]) for each in (fill_gaps(seen), *rivals)
    )
    assert own < 0.85 * min(others)


def test_shape_order_and_observed_values_are_untouched():
    panel = monthly().assign(blank=np.nan, count=np.arange(60), flat=3.0)
    panel.iloc[[5, 40], [0, 6]] = np.nan
    panel = panel.drop(panel.index[20])[::-1]
    before, filled = panel.copy(), fill_gaps(panel)
    pd.testing.assert_frame_equal(panel, before)
    pd.testing.assert_frame_equal(filled.where(panel.notna()), panel, check_exact=True)
    assert filled.columns[filled.isna().any()].tolist() == ["blank"]
    assert (filled["flat"] == 3).all()
    assert filled["s0"]["2015-06-01"] == pytest.approx(waves(60, 4)[5, 0], abs=4)
    assert any("“blank”" in note for note in filled.attrs["notes"])


def test_the_measured_error_is_near_the_true_one_and_the_oddest_point_is_found():
    panel = monthly(120, 10)
    panel.iloc[50, 3] += 40
    hidden = np.random.default_rng(0).random(panel.shape) < 0.2
    hidden[50, 3] = False
    gaps = inspect_gaps(panel.mask(hidden))
    true_error = (gaps.filled - panel).abs().to_numpy()[hidden].sum() / panel.to_numpy()[hidden].sum()
    assert gaps.errors["fill_gaps"] == pytest.approx(true_error, rel=0.3)
    assert gaps.oddities.loc[0, ["time", "series"]].tolist() == [panel.index[50], "s3"]
    assert gaps.oddities.loc[0, "expected"] == pytest.approx(panel.iloc[50, 3] - 40, abs=8)


def test_the_page_fills_nothing_outside_a_series_life_but_the_function_does():
    panel = monthly()
    panel.iloc[:40, 0] = panel.iloc[-2:, 1] = panel.iloc[10:13, 2] = np.nan
    assert inspect_panel(as_panel(panel)).filled.isna().sum().tolist() == [40, 2, 0, 0]
    assert fill_gaps(panel).notna().all(axis=None)


def test_test_cells_are_hidden_as_the_real_gaps_are():
    values = np.ones((400, 5))
    values[100:110] = np.nan
    hidden = hide_like_gaps(values, np.random.default_rng(0))
    assert (hidden.all(axis=1) == hidden.any(axis=1)).all()
    assert 20 <= hidden[:, 0].sum() <= 60
    assert not hidden[100:110].any()


def test_where_the_seasonal_mean_is_the_truth_the_filling_keeps_up_with_it():
    rng = np.random.default_rng(0)
    panel = dated(noisy(100 + np.tile(rng.normal(0, 20, (12, 30)), (5, 1)), 8))
    seen = panel.mask(rng.random(panel.shape) < 0.3)
    means = seen.groupby(seen.index.month).transform("mean").fillna(seen.mean())
    assert miss(fill_gaps(seen), panel) < 1.03 * miss(seen.fillna(means), panel)


def test_a_holiday_does_not_pass_for_the_only_thursday():
    truth = waves(24 * 35, 6, (24,)) * np.where(np.arange(24 * 35) // 24 % 7 > 4, 0.85, 1)[:, None]
    panel = dated(noisy(truth), "h", "2024-01-01")
    panel.loc["2024-02-01"] *= 0.5
    lost = (panel.index.day_of_week == 3) & (panel.index.month == 1)
    panel[lost] = np.nan
    assert miss(fill_gaps(panel)[lost], truth[lost]) < 12
