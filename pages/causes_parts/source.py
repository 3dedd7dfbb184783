"""Where did it start? The odd rows are picked in the side panel, or found."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from core.questions.source import text as words
from core.questions.source.answer import source_answer
from core.questions.source.charts import column_figure, path_figure
from core.questions.source.settings import SourceSettings
from core.tables.filters import filter_choices
from core.tables.settings import Filter
from core.tables.time.spans import local
from core.tables.time.times import row_times
from pages.widgets import answers, causal_graph, controls, jobs, show, state

_FIND, _SPAN, _ROWS, _BATCH = (
    "Let Whycast find them",
    "A span of time",
    "Some rows",
    "A batch, or another label",
)


def view(work: state.Workspace) -> None:
    with st.sidebar:
        settings = _odd_rows(work, work.choices.source or SourceSettings())
    if settings is None:
        show.info("In the side panel, say which rows were bad.")
        return
    state.remember(source=settings)
    answer = source_answer(work.project.choose(source=settings), jobs.run)
    found = answer.result
    answers.present(answer)
    if found.graph is not None:
        if len(words.routes(found)) > 1:
            st.subheader("How it spread", anchor=False)
            alt = "The graph of the usual rows, with the paths from the source lit"
            causal_graph.fitted_chart("spread", alt, path_figure, found, work.roles.outcome)
        st.subheader("Every column", anchor=False)
        table = words.suspects_table(found)
        show.table(table, "Each column against what its causes predict", rounded=True)
        show.download("Download the table", table, "source")
        tip = "Draw another column against what its causes predict."
        if name := controls.choose_or_none(
            "Look at",
            found.table["column"],
            None,
            none="Choose a column",
            key="source-shown",
            help=tip,
            width=340,
        ):
            show.chart(
                column_figure(found, name),
                "The chosen column, and what its causes predict",
                key="source-other",
            )
    answers.footnotes(answer)


def _odd_rows(work: state.Workspace, saved: SourceSettings) -> SourceSettings | None:
    """None while the choice is not complete."""
    frame, roles = work.frame, work.roles
    times = local(row_times(frame, roles.time_columns)[0]).dropna() if roles.time else None
    ways = [_FIND, _ROWS if times is None else _SPAN, _BATCH]
    tip = "These rows are held against the others, to see which column broke from its causes."
    way = controls.choose(
        "The odd rows", ways, ways[2 if saved.batch else 1 if saved.odd else 0], key="source-way", help=tip
    )
    if way == _FIND:
        return SourceSettings()
    if way == _BATCH:
        return _batch(work, saved.batch)
    if saved.odd and len(saved.odd) != 2:
        show.caption(f"{len(saved.odd):,} rows were named one by one.")
        return saved
    first, last = (
        _end(label, frame, times, value, last=label == "To")
        for label, value in zip(("From", "To"), saved.odd or (None, None), strict=True)
    )
    return None if first is None or last is None else replace(saved, odd=(first, last), batch=None)


def _end(label: str, frame: pd.DataFrame, times: pd.Index | None, value: Any, *, last: bool) -> Any:
    options: dict[str, Any] = {"key": state.key(f"source-{label}"), "help": "Both ends count."}
    if times is None:  # People count rows from 1.
        start = value + 1 if isinstance(value, int) and value >= 0 else None
        row = st.number_input(f"{label} row", 1, value=start, step=1, **options)
        return None if row is None else row - 1
    if not isinstance(times, pd.DatetimeIndex):
        step = pd.to_numeric(value, errors="coerce")
        return st.number_input(
            label, value=None if pd.isna(step) else float(step), step=1.0, format="%.10g", **options
        )
    moment = pd.to_datetime(value if isinstance(value, str) else None, errors="coerce")
    whole_day = last and isinstance(value, str) and ":" not in value
    low, high = times.min(), times.max()
    if (times == times.normalize()).all():
        day = st.date_input(
            label,
            None if pd.isna(moment) else min(max(moment, low), high),
            low,
            high,
            format="YYYY-MM-DD",
            **options,
        )
        return day and day.isoformat()
    moment = (
        None
        if pd.isna(moment)
        else min(max(moment + pd.Timedelta(minutes=1439 * whole_day), low), high).floor("min")
    )
    chosen = st.datetime_input(
        label, moment, low.floor("min"), high.ceil("min"), format="YYYY-MM-DD", step=60, **options
    )
    return chosen and f"{chosen:%Y-%m-%d %H:%M}:{'59' if last else '00'}"


def _batch(work: state.Workspace, saved: Filter | None) -> SourceSettings | None:
    frame, roles = work.frame, work.roles
    labelled = [
        name
        for name in frame
        if work.prepared.schema[name].kind != "number" or name in (*roles.ignored, *roles.groups)
    ]
    if not (names := [name for name in labelled if name not in roles.time_columns]):
        show.caption("The table has no column of labels.")
        return None
    column = controls.choose(
        "Column", names, saved and saved.column, key="source-column", help="The column that names the batch."
    )
    start = saved.values or () if saved and saved.column == column else ()
    values = controls.choose_many(
        "Is",
        filter_choices(frame, column, 5000),
        start,
        key=f"source-values-{column}",
        help="The bad batches.",
    )
    return SourceSettings(batch=Filter(column, values)) if values else None
