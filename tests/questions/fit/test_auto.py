"""`basis="auto"`, against simulated truths."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from core import InputError, best_setting, fit_curve
from core.questions.fit import charts as draw
from core.questions.fit.auto_charts import best_figure, slice_figure, why_figure
from core.questions.fit.best.text import best_story
from core.questions.fit.prediction_text import why_sentence
from core.questions.fit.predictions import prediction_table
from core.questions.fit.slices import slices
from core.questions.fit.tables import shape_table
from core.questions.fit.text import fit_story
from core.stats.arrays import root_mean_square
from tests.tables.columns import declare_units

from .test_presentation import ROWS


def normal(rows, columns="abc", seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.normal(size=(rows, len(columns))), columns=list(columns)), random


def auto(frame, target="y", **options):
    return fit_curve(frame, target, frame.columns.drop(target), basis="auto", **options)


def test_each_input_earns_its_own_shape_and_a_pair_its_product():
    x, random = normal(1600, "abcdef")
    truth = 2 * x.a + np.sin(2 * x.b) + 2 * (x.c > 0.5) + x.d * x.e
    frame = x.assign(y=truth + random.normal(0, 0.5, len(x)))
    fit = pickle.loads(pickle.dumps(auto(frame[:800])))
    shapes = shape_table(fit).set_index("Input")
    assert list(shapes["Shape"][["a", "d × e"]]) == ["straight", "straight × straight"]
    assert "curve" in shapes["Shape"]["b"]
    assert "step" in shapes["Shape"]["c"]
    assert shapes["Share of the fit"]["f"] < 1e-3
    new = fit.predict(frame[800:])
    assert root_mean_square(new["mean"] - truth[800:]) < 0.25
    assert fit.held_out_error == pytest.approx(root_mean_square(new["mean"] - frame.y[800:]), rel=0.08)
    assert [each.title for each in slices(fit)] == ["d × e"]


def test_effects_that_multiply_are_answered_in_real_units_with_bands_that_widen():
    x, random = normal(3000)
    truth = 100 * np.exp(0.8 * x.a + 0.5 * x.b)
    frame = x.assign(y=truth * random.gamma(5, 0.2, len(x)))
    new = auto(frame[:1000]).predict(frame[1000:])
    assert np.quantile(new["mean"] / truth[1000:], [0.05, 0.95]) == pytest.approx([1, 1], abs=0.08)
    covered = frame.y[1000:].between(new["lower"], new["upper"])
    assert list(covered.groupby(truth > 100).mean()) == pytest.approx([0.95, 0.95], abs=0.025)


def test_a_target_of_mostly_zeros_keeps_its_average_and_its_sign():
    x, random = normal(2000)
    frame = x.assign(y=(random.random(len(x)) < expit(2 * x.a - 3)) * random.exponential(50, len(x)))
    new = auto(frame).predict(frame)
    assert new["mean"].mean() == pytest.approx(frame.y.mean(), rel=0.1)
    assert new["lower"].min() == 0


@pytest.mark.parametrize("seed", [5, 17])
def test_skewed_noise_is_predicted_by_its_average(seed):
    x, random = normal(200, "abcde", seed)
    frame = np.exp(x).assign(y=np.exp(1.5 * random.normal(size=200)))
    fit = auto(frame)
    assert fit.fitted.mean() == pytest.approx(frame.y.mean(), rel=0.1)
    assert "plain average" in fit_story(fit).answer


def test_a_yes_or_no_gets_true_chances_however_it_is_written():
    x, random = normal(1500)
    truth = expit(x.a - x.b**2)
    yes = random.random(len(x)) < truth
    chances = auto(x.assign(y=np.where(yes, "Yes", "No"))).predict(x)
    assert np.abs(chances["mean"] - truth).mean() < 0.04
    assert truth.between(chances["lower"], chances["upper"]).mean() > 0.8
    assert 0 <= chances["lower"].min() < chances["upper"].max() <= 1
    for column in (yes, yes.astype(int)):
        pd.testing.assert_frame_equal(auto(x.assign(y=column)).predict(x), chances)


def test_a_category_as_target_asks_which_is_meant():
    x, _ = normal(200, "a")
    frame = x.assign(y=np.select([x.a < -0.5, x.a > 0.5], ["red", "blue"], "green"))
    with pytest.raises(InputError, match=r"Say which is meant.*“blue”, “green” or “red”"):
        auto(frame)
    chances = auto(frame, yes="Green").predict(pd.DataFrame({"a": [-2, 0, 2]}))["mean"]
    assert list(chances) == pytest.approx([0, 1, 0], abs=0.05)


def test_gaps_keep_their_rows_and_new_categories_get_the_average():
    x, random = normal(400, "ab")
    kind = random.choice(["Oak", "Elm"], 400)
    frame = x.assign(kind=kind, y=x.a + 2 * (kind == "Oak") + 5 * (x.b > 1) + random.normal(0, 0.1, 400))
    fit = auto(frame.assign(b=x.b.mask(x.b > 1)))
    assert len(fit.observed) == 400
    new = pd.DataFrame({"a": [0, 0, 0, None], "b": [None, 0, 0, 0], "kind": ["Elm", " oak", "Ash", "Elm"]})
    bands = fit.predict(new)
    assert list(bands["mean"]) == pytest.approx([5, 2, 1, 0], abs=0.15)
    assert list(bands["upper"] - bands["lower"] > 3) == [False, False, True, True]
    assert list(fit.unusual(new)[1:3]) == [False, True]


def test_a_date_brings_its_trend_season_and_weekday():
    days = pd.Series(pd.date_range("2020", periods=1200))
    truth = (
        days.index / 100 + 3 * np.sin(2 * np.pi * days.dt.day_of_year / 365) + 2 * (days.dt.day_of_week > 4)
    )
    frame = pd.DataFrame({"day": days, "y": truth + np.random.default_rng(0).normal(0, 0.5, 1200)})
    fit = auto(frame[:1000])
    assert root_mean_square(fit.predict(frame[1000:])["mean"] - truth[1000:]) < 0.25
    week = next(each.means["Fit"] for each in slices(fit) if "week" in each.title)
    assert week["Sat"] - week["Fri"] == pytest.approx(2, abs=0.2)


def test_a_large_table_is_fitted_whole(monkeypatch):
    monkeypatch.setattr("core.methods.basis_regression.model._SEARCH_ROWS", 300)
    x, random = normal(9000, "a")
    fit = auto(x.assign(y=3 * x.a + random.normal(size=9000)))
    band = fit.predict(pd.DataFrame({"a": [0.0]}), noise=False).iloc[0]
    assert band["upper"] - band["mean"] == pytest.approx(1.96 / np.sqrt(9000), rel=0.1)


def test_the_answer_is_in_the_users_units():
    x = np.arange(1.0, 41)
    frame = declare_units(pd.DataFrame({"area": x, "y": 1000 * x}), {"area": "m²", "y": "$"})
    assert fit_story(auto(frame)).answer == (
        "“y” rises from $1,000 to $40,000 as “area” goes from 1 m² to 40 m², by $1,000 a unit. "
        "The fit is exact."
    )


@pytest.mark.filterwarnings("error")
@settings(max_examples=25)
@given(st.lists(ROWS, min_size=3, max_size=25), st.sampled_from([(0, None), (1, None), (2, "a")]))
def test_any_small_table_is_refused_or_told_in_full(rows, asked):
    frame = pd.DataFrame(rows)
    try:
        fit = auto(frame, asked[0], yes=asked[1])
    except InputError:
        return
    told = fit_story(fit)
    best = best_setting(fit)
    row = fit.values[:, :1]
    sentences = [told.answer, *(each.text for each in told.checks), best_story(best, told).answer]
    assert not re.search(r"\b(nan|inf|unknown)\b", " ".join(sentences))
    assert "nan" not in why_sentence(fit, row)
    predicted = prediction_table(fit, frame).iloc[fit.positions, 4]
    assert list(predicted) == pytest.approx(fit.fitted, abs=1e-6 * fit.observed.std())
    typical = fit.fitted - fit.shares(fit.values).sum(axis=0)
    assert np.ptp(typical) <= 1e-6 * fit.observed.std()
    assert len(why_figure(fit, row).data[0].x) == len(fit.inputs)
    assert set(draw.effect_figures(fit, frame)) <= set(fit.inputs)
    assert all(0 <= place <= 1 for place in best_figure(best).data[1].x)
    assert all(len(slice_figure(fit, each).data) == each.means.shape[1] for each in slices(fit))


@pytest.mark.parametrize(("step", "rows"), [("MS", 96), ("QS", 60), ("7D", 208)])
def test_a_held_season_stays_sound_between_and_after_the_dates_that_were_seen(step, rows):
    rng = np.random.default_rng(0)
    dates = pd.date_range("2015-01-05", periods=rows, freq=step)
    peak = dates.quarter == 4
    frame = pd.DataFrame({"when": dates, "ads": 50 + 30 * peak + rng.normal(0, 3, rows)})
    fit = fit_curve(
        frame.assign(y=1000 + 400 * peak + rng.normal(0, 30, rows)), "y", ["when", "ads"], basis="auto"
    )
    days = pd.DataFrame({"when": pd.date_range(dates[-1] - pd.Timedelta(days=200), periods=500), "ads": 60.0})
    curve = fit.predict(days, noise=False)
    assert 820 < curve["lower"].min() < 1000 and 1400 < curve["upper"].max() < 1580
