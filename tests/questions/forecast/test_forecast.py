import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from core import Cancelled, InputError, forecast
from core.questions.forecast.analysis import forecast_panel, staged_forecast
from core.questions.forecast.engine.blending import blend_weights
from core.questions.forecast.engine.running import LEADERBOARD
from core.questions.forecast.regressors.plan import read_plan
from core.questions.forecast.settings import ForecastSettings
from core.runtime.jobs import Runner
from core.tables.time.panels.frames import as_panel

from .panels import dated, miss, monthly, noisy, waves


@pytest.mark.parametrize("method", LEADERBOARD[:4])
def test_models_follow_trend_and_season(method):
    truth = waves(108, 6) + np.arange(108)[:, None] / 2
    panel = dated(noisy(truth[:96]))
    error = miss(forecast(panel, 12, method).mean, truth[96:])
    assert error < 0.5 * miss(panel[-12:], truth[96:])


def test_baselines_are_exactly_what_they_say():
    panel = monthly()
    np.testing.assert_array_equal(
        forecast(panel, 14, "seasonal_naive").mean, pd.concat([panel[-12:], panel[-12:-10]])
    )
    np.testing.assert_array_equal(forecast(panel, 2, "naive").mean, panel.iloc[[-1, -1]])


def test_autoregression_approaches_the_best_predictor():
    rng = np.random.default_rng(0)
    values = np.zeros((300, 20))
    for step in range(1, 300):
        values[step] = -0.7 * values[step - 1] + rng.normal(size=20)
    best = -0.7 * values[-1]
    assert miss(forecast(pd.DataFrame(values), 1, "autoregression").mean, best) < 0.4 * miss(0, best)


def test_smoothing_suits_each_series():
    noise = np.random.default_rng(0).normal(size=(200, 40))
    values = np.hstack([noise[:, :20], noise[:, 20:].cumsum(axis=0)])
    first = forecast(pd.DataFrame(values), 1, "exponential_smoothing").mean.iloc[0]
    assert miss(first[:20], 0) < 0.25
    assert miss(first[20:], values[-1, 20:]) < 0.25


def test_weights_go_to_the_member_that_erred_least():
    errors = np.random.default_rng(0).normal(size=(2, 6, 12, 2))
    errors[0, ..., 0] *= 10
    errors[1, ..., 1] *= 10
    np.testing.assert_allclose(blend_weights(errors, np.array([0.5, 0.5])), [[0, 1], [1, 0]], atol=0.01)


@pytest.mark.parametrize("level", [0.5, 0.8, 0.95])
def test_bands_cover_and_grow_as_a_random_walk_does(level):
    rng = np.random.default_rng(0)
    scales = 10.0 ** rng.uniform(-2, 3, 300)
    values = rng.normal(size=(132, 300)).cumsum(axis=0) * scales
    result = forecast(pd.DataFrame(values[:120]), 12, level=level)
    inside = (result.lower <= values[120:]) & (values[120:] <= result.upper)
    assert inside.to_numpy().mean() == pytest.approx(level, abs=0.05)
    widths = ((result.upper - result.lower) / scales).mean(axis=1)
    assert widths.iloc[-1] / widths.iloc[0] == pytest.approx(12**0.5, rel=0.25)


@pytest.mark.parametrize(("sources", "expected"), [(25, 0.2), (1, 1.0)])
def test_the_band_of_the_total_knows_whether_errors_cancel(sources, expected):
    result = forecast(dated(100 + np.random.default_rng(0).normal(size=(120, sources)) * np.ones(25)))
    width = (result.total["upper"] - result.total["lower"]).mean()
    assert width / (result.upper - result.lower).sum(axis=1).mean() == pytest.approx(expected, rel=0.3)
    np.testing.assert_allclose(result.total["mean"], result.mean.sum(axis=1))


@pytest.mark.parametrize(("back", "factor"), [(1, 0.0), (1, 0.7), (2, 4.0), (7, 0.2)])
def test_one_unusual_day_does_not_derail_the_next(back, factor):
    truth = waves(24 * 29, 4, (24, 168))
    values = noisy(truth[:-24])
    values[len(values) - 24 * back :][:24] *= factor
    result = forecast(dated(values, "h"), 24)
    assert miss(result.mean, truth[-24:]) < 2
    assert (result.upper - result.lower).to_numpy().mean() < 10
    assert any("unusual" in note for note in result.notes)


@pytest.mark.parametrize("back", [1, 2, 12])
def test_one_outlier_does_not_derail_a_single_series(back):
    truth = waves(72, 1)
    values = noisy(truth[:60])
    values[-back] *= 50
    result = forecast(dated(values))
    assert miss(result.mean, truth[60:]) < 2.5
    assert result.set_aside["value"].tolist() == [values[-back, 0]]


def test_a_lasting_change_and_a_yearly_peak_are_not_set_aside():
    values = noisy(np.full((60, 2), 100.0))
    values[-8:, 0] += 60
    values[11::12, 1] += 200
    result = forecast(dated(values))
    assert result.mean.iloc[0, 0] > 145
    assert result.mean.iloc[-1, 1] == pytest.approx(300, rel=0.05)


def test_trmf_uses_what_is_given_and_tunes_the_rest():
    panel = monthly(series=8)
    result = forecast(panel, 6, "trmf", rank=2, lags=[12, 1], lambda_w=0.123)
    assert (result.recipe.rank, result.recipe.lags, result.recipe.lambda_w) == (2, (1, 12), 0.123)
    again = forecast(panel, 6, "trmf", **vars(result.recipe))
    pd.testing.assert_frame_equal(again.mean, result.mean)
    for change in ({"rank": 1}, {"lags": (1,)}, {"lambda_f": 50.0}, {"lambda_x": 500.0}, {"lambda_w": 500.0}):
        assert miss(forecast(panel, 6, "trmf", **vars(result.recipe) | change).mean, result.mean) > 0.01


def test_patterns_are_ordered_signed_and_add_up():
    panel = dated(noisy(waves(120, 12, (12, 5))))
    found, mirrored = (
        forecast(each, method="trmf", rank=4).patterns for each in (panel, panel.iloc[:, ::-1])
    )
    assert found.shares.is_monotonic_decreasing
    assert found.loadings[1].min() > 0
    assert found.values[1].corr(mirrored.values[1]) > 0.99
    explained = [
        1 - ((panel[s] - found.shared(s)).dropna() ** 2).mean() / panel[s].var(ddof=0) for s in panel
    ]
    assert found.shares.sum() == pytest.approx(np.mean(explained), abs=0.01)


def test_units_do_not_matter():
    panel = monthly()
    units = np.array([1e-6, 1, 1e3, 1e9])
    np.testing.assert_allclose(forecast(panel * units).upper / units, forecast(panel).upper, rtol=1e-3)


def test_calls_are_repeatable_at_once_and_leave_the_panel_alone():
    panel = monthly()
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(forecast, [panel] * 3))
    for result in results:
        pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(result)).upper, forecast(monthly()).upper)
    pd.testing.assert_frame_equal(panel, monthly())


def test_progress_reaches_the_end_and_can_stop_the_work():
    steps = []
    forecast(monthly(), progress=steps.append)
    assert max(step.fraction for step in steps) == pytest.approx(1)

    def stop(step):
        raise Cancelled

    with pytest.raises(Cancelled):
        forecast(monthly(), progress=stop)


@pytest.mark.parametrize(
    ("panel", "options", "message"),
    [
        (monthly(3), {}, "only 3 months"),
        (monthly() * np.nan, {}, "only 0 months"),
        (monthly().assign(shop="a"), {}, "shop"),
        (monthly().set_axis(list("aabc"), axis=1), {}, "called “a”"),
        (monthly() * 1e200, {}, "too large"),
        (monthly(), {"horizon": 0}, "horizon"),
        (monthly(), {"method": "magic"}, "method"),
        (monthly(), {"level": 80}, "level"),
        (monthly(), {"lags": [60]}, "shorter lags"),
        (monthly(), {"lags": 12}, "list"),
        (pd.DataFrame(np.ones((5, 20_001))), {}, "fewer series"),
        (pd.DataFrame(np.ones((5, 2_000))), {"horizon": 2_000}, "less far ahead"),
    ],
)
def test_bad_input_is_named(panel, options, message):
    with pytest.raises(InputError, match=message):
        forecast(panel, **options)


def test_another_level_fits_nothing_again_and_gives_the_same_bands():
    panel, runner, fits = monthly(), Runner(), set()
    plan = read_plan(as_panel(panel), 6)

    def call(label, function, *args, **kwargs):
        job = runner.submit(function, *args, **kwargs)
        fits.add(job.key if function is forecast_panel else None)
        while not job.watch(0.1):
            pass
        return job.future.result()

    for level in (0.8, 0.95):
        staged, direct = (
            staged_forecast(call, as_panel(panel), ForecastSettings(6, level=level), plan),
            forecast(panel, 6, level=level),
        )
        assert staged.settings == direct.settings
        for name in ("lower", "upper", "total"):
            pd.testing.assert_frame_equal(getattr(staged, name), getattr(direct, name), check_exact=True)
    assert len(fits - {None}) == 1


@pytest.mark.parametrize(("step", "steps", "rate"), [("MS", 36, 5.0), ("7D", 150, 0.8), ("D", 400, 0.1)])
def test_the_total_of_many_noisy_series_keeps_their_size_and_growth(step, steps, rate):
    random, dates = np.random.default_rng(0), pd.date_range("2021-02-01", periods=steps + 8, freq=step)
    rates = np.outer(rate * 1.1 ** ((dates - dates[0]).days / 365), np.ones(300))
    prices = random.lognormal(3, 0.5, 300)
    found = forecast(pd.DataFrame(random.poisson(rates) * prices, dates)[:steps], 8)
    assert found.mean.to_numpy().sum() == pytest.approx((rates * prices)[steps:].sum(), rel=0.05)
