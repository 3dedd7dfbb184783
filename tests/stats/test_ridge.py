"""Automatic relevance determination, against the Gaussian density written out in full."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core.methods.basis_regression.design import Dense
from core.methods.basis_regression.relevance import Remainder, worth_keeping
from core.stats.ridge import moments_of, posterior, tuned

RANDOM = np.random.default_rng(0)
X = np.c_[np.ones(60), RANDOM.normal(size=(60, 7))]
Z = X[:, 1:3] @ [1.0, -0.5] + 0.6 * X[:, 6] + RANDOM.normal(0, 0.5, 60)
GROUPS = np.array([0, 1, 1, 2, 2, 2, 3, 3])
VARIANCES = np.array([100, 0.7, 0.05, 0.2])
NOISE = 0.3


def fitted(columns=8, variances=VARIANCES):
    moments = moments_of([(X[:25, :columns], Z[:25]), (X[25:, :columns], Z[25:])])
    return posterior(moments, GROUPS[:columns], variances[: GROUPS[columns - 1] + 1], NOISE)


def density(variances, noise=NOISE):
    return multivariate_normal(cov=(X * variances[GROUPS]) @ X.T + noise * np.eye(60)).logpdf(Z)


def test_the_posterior_and_the_evidence_are_the_textbooks():
    fit = fitted()
    covariance = np.linalg.inv(X.T @ X / NOISE + np.diag(1 / VARIANCES[GROUPS]))
    assert fit.root @ fit.root.T == pytest.approx(covariance)
    assert fit.weights == pytest.approx(covariance @ X.T @ Z / NOISE)
    assert fit.log_evidence == pytest.approx(density(VARIANCES))


def test_the_gain_of_a_group_is_the_rise_in_the_density():
    _, (gain, variance) = Remainder(fitted(6), Dense(X[:, :6]), Z).gains([X[:, 7:], X[:, 6:]])
    without = density(np.append(VARIANCES[:3], 0))
    assert gain == pytest.approx(density(np.append(VARIANCES[:3], variance)) - without, rel=1e-5)
    assert gain >= density(VARIANCES) - without > 0


@pytest.mark.parametrize(("excess", "stays"), [(-0.01, True), (0.01, False)])
def test_a_group_stays_just_when_it_pays_its_price(excess, stays):
    worth = density(VARIANCES) - density(np.append(VARIANCES[:3], 0))
    assert list(worth_keeping(fitted(), [-np.inf] * 3 + [worth + excess])) == [True, True, True, stays]


def test_tuning_climbs_to_a_peak_and_shrinks_the_useless_group():
    fit = fitted()
    for _ in range(30):
        fit = tuned(fit, 1)
    assert fit.variances[2] < 0.01
    for group in (1, 3):
        for factor in (0.7, 1.4):
            moved = np.where(np.arange(4) == group, factor, 1) * fit.variances
            assert density(moved, fit.noise) < fit.log_evidence
