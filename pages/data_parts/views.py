"""The views of a table on the Data page, and the questions that it leads on to."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.questions.summary.table_charts import correlation_figure, glance_figure
from core.questions.summary.table_text import correlation_story, profile_table
from core.questions.table import ReadyTable
from core.tables.profile import ColumnProfile, correlations
from core.tables.roles import Roles
from core.tables.schema import Table
from core.words import listed, quoted
from pages.widgets import jobs, show

HEIGHT = 330
GLANCE = "A first look at the outcome"
_PREVIEW_CELLS = 50_000

# Each page with its icon, its question, and whether that needs a time.
_QUESTIONS = [
    ("drivers", "leaderboard", "What goes with {outcome}?", False),
    ("fit", "show_chart", "Can {outcome} be predicted?", False),
    ("causes", "account_tree", "What causes what?", False),
    ("what_if", "tune", "What would a change do?", False),
    ("forecast", "trending_up", "What comes next?", True),
    ("changed", "compare_arrows", "Why is it up or down?", True),
]


def glance(table: ReadyTable, height: int = HEIGHT) -> go.Figure | None:
    return jobs.run("Drawing the table", glance_figure, table.prepared, table.roles, height)


def rows(frame: pd.DataFrame, figure: go.Figure | None) -> None:
    left, right = st.columns([3, 2]) if figure else (st.container(), st.container())
    head = frame.iloc[: max(20, min(1000, _PREVIEW_CELLS // max(frame.shape[1], 1))), :500]
    with left:
        show.table(head, "The table's rows", height=HEIGHT if len(head) > 8 else "auto")
        sizes = zip(head.shape, frame.shape, ("rows", "columns"), strict=True)
        if cut := [f"{shown:,} of {size:,} {what}" for shown, size, what in sizes if shown < size]:
            show.caption(f"Showing the first {listed(cut)}.")
    if figure:
        with right:
            show.chart(figure, GLANCE)
    show.download("Download this table", frame, "table")


def columns(profiles: Sequence[ColumnProfile], measures: Sequence[str]) -> None:
    spread = st.column_config.BarChartColumn(
        width=120,
        y_min=0,
        color="primary",
        help="How often values occur, from low to high. For a category, the commonest first.",
    )
    looks = {"Values": st.column_config.TextColumn(width=230), "Spread": spread}
    show.table(profile_table(profiles, measures), "Each column's profile", column_config=looks)


def related(table: Table) -> None:
    found = jobs.run("Comparing the columns", correlations, table)
    story = correlation_story(found, len(table.frame))
    show.text(" ".join([story.answer, *story.caveats]))
    if len(found.matrix) > 1:
        show.chart(correlation_figure(found), "The correlation of each pair of columns")


def questions(heading: str, roles: Roles | None) -> None:
    """Without roles, all the questions."""
    outcome = "my outcome"
    if roles is not None and roles.outcome is not None:
        # A link does not wrap, so a long name would be cut off in it.
        heading, outcome = f"{heading} about {quoted(roles.outcome)}", "it"
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{show.plain(heading)}**")
        for page, icon, question, needs_time in _QUESTIONS:
            if roles is None or roles.time or not needs_time:
                label = question.format(outcome=outcome)
                st.page_link(show.page(page), label=label, icon=f":material/{icon}:")
