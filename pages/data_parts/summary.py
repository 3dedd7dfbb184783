""" "X by Y": its controls, and its answer."""

from typing import get_args

import streamlit as st

from core.questions.summary.analysis import HOW_WORDS, measured_columns, propose_summary
from core.questions.summary.answer import summary_answer
from core.questions.summary.settings import SummarySettings
from core.questions.table import ReadyTable
from core.tables.time.settings import Period
from pages.widgets import answers, controls, jobs, show, state


def summary_view(table: ReadyTable) -> None:
    start = table.project.choices.summary
    if start is None or not set(start.columns_used) <= set(table.frame.columns):
        start = jobs.run("Choosing a summary", propose_summary, table.prepared, table.roles)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settings = _controls(table, start)
    state.remember(summary=settings)
    answer = summary_answer(table.project.choose(summary=settings), jobs.run)
    answers.present(answer)
    figures = answer.result.table
    show.table(figures, answer.question, rounded=True)
    show.download("Download this summary", figures, "summary")


def _controls(table: ReadyTable, start: SummarySettings) -> SummarySettings:
    frame = table.frame

    def column(label: str, options: list[str], value: str | None, none: str, help: str) -> str | None:
        return controls.choose_or_none(label, options, value, none=none, key=f"summary-{label}", help=help)

    how = controls.choose(
        "Show the",
        HOW_WORDS,
        start.how,
        key="summary-how",
        help="A share is of the total or, by two columns, of each value of the first. "
        "For a yes/no column, it is the share of yes.",
    )
    measures = jobs.run("Listing the columns", measured_columns, table.prepared)
    value = column(
        "Of", measures, start.value, "(the rows)", "To compare categories, count the rows by them."
    )
    first, second = (*start.by, None, None)[:2]
    by = (
        column("By", list(frame.columns), first, "(nothing)", "Many different numbers are put in bands."),
        column("And by", list(frame.columns), second, "(nothing)", "Splits each group further."),
    )
    names = tuple(name for name in by if name is not None)
    if not any(table.prepared.schema[name].kind == "date" for name in names):
        return SummarySettings(value, names, how)
    periods = {period: period.capitalize() for period in get_args(Period)}
    tip = "What the dates are gathered into. A week starts on Monday."
    period = controls.choose_or_none("Period", periods, start.period, key="summary-period", help=tip)
    return SummarySettings(value, names, how, period)
