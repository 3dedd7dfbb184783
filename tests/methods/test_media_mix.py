import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from core.methods import media_mix
from core.methods.media_mix import Mix, best_split, fit_mix


def test_a_response_is_the_plain_sum_over_lags_bent_by_hills_curve():
    x, shapes = np.random.default_rng(0).gamma(2, 5, 40), media_mix._prior(5.0)
    responses, curves = media_mix._responses(x, shapes, np.array([0.5]))

    def plain(k, times):
        def bend(a):
            return 1 / (1 + (shapes.half[k] / a) ** shapes.steepness[k])

        def fade(a):
            lagged = [[a[t - lag] if lag <= t else a.mean() for lag in range(26)] for t in range(40)]
            return lagged @ shapes.carried[:, k]

        own = times * x * x.sum() / (x @ x)
        return fade(bend(own)) if shapes.bent_first[k] else bend(fade(own))

    for k in range(8):
        assert responses[:, k] == pytest.approx(plain(k, 1) * x.sum() / plain(k, 1).sum())
        assert curves[k, 0] == pytest.approx(plain(k, 0.5).sum() / plain(k, 1).sum(), rel=0.02)


def test_the_base_is_integrated_out_as_by_its_full_covariance():
    random, rho, lags = np.random.default_rng(0), 0.7, np.arange(30)
    columns, z = random.normal(size=(30, 2)), random.normal(size=30)
    flat, channel = np.array([media_mix.ridge.FLAT_VARIANCE]), random.normal(size=(30, 1))
    base = media_mix._tuned_base(z, columns, np.zeros(2, int), flat, channel, lags > 0, rho)[0]
    covariance = rho ** np.abs(lags[:, None] - lags) / (1 - rho**2) + 1e6 * columns @ columns.T
    assert base.solved(z[:, None])[:, 0] == pytest.approx(np.linalg.solve(covariance, z), abs=1e-6)


def test_the_best_split_of_square_roots_is_in_proportion_to_their_squared_weights():
    grid, weights, today = np.linspace(0.2, 4, 200), np.array([3.0, 4.0, 5.0]), np.full(3, 100.0)
    curves = [CubicSpline(grid, each * np.sqrt(grid)[:, None]) for each in weights]
    mix = Mix(today, np.ones((1, 3)), np.zeros((1, 3)), curves, np.empty(0))
    assert best_split(mix, today, today / 2, today * 2) == pytest.approx([54, 96, 150], abs=0.5)
    capped = best_split(mix, today, today / 2, np.array([200, 200, 100]))
    assert capped == pytest.approx([72, 128, 100], abs=0.5)


def test_spending_is_not_credited_with_more_than_there_was():
    random = np.random.default_rng(0)
    x = random.uniform(7, 10, (40, 1))
    mix = fit_mix(y := 2 + 1.4 * x[:, 0] + random.normal(0, 0.2, 40), x, [], [], 0.0, 4.0)
    assert (mix.paybacks @ mix.spends).max() <= y.mean()
    assert np.median(mix.brought(mix.spends, 1)) == pytest.approx(1.4, abs=0.2)
