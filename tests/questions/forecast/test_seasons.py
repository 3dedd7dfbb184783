import numpy as np
import pytest

from core.questions.forecast.history.seasons import find_seasons

from .panels import noisy, waves


@pytest.mark.parametrize("series", [1, 8])
@pytest.mark.parametrize(("seasons", "steps"), [((7,), 100), ((17,), 200), ((7, 30), 400), ((24, 168), 700)])
def test_cycles_are_found_without_a_calendar(seasons, steps, series):
    assert find_seasons(noisy(waves(steps, series, seasons)) + np.arange(steps)[:, None] / 10) == seasons


@pytest.mark.parametrize("wander", [False, True])
def test_noise_and_random_walks_have_none(wander):
    for seed in range(15):
        noise = np.random.default_rng(seed).normal(size=(150, 3))
        assert find_seasons(noise.cumsum(axis=0) if wander else noise) == ()


def test_the_calendar_only_proposes():
    assert find_seasons(noisy(waves(700, 3, (24,))), (24, 168)) == (24,)


def test_a_spike_or_gaps_do_not_hide_a_cycle():
    values = noisy(waves(60, 1))
    values[-1], values[20:26] = 1e6, np.nan
    assert find_seasons(values, (12,)) == (12,)
