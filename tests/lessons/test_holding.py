import numpy as np
import pytest

from core.lessons.holding import hold


def covers(slope, truth):
    return slope.lower <= truth <= slope.upper


@pytest.mark.parametrize("direct", [0.0, 0.2, 0.6])
@pytest.mark.parametrize(
    ("role", "right", "wrong"),
    [
        ("confounder", "within", "overall"),
        ("mediator", "overall", "within"),
        ("collider", "overall", "within"),
    ],
)
def test_only_the_confounder_is_to_be_held_fixed(role, right, wrong, direct):
    results = [hold(role, direct, seed) for seed in range(100)]
    assert np.mean([covers(getattr(each, right), each.truth) for each in results]) >= 0.89
    assert not any(covers(getattr(each, wrong), each.truth) for each in results)
