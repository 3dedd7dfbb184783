import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from core import estimate_effect
from core.methods.doubly_robust.learners import boost, cross_fit, fit_ridge
from core.methods.doubly_robust.response import Estimates

from .tables import doses, staff

NO_TREES = np.empty((300, 0))


def test_a_held_out_prediction_is_that_of_a_fit_to_the_other_folds():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 3))
    folds = np.arange(300) % 10
    others = folds != 4
    y = x @ [1, -1, 0] + rng.normal(size=300)
    ridge = fit_ridge({"x": x}, y, free=["x"])
    plain = ridge.design[~others] @ np.linalg.lstsq(ridge.design[others], y[others])[0]
    assert cross_fit(ridge, y, NO_TREES, folds)[0][~others] == pytest.approx(plain, abs=1e-5)

    yes = 1.0 * (rng.random(300) < expit(y))
    ridge = fit_ridge({"x": x}, yes, logistic=True)
    peer = LogisticRegression(C=1 / ridge.penalties[1], tol=1e-9).fit(x[others], yes[others])
    chances = cross_fit(ridge, yes, NO_TREES, folds, logistic=True)[0]
    assert chances[~others] == pytest.approx(peer.predict_proba(x[~others])[:, 1], abs=1e-3)


def test_trees_find_what_no_sum_of_curves_can_and_nothing_in_noise():
    rng = np.random.default_rng(0)
    features = rng.integers(10, size=(1000, 3)).astype(float)
    corner = 3.0 * (features > 3).all(axis=1)
    noise = rng.normal(size=1000)
    folds = np.arange(1000) % 10
    assert np.std(boost(corner + noise, [features], folds)[0] - corner) < 0.4
    assert np.abs(boost(noise, [features], folds)).max() < 0.2


def test_the_interval_of_a_mean_of_clusters_is_students_on_their_means():
    values = np.random.default_rng(0).normal(size=(8, 5))
    weights = np.full((40, 1), 1 / 40)
    influence = weights * (values.reshape(40, 1) - values.mean())
    mean = Estimates(np.array([values.mean()]), influence, weights, [np.arange(40) // 5], np.zeros((1, 1)))
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval(0.9)
    assert mean.change(np.ones(1), 0.9)[1:] == pytest.approx(expected)


def test_with_nothing_held_fixed_it_is_the_difference_of_two_averages():
    frame = staff()
    effect = estimate_effect(frame, "Trained", "Pay", [])
    welch = stats.ttest_ind(
        *(frame["Pay"][frame["Trained"] == each] for each in ("Yes", "No")), equal_var=False
    )
    assert (effect.lower, effect.upper) == pytest.approx(welch.confidence_interval(), abs=0.02)
    assert effect.naive == pytest.approx(np.mean(welch.confidence_interval()))
    assert effect.grade == "fair"


def test_a_hidden_cause_of_the_stated_strength_would_erase_the_effect():
    rng = np.random.default_rng(0)
    known, hidden, own, noise = rng.normal(size=(4, 4000))
    # There is no effect. The hidden cause is twice as strong for the dose and, given that, 2.4 times for y.
    shared = 0.5 * known + 0.5 * np.sqrt(2) * hidden
    frame = pd.DataFrame({"known": known, "dose": shared + own, "y": shared + noise})
    sensitivity = estimate_effect(frame, "dose", "y", ["known"]).sensitivity
    assert sensitivity.benchmark == "known"
    assert sensitivity.robustness == pytest.approx(0.3, abs=0.04)
    assert sensitivity.multiple == pytest.approx(2.2, abs=0.45)


@pytest.mark.parametrize("lever", ["yes/no", "U"])
def test_intervals_cover_the_truth_about_as_often_as_they_claim(lever):
    def error(seed):
        if lever == "U":
            change = estimate_effect(doses(np.square, 190, seed), "dose", "y", ["x"]).between(0, 2)
            return (change.estimate - 4) / change.margin
        change = estimate_effect(staff(190, 0, seed), "Trained", "Pay", ["Age"]).change
        return change.estimate / change.margin

    errors = 1.96 * np.array([error(seed) for seed in range(40)])
    assert abs(errors.mean()) < 0.45
    assert 0.7 < errors.std() < 1.25
