"""What is computed without SciPy's slower modules, against those."""

import numpy as np
import pytest
from scipy import stats

from core import fit_curve
from core.questions.fit import checks
from core.stats.bases import rank_spline

from .test_fit import wave


def test_the_residuals_tests_are_scipys():
    frame = wave(32)
    fit = fit_curve(frame, "y", ["x"], size=1)
    residuals = fit.residuals
    expected = stats.skew(residuals), stats.kurtosis(residuals), stats.jarque_bera(residuals).pvalue
    assert checks.shape(fit) == pytest.approx(expected)
    quarters = np.split(residuals[np.argsort(frame.x)], 4)
    assert checks.missed_pattern(fit).p_value == pytest.approx(stats.f_oneway(*quarters).pvalue)


@pytest.mark.parametrize("scale", [1, 1e-120])
def test_a_wave_is_a_smooth_cosine_of_the_ranks_at_any_scale(scale):
    x = scale * np.linspace(0, 1, 1201)
    columns = rank_spline(x, 3, 1)(x)
    assert columns[:, 0] == pytest.approx(np.cos(np.pi * x / scale), abs=0.015)
    assert np.abs(np.diff(columns, 2, axis=0)).max() < 1e-4
