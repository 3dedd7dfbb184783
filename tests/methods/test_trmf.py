import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.methods.autoregression import _fill_grams, _groups
from core.methods.recursion import innovations, rolled, stabilised
from core.methods.trmf.factorisation import Penalties, fit_trmf
from core.methods.trmf.normal_equations import lag_weights
from core.stats.series import average, interpolated

from ..questions.forecast.panels import miss, noisy, waves

PENALTIES = Penalties(2.0, 5.0, 1.0, 0.1)


def gappy(values, share=0.3):
    return np.where(np.random.default_rng(2).random(values.shape) < share, np.nan, values)


def objective(y, f, x, w, lags):
    """The paper's, written out plainly."""
    total = (
        np.nansum((y - x @ f.T) ** 2) + PENALTIES.lambda_f * (f**2).sum() + PENALTIES.lambda_w * (w**2).sum()
    )
    for t in range(max(lags), len(x)):
        error = x[t] - sum(w[:, k] * x[t - lag] for k, lag in enumerate(lags))
        total += PENALTIES.lambda_x / 2 * (error**2).sum()
    return total + PENALTIES.lambda_x * PENALTIES.eta / 2 * (x**2).sum()


def parts(values, iterations):
    model = fit_trmf(values, 2, (1, 12), PENALTIES, iterations=iterations)
    y = (values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0)
    return y, [model.loadings, model.patterns, model.weights]


def test_every_turn_lowers_the_objective():
    values = gappy(noisy(waves(48, 6)))
    costs = [objective(y, *fitted, (1, 12)) for y, fitted in (parts(values, turns) for turns in range(1, 8))]
    assert (np.diff(costs) < 0).all()


@pytest.mark.parametrize("share", [0, 0.3, np.array([0, 0, 0.2, 0.4, 0.6, 0.8])])
def test_the_fit_is_a_stationary_point(share):
    y, fitted = parts(gappy(noisy(waves(48, 6)), share), 1500)
    rng = np.random.default_rng(0)
    for block in range(3):
        step = 1e-5 * rng.normal(size=fitted[block].shape)
        up, down = (
            [each + sign * step if k == block else each for k, each in enumerate(fitted)] for sign in (1, -1)
        )
        assert abs(objective(y, *up, (1, 12)) - objective(y, *down, (1, 12))) / 2e-5 < 0.02


def test_recovers_gaps_and_future_better_than_the_noise():
    truth = waves(132, 30)
    values = gappy(noisy(truth[:120]))
    model = fit_trmf(values, 2, (1, 12, 24))
    assert miss(model.fitted()[np.isnan(values)], truth[:120][np.isnan(values)]) < 0.8
    assert miss(model.forecast(12), truth[120:]) < 1.2


def test_blank_steps_at_the_end_are_forecast():
    values = noisy(waves(72, 5))
    padded = np.vstack([values, np.full((6, 5), np.nan)])
    np.testing.assert_allclose(
        fit_trmf(padded, 2, (1, 12)).forecast(6), fit_trmf(values, 2, (1, 12)).forecast(12)[6:], rtol=1e-3
    )


def test_learns_a_negative_weight_and_takes_zero_as_a_value():
    values = np.outer(np.arange(40) % 2, [1.0, 2.0, 3.0])
    model = fit_trmf(values, 1, (1,))
    assert model.weights[0, 0] < -0.8
    np.testing.assert_allclose(model.forecast(2), values[:2], atol=0.4)


def test_given_weights_are_kept():
    assert fit_trmf(noisy(waves(40, 4)), 1, (1,), weights=np.ones((1, 1))).weights == 1


@given(st.integers(0, 10_000))
def test_stabilised_roots_lie_inside_the_bound(seed):
    lags = np.array([1, 2, 7])
    weights = np.random.default_rng(seed).normal(0, 0.7, (1, 3))

    def radius(row):
        return np.abs(np.roots(np.bincount([0, *lags], [1, *-row[0]]))).max()

    stable = stabilised(weights, lags, 100)
    assert radius(stable) <= np.exp(1 / 100) + 1e-9
    assert radius(weights) > 1 or np.array_equal(stable, weights)


def test_kernels_agree_with_dense_matrices():
    rng = np.random.default_rng(0)
    x, w, lags = rng.normal(size=(1, 20)), rng.normal(size=(1, 2)), np.array([1, 4])
    matrix = (np.eye(20) - w[0, 0] * np.eye(20, k=-1) - w[0, 1] * np.eye(20, k=-4))[4:]
    errors, back = innovations(x, w, lags)
    np.testing.assert_allclose(errors[0], matrix @ x[0])
    np.testing.assert_allclose(back[0], matrix.T @ matrix @ x[0])
    np.testing.assert_allclose(rolled(x[:, :4], w, lags, errors), x[:, 4:], atol=1e-8)


@pytest.mark.parametrize("lags", [[1], [2, 5], [1, 2, 3, 4, 5, 12, 13, 14, 20]])
def test_the_lag_weights_are_a_plain_ridge_regression(lags):
    x = np.random.default_rng(0).normal(size=(67, 60)).cumsum(axis=1)
    for row, weights in zip(x, lag_weights(x, np.array(lags), 0.3), strict=True):
        past = np.column_stack([row[lags[-1] - lag : -lag] for lag in lags])
        np.testing.assert_allclose(
            (past.T @ past + 0.3 * np.eye(len(lags))) @ weights, past.T @ row[lags[-1] :]
        )


@pytest.mark.parametrize("seed", range(5))
def test_bridges_and_means_match_pandas(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(9, 30))).mask(random.random((9, 30)) < np.linspace(0, 1, 30))
    values = frame.to_numpy()
    np.testing.assert_allclose(interpolated(values), frame.interpolate(limit_direction="both"))
    np.testing.assert_allclose(interpolated(values, ends=False), frame.interpolate(limit_area="inside"))
    np.testing.assert_allclose(average(values), frame.mean())


def test_each_series_loadings_are_a_ridge_regression_on_its_own_values():
    values = gappy(noisy(waves(48, 150)), np.linspace(0, 0.9, 150))
    y, (loadings, patterns, _) = parts(values, 2)
    for series, found in zip(y.T, loadings, strict=True):
        seen = patterns[~np.isnan(series)]
        system = seen.T @ seen + PENALTIES.lambda_f * np.eye(2)
        np.testing.assert_allclose(found, np.linalg.solve(system, seen.T @ series[~np.isnan(series)]))


def test_the_autoregressions_products_are_those_of_plain_means_of_lags():
    rng = np.random.default_rng(0)
    row, groups = rng.normal(size=120), _groups(120, (4, 12))
    first = groups[:, 1].max()
    emphasis = rng.random(120 - first)
    level, *inputs = (
        np.array([row[t - np.arange(near, far + 1, stride)].mean() for t in range(first, 120)])
        for near, far, stride in groups
    )
    design = np.array([*(inputs - level), np.ones(120 - first), row[first:] - level]) * emphasis
    grams = np.empty((1, len(design), len(design)))
    _fill_grams(grams, row[None], emphasis[None], groups)
    assert (groups[:, 2] > 1).any()
    np.testing.assert_allclose(grams[0], design @ design.T, atol=1e-10)
