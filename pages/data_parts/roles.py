"""The sentence that says what the table means, the columns by role, and the controls that change them."""

import pandas as pd
import streamlit as st

from core.project import Project
from core.questions.summary.table_text import ROLE_WORDS, columns_by_role
from core.tables.role_proposal import roles_about
from core.tables.roles import Roles
from core.tables.schema import Table
from pages.widgets import show, state

from . import carrying

_MOST_NAMED = 8
_COLOURS = {"outcome": "blue", "levers": "green", "consequences": "orange"}


def by_role(frame: pd.DataFrame, roles: Roles) -> None:
    lines = []
    for role, names in columns_by_role(frame, roles).items():
        badges = [f":{_COLOURS.get(role, 'gray')}-badge[{show.plain(name)}]" for name in names[:_MOST_NAMED]]
        if len(names) > _MOST_NAMED:
            badges.append(f":small[and {len(names) - _MOST_NAMED:,} more]")
        if badges:
            lines.append(f":small[**{ROLE_WORDS[role][0]}**]&ensp;{' '.join(badges)}")
    meanings = (f"**{name}:** {meaning}" for name, meaning in ROLE_WORDS.values())
    st.markdown("  \n".join(lines), help="\n\n".join(meanings))


def confirm_or_change(project: Project, roles: Roles) -> bool:
    """Whether the visitor wants the controls."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if project.choices.roles is None and state.project().dataset is not None:
            st.button(
                "That is right",
                on_click=state.load,
                args=(project.choose(roles=roles),),
                type="primary",
                icon=":material/check:",
                help="Every page starts from these roles. Once confirmed, they are kept for your next file.",
            )
        return st.toggle("Change the roles", key="data-roles", help="Every page starts from these roles.")


def controls(project: Project, table: Table, roles: Roles) -> None:
    frame = table.frame
    chosen = columns_by_role(frame, roles)
    editable = [role for role in ROLE_WORDS if role != "levers"]
    with st.container(border=True):
        for role, place in zip(editable, [*st.columns(3), *st.columns(3)], strict=True):
            label, meaning = ROLE_WORDS[role]
            key = state.key(f"role-{role}")
            options = {"key": key, "help": meaning, "placeholder": "None"}
            wiring = {"on_change": _assign, "args": (project, table, roles, role, key)}
            if role == "outcome":
                index = frame.columns.get_loc(roles.outcome) if chosen[role] else None
                place.selectbox(label, frame.columns, index, **options, **wiring)  # type: ignore[call-overload]
            else:
                place.multiselect(label, frame.columns, chosen[role], **options, **wiring)  # type: ignore[call-overload]
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Every other column is a possible lever.")
            if project.choices.roles is not None:
                st.button("Propose again", on_click=_load, args=(project, None), help="Forget your changes.")


def _assign(project: Project, table: Table, roles: Roles, role: str, key: str) -> None:
    chosen = st.session_state[key]
    _load(project, roles_about(table, roles, chosen) if role == "outcome" else roles.assigned(role, chosen))


def _load(project: Project, roles: Roles | None) -> None:
    state.load(carrying.with_roles(project, roles))
