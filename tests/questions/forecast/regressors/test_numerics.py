"""The pooled regression and the smoother, against plain slow versions."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag

from core.questions.forecast.regressors.smoother import Smoother
from core.questions.forecast.regressors.spans import spans_of
from core.stats.pooling import Prior, solve, solve_beside, updated


def grams_of(inputs, outcomes):
    tables = np.concatenate([inputs, outcomes[..., None]], axis=2)
    return tables.transpose(0, 2, 1) @ tables


@pytest.mark.parametrize("seed", range(3))
def test_pooling_equals_one_large_ridge_regression(seed):
    random = np.random.default_rng(seed)
    inputs, outcomes = random.normal(size=(3, 20, 4)), random.normal(size=(3, 20))
    prior = Prior(random.uniform(0.1, 2, 4), random.uniform(0.1, 2, 4) * [1, 0, 1, 1])
    covariance = np.kron(np.ones((3, 3)), np.diag(prior.common)) + np.kron(np.eye(3), np.diag(prior.own))
    design = block_diag(*inputs)
    gain = covariance @ design.T @ np.linalg.inv(design @ covariance @ design.T + np.eye(60))

    found = solve(grams_of(inputs, outcomes), prior)
    np.testing.assert_allclose(found.coefficients.ravel(), gain @ outcomes.ravel())
    np.testing.assert_allclose(found.covariances()[1], (covariance - gain @ design @ covariance)[4:8, 4:8])
    np.testing.assert_allclose(
        solve_beside(grams_of(inputs, outcomes), found).coefficients, found.coefficients
    )


def test_the_prior_finds_the_one_column_that_matters_and_the_one_that_differs():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(30, 100, 6))
    truth = np.zeros((30, 6))
    truth[:, 0], truth[:, 1] = 2, random.normal(0, 0.5, 30)
    grams = grams_of(inputs, np.einsum("stp,sp->st", inputs, truth) + random.normal(size=(30, 100)))
    prior = Prior(np.ones(6), np.ones(6))
    for _ in range(12):
        prior = updated(solve(grams, prior), np.zeros(6, int))
    assert prior.common[0] > 1 > 100 * prior.common[2:].max()
    assert prior.own[1] == pytest.approx(truth[:, 1].var(), rel=0.25)
    assert np.delete(prior.own, 1).max() < 0.01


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
