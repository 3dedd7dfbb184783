"""The questions that the other pages answer, in the words of the visitor's table."""

import streamlit as st

from core.tables.roles import Roles
from core.words import quoted
from pages.widgets import show

# Each page with its icon, its question, and whether that needs a time.
_QUESTIONS = [
    ("drivers", "leaderboard", "What goes with {outcome}?", False),
    ("fit", "show_chart", "Can {outcome} be predicted?", False),
    ("causes", "account_tree", "What causes what?", False),
    ("what_if", "tune", "What would a change do?", False),
    ("forecast", "trending_up", "What comes next?", True),
    ("changed", "compare_arrows", "Why is it up or down?", True),
]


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
