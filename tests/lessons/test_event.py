import numpy as np
import pytest

from core.lessons.event import campaign


def test_a_move_of_the_market_fools_before_and_after_but_not_the_comparison():
    results = [campaign(6, -10, 0.0, seed) for seed in range(12)]
    assert np.mean([each.before_and_after for each in results]) == pytest.approx(6 - 10, abs=0.5)
    assert np.mean([each.found.estimate for each in results]) == pytest.approx(6, abs=0.5)
    assert np.mean([each.found.lower < 6 < each.found.upper for each in results]) >= 0.75


def test_spillover_hides_its_share_of_the_effect():
    estimates = [campaign(8, 0, 0.5, seed).found.estimate for seed in range(6)]
    assert np.mean(estimates) == pytest.approx(4, abs=0.7)
