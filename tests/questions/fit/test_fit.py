"""`fit_curve` as a program meets it."""

import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import Cancelled, InputError, Roles, answer, fit_curve
from core.questions.fit.classic import compare_bases
from core.questions.fit.predictions import prediction_table
from core.questions.fit.settings import BASES, METHODS, FitSettings
from core.questions.fit.tables import effect_curve, odd_rows


def wave(rows=80, seed=0, noise=0.2):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=rows)
    return pd.DataFrame({"x": x, "y": np.sin(2 * np.pi * x) + rng.normal(0, noise, rows)})


def shops(rows=300):
    rng = np.random.default_rng(1)
    price, days = rng.uniform(1, 5, rows), rng.integers(0, 700, rows)
    region = rng.choice(["north", "south", "NA"], rows, p=[0.5, 0.3, 0.2])
    sales = 100 - 2 * price**2 + 0.05 * days + 8 * (region == "south") + rng.normal(0, 0.5, rows)
    date = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D")
    return pd.DataFrame({"price": price, "date": date, "region": region, "sales": sales})


def exact_least_squares(x, y, degree):
    """The normal equations, solved in fractions."""
    design = np.array([[Fraction(each) ** k for k in range(degree + 1)] for each in x])
    system = design.T @ np.c_[design, [Fraction(each) for each in y]]
    for k in range(degree + 1):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize(
    ("low", "high", "degree"), [(-9, -3, 10), (1990, 2025, 4), (1e5, 3e6, 2), (0, 20, 5)]
)
def test_raw_weights_keep_nine_digits_on_ill_conditioned_polynomials(low, high, degree):
    frame = wave(40).assign(x=lambda f: low + (high - low) * f.x)
    weights = fit_curve(frame, "y", ["x"], size=degree, method="ml").weights
    assert weights.to_numpy() == pytest.approx(exact_least_squares(frame.x, frame.y, degree), rel=1e-9, abs=0)
    assert list(weights.index[:3]) == ["constant", "x", "x^2"]


def test_maximum_likelihood_has_the_textbook_intervals():
    frame = wave(10)
    fit, line = fit_curve(frame, "y", ["x"], size=1, method="ml"), stats.linregress(frame.x, frame.y)
    squares = np.sum((frame.y - line.intercept - line.slope * frame.x) ** 2)
    assert fit.noise_variance == pytest.approx(squares / 10)
    assert list(fit.weight_intervals()["standard_error"]) == pytest.approx(
        [line.intercept_stderr, line.stderr]
    )
    leverage = 1 / 10 + (2 - frame.x.mean()) ** 2 / np.sum((frame.x - frame.x.mean()) ** 2)
    for noise in (True, False):
        band = fit.predict(pd.DataFrame({"x": [2]}), 0.9, noise=noise).iloc[0]
        assert band["upper"] - band["mean"] == pytest.approx(
            stats.t(8).ppf(0.95) * np.sqrt(squares / 8 * (noise + leverage))
        )


@pytest.mark.parametrize("method", METHODS)
def test_both_bands_cover_when_the_size_is_chosen(method):
    hits = []
    for seed in range(50):
        fit, new = fit_curve(wave(40, seed), "y", ["x"], method=method), wave(100, 1000 + seed)
        observation, curve = fit.predict(new), fit.predict(new, noise=False)
        truth = np.sin(2 * np.pi * new.x)
        hits.append(
            [new.y.between(observation.lower, observation.upper), truth.between(curve.lower, curve.upper)]
        )
    observation, curve = np.mean(hits, axis=(0, 2))
    assert observation == pytest.approx(0.95, abs=0.02)
    assert curve == pytest.approx(0.95, abs=0.04)  # A curve's misses come in runs, so this share is noisier.


def test_the_band_of_a_straight_line_stays_useful_beyond_the_data():
    frame = wave(100).assign(y=lambda f: 3 * f.x + f.y - np.sin(2 * np.pi * f.x))
    band = fit_curve(frame, "y", ["x"]).predict(pd.DataFrame({"x": [2.0]})).iloc[0]
    assert 5 < band["lower"] < 6 < band["upper"] < 7


@given(
    st.sampled_from(BASES),
    st.sampled_from(METHODS),
    st.integers(-8, 8),
    st.integers(-8, 12),
    st.integers(0, 2000),
)
def test_units_origin_and_row_order_do_not_matter(basis, method, x_power, y_power, origin):
    frame, factor = wave(30), 10.0**y_power
    moved = pd.DataFrame({"x": (frame.x + origin) * 10.0**x_power, "y": (frame.y + origin) * factor})
    expected = fit_curve(frame, "y", ["x"], basis=basis, method=method).predict(frame)
    found = fit_curve(moved[::-1], "y", ["x"], basis=basis, method=method).predict(moved)
    assert found.to_numpy() / factor - origin == pytest.approx(expected.to_numpy(), abs=1e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("noise", [0, 0.01])
def test_the_chosen_size_is_the_true_degree(method, noise):
    x = np.linspace(-2, 3, 60)
    frame = pd.DataFrame({"x": x, "y": 1 - 2 * x + x**3 + np.random.default_rng(1).normal(0, noise, 60)})
    assert list(fit_curve(frame, "y", ["x"], method=method).weights) == pytest.approx([1, -2, 0, 1], abs=0.01)


def test_the_comparison_shows_overfitting_in_each_basis():
    table = compare_bases(fit_curve(wave(20), "y", ["x"], method="ml"))
    for basis in BASES:
        own = table.loc[basis]
        assert own["training_error"].iloc[-1] < own["training_error"][4]
        assert own["held_out_error"].iloc[-1] > 1.5 * own["held_out_error"].min()
        assert 2 < own["log_evidence"].idxmax() < own.index[-1]


def test_numbers_dates_and_categories_each_get_their_own_effect():
    fit = fit_curve(shops(), "sales", ["price", "date", "region"])
    assert fit.weights[["price^2", "region = south", "region = NA"]].to_numpy() == pytest.approx(
        [-2, 8, 0], abs=0.2
    )
    by_date = effect_curve(fit, "date")["mean"]
    assert (by_date.iloc[-1] - by_date.iloc[0]) / np.ptp(by_date.index).days == pytest.approx(0.05, rel=0.02)
    new = pd.DataFrame({"region": ["south"], "date": ["2020-04-10"], "price": [3]}, index=["case"])
    assert fit.predict(new)["mean"]["case"] == pytest.approx(100 - 18 + 5 + 8, abs=0.3)


def test_columns_of_any_type_and_label_are_accepted_and_left_alone():
    frame = shops(60).set_axis(range(4), axis="columns").set_axis([7] * 60)
    expected = fit_curve(frame, 3, [0, 1, 2]).predict(frame)
    other = frame.astype({0: "Float64", 2: "category", 3: object})
    other[1] = other[1].dt.tz_localize("Asia/Tokyo")
    before = other.copy()
    fit = pickle.loads(pickle.dumps(fit_curve(other, 3, [0, 1, 2])))
    pd.testing.assert_frame_equal(fit.predict(other), expected, rtol=1e-6)
    pd.testing.assert_frame_equal(other, before)


@pytest.mark.parametrize("basis", BASES)
def test_a_yes_or_no_input_gets_one_weight(basis):
    frame = wave().assign(flag=lambda f: f.x > 0.5)
    weights = fit_curve(frame, "y", ["flag"], basis=basis, size=4, method="ml").weights
    assert list(weights) == pytest.approx(
        [frame.y[~frame.flag].mean(), frame.groupby("flag").y.mean().diff()[True]]
    )


def test_gaps_and_useless_inputs_are_left_out_with_notes():
    frame = wave(30).assign(same=1.0, blank=np.nan)
    frame.loc[[0, 1], "x"], frame.loc[2, "y"] = np.nan, np.inf
    fit = fit_curve(frame, "y", ["x", "same", "blank"])
    assert "Used 27 of 30 rows" in fit.notes[0]
    assert "“blank” and “same”" in fit.notes[1]
    pd.testing.assert_series_equal(fit.weights, fit_curve(frame[3:], "y", ["x"]).weights)
    assert list(fit.predict(frame[:3])["mean"].isna()) == [True, True, False]


@pytest.mark.parametrize("method", METHODS)
def test_a_repeated_input_is_named_and_does_no_harm(method):
    frame = shops().assign(cents=lambda f: 100 * f.price)
    fit = fit_curve(frame, "sales", ["price", "cents", "date"], size=2, method=method)
    assert "“price” and “cents” repeat" in fit.notes[0]
    assert fit.fitted == pytest.approx(
        fit_curve(frame, "sales", ["price", "date"], size=2, method=method).fitted, abs=0.1
    )


def test_more_weights_than_rows_needs_a_penalty():
    frame = wave(10)
    with pytest.raises(InputError, match="16 weights from 10 rows"):
        fit_curve(frame, "y", ["x"], size=15, method="ml")
    through = fit_curve(frame, "y", ["x"], size=9, method="ml")
    assert through.fitted == pytest.approx(frame.y, abs=1e-6)
    assert "no bands" in through.notes[0]
    for method in ("ridge", "bayes"):
        fit = fit_curve(frame, "y", ["x"], size=15, method=method)
        assert len(fit.weights) == 16
        assert np.isfinite(fit.predict(frame).to_numpy()).all()
        assert 0 < fit.training_error < frame.y.std()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"inputs": ["z"]}, "no column “z”"),
        ({}, {"inputs": []}, "at least one input"),
        ({}, {"inputs": ["y"]}, "both the target and an input"),
        ({}, {"size": 2.5}, "whole number"),
        ({}, {"size": 500}, "from 0 to 30"),
        ({}, {"basis": "spline"}, "cannot be “spline”"),
        ({"y": "tall"}, {}, "“y” holds text"),
        ({"y": pd.Timestamp("2020")}, {}, "“y” holds dates"),
        ({"y": np.linspace(1e-300, 2e-300, 80)}, {}, "“y” differ by less than"),
        ({"y": ["Yes", "No"] * 40}, {}, "choose the basis “auto”"),
        ({"y": 4}, {}, "“y” is constant"),
        ({"x": 4}, {}, "“x”: constant"),
        ({"y": [1, 2] + [None] * 78}, {}, "at least 3 rows"),
        ({"x": [f"id{k}" for k in range(80)]}, {}, "80 different values"),
        ({"x": np.geomspace(1, 1e300, 80)}, {}, "beyond"),
    ],
)
def test_bad_input_is_named(change, options, message):
    with pytest.raises(InputError, match=message):
        fit_curve(wave().assign(**change), "y", **{"inputs": ["x"], **options})


def test_a_large_table_is_fitted_whole_and_can_be_stopped():
    frame = wave(40_000)
    fit = fit_curve(frame, "y", ["x"], size=5, method="ml")
    assert fit.weights.to_numpy() == pytest.approx(np.polyfit(frame.x, frame.y, 5)[::-1], rel=1e-6)

    def stop(step):
        if step.fraction > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        fit_curve(frame, "y", ["x"], progress=stop)


def test_predictions_name_what_cannot_be_relied_on():
    fit = fit_curve(shops(), "sales", ["price", "region"])
    new = pd.DataFrame({"price": [2, 9, None, 2], "region": ["NA", "NA", "NA", "west"], "Remark": "mine"})
    with pytest.raises(InputError, match="“region” is “west”"):
        fit.predict(new)
    table = prediction_table(fit, new)
    assert list(table["Predicted sales"].notna()) == [True, True, False, False]
    assert [remark[:7] for remark in table.iloc[:, -1]] == ["", "Outside", "Missing", "A categ"]
    assert set(table["Remark"]) == {"mine"}


def test_new_rows_are_matched_whatever_their_case():
    fit = fit_curve(shops(), "sales", ["price", "region"])
    expected = fit.predict(pd.DataFrame({"price": [2], "region": ["south"]}))["mean"]
    found = prediction_table(fit, pd.DataFrame({"PRICE": [2], "Region ": [" South"]}))
    assert list(found["Predicted sales"]) == list(expected)


def test_an_odd_row_keeps_its_number_and_its_other_columns():
    frame = wave().assign(who=[f"n{k}" for k in range(80)])
    frame.loc[50, "y"] += 3
    frame.loc[20, "x"] = np.nan
    kept = frame[10:]
    assert odd_rows(fit_curve(kept, "y", ["x"]), kept)[["Row", "who"]].to_numpy().tolist() == [[51, "n50"]]


def test_the_proposal_follows_the_roles():
    frame = shops().assign(row=range(300), tax=lambda f: f.sales / 5)
    roles = Roles("sales", time="date", consequences=["tax"], ignored=["row"])
    assert answer(frame, "fit", roles=roles).settings["fit"] == FitSettings(
        "sales", ("price", "date", "region"), "auto"
    )
    with pytest.raises(InputError, match="column of numbers"):
        answer(frame[["date"]], "fit", roles=Roles())


def test_dates_with_a_time_zone_are_fitted_by_the_local_clock():
    local = shops()
    zoned = local.assign(date=local.date.dt.tz_localize("Pacific/Auckland"))
    fit = fit_curve(zoned, "sales", ["date"], size=1)
    assert effect_curve(fit, "date").index[0] == local.date.min()
    expected = fit_curve(local, "sales", ["date"], size=1).predict(local)
    for dates in (local.date, zoned.date.dt.tz_convert("UTC"), zoned.date.astype(str)):
        pd.testing.assert_frame_equal(fit.predict(local.assign(date=dates)), expected)


def test_an_oversize_fit_is_refused_before_its_columns_are_learnt(monkeypatch):
    monkeypatch.setattr("core.questions.fit.classic.learn_term", None)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 31)))
    with pytest.raises(InputError, match="901 weights"):
        fit_curve(frame, 0, range(1, 31), size=30)
