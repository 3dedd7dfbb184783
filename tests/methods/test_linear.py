"""The solver, against closed forms and plain slow versions."""

import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge, Ridge, RidgeCV

from core.methods.basis_regression.linear import cross_validated_penalty, decompose, left_out_errors, solve
from core.stats.bases import ClassicBasis


def problem(rows=30, columns=4):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, columns)) * rng.uniform(0.5, 20, columns) + 3
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    return x, z, 5 + z @ rng.normal(size=columns) + rng.normal(size=rows)


@pytest.mark.parametrize("shape", [(30, 4), (8, 12)])
@pytest.mark.parametrize("penalty", [0.01, 3.0])
def test_evidence_is_the_normal_density_of_the_deviations(shape, penalty):
    x, z, y = problem(*shape)
    spectrum = decompose([(x, y)])
    contrasts = null_space(np.ones((1, len(y))))
    unit = contrasts.T @ (np.eye(len(y)) + z @ z.T / penalty) @ contrasts

    def density(noise):
        return multivariate_normal(cov=noise * unit).logpdf(contrasts.T @ y)

    noise = spectrum.noise_variance(penalty)
    assert spectrum.log_evidence(penalty) == pytest.approx(density(noise))
    assert density(noise) > max(density(0.98 * noise), density(1.02 * noise))


def test_the_bayesian_fit_meets_bishops_fixed_point_equations():
    x, z, y = problem()
    fit = solve(decompose([(x, y)]), "bayes")
    beta, alpha = 1 / fit.noise_variance, fit.penalty / fit.noise_variance
    eigenvalues = beta * np.linalg.eigvalsh(z.T @ z)
    gamma, weights = np.sum(eigenvalues / (alpha + eigenvalues)), fit.weights * x.std(axis=0)
    assert alpha == pytest.approx(gamma / (weights @ weights), rel=1e-3)
    assert 1 / beta == pytest.approx(
        np.sum((y - y.mean() - z @ weights) ** 2) / (len(y) - 1 - gamma), rel=1e-3
    )
    assert weights == pytest.approx(BayesianRidge().fit(z, y).coef_, abs=0.005)


def test_ridge_penalises_standardised_columns_and_spares_the_constant():
    x, z, y = problem()
    fit = solve(decompose([(x, y)]), "ridge", 7.0)
    assert fit.mean(x - x.mean(axis=0)) == pytest.approx(Ridge(7.0).fit(z, y).predict(z))


def test_the_cross_validated_penalty_is_scikit_learns():
    x, z, y = problem(15, 8)
    expected = RidgeCV(np.geomspace(1e-3, 1e3, 600)).fit(z, y).alpha_
    assert cross_validated_penalty(decompose([(x, y)]), x, y) == pytest.approx(expected, rel=0.1)


def test_left_out_errors_are_those_of_refitting_without_each_row():
    x, z, y = problem(12, 3)
    fit, centred = solve(decompose([(x, y)]), "ridge", 2.0), x - x.mean(axis=0)
    slow = [y[k] - Ridge(2.0).fit(np.delete(z, k, 0), np.delete(y, k)).predict(z[[k]])[0] for k in range(12)]
    assert left_out_errors(y - fit.mean(centred), fit.leverage(centred), y - y.mean()) == pytest.approx(slow)


def test_blocks_of_rows_give_the_fit_of_all_rows():
    x, _, y = problem(50)
    fit = solve(decompose((x[k : k + 3], y[k : k + 3]) for k in range(0, 50, 3)), "ml")
    assert fit.weights == pytest.approx(np.linalg.lstsq(np.c_[np.ones(50), x], y)[0][1:])


def test_the_basis_functions_follow_their_formulas():
    x, centres = np.array([0.0, 3.0, 11.0]), np.array([0.0, 5.0, 10.0])
    distance = (x[:, None] - centres) / 2.5
    assert ClassicBasis("gaussian", 3, 0, 10, 4, 0.5)(x) == pytest.approx(np.exp(-(distance**2) / 2))
    assert ClassicBasis("sigmoid", 3, 0, 10, 4, 0.5)(x) == pytest.approx(1 / (1 + np.exp(-distance)))
    powers = ClassicBasis("polynomial", 3, 0, 10, 4)
    assert powers(x) == pytest.approx(np.vander(x - 7, 4, increasing=True) @ powers.as_powers(7))
