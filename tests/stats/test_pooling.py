import numpy as np
import pytest
from scipy.linalg import block_diag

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
