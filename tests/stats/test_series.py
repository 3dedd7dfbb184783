import numpy as np
import pandas as pd
import pytest

from core.stats.series import quantile


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 0.9, 1])
def test_a_quantile_with_gaps_and_ties_is_pandas(share):
    rng = np.random.default_rng(0)
    values = np.hstack([rng.normal(size=(40, 100)), rng.integers(4, size=(40, 100))])
    values[rng.random(values.shape) < np.linspace(1, 0, 200)] = np.nan
    np.testing.assert_allclose(quantile(values, share), pd.DataFrame(values).quantile(share))
