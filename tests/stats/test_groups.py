import numpy as np
import pytest
from scipy import stats

from core.stats.groups import anova, demeaned, grouped_folds, lagged_rows, quantile_bins, time_blocks


def test_crossed_groups_are_taken_out_as_by_their_indicators():
    rng = np.random.default_rng(0)
    shop, week = rng.integers(5, size=(2, 200))
    values = rng.normal(size=200) + shop * week
    marks = np.hstack([np.eye(5)[shop], np.eye(5)[week]])
    expected = values - marks @ np.linalg.lstsq(marks, values)[0]
    assert demeaned(values, shop, week) == pytest.approx(expected, abs=1e-6)


def test_the_analysis_of_variance_is_scipys_also_where_a_code_does_not_occur():
    rng = np.random.default_rng(0)
    codes = rng.choice([0, 1, 3], 90)
    values = rng.normal(size=(90, 2)) + np.outer(codes, [0.3, 0])
    expected = stats.f_oneway(*(values[codes == code] for code in (0, 1, 3)))
    share, p_values = anova(values, codes)
    assert p_values == pytest.approx(expected.pvalue)
    assert share / 2 / ((1 - share) / 87) == pytest.approx(expected.statistic)


def test_folds_keep_units_whole_and_share_out_a_rare_value():
    units = np.arange(600) // 3
    rare = 1.0 * (units % 20 == 0)
    folds = grouped_folds(units, 5, rare)
    assert (folds.reshape(-1, 3) == folds[::3, None]).all()
    assert list(np.bincount(folds)) == [120] * 5
    assert list(np.bincount(folds, rare)) == [6] * 5


def test_a_lag_skips_gaps_and_never_crosses_groups():
    periods, groups = np.array([1.0, 2, 4, 5, 6, np.nan]), np.array([0, 0, 0, 1, 1, 1])
    assert list(lagged_rows(periods, groups, 1)) == [-1, 0, -1, -1, 3, -1]
    assert list(lagged_rows(periods, groups, 2)) == [-1, -1, 1, -1, -1, -1]


def test_bins_keep_ties_and_gaps_together():
    assert list(quantile_bins(np.array([1, 1, 1, 1, 2, 3, np.nan, np.nan]), 2)) == [0, 0, 0, 0, 1, 1, 2, 2]


def test_blocks_of_time_span_all_series():
    blocks = time_blocks(np.tile(np.arange(0, 2000, 2), 2))
    assert list(blocks) == [*np.arange(1000) // 10] * 2
    assert time_blocks(np.arange(60), fewest=20).max() == 19
