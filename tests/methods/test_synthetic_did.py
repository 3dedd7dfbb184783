import numpy as np
import pytest
from scipy.optimize import minimize

from core.methods.synthetic_did import simplex_weights, synthetic_did


@pytest.mark.parametrize("ridge", [0.0, 3.0])
def test_simplex_weights_agree_with_a_general_solver(ridge):
    errors = np.random.default_rng(0).normal(0.3, 1, (20, 6))
    general = minimize(
        lambda w: np.sum((errors @ w) ** 2) + ridge * w @ w,
        np.full(6, 1 / 6),
        bounds=[(0, 1)] * 6,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    assert simplex_weights(errors, ridge) == pytest.approx(general.x, abs=1e-5)
    assert simplex_weights(1e9 * errors, 1e18 * ridge) == pytest.approx(general.x, abs=1e-5)


def test_parallel_series_give_the_exact_counterfactual():
    series = np.random.default_rng(1).normal(size=30).cumsum()[:, None] + np.arange(6)
    expected, _ = synthetic_did(series[:20, :1], series[:, 1:])
    assert expected == pytest.approx(series[:, :1])
