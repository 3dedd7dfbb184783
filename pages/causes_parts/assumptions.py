"""What the search takes as given, and the controls that change it."""

from dataclasses import replace

import streamlit as st

from core.questions.summary.table_text import preparation_words
from core.questions.table import described_table, stated_roles
from core.tables.role_proposal import roles_about
from core.tables.settings import Preparation
from pages.widgets import controls, jobs, show, state


def earlier_steps(work: state.Workspace) -> None:
    """A project of format 1 keeps its answer until its owner asks for the full search."""
    settings = work.choices.causes
    steps = preparation_words(work.choices.remedies)
    if not steps and not (settings and settings.plain):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        plain = (
            "Only numbers take part, along straight lines and without the roles. "
            if settings and settings.plain
            else ""
        )
        show.caption(f"{plain}For causes only: {steps}." if steps else plain)
        tip = (
            "Take in every kind of column and the roles, and drop the steps that were saved for causes only."
        )
        if st.button("Use the full search", help=tip, icon=":material/upgrade:", type="tertiary"):
            full = settings and replace(settings, plain=False, columns=None if steps else settings.columns)
            state.override(causes=full, remedies=Preparation())


def outcome_control(work: state.Workspace, offered: list[str]) -> None:
    """The role that bears most on the graph. It is the project's, so every page follows."""
    table = described_table(work.project, jobs.run)
    stated = stated_roles(work.project, jobs.run)
    options = [name for name in table.frame if work.choices.preparation.name_of(name) in offered]
    current = stated.outcome if stated.outcome in options else ""
    outcome = controls.choose(
        "Outcome",
        ["", *options],
        current,
        key=f"causes-outcome-{stated.outcome}",
        help="It is taken to cause nothing but its consequences. With none, the data decide every direction.",
        names=lambda name: str(name) or "None: let the data decide",
    )
    if outcome != current:
        state.override(
            roles=jobs.run("Looking for consequences", roles_about, table, stated, outcome or None)
        )
