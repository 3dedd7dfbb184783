"""The sidebar of Find causes."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.questions.causes.analysis import first_columns
from core.questions.causes.answer import SearchedTable
from core.questions.causes.selection import default_columns, offered_columns
from core.questions.causes.settings import (
    MAX_COLUMNS,
    MAX_COLUMNS_OF,
    MAX_DELAY,
    MAX_RESAMPLES,
    METHOD_NAMES,
    METHODS,
    CausalSettings,
)
from core.questions.table import described_table, stated_roles
from core.settings import MAX_SEED
from core.tables.role_proposal import roles_about
from pages.widgets import controls, jobs, show, state

from . import knowledge

_METHOD_HELP = """\
**Automatic** takes every kind of column, allows curves, and makes the fewest mistakes.

**DirectLiNGAM** and **ICA-LiNGAM** are the textbook methods, for numbers and straight lines.

**PC** and **GES** also work with bell-shaped noise, but leave some edges without a direction."""


def _fitted_to(frame: pd.DataFrame, settings: CausalSettings) -> CausalSettings:
    """The settings without the columns that the table no longer has."""
    columns = settings.columns and tuple(name for name in settings.columns if name in frame)
    known = settings.knowledge and settings.knowledge.about(frame.columns)
    return replace(settings, columns=columns or None, knowledge=known or None)


def search_settings(work: state.Workspace, search: SearchedTable) -> CausalSettings:
    start = _fitted_to(search.table.frame, search.settings)
    offered = jobs.run("Listing the columns", offered_columns, search.table, search.roles)
    usual = tuple(_usual(search))
    with st.sidebar:
        _outcome_control(work, offered)
        methods = {name: METHOD_NAMES[name] for name in METHODS}
        method = controls.choose("Method", methods, start.method, key="causes-method", help=_METHOD_HELP)
        tip = "Include anything that might drive two of the others: a cause that is left out misleads."
        with st.expander("Columns"):
            columns = controls.choose_many(
                "Columns", offered, start.columns or usual, key="causes-columns", help=tip
            )
        knowledge_box = st.expander("What you know", bool(start.knowledge))
        settings = _advanced(
            replace(start, method=method, columns=None if columns == usual else columns), search
        )
        with knowledge_box:
            knowledge.editor(offered, list(columns), settings)
    return settings


def _usual(search: SearchedTable) -> list[str]:
    return jobs.run("Choosing the columns", default_columns, search.table, search.roles)


def _advanced(start: CausalSettings, search: SearchedTable) -> CausalSettings:
    box = st.expander("Advanced")
    longest = start.longest_delay
    if search.roles.time:
        tip = "How many periods back to look for causes. Empty stands for 4, or 7 days."
        key = state.key("causes-delay")
        longest = box.number_input(
            "Longest delay", 0, MAX_DELAY, longest, key=key, help=tip, placeholder="Automatic"
        )
    tip = "Refits on redrawn rows, which show what recurs. 0 skips the verdicts and checks."
    resamples = box.number_input(
        "Resamples", 0, MAX_RESAMPLES, start.resamples, 50, key=state.key("causes-resamples"), help=tip
    )
    tip = "The same seed redraws the same rows."
    seed = box.number_input("Seed", 0, MAX_SEED, start.seed, key=state.key("causes-seed"), help=tip)
    return replace(start, resamples=resamples, seed=seed, longest_delay=longest)


def require_few_enough(search: SearchedTable) -> None:
    """Where the method cannot take so many columns, offer both ways on, and end the page."""
    settings = search.settings
    most = MAX_COLUMNS_OF.get(settings.method, MAX_COLUMNS)
    chosen = list(settings.columns or _usual(search))
    numbers = search.table.frame[chosen].select_dtypes(["number", "bool"])
    if numbers.shape[1] <= most:
        return
    show.info(
        f"{METHOD_NAMES[settings.method]} takes at most {most} columns, and there are {numbers.shape[1]}."
    )
    with st.container(horizontal=True):
        if settings.method != "auto" and st.button("Use the automatic method", type="primary"):
            state.override(causes=replace(settings, method="auto"))
        if st.button(f"Keep the first {most}", help="Then change them under “Columns”, if you wish."):
            state.override(causes=replace(settings, columns=first_columns(list(numbers), search.roles, most)))
    st.stop()


def _outcome_control(work: state.Workspace, offered: list[str]) -> None:
    """The role that bears most on the graph. It is the project's, so every page follows."""
    table = described_table(work.project, jobs.run)
    stated = stated_roles(work.project, jobs.run)
    options = [name for name in table.frame if work.choices.preparation.name_of(name) in offered]
    current = stated.outcome if stated.outcome in options else None
    outcome = controls.choose_or_none(
        "Outcome",
        options,
        current,
        key=f"causes-outcome-{stated.outcome}",
        help="The answer speaks of its links. Where the rows cannot tell a direction, it is drawn last.",
        none="None",
    )
    if outcome != current:
        state.override(roles=jobs.run("Looking for consequences", roles_about, table, stated, outcome))
