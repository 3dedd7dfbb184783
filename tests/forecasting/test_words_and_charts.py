import numpy as np
import pandas as pd
import pytest

from core import backtest, forecast, to_panel
from core.figures.forecast import forecast_figure, small_multiples
from core.forecasting.forecast import observed
from core.narration.forecast import forecast_story, headline_series, method_sentence
from core.narration.forecast_evidence import accuracy_story
from core.narration.forecast_tables import long_table, series_table, wide_table

from .panels import dated, monthly, noisy, waves


def test_the_answer_compares_with_the_same_stretch_last_year():
    growing = waves(63, 1) * 1.1 ** (np.arange(63)[:, None] / 12)
    result = forecast(dated(growing[:60]), 3)
    change = result.mean.sum(axis=None) / growing[48:51].sum() - 1
    assert change == pytest.approx(0.1, abs=0.01)
    assert "next 3 months, “s0”" in forecast_story(result).answer
    assert "more than in the same stretch a year earlier" in forecast_story(result).answer
    assert series_table(result)["Change (%)"][0] == pytest.approx(100 * change)
    assert "12 months" in method_sentence(result) and "exponential smoothing" in method_sentence(result)


def test_it_says_when_a_baseline_wins():
    options = {"method": "trmf", "rank": 1, "lags": [1]}
    story = forecast_story(forecast(monthly(), **options))
    assert "repeating the last season did better" in story.caveats[0]
    assert story.checks[0].status == "failed"
    assert "A baseline wins" in accuracy_story(backtest(monthly(), **options)).caveats[0]
    assert not accuracy_story(backtest(monthly())).caveats


def test_an_odd_last_value_stands_beside_the_answer():
    panel = monthly()
    panel.iloc[-1, 0] = 900
    result = forecast(panel)
    assert "lasting change" in " ".join(forecast_story(result, "s0").caveats)
    assert not forecast_story(result, "s1").caveats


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
    np.testing.assert_allclose(observed(result.history)[6:], monthly().sum(axis=1)[6:])
    story = forecast_story(result)
    assert "the total “Revenue” of the 4 series" in story.answer
    assert any("“typo”" in caveat for caveat in story.caveats)


def test_unlike_columns_are_not_shown_as_a_total():
    assert headline_series(forecast(monthly(), 3, "naive")) is None
    result = forecast(monthly().set_axis(["visits", "unit price", "sales", "staff"], axis=1), 3, "naive")
    assert headline_series(result) == "sales"
    assert "may mean nothing" in forecast_story(result).caveats[0]
