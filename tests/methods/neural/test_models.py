from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core.errors import Cancelled, InputError
from core.methods.forecaster import Task
from core.methods.neural.support import FEWEST_STEPS, predict_deepglo, predict_lstnet
from core.methods.trmf.factorisation import fit_trmf
from core.runtime.progress import silent

from .pytorch import torch

both = pytest.mark.parametrize("predict", [predict_deepglo, predict_lstnet])


def waves(steps, series, seed=0):
    """Two shared patterns, and a little noise."""
    random, angle = np.random.default_rng(seed), np.arange(steps) * np.pi / 6
    clean = 50 + np.column_stack([np.sin(angle), np.cos(2 * angle)]) @ random.normal(0, 5, (2, series))
    return clean + random.normal(0, 0.3, clean.shape)


def logistic_map():
    """Each value fixes the next, yet is uncorrelated with it."""
    values = np.empty((402, 6))
    values[0] = np.random.default_rng(0).uniform(0.1, 0.9, 6)
    for step in range(1, len(values)):
        values[step] = 4 * values[step - 1] * (1 - values[step - 1])
    return values, slice(None)


def echoes():
    """Two series repeat the size of two others' shocks two steps later, whatever their sign."""
    shocks = np.random.default_rng(0).choice([-1.0, 0.0, 0.0, 1.0], (802, 2))
    return np.hstack([shocks, np.abs(np.roll(shocks, 2, axis=0))]), slice(2, None)


@pytest.mark.parametrize(("predict", "pattern"), [(predict_deepglo, logistic_map), (predict_lstnet, echoes)])
def test_learns_a_nonlinear_pattern_that_trmf_cannot(predict, pattern):
    values, predictable = pattern()
    past, future = values[:-2], values[-2:]

    def error(forecast):
        return np.abs(forecast - future)[:, predictable].mean()

    recipes = [(rank, range(1, lags + 1)) for rank in (2, 4) for lags in (1, 6, 12)]
    linear = min(error(fit_trmf(past, *recipe).forecast(2)) for recipe in recipes)
    assert error(predict(past, Task(2, reach=2), silent).mean) < 0.5 * linear


@both
def test_forecasts_seasons_through_gaps_and_in_any_units(predict):
    units = np.array([1, 1e9, 1e-6, -1, 1, 1])
    values = waves(144, 6)
    past = np.where(np.random.default_rng(1).random((120, 6)) < 0.15, np.nan, values[:120]) * units
    past[:50, 4] = past[-15:, 5] = np.nan
    before = past.copy()
    forecast = predict(past, Task(24, (12,)), silent).mean / units
    assert np.abs(forecast - values[120:]).mean(axis=0).max() < 0.6
    np.testing.assert_array_equal(past, before)


@both
@pytest.mark.parametrize(
    ("steps", "series", "horizon", "seasons"),
    [
        (FEWEST_STEPS, 1, 1, ()),
        (FEWEST_STEPS, 300, 200, (2, 14, 35)),
        (40, 2, 12, (16,)),
        (60, 3, 7, (7, 52)),
        (1800, 2, 60, (96, 672)),
        (1000, 1, 30, (364,)),
    ],
)
def test_sizes_itself_to_the_table(predict, steps, series, horizon, seasons, brief):
    mean = predict(waves(steps, series), Task(horizon, seasons), silent).mean
    assert mean.shape == (horizon, series)
    assert np.isfinite(mean).all()


@both
def test_copes_with_duplicates_and_with_nothing_to_hold_back(predict, brief):
    values = np.tile(waves(100, 1), 12)
    values[-25:] = np.nan
    assert np.abs(predict(values, Task(6, (12,)), silent).mean - 50).max() < 10


@both
def test_too_little_history_is_refused(predict):
    values = waves(100, 2)
    values[:70] = np.nan
    with pytest.raises(InputError, match=r"at least 36 steps.*only 30"):
        predict(values, Task(3), silent)


def test_deepglo_patterns_rebuild_the_series_and_carry_on():
    values = waves(132, 8)
    factors = predict_deepglo(values[:120], Task(12, (12,)), silent).factors
    misfit = np.abs(factors.centre + factors.patterns @ factors.loadings.T - values)
    assert misfit[:120].mean() < 0.3
    assert misfit[120:].mean() < 0.6


@both
def test_a_seed_fixes_the_result_whatever_else_is_running(predict, brief):
    values, state = waves(80, 4), torch.get_rng_state()

    def run(seed):
        return predict(values, Task(6, (12,), seed), silent).mean

    serial = [run(0), run(1)]
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal(list(threads.map(run, [0, 1, 0, 1])), serial * 2)
    assert not np.array_equal(*serial)
    assert torch.equal(torch.get_rng_state(), state)


@both
def test_reports_loss_curves_and_can_be_stopped(predict, brief):
    values, steps = waves(80, 4), []
    predict(values, Task(6, (12,)), steps.append)
    fractions = [step.fraction for step in steps]
    assert fractions == sorted(fractions) and fractions[-1] <= 1
    assert [len(curve) for curve in steps[-1].curves.values()] == [3, 3]

    def stop(step):
        if step.curves:
            raise Cancelled

    with pytest.raises(Cancelled):
        predict(values, Task(6, (12,)), stop)


@both
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_trains_on_the_gpu(predict, brief):
    def allocations():
        return torch.cuda.memory_stats().get("allocation.all.allocated", 0)

    before = allocations()
    predict(waves(80, 4), Task(6, (12,)), silent)
    assert allocations() > before + 100
