import numpy as np
import pytest

from core.lessons.patterns import PLAIN, SMOOTH, TRMF, complete


def errors(hidden, zigzag):
    """By method: the errors in the gaps and in the future."""
    results = [complete(hidden, zigzag, seed) for seed in range(5)]
    return [np.mean([each.errors(method) for each in results], axis=0) for method in (PLAIN, SMOOTH, TRMF)]


def test_smoothing_fills_a_smooth_table_but_only_trmf_forecasts_it():
    plain, smooth, trmf = errors(0.4, 0.0)
    assert max(smooth[0], trmf[0]) < plain[0] / 2
    assert trmf[1] < min(plain[1], smooth[1]) / 2


@pytest.mark.parametrize("hidden", [0.0, 0.4, 0.7])
def test_smoothing_is_worse_than_nothing_on_a_zigzag_which_trmf_follows(hidden):
    plain, smooth, trmf = errors(hidden, 1.0)
    assert smooth[0] > plain[0]
    assert (trmf < plain / 2).all()


def test_the_summary_says_when_too_few_cells_have_misled_trmf():
    for hidden, seed, misled in ((0.4, 0, False), (0.4, 37, False), (0.8, 0, False), (0.8, 37, True)):
        result = complete(hidden, 1.0, seed)
        assert (result.errors(TRMF)[1] > 0.9 * result.errors(PLAIN)[1]) == misled
        assert ("wrong rhythm" in result.summary) == misled
