import numpy as np
import pytest

from core.stats.bases import SplineBasis, curvature, rank_spline

X = np.random.default_rng(0).exponential(size=500)


def test_a_rank_spline_is_near_the_cosines_of_the_ranks():
    ranks = np.argsort(np.argsort(X)) / 499
    expected = np.cos(np.pi * np.outer(ranks, [1, 2])) / [1, 4]
    assert np.abs(rank_spline(X, 2, decay=2)(X) - expected).mean() < 0.02


def test_curvature_holds_no_line_and_can_follow_a_curve():
    columns = curvature(X, 10)
    assert np.column_stack([np.ones(500), X]).T @ columns == pytest.approx(0, abs=1e-8)
    design = np.column_stack([np.ones(500), X, columns])
    assert np.std(np.sqrt(X) - design @ np.linalg.lstsq(design, np.sqrt(X))[0]) < 0.02
    assert curvature(X.round().clip(0, 1), 10).shape == (500, 0)


def test_a_curves_slopes_are_its_derivatives_and_it_goes_straight_on_outside_its_range():
    curve = SplineBasis.over(X, 500)
    places = np.array([-3, 0.4, 1.7, 30])
    differences = (curve(places + 1e-6) - curve(places - 1e-6)) / 2e-6
    assert curve.slopes(places) == pytest.approx(differences, abs=1e-5)
    assert np.diff(curve(np.array([20.0, 30, 40])), 2, axis=0) == pytest.approx(0, abs=1e-8)
