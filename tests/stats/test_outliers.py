import numpy as np
import pytest

from core.stats.outliers import is_wild


@pytest.mark.parametrize("rows", [12, 400, 20_000])
@pytest.mark.parametrize("slips", [[123_456], [-9999, -9999, 3.4e38], [15_000, 16_000]])
def test_slips_are_found_whatever_the_unit(rows, slips):
    rng = np.random.default_rng(rows)
    values = np.concatenate([slips, rng.normal(150, 25, rows + 10 * (len(slips) - 1)), [np.nan]])
    for each in (values, 1e-9 * values + 3):
        assert list(np.flatnonzero(is_wild(each))) == list(range(len(slips)))


@pytest.mark.parametrize("tail", ["pareto", "lognormal"])
def test_the_largest_of_a_long_tail_is_seldom_taken_for_a_slip(tail):
    rng = np.random.default_rng(0)
    samples = rng.pareto(1, (200, 400)) if tail == "pareto" else rng.lognormal(0, 2, (200, 400))
    assert np.mean([is_wild(each).any() for each in samples]) < 0.07


def test_a_column_of_mostly_zeros_keeps_its_sales_and_loses_its_code():
    values = np.zeros(50_000)
    values[:20] = np.arange(20, 40)
    assert not is_wild(values).any()
    values[-1] = 99_999
    assert list(np.flatnonzero(is_wild(values))) == [49_999]


def test_one_shop_that_dwarfs_the_rest_is_no_slip():
    values = np.random.default_rng(0).normal(150, 25, 1000)
    values[:40] *= 500
    assert not is_wild(values).any()
    values[-1] = 1e12
    assert list(np.flatnonzero(is_wild(values))) == [999]
