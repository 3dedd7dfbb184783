import numpy as np
import pytest

from core.lessons import causation
from core.lessons.causation import FAME, MOOD, WEALTH, X, Y


@pytest.mark.parametrize("effect", [-0.2, 0.0, 0.4, 0.79])
def test_every_world_has_the_same_correlation_but_its_own_effect(effect):
    seen = causation.countries(effect, 0, 100_000)
    assert seen[X].corr(seen[Y]) == pytest.approx(0.79, abs=0.005)
    assert list(seen.var()) == pytest.approx([1, 1, 1], abs=0.02)
    assert seen[Y][(seen[X] - 1).abs() < 0.1].mean() == pytest.approx(0.79, abs=0.04)
    assert causation.countries(effect, 0, 100_000, 1.0)[Y].mean() == pytest.approx(effect, abs=0.01)
    assert [world.correlation for world in causation.worlds(effect, 0).worlds] == pytest.approx(
        [0.79] * 4, abs=0.04
    )


def test_one_country_keeps_its_own_wealth_and_luck():
    result = causation.intervene(-0.15, 2.0, True, 0)
    before, after = result.seen.iloc[result.one], result.done.iloc[result.one]
    assert after[Y] == pytest.approx(before[Y] - 0.15 * (2 - before[X]))


def test_a_lottery_finds_the_effect_that_watching_hides():
    slopes = [causation.experiment(-0.15, 300, seed).slopes for seed in range(20)]
    assert all(watched.lower > 0.6 for watched, _ in slopes)
    assert np.mean([lottery.lower < -0.15 < lottery.upper for _, lottery in slopes]) >= 0.85


def test_only_adjusting_for_the_parent_is_right():
    result = causation.adjust([WEALTH], 1)
    estimates = [result.slopes[each].estimate for each in [(), (WEALTH,), (WEALTH, MOOD), (WEALTH, FAME)]]
    assert estimates == pytest.approx([1.1, 0.4, 0, 0.4 - 1.4 * 1.25 / 2.25], abs=0.1)
    assert "Right" in result.summary
    assert "Wrong: holding fame" in causation.adjust([FAME, WEALTH], 1).summary


def test_a_sound_estimate_that_misses_the_truth_says_so():
    lotteries = [causation.experiment(-0.15, 100, seed) for seed in range(60)]
    adjusted = [causation.adjust([WEALTH], seed) for seed in range(60)]
    for results, misses in (
        (lotteries, [abs(each.slopes[1].estimate + 0.15) / half(each.slopes[1]) for each in lotteries]),
        (
            adjusted,
            [abs(each.slopes[WEALTH,].estimate - 0.4) / half(each.slopes[WEALTH,]) for each in adjusted],
        ),
    ):
        said, misses = np.array(["misses the truth" in each.summary for each in results]), np.array(misses)
        assert 0 < said.sum() <= 8
        assert said[misses > 1.1].all() and not said[misses < 1].any()


def half(slope):
    return (slope.upper - slope.lower) / 2
