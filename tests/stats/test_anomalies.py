import numpy as np
import pandas as pd
import pytest

from core.stats.anomalies import ODD, _medians_of_five, screen, slips


@pytest.mark.parametrize("count", [3, 12])
def test_the_running_median_of_five_is_pandas(count):
    rng = np.random.default_rng(0)
    rows = np.where(rng.random((count, 400)) < 0.4, np.nan, rng.normal(size=(count, 400)))
    expected = pd.DataFrame(rows).rolling(5, min_periods=1).median().iloc[min(count, 5) - 1 :].fillna(0)
    np.testing.assert_allclose(_medians_of_five(rows), expected)


def test_a_spike_is_odd_but_neither_a_season_nor_a_step_is():
    steps = np.arange(96)
    values = 100 + 30 * (steps % 12 == 11) + 20 * (steps >= 60) + np.random.default_rng(0).normal(0, 1, 96)
    values[30] += 25
    expected, z_scores = screen(values[:, None], (12,))
    assert np.flatnonzero(np.abs(z_scores) > ODD).tolist() == [30]
    assert expected[30, 0] == pytest.approx(100, abs=3)


@pytest.mark.parametrize(
    ("far", "found"),
    [
        ({50: 9e4}, [50]),
        ({50: -9999, 90: -9999, 200: -9999}, [50, 90, 200]),
        ({50: 9e4, 200: 8e4}, [50, 200]),
        ({50: 9e4, 414: 8e4}, []),
        ({50: 5e3, 80: 6e3, 110: 7e3, 300: 9e5}, [300]),
    ],
    ids=["a slip", "a code", "two slips", "a yearly peak", "a slip among peaks"],
)
def test_slips_are_the_wild_values_that_do_not_recur(far, found):
    values = np.random.default_rng(0).normal(150, 5, 500)
    values[list(far)] = list(far.values())
    assert np.flatnonzero(slips(values, np.arange(500.0))).tolist() == found
