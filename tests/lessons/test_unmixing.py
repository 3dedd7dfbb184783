import numpy as np
import pytest

from core.lessons.unmixing import unmix


@pytest.mark.parametrize("gaussian", [(False, False), (False, True)])
def test_sounds_are_recovered_with_at_most_one_gaussian(gaussian):
    result = unmix(gaussian, 0.9, 1.0, 0)
    assert np.corrcoef(result.mixed)[0, 1] > 0.99
    assert np.abs(result.likeness).max(axis=0).min() > 0.995
    assert result.successes >= 9


def test_two_gaussians_are_separated_only_by_luck():
    assert np.mean([unmix((True, True), 0.6, 1.0, seed).successes for seed in range(5)]) < 4


def test_order_sign_and_loudness_are_lost():
    results = [unmix((False, False), 0.6, 2.0, seed) for seed in range(12)]
    assert len({tuple(result.likeness.round().ravel()) for result in results}) >= 3
    assert {"swapped" in result.summary for result in results} == {True, False}
    assert results[0].sources.std(axis=1) == pytest.approx([2, 1])
    assert results[0].recovered.std(axis=1) == pytest.approx([1, 1], abs=1e-3)


def test_luck_and_a_stalled_start_are_told_as_such():
    stalled = unmix((False, False), 0.6, 1.5, 541)
    assert np.abs(stalled.likeness).max() < 0.8
    assert "stopped there" in stalled.summary and "recovers" not in stalled.summary
    guesses = [unmix((True, True), 0.6, 1.5, seed) for seed in range(10, 16)]
    lucky = [np.abs(each.likeness).max(axis=1).min() > 0.99 for each in guesses]
    assert ["lucky" in each.summary for each in guesses] == lucky and 0 < sum(lucky) < 6
