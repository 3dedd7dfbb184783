import numpy as np
import pytest

from core import fit_curve
from core.lessons import fitting
from core.questions.fit.settings import BASES
from core.stats.bases import ClassicBasis


@pytest.mark.parametrize("basis", BASES)
def test_the_lesson_draws_the_curve_that_the_fit_page_would(basis):
    fit = fit_curve(fitting.table(10, 1), "y", ["x"], basis=basis, size=6, method="ridge", penalty=0.1)
    expected = fit.interval(fitting.GRID[None])["mean"]
    assert fitting.fit(basis, 6, 0.1, 10, 1).curve == pytest.approx(expected.to_numpy())


def test_a_curve_through_every_point_predicts_badly_and_a_penalty_or_more_points_mends_it():
    def errors(penalty, points):
        return np.mean(
            [fitting.fit("polynomial", 9, penalty, points, seed).new for seed in range(20)], axis=0
        )

    result = fitting.fit("polynomial", 9, 0.0, 10, 4)
    assert (np.diff(result.training) <= 1e-12).all()
    assert result.training[9] < 1e-9
    assert "Overfitting" in result.summary
    assert "Underfitting" in fitting.fit("polynomial", 1, 0.0, 10, 4).summary
    assert "Underfitting" in fitting.fit("polynomial", 9, 100.0, 10, 4).summary
    assert "About right" in fitting.fit("polynomial", 3, 0.0, 10, 4).summary
    plain = errors(0.0, 10)
    assert plain.argmin() in (3, 4, 5)
    assert plain[9] > 1.5 * max(plain[3], errors(0.1, 10)[9], errors(0.0, 100)[9])


def test_raising_the_penalty_ends_the_overfitting_and_then_goes_too_far():
    def share(verdict, penalty):
        return np.mean(
            [verdict in fitting.fit("polynomial", 9, penalty, 10, seed).verdict for seed in range(40)]
        )

    assert share("Overfitting", 0.0) >= 0.75
    assert share("right", 0.01) >= 0.9 and share("right", 0.1) >= 0.9
    assert share("Underfitting", 10.0) == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_peaks_where_the_squares_are_least(seed):
    result = fitting.tilt(0.3, 10, seed)
    assert fitting.NUDGES[[result.squares.argmin(), result.likelihood.argmax()]] == pytest.approx([0, 0])


def test_size_and_penalty_trade_bias_against_variance():
    free, held = (fitting.repeat("polynomial", 9, penalty, 10, 0) for penalty in (0.0, 1.0))
    assert free.bias[1] > 10 * free.variance[1]
    assert free.variance[9] > 10 * free.bias[9]
    assert held.variance[9] < free.variance[9] / 10
    assert held.bias[9] > 3 * free.bias[9]
    assert free.variance[0] == pytest.approx(fitting.NOISE**2 / 10, rel=0.25)


def test_the_posterior_is_the_textbook_one_and_never_widens():
    result, bumps = fitting.update(5, 0), ClassicBasis("gaussian", 9, 0, 1, 0.5)
    design, grid = (np.c_[np.ones(len(x)), bumps(x)] for x in (result.x, fitting.GRID))
    covariance = np.linalg.inv(np.diag([0] + [0.7**-2] * 9) + design.T @ design / fitting.NOISE**2)
    assert result.mean == pytest.approx(grid @ covariance @ design.T @ result.y / fitting.NOISE**2)
    assert result.deviation**2 == pytest.approx(np.diag(grid @ covariance @ grid.T))
    assert (np.diff([fitting.update(count, 0).deviation for count in range(1, 15)], axis=0) <= 1e-12).all()


def test_the_evidence_prefers_a_middling_size():
    belief = np.mean([fitting.weigh("polynomial", 3, 10, seed).belief for seed in range(20)], axis=0)
    assert belief.argmax() == 3
    assert belief[2] < belief[1]
    assert belief[9] < belief[3] / 4
