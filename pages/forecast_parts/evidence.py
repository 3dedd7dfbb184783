"""The Forecast page's further views. Each gives back the notes of what it computed."""

import math
from dataclasses import replace

import streamlit as st

from core.questions.forecast import evidence_charts as charts
from core.questions.forecast import evidence_text as words
from core.questions.forecast import tables
from core.questions.forecast.analysis import forecast_panel
from core.questions.forecast.answer import ForecastInputs, shown_series
from core.questions.forecast.charts import forecast_figure
from core.questions.forecast.filling import inspect_panel
from core.questions.forecast.inputs import FEWEST_STEPS
from core.questions.forecast.text import recipe_sentence
from pages.widgets import jobs, show, state

from .common import amount_column, number_table, pick, pick_series

_MOST_CUTOFFS = 120


def accuracy(inputs: ForecastInputs) -> tuple[str, ...]:
    test = inputs.backtest()
    story = words.accuracy_story(test)
    show.story(story)
    left, right = st.columns(2)
    with left:
        show.chart(
            jobs.run("Drawing the ranking", charts.leaderboard_figure, test), "The error of each method"
        )
    with right:
        show.chart(jobs.run("Drawing the errors", charts.horizon_figure, test), "The error by distance ahead")
    show.caption(words.ERROR_MEANING)
    show.findings(*story.checks)
    with st.expander("Error by series (%)", icon=":material/table:"):
        number_table(tables.series_error_table(test), "Each method's error for each series")
        show.download("Errors by method, window and series", test.errors, "forecast-errors")
    _replay(inputs)
    return test.notes


def _replay(inputs: ForecastInputs) -> None:
    st.subheader("Go back in time", anchor=False)
    panel = inputs.panel
    settings = inputs.settings
    steps = len(panel.frame)
    earliest = max(FEWEST_STEPS, min(steps // 3, steps - settings.horizon))
    usual = steps - settings.horizon
    stride = math.ceil((steps - earliest) / _MOST_CUTOFFS)
    cuts = sorted({*range(usual, earliest - 1, -stride), *range(usual, steps, stride)})
    cut = usual
    if len(cuts) > 1:
        cut = st.select_slider(
            "Forecast as if the table ended at",
            cuts,
            usual,
            lambda cut: panel.when(panel.frame.index[cut - 1]),
            key=state.key(f"forecast-cut-{steps}-{usual}"),
            help="Everything after this is hidden from the forecast, and then drawn over it.",
        )
    past = jobs.run("Forecasting from the past", forecast_panel, panel.until(cut), settings, inputs.plan)
    series = pick_series(panel, "forecast-replay", shown_series(inputs.table, panel))
    show.text(words.replay_sentence(past, panel, series))
    show.chart(forecast_figure(past, series, outcome=panel), "An earlier forecast, and what then happened")


def patterns(inputs: ForecastInputs) -> tuple[str, ...]:
    result = inputs.forecast()
    if result.patterns is None:
        result = jobs.run(
            "Finding patterns",
            forecast_panel,
            inputs.panel,
            replace(inputs.settings, method="trmf"),
            inputs.plan,
        )
        show.caption("The chosen method has no shared patterns, so these are TRMF’s.")
    found = result.patterns
    if found is None:
        show.info("No series varies enough to have a pattern. Choose other values, or add rows.")
        return result.notes
    show.story(words.patterns_story(found))
    pattern = 1 + pick([f"Pattern {number}" for number in found.shares.index], "forecast-pattern")
    wide, narrow = st.columns([2, 1])
    with wide:
        show.chart(charts.pattern_figure(result, found, pattern), "The pattern over time")
    with narrow:
        show.chart(charts.shares_figure(found, pattern), "The share that each pattern explains")
    show.text(words.followers_sentence(found, pattern))
    if found.lag_weights is not None:
        show.caption(recipe_sentence(result))
    left, right = st.columns(2)
    with left:
        show.chart(charts.loadings_figure(found, pattern), "The series that follow the pattern")
    if found.lag_weights is not None:
        with right:
            show.chart(
                charts.lag_figure(found.lag_weights, result.unit, pattern), "The pattern's lag weights"
            )

    st.subheader("Shared and own parts", anchor=False)
    series = found.loadings.index[pick(list(map(str, found.loadings.index)), "forecast-split")]
    show.text(words.split_sentence(found, series))
    show.chart(charts.split_figure(result, found, series), "A series split into its shared and own parts")
    show.download("Loadings of all series", lambda: tables.loadings_table(found), "forecast-loadings")
    return result.notes


def gaps(inputs: ForecastInputs) -> tuple[str, ...]:
    found = jobs.run("Filling the gaps", inspect_panel, inputs.panel, inputs.settings.seed)
    story = words.gaps_story(found)
    show.story(story)
    empty = (found.filled.count() - found.observed.count()).sort_values(ascending=False, kind="stable")
    labels = [f"{name} ({count:,} filled)" if count else str(name) for name, count in empty.items()]
    series = empty.index[pick(labels, "forecast-gaps")]
    show.chart(charts.gaps_figure(found, series), "A series, with its filled cells and odd values marked")
    show.findings(*story.checks)
    if empty.any():
        with st.container(horizontal=True):
            show.download("Filled table", lambda: tables.dated(found.filled), "filled-wide")
            show.download(
                "A row per value, filled ones marked",
                lambda: tables.filled_table(inputs.panel, found),
                "filled-long",
            )
    if len(found.oddities):
        st.subheader("Furthest from expectation", anchor=False)
        amount = amount_column(found.oddities["expected"])
        number_table(tables.oddities_table(found), "The oddest values", Value=amount, Expected=amount)
    return found.notes
