import numpy as np
import pandas as pd
import pytest

from core import backtest, forecast, to_panel
from core.notes import Weight, weighing
from core.questions.forecast.charts import forecast_figure, small_multiples
from core.questions.forecast.checks import answer_notes, checks, off, track_record
from core.questions.forecast.comparison import history_of
from core.questions.forecast.evidence_text import accuracy_story, replay_sentence
from core.questions.forecast.tables import forecast_tables, long_table, series_table, wide_table
from core.questions.forecast.text import headline, method_sentence

from .panels import dated, monthly, noisy, waves


def caveats(result, series=None):
    return {note.kind: note for note in weighing(Weight.CAVEAT, answer_notes(result, series))}


def test_the_answer_compares_with_the_same_stretch_last_year():
    growing = waves(63, 1) * 1.1 ** (np.arange(63)[:, None] / 12)
    result = forecast(dated(growing[:60]), 3)
    change = result.mean.sum(axis=None) / growing[48:51].sum() - 1
    assert change == pytest.approx(0.1, abs=0.01)
    assert "next 3 months, “s0”" in headline(result, "s0")
    assert "more than in the same stretch a year earlier" in headline(result, "s0")
    assert series_table(result)["Change (%)"][0] == pytest.approx(100 * change, abs=0.05)
    assert "12 months" in method_sentence(result) and "exponential smoothing" in method_sentence(result)


def test_it_says_when_a_baseline_wins():
    options = {"method": "trmf", "rank": 1, "lags": [1]}
    result = forecast(monthly(), **options)
    assert result.trials.baseline == "seasonal_naive"
    assert off(result.trials.baseline_error) in caveats(result)["baseline"]
    assert checks(result)[0].status == "failed"
    assert track_record(result, None, answer_notes(result, None)).status != "passed"
    assert "A baseline wins" in accuracy_story(backtest(monthly(), **options)).caveats[0]
    assert not accuracy_story(backtest(monthly())).caveats


def test_an_odd_last_value_stands_beside_the_answer():
    panel = monthly()
    panel.iloc[-1, 0] = 900
    result = forecast(panel)
    assert "lasting change" in caveats(result, "s0")["odd_last"]
    assert not caveats(result, "s1")


def test_long_and_wide_tables_agree_on_dates_and_values():
    result = forecast(monthly(), 3)
    long, wide = long_table(result), wide_table(result).set_index("Date")
    assert list(wide.index) == list(pd.date_range("2020-01-01", periods=3, freq="MS"))
    np.testing.assert_array_equal(long.pivot(index="Date", columns="Series", values="Forecast"), wide)
    assert long["Upper (80% band)"][4] == result.upper.iloc[1, 1]


def test_charts_draw_the_result_and_names_as_typed():
    result = forecast(dated(noisy(waves(60, 2))).set_axis(["<b>a</b>", 0], axis=1))
    for series in ("<b>a</b>", 0):
        np.testing.assert_array_equal(forecast_figure(result, series).data[2].y, result.mean[series])
    assert "<b>" not in forecast_figure(result, "<b>a</b>").layout.yaxis.title.text
    assert small_multiples(result, ["<b>a</b>", 0]).layout.annotations[0].text == "&lt;b&gt;a&lt;/b&gt;"


def test_the_total_counts_a_series_only_while_it_ran():
    long = monthly().rename_axis("month").reset_index().melt("month", var_name="shop", value_name="Revenue")
    long.loc[5, "shop"] = "typo"
    result = forecast(to_panel(long), 3)
    np.testing.assert_allclose(result.total["mean"], result.mean.drop(columns="typo").sum(axis=1))
    assert result.total["mean"].between(result.total["lower"], result.total["upper"]).all()
    history = history_of(result.panel, result.panel.members())
    np.testing.assert_allclose(
        history["recorded"], monthly().sum(axis=1).where(history.index != long["month"][5])
    )
    assert "the total “Revenue” of the 4 series" in headline(result)
    assert (result.mean["typo"] == 0).all()
    assert "counts as closed" in headline(result, "typo")
    assert [trace.name for trace in forecast_figure(result, "typo").data] == ["History"]


def test_unlike_columns_have_no_total():
    result = forecast(monthly().set_axis(["visits", "unit price", "sales", "staff"], axis=1), 3, "naive")
    assert "Total" not in forecast_tables(result)
    assert "Total" in forecast_tables(forecast(monthly(), 3, "naive"))


def test_noise_is_graded_poor_and_a_clear_pattern_good():
    for seed in range(3):
        shocks = np.random.default_rng(seed).normal(size=(200, 2))
        mild, wild = (forecast(dated(np.exp(3 + spread * shocks), "D"), 14) for spread in (1, 1.5))
        assert track_record(mild, None, []).status != "passed"
        assert track_record(wild, None, []).status == "failed"
    assert track_record(forecast(monthly()), None, []).status == "passed"


def test_the_same_months_have_one_error_although_a_series_opened_in_them():
    panel = monthly().assign(new=lambda frame: frame["s0"].iloc[-8:])
    whole = forecast(panel).panel
    error = backtest(panel, windows=1).leaderboard["auto"]
    sentence = replay_sentence(forecast(panel[:-12]), whole)
    assert f"off by {100 * error:.2g}%" in sentence and "“new”" in sentence


def test_no_change_has_no_sign_and_the_rank_is_the_one_used():
    assert str(series_table(forecast(dated(100 - np.arange(24) * 1e-4), 3))["Change (%)"][0]) == "0.0"
    assert forecast(monthly(), 3, "trmf", rank=50).recipe.rank == 4
