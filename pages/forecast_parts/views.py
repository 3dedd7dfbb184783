"""The four views of the Forecast page. Those that compute a result of their own give back its notes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.figures import forecast_evidence as charts
from core.figures.forecast import MOST_PANELS, forecast_figure, recent_steps, small_multiples
from core.forecasting.backtesting import backtest
from core.forecasting.forecast import Forecast, forecast, staged_forecast
from core.forecasting.gaps.filling import inspect_gaps
from core.forecasting.panels import FEWEST_STEPS
from core.forecasting.settings import ForecastSettings
from core.narration import forecast_evidence as words
from core.narration import forecast_tables as tables
from core.narration.forecast import forecast_story, headline_series, method_sentence, recipe_sentence
from core.settings import arguments
from core.tables.time.timeline import when
from pages.widgets import controls, jobs, show, state

_TOTAL, _MANY = -1, -2
_MOST_CUTOFFS = 120


def _pick(
    names: Sequence[Hashable], key: str, extra: dict[int, str] | None = None, start: Hashable | None = None
) -> int:
    """The position of a series, or a key of `extra`."""
    labels = {**(extra or {}), **dict(enumerate(map(str, names)))}
    if len(names) == 1:
        return 0
    hint = "Type to search the series."
    return controls.choose(
        "Show",
        list(labels),
        None if start is None else list(names).index(start),
        key=key,
        names=labels.__getitem__,
        help=hint,
        width=380,
        label_visibility="collapsed",
    )


def _table(table: pd.DataFrame, alt: str, **columns: Any) -> None:
    numbers = {name: st.column_config.NumberColumn(format="%,.1f") for name in table.select_dtypes(float)}
    st.dataframe(table, hide_index=True, column_config=numbers | columns, alt=alt, placeholder="")


def _amount(values: pd.Series) -> Any:
    """Enough decimals for small numbers, and none for large ones."""
    return st.column_config.NumberColumn(format="%,.0f" if values.abs().median() >= 100 else "localized")


def outlook(result: Forecast) -> None:
    names, top = result.mean.columns, st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        extra = {_TOTAL: "Total of all series", _MANY: "Each series, side by side"}
        position = _pick(
            names, "forecast-series", extra, jobs.run("Choosing a series", headline_series, result)
        )
        if position == _MANY:
            firsts = range(0, len(names), MOST_PANELS)
            pages = {
                first: f"Series {first + 1} to {min(first + MOST_PANELS, len(names))}" for first in firsts
            }
            first = _pick(list(pages.values()), "forecast-page") * MOST_PANELS
        else:
            longer = len(result.history) > recent_steps(result)
            whole = longer and st.toggle(
                "More history", key="forecast-whole", help="Draw further back in time."
            )
    series = names[position] if position >= 0 else None
    story = jobs.run("Summing up", forecast_story, result, series)
    with top:
        show.story(story)
    if position == _MANY:
        figure = jobs.run("Drawing", small_multiples, result, tuple(names[first : first + MOST_PANELS]))
    else:
        figure = jobs.run("Drawing", forecast_figure, result, series, whole=whole)
    show.chart(figure, "The history, and the forecast with its band")
    show.caption(method_sentence(result))
    for check in story.checks:
        show.finding(check)

    st.subheader("All series", anchor=False)
    table = jobs.run("Listing the series", tables.series_table, result).copy()
    table.insert(1, "Recent and next", jobs.run("Sketching the series", tables.sparklines, result))
    columns = {
        "Recent and next": st.column_config.LineChartColumn(color="blue", help="Ends with the forecast."),
        "Average forecast": _amount(table["Average forecast"]),
        "Change (%)": st.column_config.NumberColumn(
            format="%+.1f", help="Against the last comparable period."
        ),
        "Reliability": st.column_config.TextColumn(
            help="Good: off by under 10% in past trials. Poor: by 30% or more."
        ),
    }
    _table(table, "Each series' forecast, change and reliability", **columns)
    with st.container(horizontal=True):
        show.download("Forecast, a column per series", lambda: tables.wide_table(result), "forecast-wide")
        show.download(
            "Forecast with bands, a row per value", lambda: tables.long_table(result), "forecast-long"
        )
        if len(names) > 1:
            show.download("Total with its band", lambda: tables.total_table(result), "forecast-total")


def accuracy(panel: pd.DataFrame, settings: ForecastSettings) -> tuple[str, ...]:
    test = jobs.run("Testing the methods on the past", backtest, panel, **arguments(settings))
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
    for check in story.checks:
        show.finding(check)
    with st.expander("Error by series (%)", icon=":material/table:"):
        _table(tables.series_error_table(test), "Each method's error for each series")
        show.download("Errors by method, window and series", test.errors, "forecast-errors")
    _replay(panel, settings)
    return test.notes


def _replay(panel: pd.DataFrame, settings: ForecastSettings) -> None:
    st.subheader("Go back in time", anchor=False)
    earliest = max(FEWEST_STEPS, min(len(panel) // 3, len(panel) - settings.horizon))
    usual, stride = len(panel) - settings.horizon, -(-(len(panel) - earliest) // _MOST_CUTOFFS)
    cuts = sorted({*range(usual, earliest - 1, -stride), *range(usual, len(panel), stride)})
    cut = usual
    if len(cuts) > 1:
        cut = st.select_slider(
            "Forecast as if the table ended at",
            cuts,
            usual,
            lambda cut: when(panel.index[cut - 1]),
            key=state.key(f"forecast-cut-{len(panel)}-{usual}"),
            help="Everything after this is hidden from the forecast, and then drawn over it.",
        )
    past = jobs.run("Forecasting from the past", forecast, panel.iloc[:cut], **arguments(settings))
    position = _pick(panel.columns, "forecast-replay", {_TOTAL: "Total of all series"}, headline_series(past))
    series = panel.columns[position] if position >= 0 else None
    show.text(words.replay_sentence(past, panel, series))
    show.chart(forecast_figure(past, series, outcome=panel), "An earlier forecast, and what then happened")


def patterns(panel: pd.DataFrame, settings: ForecastSettings) -> tuple[str, ...]:
    result = staged_forecast(jobs.run, panel, settings)
    if result.patterns is None:
        result = jobs.run("Finding patterns", forecast, panel, **arguments(replace(settings, method="trmf")))
        show.caption("The chosen method has no shared patterns, so these are TRMF’s.")
    found = result.patterns
    if found is None:
        show.info("No series varies enough to have a pattern. Choose other values, or add rows.")
        return result.notes
    show.story(words.patterns_story(found))
    pattern = 1 + _pick([f"Pattern {number}" for number in found.shares.index], "forecast-pattern")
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
    series = found.loadings.index[_pick(list(found.loadings.index), "forecast-split")]
    show.text(words.split_sentence(found, series))
    show.chart(charts.split_figure(result, found, series), "A series split into its shared and own parts")
    show.download("Loadings of all series", lambda: tables.loadings_table(found), "forecast-loadings")
    return result.notes


def gaps(panel: pd.DataFrame, settings: ForecastSettings) -> tuple[str, ...]:
    found = jobs.run("Filling the gaps", inspect_gaps, panel, settings.seed)
    story = words.gaps_story(found)
    show.story(story)
    empty = (found.filled.count() - found.observed.count()).sort_values(ascending=False, kind="stable")
    labels = [f"{name} ({count:,} filled)" if count else str(name) for name, count in empty.items()]
    series = empty.index[_pick(labels, "forecast-gaps")]
    show.chart(charts.gaps_figure(found, series), "A series, with its filled cells and odd values marked")
    for check in story.checks:
        show.finding(check)
    if empty.any():
        with st.container(horizontal=True):
            show.download("Filled table", lambda: tables.dated(found.filled), "filled-wide")
            show.download(
                "A row per value, filled ones marked", lambda: tables.filled_table(found), "filled-long"
            )
    if len(found.oddities):
        st.subheader("Furthest from expectation", anchor=False)
        amount = _amount(found.oddities["expected"])
        _table(tables.oddities_table(found), "The oddest values", Value=amount, Expected=amount)
    return found.notes
