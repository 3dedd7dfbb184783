"""The design matrix with sparse indicators, against the same matrix written out in full."""

import numpy as np
import pytest

from core.methods.basis_regression.components import Component, marginal
from core.methods.basis_regression.design import Dense, Sparse, design
from core.stats.bases import Indicators, rank_spline

RANDOM = np.random.default_rng(0)
ROWS = 900
VALUES = np.array([RANDOM.integers(-1, top, ROWS) for top in (100, 30, 70)], float)
VALUES[RANDOM.random(VALUES.shape) < 0.05] = np.nan
SHAPES = Indicators(np.arange(80.0)[::-1]), rank_spline(np.arange(30.0), 5, 1), Indicators(np.arange(70.0))
COMPONENTS = [Component((marginal(k, "", shape, VALUES[k], None),)) for k, shape in enumerate(SHAPES)]


def test_counted_indicators_have_no_mean_and_a_variance_of_one():
    columns = COMPONENTS[0](VALUES)[~np.isnan(VALUES[0])]
    assert columns.mean(axis=0) == pytest.approx(0) and columns.var(axis=0).sum() == pytest.approx(1)


def test_every_product_is_that_of_the_full_matrix():
    random = np.random.default_rng(1)
    more, factors, z = random.normal(size=(ROWS, 3)), random.random(ROWS), random.normal(size=ROWS)
    full = np.hstack([np.ones((ROWS, 1)), *(each(VALUES) for each in COMPONENTS)])
    kept = np.delete(np.arange(full.shape[1] + 3), [82, 83, -2])
    sparse, dense = (
        each.beside([more]).only(kept).scaled(factors) for each in (design(COMPONENTS, VALUES), Dense(full))
    )
    root, rows = random.normal(size=(len(kept),) * 2), random.normal(size=(4, ROWS)).astype(np.float32)
    assert isinstance(sparse, Sparse)
    assert np.allclose(sparse @ root, dense @ root)
    assert np.allclose(sparse.moments(z).gram, dense.x.T @ dense.x)
    assert np.allclose(sparse.moments(z).cross, z @ dense.x)
    assert np.allclose(sparse.variances(root), np.diag(dense.x @ root @ root.T @ dense.x.T))
    turned, plain = sparse.products(root)(rows), rows @ dense.x @ root
    assert np.allclose(turned @ turned.T, plain @ plain.T, rtol=1e-3)
