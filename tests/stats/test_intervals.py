import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

from core.stats.intervals import clustered_mean, critical_value, holm


def test_critical_values_are_students_and_tend_to_the_normals():
    assert critical_value(0.9, 7) == pytest.approx(stats.t.ppf(0.95, 7))
    assert critical_value(0.95) == pytest.approx(1.959964)


def test_holms_procedure_is_that_of_statsmodels():
    for p_values in np.random.default_rng(0).random((5, 8)) ** 5:
        assert list(holm(p_values)) == list(multipletests(p_values, method="holm")[0])


def test_the_error_of_a_clustered_mean_is_that_of_statsmodels():
    rng = np.random.default_rng(0)
    clusters = rng.integers(12, size=300)
    values = rng.normal(size=12)[clusters] + rng.normal(size=300)
    peer = sm.OLS(values, np.ones(300)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    assert clustered_mean(values, [clusters]).error == pytest.approx(peer.bse[0])
