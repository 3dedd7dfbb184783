import numpy as np

from core.stats.folds import outcomes, rolling_windows


def test_windows_end_with_the_history_and_may_overlap():
    assert rolling_windows(20, 4, 2) == [slice(12, 16), slice(16, 20)]
    assert rolling_windows(20, 4, 3, stride=1) == [slice(14, 18), slice(15, 19), slice(16, 20)]


def test_an_outcome_beyond_the_end_is_a_gap():
    actual = outcomes(np.arange(5.0)[:, None], [1, 4], 2)
    np.testing.assert_array_equal(actual[..., 0], [[1, 2], [4, np.nan]])
