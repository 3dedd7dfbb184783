"""The Forecast page's first view: the answer, then every series."""

from collections.abc import Hashable

import streamlit as st

from core.questions.forecast import tables
from core.questions.forecast.answer import ForecastInputs, forecast_answer, shown_series, view_of
from core.questions.forecast.charts import MOST_PANELS, forecast_figure, recent_steps, small_figure
from core.questions.forecast.result import Forecast
from core.questions.forecast.text import method_sentence
from core.tables.time.panels.subtotals import levels
from core.tables.time.panels.totals import has_whole
from core.words import listed
from pages.widgets import answers, jobs, show, state

from .common import amount_column, number_table, pick, pick_series

_CHARTS_ABREAST = 3


def show_outlook(inputs: ForecastInputs) -> None:
    table = inputs.table
    panel = inputs.panel
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        series = pick_series(panel, "forecast-series", shown_series(table, panel))
    view = view_of(panel, series)
    # Only a choice is kept, so that what Whycast proposes can follow the table.
    if series != shown_series(table, panel):
        state.remember(forecast_view=view)
    answer = forecast_answer(table.project.choose(forecast_view=view), jobs.run)
    result = answer.result
    longer = len(result.history) > recent_steps(result)
    whole = longer and row.toggle("More history", key="forecast-whole", help="Draw further back in time.")
    answers.present(answer, (lambda: _whole_history(result, series)) if whole else None)
    with st.expander("How it was made and checked", icon=":material/fact_check:"):
        show.text(method_sentence(result))
        show.findings(*answer.checks)
    _all_series(result)
    answers.footnotes(answer)


def _whole_history(result: Forecast, series: Hashable | None) -> None:
    figure = jobs.run("Drawing", forecast_figure, result, series, whole=True)
    show.chart(figure, "The history, and the forecast with its band")


def _all_series(result: Forecast) -> None:
    several = result.mean.shape[1] > 1
    groupings = list(jobs.run("Looking for subtotals", levels, result.panel))
    if several:
        st.subheader("All series", anchor=False)
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            names = ["Each series", *(f"By {listed(each)}" for each in groupings)]
            by = [(), *groupings][pick(names, "forecast-by", label="Level")]
        if by:
            _level_table(result, by)
        elif row.toggle(
            "Side by side", key="forecast-side-by-side", help="Draw a small chart for each series."
        ):
            _side_by_side(result)
        else:
            _series_table(result)
    with st.container(horizontal=True):
        show.download("Forecast, a column per series", lambda: tables.wide_table(result), "forecast-wide")
        show.download(
            "Forecast with bands, a row per value", lambda: tables.long_table(result), "forecast-long"
        )
        if jobs.run("Comparing the series", has_whole, result.panel):
            show.download("Total with its band", lambda: tables.total_table(result), "forecast-total")
        if groupings:
            show.download(
                "Subtotals with their bands", lambda: tables.subtotals_table(result), "forecast-subtotals"
            )


def _level_table(result: Forecast, by: tuple[str, ...]) -> None:
    table = jobs.run("Adding up the series", tables.level_table, result, by)
    amounts = dict.fromkeys(table.columns[1:4], amount_column(table.iloc[:, 1]))
    number_table(table, "Each subtotal's forecast, band and past error", **amounts)
    show.caption("Each figure is for the whole horizon. The bands do not add up, since errors partly cancel.")


def _side_by_side(result: Forecast) -> None:
    names = result.mean.columns
    firsts = range(0, len(names), MOST_PANELS)
    pages = [f"Series {first + 1} to {min(first + MOST_PANELS, len(names))}" for first in firsts]
    shown = names[firsts[pick(pages, "forecast-page")] :][:MOST_PANELS]
    for first in range(0, len(shown), _CHARTS_ABREAST):
        # On a phone, columns stack.
        for offset, (column, name) in enumerate(
            zip(st.columns(_CHARTS_ABREAST), shown[first:], strict=False)
        ):
            with column:
                show.text(str(name))
                key = f"forecast-small-{first + offset}"
                show.chart(small_figure(result, name), "A series, and its forecast", key=key)


def _series_table(result: Forecast) -> None:
    table = jobs.run("Listing the series", tables.series_table, result).copy()
    table.insert(1, "Recent and next", jobs.run("Sketching the series", tables.sparklines, result))
    columns = {
        "Recent and next": st.column_config.LineChartColumn(color="blue", help="Ends with the forecast."),
        "Average forecast": amount_column(table["Average forecast"]),
        "Change (%)": st.column_config.NumberColumn(
            format="%+.1f", help="Against the last comparable period."
        ),
        "Reliability": st.column_config.TextColumn(
            help="Good: off by under 10% in past trials. Poor: by 30% or more. A new series is fair at best."
        ),
    }
    number_table(table, "Each series' forecast, change and reliability", **columns)
