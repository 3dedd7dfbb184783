"""The controls of the Drivers page."""

import streamlit as st

from core.questions.drivers.answer import propose_drivers
from core.questions.drivers.settings import DriverSettings
from pages.widgets import controls, show, state
from pages.widgets.outcome_controls import choose_outcome


def driver_controls(work: state.Workspace) -> DriverSettings:
    saved = work.choices.drivers
    start = saved if saved and saved.outcome in work.frame else propose_drivers(work.table)
    outcome, yes = choose_outcome(
        "What goes with",
        work.prepared,
        start.outcome,
        start.yes,
        key="drivers-outcome",
        help="The outcome: a number, a yes or no, a scale or a category.",
    )
    leave_out = controls.choose_many(
        "Leave out",
        work.table.roles_about(outcome).inputs(work.frame),
        start.leave_out,
        key=f"drivers-leave-out-{outcome}",
        help="Columns not to consider, such as those that are known only afterwards.",
    )
    st.page_link(
        show.page("data"),
        label="Change the roles",
        icon=":material/table:",
        help="IDs and consequences are left out. The time and the groups are held fixed.",
    )
    return DriverSettings(outcome, yes, leave_out)
