"""The views of a table on the Data page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.figures.tables import correlation_figure, glance_figure
from core.narration.tables import correlation_story, profile_table
from core.tables.profile import ColumnProfile, correlations
from pages.widgets import jobs, show

_PREVIEW_CELLS = 50_000


def rows(frame: pd.DataFrame) -> None:
    figure = jobs.run("Drawing the table", glance_figure, frame)
    left, right = st.columns([3, 2]) if figure else (st.container(), st.container())
    head = frame.iloc[: max(20, min(1000, _PREVIEW_CELLS // max(frame.shape[1], 1))), :500]
    days = {
        name: st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, column in head.select_dtypes("datetime").items()
        if (column.dropna() == column.dropna().dt.normalize()).all()
    }
    with left:
        st.dataframe(
            head,
            height=330 if len(head) > 8 else "auto",
            hide_index=True,
            column_config=days,
            placeholder="",
            alt="The table's rows",
        )
        if head.shape != frame.shape:
            show.caption(f"Showing the first {len(head):,} rows of {head.shape[1]:,} columns.")
    if figure:
        with right:
            show.chart(figure, "A first look at two of the table's columns")


def columns(profiles: Sequence[ColumnProfile]) -> None:
    spread = st.column_config.BarChartColumn(
        y_min=0,
        color="primary",
        help="How often values occur, from low to high. For text, the commonest values.",
    )
    st.dataframe(
        profile_table(profiles),
        hide_index=True,
        column_config={"Spread": spread},
        alt="Each column's profile",
    )


def related(frame: pd.DataFrame) -> None:
    found = jobs.run("Comparing the columns", correlations, frame)
    story = correlation_story(found, len(frame))
    show.text(" ".join([story.answer, *story.caveats]))
    if len(found.matrix) > 1:
        show.chart(correlation_figure(found), "The correlation of each pair of columns")
