"""The smoother against plain slow versions, and the days that a period covers."""

import numpy as np
import pandas as pd
import pytest

from core.questions.forecast.regressors.smoother import Smoother
from core.questions.forecast.regressors.spans import spans_of


def test_without_a_season_the_smoother_settles_into_an_exponential_mean():
    values = np.random.default_rng(0).normal(size=200).cumsum()
    mean = pd.Series(values).ewm(alpha=0.3, adjust=False).mean().to_numpy()
    errors = Smoother(1, 0.3).errors(values, np.ones(200))
    np.testing.assert_allclose(errors[100:], values[100:] - mean[99:-1])
    ahead = Smoother(1, 0.3).errors(values, np.ones(200), horizon=10)
    np.testing.assert_allclose(ahead[-10:], values[-10:] - mean[-11])


def test_the_smoother_follows_a_season_exactly_through_gaps():
    values = np.tile([5.0, 1, 2, 9], 10)
    seen = np.arange(40) % 7 != 2
    errors = Smoother(4).errors(np.where(seen, values, 1e6), seen.astype(float))
    np.testing.assert_allclose(errors[seen], 0, atol=1e-12)


@pytest.mark.parametrize(
    ("frequency", "first", "last"),
    [
        ("h", "2024-01-01", "2024-01-01"),
        ("B", "2024-01-01", "2024-01-01"),
        ("W-MON", "2024-01-01", "2024-01-07"),
        ("W-SAT", "2023-12-31", "2024-01-06"),
        ("MS", "2024-01-01", "2024-01-31"),
        ("BME", "2024-01-01", "2024-01-31"),
        ("QE", "2024-01-01", "2024-03-31"),
        ("YS", "2024-01-01", "2024-12-31"),
    ],
)
def test_the_days_that_a_period_covers(frequency, first, last):
    spans = spans_of(pd.date_range("2024-01-01", periods=12, freq=frequency))
    assert (str(spans.first[0]), str(spans.stop[0] - 1)) == (first, last)
    assert spans.counted(np.ones(len(spans.days)))[0] == len(pd.date_range(first, last))
