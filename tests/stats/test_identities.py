import numpy as np
import pytest

from core.stats.identities import (
    binomial_share,
    formula_of,
    pair_identities,
    rough_products,
    rounding_step,
    totals,
)

RNG = np.random.default_rng(0)
A, B, C = RNG.uniform(5, 90, (3, 200))


def columns(*values):
    return np.column_stack(values).round(2)


@pytest.mark.parametrize(("values", "step"), [([3, 400], 1), ([0.1, np.nan, 2.25], 0.01), ([1 / 3], 0)])
def test_the_rounding_is_read_from_the_values(values, step):
    assert rounding_step(np.array(values)) == step


def test_sums_and_products_hold_to_their_rounding_and_despite_a_few_corrections():
    values = columns(A, B, C, A + B, A * C / 100)
    values[:3, 3] += 7
    assert set(pair_identities(values)) == {(3, 0, 1, "sum"), (4, 0, 2, "product")}
    assert {total: list(parts) for total, parts in totals(values).items()} == {3: [0, 1]}
    assert not list(pair_identities(columns(A, B, A + B + RNG.normal(0, 0.3, 200))))


def test_a_column_of_mostly_zeros_is_no_factor():
    rare, large = np.r_[1, 2, 3, 9, np.zeros(196)], np.round(1000 * A)
    assert not list(pair_identities(np.column_stack([rare, large, RNG.integers(1, 5, 200)])))


def test_a_formula_names_only_the_columns_that_it_needs():
    assert formula_of((2 * A - 3 * C + 5).round(2), columns(A, B, C)) == [0, 2]
    assert formula_of((A / B**2).round(5), columns(A, B, C)) == [0, 1]
    assert formula_of(2 * A + RNG.normal(0, 3, 200), columns(A, B, C)) == []


def test_a_rough_product_and_a_drawn_part():
    assert rough_products(columns(A, B, C, 3 * A * B * RNG.lognormal(0, 0.03, 200))).tolist() == [[3, 0, 1]]
    whole = np.round(20 * A)
    assert binomial_share(RNG.binomial(whole.astype(int), 0.2), whole) == pytest.approx(0.2, abs=0.01)
    assert binomial_share(np.round(0.2 * whole + RNG.uniform(0, 80, 200)), whole) is None
