import numpy as np
import pytest

from core.lessons.direction import both_ways


@pytest.mark.parametrize("shape", ["uniform", "exponential", "laplace"])
@pytest.mark.parametrize(("gaussian", "backward"), [(0.0, 1), (1.0, 0)])
def test_only_the_wrong_direction_is_dependent_until_the_noise_is_gaussian(shape, gaussian, backward):
    results = [both_ways(shape, gaussian, 1500, seed) for seed in range(30)]
    assert max(abs(fit.correlation) for each in results for fit in (each.forward, each.backward)) < 1e-9
    assert np.mean([each.forward.dependent for each in results]) <= 0.1
    assert np.mean([each.backward.dependent for each in results]) == pytest.approx(backward, abs=0.1)
