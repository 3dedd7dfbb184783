"""Each log scale, and the way back from it."""

import numpy as np
import pytest

from core.stats.scales import LogScale, box_cox

COUNTS = np.random.default_rng(0).poisson([0.5, 100, 3], (50, 3)) - np.array([0, 0, 4.0])


@pytest.mark.parametrize(
    ("scale", "logged"),
    [
        (LogScale.relative(COUNTS), [True, True, False]),
        (LogScale.relative(COUNTS, logs=False), [False, False, False]),
        (LogScale.if_positive(COUNTS), [False, True, False]),
        (LogScale.shifted(COUNTS, COUNTS.min(axis=0) >= 0), [True, True, False]),
    ],
)
def test_a_scale_is_undone(scale, logged):
    assert scale.logged.tolist() == logged
    np.testing.assert_allclose(scale.inverse(scale.forward(COUNTS)), COUNTS, atol=1e-9)


def test_an_effect_multiplies_an_amount_and_adds_to_a_signed_series():
    factor, offset = LogScale.relative(COUNTS).factor_and_offset(np.full(3, 0.1))
    assert factor == pytest.approx([1.1, 1.1, 1], abs=0.01)
    assert offset == pytest.approx([0, 0, 0.5 * COUNTS[:, 2].std()])


def test_box_cox_takes_logs_where_swings_grow_with_the_level():
    level = np.linspace(10, 300, 200)
    noise = np.random.default_rng(0).normal(size=200)
    assert box_cox(np.c_[level * (1 + 0.1 * noise), level + noise], ())[1].logged.tolist() == [True, False]
